/* The calls between QEMU's translate-a64.c and the glue. */
#ifndef TINSEL_AARCH64_GLUE_HOOKS_H
#define TINSEL_AARCH64_GLUE_HOOKS_H

/* False if the word is for QEMU's own decoders. */
bool tinsel_disas_a64(DisasContext *s, uint32_t word);

bool tinsel_a64_fp_access_check(DisasContext *s);
void tinsel_a64_check_sp_alignment(DisasContext *s);
void tinsel_a64_read_pc(DisasContext *s, TCGv_i64 value, int offset);
void tinsel_a64_set_pc(DisasContext *s, TCGv_i64 target);

#endif
