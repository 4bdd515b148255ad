/*
 * The probe at the end of an Arm block. DISAS_JUMP means that of the block's
 * flags only those that a branch sets may have changed.
 */
#ifndef TINSEL_TCG_LOOKUP_ARM_H
#define TINSEL_TCG_LOOKUP_ARM_H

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

static inline void tinsel_gen_probe_a32(DisasContext *s, TCGv_i32 pc)
{
    if (s->base.is_jmp == DISAS_JUMP && !arm_dc_feature(s, ARM_FEATURE_M)) {
        TCGv_i64 cs_base = tcg_temp_new_i64(), word = tcg_temp_new_i64();

        tcg_gen_ld32u_i64(cs_base, tcg_env,
                          offsetof(CPUARMState, condexec_bits));
        tcg_gen_shli_i64(cs_base, cs_base, R_TBFLAG_AM32_CONDEXEC_SHIFT);
        tcg_gen_ld8u_i64(word, tcg_env, offsetof(CPUARMState, thumb));
        tcg_gen_shli_i64(word, word, R_TBFLAG_AM32_THUMB_SHIFT);
        tcg_gen_or_i64(cs_base, cs_base, word);
        tcg_gen_ori_i64(cs_base, cs_base,
                        s->base.tb->cs_base & ~(R_TBFLAG_AM32_CONDEXEC_MASK |
                                                R_TBFLAG_AM32_THUMB_MASK));
        tcg_gen_extu_i32_i64(word, pc);
        tinsel_gen_probe(&s->base, word, cs_base);
    }
}

#endif
