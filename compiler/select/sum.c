/* The upper bits of sums and products without wider lanes, and quotients. */
#include "compiler/select/selector.h"

#define MAX_TERMS 64

typedef struct Term {
    const Node *node;
    unsigned shift;
    bool is_negated;
} Term;

/* The sum of `constant` and each `node << shift`. */
typedef struct Terms {
    Term at[MAX_TERMS];
    unsigned count;
    Int constant;
    bool is_full;
} Terms;

static void add_term(Terms *terms, Term term)
{
    terms->is_full |= terms->count == MAX_TERMS;
    if (!terms->is_full && !node_equals(term.node, 0)) {
        terms->at[terms->count++] = term;
    }
}

static bool has_high_product(Lanes l, const Node *product)
{
    return !l.bytes && fits_somehow(l, product->a) &&
           fits_somehow(l, product->b);
}

static bool shifts_by_number(const Node *node, int64_t *count)
{
    return node_is_op(node, OP_SHL) && node_is_number(node->b, count);
}

static void collect(Lanes l, Terms *terms, Term term);

/* Splits a product into ones whose factors are narrow enough for the lanes. */
static void collect_product(Lanes l, Terms *terms, Term term)
{
    const unsigned half = l.bytes ? l.bits / 2 : l.bits;
    const bool a_is_wider =
        range_bits(term.node->a->range) >= range_bits(term.node->b->range);
    const Node *wide = a_is_wider ? term.node->a : term.node->b;
    const Node *other = a_is_wider ? term.node->b : term.node->a;
    int64_t count;

    if (shifts_by_number(wide, &count) || shifts_by_number(other, &count)) {
        const bool is_wide = shifts_by_number(wide, &count);

        term.node = node_op(l.graph, OP_MUL, is_wide ? wide->a : wide,
                            is_wide ? other : other->a);
        term.shift += (unsigned)count;
        collect(l, terms, term);
    } else if (has_high_product(l, term.node) ||
               range_bits(wide->range) <= half) {
        add_term(terms, term);
    } else {
        term.node = node_op(l.graph, OP_MUL,
                            node_wrap(l.graph, wide, half, false), other);
        collect(l, terms, term);
        term.node = node_op(l.graph, OP_MUL,
                            node_op_number(l.graph, OP_SHR, wide, half), other);
        term.shift += half;
        collect(l, terms, term);
    }
}

static void collect(Lanes l, Terms *terms, Term term)
{
    const Node *node = term.node;
    Arena *arena = l.graph->arena;
    int64_t count;

    terms->is_full |= !selection_goes_on(l.selection);
    if (terms->is_full) {
        return;
    }
    if (node->kind == NODE_CONSTANT && node->lanes == 1) {
        terms->constant = op_evaluate(arena, term.is_negated ? OP_SUB : OP_ADD,
                                      terms->constant,
                                      op_evaluate(arena, OP_SHL, node->range.lo,
                                                  int_of(arena, term.shift)));
    } else if (shifts_by_number(node, &count)) {
        collect(
            l, terms,
            (Term){ node->a, term.shift + (unsigned)count, term.is_negated });
    } else if (!fits_somehow(l, node) &&
               (node_is_op(node, OP_ADD) || node_is_op(node, OP_SUB))) {
        collect(l, terms, (Term){ node->a, term.shift, term.is_negated });
        collect(l, terms,
                (Term){ node->b, term.shift,
                        term.is_negated != (node->op == OP_SUB) });
    } else if (!fits_somehow(l, node) && node_is_op(node, OP_MUL)) {
        collect_product(l, terms, term);
    } else {
        add_term(terms, term);
    }
}

static const Node *accumulate(Graph *graph, const Node *sum, Term term,
                              const Node *node)
{
    return node_op(graph, term.is_negated ? OP_SUB : OP_ADD, sum, node);
}

