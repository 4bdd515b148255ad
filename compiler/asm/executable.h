/* ELF files of either width and byte order. */
#ifndef TINSEL_ASM_EXECUTABLE_H
#define TINSEL_ASM_EXECUTABLE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Bytes and where they are loaded. */
typedef struct Extent {
    uint64_t address;
    const uint8_t *bytes;
    size_t size;
} Extent;

typedef struct ElfFormat {
    bool is_wide, is_big;
} ElfFormat;

/* One segment, which can be read, written and run. */
GByteArray *executable_write(Extent contents, uint64_t entry, uint16_t machine,
                             ElfFormat format);
/*
 * The Extents of a file's executable sections, or of its executable segments
 * if it has no sections. NULL if it is not sound.
 */
GArray *executable_code(const uint8_t *file, size_t size);

#endif
