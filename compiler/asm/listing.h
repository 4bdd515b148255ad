/* The disassembler: from bytes to lines of assembly. */
#pragma once

#include "compiler/asm/executable.h"
#include "compiler/support/query.h"
#include "lang/model/toolchain.h"

#include <stdio.h>

typedef enum Content {
    CONTENT_CODE,
    CONTENT_DATA,
    CONTENT_FOREIGN, /* is or may be in another instruction set */
    CONTENT_KINDS,
} Content;

/* If it holds code, an instruction starts at its first byte. */
typedef struct Region {
    Extent extent;
    Content content;
    const ModeSymbol *set; /* the instruction set that starts here, or NULL */
} Region;

/* The modes at the start of a listing, by index. */
typedef struct FirstModes {
    int64_t values[MAX_MODES];
    bool is_given[MAX_MODES];
} FirstModes;

/* region.c: the Regions of a file's code. NULL if the file is malformed. */
GArray *regions_of(const Executable *file, const Isa *isa);

/* listing.c: a line for each instruction. Other bytes are given as `.byte`. */
void listing_print(FILE *out, const Isa *isa, const FirstModes *first,
                   const Region *regions, size_t count);
/* Whether the bytes are instructions from first to last. */
bool listing_is_all_code(const Isa *isa, Extent extent);

/* length.c: infers from the encodings which bits of a word give its length. */
typedef struct LengthRule LengthRule;

/* For the forms that a mode_key() allows. */
const LengthRule *length_rule_new(Arena *arena, const Isa *isa, uint64_t key);
/* The lengths that a word may have, given as to instruction_decode(). */
Lengths length_rule_apply(const LengthRule *rule, Word window);

/*
 * earlier.c: whether `old` is neither text nor in a well-known format, and is
 * either all instructions or much like `program`.
 */
bool is_earlier_version(const Isa *isa, Extent old, Extent program);
