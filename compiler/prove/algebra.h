/* Equality of sums and products, which solvers find hard. */
#ifndef TINSEL_PROVE_ALGEBRA_H
#define TINSEL_PROVE_ALGEBRA_H

#include "compiler/smt/formula.h"

/* Whether the two are the same polynomial of bits. False proves nothing. */
bool algebra_shows_equal(const Formula *a, const Formula *b);

#endif
