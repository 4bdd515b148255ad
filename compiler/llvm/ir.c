/* Looks at LLVM's values, and builds the pieces that several stages need. */
#include "compiler/llvm/ir.h"

LLVMValueRef first_instruction(LLVMValueRef function)
{
    LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);

    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef next_instruction(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    LLVMBasicBlockRef block =
        LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));

    return next || !block ? next : LLVMGetFirstInstruction(block);
}

const char *name_of(LLVMValueRef value)
{
    size_t length;

    return LLVMGetValueName2(value, &length);
}

unsigned vector_size(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);

    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type)
                                                       : 0;
}

LLVMTypeRef lane_type(LLVMValueRef value)
{
    return vector_size(value) ? LLVMGetElementType(LLVMTypeOf(value))
                              : LLVMTypeOf(value);
}

unsigned integer_bits(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);

    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind
               ? LLVMGetIntTypeWidth(type)
               : 0;
}

bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

bool is_small(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

bool is_op(LLVMValueRef value, LLVMOpcode opcode)
{
    return opcode == (LLVMIsAConstantExpr(value)
                          ? LLVMGetConstOpcode(value)
                          : LLVMGetInstructionOpcode(value));
}

bool is_call_to(LLVMValueRef value, const char *name)
{
    const char *called =
        LLVMIsACallInst(value) ? name_of(LLVMGetCalledValue(value)) : "";

    return g_str_has_prefix(called, name) && strchr(".", called[strlen(name)]);
}

LLVMValueRef root_of(LLVMValueRef pointer)
{
    while (is_op(pointer, LLVMGetElementPtr)) {
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer;
}

OffsetStep offset_step(LLVMTargetDataRef layout, LLVMTypeRef *type,
                       LLVMValueRef pointer, unsigned index)
{
    LLVMTypeRef outer = *type;

    if (index > 1 && LLVMGetTypeKind(outer) == LLVMStructTypeKind) {
        const unsigned member =
            (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, index));

        *type = LLVMStructGetTypeAtIndex(outer, member);
        return (OffsetStep){
            (int64_t)LLVMOffsetOfElement(layout, outer, member), 0
        };
    }
    *type = index > 1 ? LLVMGetElementType(outer) : outer;
    return (OffsetStep){ 0, (int64_t)LLVMABISizeOfType(layout, *type) };
}

LLVMValueRef load(LLVMBuilderRef builder, LLVMTypeRef type,
                  LLVMValueRef pointer)
{
    LLVMValueRef value = LLVMBuildLoad2(builder, type, pointer, "");

    LLVMSetAlignment(value, 1);
    return value;
}

void store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer)
{
    LLVMSetAlignment(LLVMBuildStore(builder, value, pointer), 1);
}

LLVMValueRef constant_vector(LLVMTypeRef lane, const int64_t *values,
                             unsigned count)
{
    g_autofree LLVMValueRef *lanes = g_new(LLVMValueRef, count);

    for (unsigned i = 0; i < count; i++) {
        lanes[i] = LLVMConstInt(lane, (uint64_t)values[i], true);
    }
    return LLVMConstVector(lanes, count);
}

LLVMValueRef shuffle(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b,
                     const int64_t *picks, unsigned count)
{
    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(a)));

    return LLVMBuildShuffleVector(builder, a,
                                  b ? b : LLVMGetPoison(LLVMTypeOf(a)),
                                  constant_vector(i32, picks, count), "");
}

LLVMValueRef call_named(LLVMBuilderRef builder, const char *name,
                        LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(
        LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef types[count + 1];
    LLVMValueRef callee = LLVMGetNamedFunction(module, name);

    for (unsigned i = 0; i < count; i++) {
        types[i] = LLVMTypeOf(arguments[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);

    return LLVMBuildCall2(builder, type,
                          callee ? callee : LLVMAddFunction(module, name, type),
                          arguments, count, "");
}
