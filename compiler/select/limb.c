/*
 * A limb is one lane's worth of a node's bits, as a wide value needs several.
 * This file hands each kind of node to its selector, and has the simple ones.
 */
#include "compiler/select/selector.h"

#include <string.h>

/* Work on one lane that is no deeper than this may stay in a vector. */
#define VECTOR_SCALAR_DEPTH 12

/* These bound the stack and the time that a form takes. */
#define MAX_NESTING 20000
#define MAX_EFFORT 200000000
#define STEP_EFFORT 32

bool selection_goes_on(Selection *selection)
{
    selection->values.effort += STEP_EFFORT;
    if (selection->nesting > MAX_NESTING) {
        selection->refusal = "it has too long a chain of operations, and the "
                             "limit is " G_STRINGIFY(MAX_NESTING);
    } else if (selection->values.effort > MAX_EFFORT) {
        selection->refusal =
            "it takes too many steps to select, and the limit is " G_STRINGIFY(
                MAX_EFFORT);
    }
    return !selection->refusal;
}

Lanes lanes_of(Selection *selection, unsigned bytes, unsigned bits,
               const int16_t *lanes)
{
    const unsigned count = bytes ? bytes * 8 / bits : 1;
    const size_t size = sizeof(Layout) + count * sizeof(int16_t);
    Layout *layout = arena_alloc(selection->graph->arena, size);

    *layout = (Layout){ bytes, bits, count };
    memcpy(layout->lanes, lanes, count * sizeof(int16_t));

    g_autoptr(GBytes) key = g_bytes_new_static(layout, size);
    const Layout *known = g_hash_table_lookup(selection->layouts, key);

    if (!known) {
        g_hash_table_insert(selection->layouts, g_steal_pointer(&key), layout);
    }
    return (
        Lanes){ &selection->values,    bytes, bits, selection, selection->graph,
                known ? known : layout };
}

Lanes scalar_lanes(Selection *selection, unsigned lane)
{
    return lanes_of(selection, 0, 64, (int16_t[]){ (int16_t)lane });
}

Value *scalar_of(Selection *selection, const Node *node, unsigned needed)
{
    return limb(scalar_lanes(selection, 0), node, 0, needed);
}

Value *whole_limb(Lanes l, const Node *node, unsigned index)
{
    return limb(l, node, index, l.bits);
}

unsigned limb_count(Lanes l, Range range)
{
    return (range_bits(range) + l.bits - 1) / l.bits;
}

bool fits(Lanes l, const Node *node, bool is_signed)
{
    return range_fits(node->range, l.bits, is_signed);
}

bool fits_somehow(Lanes l, const Node *node)
{
    return limb_count(l, node->range) == 1;
}

Value *cheaper(Lanes l, Value *a, Value *b)
{
    return value_cheaper(l.values, a, b);
}

Value *sign_of(Lanes l, const Node *node)
{
    if (mpz_sgn(node->range.lo) >= 0) {
        return each_lane(l, 0);
    }
    if (node_is_op(node, OP_SHL) || node_is_op(node, OP_SHR)) {
        return sign_of(l, node->a);
    }
    Value *top = whole_limb(l, node, limb_count(l, node->range) - 1);

    if (node_is_mask(node)) {
        return top;
    }
    return l.bytes ? op2(l, LANE_LT, top, each_lane(l, 0))
                   : op_by(l, LANE_SARS, top, 63);
}

Value *lanes_in_use(Lanes l)
{
    uint64_t words[VECTOR_MAX / 8] = { 0 };

    for (unsigned i = 0; i < l.layout->count; i++) {
        if (l.layout->lanes[i] >= 0) {
            words[i * l.bits / 64] |= lane_ones(l.bits) << i * l.bits % 64;
        }
    }
    return value_words(l.values, words, l.bytes);
}

static Value *select_constant(Lanes l, const Node *node, unsigned index)
{
    const unsigned width = l.bits / 8;
    uint8_t data[VECTOR_MAX];
    bool matters[VECTOR_MAX];

    if (node->lanes == 1 || !l.bytes) {
        return each_lane(l,
                         int_bits(node_lane(node, (unsigned)l.layout->lanes[0]),
                                  index * l.bits));
    }
    for (unsigned i = 0; i < l.bytes; i++) {
        const int lane = l.layout->lanes[i / width];

        matters[i] = lane >= 0;
        data[i] = (uint8_t)int_bits(node_lane(node, (unsigned)MAX(lane, 0)),
                                    index * l.bits + i % width * 8);
    }
    return constant_of(l.selection, data, matters, l.bytes);
}

/* `width` bytes of each lane from `first` on, at `position` in the value's. */
static Value *fetch_lanes(Lanes l, const Node *node, unsigned first,
                          unsigned width, unsigned position)
{
    Byte map[VECTOR_MAX];

    for (unsigned i = 0; i < l.layout->count * l.bits / 8; i++) {
        const int lane = l.layout->lanes[i / (l.bits / 8)];
        const unsigned byte = i % (l.bits / 8) - position;

        map[i] = lane >= 0 && byte < width
                     ? node_byte(node, (unsigned)lane, first + byte)
                     : DONT_CARE;
    }
    return l.bytes ? fetch(l.selection, map, l.bytes)
                   : fetch_word(l.selection, map);
}

