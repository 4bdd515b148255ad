/*
 * No word may match two forms, and some word must match each. Only forms in
 * one leaf of the decision tree can share a word; their `when` conditions are
 * then tried on every value of the bits they read.
 */
#include "lang/model/abi.h"
#include "lang/check/checker.h"
#include "lang/model/decision.h"
#include "lang/interpret/interpret.h"

#include <inttypes.h>

enum {
    MAX_CONDITIONS = 32,
    MAX_TRIES = 1 << 20,
    NARROW_BITS = 16,     /* as many as a register's field can have */
    MAX_EFFORT = 1 << 26, /* in operations evaluated, over all forms */
};

typedef struct Condition {
    const Form *form;
    const Expr *expr;
    uint64_t bits; /* those of the word that it reads and no form fixes */
} Condition;

/* The search for a word that meets some conditions. */
typedef struct Search {
    Condition conditions[MAX_CONDITIONS];
    unsigned count;
    uint64_t fixed; /* the bits that the encodings settle */
    uint64_t word;  /* those, and the bits solved so far */
    unsigned *effort;
} Search;

static uint64_t bits_read(const Expr *expr)
{
    uint64_t bits = 0;

    if (!expr) {
        return 0;
    }
    if (expr->kind == EXPR_FIELD) {
        FOR_EACH (const FieldSlice, slice, expr->operand->slices,
                  expr->operand->slice_count) {
            bits |= UINT64_MAX >> (64 - slice->bits) << slice->word_bit;
        }
    }
    return bits |
           bits_read(expr->kind == EXPR_READ ? expr->place->index : expr->a) |
           bits_read(expr->b) | bits_read(expr->c);
}

/* Takes `a && b` apart, while there is room. */
static void add_conditions(Search *search, const Form *form, const Expr *expr,
                           unsigned room)
{
    if (room > 1 && expr->kind == EXPR_SELECT && term_is(expr->c, 0)) {
        add_conditions(search, form, expr->a, room - 1);
        expr = expr->b;
    }
    search->conditions[search->count++] =
        (Condition){ form, expr,
                     bits_read(expr) << form->encoding.window_bit &
                         ~search->fixed };
}

static bool holds(Search *search, const Condition *condition, uint64_t word)
{
    Instruction instruction;

    *search->effort += condition->form->operand_count + condition->expr->size;
    instruction_read_fields(&instruction, condition->form,
                            word >> condition->form->encoding.window_bit);
    return instruction_evaluate(&instruction, condition->expr) != 0;
}

/*
 * Tries each value of the bits in `group`, until one meets every condition that
 * reads no other bits. Leaves that value in the word.
 */
static Finding solve_group(Search *search, uint64_t group)
{
    uint64_t value = 0;

    for (unsigned tries = 0; tries < MAX_TRIES && *search->effort < MAX_EFFORT;
         tries++) {
        bool all_hold = true;

        FOR_EACH (Condition, one, search->conditions, search->count) {
            all_hold = all_hold && ((one->bits & ~group) != 0 ||
                                    holds(search, one, search->word | value));
        }
        if (all_hold) {
            search->word |= value;
            return FOUND_WORD;
        }
        value = (value - group) & group; /* the next subset of its bits */
        if (value == 0) {
            return FOUND_NONE;
        }
    }
    return FOUND_TOO_HARD;
}

static bool is_wide(uint64_t bits)
{
    return __builtin_popcountll(bits) > NARROW_BITS;
}

/* Whether the conditions that read few bits already contradict each other. */
static bool is_ruled_out_cheaply(const Search *search)
{
    FOR_EACH (const Condition, one, search->conditions, search->count) {
        Search trial = *search;

        if (!is_wide(one->bits) &&
            solve_group(&trial, one->bits) == FOUND_NONE) {
            return true;
        }
    }
    return false;
}

