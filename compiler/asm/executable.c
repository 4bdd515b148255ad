/* Writes and reads ELF files, without trusting any offset in them. */
#include "compiler/asm/executable.h"

#include "lang/model/abi.h"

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

Word word_get(const uint8_t *bytes, size_t size, bool is_big)
{
    Word word = 0;

    for (size_t i = 0; i < size; i++) {
        word = word << 8 | bytes[is_big ? i : size - 1 - i];
    }
    return word;
}

void word_set(uint8_t *bytes, size_t size, bool is_big, Word word)
{
    for (size_t i = 0; i < size; i++, word >>= 8) {
        bytes[is_big ? size - 1 - i : i] = (uint8_t)word;
    }
}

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

ElfFormat executable_format(const Isa *isa)
{
    const bool has_flags = isa->abi && isa->abi->elf_flags.count == 2;

    return (ElfFormat){ isa->address_bits > 32, is_big_endian(isa),
                        largest_page(isa),
                        has_flags ? (uint32_t)isa->abi->elf_flags.items[1]
                                  : 0 };
}

static size_t page_of(ElfFormat format)
{
    return MAX(format.page_bytes, PAGE_BYTES);
}

/* Where a segment's bytes go in a file that has so many before them. */
static size_t place_after(size_t bytes, Extent segment, ElfFormat format)
{
    const size_t page = page_of(format);

    return (bytes + page - 1) / page * page + segment.address % page;
}

static void set_segment(uint8_t *segment, ElfFormat format, Extent contents,
                        size_t offset, bool is_code)
{
    set(segment, format, MEMBER(Phdr, p_type), PT_LOAD);
    set(segment, format, MEMBER(Phdr, p_flags),
        PF_R | PF_W | (is_code ? PF_X : 0));
    set(segment, format, MEMBER(Phdr, p_offset), offset);
    set(segment, format, MEMBER(Phdr, p_vaddr), contents.address);
    set(segment, format, MEMBER(Phdr, p_paddr), contents.address);
    set(segment, format, MEMBER(Phdr, p_filesz), contents.size);
    set(segment, format, MEMBER(Phdr, p_memsz), contents.size);
    set(segment, format, MEMBER(Phdr, p_align), page_of(format));
}

GByteArray *executable_write(const Extent *segments, unsigned count,
                             uint64_t entry, uint16_t machine, ElfFormat format)
{
    size_t size = PAGE_BYTES;

    for (unsigned i = 0; i < count; i++) {
        size = place_after(size, segments[i], format) + segments[i].size;
    }
    uint8_t *header = g_malloc0(size);

    memcpy(header, ELFMAG, sizeof(ELFMAG));
    header[EI_CLASS] = format.is_wide ? ELFCLASS64 : ELFCLASS32;
    header[EI_DATA] = format.is_big ? ELFDATA2MSB : ELFDATA2LSB;
    header[EI_VERSION] = EV_CURRENT;
    set(header, format, MEMBER(Ehdr, e_type), ET_EXEC);
    set(header, format, MEMBER(Ehdr, e_machine), machine);
    set(header, format, MEMBER(Ehdr, e_version), EV_CURRENT);
    set(header, format, MEMBER(Ehdr, e_entry), entry);
    set(header, format, MEMBER(Ehdr, e_phoff), SIZE(Ehdr, format));
    set(header, format, MEMBER(Ehdr, e_flags), format.flags);
    set(header, format, MEMBER(Ehdr, e_ehsize), SIZE(Ehdr, format));
    set(header, format, MEMBER(Ehdr, e_phentsize), SIZE(Phdr, format));
    set(header, format, MEMBER(Ehdr, e_phnum), count);
    for (size_t i = 0, at = PAGE_BYTES; i < count; at += segments[i++].size) {
        at = place_after(at, segments[i], format);
        set_segment(header + SIZE(Ehdr, format) + i * SIZE(Phdr, format),
                    format, segments[i], at, i == 0);
        if (segments[i].size) {
            memcpy(header + at, segments[i].bytes, segments[i].size);
        }
    }
    return g_byte_array_new_take(header, size);
}

