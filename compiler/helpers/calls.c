/*
 * Rewrites the calls that remain after inlining. Accesses to guest memory
 * become TCG's own, memcpy and memset become loads and stores, and the emitter
 * makes the other calls itself.
 */
#include "compiler/helpers/helpers.h"

#include "lib/abi/tinsel-state.h"

/* QEMU's MemOpIdx. */
enum {
    MMU_INDEX_BITS = 5,
    MEMOP_SIZE = 0x7,
    MEMOP_SWAP = 0x10,
    MEMOP_ALIGN_SHIFT = 5,
    MEMOP_ALIGN_NATURAL = 7,
    MEMOP_PLAIN = 0xff, /* the bits that say nothing of atomicity or the TLB */
};

static LLVMValueRef swap_if(const Translation *t, uint64_t memop,
                            LLVMValueRef value)
{
    const unsigned bits = integer_bits(value);
    g_autofree char *name = g_strdup_printf("llvm.bswap.i%u", bits);

    return memop & MEMOP_SWAP && bits > 8
               ? call_named(t->builder, name, LLVMTypeOf(value), &value, 1)
               : value;
}

unsigned guest_access_bytes(const char *name)
{
    return g_str_has_prefix(name, "cpu_") &&
                   g_regex_match_simple("^cpu_(ld|st)[bwlq]_mmu\\z", name,
                                        G_REGEX_RAW, 0)
               ? 1U << strcspn("bwlq", (char[]){ name[6], 0 })
               : 0;
}

bool takes_return_address(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function) {
        if (is_call_to(instruction, CALL_RETURN_ADDRESS)) {
            return true;
        }
    }
    return false;
}

static bool is_only_return_address(LLVMValueRef value, GHashTable *seen)
{
    if (!g_hash_table_add(seen, value)) {
        return true;
    }
    if (!LLVMIsAPtrToIntInst(value) && !LLVMIsAPHINode(value) &&
        !LLVMIsASelectInst(value)) {
        return is_call_to(value, CALL_RETURN_ADDRESS) &&
               LLVMIsNull(LLVMGetOperand(value, 0));
    }
    for (unsigned i = LLVMIsASelectInst(value) != NULL;
         i < (unsigned)LLVMGetNumOperands(value); i++) {
        if (!is_only_return_address(LLVMGetOperand(value, i), seen)) {
            return false;
        }
    }
    return is_pointer(value) || integer_bits(value) == 64;
}

/* Whether it is the helper's GETPC() on every path. */
static bool is_return_address(LLVMValueRef value)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    return is_only_return_address(value, seen);
}

/*
 * Turns a call of cpu_ldX_mmu or cpu_stX_mmu into TCG's own access. That is
 * made by this CPU, and unwinds to this instruction if it faults. Gives false
 * if the call does otherwise, or if its MemOp or MMU index is variable or
 * unusual.
 */
static bool rewrite_access(const Translation *t, Wrapper *wrapper,
                           LLVMValueRef call, unsigned bytes, bool is_store)
{
    LLVMTypeRef type = LLVMIntTypeInContext(t->context, bytes * 8);

    if (LLVMGetNumArgOperands(call) != 4U + is_store ||
        !integer_bits(is_store ? LLVMGetOperand(call, 2) : call) ||
        integer_bits(LLVMGetOperand(call, 1)) != 64 ||
        wrapper_parameter(wrapper, LLVMGetOperand(call, 0)) != ENV_PARAMETER ||
        !is_small(LLVMGetOperand(call, 2 + is_store)) ||
        !is_return_address(LLVMGetOperand(call, 3 + is_store))) {
        return false;
    }
    const uint64_t both =
        LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2 + is_store));
    const uint64_t memop = both >> MMU_INDEX_BITS;
    const int mmu_index = (int)(both % (1U << MMU_INDEX_BITS));
    const unsigned align = (unsigned)(memop >> MEMOP_ALIGN_SHIFT);

    if (memop > MEMOP_PLAIN || 1U << (memop & MEMOP_SIZE) != bytes ||
        (wrapper->mmu_index >= 0 && wrapper->mmu_index != mmu_index)) {
        return false;
    }
    wrapper->mmu_index = mmu_index;

    g_autofree char *name =
        g_strdup_printf("%s.%u", is_store ? CALL_STORE : CALL_READ, bytes * 8);
    LLVMValueRef arguments[5] = {
        LLVMGetOperand(call, 1),
        integer_of(t, 32, bytes),
        integer_of(t, 32, bytes),
        integer_of(t, 32, align == MEMOP_ALIGN_NATURAL ? bytes : 1U << align),
    };

    LLVMPositionBuilderBefore(t->builder, call);
    if (is_store) {
        arguments[4] =
            swap_if(t, memop,
                    LLVMBuildIntCast2(t->builder, LLVMGetOperand(call, 2), type,
                                      false, ""));
        call_named(t->builder, name, LLVMVoidTypeInContext(t->context),
                   arguments, 5);
        LLVMInstructionEraseFromParent(call);
    } else {
        LLVMValueRef value =
            swap_if(t, memop, call_named(t->builder, name, type, arguments, 4));

        replace_instruction(
            call,
            LLVMBuildIntCast2(t->builder, value, LLVMTypeOf(call), false, ""));
    }
    return true;
}

