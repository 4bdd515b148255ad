/* A plan: the calls that an emitter makes to the runtime, in order. */
#ifndef TINSEL_COMPILER_SELECT_PLAN_H
#define TINSEL_COMPILER_SELECT_PLAN_H

#include "compiler/native/native.h"
#include "compiler/select/value.h"

#define STEP_ARGUMENTS 10

typedef enum ArgumentKind {
    ARGUMENT_NONE,
    ARGUMENT_NUMBER,
    ARGUMENT_SIZE, /* `number` bytes, as a MemOp */
    ARGUMENT_VARIABLE,
    ARGUMENT_PLACE, /* `area`, or NULL, at offset `number` */
    ARGUMENT_VALUE,
    ARGUMENT_MACHINE,
} ArgumentKind;

typedef struct Argument {
    ArgumentKind kind;
    uint64_t number;
    const Area *area;
    Value *value;
    const Machine *machine;
} Argument;

typedef enum StepKind {
    STEP_REMOVED,
    STEP_CALL,
    STEP_DEFINE, /* its one value is worked out here and no later */
    STEP_LOOP,   /* over the chunks of `bytes`, making the calls of `body` */
} StepKind;

typedef struct Step {
    StepKind kind;
    const char *function; /* without `tv_` */
    Argument arguments[STEP_ARGUMENTS];
    unsigned bytes;
    GArray *body;     /* of Step */
    bool fills_spill; /* so later loops can load its value */
} Step;

typedef struct Plan {
    GArray *steps; /* of Step */
    unsigned label_count;
    bool faults_after_store, has_fragment;
    const char *refusal; /* why it cannot be carried out, or NULL */
} Plan;

/* schedule.c. With `native`, it uses fragments where they are cheaper. */
Plan plan_graph(Graph *graph, Native *native);
void plan_free(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_free)

/* tidy.c: removes steps whose results nothing reads, and needless copies. */
void plan_tidy(Plan *plan, unsigned variable_count);

/* Calls `visit` on every step, those in loops too. */
typedef void StepVisitor(Step *step, void *data);
void plan_visit(const GArray *steps, StepVisitor *visit, void *data);

#endif
