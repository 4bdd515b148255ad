/* What lookup.patch calls: quicker ways to the next block, in user mode. */
#ifndef TINSEL_TCG_LOOKUP_H
#define TINSEL_TCG_LOOKUP_H

#include "exec/translator.h"
#include "tinsel/native.h"

#ifdef CONFIG_TINSEL_TCG

/* Both ways pass over the test for breakpoints, so this turns them off. */
void tinsel_expect_breakpoints(void);

/* Whether a block may be linked to one on another page. */
bool tinsel_links_any_page(const DisasContextBase *block);

/*
 * Jumps to the block that the jump cache has for `pc` and `cs_base`, if its
 * flags are those of this block. Otherwise it does nothing.
 */
void tinsel_gen_probe(const DisasContextBase *block, TCGv_i64 pc,
                      TCGv_i64 cs_base);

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

#endif
#endif
