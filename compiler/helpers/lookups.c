/*
 * Turns a load from a read-only table, at an index that depends on the data,
 * into a call that stands for a lookup. The vectorizer widens such a call
 * whole, where it would split a load into one for each lane.
 */
#include "compiler/helpers/helpers.h"

#include "compiler/graph/read.h"
#include "compiler/llvm/interface.h"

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
            !(is_offset(user) && is_only_read(user))) {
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

static void make_pure(const Translation *t, LLVMValueRef function)
{
    static const char *const attributes[] = { "memory", "nounwind",
                                              "willreturn", "speculatable" };

    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        set_attribute(t, function, LLVMAttributeFunctionIndex, attributes[i],
                      0);
    }
}

/* Declares the lookup for each width that the vectorizer may be given. */
static void offer_vectors(const Translation *t, LLVMValueRef call)
{
    static const char key[] = "vector-function-abi-variant";
    LLVMValueRef scalar = LLVMGetCalledValue(call);
    LLVMModuleRef module = LLVMGetGlobalParent(scalar);
    g_autoptr(GString) variants = g_string_new(NULL);

    make_pure(t, scalar);
    for (unsigned lanes = MIN_WIDTH; lanes <= MAX_WIDTH; lanes *= 2) {
        g_autofree char *name =
            g_strdup_printf("%s.x%u", name_of(scalar), lanes);
        LLVMTypeRef word =
            LLVMVectorType(LLVMInt32TypeInContext(t->context), lanes);
        LLVMTypeRef type =
            LLVMFunctionType(LLVMVectorType(LLVMTypeOf(call), lanes),
                             (LLVMTypeRef[]){ word, word }, 2, false);

        if (!LLVMGetNamedFunction(module, name)) {
            make_pure(t, LLVMAddFunction(module, name, type));
        }
        g_string_append_printf(variants, "%s_ZGV_LLVM_N%uvv_%s(%s)",
                               variants->len ? "," : "", lanes, name_of(scalar),
                               name);
    }
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(t->context, key, sizeof(key) - 1,
                                  variants->str, (unsigned)variants->len));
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
    /* It may now run where C's load would not, so the index must be in range.
     */
    LLVMValueRef index[] = {
        LLVMBuildTrunc(
            builder,
            LLVMBuildLShr(builder, pointer.offset,
                          integer_of(t, 64, g_bit_storage(bytes) - 1), ""),
            i32, ""),
        integer_of(t, 32, count - 1),
    };
    LLVMValueRef arguments[] = { pointer.root,
                                 integer_of(t, 32, count * bytes) };
    LLVMValueRef inside =
        count & (count - 1)
            ? call_named(builder, "llvm.umin.i32", i32, index, 2)
            : LLVMBuildAnd(builder, index[0], index[1], "");

    position_at_start(t, wrapper->function);
    arguments[0] = call_named(builder, CALL_TABLE, i32, arguments, 2);
    arguments[1] = inside;
    LLVMPositionBuilderBefore(builder, load);

    LLVMValueRef call =
        call_named(builder, name, LLVMTypeOf(load), arguments, 2);

    offer_vectors(t, call);
    replace_instruction(load, call);
}

void introduce_lookups(const Translation *t, const Wrapper *wrapper)
{
    g_autoptr(GPtrArray) instructions = instructions_of(wrapper->function);
    g_autoptr(GPtrArray) loads = g_ptr_array_new();

    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef load = LLVMIsALoadInst(instructions->pdata[i]);

        if (load && !LLVMGetVolatile(load) &&
            LLVMGetOrdering(load) == LLVMAtomicOrderingNotAtomic &&
            integer_bits(load) && needs_lookup(wrapper, load)) {
            g_ptr_array_add(loads, load);
        }
    }
    for (unsigned i = 0; i < loads->len; i++) {
        const unsigned bits = integer_bits(loads->pdata[i]);

        if ((bits == 8 || bits == 16 || bits == 32) &&
            LLVMGetAlignment(loads->pdata[i]) >= bits / 8) {
            rewrite_load(t, wrapper, loads->pdata[i], bits / 8);
        }
    }
}
