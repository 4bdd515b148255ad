/* Wrappers: functions that take operands and call a helper with them. */
#include "compiler/helpers/helpers.h"

#include "compiler/llvm/interface.h"

#include <string.h>

static unsigned kind_of(const char *attribute)
{
    return LLVMGetEnumAttributeKindForName(attribute, strlen(attribute));
}

static void add_attribute(const Translation *t, LLVMValueRef function,
                          LLVMAttributeIndex index, const char *name,
                          uint64_t value)
{
    LLVMAddAttributeAtIndex(
        function, index,
        LLVMCreateEnumAttribute(t->context, kind_of(name), value));
}

/* A failed assertion ends QEMU, so nothing can depend on what follows it. */
static bool reports_assertion(LLVMValueRef function)
{
    return g_str_equal(name_of(function), "__assert_fail") ||
           g_str_equal(name_of(function), "g_assertion_message_expr");
}

void prepare_for_inlining(const Translation *t, LLVMModuleRef module)
{
    static const char *const obstacles[] = { "noinline", "optnone" };

    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        const LLVMLinkage linkage = LLVMGetLinkage(function);

        if (LLVMIsDeclaration(function) && reports_assertion(function)) {
            LLVMPositionBuilderAtEnd(t->builder, LLVMAppendBasicBlockInContext(
                                                     t->context, function, ""));
            LLVMBuildUnreachable(t->builder);
        }
        /* The linker may replace a weak definition. */
        if (LLVMIsDeclaration(function) || linkage == LLVMWeakAnyLinkage) {
            continue;
        }
        for (unsigned i = 0; i < G_N_ELEMENTS(obstacles); i++) {
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                           kind_of(obstacles[i]));
        }
        add_attribute(t, function, LLVMAttributeFunctionIndex, "alwaysinline",
                      0);
        LLVMSetLinkage(function, LLVMInternalLinkage);
    }
}

int wrapper_add_operand(Wrapper *wrapper, const char *name,
                        TinselHelperOperand operand)
{
    if (wrapper->operand_count == MAX_OPERANDS) {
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
    const bool is_vector = argument->role == ROLE_VECTOR;

    if (argument->role == ROLE_ENV) {
        return LLVMGetParam(wrapper->function, ENV_PARAMETER);
    }
    if (argument->role == ROLE_IMMEDIATE) {
        return LLVMConstInt(type, (uint64_t)wrapper->values[index], true);
    }
    const unsigned operand = (unsigned)wrapper_add_operand(
        wrapper, argument->name,
        (TinselHelperOperand){ is_vector ? TINSEL_HELPER_VECTOR
                                         : TINSEL_HELPER_SCALAR,
                               is_vector ? 0 : DIRECTION_IN,
                               (uint16_t)argument->bytes, (uint8_t)index, 0 });
    LLVMValueRef pointer = LLVMGetParam(wrapper->function, operand);

    add_attribute(t, wrapper->function, operand + 1, "dereferenceable",
                  argument->bytes);
    add_attribute(t, wrapper->function, operand + 1, "align", 8);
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
    for (unsigned i = 0; i <= ENV_PARAMETER; i++) {
        add_attribute(t, wrapper->function, i + 1, "noalias", 0);
    }
    wrapper->operand_count = 0;
    wrapper->mmu_index = -1;
    wrapper->refusal = NULL;
    LLVMPositionBuilderAtEnd(
        t->builder,
        LLVMAppendBasicBlockInContext(t->context, wrapper->function, ""));
    LLVMSetCurrentDebugLocation2(t->builder, NULL);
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

    LLVMSetInstructionCallConv(result, LLVMGetFunctionCallConv(callee));
    if (helper->result_bytes) {
        LLVMBuildStore(t->builder, result, LLVMGetParam(wrapper->function, 0));
    }
    LLVMBuildRetVoid(t->builder);
}

void wrapper_describe_parameters(const Translation *t, const Wrapper *wrapper)
{
    for (unsigned i = 0; i <= ENV_PARAMETER; i++) {
        const TinselHelperOperand operand =
            i < wrapper->operand_count
                ? wrapper->operands[i]
                : (TinselHelperOperand){ TINSEL_HELPER_SCALAR, .bytes = 8 };
        const struct {
            const char *key;
            unsigned value;
        } attributes[] = {
            { ATTRIBUTE_KIND, operand.kind == TINSEL_HELPER_VECTOR
                                  ? PARAMETER_VECTOR
                                  : PARAMETER_SCALAR },
            { ATTRIBUTE_INDEX, i },
            { ATTRIBUTE_DIRECTION, operand.direction },
            { ATTRIBUTE_BITS, operand.bytes * 8U },
            { ATTRIBUTE_PARTS, 1 },
        };

        for (unsigned k = 0; k < G_N_ELEMENTS(attributes); k++) {
            g_autofree char *text = g_strdup_printf("%u", attributes[k].value);

            LLVMAddAttributeAtIndex(
                wrapper->function, i + 1,
                LLVMCreateStringAttribute(t->context, attributes[k].key,
                                          (unsigned)strlen(attributes[k].key),
                                          text, (unsigned)strlen(text)));
        }
    }
}
