/* Reading one instruction by the syntax of a description. */
#ifndef TINSEL_ASM_MATCH_H
#define TINSEL_ASM_MATCH_H

#include "compiler/asm/expression.h"
#include "lang/model.h"

typedef struct Match {
    const Form *form; /* NULL if there is none */
    uint64_t word;

    const Form *misfit;   /* written like this, but not with these values */
    const char *furthest; /* the most that any form's syntax agreed with */
} Match;

/* Takes the shortest form of at least `least_bytes`, if there is one. */
Match match_instruction(const Isa *isa, Scope *scope, const char *text,
                        unsigned least_bytes);

#endif
