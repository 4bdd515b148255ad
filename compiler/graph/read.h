/* From optimized LLVM IR to the lane graph. */
#ifndef TINSEL_COMPILER_GRAPH_READ_H
#define TINSEL_COMPILER_GRAPH_READ_H

#include "compiler/graph/graph.h"

#include <llvm-c/Types.h>

/* Gives NULL, or why the function cannot be translated. */
const char *graph_read(Graph *graph, LLVMValueRef function);

#endif
