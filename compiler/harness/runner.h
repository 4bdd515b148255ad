/*
 * The runner is a guest program that runs test cases and reports what each did.
 * This builds it for a frontend, and sends it batches of cases in emulators.
 */
#pragma once

#include "compiler/harness/image.h"
#include "compiler/harness/program.h"
#include <gio/gio.h>

#define SLOT_BYTES (GUEST_ENTRY_BYTES + MAX_PROGRAM_BYTES + GUEST_EXIT_BYTES)
#define MAX_SLOTS (2 * GUEST_CODE_BYTES / SLOT_BYTES)

typedef struct Emulator {
    const char *command; /* split into words as by a shell */
    bool is_reference;   /* stock QEMU, given with --against */
    bool logs_ops;
    bool rounds_faults; /* it may round a fault's address down to 16 bytes */
    bool logs_exit;     /* the ops of a slot go on into the word that ends it */
} Emulator;

/* A program in the guest's memory. */
typedef struct Slot {
    uint8_t code[MAX_PROGRAM_BYTES];
    unsigned bytes, variant;
} Slot;

/* One case: a program, and the state that it starts in. */
typedef struct Run {
    unsigned slot;
    GBytes *input; /* changes from the baseline, or NULL */
} Run;

typedef struct Batch {
    const Image *baseline;
    GArray *slots; /* of Slot, up to slot_count() */
    GArray *runs;  /* of Run, in the order of their slots */
} Batch;

typedef struct Reply {
    GuestResult result;
    GBytes *changes;        /* from the baseline; NULL if the emulator died */
    const char *last_words; /* what it printed, if it died */
} Reply;

typedef struct Replies {
    GArray *items; /* a Reply for each run */
    /* If the emulator logs ops: those of each slot's words, as lines. */
    GPtrArray *ops[MAX_SLOTS];
    GPtrArray *notes; /* the log's lines from tinsel's runtime */
} Replies;

/* Threads may share it. */
typedef struct Runner Runner;

/* It lasts as long as the target. Exits unless each emulator can run it. */
Runner *runner_new(const Target *target, const Emulator *emulators,
                   unsigned emulator_count);

unsigned slot_count(const Target *target);
/* The address of the slot's first word. */
uint32_t slot_address(const Target *target, unsigned slot);

/* A baseline of NULL is all zero. */
Batch batch_new(Arena *arena, const Image *baseline);
/* Adds a slot, and a run of it that starts from the baseline. */
void batch_add_slot_and_run(Batch *batch, const Slot *slot);

/* An emulator that dies is started again at the next slot. */
Replies *runner_run(Arena *arena, const Runner *runner,
                    const Emulator *emulator, const Batch *batch);

/* Its children leave no core dump, and are ended after so much CPU time. */
GSubprocessLauncher *limited_launcher_new(GSubprocessFlags flags,
                                          unsigned cpu_seconds);
