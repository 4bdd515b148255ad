/* The lines that describe a mismatch. */
#ifndef TINSEL_TEST_REPORT_H
#define TINSEL_TEST_REPORT_H

#include "compiler/test/predict.h"
#include "compiler/harness/session.h"

/* The instructions, their input operands, and the controls that are set. */
void report_inputs(GString *report, const Target *target,
                   const Program *program, uint64_t address,
                   const Image *input);
void report_ending(GString *report, const Ending *expected, const Reply *reply);
void report_images(GString *report, const Target *target,
                   const Program *program, const Image *expected,
                   const Image *actual);

#endif