static Value *extend(Lanes l, Value *value, unsigned bits, bool is_signed)
{
    if (!is_signed) {
        return op2(l, LANE_AND, value, each_lane(l, lane_ones(bits)));
    }
    /* Any other area may have been written since. */
    if (value->kind == VALUE_READ && value->size * 8 == bits &&
        (value->place.area->kind == AREA_REGISTER ||
         g_hash_table_contains(l.values->spills, value->place.area))) {
        return value_intern(l.values, (Value){ VALUE_READ, .size = value->size,
                                               .is_signed = true,
                                               .place = value->place });
    }
    return op_by(l, LANE_SARS, op_by(l, LANE_SHLS, value, l.bits - bits),
                 l.bits - bits);
}

static Value *select_view(Lanes l, const Node *node, unsigned index,
                          unsigned needed)
{
    const unsigned first = index * l.bits / 8;
    const unsigned bits = MIN(node->bits - first * 8, l.bits);
    const bool is_signed = mpz_sgn(node->range.lo) < 0;

    if (needed <= bits) {
        return fetch_lanes(l, node, first, (needed + 7) / 8, 0);
    }
    Value *low =
        extend(l, fetch_lanes(l, node, first, bits / 8, 0), bits, is_signed);

    return cheaper(
        l, low,
        op_by(l, is_signed ? LANE_SARS : LANE_SHRS,
              fetch_lanes(l, node, first, bits / 8, (l.bits - bits) / 8),
              l.bits - bits));
}

static Value *select_wrap(Lanes l, const Node *node, unsigned index,
                          unsigned needed)
{
    const unsigned bits = node->bits - index * l.bits;

    return needed <= bits ? limb(l, node->a, index, needed)
                          : extend(l, limb(l, node->a, index, bits), bits,
                                   node->is_signed);
}

static Value *select_lookup(Lanes l, const Node *node)
{
    Value lookup = { VALUE_LOOKUP, .bits = l.bits, .bytes = l.bytes,
                     .size = node->bits / 8 };
    bool has_gap = false;

    if (node->bits > l.bits || (l.bytes && !fits(l, node->b, false))) {
        return l.values->impossible;
    }
    for (unsigned i = 0; i < l.layout->count; i++) {
        if (l.layout->lanes[i] >= 0) {
            has_gap |= lookup.number != i;
            lookup.number = i + 1;
        }
    }
    lookup.operands[0] = whole_limb(l, node->b, 0);
    if (has_gap) {
        lookup.operands[0] =
            op2(l, LANE_AND, lookup.operands[0], lanes_in_use(l));
    }
    if (node->a->kind == NODE_CONSTANT) {
        uint8_t *table = ARENA_NEW(l.graph->arena, uint8_t, node->index + 7);

        for (unsigned i = 0; i < node->index; i++) {
            table[i] = (uint8_t)int_bits(node_lane(node->a, i), 0);
        }
        lookup.table = table;
        lookup.table_bytes = (node->index + 7) & ~7U;
    } else {
        lookup.place = find_span(l.selection, table_bytes(l.graph, node), 1);
    }
    return value_intern(l.values, lookup);
}

static Value *select_window(Lanes l, const Node *node)
{
    const int first = l.layout->lanes[0];

    for (unsigned i = 0; i < l.layout->count; i++) {
        if (l.bits != 8 || first < 0 ||
            (l.layout->lanes[i] >= 0 && l.layout->lanes[i] != first + (int)i)) {
            return l.values->impossible;
        }
    }
    return value_intern(
        l.values,
        (Value){ VALUE_WINDOW, .bytes = l.bytes,
                 .place = find_span(l.selection, table_bytes(l.graph, node), 1),
                 .operands = { scalar_of(
                     l.selection,
                     node_op_number(l.graph, OP_ADD, node->b, first), 64) } });
}

static Value *select_bitwise(Lanes l, const Node *node, unsigned index,
                             unsigned needed)
{
    const TinselLaneOp op = node->op == OP_AND  ? LANE_AND
                            : node->op == OP_OR ? LANE_OR
                                                : LANE_XOR;
    Value *b = limb(l, node->b, index, needed);

    if (op == LANE_AND && b->kind == VALUE_CONSTANT) {
        uint64_t used = 0;

        for (unsigned at = 0; at < 64; at += l.bits) {
            used |= ~b->zeros >> at & lane_ones(l.bits);
        }
        needed = MIN(needed, g_bit_storage(used));
    }
    return op2(l, op, limb(l, node->a, index, needed), b);
}

