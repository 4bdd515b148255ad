/* Expands LLVM's reductions of a vector into operations that the lane graph
 * has. */
#include "compiler/helpers/helpers.h"

#include <string.h>

#define REDUCE "llvm.vector.reduce."

static const struct {
    const char *name;
    LLVMOpcode opcode; /* 0 for an intrinsic of that name */
} reductions[] = {
    { "add.", LLVMAdd }, { "mul.", LLVMMul }, { "and.", LLVMAnd },
    { "or.", LLVMOr },   { "xor.", LLVMXor }, { "smin.", 0 },
    { "smax.", 0 },      { "umin.", 0 },      { "umax.", 0 },
};

static LLVMValueRef lanes_from(const Translation *t, LLVMValueRef vector,
                               unsigned first, unsigned count)
{
    g_autofree LLVMValueRef *picks = g_new(LLVMValueRef, count);

    for (unsigned i = 0; i < count; i++) {
        picks[i] = integer_of(t, 32, first + i);
    }
    return LLVMBuildShuffleVector(t->builder, vector,
                                  LLVMGetPoison(LLVMTypeOf(vector)),
                                  LLVMConstVector(picks, count), "");
}

/* Combines the two halves, until one lane is left. */
static LLVMValueRef reduce(const Translation *t, LLVMValueRef vector,
                           size_t kind)
{
    const unsigned bits =
        LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(vector)));

    for (unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(vector)) / 2; lanes;
         lanes /= 2) {
        LLVMValueRef halves[] = { lanes_from(t, vector, 0, lanes),
                                  lanes_from(t, vector, lanes, lanes) };
        g_autofree char *name = g_strdup_printf(
            "llvm.%sv%ui%u", reductions[kind].name, lanes, bits);

        vector = reductions[kind].opcode
                     ? LLVMBuildBinOp(t->builder, reductions[kind].opcode,
                                      halves[0], halves[1], "")
                     : call_named(t->builder, name, LLVMTypeOf(halves[0]),
                                  halves, 2);
    }
    return LLVMBuildExtractElement(t->builder, vector, integer_of(t, 32, 0),
                                   "");
}

static unsigned lanes_of(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind
               ? LLVMGetVectorSize(LLVMTypeOf(value))
               : 0;
}

static LLVMValueRef expand_call(const Translation *t, LLVMValueRef call)
{
    const char *name = name_of(LLVMGetCalledValue(call));

    for (size_t i = 0;
         g_str_has_prefix(name, REDUCE) && i < G_N_ELEMENTS(reductions); i++) {
        const unsigned lanes = lanes_of(LLVMGetOperand(call, 0));

        if (g_str_has_prefix(name + strlen(REDUCE), reductions[i].name) &&
            lanes && !(lanes & (lanes - 1))) {
            return reduce(t, LLVMGetOperand(call, 0), i);
        }
    }
    return NULL;
}

/* A vector of truth values as one integer. */
static LLVMValueRef expand_cast(const Translation *t, LLVMValueRef cast)
{
    LLVMValueRef vector = LLVMGetOperand(cast, 0);
    LLVMTypeRef type = LLVMTypeOf(cast);
    LLVMValueRef packed = LLVMConstNull(type);

    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind ||
        LLVMGetIntTypeWidth(type) != lanes_of(vector)) {
        return NULL;
    }
    for (unsigned i = 0; i < lanes_of(vector); i++) {
        LLVMValueRef place = LLVMConstInt(type, i, false);
        LLVMValueRef bit =
            LLVMBuildZExt(t->builder,
                          LLVMBuildExtractElement(t->builder, vector,
                                                  integer_of(t, 32, i), ""),
                          type, "");

        packed = LLVMBuildOr(t->builder, packed,
                             LLVMBuildShl(t->builder, bit, place, ""), "");
    }
    return packed;
}

void expand_reductions(const Translation *t, LLVMValueRef function)
{
    g_autoptr(GPtrArray) instructions = instructions_of(function);

    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef instruction = instructions->pdata[i];
        LLVMValueRef expanded = NULL;

        if (LLVMIsACallInst(instruction) || LLVMIsABitCastInst(instruction)) {
            LLVMPositionBuilderBefore(t->builder, instruction);
            expanded = LLVMIsACallInst(instruction)
                           ? expand_call(t, instruction)
                           : expand_cast(t, instruction);
        }
        if (expanded) {
            replace_instruction(instruction, expanded);
        }
    }
}
