/* Runs LLVM's passes, and tells them what to make of loops and calls. */
#include "compiler/llvm/ir.h"
#include "compiler/llvm/lower.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>

#define MAX_HINTS 3

typedef struct Hint {
    const char *name;
    unsigned bits, value; /* with no bits it has no value */
} Hint;

void run_passes_for(LLVMTargetMachineRef machine, LLVMModuleRef module,
                    const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);

    if (error) {
        g_error("%s", LLVMGetErrorMessage(error));
    }
    LLVMDisposePassBuilderOptions(options);
}

/*
 * Not default<O3>, which unrolls first and loses the loops. Nothing combines
 * after vectorizing: the lane graph does that with TCG's costs in mind.
 */
void optimize_module(LLVMModuleRef module)
{
    LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
    run_passes(module,
               "function(mem2reg,simplifycfg,early-cse,instcombine<no-verify-"
               "fixpoint>,"
               "loop-vectorize<vectorize-forced-only;interleave-forced-only>,"
               "simplifycfg,instsimplify,simplifycfg)");
}

/* A loop's metadata is a list that starts with itself. */
static void set_hints(LLVMValueRef branch, const Hint *hints, unsigned count)
{
    static const char kind[] = "llvm.loop";
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(branch));
    LLVMMetadataRef items[1 + MAX_HINTS] = { LLVMTemporaryMDNode(context, NULL,
                                                                 0) };

    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMIntTypeInContext(context, MAX(hints[i].bits, 1));
        LLVMMetadataRef pair[] = {
            LLVMMDStringInContext2(context, hints[i].name,
                                   strlen(hints[i].name)),
            LLVMValueAsMetadata(LLVMConstInt(type, hints[i].value, false)),
        };

        items[1 + i] =
            LLVMMDNodeInContext2(context, pair, hints[i].bits ? 2 : 1);
    }
    LLVMMetadataRef loop = LLVMMDNodeInContext2(context, items, 1 + count);

    LLVMSetMetadata(branch,
                    LLVMGetMDKindIDInContext(context, kind, sizeof(kind) - 1),
                    LLVMMetadataAsValue(context, loop));
    LLVMMetadataReplaceAllUsesWith(items[0], loop);
}

void hint_nothing(LLVMValueRef branch)
{
    set_hints(branch, NULL, 0);
}

void hint_unrolling(LLVMValueRef branch, bool is_wanted)
{
    const Hint hints[] = {
        { is_wanted ? "llvm.loop.unroll.enable" : "llvm.loop.unroll.disable", 0,
          0 },
        { "llvm.loop.unroll.runtime.disable", 0, 0 },
    };

    set_hints(branch, hints, G_N_ELEMENTS(hints));
}

void hint_vectorizing(LLVMValueRef branch, bool is_wanted, unsigned width)
{
    const Hint hints[] = {
        { "llvm.loop.vectorize.enable", 1, is_wanted },
        { "llvm.loop.vectorize.width", 32, width },
        { "llvm.loop.interleave.count", 32, 1 },
    };

    set_hints(branch, hints, G_N_ELEMENTS(hints));
}

static LLVMTypeRef widened(LLVMValueRef value, unsigned lanes)
{
    return integer_bits(value) ? LLVMVectorType(LLVMTypeOf(value), lanes)
                               : LLVMTypeOf(value);
}

/* It has the attributes of the scalar form. */
static void declare_vector(LLVMValueRef call, const char *name, unsigned lanes)
{
    LLVMValueRef scalar = LLVMGetCalledValue(call);
    LLVMTypeRef types[LLVMGetNumArgOperands(call)];
    LLVMAttributeRef attributes[LLVMGetAttributeCountAtIndex(
        scalar, LLVMAttributeFunctionIndex)];

    for (unsigned i = 0; i < G_N_ELEMENTS(types); i++) {
        types[i] = widened(LLVMGetOperand(call, i), lanes);
    }
    LLVMValueRef vector =
        LLVMAddFunction(LLVMGetGlobalParent(scalar), name,
                        LLVMFunctionType(widened(call, lanes), types,
                                         G_N_ELEMENTS(types), false));

    LLVMGetAttributesAtIndex(scalar, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < G_N_ELEMENTS(attributes); i++) {
        LLVMAddAttributeAtIndex(vector, LLVMAttributeFunctionIndex,
                                attributes[i]);
    }
}

void offer_vectors(LLVMValueRef call, unsigned fewest, unsigned most)
{
    LLVMValueRef scalar = LLVMGetCalledValue(call);
    g_autoptr(GString) variants = g_string_new(NULL);

    for (unsigned lanes = fewest; lanes <= most; lanes *= 2) {
        g_autofree char *name =
            g_strdup_printf("%s.x%u", name_of(scalar), lanes);

        if (!LLVMGetNamedFunction(LLVMGetGlobalParent(scalar), name)) {
            declare_vector(call, name, lanes);
        }
        g_string_append_printf(variants, "%s_ZGV_LLVM_N%u%.*s_%s(%s)",
                               variants->len ? "," : "", lanes,
                               (int)LLVMGetNumArgOperands(call), "vvvvvvvv",
                               name_of(scalar), name);
    }
    set_text_attribute(call, LLVMAttributeFunctionIndex,
                       "vector-function-abi-variant", variants->str);
}
