/* Wrappers: functions that take operands and call a helper with them. */
#include "compiler/helpers/helpers.h"

static void open_body(const Translation *t, LLVMValueRef function)
{
    LLVMPositionBuilderAtEnd(
        t->builder, LLVMAppendBasicBlockInContext(t->context, function, ""));
    LLVMSetCurrentDebugLocation2(t->builder, NULL);
}

/* memcpy, memmove and memset, also as _FORTIFY_SOURCE spells them. */
static void define_block_move(const Translation *t, LLVMValueRef function,
                              bool is_fill)
{
    LLVMValueRef p[4];

    if (LLVMCountParams(function) < 3 ||
        LLVMCountParams(function) > G_N_ELEMENTS(p)) {
        return;
    }
    LLVMGetParams(function, p);
    if (!is_pointer(p[0]) ||
        LLVMTypeOf(p[2]) != LLVMInt64TypeInContext(t->context) ||
        LLVMTypeOf(p[1]) !=
            (is_fill ? LLVMInt32TypeInContext(t->context) : LLVMTypeOf(p[0])) ||
        LLVMGetReturnType(LLVMGlobalGetValueType(function)) !=
            LLVMTypeOf(p[0])) {
        return;
    }
    open_body(t, function);
    if (is_fill) {
        LLVMBuildMemSet(t->builder, p[0],
                        LLVMBuildTrunc(t->builder, p[1],
                                       LLVMInt8TypeInContext(t->context), ""),
                        p[2], 1);
    } else {
        LLVMBuildMemMove(t->builder, p[0], 1, p[1], 1, p[2]);
    }
    LLVMBuildRet(t->builder, p[0]);
}

/* Gives a body to a function of libc or GLib whose meaning is known. */
static void define_if_known(const Translation *t, LLVMValueRef function)
{
    static const char *const assertions[] = { "__assert_fail",
                                              "g_assertion_message_expr",
                                              NULL };
    static const char *const fills[] = { "memset", "__memset_chk", NULL };
    static const char *const copies[] = { "memcpy", "__memcpy_chk", "memmove",
                                          "__memmove_chk", NULL };
    const char *name = name_of(function);

    if (g_strv_contains(assertions, name)) {
        /* It ends QEMU, so nothing can depend on what follows it. */
        open_body(t, function);
        LLVMBuildUnreachable(t->builder);
    } else if (g_strv_contains(fills, name) || g_strv_contains(copies, name)) {
        define_block_move(t, function, g_strv_contains(fills, name));
    }
}

static bool is_helper(const char *name)
{
    return g_str_has_prefix(name, HELPER_PREFIX);
}

static void remove_attribute(LLVMValueRef function, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                   attribute_kind(name));
}

void prepare_for_inlining(const Translation *t, LLVMModuleRef module)
{
    /* These go first: their GETPC() is their caller's, with any C compiler. */
    run_passes(module, "always-inline");
    FOR_FUNCTIONS (function, module) {
        const LLVMLinkage linkage = LLVMGetLinkage(function);
        const char *name = name_of(function);
        /* The linker may replace a weak definition. */
        const bool is_weak = linkage == LLVMWeakAnyLinkage;
        const bool is_public =
            (linkage == LLVMExternalLinkage || is_weak) && is_identifier(name);
        const bool stays_a_call = is_public && (guest_access_bytes(name) ||
                                                map_lists(t, "calls", name));

        if (stays_a_call || (is_public && is_helper(name))) {
            g_hash_table_add(t->callable, g_strdup(name));
        }
        if (LLVMIsDeclaration(function) && !stays_a_call) {
            define_if_known(t, function);
        }
        if (LLVMIsDeclaration(function) || is_weak) {
            continue;
        }
        remove_attribute(function, "noinline");
        remove_attribute(function, "optnone");
        if (!stays_a_call && !takes_return_address(function)) {
            set_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline",
                          0);
        }
        LLVMSetLinkage(function, LLVMInternalLinkage);
    }
}

bool stop_inlining_helpers(const Translation *t, LLVMModuleRef module)
{
    bool is_any_called = false;

    FOR_FUNCTIONS (function, module) {
        if (is_helper(name_of(function)) && !LLVMIsDeclaration(function) &&
            g_hash_table_contains(t->callable, name_of(function))) {
            remove_attribute(function, "alwaysinline");
            is_any_called |= LLVMGetFirstUse(function) != NULL;
        }
    }
    return is_any_called;
}

int wrapper_parameter(const Wrapper *wrapper, LLVMValueRef value)
{
    for (unsigned i = 0; i <= ENV_PARAMETER; i++) {
        if (LLVMGetParam(wrapper->function, i) == value) {
            return (int)i;
        }
    }
    return -1;
}

