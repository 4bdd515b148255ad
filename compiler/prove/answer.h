/* Whether two formulas can differ. */
#ifndef TINSEL_PROVE_ANSWER_H
#define TINSEL_PROVE_ANSWER_H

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

#endif
