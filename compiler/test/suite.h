/* Runs tests on all cores and prints TAP. */
#pragma once

#include "compiler/harness/session.h"

/* Appends steps to an empty program. It may fail now and then. */
typedef bool ChooseProgram(Program *program, const Target *target,
                           const void *subject, GRand *rand);

/* One line of TAP. Its cases depend on its name and the seed. */
typedef struct Test {
    const char *name;
    const char *skip_reason; /* or NULL */
    unsigned case_count;
    ChooseProgram *choose;
    const void *subject;
    const char *skip_if_no_case; /* the reason; if NULL, that is a failure */
} Test;

/* Whether all passed. Exits if they cannot be run. */
bool session_run(const Session *session, const Test *tests, unsigned count);

/* sequence.c */

/* Those of `forms` that can stand in a sequence. The target owns the list. */
GPtrArray *sequence_pool(const Target *target, const GPtrArray *forms);
/* Appends a few forms of the pool, most often one. False if they do not fit. */
bool sequence_add_followers(Program *program, const Target *target,
                            const GPtrArray *pool, GRand *rand);
Test sequence_test(Arena *arena, const GPtrArray *pool, unsigned number,
                   unsigned cases);

/*
 * sweep.c: checks which words of the frontend's encoding spaces are undefined.
 * Prints a line of TAP for each space. It tries each combination of a space's
 * `x` bits, or one in `thinning` of them. Exits if it cannot run.
 */
bool sweep_run(const Session *session, unsigned thinning);
