/* Small pieces of vector IR. */
#include "compiler/native/builder.h"

LLVMTypeRef lanes_type(const Builder *b, unsigned lanes, unsigned bits)
{
    LLVMTypeRef lane = LLVMIntTypeInContext(b->context, bits);

    return lanes > 1 ? LLVMVectorType(lane, lanes) : lane;
}

unsigned ir_lanes(LLVMValueRef value)
{
    return MAX(vector_size(value), 1);
}

unsigned ir_bits(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(lane_type(value));
}

LLVMValueRef ir_number(const Builder *b, unsigned lanes, unsigned bits,
                       int64_t value)
{
    LLVMValueRef wide =
        LLVMConstInt(lanes_type(b, 1, 64), (uint64_t)value, true);

    return ir_splat(b, ir_resize(b, wide, bits, true), lanes);
}

LLVMValueRef ir_resize(const Builder *b, LLVMValueRef value, unsigned bits,
                       bool is_signed)
{
    return LLVMBuildIntCast2(b->at, value, lanes_type(b, ir_lanes(value), bits),
                             is_signed, "");
}

LLVMValueRef ir_as_vector(const Builder *b, LLVMValueRef value, unsigned bits)
{
    return LLVMBuildBitCast(
        b->at, value,
        LLVMVectorType(lanes_type(b, 1, bits),
                       ir_lanes(value) * ir_bits(value) / bits),
        "");
}

LLVMValueRef ir_shuffle(const Builder *b, LLVMValueRef one, LLVMValueRef other,
                        const int *picks, unsigned count)
{
    LLVMTypeRef type = lanes_type(b, 1, 32);
    LLVMValueRef *mask = ARENA_NEW(b->graph->arena, LLVMValueRef, count);
    bool is_identity = count == ir_lanes(one);

    for (unsigned i = 0; i < count; i++) {
        mask[i] = picks[i] < 0 ? LLVMGetPoison(type)
                               : LLVMConstInt(type, (unsigned)picks[i], false);
        is_identity &= picks[i] < 0 || picks[i] == (int)i;
    }
    return is_identity
               ? one
               : LLVMBuildShuffleVector(
                     b->at, one, other ? other : LLVMGetPoison(LLVMTypeOf(one)),
                     LLVMConstVector(mask, count), "");
}

LLVMValueRef ir_slice(const Builder *b, LLVMValueRef vector, unsigned first,
                      unsigned count)
{
    int *picks = ARENA_NEW(b->graph->arena, int, count);

    for (unsigned i = 0; i < count; i++) {
        picks[i] = first + i < ir_lanes(vector) ? (int)(first + i) : -1;
    }
    return ir_shuffle(b, vector, NULL, picks, count);
}

LLVMValueRef ir_splat(const Builder *b, LLVMValueRef value, unsigned lanes)
{
    if (ir_lanes(value) == lanes) {
        return value;
    }
    if (!vector_size(value)) {
        value = LLVMBuildInsertElement(
            b->at, LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), lanes)),
            value, LLVMConstNull(lanes_type(b, 1, 32)), "");
    }
    return ir_shuffle(b, value, NULL, ARENA_NEW(b->graph->arena, int, lanes),
                      lanes);
}

LLVMValueRef ir_call(const Builder *b, const char *name, LLVMValueRef x,
                     LLVMValueRef y, LLVMValueRef z)
{
    const unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        b->module, id, &type, LLVMIntrinsicIsOverloaded(id) != 0);

    return LLVMBuildCall2(b->at, LLVMGlobalGetValueType(function), function,
                          (LLVMValueRef[]){ x, y, z }, 1 + !!y + !!z, "");
}

LLVMValueRef ir_join(const Builder *b, LLVMValueRef low, LLVMValueRef high)
{
    if (!low) {
        return high;
    }
    const unsigned lanes = ir_lanes(low) + ir_lanes(high);
    int *picks = ARENA_NEW(b->graph->arena, int, lanes);

    for (unsigned i = 0; i < lanes; i++) {
        picks[i] = (int)i;
    }
    return ir_shuffle(b, low, ir_slice(b, high, 0, ir_lanes(low)), picks,
                      lanes);
}

LLVMValueRef ir_by_registers(const Builder *b, const char *sse, const char *avx,
                             LLVMValueRef x, LLVMValueRef y)
{
    const unsigned bits = ir_lanes(x) * ir_bits(x);
    const unsigned step =
        (bits > 128 ? 8 * b->host->vector_bytes : 128) / ir_bits(x);
    LLVMValueRef result = NULL;

    for (unsigned at = 0; at < ir_lanes(x); at += step) {
        LLVMValueRef left = ir_slice(b, x, at, step);
        LLVMValueRef part = ir_intrinsic(b, step * ir_bits(x) > 128 ? avx : sse,
                                         left, ir_slice(b, y, at, step));

        result = ir_join(b, result, part);
    }
    return result ? ir_slice(b, result, 0, bits / ir_bits(result)) : NULL;
}

LLVMValueRef ir_offset(const Builder *b, LLVMValueRef pointer,
                       LLVMValueRef bytes)
{
    return LLVMBuildGEP2(b->at, lanes_type(b, 1, 8), pointer, &bytes, 1, "");
}
