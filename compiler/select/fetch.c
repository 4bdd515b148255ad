/*
 * A vector with given bytes in given places. Bytes of a computed node can be
 * had in two ways: by computing each lane where it is wanted, which moves the
 * permutation to the node's inputs, or by computing the lanes in order and
 * permuting the result.
 */
#include "compiler/select/selector.h"

#include <string.h>

/*
 * A field is a run of bytes that one shift puts in place. More than this many
 * in a lane are never the cheapest way.
 */
#define MAX_FIELDS 8
/* Building a vector from scalars is tried for at most this many runs. */
#define MAX_SCALAR_RUNS 8
/* The wait for a value that goes to a vector register and is then read back. */
#define CROSSING_COST 6

static bool is_computed(const Node *node)
{
    return node->lanes > 1 && node->kind != NODE_AREA &&
           node->kind != NODE_CONSTANT;
}

/* Whether `next` lies `distance` bytes after `first` in one run of a node. */
static bool follows(Byte first, Byte next, unsigned distance)
{
    if (first.node != next.node) {
        return false;
    }
    if (first.node->kind == NODE_AREA || first.node->kind == NODE_WINDOW) {
        return next.lane == first.lane + distance;
    }
    return next.lane == first.lane &&
           next.byte == (node_is_mask(first.node) ? 0 : first.byte + distance);
}

/* One run of a node's bytes, at the same place in many lanes. */
static Part compute_field(Selection *selection, const Node *node,
                          const Byte *map, bool *missing, unsigned bytes,
                          unsigned width, unsigned first)
{
    const unsigned position = first % width;
    const unsigned byte = map[first].byte;
    int16_t lanes[VECTOR_MAX] = { 0 };
    unsigned length = width - position;
    Part part = { NULL, { false } };

    for (unsigned i = 0, at = position; at < bytes; i++, at += width) {
        unsigned run = 1;

        lanes[i] =
            (int16_t)(missing[at] && map[at].byte == byte ? (int)map[at].lane
                                                          : -1);
        while (lanes[i] >= 0 && run < length && missing[at + run] &&
               node->kind != NODE_WINDOW &&
               follows(map[at], map[at + run], run)) {
            run++;
        }
        length = lanes[i] >= 0 ? run : length;
    }
    for (unsigned at = 0; at < bytes; at++) {
        part.supplies[at] =
            lanes[at / width] >= 0 && at % width - position < length;
        missing[at] &= !part.supplies[at];
    }
    const Lanes l = lanes_of(selection, bytes, width * 8, lanes);

    part.value = node_is_mask(node)
                     ? whole_limb(l, node, 0)
                     : op_by(l, LANE_SHLS,
                             limb(l,
                                  node_op_number(l.graph, OP_SHR, node,
                                                 (int64_t)byte * 8),
                                  0, length * 8),
                             position * 8);
    return part;
}

static Value *compute_in(Selection *selection, const Node *node,
                         const Byte *map, unsigned bytes, unsigned width)
{
    Part parts[MAX_FIELDS];
    bool matters[VECTOR_MAX];
    bool missing[VECTOR_MAX];
    unsigned count = 0;

    for (unsigned i = 0; i < bytes; i++) {
        matters[i] = missing[i] = byte_matters(map[i]);
    }
    for (unsigned position = 0; position < width; position++) {
        for (unsigned at = position; at < bytes; at += width) {
            if (missing[at] && count == MAX_FIELDS) {
                return selection->values.impossible;
            }
            if (missing[at]) {
                parts[count++] = compute_field(selection, node, map, missing,
                                               bytes, width, at);
            }
        }
    }
    return merge(selection, parts, count, matters, bytes);
}

static unsigned power_of_two(unsigned least)
{
    return least <= 1 ? 1 : 1U << g_bit_storage(least - 1);
}

/* The bytes of a lane from the first that is wanted to the last. */
static void byte_span(const Byte *map, unsigned bytes, unsigned *first,
                      unsigned *end)
{
    *first = UINT_MAX;
    *end = 0;
    for (unsigned i = 0; i < bytes; i++) {
        if (map[i].node) {
            *first = MIN(*first, map[i].byte);
            *end = MAX(*end, map[i].byte + 1);
        }
    }
}

static unsigned widest_lane(const Node *node)
{
    return node->kind == NODE_WINDOW
               ? 1
               : MIN(power_of_two((node->widest + 7) / 8), 8);
}

