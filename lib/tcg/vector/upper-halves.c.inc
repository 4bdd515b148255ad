/*
 * C code mixes SSE and AVX, which runs several times slower on some hosts while
 * the upper half of any vector register is in use. So a block that has written
 * a 256-bit register runs vzeroupper before it calls a helper or goes to
 * another block. Other blocks pay nothing.
 */

/* Of the code that has been emitted for this block so far. */
static __thread bool uses_upper_halves;

static void tinsel_start_block(void)
{
    uses_upper_halves = false;
}

/* Every instruction but a store writes a register. */
static void tinsel_note_vector_instruction(int opcode)
{
    uses_upper_halves |=
        opcode & P_VEXL && (opcode & 0xff) != (OPC_MOVDQU_WxVx & 0xff);
}

static void emit_vzeroupper(TCGContext *s)
{
    tcg_out_vex_opc(s, OPC_VZEROUPPER, 0, 0, 0, 0);
}

static void tinsel_clear_upper_halves(TCGContext *s)
{
    if (!uses_upper_halves) {
        return;
    }
    for (TCGReg reg = TCG_REG_XMM0; reg <= TCG_REG_XMM15; reg++) {
        if (s->reg_to_temp[reg] && s->reg_to_temp[reg]->type == TCG_TYPE_V256) {
            tcg_reg_free(s, reg, s->reserved_regs);
        }
    }
    emit_vzeroupper(s);
}

static void tinsel_before_call(TCGContext *s, const TCGHelperInfo *info)
{
    if (info->flags & TINSEL_CALL_IS_AVX) {
        uses_upper_halves = true;
    } else {
        tinsel_clear_upper_halves(s);
    }
}
