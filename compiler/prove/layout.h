/* Where an emulator keeps registers and constants. */
#ifndef TINSEL_PROVE_LAYOUT_H
#define TINSEL_PROVE_LAYOUT_H

#include "compiler/harness/target.h"

/* A register, and where it lies in the CPU state unless it is a global. */
typedef struct Home {
    const RegisterFile *file;
    unsigned number;
    uint64_t address;
} Home;

/* What an emulator's log says about its host memory. */
typedef struct Layout {
    GArray *homes;
    GHashTable *constants; /* 8-byte words, by address */
    /* Files that are constant within a block. Proofs take them to be zero. */
    GHashTable *fixed_files;
} Layout;

Layout layout_read(const Isa *isa, const GPtrArray *notes);
void layout_clear(Layout *layout);

/* The register that one of TCG's globals holds, if any. */
bool layout_find_global(const Target *target, const char *global, Home *home);

#endif
