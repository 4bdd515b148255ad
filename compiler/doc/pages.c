/* The pages of the manual: overview, state, mnemonics, groups, definitions. */
#include "compiler/doc/document.h"

static const char reading_guide[] =
    "Each group has a section for every instruction or family. Its diagram "
    "shows the bits, most significant first. A lone capital letter stands for "
    "bits that differ between the members, and the table below the diagram "
    "gives them; `-` is ignored. In the syntax, `<x>` is an operand, `<x:F>` "
    "one from the register file `F`, `<F[x]>` the register that `x` numbers, "
    "`{a|b}` a choice and `<f(x)>` text that "
    "the operation's `syntax` clause works out from `x`.\n\n"
    "The operation is the description itself. Arithmetic in it is exact, and "
    "a value wraps only when it is stored or cast. `x.T[i]` is lane `i` of "
    "`x` seen as lanes of type `T`, and `a..b` stops short of `b`. Operands "
    "are private copies, and a result starts as zero unless it is `inout`.\n\n"
    "Under flags and exceptions, a family whose members differ has a table "
    "of them by name.\n\n"
    "The examples were computed from the operation. They list lane 0 first, "
    "`...` repeats the lanes before it, and what is not given is zero. A "
    "picture shows which lanes reach which in the example above it, with lane "
    "0 on the right. It leaves out lanes of a result that only accumulate or "
    "keep their value.";

static const char decoder_guide[] =
    "An instruction whose operands have decoders is shown once, with its "
    "encoding as a list of items: `x:3` is a field of 3 bits, and `x.y` the "
    "piece `y` of the case that `x` has. Each decoder has a table of its "
    "cases. Operands are found in the order listed, and all registers then act "
    "in program order. The flags and exceptions are those of any of its cases.";

static const char hook_guide[] =
    "A mode reads as it was when the instruction began. The examples show what "
    "hooks do, but an instruction's operation, flags and exceptions leave them "
    "out: ";

static Anchor *new_anchor(Document *d, const char *page, const char *prefix,
                          const char *name)
{
    Anchor *anchor = ARENA_MAKE(d->arena, Anchor, page,
                                arena_printf(d->arena, "%s%s", prefix, name));
    g_autofree char *key = g_ascii_strdown(anchor->id, -1);
    const unsigned copy = count_text(d->ids, key, 1);

    /* Only the names of pages hold a `-`, and those differ already. */
    if (copy > 1) {
        anchor->id = arena_printf(d->arena, "%s-%u", anchor->id, copy);
    }
    return anchor;
}

static Page *new_page(Document *d, const char *name, const char *title)
{
    Page *page = ARENA_MAKE(d->arena, Page, new_anchor(d, name, "page-", name),
                            text_of(d, SPAN_PLAIN, title, NULL).first->text,
                            arena_list(d->arena));

    g_ptr_array_add(d->pages, page);
    return page;
}

/* Gives the declarations in lists: state by category, and others by source. */
static GHashTable *anchor_declarations(Document *d)
{
    const Isa *isa = d->manual->isa;
    GHashTable *lists = arena_table(d->arena);

    FOR_POINTERS (const Ast, node, isa->declarations, isa->declaration_count) {
        const Category *category = category_of(node);

        if (category) {
            const bool is_state = category->state_title;
            const void *key =
                is_state ? (const void *)category : node->at.source;
            Anchor *anchor =
                new_anchor(d, is_state ? "registers" : "definitions", "def-",
                           node->name->text);

            g_hash_table_insert(d->anchors, (void *)node, anchor);
            if (node->kind != AST_HOOK && node->kind != AST_OCCASION) {
                g_hash_table_insert(d->anchors, (void *)node->name->text,
                                    anchor);
            }
            g_ptr_array_add(list_at(d->arena, lists, key), (void *)node);
        }
    }
    return lists;
}

