/* The integer operations in LLVM's terms, for all who write or read its IR. */
#pragma once

#include "lang/model/integer.h"

#include <llvm-c/Core.h>

typedef struct LlvmOp {
    /* The function that stands for it if LLVM has nothing that does. */
    const char *stand_in;
    /* Each pair is for unsigned and for signed operands, and may hold 0. */
    LLVMOpcode opcodes[2];
    LLVMIntPredicate predicates[2];
    const char *intrinsics[2];
    bool is_from_width; /* it is the operand's width less the intrinsic */
} LlvmOp;

extern const LlvmOp llvm_ops[OP_COUNT];

bool llvm_has_op(Op op, bool is_signed);
/* On scalars or vectors of one type. `b` is NULL if it has one operand. */
LLVMValueRef llvm_build_op(LLVMBuilderRef builder, Op op, bool is_signed,
                           LLVMValueRef a, LLVMValueRef b);
/* The low bits of `value`, as a constant of an integer type. */
LLVMValueRef llvm_constant(LLVMTypeRef type, Int value);
