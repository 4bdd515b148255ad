/* Finds the places inside two circuits where they compute the same. */
#ifndef TINSEL_PROVE_SWEEP_H
#define TINSEL_PROVE_SWEEP_H

#include "compiler/prove/sat.h"

/* A wire equal to `root`, in which gates that are proved equal are one. */
Wire sweep(Circuit *circuit, Sat *sat, Wire root);

#endif
