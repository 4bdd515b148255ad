/*
 * Lane operations that the host lacks, built from simpler ones. The same rules
 * serve a vector unit with gaps and a plain 64-bit word cut into lanes: each
 * leads to operations on wider lanes, and 64-bit lanes can go word by word.
 */
#include "qemu/osdep.h"
#include "tinsel/internal.h"

static TV each(unsigned bits, uint64_t lane)
{
    return tv_const(lane_repeat(bits, lane));
}

static TV sign_bits(unsigned bits)
{
    return each(bits, UINT64_C(1) << (bits - 1));
}

static TV invert(TV a)
{
    return tv_xor(64, a, tv_const(UINT64_MAX));
}

/* A mask of the lanes whose top bit is set. */
static TV negative(unsigned bits, TV a)
{
    if (tinsel_emitter->type != TCG_TYPE_I64) {
        return tv_lt(bits, a, tv_const(0));
    }
    if (bits == 64) {
        return tv_sars(64, a, tv_const(63));
    }
    TV tops = tv_and(64, a, sign_bits(bits));

    return tv_sub(64, tv_add(64, tops, tops),
                  tv_shrs(64, tops, tv_const(bits - 1)));
}

/* Top bits are worked out apart, so that no carry leaves its lane. */
static TV add_or_subtract(TinselLaneOp op, unsigned bits, TV a, TV b)
{
    TV tops = sign_bits(bits);
    TV differ = tv_xor(64, a, b);
    TV low_b = tv_andc(64, b, tops);

    if (op == LANE_ADD) {
        return tv_xor(64, tv_add(64, tv_andc(64, a, tops), low_b),
                      tv_and(64, differ, tops));
    }
    return tv_xor(64, tv_sub(64, tv_or(64, a, tops), low_b),
                  tv_andc(64, tops, differ));
}

/* Even and odd lanes go through lanes of twice the width in turn. */
static TV by_halves(TinselLaneOp op, unsigned bits, TV a, TV b)
{
    TV evens = each(2 * bits, lane_ones(bits));
    TV odd_b = tv_shrs(64, b, tv_const(bits));
    TV even;
    TV odd;

    if (op != LANE_MUL) {
        /* Or one lane's wild count would leave its neighbour unspecified. */
        TV counts = each(2 * bits, 2 * bits - 1);

        b = tv_and(64, b, counts);
        odd_b = tv_and(64, odd_b, counts);
    }
    if (op == LANE_SHR) {
        even = tv_shr(2 * bits, tv_and(64, a, evens), b);
        odd = tv_andc(64, tv_shr(2 * bits, a, odd_b), evens);
    } else {
        even = tv_and(64, tv_op(op, 2 * bits, a, b, NULL), evens);
        odd = tv_op(op, 2 * bits, tv_andc(64, a, evens), odd_b, NULL);
    }
    return tv_or(64, even, odd);
}

static TV shift_by_scalar(TinselLaneOp op, unsigned bits, TV a, TV count)
{
    TV ones = each(bits, 1);
    TV low_bits;

    count = tinsel_scalar_op(LANE_AND, count, tv_const(bits - 1));
    low_bits = tv_sub(64, tv_shls(64, ones, count), ones);
    return op == LANE_SHLS ? tv_andc(64, tv_shls(64, a, count), low_bits)
                           : tv_shrs(64, tv_andc(64, a, low_bits), count);
}

static TV shift_signed(TinselLaneOp op, unsigned bits, TV a, TV count)
{
    if (op == LANE_SARS && tinsel_is(count, bits - 1)) {
        return negative(bits, a);
    }
    if (op == LANE_SARS && !count->temp &&
        tinsel_emitter->type != TCG_TYPE_I64) {
        /* Subtracting the sign bit where it lands spreads it upwards. */
        TV landed =
            each(bits, UINT64_C(1) << (bits - 1 - count->constant % bits));

        return tv_sub(bits, tv_xor(64, tv_shrs(bits, a, count), landed),
                      landed);
    }
    TV sign = negative(bits, a);

    return tv_xor(64, sign,
                  tv_op(op == LANE_SAR ? LANE_SHR : LANE_SHRS, bits,
                        tv_xor(64, a, sign), count, NULL));
}

static TV compare_in_word(TinselLaneOp op, unsigned bits, TV a, TV b)
{
    TV tops = sign_bits(bits);
    TV differ;
    TV low_borrow;

    if (op == LANE_LT && tinsel_is(b, 0)) {
        return negative(bits, a);
    }
    differ = tv_xor(64, a, b);
    if (op == LANE_EQ) {
        TV low_zero = tv_sub(64, tops, tv_andc(64, differ, tops));

        return negative(bits, tv_andc(64, low_zero, differ));
    }
    /* Where the top bits differ they decide; elsewhere the borrow does. */
    low_borrow = invert(tv_sub(64, tv_or(64, a, tops), tv_andc(64, b, tops)));
    return negative(bits,
                    tv_select(64, differ, op == LANE_LT ? a : b, low_borrow));
}

