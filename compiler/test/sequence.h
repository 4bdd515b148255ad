/* Tests of instructions that feed each other in one translation block. */
#ifndef TINSEL_TEST_SEQUENCE_H
#define TINSEL_TEST_SEQUENCE_H

#include "compiler/test/suite.h"

/* Those of `forms` that can stand in a sequence. */
GPtrArray *sequence_pool(const Target *target, const GPtrArray *forms);

/* The pool must outlast the test. */
Test sequence_test(Arena *arena, const GPtrArray *pool, unsigned number,
                   unsigned cases);

#endif
