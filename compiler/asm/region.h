/* Which bytes of an ELF file's code are instructions of one description. */
#ifndef TINSEL_ASM_REGION_H
#define TINSEL_ASM_REGION_H

#include "compiler/asm/executable.h"
#include "lang/model/model.h"

typedef enum Content {
    CONTENT_CODE,
    CONTENT_DATA,
    CONTENT_FOREIGN, /* is or may be in another instruction set */
} Content;

/* If it holds code, an instruction starts at its first byte. */
typedef struct Region {
    Extent extent;
    Content content;
} Region;

/* The Regions of the executable sections. NULL if the file is not sound. */
GArray *regions_of(const Executable *file, const Isa *isa);

#endif
