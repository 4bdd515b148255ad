/* Any number of linked exits from one block, where TCG itself has two. */
#ifndef TINSEL_TCG_SIDE_EXIT_H
#define TINSEL_TCG_SIDE_EXIT_H

#include "tinsel/native.h"

#ifdef CONFIG_TINSEL_TCG

/*
 * If the condition holds, goes to the block at `pc`, which is stored as 64 bits
 * at `pc_offset` in the CPU state until the two are linked. Otherwise the block
 * goes on, with its values still in registers. It needs
 * tinsel_links_any_page().
 */
void tcg_gen_tinsel_exit_if(TCGCond condition, TCGv_i64 a, TCGv_i64 b,
                            intptr_t pc_offset, uint64_t pc);

#endif
#endif
