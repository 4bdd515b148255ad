#include "compiler/asm/executable.h"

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
#define SIZE(Type, is_wide)                                                    \
    ((is_wide) ? sizeof(Elf64_##Type) : sizeof(Elf32_##Type))

static void set(uint8_t *structure, bool is_wide, Member member, uint64_t value)
{
    value = GUINT64_TO_LE(value);
    memcpy(structure + member.offset[is_wide], &value, member.size[is_wide]);
}

static uint64_t get(const uint8_t *structure, bool is_wide, Member member)
{
    uint64_t value = 0;

    memcpy(&value, structure + member.offset[is_wide], member.size[is_wide]);
    return GUINT64_FROM_LE(value);
}

GByteArray *executable_write(Extent contents, uint64_t entry, uint16_t machine,
                             bool is_wide)
{
    const size_t start = PAGE_BYTES + contents.address % PAGE_BYTES;
    uint8_t *header = g_malloc0(start);
    uint8_t *segment = header + SIZE(Ehdr, is_wide);
    const uint8_t identity[] = {
        ELFMAG0,
        ELFMAG1,
        ELFMAG2,
        ELFMAG3,
        is_wide ? ELFCLASS64 : ELFCLASS32,
        ELFDATA2LSB,
        EV_CURRENT,
    };

    memcpy(header, identity, sizeof(identity));
    set(header, is_wide, MEMBER(Ehdr, e_type), ET_EXEC);
    set(header, is_wide, MEMBER(Ehdr, e_machine), machine);
    set(header, is_wide, MEMBER(Ehdr, e_version), EV_CURRENT);
    set(header, is_wide, MEMBER(Ehdr, e_entry), entry);
    set(header, is_wide, MEMBER(Ehdr, e_phoff), SIZE(Ehdr, is_wide));
    set(header, is_wide, MEMBER(Ehdr, e_ehsize), SIZE(Ehdr, is_wide));
    set(header, is_wide, MEMBER(Ehdr, e_phentsize), SIZE(Phdr, is_wide));
    set(header, is_wide, MEMBER(Ehdr, e_phnum), 1);
    set(segment, is_wide, MEMBER(Phdr, p_type), PT_LOAD);
    set(segment, is_wide, MEMBER(Phdr, p_flags), PF_R | PF_W | PF_X);
    set(segment, is_wide, MEMBER(Phdr, p_offset), start);
    set(segment, is_wide, MEMBER(Phdr, p_vaddr), contents.address);
    set(segment, is_wide, MEMBER(Phdr, p_paddr), contents.address);
    set(segment, is_wide, MEMBER(Phdr, p_filesz), contents.size);
    set(segment, is_wide, MEMBER(Phdr, p_memsz), contents.size);
    set(segment, is_wide, MEMBER(Phdr, p_align), PAGE_BYTES);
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

static GArray *code_in(const uint8_t *file, size_t size, bool is_wide,
                       const Table *table)
{
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(Extent));
    const uint64_t start = get(file, is_wide, table->start);
    const uint64_t count = get(file, is_wide, table->count);

    if (!lies_within(start, count * table->entry_bytes, size)) {
        return NULL;
    }
    for (uint64_t i = 0; i < count; i++) {
        const uint8_t *entry = file + start + i * table->entry_bytes;
        const uint64_t offset = get(entry, is_wide, table->offset);
        Extent extent = { get(entry, is_wide, table->address), NULL,
                          get(entry, is_wide, table->size) };

        if (get(entry, is_wide, table->type) != table->code_type ||
            !(get(entry, is_wide, table->flags) & table->code_flag)) {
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
    if (size < sizeof(Elf64_Ehdr) || memcmp(file, ELFMAG, SELFMAG) != 0 ||
        file[EI_DATA] != ELFDATA2LSB) {
        return NULL;
    }
    const bool is_wide = file[EI_CLASS] == ELFCLASS64;
    const Table sections = {
        MEMBER(Ehdr, e_shoff),   MEMBER(Ehdr, e_shnum),  SIZE(Shdr, is_wide),
        MEMBER(Shdr, sh_type),   MEMBER(Shdr, sh_flags), MEMBER(Shdr, sh_addr),
        MEMBER(Shdr, sh_offset), MEMBER(Shdr, sh_size),  SHT_PROGBITS,
        SHF_EXECINSTR,
    };
    const Table segments = {
        MEMBER(Ehdr, e_phoff),
        MEMBER(Ehdr, e_phnum),
        SIZE(Phdr, is_wide),
        MEMBER(Phdr, p_type),
        MEMBER(Phdr, p_flags),
        MEMBER(Phdr, p_vaddr),
        MEMBER(Phdr, p_offset),
        MEMBER(Phdr, p_filesz),
        PT_LOAD,
        PF_X,
    };

    return code_in(file, size, is_wide,
                   get(file, is_wide, sections.count) ? &sections : &segments);
}
