/* Decides whether two formulas can differ, and remembers answers. */
#ifndef TINSEL_PROVE_SOLVER_H
#define TINSEL_PROVE_SOLVER_H

#include "compiler/prove/answer.h"

/* Threads may share it. */
typedef struct Solver Solver;

/*
 * The command is an SMT solver. If `is_smt_only` it gets every question, and
 * otherwise those that circuits leave open.
 */
Solver *solver_new(const char *command, unsigned cpu_seconds, bool is_smt_only,
                   GError **error);
void solver_free(Solver *solver);

/*
 * Formulas that differ only in their variables' names are asked about once.
 * Appends to `witnesses`, unless that is NULL, for ANSWER_DIFFERENT.
 */
Answer solver_compare(Solver *solver, const Formula *a, const Formula *b,
                      GArray *witnesses);
unsigned solver_seconds(const Solver *solver);
/* How many formulas have needed a proof. */
unsigned solver_query_count(Solver *solver);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Solver, solver_free)

#endif
