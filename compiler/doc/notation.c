/* How a form's syntax, conditions and encoding are written down. */
#include "compiler/doc/manual.h"

#include <string.h>

enum {
    LARGEST_EXPR_IN_SYNTAX = 5,
    MOST_CHOICES_IN_SYNTAX = 4,
};

typedef struct Notation {
    Arena *arena;
    size_t prefix; /* how much to leave off each operand's name */
    bool names_files;
} Notation;

static const char *term_text(Notation n, const Expr *expr);

static const char *operand_text(Notation n, const Expr *expr)
{
    bool is_call = expr->kind == EXPR_OP && !op_sign(expr->op);
    const char *text = term_text(n, expr);

    return expr->b && !is_call ? arena_printf(n.arena, "(%s)", text) : text;
}

static const char *op_text(Notation n, const Expr *expr)
{
    if (op_sign(expr->op)) {
        return arena_printf(n.arena, "%s %s %s", operand_text(n, expr->a),
                            op_sign(expr->op), operand_text(n, expr->b));
    }
    return arena_printf(n.arena, "%s(%s%s%s)", op_name(expr->op),
                        term_text(n, expr->a), expr->b ? ", " : "",
                        expr->b ? term_text(n, expr->b) : "");
}

static const char *term_text(Notation n, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return int_text(n.arena, expr->range.lo);
    case EXPR_FIELD:
        return arena_printf(n.arena, "%s%s", expr->operand->name + n.prefix,
                            expr->operand->file ? ".number" : "");
    case EXPR_MODE:
        return expr->mode->name;
    case EXPR_READ:
        return arena_printf(n.arena, "%s[%s]", expr->place->storage->name,
                            term_text(n, expr->place->index));
    case EXPR_WRAP:
        return arena_printf(n.arena, "%s(%s)", expr->type->name,
                            term_text(n, expr->a));
    case EXPR_SELECT:
        return arena_printf(n.arena, "%s ? %s : %s", operand_text(n, expr->a),
                            operand_text(n, expr->b), operand_text(n, expr->c));
    default:
        return op_text(n, expr);
    }
}

const char *expr_text(Arena *arena, const Expr *expr)
{
    return expr ? term_text((Notation){ .arena = arena }, expr) : NULL;
}

static void find_fields(Notation n, GPtrArray *names, const Expr *expr)
{
    if (!expr) {
        return;
    }
    if (expr->kind == EXPR_FIELD) {
        g_ptr_array_add(names, (void *)(expr->operand->name + n.prefix));
    }
    if (expr->kind == EXPR_MODE) {
        g_ptr_array_add(names, (void *)expr->mode->name);
    }
    find_fields(n, names,
                expr->kind == EXPR_READ ? expr->place->index : expr->a);
    find_fields(n, names, expr->b);
    find_fields(n, names, expr->c);
}

/* Writes {a|b} or <a + 1> if that is short, and otherwise <f(FIELDS)>. */
static void append_computed(Notation n, GString *text, const SyntaxPiece *piece)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    if (piece->kind == SYNTAX_CHOICE && piece->text &&
        piece->value->size <= LARGEST_EXPR_IN_SYNTAX) {
        g_string_append_printf(text, "<%s[%s]>", piece->text,
                               term_text(n, piece->value));
        return;
    }
    if (piece->kind == SYNTAX_CHOICE) {
        for (long i = mpz_get_si(piece->value->range.lo);
             i <= mpz_get_si(piece->value->range.hi); i++) {
            g_ptr_array_add(items, (void *)piece->choices[i]);
        }
        remove_repeated_names(items);
        if (items->len <= MOST_CHOICES_IN_SYNTAX) {
            g_string_append_printf(text, "{%s}",
                                   join(n.arena, items, "|", UINT_MAX));
            return;
        }
    } else if (piece->value->size <= LARGEST_EXPR_IN_SYNTAX) {
        g_string_append_printf(text, "<%s>", term_text(n, piece->value));
        return;
    }
    g_ptr_array_set_size(items, 0);
    find_fields(n, items, piece->value);
    remove_repeated_names(items);

    const char *call =
        arena_printf(n.arena, "<f(%s)>", join(n.arena, items, ", ", UINT_MAX));
    g_string_append(text, g_str_has_suffix(text->str, call) ? "" : call);
}

const char *outline_name(Arena *arena, const Form *form, bool names_operands)
{
    g_autoptr(GString) operands = g_string_new(NULL);
    size_t length = strlen(form->name);

    FOR_EACH (const ChosenCase, chosen, form->cases, form->case_count) {
        length -= strlen("_") + strlen(chosen->name);
        if (names_operands && !chosen->owner) {
            g_string_append_printf(operands, "_<%s>", chosen->operand);
        }
    }
    return arena_printf(arena, "%.*s%s", (int)length, form->name,
                        operands->str);
}

/*
 * The word that assembly begins with, less any suffix such as `.i8`. In an
 * algebraic syntax it is the first function called, and failing that the name.
 */
