/* Bit-blasting: turns a formula into a circuit, with a wire for each bit. */
#pragma once

#include "compiler/prove/circuit.h"
#include "compiler/smt/formula.h"

typedef struct Blast {
    Circuit *circuit;
    GHashTable *wires;    /* by term: one for each bit, from the lowest */
    GPtrArray *variables; /* the terms that stand for inputs */
    bool is_incomplete;   /* a signed division's result is left as an input */
} Blast;

Blast blast_new(void);
void blast_clear(Blast *blast);
const Wire *blast_term(Blast *blast, const Formula *term);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blast, blast_clear)
