/* Walks the grammar along the text, and backtracks to try every reading. */
#include "compiler/asm/match.h"

#include "compiler/asm/grammar.h"
#include "compiler/asm/solve.h"

#include <stdlib.h>

#define MAX_STEPS 100000

/* A number, register or choice on the line. */
typedef struct Written {
    const char *at;
    Quantity value;
} Written;

/* A name that the text may be spelling. */
typedef struct Candidate {
    const Spelling *spelling;
    const char *end;
    bool is_empty;
} Candidate;

struct Matcher {
    const Isa *isa;
    Scope *scope;
    const Branch *grammar;
    WordSolver solver;
    /* These grow and shrink as the walk goes deeper and comes back. */
    GArray *written;    /* of Written */
    GArray *candidates; /* of Candidate */
    GArray *equations;  /* of Equation */

    const char *start;
    unsigned least_bytes, steps;
    Match result;
};

typedef void Visit(Matcher *m, const Branch *branch, const char *at);

static bool follows_word(const Matcher *m, const char *at)
{
    return at > m->start && is_word_character(at[-1]);
}

static bool splits_word(const Matcher *m, const char *at)
{
    return follows_word(m, at) && is_word_character(*at);
}

/*
 * Visits each branch whose letters the text has next. Spaces are needed between
 * words, and are free beside punctuation.
 */
static void walk(Matcher *m, const Branch *branch, const char *at, Visit *visit)
{
    while (branch) {
        const char *next = skip_spaces(at);
        const Branch *space =
            splits_word(m, at) ? NULL : branch_child(branch, ' ');
        const bool is_torn =
            next != at && follows_word(m, at) && is_word_character(*next);
        const Branch *letter = is_torn ? NULL : branch_child(branch, *next);

        visit(m, branch, at);
        if (space && letter) {
            walk(m, space, next, visit);
        }
        branch = letter ? letter : space;
        at = letter ? next + 1 : next;
    }
}

/* Lower is better. One that is too short ranks after all that are not. */
static uint64_t rank(const Matcher *m, const Form *form)
{
    const uint64_t bytes = form->encoding.bits / 8;

    return (bytes < m->least_bytes ? 2 * (uint64_t)MAX_WORD_BYTES - bytes
                                   : bytes)
               << 32 |
           form->index;
}

/* Turns an address into a distance, and gives the reason if it is not one. */
static const char *make_relative(const Matcher *m, Quantity *value)
{
    const int64_t top = (int64_t)value->number >> (m->isa->address_bits - 1);

    value->is_known &= m->scope->pc.is_known;
    value->number = (uint64_t)as_signed(value->number - m->scope->pc.number,
                                        m->isa->address_bits);
    return top < -1 || top > 1 ? "this passes the last address" : NULL;
}

/* Sets a bit in `fields` for each field that is added to pc. */
static void note_sum_with_pc(const Expr *expr, void *fields)
{
    if (expr->kind == EXPR_OP && expr->op == OP_ADD &&
        (expr->a->kind == EXPR_PC || expr->b->kind == EXPR_PC)) {
        const Expr *other = expr->a->kind == EXPR_PC ? expr->b : expr->a;

        *(OperandSet *)fields |=
            other->kind == EXPR_FIELD ? fields_read_by(other) : 0;
    }
}

/* Whether it is a distance from pc, though the syntax does not say so. */
static bool is_distance(const Form *form, const SyntaxPiece *piece)
{
    OperandSet fields = 0;

    if (piece->value->kind == EXPR_FIELD) {
        visit_block(
            &(Visitor){ .expression = note_sum_with_pc, .data = &fields },
            form->body);
    }
    return fields & fields_read_by(piece->value);
}

/* Makes a value what its piece prints, or gives the reason to refuse it. */
static const char *interpret_value(const Matcher *m, const Form *form,
                                   const SyntaxPiece *piece, Quantity *value)
{
    if (piece->is_relative) {
        return make_relative(m, value);
    }
    /* Other assemblers would take the distance to such a label themselves. */
    return value->addresses == 1 && is_distance(form, piece)
               ? "this is an address, but the instruction takes a distance "
                 "from itself; subtract '.'"
               : NULL;
}