Value *compute(Selection *selection, const Node *node, const Byte *map,
               unsigned bytes, unsigned least_bits)
{
    Value *best = NULL;
    unsigned first;
    unsigned end;

    byte_span(map, bytes, &first, &end);
    if (!end) {
        return value_number(&selection->values, 0);
    }
    const unsigned least =
        MAX(MIN(power_of_two(end - first), 8), least_bits / 8);

    for (unsigned width = least; width <= MAX(least, widest_lane(node));
         width *= 2) {
        best = value_cheaper(&selection->values, best,
                             compute_in(selection, node, map, bytes, width));
    }
    return best;
}

static Value *permute_lanes(Selection *selection, Origin origin,
                            const Byte *map, unsigned bytes)
{
    int offsets[VECTOR_MAX];

    for (unsigned i = 0; i < bytes; i++) {
        offsets[i] = map[i].node
                         ? (int)(map[i].lane * origin.lane_bytes + map[i].byte)
                         : -1;
    }
    return permute(selection, origin, offsets, bytes);
}

static Value *fetch_node(Selection *selection, const Node *node,
                         const Byte *map, unsigned bytes)
{
    Value *best = NULL;
    unsigned first;
    unsigned end;

    if (node->kind == NODE_AREA) {
        return permute_lanes(selection, (Origin){ node, 1 }, map, bytes);
    }
    /* Moving several shuffles to the inputs has too many ways to try. */
    if (node->shuffles <= 1) {
        best = compute(selection, node, map, bytes, 8);
    }
    byte_span(map, bytes, &first, &end);
    for (unsigned width = power_of_two(end);
         width <=
         MAX(power_of_two(end), node->lanes > 1 ? widest_lane(node) : 1);
         width *= 2) {
        best = value_cheaper(
            &selection->values, best,
            permute_lanes(selection, (Origin){ node, width }, map, bytes));
    }
    return best;
}

/* Takes the constants out of `missing`, as one part. */
static Part constant_part(Selection *selection, const Byte *map, bool *missing,
                          unsigned bytes)
{
    uint8_t data[VECTOR_MAX] = { 0 };
    bool matters[VECTOR_MAX];
    Part part = { NULL, { false } };

    for (unsigned i = 0; i < bytes; i++) {
        const Node *node = map[i].node;

        matters[i] = byte_matters(map[i]);
        part.supplies[i] = matters[i] && (!node || node->kind == NODE_CONSTANT);
        missing[i] = matters[i] && !part.supplies[i];
        if (node && part.supplies[i]) {
            data[i] = (uint8_t)int_bits(node_lane(node, map[i].lane),
                                        map[i].byte * 8);
        }
    }
    part.value = constant_of(selection, data, matters, bytes);
    return part;
}

static Value *merge_map(Selection *selection, const GArray *parts,
                        const Byte *map, unsigned bytes)
{
    bool matters[VECTOR_MAX];

    for (unsigned i = 0; i < (bytes ? bytes : 8); i++) {
        matters[i] = byte_matters(map[i]);
    }
    return merge(selection, (Part *)(void *)parts->data, parts->len, matters,
                 bytes);
}

static Value *fetch_by_nodes(Selection *selection, const Byte *map,
                             unsigned bytes)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    bool missing[VECTOR_MAX];
    Part part = constant_part(selection, map, missing, bytes);

    g_array_append_val(parts, part);
    for (unsigned first = 0; first < bytes; first++) {
        Byte own[VECTOR_MAX];

        if (!missing[first]) {
            continue;
        }
        for (unsigned i = 0; i < bytes; i++) {
            part.supplies[i] = map[i].node == map[first].node;
            own[i] = part.supplies[i] ? map[i] : DONT_CARE;
            missing[i] &= !part.supplies[i];
        }
        part.value = fetch_node(selection, map[first].node, own, bytes);
        g_array_append_val(parts, part);
    }
    return merge_map(selection, parts, map, bytes);
}

static Value *read_span(Selection *selection, Span span, unsigned offset,
                        unsigned length)
{
    if (!span.area) {
        return selection->values.impossible;
    }
    span.offset += offset;
    span.bytes = length;
    return value_intern(&selection->values,
                        (Value){ VALUE_READ, .size = length, .place = span });
}

/* `length` bytes of a computed vector, through scratch. */
static Value *read_image(Selection *selection, Byte first, unsigned length)
{
    const Node *node = first.node;
    const unsigned width =
        node->kind == NODE_WINDOW
            ? 1
            : power_of_two(MAX(first.byte + length,
                               MIN((range_bits(node->range) + 7) / 8, 8)));

    return read_span(selection, image_span(selection, node, width),
                     first.lane * width + first.byte, length);
}

