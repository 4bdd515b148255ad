/* LLVM's share of the work. */
#include "compiler/llvm/lower.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Transforms/PassBuilder.h>

/*
 * Not default<O3>, which unrolls first and loses the loops. Nothing combines
 * after vectorizing: the lane graph does that with TCG's costs in mind.
 */
static const char pipeline[] =
    "function(mem2reg,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,"
    "loop-vectorize<vectorize-forced-only;interleave-forced-only>,"
    "simplifycfg,instsimplify,simplifycfg)";

void optimize_module(LLVMModuleRef module)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error;

    LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
    error = LLVMRunPasses(module, pipeline, NULL, options);
    if (error) {
        g_error("%s", LLVMGetErrorMessage(error));
    }
    LLVMDisposePassBuilderOptions(options);
}
