/* Asks an SMT solver in another process. */
#ifndef TINSEL_PROVE_SMT_SOLVER_H
#define TINSEL_PROVE_SMT_SOLVER_H

#include "compiler/prove/answer.h"

/* Threads may share it. */
typedef struct SmtSolver {
    char **argv;
    unsigned cpu_seconds; /* for each question */
} SmtSolver;

/* The command reads SMT-LIB on standard input. It is tried out. */
bool smt_solver_open(SmtSolver *solver, const char *command, GError **error);
/* As bits_decide(). */
Answer smt_solver_decide(const SmtSolver *solver, const Formula *differ,
                         GArray *witnesses);

#endif