static Value *fetch_run(Selection *selection, Byte first, unsigned length)
{
    const Node *node = first.node;
    Value *computed = NULL;

    if (node->kind == NODE_AREA) {
        return read_span(selection, (Span){ node->area, node->index, 0, 0 },
                         first.lane, length);
    }
    if (node->lanes == 1 ||
        (node->shuffles <= 1 && node->kind != NODE_WINDOW)) {
        computed = limb(scalar_lanes(selection, first.lane),
                        node_op_number(selection->graph, OP_SHR, node,
                                       (int64_t)first.byte * 8),
                        0, length * 8);
    }
    if (node->lanes == 1 || (length & (length - 1))) {
        return computed;
    }
    /* Other lanes will likely be read too, and share the cost of the image. */
    Value *read = read_image(selection, first, length);

    return computed &&
                   value_cost(&selection->values, computed) <=
                       value_cost(&selection->values, read) / node->lanes + 1
               ? computed
           : value_cost(&selection->values, read) < COST_IMPOSSIBLE || !computed
               ? read
               : computed;
}

static unsigned run_length(const Byte *map, unsigned first)
{
    unsigned length = 1;

    while (first + length < 8 &&
           follows(map[first], map[first + length], length)) {
        length++;
    }
    return map[first].node->lanes == 1 ? length
                                       : 1U << (g_bit_storage(length) - 1);
}

Value *fetch_word(Selection *selection, const Byte *map)
{
    const Lanes l = scalar_lanes(selection, 0);
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    bool missing[8];
    Part part = constant_part(selection, map, missing, 8);

    g_array_append_val(parts, part);
    for (unsigned at = 0, length; at < 8; at += length) {
        length = missing[at] ? run_length(map, at) : 1;
        if (missing[at]) {
            for (unsigned i = 0; i < 8; i++) {
                part.supplies[i] = i - at < length;
            }
            part.value = op_by(l, LANE_SHLS,
                               fetch_run(selection, map[at], length), at * 8);
            g_array_append_val(parts, part);
        }
    }
    return merge_map(selection, parts, map, 0);
}

static Value *fetch_by_words(Selection *selection, const Byte *map,
                             unsigned bytes)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));

    for (unsigned at = 0; at < bytes; at += 8) {
        Part part = { value_dup(word_lanes(&selection->values, bytes),
                                fetch_word(selection, map + at)),
                      { false } };

        for (unsigned i = at; i < at + 8; i++) {
            part.supplies[i] = byte_matters(map[i]);
        }
        g_array_append_val(parts, part);
    }
    return merge_map(selection, parts, map, bytes);
}

/* Whether it is worth trying to build the vector from 64-bit scalars. */
static bool suits_words(const Byte *map, unsigned bytes)
{
    unsigned runs = 0;
    unsigned from_scalars = 0;
    bool has_computed = false;

    for (unsigned at = 0; at < bytes;
         at += map[at].node ? run_length(map + at / 8 * 8, at % 8) : 1) {
        if (map[at].node) {
            runs++;
            from_scalars += map[at].node->lanes == 1;
            has_computed |= is_computed(map[at].node);
        }
    }
    return from_scalars * 2 > runs ||
           (bytes <= 16 &&
            runs <= (has_computed ? MAX_SCALAR_RUNS / 2 : MAX_SCALAR_RUNS));
}

bool suits_two_words(Selection *selection, const Byte *map, Value *vector)
{
    Values *values = &selection->values;

    for (unsigned i = 0; i < 16; i++) {
        if (!vector->takes_lanes || (map[i].node && map[i].node->lanes > 2)) {
            return false;
        }
    }
    const unsigned low = value_cost(values, fetch_word(selection, map));
    const unsigned high = value_cost(values, fetch_word(selection, map + 8));

    return low + high < value_cost(values, vector) + CROSSING_COST;
}

Value *fetch(Selection *selection, const Byte *map, unsigned bytes)
{
    g_autoptr(GBytes) key = g_bytes_new(map, bytes * sizeof(Byte));
    Value *value = g_hash_table_lookup(selection->fetched, key);

    if (!value) {
        const Byte *joined =
            rejoin_lanes(selection->graph, (Bytes){ map, bytes });

        value = fetch_by_nodes(selection, map, bytes);
        if (memcmp(map, joined, bytes * sizeof(Byte)) != 0) {
            value = value_cheaper(&selection->values, value,
                                  fetch_by_nodes(selection, joined, bytes));
        }
        if (value->kind == VALUE_IMPOSSIBLE ||
            (value->cost && value->kind != VALUE_LOAD &&
             suits_words(map, bytes))) {
            value = value_cheaper(&selection->values, value,
                                  fetch_by_words(selection, map, bytes));
        }
        g_hash_table_insert(selection->fetched, g_steal_pointer(&key), value);
    }
    return value;
}
