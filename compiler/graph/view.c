/* Nodes that move bytes: shuffles, casts, memory and table lookups. */
#include "compiler/graph/graph.h"

#include <string.h>

/* A table this short is cheaper as selects. */
#define SELECT_ELEMENTS 4

Byte node_byte(const Node *node, unsigned lane, unsigned byte)
{
    lane = node->lanes > 1 ? lane : 0;
    if (node->kind == NODE_VIEW && byte < node->bits / 8) {
        return node->bytes[lane * node->bits / 8 + byte];
    }
    if (node->kind == NODE_WRAP && byte < node->bits / 8) {
        return node_byte(node->a, lane, byte);
    }
    if ((mpz_sgn(node->range.lo) >= 0 && byte * 8 >= range_bits(node->range)) ||
        (node->kind == NODE_CONSTANT &&
         !(uint8_t)int_bits(node->values[lane], byte * 8))) {
        return (Byte){ NULL, 0, 0 };
    }
    if (byte && node_is_mask(node)) {
        return node_byte(node, lane, 0);
    }
    return (Byte){ node, lane, byte };
}

Byte *node_bytes(Graph *graph, const Node *node, unsigned lanes,
                 unsigned lane_bytes)
{
    Byte *bytes = ARENA_NEW(graph->arena, Byte, lanes * lane_bytes);

    for (unsigned i = 0; i < lanes * lane_bytes; i++) {
        bytes[i] = node_byte(node, i / lane_bytes, i % lane_bytes);
    }
    return bytes;
}

static const Node *constant_view(Graph *graph, const Byte *bytes,
                                 unsigned lanes, unsigned width, bool is_signed)
{
    Int *values;
    uint8_t *digits;
    mpz_t value;

    for (unsigned i = 0; i < lanes * width; i++) {
        if (bytes[i].node && bytes[i].node->kind != NODE_CONSTANT) {
            return NULL;
        }
    }
    values = ARENA_NEW(graph->arena, Int, lanes);
    digits = ARENA_NEW(graph->arena, uint8_t, width);
    mpz_init(value);
    for (unsigned lane = 0; lane < lanes; lane++) {
        for (unsigned i = 0; i < width; i++) {
            const Byte byte = bytes[lane * width + i];

            digits[i] = byte.node
                            ? (uint8_t)int_bits(node_lane(byte.node, byte.lane),
                                                byte.byte * 8)
                            : 0;
        }
        mpz_import(value, width, -1, 1, 0, 0, digits);
        int_apply_wrap(value, value, width * 8, is_signed);
        values[lane] = int_copy(graph->arena, value);
    }
    mpz_clear(value);
    return node_constants(graph, values, lanes);
}

static bool is_low_end(const Byte *bytes, unsigned width, Byte of)
{
    for (unsigned i = 0; of.node && i < width; i++) {
        Byte expected = node_byte(of.node, of.lane, i);

        if (memcmp(&bytes[i], &expected, sizeof(Byte)) != 0) {
            return false;
        }
    }
    return of.node;
}

/*
 * The node whose lane these bytes are the low end of, or NULL. Only the last
 * byte names a sign extension.
 */
static const Node *whole_lane(const Byte *bytes, unsigned width)
{
    const Byte last = bytes[width - 1];

    return is_low_end(bytes, width, *bytes) ? bytes->node
           : last.lane == bytes->lane && is_low_end(bytes, width, last)
               ? last.node
               : NULL;
}

static unsigned significant_width(const Byte *bytes, unsigned lanes,
                                  unsigned width)
{
    unsigned significant = 1;

    for (unsigned i = 0; i < lanes * width; i++) {
        if (bytes[i].node) {
            significant = MAX(significant, i % width + 1);
        }
    }
    return significant;
}

