/* Small pieces of LLVM IR that all of the lowering uses. */
#include "compiler/llvm/lowering.h"

#include <string.h>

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

unsigned width_of(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

LLVMValueRef resize(const Lowering *l, LLVMBuilderRef builder,
                    LLVMValueRef value, unsigned bits)
{
    return LLVMBuildIntCast2(builder, value, int_type(l, bits),
                             width_of(value) > 1, "");
}

LLVMValueRef low_bits(const Lowering *l, LLVMBuilderRef builder,
                      LLVMValueRef value, unsigned bits)
{
    Int ones = range_of_type(l->arena, bits, false).hi;

    return LLVMBuildAnd(builder, value, exact_number(l, width_of(value), ones),
                        "");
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

LLVMValueRef load(LLVMBuilderRef builder, LLVMTypeRef type,
                  LLVMValueRef pointer)
{
    LLVMValueRef value = LLVMBuildLoad2(builder, type, pointer, "");

    LLVMSetAlignment(value, 1);
    return value;
}

LLVMValueRef keep_apart(const Lowering *l, LLVMValueRef loaded)
{
    return LLVMBuildFreeze(l->builder, loaded, "");
}

void store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer)
{
    LLVMSetAlignment(LLVMBuildStore(builder, value, pointer), 1);
}

static void add_attribute(const Lowering *l, LLVMValueRef function,
                          const char *name, uint64_t value)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));

    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(l->context, kind, value));
}

static LLVMTypeRef widen(LLVMTypeRef type, unsigned lanes)
{
    return lanes && LLVMGetTypeKind(type) == LLVMIntegerTypeKind
               ? LLVMVectorType(type, lanes)
               : type;
}

static void append_width(GString *name, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) {
        g_string_append_printf(name, ".%u", LLVMGetIntTypeWidth(type));
    } else if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        g_string_append_printf(name, ".v%u", LLVMGetVectorSize(type));
    }
}

static LLVMValueRef declare(const Lowering *l, const char *name,
                            CallMemory memory, unsigned lanes,
                            LLVMTypeRef result, const LLVMValueRef *arguments,
                            unsigned count)
{
    LLVMTypeRef *types = ARENA_NEW(l->arena, LLVMTypeRef, count);
    g_autoptr(GString) full = g_string_new(name);
    LLVMValueRef function;

    /* Only these come in several types. */
    const bool is_generic =
        !strcmp(name, CALL_READ) || !strcmp(name, CALL_LOOKUP) ||
        g_str_has_prefix(name, CALL_OP) || !strcmp(name, CALL_FLOAT);

    for (unsigned i = 0; i < count; i++) {
        types[i] = widen(LLVMTypeOf(arguments[i]), lanes);
        if (is_generic && i >= 3) {
            append_width(full, LLVMTypeOf(arguments[i]));
        }
    }
    if (is_generic) {
        append_width(full, result);
    }
    if (lanes) {
        g_string_append_printf(full, ".x%u", lanes);
    }
    function = LLVMGetNamedFunction(l->module, full->str);
    if (!function) {
        function = LLVMAddFunction(
            l->module, full->str,
            LLVMFunctionType(widen(result, lanes), types, count, false));
        add_attribute(l, function, "memory", memory);
        add_attribute(l, function, "nounwind", 0);
        add_attribute(l, function, "willreturn", 0);
    }
    return function;
}

LLVMValueRef call_interface(const Lowering *l, LLVMBuilderRef builder,
                            const char *name, CallMemory memory, unsigned lanes,
                            LLVMTypeRef result, LLVMValueRef *arguments,
                            unsigned count)
{
    static const char key[] = "vector-function-abi-variant";
    LLVMValueRef scalar = declare(l, name, memory, 0, result, arguments, count);
    LLVMValueRef call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(scalar),
                                       scalar, arguments, count, "");

    if (lanes) {
        LLVMValueRef vector =
            declare(l, name, memory, lanes, result, arguments, count);
        size_t length;
        const char *mapping = arena_printf(l->arena, "_ZGV_LLVM_N%u%.*s_%s(%s)",
                                           lanes, (int)count, "vvvvvvvv",
                                           LLVMGetValueName2(scalar, &length),
                                           LLVMGetValueName2(vector, &length));

        LLVMAddCallSiteAttribute(
            call, LLVMAttributeFunctionIndex,
            LLVMCreateStringAttribute(l->context, key, sizeof(key) - 1, mapping,
                                      (unsigned)strlen(mapping)));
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
