/* Decides a formula bit by bit, within this process. */
#ifndef TINSEL_PROVE_BITS_H
#define TINSEL_PROVE_BITS_H

#include "compiler/prove/answer.h"

/*
 * Whether the bit `differ` can be 1, if that takes at most `seconds` of CPU
 * time. Appends to `witnesses`, unless that is NULL, for ANSWER_DIFFERENT.
 */
Answer bits_decide(const Formula *differ, double seconds, GArray *witnesses);
/* With the other variables zero. False if it cannot be worked out. */
bool bits_evaluate(const Formula *term, const GArray *witnesses,
                   uint64_t *value);

#endif
