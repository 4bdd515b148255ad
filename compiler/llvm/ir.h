/* What all who write, optimize or read LLVM IR need beyond LLVM's C API. */
#pragma once

#include "compiler/llvm/interface.h"
#include "compiler/llvm/operation.h"

#include <llvm-c/TargetMachine.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared */
#define FOR_FUNCTIONS(function, module)                                        \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;       \
         function = LLVMGetNextFunction(function))
#define FOR_BLOCKS(block, function)                                            \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;    \
         block = LLVMGetNextBasicBlock(block))
/* The body may erase the instruction. What it adds beside it is not visited. */
#define FOR_INSTRUCTIONS(i, function)                                          \
    for (LLVMValueRef i = first_instruction(function), i##_next;               \
         i && (i##_next = next_instruction(i), true); i = i##_next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* ir.c: looking at values. */
LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);
const char *name_of(LLVMValueRef value);
/* The lanes of a vector, or 0 for a value of another type. */
unsigned vector_size(LLVMValueRef value);
LLVMTypeRef lane_type(LLVMValueRef value);
/* The width of an integer, or 0 for a value of another type. */
unsigned integer_bits(LLVMValueRef value);
bool is_pointer(LLVMValueRef value);
/* Whether it is a constant integer of up to 64 bits. */
bool is_small(LLVMValueRef value);
/* Whether it is an instruction or a constant expression of that kind. */
bool is_op(LLVMValueRef value, LLVMOpcode opcode);
/* The callee's name may go on with `.` and anything. */
bool is_call_to(LLVMValueRef value, const char *name);
/* The pointer without its offsets. */
LLVMValueRef root_of(LLVMValueRef pointer);

/* An index of a getelementptr adds fixed + index * scale. */
typedef struct OffsetStep {
    int64_t fixed, scale;
} OffsetStep;

/* Moves `type` on to what operand `index` of `pointer` selects. */
OffsetStep offset_step(LLVMTargetDataRef layout, LLVMTypeRef *type,
                       LLVMValueRef pointer, unsigned index);

/* ir.c: building. Loads and stores take any alignment. */
LLVMValueRef load(LLVMBuilderRef builder, LLVMTypeRef type,
                  LLVMValueRef pointer);
void store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer);
LLVMValueRef constant_vector(LLVMTypeRef lane, const int64_t *values,
                             unsigned count);
/* `b` may be NULL. */
LLVMValueRef shuffle(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b,
                     const int64_t *picks, unsigned count);
/* Declares the function if the module does not have it. */
LLVMValueRef call_named(LLVMBuilderRef builder, const char *name,
                        LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count);
#define ARGUMENTS(...)                                                         \
    (LLVMValueRef[]){ __VA_ARGS__ },                                           \
        sizeof((LLVMValueRef[]){ __VA_ARGS__ }) / sizeof(LLVMValueRef)

/* attribute.c */
unsigned attribute_kind(const char *name);
/* On a function or a call. `index` counts parameters from 1. */
void set_attribute(LLVMValueRef on, LLVMAttributeIndex index, const char *name,
                   uint64_t value);
void set_text_attribute(LLVMValueRef on, LLVMAttributeIndex index,
                        const char *key, const char *text);
void describe_parameter(LLVMValueRef function, unsigned number,
                        ParameterUse use);
ParameterUse parameter_use(LLVMValueRef function, unsigned number);

/* LLVM's encoding of the `memory` attribute. */
typedef enum CallMemory {
    MEMORY_NONE = 0,
    MEMORY_READS_ARGUMENTS = 1,
    MEMORY_EFFECT = 12,
} CallMemory;

/* Says that the function always returns, and what it does to memory. */
void set_effects(LLVMValueRef function, CallMemory memory);

/* optimize.c */

/* LLVM ignores a request for more. */
#define MAX_VECTOR_WIDTH 64

void run_passes_for(LLVMTargetMachineRef machine, LLVMModuleRef module,
                    const char *passes);
#define run_passes(module, passes) run_passes_for(NULL, module, passes)
/* Each replaces the hints of the loop that the branch closes. */
void hint_nothing(LLVMValueRef branch);
void hint_unrolling(LLVMValueRef branch, bool is_wanted);
void hint_vectorizing(LLVMValueRef branch, bool is_wanted, unsigned width);
/* Gives the callee a vector form for each power of two in a span of widths. */
void offer_vectors(LLVMValueRef call, unsigned fewest, unsigned most);