int wrapper_add_operand(Wrapper *wrapper, const char *name,
                        TinselHelperOperand operand)
{
    if (wrapper->operand_count == TINSEL_MAX_HELPER_OPERANDS) {
        return -1;
    }
    wrapper->operands[wrapper->operand_count] = operand;
    wrapper->operand_names[wrapper->operand_count] = name;
    return (int)wrapper->operand_count++;
}

static LLVMValueRef pass_argument(const Translation *t, Wrapper *wrapper,
                                  unsigned index, LLVMTypeRef type)
{
    const Parameter *argument = &wrapper->helper->arguments[index];
    const bool is_vector = argument->kind == TINSEL_HELPER_VECTOR;

    if (argument->kind == TINSEL_HELPER_ENV) {
        return LLVMGetParam(wrapper->function, ENV_PARAMETER);
    }
    if (argument->kind == TINSEL_HELPER_EQUALS) {
        return LLVMConstInt(type, (uint64_t)wrapper->values[index], true);
    }
    const unsigned operand = (unsigned)wrapper_add_operand(
        wrapper, argument->name,
        (TinselHelperOperand){ argument->kind, is_vector ? 0 : DIRECTION_IN,
                               (uint16_t)argument->bytes, (uint8_t)index, 0 });
    LLVMValueRef pointer = LLVMGetParam(wrapper->function, operand);

    set_attribute(wrapper->function, operand + 1, "dereferenceable",
                  argument->bytes);
    set_attribute(wrapper->function, operand + 1, "align", OPERAND_ALIGNMENT);
    if (is_vector && wrapper->is_in_order) {
        LLVMRemoveEnumAttributeAtIndex(wrapper->function, operand + 1,
                                       attribute_kind("noalias"));
    }
    return is_vector ? pointer : LLVMBuildLoad2(t->builder, type, pointer, "");
}

void wrapper_build(const Translation *t, LLVMModuleRef module, Wrapper *wrapper)
{
    const Helper *helper = wrapper->helper;
    g_autofree char *name = g_strconcat(HELPER_PREFIX, helper->name, NULL);
    g_autofree char *own_name = g_strconcat(WRAPPER_PREFIX, helper->name, NULL);
    LLVMValueRef callee = LLVMGetNamedFunction(module, name);
    LLVMValueRef arguments[HELPER_MAX_ARGUMENTS];
    LLVMTypeRef types[ENV_PARAMETER + 1];

    for (unsigned i = 0; i <= ENV_PARAMETER; i++) {
        types[i] = LLVMPointerTypeInContext(t->context, 0);
    }
    wrapper->function =
        LLVMAddFunction(module, own_name,
                        LLVMFunctionType(LLVMVoidTypeInContext(t->context),
                                         types, ENV_PARAMETER + 1, false));
    /* In order, callees and faults see env too, so it is not `noalias`. */
    for (unsigned i = 0; i < ENV_PARAMETER + (wrapper->is_in_order ? 0U : 1U);
         i++) {
        set_attribute(wrapper->function, i + 1, "noalias", 0);
    }
    wrapper->operand_count = wrapper->callee_count = wrapper->in_place = 0;
    wrapper->mmu_index = -1;
    wrapper->refusal = NULL;
    open_body(t, wrapper->function);
    if (helper->result_bytes) {
        wrapper_add_operand(
            wrapper, "result",
            (TinselHelperOperand){ TINSEL_HELPER_RESULT, DIRECTION_OUT,
                                   (uint16_t)helper->result_bytes, 0, 0 });
    }
    for (unsigned i = 0; i < helper->argument_count; i++) {
        arguments[i] =
            pass_argument(t, wrapper, i, LLVMTypeOf(LLVMGetParam(callee, i)));
    }
    LLVMValueRef result =
        LLVMBuildCall2(t->builder, LLVMGlobalGetValueType(callee), callee,
                       arguments, helper->argument_count, "");

    set_attribute(result, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMSetInstructionCallConv(result, LLVMGetFunctionCallConv(callee));
    if (helper->result_bytes) {
        LLVMBuildStore(t->builder, result, LLVMGetParam(wrapper->function, 0));
    }
    LLVMBuildRetVoid(t->builder);
}

void wrapper_describe_parameters(const Wrapper *wrapper)
{
    LLVMValueRef function = wrapper->function;

    set_text_attribute(function, LLVMAttributeFunctionIndex, ATTRIBUTE_FROM_C,
                       "1");
    for (unsigned i = 0; i <= ENV_PARAMETER; i++) {
        const TinselHelperOperand operand =
            i < wrapper->operand_count
                ? wrapper->operands[i]
                : (TinselHelperOperand){ TINSEL_HELPER_SCALAR, .bytes = 8 };

        describe_parameter(
            function, i,
            (ParameterUse){
                operand.kind == TINSEL_HELPER_VECTOR ? PARAMETER_VECTOR
                                                     : PARAMETER_SCALAR,
                i, wrapper->in_place >> i & 1 ? 0 : operand.direction,
                operand.bytes * 8U, 1 });
    }
}
