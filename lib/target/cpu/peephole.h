/* Joins pairs of operations that TCG's optimizer leaves apart. */
#ifndef TINSEL_PEEPHOLE_H
#define TINSEL_PEEPHOLE_H

typedef struct Comparison {
    TCGCond condition;
    TCGv_i64 a, b;
} Comparison;

/* A comparison that holds, after the last op, just if `value` is not zero. */
Comparison comparison_for(TCGv_i64 value);

/* Improves the ops that follow `start`, an insn_start. */
void join_operations(TCGOp *start);

#endif