static Value *select_op(Lanes l, const Node *node, unsigned index,
                        unsigned needed)
{
    switch (node->op) {
    case OP_ADD:
    case OP_SUB:
        return select_sum(l, node, index, needed);
    case OP_MUL:
        return select_product(l, node, index, needed);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return select_bitwise(l, node, index, needed);
    case OP_SHL:
    case OP_SHR:
        return select_shift(l, node, index, needed);
    case OP_MIN:
    case OP_MAX:
        return select_min_max(l, node, index);
    case OP_EQ:
    case OP_LT:
        return select_compare(l, node);
    case OP_ABS:
        return select_abs(l, node, index);
    case OP_POPCOUNT:
    case OP_BITLEN:
        return index ? l.values->impossible : select_bit_count(l, node);
    case OP_DIV:
        return select_quotient(l, node, index, needed);
    default:
        return limb(l, node_expand(l.graph, node), index, needed);
    }
}

static Value *select_input(Lanes l, const Node *node)
{
    static const ValueKind kinds[] = {
        [NODE_FIELD] = VALUE_FIELD,
        [NODE_SCALAR] = VALUE_SCALAR,
        [NODE_PC] = VALUE_PC,
        [NODE_VARIABLE] = VALUE_VARIABLE,
    };

    if (node->kind == NODE_VARIABLE && l.selection->variables[node->index]) {
        return l.selection->variables[node->index];
    }
    return value_intern(l.values,
                        (Value){ kinds[node->kind], .number = node->index,
                                 .size = (range_bits(node->range) + 7) / 8 });
}

static Value *select_node(Lanes l, const Node *node, unsigned index,
                          unsigned needed)
{
    switch (node->kind) {
    case NODE_VIEW:
        return select_view(l, node, index, needed);
    case NODE_OP:
        return select_op(l, node, index, needed);
    case NODE_WRAP:
        return select_wrap(l, node, index, needed);
    case NODE_SELECT:
        return select_choice(l, node, index, needed);
    case NODE_LOOKUP:
        return select_lookup(l, node);
    case NODE_WINDOW:
        return select_window(l, node);
    case NODE_AREA:
        return extend(l, fetch_lanes(l, node, 0, 1, 0), 8, node->area->is_mask);
    default:
        return select_input(l, node);
    }
}

/* Work on wide operands with a narrow result may be cheaper in wider lanes. */
static Value *select_wider(Lanes l, const Node *node, unsigned needed)
{
    Byte map[VECTOR_MAX];

    if (!l.bytes || l.bits == 64 || node->kind != NODE_OP ||
        op_has(node->op, TRAIT_MODULAR) ||
        (fits_somehow(l, node->a) && (!node->b || fits_somehow(l, node->b)))) {
        return NULL;
    }
    for (unsigned i = 0; i < l.bytes; i++) {
        const int lane = l.layout->lanes[i / (l.bits / 8)];
        const unsigned byte = i % (l.bits / 8);

        map[i] =
            lane >= 0 && byte * 8 < needed
                ? (Byte){ node, (unsigned)lane, node_is_mask(node) ? 0 : byte }
                : DONT_CARE;
    }
    return compute(l.selection, node, map, l.bytes, l.bits * 2);
}

static Value *select_limb(Lanes l, const Node *node, unsigned index,
                          unsigned needed)
{
    if (node->kind == NODE_CONSTANT) {
        return select_constant(l, node, index);
    }
    if (index >= limb_count(l, node->range)) {
        return sign_of(l, node);
    }
    if (node->lanes == 1 && l.bytes) {
        const Node *part =
            node_op_number(l.graph, OP_SHR, node, (int64_t)index * l.bits);

        return cheaper(l, value_dup(l, scalar_of(l.selection, part, needed)),
                       node->reads_area && node->depth <= VECTOR_SCALAR_DEPTH
                           ? select_node(l, node, index, needed)
                           : NULL);
    }
    Value *value = select_node(l, node, index, needed);

    return index ? value : cheaper(l, value, select_wider(l, node, needed));
}

Value *limb(Lanes l, const Node *node, unsigned index, unsigned needed)
{
    /* `needed` is rounded up, so that more requests share one result. */
    Limb key = { node, l.layout, index,
                 MIN(1U << g_bit_storage(MAX(needed, 8) - 1), l.bits), NULL };
    Limb *known;

    if (node->lanes == 1 && !l.bytes && l.layout->lanes[0]) {
        return limb(scalar_lanes(l.selection, 0), node, index, needed);
    }
    if (!selection_goes_on(l.selection)) {
        return l.values->impossible;
    }
    known = g_hash_table_lookup(l.selection->limbs, &key);
    if (!known) {
        l.selection->nesting++;
        key.value = select_limb(l, node, index, key.needed);
        l.selection->nesting--;
        known = arena_copy(l.graph->arena, &key, sizeof(key));
        g_hash_table_add(l.selection->limbs, known);
        g_ptr_array_add(l.selection->limb_order, known);
    }
    return known->value;
}
