/* Hides multipliers from the solver, which seldom needs to see inside them. */
#ifndef TINSEL_PROVE_PRODUCTS_H
#define TINSEL_PROVE_PRODUCTS_H

#include "compiler/smt/formula.h"

typedef enum Hiding {
    HIDING_WHOLE,  /* products of the same bits share an unknown */
    HIDING_LINKED, /* so do those whose operands turn out equal */
    HIDING_LIMBS,  /* long products are sums of short ones first */
    HIDING_COUNT,
} Hiding;

/*
 * Replaces products and quotients by unknowns. The result can take every value
 * that the formula can, and others too. NULL if that way has nothing to offer.
 */
const Formula *hide_products(const Formula *formula, Hiding hiding);

#endif
