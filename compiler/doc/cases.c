/* The tables for operand decoders, and for the instructions that use them. */
#include "compiler/doc/document.h"

#include <string.h>

/* How a case is written and named, with those inside it. */
typedef struct Choice {
    const char *syntax, *name;
    const ChosenCase *chosen;
    GPtrArray *outlines; /* the names of those that have it */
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
                             own.syntax, 0);
        }
    }
    return (Choice){ arena_printf(arena, "%s", syntax->str), name,
                     .chosen = chosen };
}

/* The cases that a family's operands have. */
typedef struct Choices {
    Arena *arena;
    GPtrArray *operands;    /* their names */
    GHashTable *by_operand; /* a list of Choice for each */
    GHashTable *by_text;
} Choices;

/* False if the outline had it already. */
static bool add_choice(Choices *all, const Outline *outline, Choice own)
{
    const char *operand = own.chosen->operand;
    const char *key =
        arena_printf(all->arena, "%s %s %s %s", operand,
                     own.chosen->decoder->name->text, own.name, own.syntax);
    Choice *choice = g_hash_table_lookup(all->by_text, key);

    if (!choice) {
        choice = arena_copy(all->arena, &own, sizeof(own));
        choice->outlines = arena_list(all->arena);
        g_hash_table_insert(all->by_text, g_strdup(key), choice);
        g_ptr_array_add(list_at(all->arena, all->by_operand, operand), choice);
        g_ptr_array_add(all->operands, (void *)operand);
    }
    if (g_ptr_array_find(choice->outlines, outline->name, NULL)) {
        return false;
    }
    g_ptr_array_add(choice->outlines, (void *)outline->name);
    return true;
}

/* Gives the number of ways to choose a case for each of its operands. */
static double add_choices(Choices *all, const Outline *outline)
{
    g_autoptr(GHashTable) counts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double combinations = 1;

    FOR_LIST (const Form, form, outline->forms) {
        FOR_EACH (const ChosenCase, chosen, form->cases, form->case_count) {
            if (!chosen->owner &&
                add_choice(all, outline,
                           describe_choice(all->arena, form, chosen))) {
                const unsigned count = count_text(counts, chosen->operand, 1);

                combinations = combinations / MAX(count - 1, 1) * count;
            }
        }
    }
    return combinations;
}

static void add_choice_table(Document *d, const Choices *all,
                             unsigned outline_count)
{
    bool differ = false;

    FOR_LIST (const char, operand, all->operands) {
        const GPtrArray *choices =
            g_hash_table_lookup(all->by_operand, operand);

        FOR_LIST (const Choice, choice, choices) {
            differ |= choice->outlines->len < outline_count;
        }
    }
    Part *table = ADD_TABLE(d, "Operand", "Decoder", "Case", "Syntax",
                            differ ? "Only in" : NULL);

    FOR_LIST (const char, operand, all->operands) {
        const GPtrArray *choices =
            g_hash_table_lookup(all->by_operand, operand);

        FOR_LIST (const Choice, choice, choices) {
            Text decoder = { NULL, NULL };

            text_add_name(d, &decoder, choice->chosen->decoder->name->text);
            add_text_cell(d, table, SPAN_CODE, operand);
            add_cell(table, decoder);
            add_text_cell(d, table, SPAN_CODE, choice->name);
            add_text_cell(d, table, SPAN_CODE, choice->syntax);
            if (differ) {
                add_text_cell(
                    d, table, SPAN_CODE,
                    choice->outlines->len < outline_count
                        ? join(all->arena, choice->outlines, ", ", UINT_MAX)
                        : "");
            }
        }
    }
}

void add_outlines(Document *d, const InsnFamily *family)
{
    g_autoptr(Arena) arena = arena_new();
    Choices all = { arena, arena_list(arena), arena_table(arena),
                    arena_text_table(arena) };
    Part *table = ADD_TABLE(d, "Syntax", "Encoding", "Name");
    bool has_all_combinations = true;

    FOR_LIST (const Outline, outline, family->outlines) {
        add_text_cell(d, table, SPAN_CODE, outline->syntax);
        add_text_cell(d, table, SPAN_CODE, outline->encoding);
        add_text_cell(d, table, SPAN_CODE, outline->name);
        has_all_combinations &=
            add_choices(&all, outline) == outline->forms->len;
    }
    remove_repeated_names(all.operands);
    add_choice_table(d, &all, family->outlines->len);
    if (!has_all_combinations) {
        add_prose(
            d,
            "Its `when` clauses leave out some combinations of these cases.");
    }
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
