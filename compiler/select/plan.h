/* A plan: the calls that an emitter makes to the runtime, in order. */
#pragma once

#include "compiler/native/native.h"
#include "compiler/select/value.h"

#define STEP_ARGUMENTS 10

typedef enum ArgumentKind {
    ARG_NONE,
    ARG_NUMBER,
    ARG_SIZE,     /* `number` bytes, printed as a MemOp */
    ARG_VARIABLE, /* `number` */
    ARG_LABEL,    /* `number` */
    ARG_SOURCE,   /* a `place` that the step reads */
    ARG_TARGET,   /* a `place` that the step writes */
    ARG_VALUE,
    ARG_MACHINE,
} ArgumentKind;

typedef struct StatePlace {
    const Area *area; /* NULL for an argument that is left out */
    unsigned offset;
} StatePlace;

/* The members that its kind does not name are zero. */
typedef struct Argument {
    ArgumentKind kind;
    uint64_t number;
    StatePlace place;
    Value *value;
    const Machine *machine;
} Argument;

/* The TCG ops allowed for one call of the frontend's glue. */
#define GLUE_OPS 8

/*
 * Each kind of step: its name, then the members of StepInfo (function, ops,
 * ops_per_word, size_argument, arguments). Three kinds are not calls:
 *
 * REMOVED  was found to be needless; plan_tidy() leaves none.
 * DEFINE   has its value worked out here and no later.
 * LOOP     does the steps of `body` for each chunk of a vector of `bytes`.
 */
#define PLAN_STEPS(X)                                                          \
    X(REMOVED, NULL, 0, 0, 0, ARG_NONE)                                        \
    X(DEFINE, NULL, 0, 0, 0, ARG_VALUE)                                        \
    X(LOOP, NULL, 0, 0, 0, ARG_NONE)                                           \
    X(STORE, "tv_store", 0, 2, 0, ARG_TARGET, ARG_VALUE)                       \
    X(WRITE, "tv_write", 2, 0, 1, ARG_TARGET, ARG_SIZE, ARG_VALUE)             \
    X(WRITE_AT, "tv_write_at", 2, 0, 1, ARG_TARGET, ARG_SIZE, ARG_VALUE,       \
      ARG_VALUE)                                                               \
    X(RESULT, "tv_result", 1, 0, 0, ARG_NUMBER, ARG_VALUE)                     \
    X(SET_FLAG, "tv_set_flag", 0, 4, 0, ARG_NUMBER, ARG_VALUE)                 \
    X(SET, "tv_set", 1, 0, 0, ARG_VARIABLE, ARG_VALUE)                         \
    X(ENTER_LOOP, "tv_enter_loop", 0, 0, 0, ARG_LABEL)                         \
    X(LABEL, "tv_label", 1, 0, 0, ARG_LABEL)                                   \
    X(GOTO, "tv_goto", 1, 0, 0, ARG_LABEL)                                     \
    X(GOTO_IF, "tv_goto_if", 1, 0, 0, ARG_VALUE, ARG_LABEL)                    \
    X(JUMP, "tv_jump", 2, 0, 0, ARG_VALUE, ARG_VALUE)                          \
    X(CHECK, "tv_check", GLUE_OPS, 0, 0, ARG_NUMBER, ARG_VALUE)                \
    X(ARGUMENT, "tv_argument", GLUE_OPS, 0, 0, ARG_NUMBER, ARG_VALUE)          \
    X(RAISE, "tv_raise", GLUE_OPS + 4, 0, 0, ARG_NUMBER)                       \
    X(FENCE, "tv_fence", 1, 0, 0, ARG_VALUE)                                   \
    X(GUEST_WRITE, "tv_guest_write", GLUE_OPS + 12, 0, 0, ARG_NUMBER,          \
      ARG_NUMBER, ARG_NUMBER, ARG_VALUE, ARG_VALUE)                            \
    X(GUEST_LOAD, "tv_guest_load", GLUE_OPS + 20, 20, 1, ARG_TARGET,           \
      ARG_NUMBER, ARG_NUMBER, ARG_NUMBER, ARG_NUMBER, ARG_VALUE)               \
    X(GUEST_STORE, "tv_guest_store", GLUE_OPS + 20, 16, 1, ARG_SOURCE,         \
      ARG_NUMBER, ARG_NUMBER, ARG_NUMBER, ARG_NUMBER, ARG_VALUE)               \
    X(GUEST_MASKED, "tv_guest_store_masked", GLUE_OPS + 8, 4, 2, ARG_SOURCE,   \
      ARG_SOURCE, ARG_NUMBER, ARG_NUMBER, ARG_NUMBER, ARG_VALUE)               \
    X(GUEST_ATOMIC, "tv_guest_atomic", GLUE_OPS + 16, 0, 0, ARG_VARIABLE,      \
      ARG_NUMBER, ARG_NUMBER, ARG_VALUE, ARG_VALUE, ARG_VALUE)                 \
    X(FLOAT, "tv_float", 20, 8, 2, ARG_MACHINE, ARG_NUMBER, ARG_NUMBER,        \
      ARG_TARGET, ARG_SOURCE, ARG_SOURCE, ARG_SOURCE, ARG_SOURCE, ARG_SOURCE,  \
      ARG_NUMBER)                                                              \
    X(HELPER_PUT, "tv_helper_put", GLUE_OPS, 0, 0, ARG_NUMBER, ARG_NUMBER,     \
      ARG_NUMBER, ARG_VALUE, ARG_VALUE)                                        \
    X(SCALABLE_PUT, "tv_scalable_put", GLUE_OPS, 0, 0, ARG_NUMBER, ARG_NUMBER, \
      ARG_NUMBER, ARG_VALUE, ARG_VALUE)                                        \
    X(PORT_IN, "tv_port_in", 6, 0, 1, ARG_SOURCE, ARG_NUMBER)                  \
    X(PORT_OUT, "tv_port_out", 2, 0, 1, ARG_TARGET, ARG_NUMBER)                \
    X(PORT_FLAG, "tv_port_flag", 4, 0, 0, ARG_NUMBER)                          \
    X(PORT_SCALAR, "tv_port_scalar", 1, 0, 0, ARG_NUMBER, ARG_VALUE)           \
    X(INLINE, "tv_inline", 1, 0, 0, ARG_MACHINE)                               \
    X(CALL, "tv_call", 1, 0, 0, ARG_MACHINE)

