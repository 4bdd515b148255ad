/*
 * Included by translate-a64.c to export the static functions that the glue
 * needs, so that a change to a description does not recompile that large file.
 */
#include "tinsel/aarch64/glue-hooks.h"

bool tinsel_a64_fp_access_check(DisasContext *s)
{
    return fp_access_check(s);
}

void tinsel_a64_check_sp_alignment(DisasContext *s)
{
    gen_check_sp_alignment(s);
}

void tinsel_a64_read_pc(DisasContext *s, TCGv_i64 value, int offset)
{
    gen_pc_plus_diff(s, value, offset);
}

void tinsel_a64_set_pc(DisasContext *s, TCGv_i64 target)
{
    gen_a64_set_pc(s, target);
}
