/* The operations that lib/tcg/ adds to TCG; see doc/native.md. */
#ifndef TINSEL_NATIVE_H
#define TINSEL_NATIVE_H

#include "tcg/tcg.h"
#include "tinsel/config.h"
#include "tinsel/fragment.h"

#if defined(__x86_64__) && defined(__ELF__)
#define TINSEL_HOST_IS_X86_ELF
#if TINSEL_TCG_IS_PATCHED && !defined(CONFIG_TCG_INTERPRETER)
#define CONFIG_TINSEL_TCG
#endif
#endif

/* For TCGHelperInfo: the function is all AVX, and may use 256-bit registers. */
#define TINSEL_CALL_IS_AVX 0x40

#define TINSEL_SLOW_ARGUMENTS 5

/* Whether x86-64-v3 code may be called, and whether it may be put into blocks.
 */
bool tinsel_host_runs_routines(void);
bool tinsel_host_is_native(void);

#ifdef CONFIG_TINSEL_TCG

/*
 * Copies `code` into the block, unless no output is used. Bits of a
 * register beyond its temp's type are arbitrary, both ways.
 */
void tcg_gen_tinsel_inline(const TinselInline *code, TCGTemp *const *outputs,
                           TCGTemp *const *inputs);

/*
 * Code with exits. After one, the inputs but the first are put in the CPU
 * state, in the 16-byte slots that follow `slots`. Then `slow_path` is called
 * with the state and `arguments`, and the outputs are read from `slots`.
 */
typedef struct TinselGuard {
    const TinselInline *code;
    void *slow_path;
    uint64_t arguments[TINSEL_SLOW_ARGUMENTS];
    intptr_t slots;
    /* Of code on words, whose second output is its first as a word. */
    unsigned input_bits, output_bits;
} TinselGuard;

/* Like tcg_gen_tinsel_inline(), but never removed. */
void tcg_gen_tinsel_guarded(const TinselGuard *guard, TCGTemp *const *outputs,
                            TCGTemp *const *inputs);

/*
 * Moves the low `bytes` (4, 8, 16 or 32) of a vector from or to guest memory;
 * a load clears the rest. It acts as a run of qemu_ld or qemu_st of `piece`,
 * of which the first alone checks its alignment. The bytes are not swapped,
 * and plugins are not told.
 */
void tcg_gen_tinsel_load(TCGTemp *vector, TCGTemp *address, unsigned bytes,
                         MemOpIdx piece);
void tcg_gen_tinsel_store(TCGTemp *vector, TCGTemp *address, unsigned bytes,
                          MemOpIdx piece);

/* Tells of a direct jump, and whether it is to the start of this block. */
void tcg_tinsel_note_jump(bool is_to_start);

/* Whether a pass may add a few temps without overfilling the block. */
static inline bool tinsel_has_spare_temps(const TCGContext *s)
{
    return s->nb_temps < TCG_MAX_TEMPS - 64;
}

/* Sets a 16-byte vector to two of 8 bytes. */
void tcg_gen_tinsel_join(TCGv_vec whole, TCGv_vec low, TCGv_vec high);

/* Names bytes of the CPU state that never outlast a guest instruction. */
void tcg_tinsel_set_scratch(intptr_t offset, size_t bytes);

/*
 * For user mode on a native host. Of up to 32 registers, `stride` bytes apart,
 * those that are dirty have `bytes` cleared and become clean. The caller adds
 * registers to the set that this returns, until the block is translated.
 */
uint32_t *tcg_gen_tinsel_clear_dirty(intptr_t first, unsigned stride,
                                     unsigned bytes);

/* All become dirty: at this point of the block, or now. */
void tcg_gen_tinsel_mark_dirty(void);
void tinsel_mark_dirty(void);

#else

#define tinsel_mark_dirty()
#define tcg_tinsel_note_jump(is_to_start)

#endif
#endif
