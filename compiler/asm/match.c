/* Walks each form's syntax along the text, going back where it could differ. */
#include "compiler/asm/match.h"

#include "compiler/asm/solve.h"

#define MAX_STEPS 100000

typedef struct Matcher {
    const Isa *isa;
    Scope *scope;
    const char *start;
    const Form *form;
    GArray *equations; /* of Equation */
    unsigned steps;
    uint64_t word;
    Match result;
} Matcher;

static bool splits_word(const Matcher *m, const char *at)
{
    return at > m->start && is_word_character(at[-1]) && is_word_character(*at);
}

/* Spaces are needed between words, and are free beside punctuation. */
static const char *match_text(const Matcher *m, const char *at,
                              const char *text)
{
    for (; *text; text++) {
        if (*text == ' ' && splits_word(m, at)) {
            return NULL;
        }
        if (!is_word_character(*text) || at == m->start ||
            !is_word_character(at[-1])) {
            at = skip_spaces(at);
        }
        if (*text != ' ' && *at++ != *text) {
            return NULL;
        }
    }
    return at;
}

static bool match_from(Matcher *m, const SyntaxPiece *piece, const char *at);

/* Goes on after a piece that ends at `end` with this value. */
static bool assume(Matcher *m, const SyntaxPiece *piece, const char *end,
                   uint64_t value)
{
    if (!end) {
        return false;
    }
    g_array_append_vals(m->equations, &(Equation){ piece, value }, 1);

    const bool matches = match_from(m, piece->next, end);

    g_array_set_size(m->equations, m->equations->len - 1);
    return matches;
}

static bool match_number(Matcher *m, const SyntaxPiece *piece, const char *end,
                         uint64_t value)
{
    const unsigned unused = 64 - m->isa->address_bits;

    if (piece->is_relative) {
        value =
            (uint64_t)((int64_t)((value - m->scope->pc) << unused) >> unused);
    }
    return assume(m, piece, end, value);
}

static bool match_value(Matcher *m, const SyntaxPiece *piece, const char *at)
{
    uint64_t value = 0;
    const char *end = read_expression(m->scope, at, &value);

    if (match_number(m, piece, end, value)) {
        return true;
    }
    /* What looked like an operator may be the syntax's own. */
    const char *shorter = read_term(m->scope, at, &value);
    return shorter != end && match_number(m, piece, shorter, value);
}

static bool match_name(Matcher *m, const SyntaxPiece *piece, const char *at)
{
    const bool is_choice = piece->kind == SYNTAX_CHOICE;
    const RegisterFile *file = is_choice ? NULL : piece->operand->file;
    const uint64_t first = is_choice ? int_bits(piece->value->range.lo, 0) : 0;
    const uint64_t last =
        is_choice ? int_bits(piece->value->range.hi, 0) : file->count - 1;
    const char next = *skip_spaces(at);

    /* An empty name comes last, or a number would take the sign of -0.5. */
    for (int wants_empty = 0; wants_empty < 2; wants_empty++) {
        for (uint64_t i = first; i <= last; i++) {
            const char *name =
                is_choice ? piece->choices[i] : file->registers[i].name;

            if ((wants_empty ? !*name
                             : *name && (*name == next || *name == ' ')) &&
                assume(m, piece, match_text(m, at, name), i)) {
                return true;
            }
        }
    }
    return false;
}

static bool match_from(Matcher *m, const SyntaxPiece *piece, const char *at)
{
    if (!at || m->steps++ > MAX_STEPS) {
        return false;
    }
    if (!splits_word(m, at) && at > m->result.furthest) {
        m->result.furthest = at;
    }
    if (!piece) {
        if (*skip_spaces(at)) {
            return false;
        }
        m->result.misfit = m->result.misfit ? m->result.misfit : m->form;
        return solve_word(m->form, (const Equation *)(void *)m->equations->data,
                          m->equations->len, &m->word);
    }
    switch (piece->kind) {
    case SYNTAX_TEXT:
        return match_from(m, piece->next, match_text(m, at, piece->text));
    case SYNTAX_DECIMAL:
    case SYNTAX_HEX:
        return match_value(m, piece, at);
    default:
        return match_name(m, piece, at);
    }
}

/* Lower is better. One that is too short ranks after all that are not. */
static unsigned rank(const Form *form, unsigned least_bytes)
{
    const unsigned bytes = form->encoding.bits / 8;

    return bytes < least_bytes ? 2 * sizeof(uint64_t) - bytes : bytes;
}

Match match_instruction(const Isa *isa, Scope *scope, const char *text,
                        unsigned least_bytes)
{
    g_autoptr(GArray) equations = g_array_new(false, false, sizeof(Equation));
    Matcher m = { .isa = isa,
                  .scope = scope,
                  .start = text,
                  .equations = equations,
                  .result.furthest = text };

    for (unsigned i = 0; i < isa->form_count; i++) {
        const Form *best = m.result.form;

        m.form = isa->forms[i];
        m.steps = 0;
        if ((!best || rank(m.form, least_bytes) < rank(best, least_bytes)) &&
            match_from(&m, m.form->syntax, text)) {
            m.result.form = m.form;
            m.result.word = m.word;
        }
    }
    return m.result;
}
