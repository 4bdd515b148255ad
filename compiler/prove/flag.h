/* Sticky flags, which gather every lane and so make large formulas. */
#ifndef TINSEL_PROVE_FLAG_H
#define TINSEL_PROVE_FLAG_H

#include "compiler/prove/solver.h"

/* Whether any bit is set, as an OR of small terms. */
const Formula *flag_of(const Formula *bits);
/* Tries to prove two ORs equal lane by lane. False proves nothing. */
bool flags_agree_by_parts(Solver *solver, const Formula *a, const Formula *b);

#endif
