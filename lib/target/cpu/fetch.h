/* Reading an instruction, without a byte more than it needs. */
#ifndef TINSEL_FETCH_H
#define TINSEL_FETCH_H

#include "cpu.h"
#include "tinsel/tinsel.h"

struct DisasContextBase;

typedef struct Fetch {
    uint8_t bytes[TINSEL_MAX_BYTES]; /* zero beyond those that are fetched */
    int64_t modes[TINSEL_MODES];
} Fetch;

/* With no bytes, and the modes of these flags of a block. */
void fetch_begin(Fetch *fetch, uint64_t flags);
/* The length of the instruction that `count` bytes start with, or 0. */
unsigned fetch_decode(const Fetch *fetch, unsigned count, TinselInsn *insn);
/* Whether to fetch another byte after `count` that are no instruction. */
bool fetch_needs_byte(const Fetch *fetch, unsigned count);

/* Tells this thread's disassembler the flags of an instruction in a block. */
void note_flags_for_listing(const struct DisasContextBase *block, vaddr pc,
                            uint64_t flags);

#endif
