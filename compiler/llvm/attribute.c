/* LLVM's attributes, and those by which a function describes its parameters. */
#include "compiler/llvm/ir.h"

/* The members of ParameterUse. Each has a number for its text. */
static const char *const keys[] = { "kind", "index", "direction", "bits",
                                    "parts" };

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void set_attribute(LLVMValueRef on, LLVMAttributeIndex index, const char *name,
                   uint64_t value)
{
    (LLVMIsAFunction(on) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        on, index,
        LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(on)),
                                attribute_kind(name), value));
}

void set_text_attribute(LLVMValueRef on, LLVMAttributeIndex index,
                        const char *key, const char *text)
{
    (LLVMIsAFunction(on) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(
        on, index,
        LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(on)), key,
                                  (unsigned)strlen(key), text,
                                  (unsigned)strlen(text)));
}

void set_effects(LLVMValueRef function, CallMemory memory)
{
    if (!LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex)) {
        set_attribute(function, LLVMAttributeFunctionIndex, "memory", memory);
        set_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
        set_attribute(function, LLVMAttributeFunctionIndex, "willreturn", 0);
    }
}

void describe_parameter(LLVMValueRef function, unsigned number,
                        ParameterUse use)
{
    const unsigned values[] = { use.kind, use.index, use.direction, use.bits,
                                use.parts };

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *text = g_strdup_printf("%u", values[i]);

        set_text_attribute(function, number + 1, keys[i], text);
    }
}

ParameterUse parameter_use(LLVMValueRef function, unsigned number)
{
    unsigned values[G_N_ELEMENTS(keys)], length;

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
            function, number + 1, keys[i], (unsigned)strlen(keys[i]));

        values[i] = (unsigned)g_ascii_strtoull(
            LLVMGetStringAttributeValue(attribute, &length), NULL, 10);
    }
    return (ParameterUse){ values[0], values[1], values[2], values[3],
                           values[4] };
}
