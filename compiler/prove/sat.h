/* Asks CaDiCaL, a SAT solver, whether a wire of a circuit can be true. */
#pragma once

#include "compiler/prove/circuit.h"
#include "compiler/prove/decide.h"

#define SAT_NO_LIMIT (-1)

typedef struct Sat Sat;

/* It lies in the circuit's heap. The circuit may go on growing. */
Sat *sat_new(const Circuit *circuit, double deadline);

/* Gives ANSWER_EQUAL if `differ` cannot be true, and ANSWER_DIFFERENT if it
 * can. */
Answer sat_solve(Sat *sat, Wire differ, int conflicts);
/* An input's value, straight after ANSWER_DIFFERENT. */
bool sat_value(Sat *sat, Wire input);
/* Adds a fact that has been proved. */
void sat_learn(Sat *sat, Wire fact);

/* Deadlines are in this thread's CPU time, so that a busy host changes nothing.
 */
double thread_seconds(void);

/* sweep.c: a wire equal to `root`, with the gates merged that are proved equal.
 */
Wire merge_equal_gates(Circuit *circuit, Sat *sat, Wire root);