bool executable_open(Executable *file, const uint8_t *bytes, size_t size)
{
    if (size < sizeof(Elf64_Ehdr) || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    const ElfFormat format = { bytes[EI_CLASS] == ELFCLASS64,
                               .is_big = bytes[EI_DATA] == ELFDATA2MSB };

    *file = (Executable){
        .bytes = bytes,
        .size = size,
        .format = format,
        .machine = (uint16_t)get(bytes, format, MEMBER(Ehdr, e_machine)),
        .entry = get(bytes, format, MEMBER(Ehdr, e_entry)),
    };
    return true;
}

/* The table of sections or of segments, which are read in the same way. */
typedef struct Table {
    const uint8_t *entries;
    uint64_t count;
    size_t entry_bytes;
    Member type, flags, address, offset, size;
    uint64_t code_type, code_flag;
} Table;

static const uint8_t *part_of(const Executable *file, uint64_t offset,
                              uint64_t bytes)
{
    return offset <= file->size && bytes <= file->size - offset
               ? file->bytes + offset
               : NULL;
}

static uint64_t in_header(const Executable *file, Member member)
{
    return get(file->bytes, file->format, member);
}

/* Its entries are NULL if they are not all in the file. */
static Table section_table(const Executable *file)
{
    const uint64_t start = in_header(file, MEMBER(Ehdr, e_shoff));
    const size_t entry_bytes = SIZE(Shdr, file->format);
    const uint8_t *first = part_of(file, start, entry_bytes);
    uint64_t count = in_header(file, MEMBER(Ehdr, e_shnum));

    /* A count that is too large for the header is in the first entry. */
    if (count == 0 && start && first) {
        count = (uint32_t)get(first, file->format, MEMBER(Shdr, sh_size));
    }
    return (Table){
        part_of(file, start, count * entry_bytes),
        count,
        entry_bytes,
        MEMBER(Shdr, sh_type),
        MEMBER(Shdr, sh_flags),
        MEMBER(Shdr, sh_addr),
        MEMBER(Shdr, sh_offset),
        MEMBER(Shdr, sh_size),
        SHT_PROGBITS,
        SHF_EXECINSTR,
    };
}

static Table segment_table(const Executable *file)
{
    const size_t entry_bytes = SIZE(Phdr, file->format);
    const uint64_t count = in_header(file, MEMBER(Ehdr, e_phnum));

    return (Table){
        part_of(file, in_header(file, MEMBER(Ehdr, e_phoff)),
                count * entry_bytes),
        count,
        entry_bytes,
        MEMBER(Phdr, p_type),
        MEMBER(Phdr, p_flags),
        MEMBER(Phdr, p_vaddr),
        MEMBER(Phdr, p_offset),
        MEMBER(Phdr, p_filesz),
        PT_LOAD,
        PF_X,
    };
}

static uint64_t in_entry(const Executable *file, const Table *table,
                         uint64_t index, Member member)
{
    return get(table->entries + index * table->entry_bytes, file->format,
               member);
}

/* Its bytes are NULL if they are not all in the file. */
static Extent contents_of(const Executable *file, const Table *table,
                          uint64_t index)
{
    if (index >= table->count) {
        return (Extent){ 0 };
    }
    const uint64_t size = in_entry(file, table, index, table->size);

    return (Extent){
        in_entry(file, table, index, table->address),
        part_of(file, in_entry(file, table, index, table->offset), size), size
    };
}

bool executable_is_ours(const Executable *file)
{
    const Table segments = segment_table(file);
    Extent contents[MAX_SEGMENTS];

    if (!segments.entries || !segments.count || segments.count > MAX_SEGMENTS) {
        return false;
    }
    for (unsigned i = 0; i < segments.count; i++) {
        contents[i] = contents_of(file, &segments, i);
        if (!contents[i].bytes) {
            return false;
        }
    }
    ElfFormat format = file->format;

    /* The headers take a page, so that is no larger than the file. */
    format.page_bytes =
        MIN(in_entry(file, &segments, 0, MEMBER(Phdr, p_align)), file->size);
    format.flags = (uint32_t)in_header(file, MEMBER(Ehdr, e_flags));

    g_autoptr(GByteArray) ours = executable_write(
        contents, segments.count, file->entry, file->machine, format);

    return ours->len == file->size &&
           memcmp(ours->data, file->bytes, file->size) == 0;
}

GArray *executable_code(const Executable *file)
{
    g_autoptr(GArray) code = g_array_new(false, false, sizeof(CodeSection));
    const Table sections = section_table(file);
    const Table table = sections.count ? sections : segment_table(file);

    if (!table.entries) {
        return NULL;
    }
    for (unsigned i = 0; i < table.count; i++) {
        CodeSection section = { contents_of(file, &table, i), i };

        if (in_entry(file, &table, i, table.type) != table.code_type ||
            !(in_entry(file, &table, i, table.flags) & table.code_flag)) {
            continue;
        }
        if (!section.extent.bytes) {
            return NULL;
        }
        /* A segment may start with the file's own headers. */
        if (!sections.count && section.extent.bytes == file->bytes) {
            const size_t headers = (size_t)(table.entries - file->bytes) +
                                   table.count * table.entry_bytes;

            section.extent =
                extent_after(section.extent, MIN(headers, section.extent.size));
        }
        g_array_append_val(code, section);
    }
    return g_steal_pointer(&code);
}

/* The index of the first section of a type, or the count if there is none. */
static uint64_t find_section(const Executable *file, const Table *sections,
                             uint64_t type)
{
    uint64_t index = 0;

    while (index < sections->count &&
           in_entry(file, sections, index, sections->type) != type) {
        index++;
    }
    return index;
}

/* The section that a symbol is in, or 0. */
static uint64_t section_of(const Executable *file, const uint8_t *symbol,
                           size_t number, Extent large_indices)
{
    const uint64_t index = get(symbol, file->format, MEMBER(Sym, st_shndx));
    const size_t size = sizeof(Elf32_Word);

    if (index == SHN_XINDEX && large_indices.bytes &&
        number < large_indices.size / size) {
        return word_get(large_indices.bytes + number * size, size,
                        file->format.is_big);
    }
    return index < SHN_LORESERVE ? index : 0;
}

GArray *executable_symbols(const Executable *file)
{
    g_autoptr(GArray) symbols = g_array_new(false, false, sizeof(ElfSymbol));
    const ElfFormat format = file->format;
    const Table sections = section_table(file);

    if (!sections.entries) {
        return sections.count ? NULL : g_steal_pointer(&symbols);
    }
    uint64_t index = find_section(file, &sections, SHT_SYMTAB);

    if (index == sections.count) {
        index = find_section(file, &sections, SHT_DYNSYM);
    }
    if (index == sections.count) {
        return g_steal_pointer(&symbols);
    }
    const Extent table = contents_of(file, &sections, index);
    const Extent names =
        contents_of(file, &sections,
                    in_entry(file, &sections, index, MEMBER(Shdr, sh_link)));
    const Extent large_indices = contents_of(
        file, &sections, find_section(file, &sections, SHT_SYMTAB_SHNDX));
    const bool is_object = in_header(file, MEMBER(Ehdr, e_type)) == ET_REL;

    if (!table.bytes || !names.bytes || !names.size ||
        names.bytes[names.size - 1]) {
        return NULL;
    }
    for (size_t i = 0; i < table.size / SIZE(Sym, format); i++) {
        const uint8_t *entry = table.bytes + i * SIZE(Sym, format);
        const uint64_t name = get(entry, format, MEMBER(Sym, st_name));
        const uint64_t section = section_of(file, entry, i, large_indices);
        const uint64_t base =
            is_object ? contents_of(file, &sections, section).address : 0;
        const ElfSymbol symbol = {
            .name = name < names.size ? (const char *)names.bytes + name : "",
            .type = ELF64_ST_TYPE(get(entry, format, MEMBER(Sym, st_info))),
            .section = (unsigned)section,
            .address = base + get(entry, format, MEMBER(Sym, st_value)),
            .size = get(entry, format, MEMBER(Sym, st_size)),
        };

        if (section) {
            g_array_append_val(symbols, symbol);
        }
    }
    return g_steal_pointer(&symbols);
}
