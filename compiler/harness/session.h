/* The emulators, seed and threads of one run of `test` or `prove`. */
#ifndef TINSEL_HARNESS_SESSION_H
#define TINSEL_HARNESS_SESSION_H

#include "compiler/harness/runner.h"

#define MAX_JOBS 1024

typedef struct Session {
    const Target *target;
    const Emulator *emulators; /* with any reference last */
    unsigned emulator_count;
    uint32_t seed;
    unsigned jobs; /* 0 for one on each core */
} Session;

GRand *session_rand(const Session *session, const char *name);
/* Calls `work` with each item and `context`, on the session's threads. */
void session_spread(const Session *session, GFunc work, GPtrArray *items,
                    void *context);

/* Prints `text` as TAP comments. */
void print_comments(const char *text);

#endif
