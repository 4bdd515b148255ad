/*
 * A block's flags while it is translated. A value that is known by then is only
 * noted, and reaches the CPU's state when the block is left. Any other is
 * stored at once, and guessed to be what it was.
 */
#ifndef TINSEL_FLAGS_H
#define TINSEL_FLAGS_H

#include "transients.h"

typedef struct Flags {
    uint64_t first;   /* as the instruction began */
    uint64_t now;     /* with its writes so far */
    uint64_t stored;  /* what the state holds */
    uint64_t guessed; /* the bits of `now` that are only a guess */
    Transients transients;
} Flags;

/* A constant, or NULL if it must be read from the state. */
TCGv_i64 flags_lend(const Flags *flags, const FileLayout *file);
void flags_write(Flags *flags, const FileLayout *file, TCGv_i64 value);
/* Brings the state up to date, on the path that is being emitted. */
void flags_store(const Flags *flags);
/* What they turn out to be at run time. */
TCGv_i64 flags_actual(const Flags *flags);

#endif
