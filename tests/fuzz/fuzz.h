/* What libFuzzer calls, and what its targets share. */
#ifndef TINSEL_TESTS_FUZZ_H
#define TINSEL_TESTS_FUZZ_H

#include "lang/syntax/source.h"

#define PRELUDE TINSEL_LIBDIR "/prelude.isa"

/* NOLINTNEXTLINE(readability-identifier-naming) */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file that holds these bytes until the next call. */
const char *fuzz_file(const void *data, size_t size);
/* Assembles the bytes as `tinsel asm` would, and drops the program. */
void fuzz_assemble(const Isa *isa, const void *data, size_t size);

#endif
