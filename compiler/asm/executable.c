#include "compiler/asm/executable.h"

#include "compiler/asm/order.h"

#include <elf.h>
#include <string.h>

#define PAGE_BYTES 4096

/* Where a member of an ELF structure lies, in the 32-bit and 64-bit formats. */
typedef struct Member {
    uint8_t offset[2], size[2];
} Member;

#define MEMBER(Type, name)                                                     \
    ((Member){ { offsetof(Elf32_##Type, name), offsetof(Elf64_##Type, name) }, \
               { sizeof(((Elf32_##Type *)0)->name),                            \
                 sizeof(((Elf64_##Type *)0)->name) } })
#define SIZE(Type, format)                                                     \
    ((format).is_wide ? sizeof(Elf64_##Type) : sizeof(Elf32_##Type))

static void set(uint8_t *structure, ElfFormat format, Member member,
                uint64_t value)
{
    word_set(structure + member.offset[format.is_wide],
             member.size[format.is_wide], format.is_big, value);
}

static uint64_t get(const uint8_t *structure, ElfFormat format, Member member)
{
    return word_get(structure + member.offset[format.is_wide],
                    member.size[format.is_wide], format.is_big);
}

GByteArray *executable_write(Extent contents, uint64_t entry, uint16_t machine,
                             ElfFormat format)
{
    const size_t start = PAGE_BYTES + contents.address % PAGE_BYTES;
    uint8_t *header = g_malloc0(start);
    uint8_t *segment = header + SIZE(Ehdr, format);
    const uint8_t identity[] = {
        ELFMAG0,
        ELFMAG1,
        ELFMAG2,
        ELFMAG3,
        format.is_wide ? ELFCLASS64 : ELFCLASS32,
        format.is_big ? ELFDATA2MSB : ELFDATA2LSB,
        EV_CURRENT,
    };

    memcpy(header, identity, sizeof(identity));
    set(header, format, MEMBER(Ehdr, e_type), ET_EXEC);
    set(header, format, MEMBER(Ehdr, e_machine), machine);
    set(header, format, MEMBER(Ehdr, e_version), EV_CURRENT);
    set(header, format, MEMBER(Ehdr, e_entry), entry);
    set(header, format, MEMBER(Ehdr, e_phoff), SIZE(Ehdr, format));
    set(header, format, MEMBER(Ehdr, e_ehsize), SIZE(Ehdr, format));
    set(header, format, MEMBER(Ehdr, e_phentsize), SIZE(Phdr, format));
    set(header, format, MEMBER(Ehdr, e_phnum), 1);
    set(segment, format, MEMBER(Phdr, p_type), PT_LOAD);
    set(segment, format, MEMBER(Phdr, p_flags), PF_R | PF_W | PF_X);
    set(segment, format, MEMBER(Phdr, p_offset), start);
    set(segment, format, MEMBER(Phdr, p_vaddr), contents.address);
    set(segment, format, MEMBER(Phdr, p_paddr), contents.address);
    set(segment, format, MEMBER(Phdr, p_filesz), contents.size);
    set(segment, format, MEMBER(Phdr, p_memsz), contents.size);
    set(segment, format, MEMBER(Phdr, p_align), PAGE_BYTES);
    return g_byte_array_append(g_byte_array_new_take(header, start),
                               contents.bytes, (unsigned)contents.size);
}

/* The table of sections, or that of segments. */
typedef struct Table {
    Member start, count;
    size_t entry_bytes;
    Member type, flags, address, offset, size;
    uint64_t code_type, code_flag;
} Table;

static bool lies_within(uint64_t offset, uint64_t bytes, size_t size)
{
    return offset <= size && bytes <= size - offset;
}

static GArray *code_in(const uint8_t *file, size_t size, ElfFormat format,
                       const Table *table)
{
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(Extent));
    const uint64_t start = get(file, format, table->start);
    const uint64_t count = get(file, format, table->count);

    if (!lies_within(start, count * table->entry_bytes, size)) {
        return NULL;
    }
    for (uint64_t i = 0; i < count; i++) {
        const uint8_t *entry = file + start + i * table->entry_bytes;
        const uint64_t offset = get(entry, format, table->offset);
        Extent extent = { get(entry, format, table->address), NULL,
                          get(entry, format, table->size) };

        if (get(entry, format, table->type) != table->code_type ||
            !(get(entry, format, table->flags) & table->code_flag)) {
            continue;
        }
        if (!lies_within(offset, extent.size, size)) {
            return NULL;
        }
        extent.bytes = file + offset;
        g_array_append_val(code, extent);
    }
    return g_steal_pointer(&code);
}

GArray *executable_code(const uint8_t *file, size_t size)
{
    if (size < sizeof(Elf64_Ehdr) || memcmp(file, ELFMAG, SELFMAG) != 0) {
        return NULL;
    }
    const ElfFormat format = { file[EI_CLASS] == ELFCLASS64,
                               file[EI_DATA] == ELFDATA2MSB };
    const Table sections = {
        MEMBER(Ehdr, e_shoff),   MEMBER(Ehdr, e_shnum),  SIZE(Shdr, format),
        MEMBER(Shdr, sh_type),   MEMBER(Shdr, sh_flags), MEMBER(Shdr, sh_addr),
        MEMBER(Shdr, sh_offset), MEMBER(Shdr, sh_size),  SHT_PROGBITS,
        SHF_EXECINSTR,
    };
    const Table segments = {
        MEMBER(Ehdr, e_phoff),
        MEMBER(Ehdr, e_phnum),
        SIZE(Phdr, format),
        MEMBER(Phdr, p_type),
        MEMBER(Phdr, p_flags),
        MEMBER(Phdr, p_vaddr),
        MEMBER(Phdr, p_offset),
        MEMBER(Phdr, p_filesz),
        PT_LOAD,
        PF_X,
    };

    return code_in(file, size, format,
                   get(file, format, sections.count) ? &sections : &segments);
}
