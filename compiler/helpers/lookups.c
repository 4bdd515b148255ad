/*
 * Turns a load from a read-only table, at an index that depends on the data,
 * into a call that stands for a lookup. The vectorizer widens such a call
 * whole, where it would split a load into one for each lane.
 */
#include "compiler/helpers/helpers.h"

#define MAX_TABLE_BYTES 1024

/* What an offset is computed from. */
typedef struct Sources {
    bool has_counter, has_argument, has_data, has_mask;
} Sources;

static void find_sources(const Wrapper *wrapper, LLVMValueRef value,
                         Sources *sources, GHashTable *seen)
{
    if (!LLVMIsAInstruction(value) || !g_hash_table_add(seen, value)) {
        return;
    }
    if (LLVMIsAPHINode(value)) {
        sources->has_counter = true;
    } else if (LLVMIsALoadInst(value)) {
        const int parameter =
            wrapper_parameter(wrapper, LLVMGetOperand(value, 0));
        const bool is_argument =
            parameter >= 0 && parameter != ENV_PARAMETER &&
            wrapper->operands[parameter].kind == TINSEL_HELPER_SCALAR;

        sources->has_argument |= is_argument;
        sources->has_data |= !is_argument;
    } else {
        sources->has_mask |= LLVMGetInstructionOpcode(value) == LLVMAnd;
        for (int i = 0; i < LLVMGetNumOperands(value); i++) {
            find_sources(wrapper, LLVMGetOperand(value, (unsigned)i), sources,
                         seen);
        }
    }
}

static bool is_whole_loop(LLVMBasicBlockRef block)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);

    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
        if (LLVMGetSuccessor(end, i) == block) {
            return true;
        }
    }
    return false;
}

/*
 * Whether it needs a lookup. An index of `counter + argument` does not, as that
 * reads consecutive elements, unless it wraps or the load has a condition.
 */
static bool needs_lookup(const Wrapper *wrapper, LLVMValueRef load)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Sources sources = { false };

    find_sources(wrapper, LLVMGetOperand(load, 0), &sources, seen);
    return sources.has_data ||
           (sources.has_counter && sources.has_argument &&
            (sources.has_mask ||
             !is_whole_loop(LLVMGetInstructionParent(load))));
}

static bool is_only_read(LLVMValueRef pointer)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);

        if (!LLVMIsALoadInst(user) && !is_call_to(user, CALL_TABLE) &&
            !(is_op(user, LLVMGetElementPtr) && is_only_read(user))) {
            return false;
        }
    }
    return true;
}

/* 0 unless `root` is a table whose elements of this size are aligned. */
static uint64_t table_bytes(const Translation *t, const Wrapper *wrapper,
                            LLVMValueRef root, unsigned element_bytes)
{
    const int parameter = wrapper_parameter(wrapper, root);

    if (parameter >= 0 && parameter != ENV_PARAMETER) {
        return wrapper->operands[parameter].kind == TINSEL_HELPER_VECTOR &&
                       is_only_read(root)
                   ? wrapper->operands[parameter].bytes
                   : 0;
    }
    return is_known_table(root) && LLVMGetAlignment(root) >= element_bytes
               ? LLVMABISizeOfType(t->layout, LLVMGlobalGetValueType(root))
               : 0;
}

static void rewrite_load(const Translation *t, const Wrapper *wrapper,
                         LLVMValueRef load, unsigned bytes)
{
    LLVMBuilderRef builder = t->builder;
    LLVMTypeRef i32 = LLVMInt32TypeInContext(t->context);
    const Pointer pointer = pointer_follow(t, LLVMGetOperand(load, 0), load);
    const uint64_t count = table_bytes(t, wrapper, pointer.root, bytes) / bytes;
    g_autofree char *name = g_strdup_printf(CALL_LOOKUP ".%u", bytes * 8);

    if (count < 2 || count * bytes > MAX_TABLE_BYTES) {
        return;
    }
    /* It may now run where C's would not, so the index must be in range. */
    LLVMValueRef index =
        LLVMBuildLShr(builder, pointer.offset,
                      integer_of(t, 64, g_bit_storage(bytes) - 1), "");

    index = llvm_build_op(builder, count & (count - 1) ? OP_MIN : OP_AND, false,
                          LLVMBuildTrunc(builder, index, i32, ""),
                          integer_of(t, 32, count - 1));
    position_at_start(t, wrapper->function);

    LLVMValueRef table =
        call_named(builder, CALL_TABLE, i32,
                   ARGUMENTS(pointer.root, integer_of(t, 32, count * bytes)));

    LLVMPositionBuilderBefore(builder, load);

    LLVMValueRef call =
        call_named(builder, name, LLVMTypeOf(load), ARGUMENTS(table, index));

    set_effects(LLVMGetCalledValue(call), MEMORY_NONE);
    set_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex,
                  "speculatable", 0);
    offer_vectors(call, MIN_WIDTH, MAX_VECTOR_WIDTH);
    replace_instruction(load, call);
}

void introduce_lookups(const Translation *t, const Wrapper *wrapper)
{
    g_autoptr(GPtrArray) loads = g_ptr_array_new();

    FOR_INSTRUCTIONS (load, wrapper->function) {
        if (LLVMIsALoadInst(load) && !LLVMGetVolatile(load) &&
            LLVMGetOrdering(load) == LLVMAtomicOrderingNotAtomic &&
            integer_bits(load) && needs_lookup(wrapper, load)) {
            g_ptr_array_add(loads, load);
        }
    }
    FOR_LIST (void, load, loads) {
        const unsigned bits = integer_bits(load);

        if ((bits == 8 || bits == 16 || bits == 32) &&
            LLVMGetAlignment(load) >= bits / 8) {
            rewrite_load(t, wrapper, load, bits / 8);
        }
    }
}