static Reach reach_of(const Matcher *m, const SyntaxPiece *piece,
                      Quantity distance)
{
    int64_t least = 0;
    int64_t most = 0;

    if (!distance.symbol || !piece_range(piece, &least, &most)) {
        return (Reach){ 0 };
    }
    const uint64_t now = distance.symbol->value.number - m->scope->pc.number;

    return (Reach){ distance.symbol, now - distance.number + (uint64_t)least,
                    (uint64_t)most - (uint64_t)least };
}

/* Notes lengths that the instruction may have once its symbols are known. */
static void defer(Matcher *m, unsigned least_bytes, unsigned most_bytes)
{
    Match *result = &m->result;

    if (!result->most_bytes || least_bytes < result->least_bytes) {
        result->least_bytes = least_bytes;
    }
    result->most_bytes = MAX(result->most_bytes, most_bytes);
}

static void try_ending(Matcher *m, const Ending *ending)
{
    const Form *form = ending->form;
    Match found = m->result;
    bool is_known = true;
    unsigned count = 0;

    found.problem = NULL;
    found.reach.target = NULL;
    g_array_set_size(m->equations, m->written->len);
    for (const SyntaxPiece *piece = ending->wording->pieces; piece;
         piece = piece->next) {
        if (piece->kind == SYNTAX_TEXT) {
            continue;
        }
        Written written = g_array_index(m->written, Written, count);
        const char *problem = interpret_value(m, form, piece, &written.value);

        if (problem && !found.problem) {
            found.problem = problem;
            found.problem_at = written.at;
        }
        if (piece->is_relative) {
            found.reach = reach_of(m, piece, written.value);
        }
        is_known &= written.value.is_known;
        g_array_index(m->equations, Equation, count++) =
            (Equation){ piece, written.value.number };
    }
    if (!is_known) {
        defer(m, form->encoding.bits / 8, form->encoding.bits / 8);
    } else if ((!found.form || rank(m, form) < rank(m, found.form)) &&
               solve_word(&m->solver, form, ending->wording,
                          (const Equation *)(void *)m->equations->data, count,
                          &found.word)) {
        found.form = form;
        m->result = found;
    }
}

