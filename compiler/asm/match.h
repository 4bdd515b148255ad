/* Reading one instruction by the syntax of a description. */
#ifndef TINSEL_ASM_MATCH_H
#define TINSEL_ASM_MATCH_H

#include "compiler/asm/expression.h"
#include "lang/model/model.h"

typedef struct Matcher Matcher;

/* How far a form's target may be from it, as a quick guess that it fits. */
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
    uint64_t word;
    Reach reach;

    /* Of the forms that might fit once all values are known; else 0. */
    unsigned least_bytes, most_bytes;

    /* Why a value must be refused, whether or not there is a form. */
    const char *problem, *problem_at;
    const Form *misfit;   /* written like this, but not with these values */
    const char *furthest; /* the most that any form's syntax agreed with */
} Match;

Matcher *matcher_new(const Isa *isa, Scope *scope);
void matcher_free(Matcher *matcher);

/* Takes the shortest form of at least `least_bytes`, if there is one. */
Match match_instruction(Matcher *m, const char *text, unsigned least_bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)

#endif
