/*
 * Bounds the time that checking takes. It counts work and not seconds, so that
 * every machine accepts the same descriptions.
 */
#include "lang/check/checker.h"

enum {
    MAX_WORK_EACH = WORK_OF_STEP << 20, /* for one declaration or member */
    MAX_WORK = WORK_OF_STEP << 25,
    MAX_MEMORY = 1 << 29,
    /* Allocating takes time too, so this many bytes count as a unit. */
    BYTES_PER_WORK = 3,
};

void renew_budget(Checker *c)
{
    c->work_limit = c->work + MAX_WORK_EACH;
}

bool is_over_budget(const Checker *c)
{
    const size_t memory = arena_size(c->arena);

    return c->work > c->work_limit || memory > MAX_MEMORY ||
           c->work + memory / BYTES_PER_WORK > MAX_WORK;
}

void spend(Checker *c, Location at)
{
    c->work += WORK_OF_STEP;
    if (is_over_budget(c)) {
        complain(c, at, "%s expands to too much; stopping here",
                 c->work > c->work_limit ? "this declaration"
                                         : "the description");
        c->is_stopped = true;
        abandon(c);
    }
}
