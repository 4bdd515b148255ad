/*
 * Building arithmetic nodes. Each fold_* gives a simpler node of equal value,
 * or NULL. They see constants on the right.
 */
#include "compiler/graph/idiom.h"

static bool is_op_by_constant(const Node *node, Op op)
{
    return node_is_op(node, op) && node_is_uniform(node->b);
}

static const Node *fold_constants(Graph *graph, Op op, const Node *a,
                                  const Node *b)
{
    const unsigned lanes = MAX(a->lanes, b->lanes);
    Int *values = ARENA_NEW(graph->arena, Int, lanes);

    for (unsigned i = 0; i < lanes; i++) {
        values[i] =
            op_evaluate(graph->arena, op, node_lane(a, i), node_lane(b, i));
        if (op == OP_EQ || op == OP_LT) {
            values[i] = int_of(graph->arena, -mpz_sgn(values[i]));
        }
    }
    return node_constants(graph, values, lanes);
}

/* (x op c) op d is x op (c op d). */
static const Node *fold_nested(Graph *graph, Op op, const Node *a,
                               const Node *b)
{
    return is_op_by_constant(a, op) && node_is_uniform(b)
               ? node_op(graph, op, a->a, node_op(graph, op, a->b, b))
               : NULL;
}

static bool is_power_of_two(Int value)
{
    return mpz_sgn(value) > 0 && mpz_popcount(value) == 1;
}

static const Node *fold_and(Graph *graph, const Node *a, const Node *b)
{
    if (node_equals(b, -1) || a == b) {
        return a;
    }
    if (node_is_uniform(b) && mpz_sgn(b->range.lo) > 0 &&
        mpz_scan0(b->range.lo, 0) == mpz_sizeinbase(b->range.lo, 2)) {
        return node_wrap(graph, a, range_bits(b->range), false);
    }
    return fold_nested(graph, OP_AND, a, b);
}

static const Node *fold_compare(Graph *graph, Op op, const Node *a,
                                const Node *b)
{
    if (a == b) {
        return node_int(graph, op == OP_EQ ? -1 : 0);
    }
    if (op == OP_EQ && node_is_op(b, OP_MIN) && b->a == a &&
        exceeds_by_one(a, b->b)) {
        return node_not(graph, node_op(graph, OP_LT, b->b, a));
    }
    if (op == OP_EQ && node_is_uniform(b) && is_op_by_constant(a, OP_ADD)) {
        return node_op(graph, OP_EQ, a->a, node_op(graph, OP_SUB, b, a->b));
    }
    /* Equality needs fewer bits than order. */
    if (op == OP_LT && !node_is_mask(b) && exceeds_by_one(b, a)) {
        return node_op(graph, OP_EQ, b, node_constant(graph, b->range.hi));
    }
    if (op == OP_LT && !node_is_mask(a) && node_is_uniform(b) &&
        !mpz_cmp(a->range.hi, b->range.lo)) {
        return node_not(graph, node_op(graph, OP_EQ, a, b));
    }
    if (op == OP_LT && node_equals(a, -1)) {
        return node_not(graph, node_op_number(graph, OP_LT, b, 0));
    }
    if (node_is_mask(a) && node_equals(b, 0)) {
        return op == OP_LT ? a : node_not(graph, a);
    }
    if (op == OP_EQ && a->kind == NODE_WRAP && a->bits == 1 &&
        node_is_mask(a->a) && node_is_uniform(b)) {
        return node_op(graph, OP_EQ, a->a,
                       node_op(graph, OP_SUB, node_int(graph, 0), b));
    }
    return op == OP_EQ && node_is_mask(a) && node_equals(b, -1) ? a : NULL;
}

static const Node *fold_min_max(Graph *graph, Op op, const Node *a,
                                const Node *b)
{
    if (mpz_cmp(a->range.hi, b->range.lo) <= 0 || a == b) {
        return op == OP_MIN ? a : b;
    }
    if (mpz_cmp(b->range.hi, a->range.lo) <= 0) {
        return op == OP_MIN ? b : a;
    }
    /* A clamp has one form, with the minimum outside. */
    if (op == OP_MAX && is_op_by_constant(a, OP_MIN) && node_is_uniform(b)) {
        return node_op(graph, OP_MIN, node_op(graph, OP_MAX, a->a, b), a->b);
    }
    return fold_nested(graph, op, a, b);
}

