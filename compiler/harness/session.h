/* The emulators, seed and threads of one run of `test` or `prove`. */
#pragma once

#include "compiler/harness/runner.h"

#define MAX_JOBS 1024

typedef struct Session {
    const Target *target;
    const Emulator *emulators; /* with any reference last */
    unsigned emulator_count;
    uint32_t seed;
    unsigned jobs; /* 0 for one on each core */
} Session;

/* It depends only on the seed and the name, so a case can be replayed. */
GRand *session_rand(const Session *session, const char *name);

/* The items from `first` up to `end`, which one thread works on together. */
typedef struct Share {
    void *context;
    Arena *arena; /* is freed after the work */
    unsigned first, end;
} Share;

/*
 * Cuts `count` items into shares, and calls `work` for each on the session's
 * threads. A share of several items weighs at most `limit`. If `weights` is
 * NULL, each item weighs 1.
 */
void session_spread(const Session *session, void (*work)(Share *share),
                    void *context, unsigned count, const unsigned *weights,
                    unsigned limit);

/* The result of one test. */
typedef struct TapLine {
    const char *name;
    const char *status;      /* follows the name, unless it is NULL */
    const char *skip_reason; /* or NULL */
    GString *notes;          /* printed below it, as comments */
    bool has_failed, is_done;
} TapLine;

/* Prints results as TAP, in their order, whichever thread ends first. */
typedef struct Tap {
    TapLine *lines;
    unsigned count, printed, failures;
} Tap;

Tap *tap_begin(Arena *arena, unsigned count);
/* Marks `count` lines as done, and prints all whose turn has come. */
void tap_finish(Tap *tap, TapLine *first, unsigned count);
