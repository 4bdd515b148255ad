/* Builds a list of bytes, such as a view or a result, with shuffles. */
#include "compiler/native/builder.h"

/* A vector that some of the bytes come from. */
typedef struct Origin {
    const Node *node;
    unsigned first;      /* byte of an area */
    unsigned lane_bytes; /* at which a node is built */
    LLVMValueRef value;
} Origin;

static unsigned port_start(const Builder *b, Byte byte)
{
    const unsigned step =
        byte.node->kind == NODE_AREA ? port_step(b, byte.node->area) : 0;

    return step ? byte.lane / step * step : 0;
}

static LLVMValueRef read_area(Builder *b, const Node *node, unsigned first)
{
    const unsigned step = port_step(b, node->area);

    if (b->is_inline) {
        b->has_failed |=
            node->area->kind == AREA_FILE ||
            (node->area->kind == AREA_REGISTER && node->area->bytes % 8);
        return port_value(
            b, (Port){ PORT_READ, NULL, node->area, node->index, first, step });
    }
    return load(b->at, LLVMVectorType(lanes_type(b, 1, 8), step),
                area_pointer(b, node->area, first, false));
}

/*
 * How wide to build the lanes of a node. If they end up far apart, building
 * them that wide saves moving them.
 */
static unsigned lane_bytes_for(const Node *node, Bytes bytes)
{
    unsigned needed = 1;
    unsigned stride = 0;
    int previous = -1;

    for (unsigned i = 0; i < bytes.count; i++) {
        if (bytes.at[i].node != node) {
            continue;
        }
        needed = MAX(needed, bytes.at[i].byte + 1);
        if (previous < 0) {
            previous = (int)i;
        } else if (!stride && bytes.at[i].lane == bytes.at[previous].lane + 1) {
            stride = i - (unsigned)previous;
        }
    }
    needed = 1U << g_bit_storage(needed * 8 - 1) >> 3;
    return stride > needed && stride <= 8 && !(stride & (stride - 1)) &&
                   stride * 4 < node->widest + 8 * node_is_mask(node)
               ? stride
               : needed;
}

static unsigned find_origin(Builder *b, GArray *origins, Byte byte, Bytes bytes)
{
    Origin origin = { byte.node, port_start(b, byte), 1, NULL };

    for (unsigned i = 0; i < origins->len; i++) {
        const Origin *known = &g_array_index(origins, Origin, i);

        if (known->node == origin.node && known->first == origin.first) {
            return i;
        }
    }
    if (byte.node->kind == NODE_AREA) {
        origin.value = read_area(b, byte.node, origin.first);
    } else {
        origin.lane_bytes = lane_bytes_for(byte.node, bytes);
        origin.value =
            b->is_inline && comes_from_outside(b, byte.node)
                ? build_lanes(b, byte.node, 2, MAX(origin.lane_bytes, 8) * 8)
                : build_node(b, byte.node, origin.lane_bytes * 8);
    }
    g_array_append_val(origins, origin);
    return origins->len - 1;
}

enum {
    ZERO = -1,
    ANY = -2
};

typedef struct Pick {
    int origin; /* or ZERO or ANY */
    unsigned offset;
} Pick;

static bool moves_in_units(const Pick *picks, unsigned count,
                           const GArray *origins, unsigned unit)
{
    bool holds = count % unit == 0;

    FOR_ARRAY (const Origin, from, origins) {
        holds &= ir_lanes(from->value) * ir_bits(from->value) / 8 % unit == 0;
    }
    for (unsigned i = 0; i < count && holds; i++) {
        const Pick *first = &picks[i - i % unit];

        holds = picks[i].origin == first->origin &&
                (first->origin < 0 ||
                 (first->offset % unit == 0 &&
                  picks[i].offset == first->offset + i % unit));
    }
    return holds;
}

/* The units that origin `index` supplies in their places; zeros for ZERO. */
static LLVMValueRef place_origin(const Builder *b, const GArray *origins,
                                 int index, const Pick *picks, unsigned count,
                                 unsigned unit)
{
    int *mask = ARENA_NEW(b->graph->arena, int, count);

    if (index == ZERO) {
        return LLVMConstNull(LLVMVectorType(lanes_type(b, 1, unit * 8), count));
    }
    for (size_t i = 0; i < count; i++) {
        mask[i] = picks[i * unit].origin == index
                      ? (int)(picks[i * unit].offset / unit)
                      : -1;
    }
    return ir_shuffle(
        b,
        ir_as_vector(b, g_array_index(origins, Origin, index).value, unit * 8),
        NULL, mask, count);
}

