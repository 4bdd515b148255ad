/* Checks which words of the frontend's encoding spaces are undefined. */
#ifndef TINSEL_TEST_SWEEP_H
#define TINSEL_TEST_SWEEP_H

#include "compiler/test/suite.h"

/*
 * Prints a line of TAP for each space. It tries each combination of a space's
 * `x` bits, or one in `thinning` of them. Sets `error` if it could not run.
 */
bool sweep_run(const Session *session, unsigned thinning, GError **error);

#endif
