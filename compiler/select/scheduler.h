/* The state of making a plan, shared by the files that do it. */
#pragma once

#include "compiler/select/plan.h"
#include "compiler/select/selector.h"

#define NUMBER(n) { ARG_NUMBER, .number = (n) }
#define SIZE(n) { ARG_SIZE, .number = (n) }
#define VARIABLE(n) { ARG_VARIABLE, .number = (n) }
#define LABEL(n) { ARG_LABEL, .number = (n) }
#define SOURCE(a, at) { ARG_SOURCE, .place.area = (a), .place.offset = (at) }
#define TARGET(a, at) { ARG_TARGET, .place.area = (a), .place.offset = (at) }
#define VALUE(v) { ARG_VALUE, .value = (v) }
#define MACHINE(m) { ARG_MACHINE, .machine = (m) }
#define STEP(kind, ...) ((Step){ (kind), .arguments = { __VA_ARGS__ } })

typedef struct Scheduler {
    Selection selection;
    Plan plan;
    /* Values and areas, to the number of steps that they must come after. */
    GHashTable *ready;
    unsigned *labels; /* by block */
    GArray *results;  /* of Action: writes and flags, held to the block's end */
    Native *native;   /* NULL if there is to be no host code */
    bool uses_fragments; /* if not, only floating point has host code */
    bool has_stored;
} Scheduler;

/* step.c */
void add_step(Scheduler *s, Step step);
void add_group(Scheduler *s, const Action *actions, unsigned count);
void add_flag(Scheduler *s, const Action *action);
void flush_results(Scheduler *s);

/* action.c */
Value *whole_scalar(Scheduler *s, const Node *node);
void define_value(Scheduler *s, Value *value);
void schedule_action(Scheduler *s, const Action *action, bool is_in_loop);

/* offload.c. Each is false, and adds no step, if TCG ops are the better way. */
bool offload_actions(Scheduler *s, const Action *actions, unsigned count,
                     unsigned tcg_cost);
bool offload_graph(Scheduler *s);
