/*
 * Emitters work in 64 bits, and a 32-bit frontend pays a host move for each
 * conversion. So every op whose low half depends only on 32-bit values gets a
 * twin: a 32-bit op that computes that half. TCG then drops whichever of the
 * two nothing reads.
 */
#include "qemu/osdep.h"
#include "tinsel/helper-call.h"

/* What the high half of a value is known to be. Both may hold. */
enum {
    ZEROS = 1,
    SIGNS = 2,
};

typedef struct Twin {
    TCGv_i32 low; /* NULL if there is none */
    unsigned high;
} Twin;

typedef struct Narrower {
    Twin twins[TCG_MAX_TEMPS];
    TCGv_i32 homes[TCG_MAX_TEMPS]; /* where each temp's twin is put */
    TCGv_i32 owned[TCG_MAX_TEMPS];
    unsigned owned_count;
} Narrower;

static Twin twin_of(const Narrower *n, TCGArg argument)
{
    TCGTemp *temp = arg_temp(argument);

    if (temp->kind != TEMP_CONST) {
        return n->twins[temp_idx(temp)];
    }
    return (Twin){ tcg_constant_i32((int32_t)temp->val),
                   (temp->val == (uint32_t)temp->val ? ZEROS : 0) |
                       (temp->val == (int32_t)temp->val ? SIGNS : 0) };
}

static TCGv_i32 take_temp(Narrower *n)
{
    TCGv_i32 temp = tcg_temp_ebb_new_i32();

    n->owned[n->owned_count++] = temp;
    return temp;
}

static TCGv_i32 home_of(Narrower *n, const TCGOp *op)
{
    TCGv_i32 *home = &n->homes[temp_idx(arg_temp(op->args[0]))];

    *home = *home ? *home : take_temp(n);
    return *home;
}

/* The condition that compares twins as `condition` does whole values. */
static bool narrow_condition(Twin a, Twin b, TCGCond *condition)
{
    if (!(a.high & b.high & SIGNS)) {
        *condition = tcg_unsigned_cond(*condition);
    }
    return a.high & b.high;
}

static Twin narrow_binary(Narrower *n, const TCGOp *op)
{
    static void (*const emitters[])(TCGv_i32, TCGv_i32, TCGv_i32) = {
        [INDEX_op_add] = tcg_gen_add_i32,   [INDEX_op_sub] = tcg_gen_sub_i32,
        [INDEX_op_mul] = tcg_gen_mul_i32,   [INDEX_op_and] = tcg_gen_and_i32,
        [INDEX_op_or] = tcg_gen_or_i32,     [INDEX_op_xor] = tcg_gen_xor_i32,
        [INDEX_op_andc] = tcg_gen_andc_i32,
    };
    const Twin a = twin_of(n, op->args[1]);
    const Twin b = a.low ? twin_of(n, op->args[2]) : a;

    if (!b.low) {
        return b;
    }
    emitters[op->opc](home_of(n, op), a.low, b.low);
    switch (op->opc) {
    case INDEX_op_and:
        /* Zeros and signs at once mean that bit 31 is clear. */
        return (Twin){ home_of(n, op),
                       (a.high & b.high) | ((a.high | b.high) & ZEROS) |
                           (a.high == (ZEROS | SIGNS) ? SIGNS : 0) |
                           (b.high == (ZEROS | SIGNS) ? SIGNS : 0) };
    case INDEX_op_andc:
    case INDEX_op_or:
    case INDEX_op_xor:
        return (Twin){ home_of(n, op), a.high & b.high };
    default:
        return (Twin){ home_of(n, op), 0 };
    }
}

static Twin narrow_shift(Narrower *n, const TCGOp *op)
{
    const Twin a = twin_of(n, op->args[1]);
    const TCGTemp *count = arg_temp(op->args[2]);

    if (!a.low || count->kind != TEMP_CONST || (uint64_t)count->val > 63) {
        return (Twin){ 0 };
    }
    const int32_t by = (int32_t)MIN(count->val, 31);

    if (op->opc == INDEX_op_sar && a.high & SIGNS) {
        tcg_gen_sari_i32(home_of(n, op), a.low, by);
        return (Twin){ home_of(n, op), a.high };
    }
    if (by < count->val || (op->opc != INDEX_op_shl && !(a.high & ZEROS))) {
        return (Twin){ 0 };
    }
    (op->opc == INDEX_op_shl ? tcg_gen_shli_i32
                             : tcg_gen_shri_i32)(home_of(n, op), a.low, by);
    return (Twin){ home_of(n, op), op->opc == INDEX_op_shl ? 0
                                   : by                    ? ZEROS | SIGNS
                                                           : ZEROS };
}

static Twin narrow_extract(Narrower *n, const TCGOp *op)
{
    const Twin a = twin_of(n, op->args[1]);
    const unsigned start = op->args[2];
    const unsigned length = op->args[3];
    const bool is_signed = op->opc == INDEX_op_sextract;

    if (!a.low || start + length > 32) {
        return (Twin){ 0 };
    }
    (is_signed ? tcg_gen_sextract_i32
               : tcg_gen_extract_i32)(home_of(n, op), a.low, start, length);
    return (Twin){ home_of(n, op), is_signed     ? SIGNS
                                   : length < 32 ? ZEROS | SIGNS
                                                 : ZEROS };
}