/* Adds nothing if `nodes` is NULL. */
static void add_declarations(Document *d, const char *title,
                             const GPtrArray *nodes)
{
    if (!nodes) {
        return;
    }
    add_heading(d, 1, title, NULL);
    FOR_LIST (const Ast, node, nodes) {
        const Entry entry = { node->name->text, d->page->title,
                              g_hash_table_lookup(d->anchors, node) };

        add_heading(d, 2, entry.name, entry.anchor);
        add_prose(d, node->text);
        if (node->kind == AST_DECODER) {
            add_cases(d, node);
        }
        add_declaration(d, node);
        g_array_append_val(d->entries, entry);
    }
}

static Text kind_text(Document *d, const RegisterFile *file)
{
    g_autoptr(GPtrArray) modes = g_ptr_array_new();
    Text text = text_of(d, SPAN_PLAIN,
                        file->is_sticky  ? "sticky flag"
                        : file->is_alias ? "alias"
                        : file->mode     ? "mode"
                                         : "storage",
                        NULL);

    find_modes(file->bank, modes);
    for (unsigned i = 0; i < modes->len; i++) {
        text_add(d, &text, SPAN_PLAIN, i ? ", " : ", banked by ", NULL);
        text_add_name(d, &text, ((const Symbol *)modes->pdata[i])->name);
    }
    return text;
}

static void add_register_table(Document *d)
{
    const Isa *isa = d->manual->isa;
    Part *table = ADD_TABLE(d, "File", "Registers", "Holds", "Kind");

    FOR_FILES (file, isa) {
        const char *first = file->registers[0].name;
        Text name = { NULL, NULL };

        text_add_name(d, &name, file->name);
        add_cell(table, name);
        add_text_cell(
            d, table, SPAN_CODE,
            file->count == 1
                ? first
                : arena_printf(d->arena, "%s ... %s", first,
                               file->registers[file->count - 1].name));
        add_text_cell(d, table, SPAN_CODE, file->type->name);
        add_cell(table, kind_text(d, file));
    }
}

static void write_state(Document *d, GHashTable *lists)
{
    if (d->manual->isa->file_count > 0) {
        add_register_table(d);
    }
    for (const Category *c = categories; c->keyword; c++) {
        add_declarations(d, c->state_title, g_hash_table_lookup(lists, c));
    }
}

static void write_definitions(Document *d, GHashTable *lists)
{
    const Isa *isa = d->manual->isa;

    FOR_POINTERS (const Source, source, isa->sources, isa->source_count) {
        const char *stem = source_stem(d->arena, source);

        add_declarations(d, arena_printf(d->arena, "From %s.isa", stem),
                         g_hash_table_lookup(lists, source));
    }
}

/* A row in the index of mnemonics. */
typedef struct Use {
    const char *mnemonic;
    const Page *page;
    const InsnFamily *family;
} Use;

static int compare_uses(const void *a, const void *b)
{
    return g_ascii_strcasecmp(((const Use *)a)->mnemonic,
                              ((const Use *)b)->mnemonic);
}

static void write_mnemonics(Document *d, GArray *uses)
{
    if (uses->len == 0) {
        return;
    }
    Part *table = ADD_TABLE(d, "Mnemonic", "Group", "Summary of its family");

    g_array_sort(uses, compare_uses);
    FOR_ARRAY (const Use, use, uses) {
        add_cell(table,
                 text_of(d, SPAN_CODE, use->mnemonic,
                         g_hash_table_lookup(d->anchors, use->family->node)));
        add_text_cell(d, table, SPAN_PLAIN, use->page->title);
        add_cell(table, first_sentence(d, use->family->node->text));
    }
}

