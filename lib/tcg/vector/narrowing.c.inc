/*
 * Included by optimize.c. Emitters compute in 64 bits, so they widen a 32-bit
 * register, and narrow it again for an address or to write it back. TCG does
 * not see that the two cancel.
 */
#ifdef CONFIG_TINSEL_TCG

/* How many ops back to look for the widening. */
#define NARROWING_REACH 24

/* Rewrites an extrl_i64_i32 as a move, if the 32-bit value is still there. */
static bool tinsel_fold_narrowing(OptContext *ctx, TCGOp *op)
{
    TCGArg wide = op->args[1];
    TCGTempSet changed = { 0 };
    TCGOp *earlier = op;

    for (unsigned i = 0; i < NARROWING_REACH; i++) {
        earlier = QTAILQ_PREV(earlier, link);
        if (!earlier || earlier->opc == INDEX_op_insn_start ||
            tcg_op_defs[earlier->opc].flags & TCG_OPF_BB_END) {
            break;
        }
        const bool is_call = earlier->opc == INDEX_op_call;
        const unsigned outputs =
            is_call ? TCGOP_CALLO(earlier) : tcg_op_defs[earlier->opc].nb_oargs;
        bool sets_wide = false;

        for (unsigned k = 0; k < outputs; k++) {
            set_bit(temp_idx(arg_temp(earlier->args[k])), changed.l);
            sets_wide |= earlier->args[k] == wide;
        }
        if (sets_wide && earlier->opc == INDEX_op_extu_i32_i64) {
            return !test_bit(temp_idx(arg_temp(earlier->args[1])), changed.l) &&
                   tcg_opt_gen_mov(ctx, op, op->args[0], earlier->args[1]);
        }
        if (sets_wide && earlier->opc == INDEX_op_mov) {
            wide = earlier->args[1];
        } else if (sets_wide ||
                   (is_call && !(tcg_call_flags(earlier) &
                                 (TCG_CALL_NO_WG | TCG_CALL_NO_RWG)))) {
            break;
        }
    }
    return false;
}

#else
#define tinsel_fold_narrowing(ctx, op) false
#endif
