/* Runs TCG ops, as QEMU's `-d op` prints them, on formulas. */
#pragma once

#include "compiler/smt/formula.h"

/* The address that `env` is taken to hold. Only differences from it matter. */
#define ENV_ADDRESS 0x1000000

/* The host's state. The hooks give what it starts with, or NULL if anything. */
typedef struct Host {
    Formulas *terms;
    const Formula *(*initial_byte)(void *context, uint64_t address);
    const Formula *(*initial_global)(void *context, const char *name);
    void *context;
    GHashTable *bytes;  /* terms, by address */
    GHashTable *values; /* terms, by the name of a temp or a global */
    /* Likewise, but true only on the path that is being followed. */
    GHashTable *path_bytes, *path_values;
    uint64_t next_pc; /* the only place that the ops may leave the block for */

    /* Where the run has got to. */
    unsigned next_line;
    const Formula *guard;
    GHashTable *arrivals; /* by label: the condition that a branch went there */
    GHashTable *passed;   /* by label: the line after it */
} Host;

/* Fills in the tables. Gives NULL, or the line that it cannot follow. */
const char *host_run(Arena *arena, Host *host, const GPtrArray *lines);
const Formula *host_byte(Host *host, uint64_t address);

/* tcg-ops.c: what ops compute. Each gives NULL for what it does not know. */

typedef struct LaneOp {
    const char *name; /* without its type */
    const Formula *inputs[4];
    unsigned input_count;
    const char *condition;
} LaneOp;

/* A scalar op, or one lane of a vector op. */
const Formula *tcg_lane_op(const LaneOp *op);
const Formula *tcg_vector_op(const LaneOp *op, unsigned lane_bits);
const Formula *tcg_condition(const char *name, const Formula *a,
                             const Formula *b);