/* Clamps `a` to the range in which adding or subtracting `b` cannot overflow.
 */
static TV saturate_by_clamping(TinselLaneOp op, unsigned bits, TV a, TV b)
{
    TinselLaneOp inverse = op == LANE_SSADD ? LANE_SUB : LANE_ADD;
    TV below = tv_smin(bits, b, tv_const(0));
    TV above = tv_smax(bits, b, tv_const(0));
    TV lo = tv_op(inverse, bits, sign_bits(bits),
                  op == LANE_SSADD ? below : above, NULL);
    TV hi = tv_op(inverse, bits, invert(sign_bits(bits)),
                  op == LANE_SSADD ? above : below, NULL);

    return tv_op(op == LANE_SSADD ? LANE_ADD : LANE_SUB, bits,
                 tv_smin(bits, tv_smax(bits, a, lo), hi), b, NULL);
}

static TV saturate_signed(TinselLaneOp op, unsigned bits, TV a, TV b)
{
    if (tinsel_emitter->type != TCG_TYPE_I64 &&
        tcg_can_emit_vec_op(INDEX_op_smin_vec, tinsel_emitter->type,
                            ctz32(bits / 8)) > 0) {
        return saturate_by_clamping(op, bits, a, b);
    }
    TV wrapped = op == LANE_SSADD ? tv_add(bits, a, b) : tv_sub(bits, a, b);
    TV flipped = tv_xor(64, wrapped, a);
    TV overflow = tv_op(op == LANE_SSADD ? LANE_ANDC : LANE_AND, 64, flipped,
                        tv_xor(64, a, b), NULL);

    return tv_select(bits, negative(bits, overflow),
                     tv_xor(64, negative(bits, a), invert(sign_bits(bits))),
                     wrapped);
}

static TV by_words(TinselLaneOp op, unsigned bits, TV a, TV b)
{
    Emitter *e = tinsel_emitter;
    const TCGType type = e->type;
    TV words[CHUNK_MAX / 8];
    TV others[CHUNK_MAX / 8];

    tinsel_split_chunk(a, 0, words);
    tinsel_split_chunk(b, 1, others);
    e->type = TCG_TYPE_I64;
    for (unsigned i = 0; i < e->chunk_bytes / 8; i++) {
        words[i] = tv_op(op, bits, words[i], others[i], NULL);
    }
    e->type = type;
    return tinsel_join_words(words);
}

TV tinsel_expand(TinselLaneOp op, unsigned bits, TV a, TV b, TV c)
{
    const bool is_word = tinsel_emitter->type == TCG_TYPE_I64;
    TV sign;

    switch (op) {
    case LANE_ADD:
    case LANE_SUB:
        return is_word ? add_or_subtract(op, bits, a, b)
                       : by_words(op, bits, a, b);
    case LANE_MUL:
    case LANE_SHL:
    case LANE_SHR:
        return bits < 64 ? by_halves(op, bits, a, b) : by_words(op, bits, a, b);
    case LANE_SHLS:
    case LANE_SHRS:
        return bits < 64 ? shift_by_scalar(op, bits, a, b)
                         : by_words(op, bits, a, b);
    case LANE_SAR:
    case LANE_SARS:
        return shift_signed(op, bits, a, b);
    case LANE_LTU:
        return is_word ? compare_in_word(op, bits, a, b)
                       : tv_lt(bits, tv_xor(64, a, sign_bits(bits)),
                               tv_xor(64, b, sign_bits(bits)));
    case LANE_EQ:
    case LANE_LT:
        return is_word ? compare_in_word(op, bits, a, b)
                       : by_words(op, bits, a, b);
    case LANE_SMIN:
        return tv_select(bits, tv_lt(bits, a, b), a, b);
    case LANE_SMAX:
        return tv_select(bits, tv_lt(bits, a, b), b, a);
    case LANE_UMIN:
        return tv_select(bits, tv_ltu(bits, a, b), a, b);
    case LANE_UMAX:
        return tv_select(bits, tv_ltu(bits, a, b), b, a);
    case LANE_ABS:
        sign = negative(bits, a);
        return tv_sub(bits, tv_xor(64, a, sign), sign);
    case LANE_SSADD:
    case LANE_SSSUB:
        return saturate_signed(op, bits, a, b);
    case LANE_USADD:
        return tv_add(bits, tv_umin(bits, a, invert(b)), b);
    case LANE_USSUB:
        return tv_sub(bits, tv_umax(bits, a, b), b);
    case LANE_SELECT:
        return tv_xor(64, c, tv_and(64, a, tv_xor(64, b, c)));
    default:
        g_assert_not_reached();
    }
}