/* Groups the conditions that share bits, and solves each group by itself. */
static Finding solve(Search *search)
{
    Finding finding = solve_group(search, 0);
    uint64_t solved = 0;

    for (unsigned i = 0; i < search->count && finding != FOUND_NONE; i++) {
        uint64_t group = search->conditions[i].bits & ~solved;
        uint64_t before = 0;

        while (group != before) {
            before = group;
            FOR_EACH (Condition, other, search->conditions, search->count) {
                group |= other->bits & group ? other->bits : 0;
            }
        }
        if (is_wide(group) && is_ruled_out_cheaply(search)) {
            return FOUND_NONE;
        }
        Finding part = group ? solve_group(search, group) : FOUND_WORD;
        finding = part == FOUND_WORD ? finding : part;
        solved |= group;
    }
    return finding;
}

/* Looks for a word that matches both forms, and meets `extra` if it is set. */
static Finding find_word(const Form *a, const Form *b, const Expr *extra,
                         unsigned *effort, uint64_t *word)
{
    const Encoding *x = &a->encoding;
    const Encoding *y = &b->encoding;

    if ((window_match(x) ^ window_match(y)) & window_mask(x) & window_mask(y)) {
        return FOUND_NONE;
    }
    Search search = { .fixed = window_mask(x) | window_mask(y),
                      .word = window_match(x) | window_match(y) };
    search.effort = effort;
    if (x->constraint) {
        add_conditions(&search, a, x->constraint, MAX_CONDITIONS / 2);
    }
    if (y->constraint && a != b) {
        add_conditions(&search, b, y->constraint, MAX_CONDITIONS / 2);
    }
    if (extra) {
        add_conditions(&search, a, extra, 1);
    }
    Finding finding = solve(&search);
    *word = search.word >> MIN(x->window_bit, y->window_bit);
    return finding;
}

Finding find_word_where(Checker *c, const Form *form, const Expr *condition,
                        uint64_t *word)
{
    unsigned effort = 0;
    const Finding finding = find_word(form, form, condition, &effort, word);

    c->work += effort;
    return finding;
}

/* False if the two overlap, or if that is too hard to tell. */
static bool check_pair(Checker *c, const Form *first, const Form *second,
                       unsigned *effort)
{
    uint64_t word = 0;
    Finding finding = find_word(first, second, NULL, effort, &word);
    int digits = (int)MAX(first->encoding.bits, second->encoding.bits) / 4;

    if (finding == FOUND_NONE) {
        return true;
    }
    bool is_new =
        finding == FOUND_WORD
            ? complain(c, second->at,
                       "the word 0x%0*" PRIx64 " matches both '%s' and '%s'",
                       digits, word, second->name, first->name)
            : complain(
                  c, second->at,
                  "only 'when' keeps '%s' and '%s' apart, and it reads too "
                  "many bits to check",
                  second->name, first->name);
    if (is_new) {
        const bool are_low = first->encoding.bits != second->encoding.bits &&
                             !is_big_endian(c->isa);

        report_note(
            first->at, "'%s' is here%s", first->name,
            are_low
                ? "; a shorter encoding meets the low bits of a longer one, "
                  "unless 'abi' says 'big_endian;'"
                : "");
    }
    return false;
}

static void check_node(Checker *c, const Decision *node, unsigned *effort)
{
    if (!node) {
        return;
    }
    for (unsigned i = 0; node->bits && i < 1U << node->bits; i++) {
        check_node(c, node->children[i], effort);
    }
    for (unsigned i = 1; !node->bits && i < node->form_count; i++) {
        for (unsigned j = 0; j < i && !c->is_stopped; j++) {
            if (!check_pair(c, node->forms[j], node->forms[i], effort)) {
                break;
            }
        }
    }
}

void check_overlaps(Checker *c)
{
    Isa *isa = c->isa;
    unsigned effort = 0;
    unsigned longest = 0;
    uint64_t word = 0;

    FOR_LIST (const Form, form, c->forms) {
        longest = MAX(longest, form->encoding.bits);
    }
    FOR_LIST (Form, form, c->forms) {
        /* If big-endian, a short encoding meets the high bits of a long one. */
        if (is_big_endian(isa)) {
            form->encoding.window_bit = longest - form->encoding.bits;
        }
        if (form->encoding.constraint &&
            find_word(form, form, NULL, &effort, &word) == FOUND_NONE) {
            complain(c, form->at, "no word meets the 'when' of '%s'",
                     form->name);
        }
    }
    isa->decoder = decision_build(c->arena, isa->forms, isa->form_count);
    check_node(c, isa->decoder, &effort);
}