LLVMValueRef build_result(Builder *b, Bytes bytes)
{
    Byte *at = rejoin_lanes(b->graph, bytes);

    bytes.at = at;
    b->result_bits = 0;
    for (unsigned i = 0; i < bytes.count; i++) {
        const Node *node = at[i].node;

        if (!node || node->kind == NODE_AREA) {
            continue;
        }
        b->result_bits += 8;
        /* Lanes that are worked this wide anyway bring their own zeros. */
        if (i + 1 < bytes.count && !at[i + 1].node &&
            !node_byte(node, at[i].lane, at[i].byte + 1).node &&
            at[i].byte + 1 < lane_bytes_for(node, bytes) &&
            lane_bytes_for(node, bytes) * 8 <= node->widest) {
            at[i + 1] = (Byte){ node, at[i].lane, at[i].byte + 1 };
        }
    }
    return build_bytes(b, bytes);
}

LLVMValueRef build_bytes(Builder *b, Bytes bytes)
{
    g_autoptr(GArray) origins = g_array_new(false, false, sizeof(Origin));
    Pick *picks = ARENA_NEW(b->graph->arena, Pick, bytes.count);
    LLVMValueRef result = NULL;
    unsigned unit = 8;

    for (unsigned i = 0; i < bytes.count; i++) {
        const Byte byte = bytes.at[i];

        picks[i].origin = byte.node ? (int)find_origin(b, origins, byte, bytes)
                          : byte.lane ? ANY
                                      : ZERO;
        if (byte.node) {
            const Origin *origin =
                &g_array_index(origins, Origin, picks[i].origin);

            picks[i].offset =
                (byte.lane - origin->first) * origin->lane_bytes +
                (node_is_mask(byte.node) ? i % origin->lane_bytes : byte.byte);
        }
    }
    while (!moves_in_units(picks, bytes.count, origins, unit)) {
        unit /= 2;
    }
    const unsigned count = bytes.count / unit;
    int *blend = ARENA_NEW(b->graph->arena, int, count);

    for (int index = (int)origins->len - 1; index >= ZERO; index--) {
        LLVMValueRef placed =
            place_origin(b, origins, index, picks, count, unit);

        for (size_t i = 0; i < count; i++) {
            const int from = picks[i * unit].origin;

            blend[i] = from == index  ? (int)(count + i)
                       : from > index ? (int)i
                                      : -1;
        }
        result = result ? ir_shuffle(b, result, placed, blend, count) : placed;
    }
    /* LLVM would treat a whole lane as undefined if one byte of it were. */
    for (unsigned i = 0; i < bytes.count; i++) {
        if (picks[i].origin == ANY) {
            return LLVMBuildFreeze(b->at, result, "");
        }
    }
    return result;
}

static bool is_packed(const Node *view)
{
    const unsigned width = view->bits / 8;

    if (view->lanes == 1) {
        return true;
    }
    const Byte first = view->bytes[0];
    const Byte second = view->bytes[width];

    return first.node && first.node == second.node &&
           second.lane - first.lane ==
               (first.node->kind == NODE_AREA ? width : 1);
}

/*
 * Packed lanes are extended as such. Others are shuffled straight into wide
 * lanes, where even and odd ones cost only a shift or a mask.
 */
LLVMValueRef build_view(Builder *b, const Node *view, unsigned bits)
{
    const bool has_sign = mpz_sgn(view->range.lo) < 0;
    const unsigned width = MIN(view->bits, bits) / 8;
    const unsigned lane_bytes =
        is_packed(view) && !(width & (width - 1)) ? width : bits / 8;
    const unsigned gap = has_sign ? lane_bytes - width : 0;
    Byte *bytes = ARENA_NEW(b->graph->arena, Byte, view->lanes * lane_bytes);
    LLVMValueRef value;

    for (unsigned lane = 0; lane < view->lanes; lane++) {
        const Byte *from = &view->bytes[lane * view->bits / 8];
        /*
         * If the bytes are at the top of a wide lane already, those below can
         * stay there: the shift drops them.
         */
        const bool takes_neighbours = gap && from->node &&
                                      from->node->kind == NODE_AREA &&
                                      from->lane % lane_bytes == gap;

        for (unsigned i = 0; i < lane_bytes; i++) {
            bytes[lane * lane_bytes + i] =
                i - gap < width ? from[i - gap]
                : takes_neighbours
                    ? (Byte){ from->node, from->lane - gap + i, 0 }
                    : (Byte){ NULL, 0, 0 };
        }
    }
    value = LLVMBuildBitCast(
        b->at, build_bytes(b, (Bytes){ bytes, view->lanes * lane_bytes }),
        lanes_type(b, view->lanes, lane_bytes * 8), "");
    if (gap) {
        value = LLVMBuildAShr(
            b->at, value,
            ir_number(b, view->lanes, lane_bytes * 8, (int64_t)gap * 8), "");
    }
    return ir_resize(b, value, bits, has_sign);
}
