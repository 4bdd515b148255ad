/* Looks back through the ops just emitted, and joins those that it can. */
#include "qemu/osdep.h"
#include "exec/memopidx.h"
#include "tcg/tcg-op-common.h"
#include "peephole.h"

/* How many ops back a delayed branch's comparison may be. */
#define REACH 64

/* Whether control simply passes through it. */
static bool is_straight(const TCGOp *op)
{
    return op->opc == INDEX_op_mov || op->opc == INDEX_op_insn_start ||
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

/*
 * The 64-bit op whose result reaches `temp`, after `op`, through copies. It
 * looks no further back than `start`, if that is given.
 */
static TCGOp *find_source(TCGOp *op, TCGArg temp, const TCGOp *start)
{
    for (int i = 0; i < REACH && op != start && is_straight(op);
         i++, op = QTAILQ_PREV(op, link)) {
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

/* What the bits of a value tell, if an op's result is true or false. */
typedef enum Shape {
    SHAPE_ANY,
    SHAPE_LOW_BIT, /* bit 0 alone is the truth */
    SHAPE_ONE,     /* 1 or 0 */
    SHAPE_MASK,    /* all ones or 0 */
} Shape;

/* The comparison, or shift of a sign, that a value comes from. */
typedef struct Truth {
    Shape shape;
    TCGOp *op;
    bool is_inverted;
} Truth;

static bool is_number(TCGArg arg, int64_t number)
{
    return arg_temp(arg)->kind == TEMP_CONST && arg_temp(arg)->val == number;
}

static Truth truth_of(TCGOp *op, const TCGOp *start);

/* What follows from the truth in an input, once it is in the given shape. */
static Truth derived(TCGOp *op, int input, Shape shape, bool inverts,
                     const TCGOp *start)
{
    Truth truth = truth_of(
        find_source(QTAILQ_PREV(op, link), op->args[input], start), start);

    truth.is_inverted ^= inverts;
    if (truth.shape != SHAPE_ANY &&
        (shape != SHAPE_LOW_BIT || truth.shape != SHAPE_MASK)) {
        truth.shape = shape;
    }
    return truth;
}

/* A shift that copies one bit to all: the sign, or bit 0 if it was moved up. */
static Truth truth_of_sign(TCGOp *op, const TCGOp *start)
{
    TCGOp *source = find_source(QTAILQ_PREV(op, link), op->args[1], start);

    return source && source->opc == INDEX_op_shl &&
                   is_number(source->args[2], 63)
               ? derived(source, 1, SHAPE_MASK, false, start)
               : (Truth){ SHAPE_MASK, op, false };
}

static Truth truth_of(TCGOp *op, const TCGOp *start)
{
    const TCGOpcode opcode = op ? op->opc : INDEX_op_discard;

    if (opcode == INDEX_op_setcond || opcode == INDEX_op_negsetcond) {
        return (Truth){ opcode == INDEX_op_setcond ? SHAPE_ONE : SHAPE_MASK, op,
                        false };
    }
    if (opcode == INDEX_op_sar && is_number(op->args[2], 63)) {
        return truth_of_sign(op, start);
    }
    if (opcode == INDEX_op_xor && is_number(op->args[2], -1)) {
        return derived(op, 1, SHAPE_LOW_BIT, true, start);
    }
    if ((opcode == INDEX_op_and && is_number(op->args[2], 1)) ||
        (opcode == INDEX_op_extract && op->args[2] == 0 && op->args[3] == 1)) {
        return derived(op, 1, SHAPE_ONE, false, start);
    }
    if (opcode == INDEX_op_andc && is_number(op->args[1], 1)) {
        return derived(op, 2, SHAPE_ONE, true, start);
    }
    return (Truth){ SHAPE_ANY, NULL, false };
}

/* The comparison behind a truth, for use after `last`. */
static Comparison comparison_in(Truth truth, const TCGOp *last)
{
    const bool is_sign = truth.op->opc == INDEX_op_sar;
    const TCGCond condition = is_sign ? TCG_COND_LT : truth.op->args[3];

    return (Comparison){
        truth.is_inverted ? tcg_invert_cond(condition) : condition,
        input_of(truth.op, 1, last),
        is_sign ? tcg_constant_i64(0) : input_of(truth.op, 2, last)
    };
}

static Comparison comparison_after(TCGOp *last, TCGv_i64 value,
                                   const TCGOp *start)
{
    const Truth truth =
        truth_of(find_source(last, tcgv_i64_arg(value), start), start);

    return truth.shape == SHAPE_ONE || truth.shape == SHAPE_MASK
               ? comparison_in(truth, last)
               : (Comparison){ TCG_COND_NE, value, tcg_constant_i64(0) };
}

Comparison comparison_for(TCGv_i64 value)
{
    return comparison_after(tcg_last_op(), value, NULL);
}

/* A movcond on a comparison's result makes that comparison itself. */
static void join_choice(TCGOp *op, const TCGOp *start)
{
    if (op->args[5] == TCG_COND_NE && is_number(op->args[2], 0)) {
        const Comparison c = comparison_after(QTAILQ_PREV(op, link),
                                              value_of(op->args[1]), start);

        op->args[1] = tcgv_i64_arg(c.a);
        op->args[2] = tcgv_i64_arg(c.b);
        op->args[5] = c.condition;
    }
}

/* So does an op that makes 1 or 0 of a comparison's mask. */
static void join_bit(TCGOp *op, const TCGOp *start)
{
    const Truth truth = truth_of(op, start);

    if (truth.shape == SHAPE_ONE && truth.op->opc == INDEX_op_negsetcond) {
        const Comparison c = comparison_in(truth, QTAILQ_PREV(op, link));

        op->opc = INDEX_op_setcond;
        op->args[1] = tcgv_i64_arg(c.a);
        op->args[2] = tcgv_i64_arg(c.b);
        op->args[3] = c.condition;
    }
}

/* Makes a load extend the sign. TCG drops the unsigned value if it can. */
static void join_extension(TCGOp *op, const TCGOp *start)
{
    TCGOp *load = find_source(QTAILQ_PREV(op, link), op->args[1], start);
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
        if (TCGOP_TYPE(op) != TCG_TYPE_I64) {
            continue;
        }
        if (op->opc == INDEX_op_movcond) {
            join_choice(op, start);
        } else if (op->opc == INDEX_op_sextract) {
            join_extension(op, start);
        } else if (op->opc == INDEX_op_and || op->opc == INDEX_op_andc) {
            join_bit(op, start);
        }
    }
    join_last_move();
}
