#include "compiler/llvm/operation.h"

#include "compiler/llvm/interface.h"

#include <string.h>

#define INSTRUCTION(...) .opcodes = { __VA_ARGS__ }
#define COMPARISON(...) .predicates = { __VA_ARGS__ }
#define INTRINSIC(...) .intrinsics = { __VA_ARGS__ }
#define WIDTH_MINUS(intrinsic) INTRINSIC(intrinsic), .is_from_width = true
#define NOT_IN_LLVM

const LlvmOp llvm_ops[OP_COUNT] = {
#define OP(id, name, language, range, llvm, ...)                               \
    [OP_##id] = { .stand_in = CALL_OP "." name, llvm },
#include "lang/model/op-table.h"
};

bool llvm_has_op(Op op, bool is_signed)
{
    return llvm_ops[op].opcodes[is_signed] ||
           llvm_ops[op].predicates[is_signed] ||
           llvm_ops[op].intrinsics[is_signed];
}

LLVMValueRef llvm_constant(LLVMTypeRef type, Int value)
{
    const unsigned count = (LLVMGetIntTypeWidth(type) + 63) / 64;
    uint64_t words[count];

    for (unsigned i = 0; i < count; i++) {
        words[i] = int_bits(value, 64 * i);
    }
    return LLVMConstIntOfArbitraryPrecision(type, count, words);
}

/* The width of the type's lanes, in each of them. */
static LLVMValueRef lane_width(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind) {
        return LLVMConstInt(type, LLVMGetIntTypeWidth(type), false);
    }
    LLVMValueRef lanes[LLVMGetVectorSize(type)];

    for (unsigned i = 0; i < G_N_ELEMENTS(lanes); i++) {
        lanes[i] = lane_width(LLVMGetElementType(type));
    }
    return LLVMConstVector(lanes, G_N_ELEMENTS(lanes));
}

LLVMValueRef llvm_build_op(LLVMBuilderRef builder, Op op, bool is_signed,
                           LLVMValueRef a, LLVMValueRef b)
{
    const LlvmOp *row = &llvm_ops[op];
    const char *name = row->intrinsics[is_signed];
    LLVMTypeRef type = LLVMTypeOf(a);

    if (row->predicates[is_signed]) {
        return LLVMBuildICmp(builder, row->predicates[is_signed], a, b, "");
    }
    if (row->opcodes[is_signed]) {
        return LLVMBuildBinOp(builder, row->opcodes[is_signed], a, b, "");
    }
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        LLVMGetGlobalParent(
            LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))),
        LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    /* Some with one operand also ask whether an edge case may give poison. */
    LLVMValueRef no =
        LLVMConstNull(LLVMInt1TypeInContext(LLVMGetTypeContext(type)));
    LLVMValueRef call = LLVMBuildCall2(
        builder, LLVMGlobalGetValueType(function), function,
        (LLVMValueRef[]){ a, b ? b : no }, LLVMCountParams(function), "");

    return row->is_from_width
               ? LLVMBuildSub(builder, lane_width(type), call, "")
               : call;
}
