/*
 * Probes the jump cache at the end of an A64 block. After DISAS_JUMP, the next
 * block has the flags of this one, but for the type of the branch.
 */
#include "tinsel/tcg/lookup.h"

static inline void tinsel_gen_probe_a64(DisasContext *s, TCGv_i64 pc)
{
    if (s->base.is_jmp == DISAS_JUMP) {
        TCGv_i64 cs_base = tcg_temp_new_i64();

        tcg_gen_ld32u_i64(cs_base, tcg_env, offsetof(CPUARMState, btype));
        tcg_gen_shli_i64(cs_base, cs_base, R_TBFLAG_A64_BTYPE_SHIFT);
        tcg_gen_ori_i64(cs_base, cs_base,
                        s->base.tb->cs_base & ~R_TBFLAG_A64_BTYPE_MASK);
        tinsel_gen_probe(&s->base, pc, cs_base);
    }
}