static const Node *shift_view(Graph *graph, const Node *view, unsigned drop,
                              unsigned keep, bool is_signed)
{
    const unsigned width = view->bits / 8;
    Byte *bytes = ARENA_NEW(graph->arena, Byte, view->lanes * keep);

    for (unsigned i = 0; i < view->lanes * keep; i++) {
        bytes[i] = view->bytes[i / keep * width + drop + i % keep];
    }
    return node_view(graph, bytes, view->lanes, keep, is_signed);
}

static const Node *fold_shift(Graph *graph, Op op, const Node *a, const Node *b)
{
    int64_t count;
    int64_t inner;

    if (node_equals(b, 0) || (op == OP_SHR && node_is_mask(a))) {
        return a;
    }
    if (!node_is_number(b, &count)) {
        return NULL;
    }
    if (is_op_by_constant(a, op)) {
        return node_op(graph, op, a->a, node_op(graph, OP_ADD, a->b, b));
    }
    if (op == OP_SHL) {
        return NULL;
    }
    if (node_is_op(a, OP_SHL) && node_is_number(a->b, &inner)) {
        return node_op_number(graph, inner > count ? OP_SHL : OP_SHR, a->a,
                              ABS(inner - count));
    }
    if (a->kind == NODE_WRAP && count < a->bits &&
        is_op_by_constant(a->a, OP_SHL)) {
        return node_wrap(graph, node_op(graph, OP_SHR, a->a, b),
                         a->bits - (unsigned)count, a->is_signed);
    }
    if (a->kind == NODE_VIEW && count % 8 == 0 && count < a->bits) {
        return shift_view(graph, a, (unsigned)count / 8,
                          (a->bits - (unsigned)count) / 8, a->is_signed);
    }
    return NULL;
}

/* A doubling moves out of a product, and then of a rounding sum. */
static const Node *fold_scaled(Graph *graph, Op op, const Node *a,
                               const Node *b)
{
    if (op == OP_MUL && is_op_by_constant(b, OP_SHL) &&
        !is_op_by_constant(a, OP_SHL)) {
        return fold_scaled(graph, op, b, a);
    }
    if (!is_op_by_constant(a, OP_SHL) ||
        (op == OP_ADD && (!node_is_uniform(b) || !node_is_op(a->a, OP_MUL) ||
                          mpz_cmp_ui(a->b->range.lo, b->low_zeros) > 0))) {
        return NULL;
    }
    return node_op(graph, OP_SHL,
                   node_op(graph, op, a->a,
                           op == OP_ADD ? node_op(graph, OP_SHR, b, a->b) : b),
                   a->b);
}

static const Node *fold(Graph *graph, Op op, const Node *a, const Node *b)
{
    switch (op) {
    case OP_ADD:
        return node_equals(b, 0)       ? a
               : node_is_op(a, OP_SHL) ? fold_scaled(graph, op, a, b)
                                       : fold_nested(graph, op, a, b);
    case OP_SUB:
        if (node_is_uniform(b)) {
            return node_op(graph, OP_ADD, a,
                           node_op(graph, OP_SUB, node_int(graph, 0), b));
        }
        return a == b ? node_int(graph, 0) : NULL;
    case OP_MUL:
    case OP_DIV:
        return node_is_uniform(b) && is_power_of_two(b->range.lo)
                   ? node_op_number(graph, op == OP_MUL ? OP_SHL : OP_SHR, a,
                                    b->low_zeros < 64
                                        ? b->low_zeros
                                        : range_bits(b->range) - 1)
               : op == OP_MUL ? fold_scaled(graph, op, a, b)
                              : NULL;
    case OP_AND:
        return fold_and(graph, a, b);
    case OP_OR:
        return node_equals(b, 0) || a == b ? a : fold_nested(graph, op, a, b);
    case OP_XOR:
        return node_equals(b, 0) ? a
               : a == b          ? node_int(graph, 0)
                                 : fold_nested(graph, op, a, b);
    case OP_SHL:
    case OP_SHR:
        return fold_shift(graph, op, a, b);
    case OP_MIN:
    case OP_MAX:
        return fold_min_max(graph, op, a, b);
    case OP_EQ:
    case OP_LT:
        return fold_compare(graph, op, a, b);
    case OP_ABS:
        return mpz_sgn(a->range.lo) >= 0 ? a : NULL;
    default:
        return NULL;
    }
}

