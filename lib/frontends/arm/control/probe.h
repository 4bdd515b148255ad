/*
 * Probes the jump cache at the end of an A32 block. After DISAS_JUMP, the next
 * block has the flags of this one, but for the Thumb bit and the IT state.
 */
#include "tinsel/tcg/lookup.h"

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
