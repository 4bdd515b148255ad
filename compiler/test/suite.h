/* Runs tests on all cores and prints TAP. */
#ifndef TINSEL_TEST_SUITE_H
#define TINSEL_TEST_SUITE_H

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
    const char *excuse; /* for skipping it if no case can be found, or NULL */
} Test;

/* Whether all passed. Sets `error` if they could not be run. */
bool session_run(const Session *session, const Test *tests, unsigned count,
                 GError **error);

#endif
