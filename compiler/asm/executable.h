/* ELF files of either width and byte order. */
#pragma once

#include "lang/model/model.h"

#include <stdbool.h>
#include <stdint.h>

/* Bytes and where they are loaded. */
typedef struct Extent {
    uint64_t address;
    const uint8_t *bytes;
    size_t size;
} Extent;

static inline Extent extent_after(Extent extent, size_t bytes)
{
    return (Extent){ extent.address + bytes, extent.bytes + bytes,
                     extent.size - bytes };
}

/* Words of 1 to 16 bytes, in either byte order. */
Word word_get(const uint8_t *bytes, size_t size, bool is_big);
void word_set(uint8_t *bytes, size_t size, bool is_big, Word word);

typedef struct ElfFormat {
    bool is_wide, is_big; /* 64-bit, and big-endian */
    unsigned page_bytes;  /* or 0 for the usual size */
    uint32_t flags;       /* e_flags */
} ElfFormat;

/* That of the programs which the ISA's emulator takes. */
ElfFormat executable_format(const Isa *isa);

#define MAX_SEGMENTS 8

/* An ELF file whose segments can be read and written, and the first run. */
GByteArray *executable_write(const Extent *segments, unsigned count,
                             uint64_t entry, uint16_t machine,
                             ElfFormat format);

typedef struct Executable {
    const uint8_t *bytes;
    size_t size;
    ElfFormat format;
    uint16_t machine;
    uint64_t entry;
} Executable;

typedef struct CodeSection {
    Extent extent;
    unsigned index;
} CodeSection;

typedef struct ElfSymbol {
    const char *name;
    unsigned type; /* STT_* */
    unsigned section;
    uint64_t address, size;
} ElfSymbol;

/* False if the bytes are no ELF file. */
bool executable_open(Executable *file, const uint8_t *bytes, size_t size);
/* Whether it is laid out exactly as by executable_write(). */
bool executable_is_ours(const Executable *file);
/*
 * The CodeSections of a file's executable sections, or of its executable
 * segments if it has no sections. NULL if the file is malformed.
 */
GArray *executable_code(const Executable *file);
/* The ElfSymbols that lie in sections. NULL if the file is malformed. */
GArray *executable_symbols(const Executable *file);
