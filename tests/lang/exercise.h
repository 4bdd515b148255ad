/* Tries out a model that the checker has accepted. */
#ifndef TINSEL_TESTS_LANG_EXERCISE_H
#define TINSEL_TESTS_LANG_EXERCISE_H

#include "lang/model/model.h"

/*
 * Encodes, decodes, prints and runs each form on random state, and aborts if a
 * value leaves its static range. Gives the number of instructions that it ran.
 */
unsigned exercise(const Isa *isa, GRand *random);

#endif
