/*
 * Tells code from data in an ELF file. Mapping symbols, such as $d, say best
 * what follows them. A section without them has only its functions and objects
 * to go by. Where all instructions are of even length, an odd address marks a
 * function in another instruction set, as it does for Thumb. That is the second
 * of the ISA's `mode_symbols`, if it has them.
 */
#include "compiler/asm/listing.h"

#include <elf.h>

/* What a symbol says about the bytes at its address. */
typedef enum MarkKind {
    MARK_FUNCTION,
    MARK_OBJECT,
    MARK_MAPPING,
    MARK_ODD_FUNCTION,
} MarkKind;

typedef struct Mark {
    unsigned section;
    uint64_t address, size;
    MarkKind kind;
    Content content;
    const ModeSymbol *set;
} Mark;

/* Of several marks at one address, that with the highest rank counts. */
static const int ranks[] = { [MARK_FUNCTION] = 0,
                             [MARK_OBJECT] = 1,
                             [MARK_MAPPING] = 2,
                             [MARK_ODD_FUNCTION] = 3 };

/* False if the name is not that of a mapping symbol. */
static bool read_mapping(const Isa *isa, const char *name, Mark *mark)
{
    const char *own = isa->toolchain->code_symbol;
    const ModeSymbols sets = isa->toolchain->mode_symbols;

    if (name[0] != '$' || !g_ascii_islower(name[1])) {
        return false;
    }
    FOR_EACH (const ModeSymbol, set, sets.items, sets.count) {
        mark->set = set->name[1] == name[1] ? set : mark->set;
    }
    const bool is_own = mark->set || (own ? name[1] == own[1] : !sets.count);

    mark->content = name[1] == 'd' ? CONTENT_DATA
                    : is_own       ? CONTENT_CODE
                                   : CONTENT_FOREIGN;
    /* The symbol for code may go on to list extensions. */
    return mark->content == CONTENT_CODE || !name[2] || name[2] == '.';
}

static void add_mark(GArray *marks, const Isa *isa, bool is_even,
                     ElfSymbol symbol)
{
    Mark mark = { symbol.section, symbol.address, symbol.size,
                  MARK_FUNCTION,  CONTENT_CODE,   NULL };
    const ModeSymbols sets = isa->toolchain->mode_symbols;

    if (symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC) {
        if (is_even && sets.count > 1) {
            mark.set = &sets.items[mark.address % 2];
            mark.address -= mark.address % 2;
        } else if (is_even && mark.address % 2) {
            mark.address--;
            mark.kind = MARK_ODD_FUNCTION;
            mark.content = CONTENT_FOREIGN;
        }
    } else if (symbol.type == STT_OBJECT) {
        mark.kind = MARK_OBJECT;
        mark.content = CONTENT_DATA;
    } else if (symbol.type == STT_NOTYPE &&
               read_mapping(isa, symbol.name, &mark)) {
        mark.kind = MARK_MAPPING;
    } else {
        return;
    }
    g_array_append_val(marks, mark);
}

static int compare_marks(const void *a, const void *b)
{
    const Mark *x = a;
    const Mark *y = b;

    return x->section != y->section   ? (x->section > y->section ? 1 : -1)
           : x->address != y->address ? (x->address > y->address ? 1 : -1)
           : x->kind != y->kind       ? ranks[x->kind] - ranks[y->kind]
                                : (x->size > y->size) - (x->size < y->size);
}

static GArray *marks_of(const Executable *file, const Isa *isa,
                        const GArray *code, const GArray *symbols)
{
    GArray *marks = g_array_new(false, false, sizeof(Mark));
    const Lengths odd_lengths = 0xaaaa;
    const bool is_even =
        !(lengths_of(isa->forms, isa->form_count) & odd_lengths);

    for (unsigned i = 0; i < symbols->len; i++) {
        add_mark(marks, isa, is_even, g_array_index(symbols, ElfSymbol, i));
    }
    for (unsigned i = 0; file->entry && i < code->len; i++) {
        const CodeSection *section = &g_array_index(code, CodeSection, i);

        if (file->entry - section->extent.address < section->extent.size) {
            add_mark(marks, isa, is_even && section->extent.address % 2 == 0,
                     (ElfSymbol){ .type = STT_FUNC,
                                  .section = section->index,
                                  .address = file->entry });
        }
    }
    g_array_sort(marks, compare_marks);
    return marks;
}

/* A walk through one section, which cuts it into regions. */
typedef struct Sweep {
    GArray *regions;
    Extent section;
    size_t done;                /* the offset up to which there are regions */
    size_t until;               /* the end of the last function or object */
    Content content, otherwise; /* before `until`, and from there on */
    const ModeSymbol *set;      /* of the last mark that had one */
} Sweep;

static void add_region(Sweep *s, size_t end, Content content)
{
    if (end > s->done) {
        Region region = { extent_after(s->section, s->done), content, s->set };

        region.extent.size = end - s->done;
        g_array_append_val(s->regions, region);
        s->done = end;
    }
}

static void sweep_to(Sweep *s, size_t end)
{
    add_region(s, MIN(end, s->until), s->content);
    add_region(s, end, s->otherwise);
}

static void pass_mark(Sweep *s, const Mark *mark, bool is_mapped)
{
    const uint64_t offset = mark->address - s->section.address;

    if (offset >= s->section.size ||
        (s->content == CONTENT_DATA && offset < s->until)) {
        return;
    }
    sweep_to(s, offset);
    s->set = mark->set ? mark->set : s->set;
    if (is_mapped &&
        (mark->kind == MARK_MAPPING || mark->kind == MARK_ODD_FUNCTION)) {
        s->otherwise = mark->content;
    } else if (!is_mapped && mark->size) {
        s->content = mark->content;
        s->until = offset + MIN(mark->size, s->section.size - offset);
    }
}

GArray *regions_of(const Executable *file, const Isa *isa)
{
    g_autoptr(GArray) code = executable_code(file);
    g_autoptr(GArray) symbols = code ? executable_symbols(file) : NULL;

    if (!symbols) {
        return NULL;
    }
    g_autoptr(GArray) marks = marks_of(file, isa, code, symbols);
    GArray *regions = g_array_new(false, false, sizeof(Region));
    const Mark *all = (const Mark *)(void *)marks->data;
    Content unmarked = CONTENT_CODE;

    for (unsigned i = 0; i < marks->len; i++) {
        unmarked =
            all[i].content == CONTENT_FOREIGN ? CONTENT_FOREIGN : unmarked;
    }
    for (unsigned i = 0, first = 0; i < code->len; i++) {
        const CodeSection *section = &g_array_index(code, CodeSection, i);
        Sweep sweep = { regions, section->extent, .otherwise = unmarked };
        bool is_mapped = false;

        while (first < marks->len && all[first].section < section->index) {
            first++;
        }
        unsigned end = first;
        for (; end < marks->len && all[end].section == section->index; end++) {
            is_mapped |= all[end].kind == MARK_MAPPING;
        }
        for (; first < end; first++) {
            pass_mark(&sweep, &all[first], is_mapped);
        }
        sweep_to(&sweep, section->extent.size);
    }
    return regions;
}
