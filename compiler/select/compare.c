/* Comparisons, minimum and maximum, and saturation, which is both. */
#include "compiler/select/selector.h"

static Int minus(Lanes l, Int a, Int b)
{
    return op_evaluate(l.graph->arena, OP_SUB, a, b);
}

static Range lane_range(Lanes l, bool is_signed)
{
    return range_of_type(l.graph->arena, l.bits, is_signed);
}

static bool is_below_lane(Lanes l, Int distance)
{
    return mpz_sgn(distance) <= 0 || mpz_sizeinbase(distance, 2) <= l.bits;
}

static Value *low(Lanes l, const Node *node)
{
    return whole_limb(l, node, 0);
}

static Value *top_bit(Lanes l)
{
    return each_lane(l, UINT64_C(1) << (l.bits - 1));
}

/* A mask of the lanes in which a wide node fits one limb. */
static Value *fits_at_run_time(Lanes l, const Node *node, bool is_signed)
{
    Value *sign = sign_of(l, node);
    Value *result = each_lane(l, UINT64_MAX);

    if (node_is_op(node, OP_SHL) && fits_somehow(l, node->a) &&
        (!is_signed || fits(l, node->a, true))) {
        /*
         * Nothing was lost if shifting back restores it. A count of the lane's
         * width or more has left zero, so any count will do for the way back.
         */
        const Node *back = node_op(
            l.graph, OP_SHR, node_wrap(l.graph, node, l.bits, is_signed),
            node_wrap(l.graph, unlimited_count(node->b, l.bits),
                      g_bit_storage(l.bits - 1), false));

        result = op2(l, LANE_EQ, low(l, back), low(l, node->a));
        return is_signed ? result : op2(l, LANE_ANDC, result, sign);
    }
    Value *extension = is_signed
                           ? op2(l, LANE_LT, low(l, node), each_lane(l, 0))
                           : each_lane(l, 0);
    const unsigned count =
        limb_count(l, range_union(node->range, lane_range(l, is_signed)));

    for (unsigned i = 1; i < count; i++) {
        result = op2(l, LANE_AND, result,
                     op2(l, LANE_EQ, whole_limb(l, node, i), extension));
    }
    return result;
}

/* A sum or difference clamped to the lane with no wider lanes, or NULL. */
static Value *saturate_sum(Lanes l, const Node *node, bool is_signed)
{
    bool adds = node_is_op(node, OP_ADD);
    const Node *a = node->a;
    const Node *b = node->b;

    if (node_is_op(node, OP_SHL) && node_equals(b, 1)) {
        adds = true;
        b = a;
    } else if (!adds && !node_is_op(node, OP_SUB)) {
        return NULL;
    } else if (adds && !is_signed && node_is_uniform(b) &&
               mpz_sgn(b->range.lo) < 0) {
        adds = false;
        b = node_op(l.graph, OP_SUB, node_int(l.graph, 0), b);
    } else if (adds && !fits(l, a, is_signed)) {
        a = node->b;
        b = node->a;
    }
    if (!fits(l, a, is_signed) || !fits_somehow(l, b)) {
        return NULL;
    }
    /* With a signed `b`, flipping the top bit makes `a` signed too. */
    if (fits(l, b, true) && (is_signed || !fits(l, b, false))) {
        Value *flip = is_signed ? each_lane(l, 0) : top_bit(l);
        Value *left = op2(l, LANE_XOR, low(l, a), flip);

        return op2(l, LANE_XOR,
                   op2(l, adds ? LANE_SSADD : LANE_SSSUB, left, low(l, b)),
                   flip);
    }
    Value *left = low(l, a);
    Value *right = low(l, b);

    /* In wider lanes, TCG's own sum takes a complement: see fold_bitwise(). */
    if (!is_signed && (!adds || l.bits < 32)) {
        return op2(l, adds ? LANE_USADD : LANE_USSUB, left, right);
    }
    /* An unsigned `b` is cut down to the room between `a` and the limit. */
    const Range lane = lane_range(l, is_signed);
    Value *limit = each_lane(l, int_bits(adds ? lane.hi : lane.lo, 0));
    Value *room =
        adds ? op2(l, LANE_SUB, limit, left) : op2(l, LANE_SUB, left, limit);

    return op2(l, adds ? LANE_ADD : LANE_SUB, left,
               op2(l, LANE_UMIN, room, right));
}

