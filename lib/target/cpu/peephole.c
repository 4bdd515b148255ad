/* Looks back through the ops just emitted, and joins those that it can. */
#include "qemu/osdep.h"
#include "exec/memopidx.h"
#include "tcg/tcg-op-common.h"
#include "peephole.h"

/* Whether control simply passes through it. */
static bool is_straight(const TCGOp *op)
{
    return op->opc == INDEX_op_mov || !(tcg_op_defs[op->opc].flags &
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

/* The 64-bit op whose result reaches `temp`, after `op`, through copies. */
static TCGOp *find_source(TCGOp *op, TCGArg temp)
{
    for (; is_straight(op); op = QTAILQ_PREV(op, link)) {
        if (!writes(op, temp)) {
            continue;
        }
        if (op->opc != INDEX_op_mov) {
            return TCGOP_TYPE(op) == TCG_TYPE_I64 ? op : NULL;
        }
        temp = op->args[1];
    }
    return NULL;
}

static TCGv_i64 value_of(TCGArg arg)
{
    return temp_tcgv_i64(arg_temp(arg));
}

/* An input of `op` as it was then, for use after `last`. */
static TCGv_i64 input_of(TCGOp *op, int index, const TCGOp *last)
{
    const TCGOp *later = op;
    TCGv_i64 copy;

    while (!writes(later, op->args[index])) {
        if (later == last) {
            return value_of(op->args[index]);
        }
        later = QTAILQ_NEXT(later, link);
    }
    copy = tcg_temp_new_i64();
    tcg_ctx->emit_before_op = op;
    tcg_gen_mov_i64(copy, value_of(op->args[index]));
    tcg_ctx->emit_before_op = NULL;
    return copy;
}

static Comparison comparison_after(TCGOp *last, TCGv_i64 value)
{
    TCGOp *op = find_source(last, tcgv_i64_arg(value));
    bool is_inverted = false;

    if (op && op->opc == INDEX_op_xor &&
        value_of(op->args[2]) == tcg_constant_i64(-1)) {
        is_inverted = true;
        op = find_source(QTAILQ_PREV(op, link), op->args[1]);
    }
    if (!op || (op->opc != INDEX_op_negsetcond &&
                (op->opc != INDEX_op_setcond || is_inverted))) {
        return (Comparison){ TCG_COND_NE, value, tcg_constant_i64(0) };
    }
    return (Comparison){ is_inverted ? tcg_invert_cond(op->args[3])
                                     : op->args[3],
                         input_of(op, 1, last), input_of(op, 2, last) };
}

Comparison comparison_for(TCGv_i64 value)
{
    return comparison_after(tcg_last_op(), value);
}

/* A movcond on a comparison's result makes that comparison itself. */
static void join_choice(TCGOp *op)
{
    if (op->args[5] == TCG_COND_NE &&
        value_of(op->args[2]) == tcg_constant_i64(0)) {
        const Comparison c =
            comparison_after(QTAILQ_PREV(op, link), value_of(op->args[1]));

        op->args[1] = tcgv_i64_arg(c.a);
        op->args[2] = tcgv_i64_arg(c.b);
        op->args[5] = c.condition;
    }
}

/* Makes a load extend the sign. TCG drops the unsigned value if it can. */
static void join_extension(TCGOp *op)
{
    TCGOp *load = find_source(QTAILQ_PREV(op, link), op->args[1]);
    TCGv_i64 extended;
    MemOp memop;

    if (!load || load->opc != INDEX_op_qemu_ld) {
        return;
    }
    memop = get_memop(load->args[2]);
    if (memop & MO_SIGN || op->args[2] != 0 ||
        op->args[3] != 8 * memop_size(memop)) {
        return;
    }
    extended = tcg_temp_new_i64();
    tcg_ctx->emit_before_op = QTAILQ_NEXT(load, link);
    tcg_gen_ext_i64(value_of(load->args[0]), extended, memop & MO_SIZE);
    tcg_ctx->emit_before_op = NULL;
    load->args[0] = tcgv_i64_arg(extended);
    load->args[2] = make_memop_idx(memop | MO_SIGN, get_mmuidx(load->args[2]));
    op->opc = INDEX_op_mov;
    op->args[1] = tcgv_i64_arg(extended);
}

/* Has the last op write its global directly, not through a dying temp. */
static void join_last_move(void)
{
    TCGOp *move = tcg_last_op(), *op = QTAILQ_PREV(move, link);

    if (move->opc == INDEX_op_mov &&
        arg_temp(move->args[0])->kind == TEMP_GLOBAL &&
        arg_temp(move->args[1])->kind == TEMP_EBB && is_straight(op) &&
        tcg_op_defs[op->opc].nb_oargs == 1 && op->args[0] == move->args[1]) {
        op->args[0] = move->args[0];
        tcg_op_remove(tcg_ctx, move);
    }
}

void join_operations(TCGOp *start)
{
    for (TCGOp *op = start; op; op = QTAILQ_NEXT(op, link)) {
        if (op->opc == INDEX_op_movcond && TCGOP_TYPE(op) == TCG_TYPE_I64) {
            join_choice(op);
        } else if (op->opc == INDEX_op_sextract &&
                   TCGOP_TYPE(op) == TCG_TYPE_I64) {
            join_extension(op);
        }
    }
    join_last_move();
}
