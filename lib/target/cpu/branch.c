/* Joins a comparison to its branch, which TCG's optimizer does not do. */
#include "qemu/osdep.h"
#include "tcg/tcg-op-common.h"
#include "branch.h"

static bool is_straight(const TCGOp *op)
{
    return op->opc != INDEX_op_insn_start && op->opc != INDEX_op_call &&
           !(tcg_op_defs[op->opc].flags &
             (TCG_OPF_BB_END | TCG_OPF_NOT_PRESENT));
}

static bool writes(const TCGOp *op, TCGArg temp)
{
    for (int i = 0; i < tcg_op_defs[op->opc].nb_oargs; i++) {
        if (op->args[i] == temp) {
            return true;
        }
    }
    return false;
}

/* The setcond whose result reaches `temp` through copies, or NULL. */
static const TCGOp *find_comparison(TCGArg temp)
{
    for (TCGOp *op = tcg_last_op(); op->opc == INDEX_op_mov || is_straight(op);
         op = QTAILQ_PREV(op, link)) {
        if (!writes(op, temp)) {
            continue;
        }
        if (op->opc != INDEX_op_mov) {
            return (op->opc == INDEX_op_setcond ||
                    op->opc == INDEX_op_negsetcond) &&
                           TCGOP_TYPE(op) == TCG_TYPE_I64
                       ? op
                       : NULL;
        }
        temp = op->args[1];
    }
    return NULL;
}

/* A copy of an input of `op`, since the temp may have been used again. */
static TCGv_i64 input_of(const TCGOp *op, int index)
{
    TCGv_i64 copy = tcg_temp_new_i64();

    tcg_ctx->emit_before_op = (TCGOp *)op;
    tcg_gen_mov_i64(copy, temp_tcgv_i64(arg_temp(op->args[index])));
    tcg_ctx->emit_before_op = NULL;
    return copy;
}

void branch_if_zero(TCGv_i64 value, TCGLabel *label)
{
    const TCGOp *comparison = find_comparison(tcgv_i64_arg(value));

    if (comparison) {
        TCGv_i64 a = input_of(comparison, 1);
        TCGv_i64 b = input_of(comparison, 2);

        tcg_gen_brcond_i64(tcg_invert_cond(comparison->args[3]), a, b, label);
    } else {
        tcg_gen_brcondi_i64(TCG_COND_EQ, value, 0, label);
    }
}
