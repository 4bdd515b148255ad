/* Reading one instruction by the syntax of a description. */
#pragma once

#include "compiler/asm/expression.h"
#include "compiler/support/query.h"

typedef struct Matcher Matcher;

/*
 * How far a jump's target may be from it. While the target stays within this,
 * the jump is taken to fit without being matched again.
 */
typedef struct Reach {
    const Definition *target; /* NULL if it has none */
    uint64_t least, span;     /* of the target's value, less pc */
} Reach;

static inline bool is_within_reach(const Reach *reach, uint64_t pc)
{
    return reach->target &&
           reach->target->value.number - pc - reach->least <= reach->span;
}

typedef struct Match {
    const Form *form; /* NULL if there is none */
    Word word;
    Reach reach;

    /* While a value is unknown, the lengths of the forms that may fit. */
    unsigned least_bytes, most_bytes;

    /* Why a value must be refused, whether or not there is a form. */
    const char *problem, *problem_at;
    const Form *misfit; /* written like this, but these values do not fit it */
    const char *furthest; /* how far into the text any form's syntax agreed */
} Match;

Matcher *matcher_new(Arena *arena, const Isa *isa, Scope *scope);

/* Takes the shortest form of at least `least_bytes`, if there is one. */
Match match_instruction(Matcher *m, const char *text, const int64_t *modes,
                        unsigned least_bytes);