/* memcpy, memmove and memset become a store of a vector. */
static void rewrite_block_move(const Translation *t, Wrapper *wrapper,
                               LLVMValueRef call)
{
    static const int64_t first_lane[TINSEL_SCRATCH_BYTES];
    LLVMValueRef length = LLVMGetOperand(call, 2);
    LLVMValueRef source = LLVMGetOperand(call, 1);
    const uint64_t bytes =
        is_small(length) ? LLVMConstIntGetZExtValue(length) : UINT64_MAX;

    if (bytes == 0) {
        LLVMInstructionEraseFromParent(call);
        return;
    }
    if (bytes > TINSEL_SCRATCH_BYTES) {
        wrapper_refuse(t, wrapper, call,
                       "it copies or fills a long or variable span of memory");
        return;
    }
    LLVMTypeRef type =
        LLVMVectorType(LLVMInt8TypeInContext(t->context), (unsigned)bytes);
    LLVMValueRef value;

    LLVMPositionBuilderBefore(t->builder, call);
    if (LLVMIsAMemSetInst(call)) {
        value = LLVMBuildInsertElement(t->builder, LLVMGetPoison(type), source,
                                       integer_of(t, 32, 0), "");
        value = shuffle(t->builder, value, NULL, first_lane, (unsigned)bytes);
    } else {
        value = load(t->builder, type, source);
    }
    store(t->builder, value, LLVMGetOperand(call, 0));
    LLVMInstructionEraseFromParent(call);
}

static bool has_attribute(LLVMValueRef call, unsigned argument,
                          const char *name)
{
    return LLVMGetCallSiteEnumAttribute(call, argument + 1,
                                        attribute_kind(name));
}

static bool is_word(LLVMValueRef value)
{
    return integer_bits(value) && integer_bits(value) <= 64;
}

static bool pass_argument(const Translation *t, const Wrapper *wrapper,
                          LLVMValueRef call, unsigned index)
{
    LLVMValueRef value = LLVMGetOperand(call, index);
    const Pointer pointer = pointer_follow(t, value, call);
    const int parameter = wrapper_parameter(wrapper, pointer.root);
    HelperStep step = { TINSEL_HELPER_PASS, index, 0 };

    if (is_return_address(value)) {
        step.kind = TINSEL_HELPER_PASS_RETURN_ADDRESS;
        value = NULL;
    } else if (is_word(value)) {
        value = LLVMBuildIntCast2(t->builder, value,
                                  LLVMInt64TypeInContext(t->context),
                                  has_attribute(call, index, "signext"), "");
    } else if (LLVMIsAConstantPointerNull(value)) {
        value = NULL;
    } else if (parameter >= 0 && !has_attribute(call, index, "byval")) {
        step.kind = TINSEL_HELPER_PASS_POINTER;
        step.base = base_of(parameter);
        value = pointer.offset;
    } else {
        return false;
    }
    build_put(t, step, value, NULL);
    return true;
}

