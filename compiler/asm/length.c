/*
 * Infers how long a word is that no form matches.
 *
 * An ISA of several lengths usually tells them apart by a few bits at the edge
 * of a byte. From each such edge, this tests the bits that all forms fix, one
 * after another, until the forms that are left have one length. It keeps the
 * rule with the fewest cases. If even that one merely lists opcodes, it says
 * nothing about a word that is not listed, which may then have any length.
 */
#include "compiler/asm/listing.h"

enum {
    LEAST_FORMS_PER_CASE = 4
};

/* A node of a decision tree. */
struct LengthRule {
    Lengths lengths;               /* of the forms that reach it */
    unsigned cases;                /* the leaves under it */
    unsigned bit;                  /* that chooses a child */
    const LengthRule *children[2]; /* NULL where no form goes */
};

/* The order in which bits are tested. */
typedef struct Order {
    unsigned first_bit;
    bool is_falling;
    unsigned window_bits;
} Order;

/* Reorders `forms`. */
static const LengthRule *build(Arena *arena, const Form **forms, unsigned count,
                               Order order, Word untested)
{
    if (count == 0) {
        return NULL;
    }
    Word fixed = untested;
    unsigned zeros = 0;
    LengthRule *rule = ARENA_MAKE(arena, LengthRule, lengths_of(forms, count),
                                  1, .bit = order.first_bit);

    for (unsigned i = 0; i < count; i++) {
        fixed &= window_mask(&forms[i]->encoding);
    }
    if (!fixed || __builtin_popcountll(rule->lengths) == 1) {
        return rule;
    }
    while (!(fixed >> rule->bit & 1)) {
        rule->bit =
            (rule->bit + (order.is_falling ? order.window_bits - 1 : 1)) %
            order.window_bits;
    }
    for (unsigned i = 0; i < count; i++) {
        const Form *form = forms[i];

        if (!(window_match(&form->encoding) >> rule->bit & 1)) {
            forms[i] = forms[zeros];
            forms[zeros++] = form;
        }
    }
    untested &= ~((Word)1 << rule->bit);
    rule->children[0] = build(arena, forms, zeros, order, untested);
    rule->children[1] =
        build(arena, forms + zeros, count - zeros, order, untested);
    rule->cases = 0;
    for (unsigned i = 0; i < 2; i++) {
        rule->cases += rule->children[i] ? rule->children[i]->cases : 0;
    }
    return rule;
}

const LengthRule *length_rule_new(Arena *arena, const Isa *isa, uint64_t key)
{
    const Form **forms = ARENA_NEW(arena, const Form *, isa->form_count + 1);
    const unsigned bytes =
        MAX(longest_of(lengths_of(isa->forms, isa->form_count)), 8);
    unsigned count = 0;

    FOR_FORMS (form, isa) {
        if ((key & form->encoding.mode_mask) == form->encoding.mode_match) {
            forms[count++] = form;
        }
    }
    const LengthRule any = { .lengths = lengths_of(forms, count) };
    const LengthRule *best = NULL;
    const bool is_big = is_big_endian(isa);

    /* Of equal rules, that which follows the order of fetching wins. */
    for (unsigned i = 0; count && i < 2 * bytes; i++) {
        const unsigned byte = is_big ? bytes - 1 - i / 2 : i / 2;
        const bool is_falling = is_big != (i % 2 == 1);
        const Order order = { 8 * byte + (is_falling ? 7 : 0), is_falling,
                              8 * bytes };
        const LengthRule *rule = build(arena, forms, count, order, ~(Word)0);

        best = !best || rule->cases < best->cases ? rule : best;
    }
    const unsigned most_cases =
        MAX((unsigned)__builtin_popcountll(any.lengths) + 1,
            count / LEAST_FORMS_PER_CASE);

    return best && best->cases <= most_cases
               ? best
               : arena_copy(arena, &any, sizeof(any));
}

Lengths length_rule_apply(const LengthRule *rule, Word window)
{
    while (rule->children[window >> rule->bit & 1]) {
        rule = rule->children[window >> rule->bit & 1];
    }
    return rule->lengths;
}
