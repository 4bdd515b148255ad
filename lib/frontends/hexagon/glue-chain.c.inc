/*
 * Inline vector code fills a translation block early, so a loop that was one
 * block becomes several. These link them directly. A block is translated
 * differently if it starts at SA0, so each link is taken for one case only.
 */

static void hvx_chain_to_next_packet(DisasContext *ctx)
{
    TCGLabel *starts_loop = gen_new_label();
    uint32_t next = ctx->base.pc_next;

    tcg_gen_brcondi_i32(TCG_COND_EQ, hex_gpr[HEX_REG_SA0], (int32_t)next,
                        starts_loop);
    gen_goto_tb(ctx, 0, next, true);
    gen_set_label(starts_loop);
    gen_goto_tb(ctx, 1, next, true);
}

/* Falls through unless the loop starts where it did at translation. */
static void hvx_chain_to_loop_start(DisasContext *ctx)
{
    if (ctx->pkt.insn[ctx->pkt.num_insns - 1].opcode != J2_endloop0) {
        return;
    }
    TCGLabel *elsewhere = gen_new_label();
    int32_t start = (int32_t)ctx->likely_loop_start;

    tcg_gen_brcondi_i32(TCG_COND_NE, hex_gpr[HEX_REG_PC], start, elsewhere);
    tcg_gen_brcondi_i32(TCG_COND_NE, hex_gpr[HEX_REG_SA0], start, elsewhere);
    gen_goto_tb(ctx, 0, ctx->likely_loop_start, false);
    gen_set_label(elsewhere);
}

void hvx_leave_packet(DisasContext *ctx)
{
    gen_exec_counters(ctx);
    tcg_gen_movi_i32(hex_gpr[HEX_REG_PC], (int32_t)ctx->pkt.pc);
    tcg_gen_lookup_and_goto_ptr();
    ctx->base.is_jmp = DISAS_NORETURN;
}
