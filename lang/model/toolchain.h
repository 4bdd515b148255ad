/* The properties of `isa` that say how its other tools write and read code. */
#pragma once

#include "lang/model/model.h"

/* An instruction that the description need not have. */
typedef struct WordPattern {
    unsigned bytes;
    uint64_t match, mask;
} WordPattern;

typedef struct WordPatterns {
    const WordPattern *items;
    unsigned count;
} WordPatterns;

/* Each member is the property of its name. One that is absent is all zero. */
struct Toolchain {
    bool align_by_exponent;
    WordPatterns padding; /* by rising length, without masks */
    WordPatterns other_lengths;
    const char *code_symbol;
};
