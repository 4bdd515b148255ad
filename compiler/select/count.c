/* Counting bits. */
#include "compiler/select/selector.h"

/* A 64-bit shift is the cheapest; the masks drop what crosses between lanes. */
static Value *shifted(Lanes l, Value *value, unsigned count)
{
    l.bits = 64;
    return op_by(l, LANE_SHRS, value, count);
}

static Value *masked(Lanes l, Value *value, uint8_t byte)
{
    return op2(l, LANE_AND, value, each_lane(l, lane_repeat(8, byte)));
}

static Value *count_ones(Lanes l, Value *value, unsigned bits)
{
    value = op2(l, LANE_SUB, value, masked(l, shifted(l, value, 1), 0x55));

    Value *low = masked(l, value, 0x33);

    value = op2(l, LANE_ADD, low, masked(l, shifted(l, value, 2), 0x33));
    value = masked(l, op2(l, LANE_ADD, value, shifted(l, value, 4)), 0x0f);
    for (unsigned step = 8; step < bits; step *= 2) {
        value = op2(l, LANE_ADD, value, op_by(l, LANE_SHRS, value, step));
    }
    return bits > 8 ? op2(l, LANE_AND, value, each_lane(l, 0x7f)) : value;
}

/* A count in a value that is wider than a lane, from those in its parts. */
static const Node *by_limbs(Lanes l, const Node *node)
{
    Graph *graph = l.graph;
    const Node *high = node_op_number(graph, OP_SHR, node->a, l.bits);
    const Node *in_high = node_op(graph, node->op, high, NULL);
    const Node *in_low = node_op(
        graph, node->op, node_wrap(graph, node->a, l.bits, false), NULL);

    if (node->op == OP_POPCOUNT) {
        return node_op(graph, OP_ADD, in_low, in_high);
    }
    return node_select(graph, node_op_number(graph, OP_EQ, high, 0), in_low,
                       node_op_number(graph, OP_ADD, in_high, l.bits));
}

Value *select_bit_count(Lanes l, const Node *node)
{
    const unsigned bits = range_bits(node->a->range);
    Value *value;

    if (bits > l.bits) {
        return whole_limb(l, by_limbs(l, node), 0);
    }
    value = whole_limb(l, node->a, 0);
    if (!l.bytes) {
        return node->op == OP_POPCOUNT ? op2(l, LANE_CTPOP, value, NULL)
                                       : op2(l, LANE_SUB, each_lane(l, 64),
                                             op2(l, LANE_CLZ, value, NULL));
    }
    /* The length is the count of ones, once all below the top one are set. */
    for (unsigned step = 1; node->op == OP_BITLEN && step < bits; step *= 2) {
        value = op2(l, LANE_OR, value, op_by(l, LANE_SHRS, value, step));
    }
    return count_ones(l, value, bits);
}
