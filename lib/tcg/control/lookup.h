/* Quicker ways to the next block, in user mode, for frontends to call. */
#ifndef TINSEL_TCG_LOOKUP_H
#define TINSEL_TCG_LOOKUP_H

#include "exec/translator.h"
#include "tinsel/native.h"

#ifdef CONFIG_TINSEL_TCG

/* All of them skip QEMU's test for breakpoints, so this turns them off. */
void tinsel_expect_breakpoints(void);

/* Whether a block may be linked to one on another page. */
bool tinsel_links_any_page(const DisasContextBase *block);

/*
 * Jumps to the block that the jump cache has for `pc` and `cs_base`, if its
 * flags are those of this block. Otherwise it does nothing.
 */
void tinsel_gen_probe(const DisasContextBase *block, TCGv_i64 pc,
                      TCGv_i64 cs_base);

/*
 * If the condition holds, goes to the block at `pc`, which is stored as 64 bits
 * at `pc_offset` in the CPU state until the two are linked. Otherwise the block
 * goes on, with its values still in registers. A block may have any number of
 * these, but only if tinsel_links_any_page().
 */
void tcg_gen_tinsel_exit_if(TCGCond condition, TCGv_i64 a, TCGv_i64 b,
                            intptr_t pc_offset, uint64_t pc);

/*
 * Has this block compute in 32 bits where it can. The high halves of `globals`
 * must always be zero.
 */
void tcg_tinsel_note_words(const TCGTempSet *globals);

#else

static inline void tinsel_expect_breakpoints(void)
{
}

static inline bool tinsel_links_any_page(const DisasContextBase *block)
{
    return false;
}

static inline void tinsel_gen_probe(const DisasContextBase *block, TCGv_i64 pc,
                                    TCGv_i64 cs_base)
{
}

static inline void tcg_tinsel_note_words(const TCGTempSet *globals)
{
}

#endif
#endif
