/* From a form of the typed model to LLVM IR, and through LLVM's optimizer. */
#pragma once

#include "compiler/strips/strips.h"

#include <llvm-c/Types.h>

#define MAX_SELECTORS 12
/* A wider mode is passed as a field is, and gets no variant for each value. */
#define MAX_SELECTOR_BITS 4
/* Of a form, with its loops unrolled. It bounds the time that LLVM takes. */
#define MAX_OPERATIONS 100000
/* What a loop or a branch counts as. */
#define BRANCH_OPERATIONS 100

/* A mode, or else a field, that gets an emitter for each of its values. */
typedef struct Selector {
    const Symbol *mode;
    const Operand *field;
    int64_t least, most;
    int64_t value;
} Selector;

typedef struct Variant {
    Selector selectors[MAX_SELECTORS];
    unsigned count;
    bool rolls_loops;       /* for code that would otherwise outgrow TCG */
    const Strips *strips;   /* of a scalable instruction; else NULL */
    const Storage *stopped; /* of a step that must not fault; else NULL */
} Variant;

/* What became of a loop. */
typedef struct LoopNote {
    const Stmt *loop;
    const char *scalar_because; /* NULL if it was left to the vectorizer */
} LoopNote;

typedef struct Lowered {
    /* NULL if it is too long, or if `wanted` must get a value first. */
    LLVMModuleRef module;
    bool is_too_long;
    Selector wanted;
    const LoopNote *loops;
    unsigned loop_count;
    const GPtrArray *scalable_loops; /* as the runtime numbers them */
} Lowered;

Lowered lower_form(Arena *arena, LLVMContextRef context, const Isa *isa,
                   const Form *form, const Variant *variant);

/* Runs LLVM's optimizer and loop vectorizer. */
void optimize_module(LLVMModuleRef module);
