/* Shifts of exact integers, by any count. */
#include "compiler/select/selector.h"

static unsigned most_of(const Node *count)
{
    return (unsigned)MIN(int_bits(count->range.hi, 0), 1U << 20);
}

static TinselLaneOp by_scalar(TinselLaneOp shift)
{
    return shift == LANE_SHL   ? LANE_SHLS
           : shift == LANE_SHR ? LANE_SHRS
                               : LANE_SARS;
}

static Value *shift_lanes(Lanes l, TinselLaneOp op, Value *a, const Node *count)
{
    if (count->lanes == 1 || !l.bytes) {
        const Lanes scalar = l.bytes ? scalar_lanes(l.selection, 0) : l;

        return op2(l, by_scalar(op), a, whole_limb(scalar, count, 0));
    }
    return op2(l, op, a, whole_limb(l, count, 0));
}

static Value *left_by_number(Lanes l, const Node *a, unsigned count,
                             unsigned index, unsigned needed)
{
    const unsigned rest = count % l.bits;
    Value *value = each_lane(l, 0);

    if (index < count / l.bits) {
        return value;
    }
    index -= count / l.bits;
    if (needed > rest) {
        value = op_by(
            l, LANE_SHLS,
            limb(l, a, index, a->kind == NODE_OP ? needed : needed - rest),
            rest);
    }
    if (index && rest) {
        value = op2(
            l, LANE_OR, value,
            op_by(l, LANE_SHRS, whole_limb(l, a, index - 1), l.bits - rest));
    }
    return value;
}

static Value *right_by_number(Lanes l, const Node *a, unsigned count,
                              unsigned needed)
{
    const unsigned index = count / l.bits;
    const unsigned rest = count % l.bits;
    Value *value;

    if (rest == 0) {
        return limb(l, a, index, needed);
    }
    if (rest + needed <= l.bits) {
        value = op_by(l, LANE_SHRS, limb(l, a, index, rest + needed), rest);
    } else if (index + 1 >= limb_count(l, a->range)) {
        return op_by(l, mpz_sgn(a->range.lo) < 0 ? LANE_SARS : LANE_SHRS,
                     whole_limb(l, a, index), rest);
    } else {
        value = op_by(l, LANE_SHRS, whole_limb(l, a, index), rest);
        value = op2(l, LANE_OR, value,
                    op_by(l, LANE_SHLS,
                          limb(l, a, index + 1, rest + needed - l.bits),
                          l.bits - rest));
    }
    const Node *narrow = count + needed > l.bits && !fits_somehow(l, a)
                             ? shift_terms(l, a, count)
                             : NULL;

    return cheaper(l, value, narrow ? limb(l, narrow, 0, needed) : NULL);
}

/*
 * A shift by a count that may exceed the lane, as a select on the count's top
 * bit followed by a shift by the rest.
 */
static const Node *split_count(Lanes l, Op op, const Node *a, const Node *count)
{
    Graph *graph = l.graph;
    const unsigned top = g_bit_storage(most_of(count)) - 1;

    return node_op(graph, op,
                   node_select(graph,
                               node_op_number(graph, OP_LT, count, 1 << top), a,
                               node_op_number(graph, op, a, 1 << top)),
                   node_wrap(graph, count, top, false));
}

/*
 * The bits that come in from the next limb. This shifts by 1 and then by the
 * rest, since one shift by the whole width would be undefined.
 */
static Value *shifted_in(Lanes l, TinselLaneOp op, Value *neighbour,
                         const Node *count)
{
    return shift_lanes(l, op, op_by(l, by_scalar(op), neighbour, 1),
                       node_op_number(l.graph, OP_XOR, count, l.bits - 1));
}

static Value *shift_by_node(Lanes l, Op op, const Node *a, const Node *count,
                            unsigned index, unsigned needed)
{
    const bool is_left = op == OP_SHL;
    const bool is_last =
        is_left ? index == 0 : index + 1 >= limb_count(l, a->range);
    const TinselLaneOp lane_op = is_left ? LANE_SHL
                                 : is_last && mpz_sgn(a->range.lo) < 0
                                     ? LANE_SAR
                                     : LANE_SHR;
    const bool may_empty = most_of(count) >= l.bits;
    Value *value;

    if (may_empty && !is_last) {
        return limb(l, split_count(l, op, a, count), index, needed);
    }
    if (may_empty && lane_op == LANE_SAR) {
        count = node_op_number(l.graph, OP_MIN, count, l.bits - 1);
    } else {
        count = unlimited_count(count, l.bits);
    }
    value = shift_lanes(l, lane_op,
                        limb(l, a, index, is_left ? needed : l.bits), count);
    if (may_empty && lane_op != LANE_SAR) {
        return op2(
            l, LANE_AND, value,
            whole_limb(l, node_op_number(l.graph, OP_LT, count, l.bits), 0));
    }
    if (is_last || (!is_left && most_of(count) + needed <= l.bits)) {
        return value;
    }
    return op2(
        l, LANE_OR, value,
        is_left ? shifted_in(l, LANE_SHR, whole_limb(l, a, index - 1), count)
                : shifted_in(l, LANE_SHL, whole_limb(l, a, index + 1), count));
}

/*
 * A select, which may be a shift that goes either way by the sign of its count.
 */
Value *select_choice(Lanes l, const Node *node, unsigned index, unsigned needed)
{
    const Node *choice = with_known_signs(l.graph, node);
    const Node *shift = as_one_shift(l.graph, choice);

    if (choice->kind != NODE_SELECT) {
        return limb(l, choice, index, needed);
    }
    Value *mask = whole_limb(l, choice->a, 0);
    Value *then = limb(l, choice->b, index, needed);
    Value *value = op_select(l, mask, then, limb(l, choice->c, index, needed));

    return shift && fits_somehow(l, shift->a)
               ? cheaper(l, value, limb(l, shift, index, needed))
               : value;
}

Value *select_shift(Lanes l, const Node *node, unsigned index, unsigned needed)
{
    const Node *a = node->a;
    const Node *count = node->b;
    const bool is_number = count->kind == NODE_CONSTANT && count->lanes == 1;
    const unsigned reach = most_of(count) + index * l.bits + needed;
    const Node *rounded = NULL;
    Value *value;

    if (node->op == OP_SHL) {
        return is_number ? left_by_number(l, a, most_of(count), index, needed)
                         : shift_by_node(l, OP_SHL, a, count, index, needed);
    }
    /* LLVM makes a shift logical where the sign is not looked at. */
    while (a->kind == NODE_WRAP && a->bits >= reach) {
        a = a->a;
    }
    if (!fits_somehow(l, a) && reach > l.bits) {
        rounded = round_without_carry(l.graph, a, count);
    }
    if (rounded && !is_number) {
        return limb(l, rounded, index, needed);
    }
    value = is_number
                ? right_by_number(l, a, most_of(count) + index * l.bits, needed)
                : shift_by_node(l, OP_SHR, a, count, index, needed);
    return cheaper(l, value, rounded ? limb(l, rounded, index, needed) : NULL);
}