static const char *find_mnemonic(Arena *arena, const Form *form,
                                 const char *syntax)
{
    static const char words[] = "^(?!.* [-+|&^]?= )"
                                "([A-Za-z]\\w*(?:\\.(?![a-z]{0,2}\\d)\\w+)*)"
                                "(?=[ .{]|$)(?! \\([^()]*\\) \\w)"
                                "|(?<![<\\w])([A-Za-z]\\w*)\\(";
    static GRegex *pattern;
    g_autoptr(GMatchInfo) match = NULL;

    if (!pattern) {
        pattern = g_regex_new(words, 0, 0, NULL);
    }
    if (!g_regex_match(pattern, syntax, 0, &match)) {
        return outline_name(arena, form, false);
    }
    g_autofree char *word =
        g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
    return arena_printf(arena, "%s", word);
}

static const char *wording_text(Notation n, const Wording *wording)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (const SyntaxPiece *piece = wording->pieces; piece;
         piece = piece->next) {
        if (piece->kind == SYNTAX_TEXT) {
            g_string_append(text, piece->text);
        } else if (piece->kind == SYNTAX_REGISTER) {
            g_string_append_printf(
                text, "<%s%s%s>", piece->operand->name + n.prefix,
                n.names_files ? ":" : "",
                n.names_files ? piece->operand->file->name : "");
        } else {
            append_computed(n, text, piece);
        }
    }
    return arena_printf(n.arena, "%s", text->str);
}

/* Several wordings are a choice. */
const char *syntax_text(Arena *arena, const Wording *wording,
                        const char *prefix, bool names_files)
{
    const Notation n = { arena, strlen(prefix), names_files };
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    for (; wording; wording = wording->next) {
        g_ptr_array_add(texts, (void *)wording_text(n, wording));
    }
    remove_repeated_names(texts);
    return arena_printf(arena, texts->len > 1 ? "{%s}" : "%s",
                        join(arena, texts, "|", UINT_MAX));
}

/* Of several wordings, the one after the last `:` names it. */
Member describe_member(Arena *arena, const Form *form, GPtrArray *mnemonics)
{
    const char *mnemonic = NULL;

    for (const Wording *wording = form->syntax; wording;
         wording = wording->next) {
        mnemonic = find_mnemonic(
            arena, form, wording_text((Notation){ .arena = arena }, wording));
        g_ptr_array_add(mnemonics, (void *)mnemonic);
    }
    return (Member){ form, mnemonic,
                     syntax_text(arena, form->syntax, "", false) };
}

/* `whole` is the width of the operand's field, if one slice holds all of it. */
static BitRun meaning_of_bit(const Form *form, unsigned written_bit,
                             unsigned *whole)
{
    const Encoding *encoding = &form->encoding;
    unsigned bit =
        word_reverse_bit(written_bit, encoding->bits, encoding->unit_bits);
    BitRun run = { .kind = encoding->mask >> bit & 1 ? BIT_FIXED : BIT_IGNORED,
                   .word_bit = written_bit,
                   .bits = 1 };

    *whole = 0;
    FOR_EACH (const WordCopy, copy, encoding->copies, encoding->copy_count) {
        if (bit - copy->word_bit < copy->bits) {
            bit += copy->original_bit - copy->word_bit;
        }
    }
    for (const FrontendSlice *s = form->encoding.frontend_slices; s;
         s = s->next) {
        if (bit - s->word_bit < s->bits) {
            run.kind = BIT_FRONTEND;
            run.name = s->name;
        }
    }
    FOR_OPERANDS (operand, form) {
        FOR_EACH (const FieldSlice, slice, operand->slices,
                  operand->slice_count) {
            if (bit - slice->word_bit < slice->bits) {
                run.kind = BIT_OPERAND;
                run.name = operand->name;
                run.field_bit = slice->field_bit + bit - slice->word_bit;
                *whole = operand->slice_count == 1 && slice->field_bit == 0
                             ? slice->bits
                             : 0;
            }
        }
    }
    return run;
}

static const char *label_run(Arena *arena, const Form *form, BitRun run,
                             unsigned whole)
{
    if (run.kind == BIT_FRONTEND || run.bits == whole) {
        return run.name;
    }
    if (run.kind == BIT_OPERAND) {
        return run.bits == 1
                   ? arena_printf(arena, "%s[%u]", run.name, run.field_bit)
                   : arena_printf(arena, "%s[%u:%u]", run.name,
                                  run.field_bit + run.bits - 1, run.field_bit);
    }
    char *digits = arena_alloc(arena, run.bits + 1);
    for (unsigned i = 0; i < run.bits; i++) {
        unsigned value =
            word_as_written(&form->encoding, form->encoding.match) >>
                (run.word_bit + i) &
            1;

        digits[run.bits - 1 - i] = "01-"[run.kind == BIT_IGNORED ? 2 : value];
    }
    return digits;
}

unsigned find_bit_runs(Arena *arena, const Form *form, unsigned first,
                       unsigned end, BitRun runs[MAX_WORD_BITS])
{
    unsigned wholes[MAX_WORD_BITS];
    unsigned count = 0;

    for (unsigned bit = end; bit-- > first;) {
        BitRun run = meaning_of_bit(form, bit, &wholes[count]);
        BitRun *last = count > 0 ? &runs[count - 1] : NULL;

        if (last && last->kind == run.kind && last->name == run.name &&
            (run.kind != BIT_OPERAND || last->field_bit == run.field_bit + 1)) {
            run.bits += last->bits;
            *last = run;
        } else {
            runs[count++] = run;
        }
    }
    for (unsigned i = 0; i < count; i++) {
        runs[i].label = label_run(arena, form, runs[i], wholes[i]);
    }
    return count;
}
