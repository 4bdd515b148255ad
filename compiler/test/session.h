/* Runs tests on all cores and prints TAP. */
#ifndef TINSEL_TEST_SESSION_H
#define TINSEL_TEST_SESSION_H

#include "compiler/test/runner.h"

#define MAX_JOBS 1024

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

typedef struct Session {
    const Target *target;
    const Emulator *emulators; /* with any reference last */
    unsigned emulator_count;
    uint32_t seed;
    unsigned jobs; /* 0 for one on each core */
} Session;

/* Whether all passed. Sets `error` if they could not be run. */
bool session_run(const Session *session, const Test *tests, unsigned count,
                 GError **error);

GRand *session_rand(const Session *session, const char *name);
/* Calls `work` with each item and `context`, on the session's threads. */
void session_spread(const Session *session, GFunc work, GPtrArray *items,
                    void *context);

#endif