const Node *node_op(Graph *graph, Op op, const Node *a, const Node *b)
{
    const Node *folded;
    Range range;

    b = op_arity(op) == 1 ? a : b;
    if (a->kind == NODE_CONSTANT && b->kind == NODE_CONSTANT) {
        return fold_constants(graph, op, a, b);
    }
    if (op_has(op, TRAIT_COMMUTES) && b->kind != NODE_CONSTANT &&
        (a->kind == NODE_CONSTANT || a->id > b->id)) {
        return node_op(graph, op, b, a);
    }
    range = op_range(graph->arena, op, a->range, b->range);
    if (op == OP_EQ || op == OP_LT) {
        range = (Range){ int_of(graph->arena, -mpz_sgn(range.hi)),
                         int_of(graph->arena, -mpz_sgn(range.lo)) };
    }
    if (op == OP_SHR && b->kind != NODE_CONSTANT) {
        const Node *x = rounded_operand(graph, a, b);
        Int zero = int_of(graph->arena, 0);

        /* Rounding never moves it away from zero. */
        if (x) {
            range_intersect(range, range_union(x->range, (Range){ zero, zero }),
                            &range);
        }
    }
    folded = range_is_constant(range) ? NULL : fold(graph, op, a, b);
    return folded
               ? folded
               : node_intern(graph,
                             (Node){ NODE_OP, op, MAX(a->lanes, b->lanes),
                                     .a = a, .b = op_arity(op) == 1 ? NULL : b,
                                     .range = range });
}

const Node *node_op_number(Graph *graph, Op op, const Node *a, int64_t b)
{
    return node_op(graph, op, a, node_int(graph, b));
}

const Node *node_not(Graph *graph, const Node *a)
{
    return node_op_number(graph, OP_XOR, a, -1);
}

const Node *node_clamp(Graph *graph, const Node *a, Range bounds)
{
    return node_op(graph, OP_MIN,
                   node_op(graph, OP_MAX, a, node_constant(graph, bounds.lo)),
                   node_constant(graph, bounds.hi));
}

const Node *node_wrap(Graph *graph, const Node *a, unsigned bits,
                      bool is_signed)
{
    if (range_fits(a->range, bits, is_signed)) {
        return a;
    }
    if (a->kind == NODE_CONSTANT) {
        Int *values = ARENA_NEW(graph->arena, Int, a->lanes);

        for (unsigned i = 0; i < a->lanes; i++) {
            values[i] = int_wrap(graph->arena, a->values[i], bits, is_signed);
        }
        return node_constants(graph, values, a->lanes);
    }
    if (a->kind == NODE_WRAP && a->bits >= bits) {
        return node_wrap(graph, a->a, bits, is_signed);
    }
    if (a->kind == NODE_VIEW && bits % 8 == 0 && bits <= a->bits) {
        return shift_view(graph, a, 0, bits / 8, is_signed);
    }
    return node_intern(
        graph,
        (Node){ NODE_WRAP, .lanes = a->lanes, .bits = bits,
                .is_signed = is_signed, .a = a,
                .range = range_wrap(graph->arena, a->range, bits, is_signed) });
}

const Node *node_select(Graph *graph, const Node *condition, const Node *a,
                        const Node *b)
{
    if (node_equals(condition, -1) || a == b) {
        return a;
    }
    if (node_equals(condition, 0)) {
        return b;
    }
    if (node_is_op(condition, OP_XOR) && node_equals(condition->b, -1)) {
        return node_select(graph, condition->a, b, a);
    }
    if (node_is_mask(a) && node_is_mask(b) &&
        (node_is_uniform(a) || node_is_uniform(b))) {
        const bool picks_constant = node_is_uniform(a);
        const bool is_set = node_equals(picks_constant ? a : b, -1);

        return node_op(graph, is_set ? OP_OR : OP_AND,
                       picks_constant == is_set ? condition
                                                : node_not(graph, condition),
                       picks_constant ? b : a);
    }
    return node_intern(
        graph, (Node){ NODE_SELECT,
                       .lanes = MAX(condition->lanes, MAX(a->lanes, b->lanes)),
                       .a = condition, .b = a, .c = b,
                       .range = range_union(a->range, b->range) });
}
