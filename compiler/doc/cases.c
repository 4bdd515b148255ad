/* The tables for operand decoders, and for the instructions that use them. */
#include "compiler/doc/document.h"

#include <string.h>

/* How a case is written and named, with those inside it. */
typedef struct Choice {
    const char *syntax, *name;
} Choice;

static Choice describe_choice(Arena *arena, const Form *form,
                              const ChosenCase *chosen)
{
    g_autoptr(GString) syntax =
        g_string_new(syntax_text(arena, chosen->outline, chosen->prefix, true));
    const char *name = chosen->name;

    FOR_EACH (const ChosenCase, inner, form->cases, form->case_count) {
        if (inner->owner == chosen) {
            const Choice own = describe_choice(arena, form, inner);

            name = arena_printf(arena, "%s_%s", name, own.name);
            g_string_replace(syntax,
                             arena_printf(arena, "<%s>", inner->operand),
                             own.syntax, 1);
        }
    }
    return (Choice){ arena_printf(arena, "%s", syntax->str), name };
}

static unsigned hash_choice(const void *choice)
{
    return g_str_hash(((const Choice *)choice)->name);
}

static int same_choice(const void *a, const void *b)
{
    return g_str_equal(((const Choice *)a)->name, ((const Choice *)b)->name);
}

/* The cases that one operand has among some forms. */
typedef struct Choices {
    const ChosenCase *first;
    GPtrArray *items; /* of Choice */
} Choices;

static GArray *find_choices(Arena *arena, const GPtrArray *forms)
{
    GArray *all = ARENA_ARRAY(arena, Choices);

    FOR_LIST (const Form, form, forms) {
        unsigned index = 0;

        FOR_EACH (const ChosenCase, chosen, form->cases, form->case_count) {
            if (chosen->owner) {
                continue;
            }
            if (index == all->len) {
                g_array_append_vals(all,
                                    &(Choices){ chosen, arena_list(arena) }, 1);
            }
            const Choice choice = describe_choice(arena, form, chosen);

            g_ptr_array_add(g_array_index(all, Choices, index++).items,
                            arena_copy(arena, &choice, sizeof(choice)));
        }
    }
    FOR_ARRAY (Choices, choices, all) {
        remove_repeats(choices->items, hash_choice, same_choice);
    }
    return all;
}

static Text choices_text(Document *d, const Outline *outline)
{
    g_autoptr(Arena) arena = arena_new();
    const GArray *all = find_choices(arena, outline->forms);
    Text text = { NULL, NULL };
    double combinations = 1;

    FOR_ARRAY (const Choices, choices, all) {
        const char *before = ": ";

        text_add(d, &text, SPAN_CODE, choices->first->operand, NULL);
        text_add(d, &text, SPAN_PLAIN, " is a case of ", NULL);
        text_add_name(d, &text, choices->first->decoder->name->text);
        FOR_LIST (const Choice, choice, choices->items) {
            text_add(d, &text, SPAN_PLAIN, before, NULL);
            text_add(d, &text, SPAN_PLAIN, choice->name, NULL);
            text_add(d, &text, SPAN_PLAIN, *choice->syntax ? " " : "", NULL);
            text_add(d, &text, SPAN_CODE, choice->syntax, NULL);
            before = "; ";
        }
        text_add(d, &text, SPAN_PLAIN, ". ", NULL);
        combinations *= choices->items->len;
    }
    if (outline->forms->len < combinations) {
        text_add(d, &text, SPAN_PLAIN,
                 arena_printf(arena,
                              "Its clauses allow %u of the %.0f combinations.",
                              outline->forms->len, combinations),
                 NULL);
    }
    return text.first ? text
                      : text_of(d, SPAN_PLAIN, "No operand has cases.", NULL);
}

void add_outlines(Document *d, const InsnFamily *family)
{
    Part *table = ADD_TABLE(d, "Syntax", "Encoding", "Name");

    FOR_LIST (const Outline, outline, family->outlines) {
        add_text_cell(d, table, SPAN_CODE, outline->syntax);
        add_text_cell(d, table, SPAN_CODE, outline->encoding);
        add_text_cell(d, table, SPAN_CODE, outline->name);
    }
    add_for_each(d, family, choices_text);
}

/* The cells of a case's row, on a line each: name, syntax and pieces. */
static char *case_row(const Form *form, const ChosenCase *chosen)
{
    g_autoptr(Arena) arena = arena_new();
    GString *row = g_string_new(NULL);
    const Ast *name = chosen->decoder->c;

    g_string_printf(row, "%s\n%s", chosen->name,
                    syntax_text(arena, chosen->outline, chosen->prefix, true));
    do {
        const CasePiece *piece = form->pieces;

        while (piece && (piece->source != chosen ||
                         (name && piece->name != name->name->text))) {
            piece = piece->next;
        }
        g_string_append_printf(row, "\n%s",
                               piece ? piece_encoding(arena, form, piece) : "");
    } while (name && (name = name->next));
    return g_string_free(row, false);
}

GHashTable *find_case_rows(Document *d)
{
    GHashTable *rows = arena_table(d->arena);
    GHashTable *seen = arena_text_table(d->arena);

    FOR_FORMS (form, d->manual->isa) {
        FOR_EACH (const ChosenCase, chosen, form->cases, form->case_count) {
            g_autofree char *row = case_row(form, chosen);

            if (g_hash_table_add(
                    seen, g_strdup_printf("%p %s", (const void *)chosen->node,
                                          row))) {
                g_ptr_array_add(list_at(d->arena, rows, chosen->node),
                                arena_printf(d->arena, "%s", row));
            }
        }
    }
    return rows;
}

void add_cases(Document *d, const Ast *decoder)
{
    g_autoptr(GPtrArray) headings =
        g_ptr_array_new_null_terminated(0, NULL, true);
    bool has_prose = false;
    Part *table = NULL;

    g_ptr_array_add(headings, "Case");
    g_ptr_array_add(headings, "Syntax");
    for (const Ast *name = decoder->c; name; name = name->next) {
        g_ptr_array_add(headings, (void *)name->name->text);
    }
    if (!decoder->c) {
        g_ptr_array_add(headings, "Encoding");
    }
    for (const Ast *node = decoder->b; node; node = node->next) {
        has_prose |= node->text != NULL;
    }
    if (has_prose) {
        g_ptr_array_add(headings, "Summary");
    }
    for (const Ast *node = decoder->b; node; node = node->next) {
        const GPtrArray *rows = list_at(d->arena, d->case_rows, node);

        FOR_LIST (const char, row, rows) {
            g_auto(GStrv) cells = g_strsplit(row, "\n", 0);

            if (!table) {
                table =
                    add_table(d, PART_TABLE, (const char **)headings->pdata);
            }
            for (char **cell = cells; *cell; cell++) {
                add_text_cell(d, table, SPAN_CODE, *cell);
            }
            if (has_prose) {
                add_cell(table, first_sentence(d, node->text));
            }
        }
    }
}
