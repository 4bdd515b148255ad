/* Expands LLVM's reductions of a vector into what the lane graph has. */
#include "compiler/helpers/helpers.h"

#define REDUCE "llvm.vector.reduce"

/* Combines the two halves, until one lane is left. */
static LLVMValueRef reduce(const Translation *t, LLVMValueRef vector, Op op,
                           bool is_signed)
{
    g_autofree int64_t *picks = g_new(int64_t, vector_size(vector));

    for (unsigned i = 0; i < vector_size(vector); i++) {
        picks[i] = i;
    }
    for (unsigned half = vector_size(vector) / 2; half; half /= 2) {
        LLVMValueRef low = shuffle(t->builder, vector, NULL, picks, half);
        LLVMValueRef high =
            shuffle(t->builder, vector, NULL, picks + half, half);

        vector = llvm_build_op(t->builder, op, is_signed, low, high);
    }
    return LLVMBuildExtractElement(t->builder, vector, integer_of(t, 32, 0),
                                   "");
}

/* A reduction is named after an instruction or an intrinsic: add, or smin. */
static LLVMValueRef expand_call(const Translation *t, LLVMValueRef call)
{
    LLVMValueRef vector = LLVMGetOperand(call, 0);

    for (Op op = 0; op != OP_COUNT; op++) {
        for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
            const char *intrinsic = llvm_ops[op].intrinsics[is_signed];
            g_autofree char *name = g_strconcat(
                REDUCE ".",
                intrinsic ? intrinsic + strlen("llvm.") : op_name(op), NULL);

            if (is_call_to(call, name) &&
                __builtin_popcount(vector_size(vector)) == 1) {
                return reduce(t, vector, op, is_signed);
            }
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
        LLVMGetIntTypeWidth(type) != vector_size(vector)) {
        return NULL;
    }
    for (unsigned i = 0; i < vector_size(vector); i++) {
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
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef expanded = NULL;

        if (is_call_to(instruction, REDUCE) ||
            LLVMIsABitCastInst(instruction)) {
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
