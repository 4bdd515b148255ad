/* The calls that remain after inlining: guest memory, and LLVM's own. */
#include "compiler/helpers/helpers.h"

#include "compiler/llvm/interface.h"
#include "lib/runtime/emitter-limits.h"

#include <string.h>

/* QEMU's MemOpIdx. */
enum {
    MMU_INDEX_BITS = 5,
    MEMOP_SIZE = 0x7,
    MEMOP_SWAP = 0x10,
    MEMOP_ALIGN_SHIFT = 5,
    MEMOP_ALIGN_NATURAL = 7,
    MEMOP_PLAIN = 0xff, /* the bits that say nothing of atomicity or the TLB */
};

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

LLVMValueRef new_local(const Translation *t, LLVMValueRef function,
                       LLVMTypeRef type)
{
    LLVMPositionBuilderBefore(
        t->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    return LLVMBuildAlloca(t->builder, type, "");
}

LLVMValueRef call_named(LLVMBuilderRef builder, const char *name,
                        LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count)
{
    LLVMModuleRef module = LLVMGetGlobalParent(
        LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef types[5];
    LLVMValueRef callee = LLVMGetNamedFunction(module, name);

    for (unsigned i = 0; i < count; i++) {
        types[i] = LLVMTypeOf(arguments[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);

    return LLVMBuildCall2(builder, type,
                          callee ? callee : LLVMAddFunction(module, name, type),
                          arguments, count, "");
}

static LLVMValueRef swap_if(const Translation *t, uint64_t memop,
                            LLVMValueRef value)
{
    const unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    g_autofree char *name = g_strdup_printf("llvm.bswap.i%u", bits);

    return memop & MEMOP_SWAP && bits > 8
               ? call_named(t->builder, name, LLVMTypeOf(value), &value, 1)
               : value;
}

/* The size in bytes that cpu_ldX_mmu or cpu_stX_mmu moves, or 0 for others. */
static unsigned access_bytes(const char *name)
{
    return g_regex_match_simple("^cpu_(ld|st)[bwlq]_mmu$", name, G_REGEX_RAW, 0)
               ? 1U << strcspn("bwlq", (char[]){ name[6], 0 })
               : 0;
}

static bool has_integers(LLVMValueRef call, bool is_store)
{
    LLVMValueRef data = is_store ? LLVMGetOperand(call, 2) : call;

    return LLVMGetTypeKind(LLVMTypeOf(data)) == LLVMIntegerTypeKind &&
           LLVMTypeOf(LLVMGetOperand(call, 1)) ==
               LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(call)));
}

static void rewrite_access(const Translation *t, Wrapper *wrapper,
                           LLVMValueRef call, unsigned bytes, bool is_store)
{
    LLVMTypeRef type = LLVMIntTypeInContext(t->context, bytes * 8);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(t->context);

    if (LLVMGetNumArgOperands(call) != 4U + is_store ||
        !has_integers(call, is_store) ||
        !LLVMIsAConstantInt(LLVMGetOperand(call, 2 + is_store))) {
        wrapper_refuse(t, wrapper, call,
                       "the MMU index or MemOp of an access is not constant");
        return;
    }
    const uint64_t both =
        LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2 + is_store));
    const uint64_t memop = both >> MMU_INDEX_BITS;
    const int mmu_index = (int)(both % (1U << MMU_INDEX_BITS));
    const unsigned align = (unsigned)(memop >> MEMOP_ALIGN_SHIFT);

    if (memop > MEMOP_PLAIN || 1U << (memop & MEMOP_SIZE) != bytes ||
        (wrapper->mmu_index >= 0 && wrapper->mmu_index != mmu_index)) {
        wrapper_refuse(t, wrapper, call,
                       "an access has an unusual MemOp or a second MMU index");
        return;
    }
    wrapper->mmu_index = mmu_index;

    LLVMValueRef arguments[] = {
        new_local(t, wrapper->function, type),
        LLVMGetOperand(call, 1),
        LLVMConstInt(i32, bytes, false),
        LLVMConstInt(i32, bytes, false),
        LLVMConstInt(i32, align == MEMOP_ALIGN_NATURAL ? bytes : 1U << align,
                     false),
    };

    LLVMPositionBuilderBefore(t->builder, call);
    if (is_store) {
        LLVMValueRef value = LLVMBuildIntCast2(
            t->builder, LLVMGetOperand(call, 2), type, false, "");

        LLVMBuildStore(t->builder, swap_if(t, memop, value), arguments[0]);
    }
    call_named(t->builder, is_store ? CALL_STORE : CALL_LOAD,
               LLVMVoidTypeInContext(t->context), arguments,
               G_N_ELEMENTS(arguments));
    if (!is_store) {
        LLVMValueRef value = swap_if(
            t, memop, LLVMBuildLoad2(t->builder, type, arguments[0], ""));

        LLVMReplaceAllUsesWith(
            call,
            LLVMBuildIntCast2(t->builder, value, LLVMTypeOf(call), false, ""));
    }
    LLVMInstructionEraseFromParent(call);
}

