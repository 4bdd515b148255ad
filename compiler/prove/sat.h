/* Asks CaDiCaL, a SAT solver, whether a wire of a circuit can be true. */
#pragma once

#include "compiler/prove/circuit.h"
#include "compiler/prove/decide.h"

#define SAT_NO_LIMIT (-1)

typedef struct Sat Sat;

/* It lies in the circuit's arena. The circuit may go on growing. */
Sat *sat_new(const Circuit *circuit, double deadline);

/* ANSWER_DIFFERENT if `differ` can be true, and ANSWER_EQUAL if it cannot. */
Answer sat_solve(Sat *sat, Wire differ, int conflicts);
/* An input's value, straight after ANSWER_DIFFERENT. */
bool sat_value(Sat *sat, Wire input);
/* Adds a fact that has been proved. */
void sat_learn(Sat *sat, Wire fact);

/* Deadlines are in this thread's CPU time, which a busy host leaves alone. */
double thread_seconds(void);

/* sweep.c: a wire equal to `root`, with provably equal gates merged. */
Wire merge_equal_gates(Circuit *circuit, Sat *sat, Wire root);