/* A wide node, clamped to the lane. */
static Value *saturate(Lanes l, const Node *node, bool is_signed)
{
    Value *value = saturate_sum(l, node, is_signed);

    if (value) {
        return value;
    }
    Value *is_inside = fits_at_run_time(l, node, is_signed);
    Value *sign = sign_of(l, node);

    if (is_signed) {
        return op_select(l, is_inside, low(l, node),
                         op2(l, LANE_XOR, sign, op_not(l, top_bit(l))));
    }
    return op2(l, LANE_ANDC,
               op2(l, LANE_OR, low(l, node), op_not(l, is_inside)), sign);
}

/* A narrow clamp of a wide node: saturate first, and clamp what is left. */
static Value *select_clamp(Lanes l, const Node *clamp)
{
    const Node *node = with_known_signs(l.graph, unclamped(clamp));
    const Range bounds = clamp->range;
    const bool is_signed =
        fits(l, clamp, true) &&
        (mpz_sgn(node->range.lo) < 0 || !fits(l, clamp, false));
    const Range lane = lane_range(l, is_signed);
    Value *value;

    if (node == clamp || !fits_somehow(l, clamp)) {
        return NULL;
    }
    if (node->kind == NODE_SELECT) {
        return low(l, node_select(l.graph, node->a,
                                  node_clamp(l.graph, node->b, bounds),
                                  node_clamp(l.graph, node->c, bounds)));
    }
    value =
        fits(l, node, is_signed) ? low(l, node) : saturate(l, node, is_signed);
    if (mpz_cmp(bounds.lo, lane.lo) > 0 &&
        mpz_cmp(bounds.lo, node->range.lo) > 0) {
        value = op2(l, is_signed ? LANE_SMAX : LANE_UMAX, value,
                    each_lane(l, int_bits(bounds.lo, 0)));
    }
    if (mpz_cmp(bounds.hi, lane.hi) < 0 &&
        mpz_cmp(bounds.hi, node->range.hi) < 0) {
        value = op2(l, is_signed ? LANE_SMIN : LANE_UMIN, value,
                    each_lane(l, int_bits(bounds.hi, 0)));
    }
    return value;
}

/* What to add so that both operands fit as signed lanes, or NULL. */
static Value *bias_for(Lanes l, const Node *node)
{
    const Range both = range_union(node->a->range, node->b->range);

    return is_below_lane(l, minus(l, both.hi, both.lo))
               ? each_lane(
                     l, int_bits(minus(l, lane_range(l, true).lo, both.lo), 0))
               : NULL;
}

static Value *op_biased(Lanes l, TinselLaneOp op, const Node *node, Value *bias)
{
    Value *a = op2(l, LANE_ADD, low(l, node->a), bias);

    return op2(l, op, a, op2(l, LANE_ADD, low(l, node->b), bias));
}

static bool both_fit(Lanes l, const Node *node, bool is_signed)
{
    return fits(l, node->a, is_signed) && fits(l, node->b, is_signed);
}

Value *select_min_max(Lanes l, const Node *node, unsigned index)
{
    const bool is_min = node->op == OP_MIN;
    Value *none = each_lane(l, 0);
    Value *value = NULL;

    if (both_fit(l, node, false)) {
        return op_biased(l,
                         both_fit(l, node, true) && l.bits == 64
                             ? (is_min ? LANE_SMIN : LANE_SMAX)
                             : (is_min ? LANE_UMIN : LANE_UMAX),
                         node, none);
    }
    if (both_fit(l, node, true)) {
        return op_biased(l, is_min ? LANE_SMIN : LANE_SMAX, node, none);
    }
    if (index == 0) {
        Value *bias = bias_for(l, node);

        if (bias) {
            value = op2(
                l, LANE_SUB,
                op_biased(l, is_min ? LANE_SMIN : LANE_SMAX, node, bias), bias);
        }
        const Node *equality = min_by_equality(l.graph, node);

        value = cheaper(l, value, select_clamp(l, node));
        value = cheaper(l, equality ? low(l, equality) : NULL, value);
    }
    return value ? value
                 : whole_limb(
                       l,
                       node_select(l.graph,
                                   node_op(l.graph, OP_LT, node->a, node->b),
                                   is_min ? node->a : node->b,
                                   is_min ? node->b : node->a),
                       index);
}