/* memcpy, memmove and memset become a store of a vector. */
static void rewrite_block_move(const Translation *t, Wrapper *wrapper,
                               LLVMValueRef call)
{
    LLVMValueRef length = LLVMGetOperand(call, 2);
    LLVMValueRef source = LLVMGetOperand(call, 1);
    const uint64_t bytes =
        LLVMIsAConstantInt(length) ? LLVMConstIntGetZExtValue(length) : 0;

    if (bytes == 0 || bytes > TINSEL_MAX_OPERAND_BYTES) {
        wrapper_refuse(t, wrapper, call,
                       "it copies or fills a long or variable span of memory");
        return;
    }
    LLVMTypeRef type =
        LLVMVectorType(LLVMInt8TypeInContext(t->context), (unsigned)bytes);
    LLVMTypeRef i32 = LLVMInt32TypeInContext(t->context);
    LLVMValueRef value;

    LLVMPositionBuilderBefore(t->builder, call);
    if (LLVMIsAMemSetInst(call)) {
        value = LLVMBuildShuffleVector(
            t->builder,
            LLVMBuildInsertElement(t->builder, LLVMGetPoison(type), source,
                                   LLVMConstNull(i32), ""),
            LLVMGetPoison(type),
            LLVMConstNull(LLVMVectorType(i32, (unsigned)bytes)), "");
    } else {
        value = LLVMBuildLoad2(t->builder, type, source, "");
    }
    LLVMBuildStore(t->builder, value, LLVMGetOperand(call, 0));
    LLVMInstructionEraseFromParent(call);
}

static void rewrite_call(const Translation *t, Wrapper *wrapper,
                         LLVMValueRef call)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    const char *name = callee ? name_of(callee) : "";

    if (LLVMIsAMemIntrinsic(call)) {
        rewrite_block_move(t, wrapper, call);
    } else if (g_str_has_prefix(name, "llvm.lifetime.") ||
               g_str_has_prefix(name, "llvm.assume") ||
               g_str_has_prefix(name, "llvm.experimental.noalias.") ||
               g_str_has_prefix(name, "llvm.dbg.")) {
        LLVMInstructionEraseFromParent(call);
    } else if (g_str_has_prefix(name, "cpu_") && access_bytes(name)) {
        rewrite_access(t, wrapper, call, access_bytes(name), name[4] == 's');
    } else if (!callee) {
        wrapper_refuse(t, wrapper, call,
                       "it calls a pointer or inline assembly");
    } else if (!LLVMGetIntrinsicID(callee)) {
        wrapper_refuse(t, wrapper, call, "it calls %s, which %s", name,
                       LLVMIsDeclaration(callee) ? "no input file defines"
                                                 : "cannot be inlined");
    }
}

void rewrite_calls(const Translation *t, Wrapper *wrapper)
{
    g_autoptr(GPtrArray) instructions = instructions_of(wrapper->function);

    for (unsigned i = 0; i < instructions->len && !wrapper->refusal; i++) {
        if (LLVMIsACallInst(instructions->pdata[i])) {
            rewrite_call(t, wrapper, instructions->pdata[i]);
        }
    }
}
