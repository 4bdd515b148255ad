/* How values get into a fragment; lib/runtime/emit/fragment.c passes them. */
#include "compiler/native/builder.h"

/* Scalars nested deeper than this are not looked into. */
#define OUTSIDE_DEPTH 12

static LLVMValueRef vector_parameter(Builder *b)
{
    b->has_failed |= b->slots == LLVMCountParams(b->function);
    return LLVMGetParam(b->function, b->has_failed ? 0 : b->slots++);
}

/* Each 64-bit parameter after the CPU state is one scalar or two offsets. */
static LLVMValueRef word_parameter(Builder *b, bool is_scalar)
{
    LLVMValueRef word;
    LLVMValueRef offset;

    b->slots += is_scalar && b->slots % 2;
    b->has_failed |= b->slots / 2 >= TINSEL_CALLED_WORDS;
    word = LLVMGetParam(b->function, b->has_failed ? 1 : 1 + b->slots / 2);
    offset =
        b->slots % 2
            ? LLVMBuildLShr(b->entry, word, ir_number(b, 1, 64, 32), "")
            : LLVMBuildAnd(b->entry, word, ir_number(b, 1, 64, UINT32_MAX), "");
    b->slots += is_scalar ? 2 : 1;
    return is_scalar
               ? word
               : LLVMBuildGEP2(b->entry, lanes_type(b, 1, 8),
                               LLVMGetParam(b->function, 0), &offset, 1, "");
}

LLVMValueRef port_value(Builder *b, Port port)
{
    LLVMValueRef value = NULL;

    for (unsigned i = 0; i < b->ports->len; i++) {
        const Port *known = &g_array_index(b->ports, Port, i);

        if (known->kind == port.kind && known->scalar == port.scalar &&
            known->area == port.area && known->offset == port.offset) {
            return b->port_values->pdata[i];
        }
    }
    if (!b->is_inline) {
        value = word_parameter(b, port.kind == PORT_SCALAR);
    } else if (port.kind == PORT_SCALAR || port.kind == PORT_READ) {
        value = vector_parameter(b);
    }
    g_array_append_val(b->ports, port);
    g_ptr_array_add(b->port_values, value);
    return value;
}

unsigned port_step(const Builder *b, const Area *area)
{
    if (b->is_inline) {
        const unsigned whole = b->host->port_bytes;

        return area->kind == AREA_SCRATCH || area->bytes % whole == 0 ? whole
                                                                      : 8;
    }
    return area->kind == AREA_REGISTER ? area->part_bytes : area->bytes;
}

static LLVMValueRef local(const Builder *b, gconstpointer key, LLVMTypeRef type)
{
    LLVMValueRef pointer = g_hash_table_lookup(b->locals, key);

    if (!pointer) {
        pointer = LLVMBuildAlloca(b->entry, type, "");
        g_hash_table_insert(b->locals, (gpointer)key, pointer);
    }
    return pointer;
}

LLVMValueRef area_pointer(Builder *b, const Area *area, unsigned offset,
                          bool is_write)
{
    const unsigned step = port_step(b, area);
    LLVMValueRef start;

    if (b->is_whole && area->kind == AREA_SCRATCH) {
        start =
            local(b, area, LLVMArrayType2(lanes_type(b, 1, 8), area->bytes));
    } else {
        start = port_value(
            b, (Port){ is_write && area->kind == AREA_REGISTER ? PORT_WRITE
                                                               : PORT_READ,
                       .area = area, .offset = offset / step * step,
                       .bytes = step });
    }
    return ir_offset(b, start, ir_number(b, 1, 64, offset % step));
}

LLVMValueRef variable_pointer(Builder *b, unsigned variable)
{
    return local(b, GUINT_TO_POINTER(variable + 1), lanes_type(b, 1, 64));
}

static bool is_plain_scalar(const Builder *b, const Node *node, unsigned depth)
{
    if (!node || node->is_known) {
        return !node || node->lanes == 1;
    }
    if (!depth || node->lanes > 1 ||
        (b->is_whole && node->kind == NODE_VARIABLE)) {
        return false;
    }
    /* A lane that an immediate picks is one load for TCG, into every lane. */
    if (node->kind == NODE_LOOKUP) {
        return depth == OUTSIDE_DEPTH && node->b->is_known && !b->is_whole;
    }
    for (unsigned i = 0; node->bytes && i < node->bits / 8; i++) {
        if ((i == 0 || node->bytes[i].node != node->bytes[i - 1].node) &&
            !is_plain_scalar(b, node->bytes[i].node, depth - 1)) {
            return false;
        }
    }
    return is_plain_scalar(b, node->a, depth - 1) &&
           is_plain_scalar(b, node->b, depth - 1) &&
           is_plain_scalar(b, node->c, depth - 1);
}

/* A call has few parameters, so it works out more for itself. */
bool comes_from_outside(const Builder *b, const Node *node)
{
    const bool is_input = node->kind == NODE_FIELD ||
                          node->kind == NODE_SCALAR || node->kind == NODE_PC ||
                          node->kind == NODE_VARIABLE;

    return node->kind != NODE_CONSTANT && range_bits(node->range) <= 64 &&
           (b->is_inline || is_input) &&
           is_plain_scalar(b, node, OUTSIDE_DEPTH);
}

LLVMValueRef outside_scalar(Builder *b, const Node *node, unsigned lanes,
                            unsigned bits)
{
    const unsigned lane_bits = node->kind == NODE_LOOKUP ? node->bits : 64;
    LLVMValueRef value =
        port_value(b, (Port){ PORT_SCALAR, node, .bytes = lane_bits / 8 });

    if (b->is_inline && lane_bits < 64) {
        value = ir_as_vector(b, value, lane_bits);
        value = lanes == 1 ? LLVMBuildExtractElement(b->at, value,
                                                     ir_number(b, 1, 32, 0), "")
                : lanes <= ir_lanes(value) ? ir_slice(b, value, 0, lanes)
                                           : ir_splat(b, value, lanes);
        return ir_resize(b, value, bits, false);
    }

    if (b->is_inline && lanes > 1 && bits <= 64) {
        /* It is in every word of the register. */
        value = ir_as_vector(b, value, bits);
        return bits == 64 && lanes == ir_lanes(value)
                   ? value
                   : ir_shuffle(b, value, NULL,
                                ARENA_NEW(b->graph->arena, int, lanes), lanes);
    }
    if (b->is_inline) {
        value =
            LLVMBuildExtractElement(b->at, value, ir_number(b, 1, 32, 0), "");
    }
    return ir_splat(b, ir_resize(b, value, bits, mpz_sgn(node->range.lo) < 0),
                    lanes);
}