static Twin narrow_choice(Narrower *n, const TCGOp *op)
{
    const bool is_move = op->opc == INDEX_op_movcond;
    const Twin a = twin_of(n, op->args[1]);
    const Twin b = twin_of(n, op->args[2]);
    TCGCond condition = op->args[is_move ? 5 : 3];

    if (!narrow_condition(a, b, &condition)) {
        return (Twin){ 0 };
    }
    if (!is_move) {
        tcg_gen_negsetcond_i32(condition, home_of(n, op), a.low, b.low);
        return (Twin){ home_of(n, op), SIGNS };
    }
    const Twin yes = twin_of(n, op->args[3]);
    const Twin no = twin_of(n, op->args[4]);

    if (!yes.low || !no.low) {
        return (Twin){ 0 };
    }
    tcg_gen_movcond_i32(condition, home_of(n, op), a.low, b.low, yes.low,
                        no.low);
    return (Twin){ home_of(n, op), yes.high & no.high };
}

/* A load must happen only once, so here the twin replaces the op. */
static Twin narrow_load(Narrower *n, TCGOp *op)
{
    const MemOp memop = get_memop(op->args[2]);
    TCGv_i64 wide = temp_tcgv_i64(arg_temp(op->args[0]));

    if (memop & MO_SIGN || memop_size(memop) > 4) {
        return (Twin){ 0 };
    }
    const Twin twin = { home_of(n, op),
                        memop_size(memop) < 4 ? ZEROS | SIGNS : ZEROS };

    op->args[0] = tcgv_i32_arg(twin.low);
    TCGOP_TYPE(op) = TCG_TYPE_I32;
    tcg_ctx->emit_before_op = QTAILQ_NEXT(op, link);
    tcg_gen_extu_i32_i64(wide, twin.low);
    return twin;
}

static Twin copy(Narrower *n, const TCGOp *op, Twin from)
{
    if (from.low) {
        tcg_gen_mov_i32(home_of(n, op), from.low);
        from.low = home_of(n, op);
    }
    return from;
}

/* Emits the twin of a 64-bit op's one result. */
static Twin narrow_result(Narrower *n, TCGOp *op)
{
    switch (op->opc) {
    case INDEX_op_extu_i32_i64:
    case INDEX_op_ext_i32_i64:
        return copy(n, op,
                    (Twin){ temp_tcgv_i32(arg_temp(op->args[1])),
                            op->opc == INDEX_op_extu_i32_i64 ? ZEROS : SIGNS });
    case INDEX_op_mov:
        return copy(n, op, twin_of(n, op->args[1]));
    case INDEX_op_add:
    case INDEX_op_sub:
    case INDEX_op_mul:
    case INDEX_op_and:
    case INDEX_op_andc:
    case INDEX_op_or:
    case INDEX_op_xor:
        return narrow_binary(n, op);
    case INDEX_op_shl:
    case INDEX_op_shr:
    case INDEX_op_sar:
        return narrow_shift(n, op);
    case INDEX_op_extract:
    case INDEX_op_sextract:
        return narrow_extract(n, op);
    case INDEX_op_negsetcond:
    case INDEX_op_movcond:
        return narrow_choice(n, op);
    case INDEX_op_qemu_ld:
        return narrow_load(n, op);
    default:
        return (Twin){ 0 };
    }
}

/* Makes an op that needs only 32 bits read the twins. False if it cannot. */
static bool narrow_reader(const Narrower *n, const TCGOp *op)
{
    if (op->opc == INDEX_op_extrl_i64_i32 && twin_of(n, op->args[1]).low) {
        tcg_gen_mov_i32(temp_tcgv_i32(arg_temp(op->args[0])),
                        twin_of(n, op->args[1]).low);
        return true;
    }
    if (op->opc != INDEX_op_brcond || TCGOP_TYPE(op) != TCG_TYPE_I64) {
        return false;
    }
    const Twin a = twin_of(n, op->args[0]);
    const Twin b = twin_of(n, op->args[1]);
    TCGCond condition = op->args[2];

    if (!narrow_condition(a, b, &condition)) {
        return false;
    }
    tcg_gen_brcond_i32(condition, a.low, b.low, arg_label(op->args[3]));
    return true;
}

static void narrow_op(Narrower *n, TCGOp *op)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];

    tcg_ctx->emit_before_op = op;
    if (op->opc == INDEX_op_set_label || op->opc == INDEX_op_call) {
        memset(n->twins, 0, tcg_ctx->nb_temps * sizeof(Twin));
    } else if (narrow_reader(n, op)) {
        tcg_op_remove(tcg_ctx, op);
    } else {
        for (int i = 0; i < def->nb_oargs; i++) {
            TCGTemp *result = arg_temp(op->args[i]);

            n->twins[temp_idx(result)] =
                def->nb_oargs == 1 && result->type == TCG_TYPE_I64
                    ? narrow_result(n, op)
                    : (Twin){ 0 };
        }
    }
    tcg_ctx->emit_before_op = NULL;
}

/* Takes the freed temps that these ops still use, so that no twin does. */
static void reserve_temps(Narrower *n, const TCGOp *op)
{
    for (; op; op = QTAILQ_NEXT(op, link)) {
        for (int i = 0; i < tinsel_result_count(op); i++) {
            const TCGTemp *temp = arg_temp(op->args[i]);

            while (temp->kind == TEMP_EBB && temp->base_type == TCG_TYPE_I32 &&
                   !temp->temp_allocated) {
                take_temp(n);
            }
        }
    }
}

void tinsel_helper_narrow(const TCGOp *after)
{
    Narrower n = { .owned_count = 0 };

    reserve_temps(&n, QTAILQ_NEXT(after, link));
    for (TCGOp *op = QTAILQ_NEXT(after, link), *next; op; op = next) {
        next = QTAILQ_NEXT(op, link);
        narrow_op(&n, op);
    }
    for (unsigned i = 0; i < n.owned_count; i++) {
        tcg_temp_free_i32(n.owned[i]);
    }
}
