/* The pages of the manual: overview, state, mnemonics, groups, definitions. */
#include "compiler/doc/document.h"

static const char reading_guide[] =
    "Each group has a section for every instruction or family. Its diagram "
    "shows the bits, most significant first. A lone capital letter stands for "
    "bits that differ between the members, and the table below the diagram "
    "gives them; `-` is ignored. In the syntax, `<x>` is an operand, `<x:F>` "
    "one from the register file `F`, `{a|b}` a choice and `<f(x)>` text that "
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

static const struct {
    AstKind kind;
    const char *title;
} state_kinds[] = {
    { AST_REGISTER, "Register files" },
    { AST_MODE, "Modes" },
    { AST_ENVIRONMENT, "Floating-point environments" },
    { AST_FEATURE, "Features" },
    { AST_EXCEPTION, "Exceptions" },
    { AST_CHECK, "Checks" },
    { AST_FIELD, "Fields of the frontend" },
};

static bool is_state(const Ast *node)
{
    for (size_t i = 0; i < G_N_ELEMENTS(state_kinds); i++) {
        if (node->kind == state_kinds[i].kind) {
            return true;
        }
    }
    return false;
}

static bool is_definition(const Ast *node)
{
    return node->kind == AST_FUNCTION || node->kind == AST_CONST ||
           node->kind == AST_TYPE;
}

static Anchor *new_anchor(Document *d, const char *page, const char *prefix,
                          const char *name)
{
    Anchor *anchor = ARENA_NEW(d->arena, Anchor, 1);

    anchor->page = page;
    anchor->id = arena_printf(d->arena, "%s%s", prefix, name);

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
    Page *page = ARENA_NEW(d->arena, Page, 1);

    *page = (Page){ new_anchor(d, name, "page-", name),
                    text_of(d, SPAN_PLAIN, title, NULL).first->text,
                    heap_list(d->manual->heap) };
    g_ptr_array_add(d->pages, page);
    return page;
}

static void anchor_declarations(Document *d)
{
    const Isa *isa = d->manual->isa;

    FOR_POINTERS (const Ast, node, isa->declarations, isa->declaration_count) {
        if (is_state(node) || is_definition(node)) {
            Anchor *anchor =
                new_anchor(d, is_state(node) ? "registers" : "definitions",
                           "def-", node->name->text);

            g_hash_table_insert(d->anchors, (void *)node, anchor);
            g_hash_table_insert(d->anchors, (void *)node->name->text, anchor);
        }
    }
}

static void add_named(Document *d, const Ast *node)
{
    const Anchor *anchor = g_hash_table_lookup(d->anchors, node);

    add_heading(d, 2, node->name->text, anchor);
    add_prose(d, node->text);
    add_declaration(d, node);
    g_array_append_vals(
        d->entries, &(Entry){ node->name->text, d->page->title, anchor }, 1);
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
        add_text_cell(d, table, SPAN_PLAIN,
                      file->is_sticky  ? "sticky flag"
                      : file->is_alias ? "alias"
                                       : "storage");
    }
}

static void write_state(Document *d)
{
    const Isa *isa = d->manual->isa;

    if (isa->file_count > 0) {
        add_register_table(d);
    }
    for (size_t k = 0; k < G_N_ELEMENTS(state_kinds); k++) {
        unsigned count = 0;

        for (unsigned i = 0; i < isa->declaration_count; i++) {
            if (isa->declarations[i]->kind != state_kinds[k].kind) {
                continue;
            }
            if (count++ == 0) {
                add_heading(d, 1, state_kinds[k].title, NULL);
            }
            add_named(d, isa->declarations[i]);
        }
    }
}

static void write_definitions(Document *d)
{
    const Isa *isa = d->manual->isa;
    g_autoptr(GHashTable) by_source = g_hash_table_new(NULL, NULL);

    FOR_POINTERS (const Ast, node, isa->declarations, isa->declaration_count) {
        if (is_definition(node)) {
            g_ptr_array_add(
                list_at(d->manual->heap, by_source, node->at.source),
                (void *)node);
        }
    }
    for (unsigned s = 0; s < isa->source_count; s++) {
        const GPtrArray *nodes =
            list_at(d->manual->heap, by_source, isa->sources[s]);

        if (nodes->len > 0) {
            add_heading(d, 1,
                        arena_printf(d->arena, "From %s.isa",
                                     source_stem(d->arena, isa->sources[s])),
                        NULL);
        }
        for (unsigned i = 0; i < nodes->len; i++) {
            add_named(d, nodes->pdata[i]);
        }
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
        const Anchor *anchor = new_anchor(d, d->page->anchor->page, "insn-",
                                          family->members[0].form->name);

        g_hash_table_insert(d->anchors, (void *)family->node, (void *)anchor);
        add_cell(table, text_of(d, SPAN_PLAIN, family->title, anchor));
        add_cell(table, first_sentence(d, family->node->text));
        FOR_EACH (const Member, member, family->members, family->member_count) {
            const Entry entry = { member->syntax, member->form->name, anchor };
            g_array_append_val(d->entries, entry);
        }
        FOR_LIST (const char, mnemonic, family->mnemonics) {
            g_array_append_vals(uses, &(Use){ mnemonic, d->page, family }, 1);
        }
        add_family(d, family);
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

        for (unsigned j = 0; j < group->families->len; j++) {
            forms +=
                ((const InsnFamily *)group->families->pdata[j])->member_count;
        }
        add_cell(table, text_of(d, SPAN_PLAIN, page->title, page->anchor));
        add_text_cell(d, table, SPAN_PLAIN,
                      arena_printf(d->arena, "%u", forms));
        add_cell(table, first_sentence(d, group->prose));
    }
    add_heading(d, 1, "How to read this manual", NULL);
    add_prose(d, reading_guide);
}

Document *document_new(Heap *heap, const Isa *isa)
{
    Manual *manual = manual_new(heap, isa);
    Document *d = ARENA_NEW(manual->arena, Document, 1);
    GArray *uses = HEAP_ARRAY(heap, Use);

    *d = (Document){
        .manual = manual,
        .arena = manual->arena,
        .pages = heap_list(heap),
        .entries = HEAP_ARRAY(heap, Entry),
        .anchors = heap_table(heap),
        .cursors = heap_table(heap),
        .ids = heap_text_table(heap),
    };
    anchor_declarations(d);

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
    write_state(d);
    d->page = mnemonics;
    write_mnemonics(d, uses);
    d->page = index;
    write_index(d);
    d->page = new_page(d, "definitions", "Functions, constants and types");
    write_definitions(d);
    return d;
}
