/* Asks CaDiCaL whether wires of a circuit can be true together. */
#ifndef TINSEL_PROVE_SAT_H
#define TINSEL_PROVE_SAT_H

#include "compiler/prove/answer.h"
#include "compiler/prove/circuit.h"

#define SAT_NO_LIMIT (-1)

typedef struct Sat Sat;

/* The circuit may go on growing. `deadline` is in thread_seconds(). */
Sat *sat_new(const Circuit *circuit, double deadline);
void sat_free(Sat *sat);

/* Gives ANSWER_EQUAL if they cannot, and ANSWER_DIFFERENT if they can. */
Answer sat_solve(Sat *sat, const Wire *wires, unsigned count, int conflicts);
/* An input's value, straight after ANSWER_DIFFERENT. */
bool sat_value(Sat *sat, Wire input);
/* Adds a fact that has been proved. */
void sat_learn(Sat *sat, Wire fact);

/* The CPU time of this thread. Limits are in it so that load does not count. */
double thread_seconds(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sat, sat_free)

#endif