/* The number of endings whose range starts at or below `key`. */
static unsigned count_up_to(const GArray *items, int64_t key)
{
    unsigned low = 0;

    for (unsigned high = items->len; low < high;) {
        const unsigned middle = (low + high) / 2;

        if (g_array_index(items, Ending, middle).least <= key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void try_endings(Matcher *m, const Endings *endings)
{
    const Form *before = m->result.form;
    const Written *refused = NULL;
    int64_t key = 0;

    for (unsigned i = m->written->len; i-- > 0;) {
        const Written *written = &g_array_index(m->written, Written, i);

        if (!written->value.is_known) {
            defer(m, endings->least_bytes, endings->most_bytes);
            return;
        }
        refused = written->value.problem ? written : refused;
        key = i == endings->key ? (int64_t)written->value.number : key;
    }
    if (!m->result.misfit || endings->first->index < m->result.misfit->index) {
        m->result.misfit = endings->first;
    }
    for (unsigned i = count_up_to(endings->items, key); i-- > 0;) {
        const Ending *ending = &g_array_index(endings->items, Ending, i);

        if (ending->reach < key) {
            break;
        }
        if (ending->most >= key) {
            try_ending(m, ending);
        }
    }
    if (refused && (!m->result.form || m->result.form != before)) {
        m->result.problem = refused->value.problem;
        m->result.problem_at = refused->at;
    }
}

static Visit visit_syntax;

/* Goes on from `branch` after a value that ends at `end`. */
static void assume(Matcher *m, const Branch *branch, Written written,
                   const char *end)
{
    if (end && m->steps++ < MAX_STEPS) {
        g_array_append_val(m->written, written);
        walk(m, branch, end, visit_syntax);
        g_array_set_size(m->written, m->written->len - 1);
    }
}

/* Whether a '-' of the syntax makes `-1 + 2` into `-(1 + 2)`. */
static bool is_negated_whole(Matcher *m, const char *at, Quantity value)
{
    Quantity with_sign;

    while (at > m->start && g_ascii_isspace(at[-1])) {
        at--;
    }
    return at > m->start && at[-1] == '-' && value.is_known &&
           read_expression(m->scope, at - 1, &with_sign) &&
           with_sign.number != -value.number;
}

static void try_numbers(Matcher *m, const Branch *next, const char *at)
{
    Written term = { .at = at };
    Written whole = { .at = at };
    const char *term_end = read_term(m->scope, at, &term.value);
    const char *end = term_end && *term_end && *term_end != ','
                          ? read_expression(m->scope, at, &whole.value)
                          : NULL;

    if (end && end != term_end) {
        if (!whole.value.problem && is_negated_whole(m, at, whole.value)) {
            whole.value.problem = "the '-' before this belongs to the syntax "
                                  "and negates all of it; add parentheses";
        }
        assume(m, next, whole, end);
    }
    /* What looked like an operator may be the syntax's own. */
    assume(m, next, term, term_end);
}

static void visit_name(Matcher *m, const Branch *branch, const char *at)
{
    for (const Spelling *s = branch->spellings; s; s = s->next) {
        g_array_append_vals(m->candidates,
                            &(Candidate){ s, at, !branch->letter }, 1);
    }
}

/* An empty name comes last. Otherwise a number would take the sign of -0.5. */
static int compare_candidates(const void *a, const void *b)
{
    const Candidate *x = a;
    const Candidate *y = b;

    return x->is_empty != y->is_empty
               ? x->is_empty - y->is_empty
               : (int)x->spelling->value - (int)y->spelling->value;
}

static void try_names(Matcher *m, const Branch *branch, const char *at)
{
    const unsigned first = m->candidates->len;

    walk(m, branch->names, at, visit_name);

    const unsigned count = m->candidates->len - first;
    if (count > 1) {
        qsort(&g_array_index(m->candidates, Candidate, first), count,
              sizeof(Candidate), compare_candidates);
    }
    for (unsigned i = first; i < first + count; i++) {
        const Candidate name = g_array_index(m->candidates, Candidate, i);
        const Quantity value = { name.spelling->value, .is_known = true };

        assume(m, branch->forks->pdata[name.spelling->fork],
               (Written){ at, value }, name.end);
    }
    g_array_set_size(m->candidates, first);
}

static void visit_syntax(Matcher *m, const Branch *branch, const char *at)
{
    if (branch->ends_piece && at > m->result.furthest && !splits_word(m, at)) {
        m->result.furthest = at;
    }
    if (branch->endings && !*skip_spaces(at)) {
        try_endings(m, branch->endings);
    }
    if (branch->after_number) {
        try_numbers(m, branch->after_number, at);
    }
    if (branch->names) {
        try_names(m, branch, at);
    }
}

Match match_instruction(Matcher *m, const char *text, const int64_t *modes,
                        unsigned least_bytes)
{
    m->start = text;
    m->solver.modes = modes;
    m->least_bytes = least_bytes;
    m->steps = 0;
    m->result = (Match){ .furthest = text };
    walk(m, m->grammar, text, visit_syntax);
    if (m->result.most_bytes && m->result.form) {
        const unsigned bytes = m->result.form->encoding.bits / 8;

        defer(m, bytes, bytes);
    }
    return m->result;
}

Matcher *matcher_new(Arena *arena, const Isa *isa, Scope *scope)
{
    return ARENA_MAKE(arena, Matcher, .isa = isa, .scope = scope,
                      .grammar = grammar_new(arena, isa),
                      .solver = { arena, arena_table(arena), NULL },
                      .written = ARENA_ARRAY(arena, Written),
                      .candidates = ARENA_ARRAY(arena, Candidate),
                      .equations = ARENA_ARRAY(arena, Equation));
}
