/* Short names for the logic that conditions are built of. */
#pragma once

#include "compiler/smt/formula.h"

static inline const Formula *both(const Formula *a, const Formula *b)
{
    return formula_binary(FORMULA_AND, a, b);
}

static inline const Formula *either(const Formula *a, const Formula *b)
{
    return formula_binary(FORMULA_OR, a, b);
}
