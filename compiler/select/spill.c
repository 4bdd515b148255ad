/* Stores: cutting bytes into pieces, and scratch for what must be in memory. */
#include "compiler/select/selector.h"

#include "lib/abi/emitter-limits.h"

/* Up to this size, data goes in vectors that every vector host has. */
#define SHORT_BYTES 64

unsigned vector_extent(unsigned bytes)
{
    if (bytes <= SHORT_BYTES) {
        return bytes < 16 ? 8 : 16;
    }
    return MAX(MIN(bytes & -bytes, VECTOR_MAX), 16);
}

Byte *request(Byte *map, unsigned bytes, Bytes data, unsigned at,
              unsigned count)
{
    for (unsigned i = 0; i < bytes; i++) {
        map[i] = i < count && at + i < data.count ? data.at[at + i] : DONT_CARE;
    }
    return map;
}

static Piece choose_piece(Selection *selection, Bytes data, unsigned at,
                          unsigned bytes)
{
    Piece piece = { .bytes = bytes };
    Byte map[VECTOR_MAX];

    request(map, MAX(bytes, 8), data, at, bytes);
    if (bytes >= 8) {
        piece.value = fetch(selection, map, bytes);
    }
    if (bytes <= 8) {
        Value *word = fetch_word(selection, map);

        piece.value = value_cheaper(&selection->values, piece.value, word);
        piece.is_scalar = piece.value == word;
    }
    return piece;
}

void choose_pieces(Selection *selection, const Area *area, unsigned offset,
                   Bytes data, GArray *pieces)
{
    const unsigned widest =
        vector_extent(area->part_bytes >= 16 ? area->part_bytes : data.count);

    for (unsigned at = 0; at < data.count;) {
        const unsigned aligned = (offset + at) | widest;
        Piece piece =
            choose_piece(selection, data, at,
                         MIN(aligned & -aligned,
                             1U << (g_bit_storage(data.count - at) - 1)));

        if (piece.bytes == 16 && area->kind == AREA_REGISTER &&
            suits_two_words(selection, data.at + at, piece.value)) {
            for (const unsigned end = at + 16; at < end; at += 8) {
                Value *word = fetch_word(selection, data.at + at);

                /* A constant is best kept out of the general registers. */
                piece = (Piece){ area, offset + at, 8,
                                 word->kind != VALUE_CONSTANT, word };
                value_pay(&selection->values, word);
                g_array_append_val(pieces, piece);
            }
            continue;
        }
        piece.area = area;
        piece.offset = offset + at;
        value_pay(&selection->values, piece.value);
        g_array_append_val(pieces, piece);
        at += piece.bytes;
    }
}

/*
 * New scratch, and the stores that would fill it with `data`. With a node,
 * `data` is its lanes in order, and must be computed: fetch() might choose to
 * read them from this very scratch.
 */
static Span spill(Selection *selection, Bytes data, const Node *node)
{
    const unsigned extent = vector_extent(data.count);
    g_autoptr(GBytes) key = g_bytes_new(data.at, data.count * sizeof(Byte));
    GHashTable *known = node ? selection->images : selection->spilled;
    gpointer found;

    if (g_hash_table_lookup_extended(known, key, NULL, &found)) {
        return (Span){ found, 0, 0, data.count };
    }
    Spill *filling = ARENA_NEW(selection->graph->arena, Spill, 1);
    const unsigned count = (data.count + extent - 1) / extent;
    Area *area = graph_scratch(selection->graph, count * extent);

    area->is_spill = true;
    filling->pieces = ARENA_NEW(selection->graph->arena, Piece, count);
    g_hash_table_insert(selection->values.spills, (gpointer)area, filling);
    for (unsigned at = 0; at < data.count && area; at += extent) {
        Piece piece = { .bytes = extent };
        Byte map[VECTOR_MAX];

        request(map, extent, data, at, extent);
        if (node && node->lanes > 1) {
            piece.value = compute(selection, node, map, extent, 8);
        } else if (node) {
            piece = (Piece){ .bytes = 8,
                             .is_scalar = true,
                             .value = fetch_word(selection, map) };
        } else {
            piece = choose_piece(selection, data, at, extent);
        }
        piece.area = area;
        piece.offset = at;
        filling->pieces[filling->count++] = piece;
        if (node &&
            (piece.value->kind == VALUE_IMPOSSIBLE || piece.bytes != extent)) {
            area = NULL;
        }
    }
    g_hash_table_insert(known, g_steal_pointer(&key), (gpointer)area);
    return (Span){ area, 0, 0, data.count };
}

Span image_span(Selection *selection, const Node *node, unsigned lane_bytes)
{
    const unsigned count = node->lanes * lane_bytes;
    g_autofree Byte *bytes = g_new(Byte, count);

    for (unsigned i = 0; i < count; i++) {
        bytes[i] = (Byte){ node, i / lane_bytes, i % lane_bytes };
    }
    return spill(selection, (Bytes){ bytes, count }, node);
}

Span find_span(Selection *selection, Bytes data, unsigned alignment)
{
    const Byte first = data.at[0];

    if (is_run_of_area(data) && first.lane % alignment == 0 &&
        (first.node->area->kind != AREA_REGISTER || alignment == 1 ||
         data.count <= TINSEL_MAX_FLOAT_SPAN)) {
        return (Span){ first.node->area, first.node->index, first.lane,
                       data.count };
    }
    return spill(selection, data, NULL);
}