typedef enum StepKind {
#define ENUMERATE(NAME, ...) STEP_##NAME,
    PLAN_STEPS(ENUMERATE)
#undef ENUMERATE
} StepKind;

typedef struct StepInfo {
    const char *function; /* in lib/runtime/emit/emitter.h */
    /* The most TCG ops that it emits: in all, and for each 8 bytes it moves. */
    unsigned ops, ops_per_word;
    /* Which argument counts those bytes, or 0 if none does. */
    unsigned size_argument;
    ArgumentKind arguments[STEP_ARGUMENTS];
} StepInfo;

typedef struct Step {
    StepKind kind;
    Argument arguments[STEP_ARGUMENTS];
    unsigned bytes;
    GArray *body;     /* of Step */
    bool fills_spill; /* so later loops can load its value */
} Step;

/* step.c */
const StepInfo *step_info(StepKind kind);
/* How many bytes it moves. `loop` is the one that it is in, or NULL. */
unsigned step_bytes(const Step *step, const Step *loop);

typedef struct Plan {
    Graph *graph;  /* its arena holds the plan too */
    GArray *steps; /* of Step */
    unsigned label_count;
    bool faults_after_store, has_fragment;
    const char *refusal; /* why it cannot be carried out, or NULL */
} Plan;

/* schedule.c. If it may, it uses fragments where they are cheaper. */
Plan plan_graph(Graph *graph, Native *native, bool uses_fragments);

/* tidy.c: removes steps whose results nothing reads, and needless copies. */
void plan_tidy(const Plan *plan);

/* verify.c: what is wrong with it, or NULL. */
const char *plan_verify(const Plan *plan);
