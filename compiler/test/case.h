/* A test case: how its inputs are chosen, and its outcome judged and shown. */
#pragma once

#include "compiler/harness/runner.h"
#include "compiler/test/differences.h"

/* Images are kept as their changes from the baseline. */
typedef struct Case {
    const Program *program;
    unsigned slot;
    GBytes *input, *expected;
    GArray *stores;       /* of Store, which a fault may have left half done */
    const int64_t *modes; /* see program_set_modes() */
    Ending ending;
    const Difference *difference;
} Case;

/* inputs.c */

/* Noise in every register and in memory, with flags and controls zero. */
void inputs_baseline(Image *image, const Target *target, GRand *rand);

/* The inputs that are being chosen for a program at an address. */
typedef struct Draw {
    Image *image;
    const Target *target;
    Predictor *predictor;
    Program *program; /* its steps get the modes of the latest prediction */
    uint64_t address;
    GRand *rand;
} Draw;

/*
 * Changes the operands, flags and controls in the image, steering accesses and
 * jumps into the test memory or just outside it. Gives the prediction for those
 * inputs, or NULL if the program went too far astray.
 */
const Prediction *inputs_choose(const Draw *draw);

/*
 * judge.c: whether the emulator did what the interpreter predicted. If not, and
 * `report` is not NULL, appends lines that show how they differ.
 */
bool judge(const Target *target, const Image *baseline, const Case *test,
           const Emulator *emulator, const Reply *reply, GString *report);

/* report.c */

/* The instructions, their input operands, and the controls that are set. */
void report_inputs(GString *report, const Situation *s, uint64_t address);
void report_ending(GString *report, const Ending *expected, const Reply *reply);
void report_images(GString *report, const Situation *s, const Image *expected,
                   const Image *actual);
