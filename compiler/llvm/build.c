/* Small pieces of LLVM IR that all of the lowering uses. */
#include "compiler/llvm/lowering.h"

LLVMTypeRef int_type(const Lowering *l, unsigned bits)
{
    return LLVMIntTypeInContext(l->context, bits);
}

LLVMValueRef number(const Lowering *l, unsigned bits, int64_t value)
{
    return exact_number(l, bits, int_of(l->arena, value));
}

LLVMValueRef exact_number(const Lowering *l, unsigned bits, Int value)
{
    return llvm_constant(int_type(l, bits), value);
}

LLVMValueRef resize(const Lowering *l, LLVMBuilderRef builder,
                    LLVMValueRef value, unsigned bits)
{
    return LLVMBuildIntCast2(builder, value, int_type(l, bits),
                             integer_bits(value) > 1, "");
}

LLVMValueRef low_bits(const Lowering *l, LLVMBuilderRef builder,
                      LLVMValueRef value, unsigned bits)
{
    Int ones = range_of_type(l->arena, bits, false).hi;

    return LLVMBuildAnd(builder, value,
                        exact_number(l, integer_bits(value), ones), "");
}

LLVMValueRef new_bytes(const Lowering *l, unsigned bytes, const char *name)
{
    return LLVMBuildAlloca(l->entry, LLVMArrayType2(int_type(l, 8), bytes),
                           name);
}

LLVMValueRef new_variable(const Lowering *l, unsigned bits, const char *name)
{
    return LLVMBuildAlloca(l->entry, int_type(l, bits), name);
}

LLVMValueRef element_at(LLVMBuilderRef builder, LLVMTypeRef type,
                        LLVMValueRef array, LLVMValueRef index)
{
    return LLVMBuildInBoundsGEP2(builder, type, array, &index, 1, "");
}

LLVMValueRef keep_apart(const Lowering *l, LLVMValueRef loaded)
{
    return LLVMBuildFreeze(l->builder, loaded, "");
}

static void append_width(GString *name, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) {
        g_string_append_printf(name, ".%u", LLVMGetIntTypeWidth(type));
    } else if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        g_string_append_printf(name, ".v%u", LLVMGetVectorSize(type));
    }
}

LLVMValueRef call_interface(LLVMBuilderRef builder, const char *name,
                            CallMemory memory, unsigned lanes,
                            LLVMTypeRef result, LLVMValueRef *arguments,
                            unsigned count)
{
    g_autoptr(GString) full = g_string_new(name);

    /* Only these come in several types. */
    if (!strcmp(name, CALL_READ) || !strcmp(name, CALL_STORE) ||
        !strcmp(name, CALL_LOOKUP) || g_str_has_prefix(name, CALL_OP) ||
        !strcmp(name, CALL_FLOAT)) {
        for (unsigned i = 3; i < count; i++) {
            append_width(full, LLVMTypeOf(arguments[i]));
        }
        append_width(full, result);
    }
    LLVMValueRef call =
        call_named(builder, full->str, result, arguments, count);

    set_effects(LLVMGetCalledValue(call), memory);
    if (lanes) {
        offer_vectors(call, lanes, lanes);
    }
    return call;
}

Counted begin_counted(Lowering *l)
{
    Counted loop = {
        .before = LLVMGetInsertBlock(l->builder),
        .head = LLVMAppendBasicBlockInContext(l->context, l->function, "loop"),
    };

    l->size += BRANCH_OPERATIONS;
    LLVMBuildBr(l->builder, loop.head);
    LLVMPositionBuilderAtEnd(l->builder, loop.head);
    loop.counter = LLVMBuildPhi(l->builder, int_type(l, 64), "i");
    return loop;
}

LLVMValueRef end_counted(Lowering *l, const Counted *loop, uint64_t trips)
{
    LLVMBasicBlockRef after =
        LLVMAppendBasicBlockInContext(l->context, l->function, "after");
    LLVMValueRef next =
        LLVMBuildNUWAdd(l->builder, loop->counter, number(l, 64, 1), "");
    LLVMValueRef is_done = LLVMBuildICmp(l->builder, LLVMIntEQ, next,
                                         number(l, 64, (int64_t)trips), "");
    LLVMValueRef branch =
        LLVMBuildCondBr(l->builder, is_done, after, loop->head);

    LLVMAddIncoming(
        loop->counter, (LLVMValueRef[]){ number(l, 64, 0), next },
        (LLVMBasicBlockRef[]){ loop->before, LLVMGetInsertBlock(l->builder) },
        2);
    LLVMPositionBuilderAtEnd(l->builder, after);
    return branch;
}
