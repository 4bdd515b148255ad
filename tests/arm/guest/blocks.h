/* What the block runner and each architecture's part of it share. */
#ifndef TESTS_ARM_GUEST_BLOCKS_H
#define TESTS_ARM_GUEST_BLOCKS_H

#include "linux.h"

#define GENERAL_COUNT 16
/* Of a loop. Only after the second does its block jump straight to itself. */
#define TURNS 4
#define MAX_VECTOR_WORDS (32 * 256 / 8)

/* Each is a word on the command line. */
typedef enum Option {
    OPTION_SEQUENCES = 1 << 0, /* blocks of random forms */
    OPTION_LONG = 1 << 1,      /* blocks of one form, hundreds of times */
    OPTION_INTEGERS = 1 << 2,  /* only limits of integer types, and counts */
    OPTION_FLOATS = 1 << 3,    /* only NaNs, infinities and the like */
    OPTION_SVE = 1 << 4,       /* whole Z registers, and SVE in sequences */
    OPTION_STREAMING = 1 << 5, /* streaming SVE mode */
    OPTION_MTE = 1 << 6,       /* memory whose tags sometimes mismatch */
    OPTION_THUMB = 1 << 7,     /* T32, with IT blocks in sequences */
    OPTION_UNALIGNED = 1 << 8, /* base registers of any alignment */
    OPTION_PARALLEL = 1 << 9,  /* code translated as for several threads */
    OPTION_LOOP = 1 << 10,     /* short sequences, each run as a loop */
} Option;

/* The assembly files know this layout. */
typedef struct State {
    uintptr_t general[GENERAL_COUNT];
    uintptr_t stack, flags, float_control, float_status;
    uint64_t vectors[MAX_VECTOR_WORDS];
} State;

extern unsigned options;

uint32_t random_word(void);
uint32_t random_below(uint32_t limit);

/* The bytes of all vector registers together. */
size_t vector_file_bytes(void);

void prepare_memory(uint8_t *middle);

/* Sets all but the vectors, with the base registers pointing near `middle`. */
void fill_scalars(State *state, uintptr_t middle);

/* Moves a word's general registers to those that suit their role. */
uint32_t confine(uint32_t word);

/* Changes the destination of `word` to one of the registers of `reader`. */
uint32_t feed(uint32_t word, uint32_t reader);

/* Writes the words as a function; gives the address of its return. */
void *assemble(void *code, const uint32_t *words, size_t count);

void run_block(State *state, void *code);

/* Has a signal return to `target`; gives where it came from, and in what mode.
 */
uint32_t redirect(void *context, void *target);

/* False if the result is wrong whatever another emulator says. */
bool is_consistent(const State *before, const State *after);

#endif