static void write_group(Document *d, const Group *group, GArray *uses)
{
    d->page = new_page(d, arena_printf(d->arena, "group-%s", group->name),
                       group->title);
    add_prose(d, group->prose);

    Part *table = ADD_TABLE(d, "Instructions", "Summary");
    FOR_LIST (const InsnFamily, family, group->families) {
        const Anchor *anchor =
            new_anchor(d, d->page->anchor->page, "insn-",
                       outline_name(d->arena, family->members[0].form, false));

        g_hash_table_insert(d->anchors, (void *)family->node, (void *)anchor);
        add_cell(table, text_of(d, SPAN_PLAIN, family->title, anchor));
        add_cell(table, first_sentence(d, family->node->text));
        FOR_LIST (const Outline, outline, family->outlines) {
            const Entry entry = { outline->syntax, outline->name, anchor };
            g_array_append_val(d->entries, entry);
        }
        FOR_LIST (const char, mnemonic, family->mnemonics) {
            g_array_append_vals(uses, &(Use){ mnemonic, d->page, family }, 1);
        }
        add_family(d, family);
    }
}

/* What the guide adds for an ISA that has these. */
static void add_further_guide(Document *d)
{
    const Isa *isa = d->manual->isa;
    Text hooks = { NULL, NULL };

    if (g_hash_table_size(d->case_rows) > 0) {
        add_prose(d, decoder_guide);
    }
    FOR_POINTERS (const Ast, node, isa->declarations, isa->declaration_count) {
        if (node->kind == AST_HOOK) {
            text_add(d, &hooks, SPAN_PLAIN, hooks.first ? ", " : hook_guide,
                     NULL);
            text_add(d, &hooks, SPAN_CODE, node->name->text,
                     g_hash_table_lookup(d->anchors, node));
        }
    }
    if (hooks.first) {
        text_add(d, &hooks, SPAN_PLAIN, ".", NULL);
        add_part(d, PART_PARAGRAPH, hooks);
    }
}

static void write_index(Document *d)
{
    const GPtrArray *groups = d->manual->groups;

    add_prose(d, d->manual->isa->prose);
    add_heading(d, 1, "Instruction groups", NULL);

    Part *table =
        groups->len ? ADD_TABLE(d, "Group", "Forms", "Summary") : NULL;
    for (unsigned i = 0; table && i < groups->len; i++) {
        const Group *group = groups->pdata[i];
        const Page *page = d->pages->pdata[d->first_group + i];
        unsigned forms = 0;

        FOR_LIST (const InsnFamily, family, group->families) {
            forms += family->member_count;
        }
        add_cell(table, text_of(d, SPAN_PLAIN, page->title, page->anchor));
        add_text_cell(d, table, SPAN_PLAIN,
                      arena_printf(d->arena, "%u", forms));
        add_cell(table, first_sentence(d, group->prose));
    }
    add_heading(d, 1, "How to read this manual", NULL);
    add_prose(d, reading_guide);
    add_further_guide(d);
}

Document *document_new(Arena *arena, const Isa *isa)
{
    Manual *manual = manual_new(arena, isa);
    Document *d = ARENA_NEW(manual->arena, Document, 1);
    GArray *uses = ARENA_ARRAY(arena, Use);

    *d = (Document){
        .manual = manual,
        .arena = manual->arena,
        .pages = arena_list(arena),
        .entries = ARENA_ARRAY(arena, Entry),
        .anchors = arena_table(arena),
        .cursors = arena_table(arena),
        .ids = arena_text_table(arena),
    };

    d->case_rows = find_case_rows(d);

    GHashTable *lists = anchor_declarations(d);
    Page *index =
        new_page(d, "index",
                 arena_printf(d->arena, "The %s instruction set", isa->name));
    Page *state = new_page(d, "registers", "Registers and state");
    Page *mnemonics = new_page(d, "mnemonics", "Index of mnemonics");

    d->first_group = d->pages->len;
    for (unsigned i = 0; i < manual->groups->len; i++) {
        write_group(d, manual->groups->pdata[i], uses);
    }
    d->page = state;
    write_state(d, lists);
    d->page = mnemonics;
    write_mnemonics(d, uses);
    d->page = index;
    write_index(d);
    d->page = new_page(d, "definitions", "Functions, constants and types");
    write_definitions(d, lists);
    return d;
}