/* The terms at `level` and the constant, whole or only their low `bits`. */
static const Node *sum_at(Lanes l, const Terms *terms, unsigned level,
                          unsigned bits, bool is_whole)
{
    const Node *sum = node_int(l.graph, 0);

    for (unsigned negated = 0; negated < 2; negated++) {
        FOR_EACH (const Term, term, terms->at, terms->count) {
            if (term->shift == level && term->is_negated == negated) {
                sum = accumulate(
                    l.graph, sum, *term,
                    is_whole ? term->node
                             : node_wrap(l.graph, term->node, bits, false));
            }
        }
    }
    Int constant = op_evaluate(l.graph->arena, OP_SHR, terms->constant,
                               int_of(l.graph->arena, level));

    return node_op(l.graph, OP_ADD, sum,
                   node_constant(l.graph, int_wrap(l.graph->arena, constant,
                                                   bits, false)));
}

/*
 * Replaces the terms that are shifted by `level` with what they carry into a
 * higher level, which is at most `goal`. Only their upper bits are wanted.
 */
static void carry_up(Lanes l, Terms *terms, unsigned level, unsigned goal)
{
    unsigned bits = goal - level;
    const Node *low = sum_at(l, terms, level, bits, true);
    const bool is_whole = fits_somehow(l, low);
    unsigned kept = 0;

    while (!is_whole) {
        low = sum_at(l, terms, level, bits, false);
        if (fits_somehow(l, low) || bits == 1) {
            break;
        }
        bits = MIN(bits - 1, bits > l.bits / 2 ? l.bits / 2 : bits);
    }
    terms->is_full |= !fits_somehow(l, low);
    for (unsigned i = 0; i < terms->count; i++) {
        Term term = terms->at[i];

        if (term.shift == level) {
            term.node = node_op_number(l.graph, OP_SHR, term.node, bits);
            term.shift += bits;
            if (is_whole || node_equals(term.node, 0)) {
                continue;
            }
        }
        terms->at[kept++] = term;
    }
    terms->count = kept;
    add_term(terms, (Term){ node_op_number(l.graph, OP_SHR, low, bits),
                            level + bits, false });
    /* The constant's bits below the new level have been counted. */
    terms->constant = op_evaluate(
        l.graph->arena, OP_SUB, terms->constant,
        int_wrap(l.graph->arena, terms->constant, level + bits, false));
}

/*
 * Half of a sum or difference with no carry out: (a + b) >> 1 is (a & b) + ((a
 * ^ b) >> 1). NULL if the terms are not of that kind.
 */
static const Node *average(Graph *graph, const Terms *terms)
{
    const Term *a = &terms->at[0];
    const Term *b = &terms->at[1];
    const bool rounds = !mpz_cmp_ui(terms->constant, 1);

    if (terms->count != 2 || a->shift || b->shift || a->is_negated ||
        (mpz_sgn(terms->constant) && (!rounds || b->is_negated))) {
        return NULL;
    }
    const Node *half = node_op_number(
        graph, OP_SHR, node_op(graph, OP_XOR, a->node, b->node), 1);

    if (b->is_negated) {
        return node_op(
            graph, OP_SUB, half,
            node_op(graph, OP_AND, node_not(graph, a->node), b->node));
    }
    return node_op(graph, rounds ? OP_SUB : OP_ADD,
                   node_op(graph, rounds ? OP_OR : OP_AND, a->node, b->node),
                   half);
}

const Node *shift_terms(Lanes l, const Node *node, unsigned count)
{
    Terms terms = { .constant = int_of(l.graph->arena, 0) };
    const Node *sum;

    collect(l, &terms, (Term){ node, 0, false });
    if (terms.count == 1 && terms.at[0].node == node) {
        return NULL;
    }
    sum = count == 1 ? average(l.graph, &terms) : NULL;
    while (!sum && !terms.is_full) {
        unsigned level = count;
        unsigned next = count;

        for (unsigned i = 0; i < terms.count; i++) {
            level = MIN(level, terms.at[i].shift);
        }
        for (unsigned i = 0; i < terms.count; i++) {
            next =
                terms.at[i].shift > level ? MIN(next, terms.at[i].shift) : next;
        }
        if (level < count) {
            carry_up(l, &terms, level, next);
            continue;
        }
        sum = node_int(l.graph, 0);
        for (unsigned i = 0; i < terms.count; i++) {
            sum = accumulate(l.graph, sum, terms.at[i],
                             node_op_number(l.graph, OP_SHL, terms.at[i].node,
                                            terms.at[i].shift - count));
        }
        sum = node_op(l.graph, OP_ADD, sum,
                      node_op_number(l.graph, OP_SHR,
                                     node_constant(l.graph, terms.constant),
                                     count));
    }
    return sum;
}

