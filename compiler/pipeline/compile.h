/* The pipeline from a form to its emitters. */
#pragma once

#include "compiler/emit/emitter.h"

/* What `tinsel explain` sees of one variant. Texts last for the call. */
typedef struct Stages {
    const Variant *variant;
    const Lowered *lowered;
    const char *before, *after, *graph, *fragments;
    const Emitter *emitter;
} Stages;

typedef void StageWatcher(const Stages *stages, void *data);

/* One thread's share of the work. Its arena holds the results. */
typedef struct Compiler {
    const Isa *isa;
    Arena *arena;
    LLVMContextRef context;
    Native *native;       /* or NULL */
    GHashTable *emitters; /* by the text of their LLVM IR */
    bool verifies;        /* each stage's result, as TINSEL_VERIFY asks */
    const Form *form;     /* the latest, or NULL */
    StageWatcher *watch;
    void *watch_data;
} Compiler;

Compiler compiler_new(const Isa *isa, bool makes_fragments);
void compiler_clear(Compiler *compiler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiler, compiler_clear)

/* The stages after the lane graph. The emitter may hold only a refusal. */
const Emitter *compile_graph(const Compiler *compiler, Graph *graph);
Code compile_form(Compiler *compiler, const Form *form);
/* Reports an error if some variant has no emitter. */
bool check_code(const Form *form, const Code *code);
