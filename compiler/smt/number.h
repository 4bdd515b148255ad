/* The language's integers, as formulas. */
#pragma once

#include "compiler/smt/formula.h"
#include "lang/model/integer.h"

typedef struct Number {
    const Formula *term;
    bool is_signed;
} Number;

Number number_of(Formulas *terms, int64_t value);
/* Bits `first` and up of the two's complement. */
const Formula *formula_of_int(Formulas *terms, Int value, unsigned first,
                              unsigned bits);
/* Extended or wrapped. */
const Formula *number_sized(Number number, unsigned bits);
bool number_is_known(Number number, int64_t *value);
Number number_choose(const Formula *condition, Number a, Number b);
/* `range` bounds a left shift, whose count may have any number of bits. */
Number number_operate(Op op, Number a, Number b, Range range);
