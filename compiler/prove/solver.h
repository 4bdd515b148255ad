/* Asks an SMT solver whether two formulas can differ, and remembers answers. */
#ifndef TINSEL_PROVE_SOLVER_H
#define TINSEL_PROVE_SOLVER_H

#include "compiler/smt/formula.h"

typedef enum Answer {
    ANSWER_EQUAL,
    ANSWER_DIFFERENT,
    ANSWER_UNKNOWN,
} Answer;

/* A value of a variable that makes them differ. */
typedef struct Witness {
    const Formula *variable;
    uint64_t value;
} Witness;

/* Threads may share it. */
typedef struct Solver Solver;

/* The command reads SMT-LIB on standard input. It is tried out first. */
Solver *solver_new(const char *command, unsigned cpu_seconds, GError **error);
void solver_free(Solver *solver);

/*
 * Formulas that differ only in their variables' names are asked about once.
 * Appends to `witnesses` for ANSWER_DIFFERENT.
 */
Answer solver_compare(Solver *solver, const Formula *a, const Formula *b,
                      GArray *witnesses);
/* How many formulas have needed a proof. */
unsigned solver_query_count(Solver *solver);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

#endif
