/*
 * Recognises the ways in which C code saturates and rounds, and rewrites them
 * as min, max and shifts. LLVM seldom sees through these spellings, and the
 * lane graph would then keep lanes as wide as C's types.
 */
#include "compiler/helpers/helpers.h"

static bool is_test(LLVMValueRef value, LLVMIntPredicate predicate)
{
    return LLVMIsAICmpInst(value) && LLVMGetICmpPredicate(value) == predicate;
}

static bool equals(LLVMValueRef value, int64_t number)
{
    return is_small(value) && LLVMConstIntGetSExtValue(value) == number;
}

/* Whether `narrowed` is x cut to fewer bits and extended. Gives their range. */
static bool narrows(LLVMValueRef narrowed, LLVMValueRef x, int64_t *least,
                    int64_t *most)
{
    const unsigned bits = integer_bits(x);

    if ((!is_op(narrowed, LLVMAnd) && !is_op(narrowed, LLVMAShr)) ||
        !LLVMIsAConstantInt(LLVMGetOperand(narrowed, 1))) {
        return false;
    }
    LLVMValueRef inner = LLVMGetOperand(narrowed, 0);
    const int64_t number =
        LLVMConstIntGetSExtValue(LLVMGetOperand(narrowed, 1));

    if (is_op(narrowed, LLVMAnd)) {
        *least = 0;
        *most = number;
        return inner == x && number > 0 &&
               !((uint64_t)number & ((uint64_t)number + 1));
    }
    if (!is_op(inner, LLVMShl) || LLVMGetOperand(inner, 0) != x ||
        !equals(LLVMGetOperand(inner, 1), number) || number <= 0 ||
        number >= bits) {
        return false;
    }
    *least = -(INT64_C(1) << (bits - number - 1));
    *most = ~*least;
    return true;
}

/* Whether `value` is x < 0 ? least : most. */
static bool picks_end(LLVMValueRef value, LLVMValueRef x, int64_t least,
                      int64_t most)
{
    if (!LLVMIsASelectInst(value) ||
        !is_test(LLVMGetOperand(value, 0), LLVMIntSLT)) {
        return false;
    }
    LLVMValueRef test = LLVMGetOperand(value, 0);
    LLVMValueRef tested = LLVMGetOperand(test, 0);

    return (tested == x ||
            (is_op(x, LLVMSExt) && tested == LLVMGetOperand(x, 0))) &&
           equals(LLVMGetOperand(test, 1), 0) &&
           equals(LLVMGetOperand(value, 1), least) &&
           equals(LLVMGetOperand(value, 2), most);
}

static LLVMValueRef limit(LLVMBuilderRef builder, Op op, bool is_signed,
                          LLVMValueRef x, int64_t bound)
{
    return llvm_build_op(builder, op, is_signed, x,
                         LLVMConstInt(LLVMTypeOf(x), (uint64_t)bound, true));
}

/* `narrow(x) == x ? x : LIMIT` is x clamped to the narrow type. */
static void rewrite_clamp(LLVMBuilderRef builder, LLVMValueRef select)
{
    LLVMValueRef test = LLVMGetOperand(select, 0);
    LLVMValueRef x = LLVMGetOperand(select, 1);
    LLVMValueRef otherwise = LLVMGetOperand(select, 2);
    int64_t least;
    int64_t most;

    if (!integer_bits(x) || integer_bits(x) > 64 || !is_test(test, LLVMIntEQ) ||
        LLVMGetOperand(test, 1) != x ||
        !narrows(LLVMGetOperand(test, 0), x, &least, &most)) {
        return;
    }
    LLVMPositionBuilderBefore(builder, select);
    if (picks_end(otherwise, x, least, most)) {
        LLVMReplaceAllUsesWith(
            select, limit(builder, OP_MIN, true,
                          limit(builder, OP_MAX, true, x, least), most));
    } else if (least == 0 && equals(otherwise, most)) {
        LLVMReplaceAllUsesWith(select, limit(builder, OP_MIN, false, x, most));
    }
}

static LLVMValueRef unextended(LLVMValueRef value)
{
    return is_op(value, LLVMZExt) ? LLVMGetOperand(value, 0) : value;
}

/* n > 0 ? 1 << (n - 1) : 0, for a masked n, is 1 << n >> 1. */
static void rewrite_half(LLVMBuilderRef builder, LLVMValueRef select)
{
    LLVMValueRef test = LLVMGetOperand(select, 0);
    LLVMValueRef half = LLVMGetOperand(select, 1);

    if (!is_test(test, LLVMIntSGT) || !equals(LLVMGetOperand(test, 1), 0) ||
        !is_op(half, LLVMShl) || !equals(LLVMGetOperand(half, 0), 1) ||
        !equals(LLVMGetOperand(select, 2), 0)) {
        return;
    }
    LLVMValueRef n = LLVMGetOperand(test, 0);
    LLVMValueRef less = unextended(LLVMGetOperand(half, 1));
    LLVMValueRef one = LLVMGetOperand(half, 0);
    LLVMTypeRef type = LLVMTypeOf(half);

    if (is_op(less, LLVMSub) && LLVMGetOperand(less, 0) == n &&
        equals(LLVMGetOperand(less, 1), 1) && is_op(n, LLVMAnd) &&
        is_small(LLVMGetOperand(n, 1)) &&
        (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(n, 1)) <
            LLVMGetIntTypeWidth(type)) {
        LLVMPositionBuilderBefore(builder, select);
        LLVMValueRef count = LLVMBuildIntCast2(builder, n, type, false, "");

        LLVMReplaceAllUsesWith(
            select,
            LLVMBuildLShr(builder, LLVMBuildShl(builder, one, count, ""), one,
                          ""));
    }
}

void rewrite_idioms(LLVMBuilderRef builder, LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function) {
        if (LLVMIsASelectInst(instruction)) {
            rewrite_clamp(builder, instruction);
            rewrite_half(builder, instruction);
        }
    }
}
