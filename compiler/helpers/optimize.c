/* LLVM's passes for helpers, and what each loop needs of them. */
#include "compiler/helpers/helpers.h"

#define MAX_UNROLLED 256

#define TIDY "simplifycfg,early-cse<memssa>,instsimplify"
/* LLVM bounds the size of the result, unless the hint is unroll.full. */
#define UNROLL "loop(loop-unroll-full),sroa," TIDY

/* Gives its hints to a loop that runs so often, or 0 times if unknown. */
typedef void MarkLoop(LLVMValueRef branch, uint64_t trips);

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

static void unroll_any(LLVMValueRef branch, uint64_t trips)
{
    hint_unrolling(branch, trips <= MAX_UNROLLED);
}

static void unroll_short(LLVMValueRef branch, uint64_t trips)
{
    if (trips) {
        hint_unrolling(branch, trips < MIN_WIDTH);
    } else {
        hint_nothing(branch);
    }
}

static void vectorize(LLVMValueRef branch, uint64_t trips)
{
    const unsigned width = (unsigned)MIN(trips & -trips, MAX_VECTOR_WIDTH);

    hint_vectorizing(branch, width >= MIN_WIDTH, MAX(width, 1));
}

/* A branch to an earlier block is likely to close a loop. */
static void mark_loops(LLVMModuleRef module, MarkLoop *mark)
{
    FOR_FUNCTIONS (function, module) {
        g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);

        FOR_BLOCKS (block, function) {
            LLVMValueRef end = LLVMGetBasicBlockTerminator(block);

            g_hash_table_add(earlier, block);
            for (unsigned i = 0;
                 LLVMIsABranchInst(end) && i < LLVMGetNumSuccessors(end); i++) {
                if (g_hash_table_contains(earlier, LLVMGetSuccessor(end, i))) {
                    mark(end, likely_trips(end));
                }
            }
        }
    }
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
    FOR_FUNCTIONS (function, module) {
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
    FOR_FUNCTIONS (function, module) {
        FOR_BLOCKS (block, function) {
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
