/* Runs LLVM's passes, and tells its vectorizer and unroller what each loop
 * needs. */
#include "compiler/helpers/helpers.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#define MAX_UNROLLED 256

#define TIDY "simplifycfg,early-cse<memssa>,instsimplify"
/* LLVM bounds the size of the result, unless the hint is unroll.full. */
#define UNROLL "loop(loop-unroll-full),sroa," TIDY

/* Gives the hints for a loop that runs so often, or 0 times if unknown. */
typedef unsigned ChooseHints(LLVMContextRef context, uint64_t trips,
                             LLVMMetadataRef *hints);

static void run_passes(LLVMModuleRef module, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module, passes, NULL, options);

    if (error) {
        g_error("%s", LLVMGetErrorMessage(error));
    }
    LLVMDisposePassBuilderOptions(options);
}

/* Takes the loop to count from zero. If it does not, only a hint is wrong. */
static uint64_t likely_trips(LLVMValueRef branch)
{
    LLVMValueRef test = LLVMIsConditional(branch)
                            ? LLVMIsAICmpInst(LLVMGetCondition(branch))
                            : NULL;
    LLVMValueRef next = test ? LLVMGetOperand(test, 0) : NULL;

    if (!test || !is_small(LLVMGetOperand(test, 1)) ||
        LLVMGetInstructionOpcode(next) != LLVMAdd ||
        !is_small(LLVMGetOperand(next, 1))) {
        return 0;
    }
    return LLVMConstIntGetZExtValue(LLVMGetOperand(test, 1)) /
           MAX(LLVMConstIntGetZExtValue(LLVMGetOperand(next, 1)), 1);
}

/* A hint with no `bits` has no value. */
static LLVMMetadataRef hint(LLVMContextRef context, const char *name,
                            unsigned bits, uint64_t value)
{
    g_autofree char *key = g_strconcat("llvm.loop.", name, NULL);
    LLVMMetadataRef items[] = {
        LLVMMDStringInContext2(context, key, strlen(key)),
        bits ? LLVMValueAsMetadata(LLVMConstInt(
                   LLVMIntTypeInContext(context, bits), value, false))
             : NULL,
    };

    return LLVMMDNodeInContext2(context, items, bits ? 2 : 1);
}

static unsigned unroll_if(LLVMContextRef context, bool is_wanted,
                          LLVMMetadataRef *hints)
{
    hints[0] =
        hint(context, is_wanted ? "unroll.enable" : "unroll.disable", 0, 0);
    hints[1] = hint(context, "unroll.runtime.disable", 0, 0);
    return 2;
}

static unsigned unroll_any(LLVMContextRef context, uint64_t trips,
                           LLVMMetadataRef *hints)
{
    return unroll_if(context, trips <= MAX_UNROLLED, hints);
}

static unsigned unroll_short(LLVMContextRef context, uint64_t trips,
                             LLVMMetadataRef *hints)
{
    return trips ? unroll_if(context, trips < MIN_WIDTH, hints) : 0;
}

static unsigned vectorize(LLVMContextRef context, uint64_t trips,
                          LLVMMetadataRef *hints)
{
    const uint64_t width = MIN(trips & -trips, MAX_WIDTH);

    hints[0] = hint(context, "vectorize.enable", 1, width >= MIN_WIDTH);
    hints[1] = hint(context, "vectorize.width", 32, MAX(width, 1));
    hints[2] = hint(context, "interleave.count", 32, 1);
    return 3;
}

static void mark_loop(LLVMContextRef context, LLVMValueRef branch,
                      ChooseHints *choose)
{
    LLVMMetadataRef items[4] = { LLVMTemporaryMDNode(context, NULL, 0) };
    const unsigned count = choose(context, likely_trips(branch), items + 1);
    LLVMMetadataRef loop = LLVMMDNodeInContext2(context, items, count + 1);

    LLVMSetMetadata(
        branch,
        LLVMGetMDKindIDInContext(context, "llvm.loop", sizeof "llvm.loop" - 1),
        LLVMMetadataAsValue(context, loop));
    LLVMMetadataReplaceAllUsesWith(items[0], loop);
}

/* A branch to an earlier block is likely to close a loop. */
static void mark_loops(LLVMModuleRef module, ChooseHints *choose)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);

        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block)) {
            LLVMValueRef end = LLVMGetBasicBlockTerminator(block);

            g_hash_table_add(earlier, block);
            for (unsigned i = 0;
                 LLVMIsABranchInst(end) && i < LLVMGetNumSuccessors(end); i++) {
                if (g_hash_table_contains(earlier, LLVMGetSuccessor(end, i))) {
                    mark_loop(LLVMGetModuleContext(module), end, choose);
                }
            }
        }
    }
}

void inline_marked(LLVMModuleRef module)
{
    run_passes(module, "always-inline");
}

/*
 * Instcombine comes last or not at all: it merges the loads in two arms into
 * one through a choice of pointers, which the vectorizer and the lane graph
 * cannot take.
 */
void optimize_wrappers(const Translation *t, LLVMModuleRef module,
                       const GPtrArray *wrappers, Loops loops)
{
    run_passes(module,
               "globaldce,function(sroa,simplifycfg),always-inline,"
               "globaldce,function(lower-expect,"
               "lower-constant-intrinsics,sroa,sccp," TIDY ",adce," TIDY ")");
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        rewrite_idioms(t->builder, function);
    }
    run_passes(module, "function(adce,loop-mssa(loop-rotate,licm),"
                       "loop(indvars,loop-deletion)," TIDY ")");
    mark_loops(module, unroll_short);
    run_passes(module, "function(" UNROLL ",dse)");
    if (loops == LOOPS_VECTORIZE) {
        for (unsigned i = 0; i < wrappers->len; i++) {
            introduce_lookups(t, wrappers->pdata[i]);
        }
        run_passes(module, "function(adce," TIDY ")");
        mark_loops(module, vectorize);
        run_passes(module, "function(loop-vectorize<vectorize-forced-only;"
                           "interleave-forced-only>," TIDY ")");
    }
    if (loops != LOOPS_KEEP) {
        mark_loops(module, unroll_any);
        run_passes(module, "function(" UNROLL
                           ",dse,instcombine<no-verify-fixpoint>,simplifycfg)");
    }
    run_passes(module, "function(scalarize-masked-mem-intrin,adce)");
}

/* Gives each wrapper a single return, as the lane graph needs. */
void finish_wrappers(LLVMBuilderRef builder, LLVMModuleRef module)
{
    run_passes(module, "function(sroa,adce,simplifycfg,instsimplify)");
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block)) {
            LLVMValueRef end = LLVMGetBasicBlockTerminator(block);

            if (LLVMIsAUnreachableInst(end) &&
                g_str_has_prefix(name_of(function), WRAPPER_PREFIX)) {
                LLVMPositionBuilderBefore(builder, end);
                LLVMBuildRetVoid(builder);
                LLVMInstructionEraseFromParent(end);
            }
        }
    }
    run_passes(module, "function(mergereturn)");
}
