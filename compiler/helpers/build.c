/* Builds small pieces of IR for the other files here. */
#include "compiler/helpers/helpers.h"

unsigned base_of(int parameter)
{
    return parameter == ENV_PARAMETER ? TINSEL_HELPER_BASE_ENV
                                      : (unsigned)parameter;
}

LLVMValueRef integer_of(const Translation *t, unsigned bits, uint64_t value)
{
    return LLVMConstInt(LLVMIntTypeInContext(t->context, bits), value, false);
}

void replace_instruction(LLVMValueRef old, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(old, value);
    LLVMInstructionEraseFromParent(old);
}

void position_at_start(const Translation *t, LLVMValueRef function)
{
    LLVMPositionBuilderBefore(
        t->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

LLVMValueRef new_local(const Translation *t, LLVMValueRef function,
                       LLVMTypeRef type)
{
    position_at_start(t, function);
    return LLVMBuildAlloca(t->builder, type, "");
}

static void move_to_end(const Translation *t, LLVMValueRef instruction,
                        LLVMBasicBlockRef block)
{
    if (LLVMGetInstructionParent(instruction)) {
        LLVMInstructionRemoveFromParent(instruction);
    }
    LLVMPositionBuilderAtEnd(t->builder, block);
    LLVMSetCurrentDebugLocation2(t->builder, NULL);
    LLVMInsertIntoBuilder(t->builder, instruction);
}

/*
 * The code before the instruction moves to a new block, and the code after it
 * stays. Phis further on then still name the block that leads to them.
 */
void guard_instruction(const Translation *t, LLVMValueRef instruction,
                       LLVMValueRef condition)
{
    LLVMBasicBlockRef after = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef before =
        LLVMInsertBasicBlockInContext(t->context, after, "");
    LLVMBasicBlockRef guarded =
        LLVMInsertBasicBlockInContext(t->context, after, "");
    LLVMValueRef end = LLVMGetBasicBlockTerminator(after);

    /* With its terminator out, replacing a block changes only branches to it.
     */
    LLVMInstructionRemoveFromParent(end);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(after),
                           LLVMBasicBlockAsValue(before));
    move_to_end(t, end, after);
    while (LLVMGetFirstInstruction(after) != instruction) {
        move_to_end(t, LLVMGetFirstInstruction(after), before);
    }
    LLVMPositionBuilderAtEnd(t->builder, before);
    LLVMBuildCondBr(t->builder, condition, guarded, after);
    move_to_end(t, instruction, guarded);
    LLVMBuildBr(t->builder, after);
}

static LLVMValueRef build_step(const Translation *t, const char *name,
                               LLVMTypeRef result, HelperStep step,
                               LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef arguments[] = {
        integer_of(t, 32, step.kind),
        integer_of(t, 32, step.number),
        integer_of(t, 32, step.base),
        a ? a : integer_of(t, 64, 0),
        b,
    };

    return call_named(t->builder, name, result, arguments, b ? 5 : 4);
}

LLVMValueRef build_get(const Translation *t, HelperStep step, LLVMValueRef a,
                       LLVMTypeRef type)
{
    g_autofree char *name =
        g_strdup_printf(CALL_GET ".i%u", LLVMGetIntTypeWidth(type));

    return build_step(t, name, type, step, a, NULL);
}

void build_put(const Translation *t, HelperStep step, LLVMValueRef a,
               LLVMValueRef b)
{
    LLVMValueRef zero = integer_of(t, 64, 0);

    build_step(t, CALL_PUT, LLVMVoidTypeInContext(t->context), step, a,
               b ? LLVMBuildIntCast2(t->builder, b, LLVMTypeOf(zero), false, "")
                 : zero);
}
