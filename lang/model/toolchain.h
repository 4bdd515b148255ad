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

/* A mapping symbol, such as "$t", and the mode that the code after it has. */
typedef struct ModeSymbol {
    const char *name;
    const Symbol *mode;
    int64_t value;
} ModeSymbol;

typedef struct ModeSymbols {
    const ModeSymbol *items;
    unsigned count;
} ModeSymbols;

/* How long an instruction is, going by its start. */
typedef struct StatedLength {
    Location at;
    Form start;        /* whose one operand is the first bytes */
    const Expr *bytes; /* of that operand and the modes; 0 for "unknown" */
    /* For each length, whether `bytes` gives some other one. */
    const Expr *is_other_than[MAX_WORD_BYTES + 1];
} StatedLength;

/* Each member is the property of its name. One that is absent is all zero. */
struct Toolchain {
    bool align_by_exponent;
    WordPatterns padding; /* by rising length, without masks */
    WordPatterns other_lengths;
    const char *code_symbol;
    ModeSymbols mode_symbols;
    const Expr *unit_bytes; /* of modes alone */
    StatedLength *length;
};
