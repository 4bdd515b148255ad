/* From a file of assembly to bytes. */
#pragma once

#include "compiler/asm/executable.h"
#include "lang/model/model.h"

G_STATIC_ASSERT(MAX_MEMORIES <= MAX_SEGMENTS);

typedef struct Assembled {
    /* The code, and then each other memory that has bytes, by rising address.
     */
    Extent segments[MAX_MEMORIES];
    unsigned count;
    uint64_t entry; /* `_start`, or else the first byte */
} Assembled;

/*
 * Lays the code out from `address`, and any other memory from its start. It
 * starts in these modes. Prints diagnostics and gives NULL if there are errors.
 */
const Assembled *assemble(Arena *owner, const Isa *isa, const Source *source,
                          const int64_t *modes, uint64_t address);
