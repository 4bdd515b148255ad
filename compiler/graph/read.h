/* From optimized LLVM IR to the lane graph. */
#pragma once

#include "compiler/graph/graph.h"

#include <llvm-c/Types.h>

/* Gives NULL, or why the function cannot be translated. */
const char *graph_read(Graph *graph, LLVMValueRef function);