/* Its number in the wrapper, which is HELPER_MAX_CALLEES for one too many. */
static unsigned add_callee(const Translation *t, Wrapper *wrapper,
                           Callee callee)
{
    unsigned i = 0;

    while (i < wrapper->callee_count &&
           !(g_str_equal(wrapper->callees[i].name, callee.name) &&
             wrapper->callees[i].argument_count == callee.argument_count &&
             wrapper->callees[i].has_result == callee.has_result)) {
        i++;
    }
    if (i == wrapper->callee_count && i < HELPER_MAX_CALLEES) {
        callee.name = arena_printf(t->arena, "%s", callee.name);
        wrapper->callees[wrapper->callee_count++] = callee;
    }
    return i;
}

/* Gives NULL, or why TCG cannot make this call. */
static const char *emit_call(const Translation *t, Wrapper *wrapper,
                             LLVMValueRef call, const char *name)
{
    const Callee callee = { name, LLVMGetNumArgOperands(call),
                            LLVMGetFirstUse(call) };
    const HelperStep step = { TINSEL_HELPER_CALL,
                              add_callee(t, wrapper, callee), 0 };

    if (step.number == HELPER_MAX_CALLEES) {
        return "is one function too many";
    }
    if (callee.argument_count > HELPER_MAX_ARGUMENTS ||
        LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)) ||
        LLVMGetInstructionCallConv(call) != LLVMCCallConv) {
        return "takes arguments that a TCG call cannot pass";
    }
    if (callee.has_result && !is_word(call)) {
        return "gives no integer of up to 64 bits";
    }
    for (unsigned i = 0; i < callee.argument_count; i++) {
        if (!pass_argument(t, wrapper, call, i)) {
            return "is given what is no integer and not in the CPU state";
        }
    }
    LLVMPositionBuilderBefore(t->builder, call);
    if (callee.has_result) {
        LLVMValueRef result =
            build_get(t, step, NULL, LLVMInt64TypeInContext(t->context));

        replace_instruction(
            call,
            LLVMBuildIntCast2(t->builder, result, LLVMTypeOf(call), false, ""));
    } else {
        build_put(t, step, NULL, NULL);
        LLVMInstructionEraseFromParent(call);
    }
    return NULL;
}

/* Gives NULL, or the end of a sentence that says why the call is refused. */
static const char *call_function(const Translation *t, Wrapper *wrapper,
                                 LLVMValueRef call, LLVMValueRef callee)
{
    const char *name = name_of(callee);
    const unsigned bytes = guest_access_bytes(name);

    if (!wrapper->is_in_order) {
        wrapper->needs_order = true;
        return "may look at the CPU state";
    }
    if (g_str_has_prefix(name, HELPER_PREFIX) &&
        g_str_equal(name + strlen(HELPER_PREFIX), wrapper->helper->name)) {
        return "cannot be inlined, as it is recursive";
    }
    if (!bytes && takes_return_address(callee)) {
        return "has a GETPC() that depends on what the C compiler inlines";
    }
    if (!g_hash_table_contains(t->callable, name)) {
        return LLVMIsDeclaration(callee)
                   ? "no input file defines and the map's calls do not list"
                   : "cannot be inlined";
    }
    return bytes && rewrite_access(t, wrapper, call, bytes, name[4] == 's')
               ? NULL
               : emit_call(t, wrapper, call, name);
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
               g_str_has_prefix(name, "llvm.prefetch") ||
               g_str_has_prefix(name, "llvm.experimental.noalias.") ||
               g_str_has_prefix(name, "llvm.dbg.")) {
        LLVMInstructionEraseFromParent(call);
    } else if (!callee) {
        wrapper_refuse(t, wrapper, call,
                       "it calls a pointer or inline assembly");
    } else if (!LLVMGetIntrinsicID(callee) && !is_call_to(call, CALL_TABLE) &&
               !is_call_to(call, CALL_LOOKUP)) {
        const char *problem = call_function(t, wrapper, call, callee);

        if (problem) {
            wrapper_refuse(t, wrapper, call, "it calls %s, which %s", name,
                           problem);
        }
    }
}

void rewrite_calls(const Translation *t, Wrapper *wrapper)
{
    FOR_INSTRUCTIONS (instruction, wrapper->function) {
        if (LLVMIsACallInst(instruction) && !wrapper->refusal) {
            rewrite_call(t, wrapper, instruction);
        }
    }
}
