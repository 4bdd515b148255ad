/* Refuses what TCG cannot do. It looks early, while the IR has its C lines. */
#include "compiler/helpers/helpers.h"

void wrapper_refuse(const Translation *t, Wrapper *wrapper, LLVMValueRef where,
                    const char *format, ...)
{
    va_list arguments;

    if (!wrapper->refusal) {
        va_start(arguments, format);
        wrapper->refusal = arena_vprintf(t->arena, format, arguments);
        va_end(arguments);
        wrapper->refusal_place = where ? place_of(t->arena, where) : NULL;
    }
}

static bool is_float(LLVMValueRef value)
{
    const LLVMTypeKind kind = LLVMGetTypeKind(lane_type(value));

    return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind ||
           kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind ||
           kind == LLVMX86_FP80TypeKind || kind == LLVMFP128TypeKind ||
           kind == LLVMPPC_FP128TypeKind;
}

static const char *memory_obstacle(LLVMValueRef access, LLVMValueRef data)
{
    if (LLVMGetVolatile(access) ||
        LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic) {
        return "it has a volatile or atomic access";
    }
    if (LLVMGetTypeKind(lane_type(data)) == LLVMPointerTypeKind) {
        return "it keeps a pointer in memory";
    }
    return LLVMGetTypeKind(lane_type(data)) == LLVMIntegerTypeKind
               ? NULL
               : "it moves a value that is not an integer";
}

static const char *obstacle(LLVMValueRef instruction)
{
    LLVMValueRef first =
        LLVMGetNumOperands(instruction) ? LLVMGetOperand(instruction, 0) : NULL;

    if (is_float(instruction) || (first && is_float(first))) {
        return "it uses the host's floating point";
    }
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return memory_obstacle(instruction, instruction);
    case LLVMStore:
        return memory_obstacle(instruction, first);
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMFence:
        return "it has a volatile or atomic access";
    case LLVMCall:
        return LLVMIsAMemIntrinsic(instruction) &&
                       !LLVMIsNull(LLVMGetOperand(instruction, 3))
                   ? "it has a volatile or atomic access"
                   : NULL;
    case LLVMAlloca:
        return is_small(first) && LLVMConstIntGetZExtValue(first) == 1
                   ? NULL
                   : "it has an array of variable length";
    case LLVMGetElementPtr:
        return is_pointer(instruction) ? NULL : "it has a vector of pointers";
    case LLVMInvoke:
    case LLVMCallBr:
    case LLVMIndirectBr:
        return "it has a jump that TCG cannot follow";
    default:
        return NULL;
    }
}

/* Once pointers are resolved, their bits must not matter. */
static const char *late_obstacle(LLVMValueRef instruction)
{
    if (LLVMIsAICmpInst(instruction) &&
        is_pointer(LLVMGetOperand(instruction, 0))) {
        return "it compares pointers of unknown origin";
    }
    if (is_call_to(instruction, CALL_RETURN_ADDRESS)) {
        return "it does more with GETPC() than pass it on";
    }
    return LLVMIsAPtrToIntInst(instruction) ? "it uses an address as a number"
                                            : NULL;
}

void screen_wrapper(const Translation *t, Wrapper *wrapper, bool is_late)
{
    FOR_INSTRUCTIONS (instruction, wrapper->function) {
        const char *reason = (is_late ? late_obstacle : obstacle)(instruction);

        if (reason) {
            wrapper_refuse(t, wrapper, instruction, "%s", reason);
        }
    }
}