const Node *node_view(Graph *graph, const Byte *bytes, unsigned lanes,
                      unsigned lane_bytes, bool is_signed)
{
    const unsigned width = significant_width(bytes, lanes, lane_bytes);
    const Node *source = whole_lane(bytes, width);
    const Node *constant =
        constant_view(graph, bytes, lanes, lane_bytes, is_signed);
    Range range = { NULL, NULL };
    bool has_range = true;
    bool is_identity;
    Byte *kept;

    if (constant) {
        return constant;
    }
    if (!memcmp(bytes, bytes + lane_bytes,
                (size_t)(lanes - 1) * lane_bytes * sizeof(Byte))) {
        lanes = 1;
    }
    is_signed &= width == lane_bytes;
    is_identity = source && source->kind != NODE_AREA && source->lanes == lanes;
    kept = ARENA_NEW(graph->arena, Byte, lanes * width);
    for (unsigned lane = 0; lane < lanes; lane++) {
        const Byte *first =
            memcpy(&kept[(size_t)lane * width],
                   &bytes[(size_t)lane * lane_bytes], width * sizeof(Byte));
        const Node *whole =
            has_range || is_identity ? whole_lane(first, width) : NULL;

        is_identity &= whole == source && first->lane == lane;
        has_range &= whole && range_fits(whole->range, width * 8, is_signed);
        if (has_range) {
            range = range.lo ? range_union(range, whole->range) : whole->range;
        }
    }
    if (is_identity && source->kind != NODE_VIEW) {
        return node_wrap(graph, source, width * 8, is_signed);
    }
    return node_intern(
        graph,
        (Node){ NODE_VIEW, .lanes = lanes, .bits = width * 8,
                .is_signed = is_signed, .bytes = kept,
                .range = has_range ? range
                                   : range_of_type(graph->arena, width * 8,
                                                   is_signed) });
}

const Node *node_shuffle(Graph *graph, const Node *a, const Node *b,
                         unsigned a_lanes, const int *picks, unsigned lanes)
{
    const Range range = range_union(a->range, b->range);
    const unsigned width = (range_bits(range) + 7) / 8;
    Byte *bytes = ARENA_NEW(graph->arena, Byte, lanes * width);
    bool is_a = true;

    for (unsigned i = 0; i < lanes * width; i++) {
        const unsigned pick = (unsigned)picks[i / width];

        is_a &= picks[i / width] < 0 ||
                (pick < a_lanes &&
                 (a->lanes == 1 || (a->lanes == lanes && pick == i / width)));
        if (picks[i / width] >= 0) {
            bytes[i] = pick < a_lanes ? node_byte(a, pick, i % width)
                                      : node_byte(b, pick - a_lanes, i % width);
        }
    }
    return is_a ? a
                : node_view(graph, bytes, lanes, width, mpz_sgn(range.lo) < 0);
}

const Node *node_extract(Graph *graph, const Node *a, unsigned lane)
{
    return node_shuffle(graph, a, a, lane + 1, (int[]){ (int)lane }, 1);
}

static const Node *select_element(Graph *graph, const Byte *table,
                                  unsigned width, const Node *index,
                                  unsigned first, unsigned last)
{
    const unsigned middle = (first + last + 1) / 2;

    if (first == last) {
        return node_view(graph, &table[(size_t)first * width], 1, width, false);
    }
    return node_select(
        graph, node_op_number(graph, OP_LT, index, middle),
        select_element(graph, table, width, index, first, middle - 1),
        select_element(graph, table, width, index, middle, last));
}

const Node *node_lookup(Graph *graph, const Node *table, unsigned table_bytes,
                        unsigned element_bytes, const Node *index)
{
    const Range all = { int_of(graph->arena, 0),
                        int_of(graph->arena, table_bytes / element_bytes - 1) };
    Range used = all;

    range_intersect(all, index->range, &used);
    const unsigned first = (unsigned)mpz_get_ui(used.lo);
    const unsigned last = (unsigned)mpz_get_ui(used.hi);

    if (first == last || (index->lanes > 1 && last - first < SELECT_ELEMENTS)) {
        return select_element(graph, node_bytes(graph, table, table_bytes, 1),
                              element_bytes, index, first, last);
    }
    return node_intern(
        graph,
        (Node){ NODE_LOOKUP, .lanes = index->lanes, .bits = element_bytes * 8,
                .index = table_bytes, .a = table, .b = index,
                .range =
                    range_of_type(graph->arena, element_bytes * 8, false) });
}