static Value *by_terms(Lanes l, const Node *node, unsigned index,
                       unsigned needed)
{
    const Node *shifted = shift_terms(l, node, index * l.bits);

    return shifted ? limb(l, shifted, 0, needed) : NULL;
}

/* A mask of the lanes that carry or borrow into limb `index`. */
static Value *carry_into(Lanes l, const Node *node, unsigned index)
{
    if (index == 0) {
        return each_lane(l, 0);
    }
    Value *a = whole_limb(l, node->a, index - 1);
    Value *b = whole_limb(l, node->b, index - 1);
    Value *left = node->op == OP_ADD ? whole_limb(l, node, index - 1) : a;
    Value *right = node->op == OP_ADD ? a : b;

    return op2(l, LANE_OR, op2(l, LANE_LTU, left, right),
               op2(l, LANE_AND, op2(l, LANE_EQ, left, right),
                   carry_into(l, node, index - 1)));
}

Value *select_sum(Lanes l, const Node *node, unsigned index, unsigned needed)
{
    const bool adds = node->op == OP_ADD;
    Value *a = limb(l, node->a, index, needed);
    Value *sum =
        op2(l, adds ? LANE_ADD : LANE_SUB, a, limb(l, node->b, index, needed));

    if (index == 0) {
        return sum;
    }
    sum = op2(l, adds ? LANE_SUB : LANE_ADD, sum, carry_into(l, node, index));
    return cheaper(l, sum, l.bytes ? by_terms(l, node, index, needed) : NULL);
}

Value *select_product(Lanes l, const Node *node, unsigned index,
                      unsigned needed)
{
    if (index == 0) {
        Value *a = limb(l, node->a, 0, needed);

        return op2(l, LANE_MUL, a, limb(l, node->b, 0, needed));
    }
    if (!has_high_product(l, node)) {
        Value *value = by_terms(l, node, index, needed);

        return value ? value : l.values->impossible;
    }
    Value *a = whole_limb(l, node->a, 0);
    Value *b = whole_limb(l, node->b, 0);

    if (fits(l, node->a, true) && fits(l, node->b, true)) {
        return op2(l, LANE_MULHS, a, b);
    }
    /* A negative operand read as unsigned is 2^64 too large. */
    Value *high = op2(l, LANE_MULHU, a, b);

    high = op2(l, LANE_SUB, high, op2(l, LANE_AND, sign_of(l, node->a), b));
    return op2(l, LANE_SUB, high, op2(l, LANE_AND, sign_of(l, node->b), a));
}

/*
 * Division by a constant as a product. The reciprocal has so many bits that
 * rounding it up never changes the quotient.
 */
static const Node *by_reciprocal(Graph *graph, const Node *a, const Node *b)
{
    const int64_t shift = range_bits(a->range) + range_bits(b->range);
    const Node *scale =
        node_op_number(graph, OP_SHL, node_int(graph, 1), shift);
    const Node *reciprocal =
        node_op_number(graph, OP_ADD, node_op(graph, OP_DIV, scale, b), 1);

    return node_op_number(graph, OP_SHR, node_op(graph, OP_MUL, a, reciprocal),
                          shift);
}

Value *select_quotient(Lanes l, const Node *node, unsigned index,
                       unsigned needed)
{
    Value *value = l.values->impossible;

    if (!l.bytes && fits(l, node->a, false) && fits(l, node->b, false)) {
        Value *a = whole_limb(l, node->a, 0);

        value = op2(l, LANE_DIVU, a, whole_limb(l, node->b, 0));
    }
    return node->b->kind == NODE_CONSTANT
               ? cheaper(l, value,
                         limb(l, by_reciprocal(l.graph, node->a, node->b),
                              index, needed))
               : value;
}
