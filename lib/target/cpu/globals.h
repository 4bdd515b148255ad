/*
 * Integer registers as TCG globals. TCG's passes take time for each global at
 * every branch and access. So a block starts with a few spare globals, and ties
 * each to a register when that is first used. If they run out, the block is
 * translated again with more.
 */
#ifndef TINSEL_GLOBALS_H
#define TINSEL_GLOBALS_H

/* Further registers stay in memory, to leave TCG its temps. */
#define MAX_GLOBALS 128

typedef struct Globals {
    unsigned count, room;
    unsigned words[MAX_GLOBALS];
    TCGv_i64 values[MAX_GLOBALS];
    TCGv_i64 constants[MAX_GLOBALS]; /* what each is known to hold, or NULL */
    TCGTempSet narrow; /* those whose registers have at most 32 bits */
    int *max_insns, first_max_insns;
} Globals;

extern TCGv_i64 global_pc;

static inline intptr_t word_offset(unsigned word)
{
    return offsetof(CPUArchState, state[word]);
}

/* Call this before the block has any temp. */
void globals_begin(Globals *globals, int *max_insns);

/*
 * What a word of the state holds: its global, or the constant that was last
 * written to it. NULL if it stays in memory. It may restart translation.
 */
TCGv_i64 globals_lend(Globals *globals, unsigned word);
/* Writes the low bits of `value`. It too may restart translation. */
void globals_write(Globals *globals, unsigned word, unsigned bits,
                   TCGv_i64 value);
/* Call this where code in C may have changed registers. */
void globals_forget_constants(Globals *globals);

#endif