Value *select_abs(Lanes l, const Node *node, unsigned index)
{
    Graph *graph = l.graph;
    const Node *a = node->a;

    if (fits(l, a, true)) {
        return op2(l, LANE_ABS, low(l, a), NULL);
    }
    if (node_is_op(a, OP_SUB)) {
        return whole_limb(l,
                          node_op(graph, OP_SUB,
                                  node_op(graph, OP_MAX, a->a, a->b),
                                  node_op(graph, OP_MIN, a->a, a->b)),
                          index);
    }
    return whole_limb(l,
                      node_select(graph, node_op_number(graph, OP_LT, a, 0),
                                  node_op(graph, OP_SUB, node_int(graph, 0), a),
                                  a),
                      index);
}

/*
 * A mask of the lanes that are within `bounds`, or NULL. It reuses the clamp to
 * those bounds, which a saturating instruction needs anyway.
 */
static Value *select_within(Lanes l, const Node *node, Range bounds)
{
    Value *value = NULL;

    if (!range_intersect(node->range, bounds, &bounds)) {
        return each_lane(l, 0);
    }
    const Node *clamp = node_clamp(l.graph, node, bounds);

    if (clamp == node) {
        return each_lane(l, UINT64_MAX);
    }
    if (!fits_somehow(l, clamp)) {
        return NULL;
    }
    const Node *choice = with_known_signs(l.graph, node);

    if (choice->kind == NODE_SELECT && !fits_somehow(l, choice)) {
        Value *a = select_within(l, choice->b, bounds);
        Value *b = select_within(l, choice->c, bounds);

        return a && b ? op_select(l, low(l, choice->a), a, b) : NULL;
    }
    if (is_below_lane(l, minus(l, node->range.hi, bounds.hi)) &&
        is_below_lane(l, minus(l, bounds.lo, node->range.lo))) {
        Value *clamped = low(l, clamp);

        value = op2(l, LANE_EQ, clamped, low(l, node));
    }
    for (unsigned is_signed = 0; is_signed < 2 && !fits_somehow(l, node);
         is_signed++) {
        Range lane;

        if (range_intersect(node->range, lane_range(l, is_signed), &lane) &&
            !mpz_cmp(lane.lo, bounds.lo) && !mpz_cmp(lane.hi, bounds.hi)) {
            value = cheaper(l, value, fits_at_run_time(l, node, is_signed));
        }
    }
    return value;
}

static Value *compare_limbs(Lanes l, const Node *node)
{
    const Range both = range_union(node->a->range, node->b->range);
    const unsigned count = limb_count(l, both);
    Value *result = each_lane(l, node->op == OP_EQ ? UINT64_MAX : 0);

    for (unsigned i = 0; i < count; i++) {
        Value *a = whole_limb(l, node->a, i);
        Value *b = whole_limb(l, node->b, i);
        const bool is_signed = i + 1 == count && mpz_sgn(both.lo) < 0;

        result = op2(l, LANE_AND, result, op2(l, LANE_EQ, a, b));
        if (node->op == OP_LT) {
            result = op2(l, LANE_OR, result,
                         op2(l, is_signed ? LANE_LT : LANE_LTU, a, b));
        }
    }
    return result;
}

static Value *compare_directly(Lanes l, const Node *node)
{
    const Range difference =
        op_range(l.graph->arena, OP_SUB, node->a->range, node->b->range);
    Value *none = each_lane(l, 0);

    if (node->op == OP_EQ) {
        return is_below_lane(l, difference.hi) &&
                       is_below_lane(l, minus(l, int_of(l.graph->arena, 0),
                                              difference.lo))
                   ? op_biased(l, LANE_EQ, node, none)
                   : compare_limbs(l, node);
    }
    if (node_equals(node->b, 0)) {
        return sign_of(l, node->a);
    }
    if (both_fit(l, node, true) || both_fit(l, node, false)) {
        Value *with_sign =
            both_fit(l, node, true) ? op_biased(l, LANE_LT, node, none) : NULL;

        return cheaper(l, with_sign,
                       both_fit(l, node, false)
                           ? op_biased(l, LANE_LTU, node, none)
                           : NULL);
    }
    Value *bias = bias_for(l, node);

    return bias ? op_biased(l, LANE_LT, node, bias) : compare_limbs(l, node);
}

Value *select_compare(Lanes l, const Node *node)
{
    RangeTest test;
    Value *within = as_range_test(l.graph, node, &test) &&
                            (!test.is_plain || !fits_somehow(l, test.node))
                        ? select_within(l, test.node, test.bounds)
                        : NULL;

    return cheaper(l, compare_directly(l, node),
                   within && test.is_negated ? op_not(l, within) : within);
}
