/* From optimized LLVM IR to the lane graph. */
#pragma once

#include "compiler/graph/graph.h"

#include <llvm-c/Target.h>

/* Gives NULL, or why the function cannot be translated. */
const char *graph_read(Graph *graph, LLVMValueRef function);

/* read-call.c */
bool is_call_to(LLVMValueRef instruction, const char *name);

/* read-memory.c. An index of a getelementptr adds fixed + index * scale. */
typedef struct OffsetStep {
    int64_t fixed, scale;
} OffsetStep;

bool is_offset(LLVMValueRef pointer);
/* Moves `type` on to what operand `index` of `pointer` selects. */
OffsetStep offset_step(LLVMTargetDataRef layout, LLVMTypeRef *type,
                       LLVMValueRef pointer, unsigned index);
