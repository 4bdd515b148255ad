/* Hides multipliers from the solver, which seldom needs to see inside them. */
#ifndef TINSEL_PROVE_PRODUCTS_H
#define TINSEL_PROVE_PRODUCTS_H

#include "compiler/smt/formula.h"

/*
 * Replaces each product by an unknown within the product's bounds. The result
 * can take every value that the formula can, and others too.
 */
const Formula *hide_products(const Formula *formula);

#endif
