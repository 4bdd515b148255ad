/* Compares what an emulator did with what the interpreter predicted. */
#ifndef TINSEL_TEST_JUDGE_H
#define TINSEL_TEST_JUDGE_H

#include "compiler/test/differences.h"
#include "compiler/test/predict.h"
#include "compiler/harness/runner.h"

/* Images are kept as their changes from the baseline. */
typedef struct Case {
    const Program *program;
    unsigned slot;
    GBytes *input, *expected;
    GArray *stores; /* of Store, which a fault may have left half done */
    Ending ending;
    const Difference *difference;
} Case;

/* If they differ and `report` is not NULL, appends lines that show how. */
bool judge(const Target *target, const Image *baseline, const Case *test,
           const Emulator *emulator, const Reply *reply, GString *report);

#endif
