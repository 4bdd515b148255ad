/*
 * The operations that emitters are made of: the one definition that the
 * compiler and the runtime share. Each works on the lanes of a vector or of a
 * 64-bit word; a scalar is a word with one lane.
 */
#ifndef TINSEL_LANE_OPS_H
#define TINSEL_LANE_OPS_H

#include <stdint.h>

/*
 * Each row has NAME, name, the number of operands, and two lists. A list has a
 * figure for vectors of 8, 16, 32 and 64-bit lanes, then one for scalars; 0
 * means that there is no such form.
 *
 * The first is the cost that selection minimizes: instructions on x86-64-v3.
 * The second keeps an instruction within TCG's limits: the most TCG ops that
 * the runtime emits for each 8 bytes, with any size of host vector or none.
 * tests/compiler/bounds.test measures it.
 *
 * Comparisons give a mask, 0 or -1 in each lane, which is what `select` takes.
 * `shls`, `shrs` and `sars` shift every lane by one scalar. A shift by the
 * lane's width or more gives an arbitrary lane. `divu` needs a divisor.
 */
#define TINSEL_LANE_OPS(X)                                                     \
    X(ADD, add, 2, (1, 1, 1, 1, 1), (6, 6, 6, 1, 1))                           \
    X(SUB, sub, 2, (1, 1, 1, 1, 1), (6, 6, 6, 1, 1))                           \
    X(MUL, mul, 2, (6, 1, 2, 12, 1), (36, 16, 6, 8, 1))                        \
    X(AND, and, 2, (1, 1, 1, 1, 1), (1, 1, 1, 1, 1))                           \
    X(OR, or, 2, (1, 1, 1, 1, 1), (1, 1, 1, 1, 1))                             \
    X(XOR, xor, 2, (1, 1, 1, 1, 1), (1, 1, 1, 1, 1))                           \
    X(ANDC, andc, 2, (1, 1, 1, 1, 1), (1, 1, 1, 1, 1))                         \
    X(SHL, shl, 2, (24, 9, 1, 1, 1), (50, 22, 8, 1, 1))                        \
    X(SHR, shr, 2, (24, 9, 1, 1, 1), (50, 22, 8, 1, 1))                        \
    X(SAR, sar, 2, (27, 12, 1, 4, 1), (56, 28, 14, 4, 1))                      \
    X(SHLS, shls, 2, (2, 1, 1, 1, 1), (7, 5, 5, 2, 1))                         \
    X(SHRS, shrs, 2, (2, 1, 1, 1, 1), (7, 5, 5, 2, 1))                         \
    X(SARS, sars, 2, (4, 1, 1, 3, 1), (11, 11, 11, 5, 1))                      \
    X(SMIN, smin, 2, (1, 1, 1, 3, 2), (15, 15, 15, 4, 1))                      \
    X(SMAX, smax, 2, (1, 1, 1, 3, 2), (15, 15, 15, 4, 1))                      \
    X(UMIN, umin, 2, (1, 1, 1, 5, 2), (15, 15, 15, 6, 1))                      \
    X(UMAX, umax, 2, (1, 1, 1, 5, 2), (15, 15, 15, 6, 1))                      \
    X(ABS, abs, 1, (1, 1, 1, 3, 3), (11, 11, 11, 3, 3))                        \
    X(SSADD, ssadd, 2, (1, 1, 7, 9, 8), (21, 21, 21, 10, 8))                   \
    X(SSSUB, sssub, 2, (1, 1, 7, 9, 8), (21, 21, 21, 10, 8))                   \
    X(USADD, usadd, 2, (1, 1, 3, 5, 4), (22, 22, 22, 8, 3))                    \
    X(USSUB, ussub, 2, (1, 1, 2, 5, 3), (21, 21, 21, 7, 2))                    \
    X(EQ, eq, 2, (1, 1, 1, 1, 3), (8, 8, 8, 1, 1))                             \
    X(LT, lt, 2, (1, 1, 1, 1, 3), (12, 12, 12, 1, 1))                          \
    X(LTU, ltu, 2, (3, 3, 3, 3, 2), (12, 12, 12, 3, 1))                        \
    X(SELECT, select, 3, (3, 3, 3, 3, 2), (3, 3, 3, 3, 1))                     \
    X(MULHU, mulhu, 2, (0, 0, 0, 0, 2), (0, 0, 0, 0, 1))                       \
    X(MULHS, mulhs, 2, (0, 0, 0, 0, 2), (0, 0, 0, 0, 1))                       \
    X(DIVU, divu, 2, (0, 0, 0, 0, 12), (0, 0, 0, 0, 1))                        \
    X(CLZ, clz, 1, (0, 0, 0, 0, 1), (0, 0, 0, 0, 1))                           \
    X(CTPOP, ctpop, 1, (0, 0, 0, 0, 1), (0, 0, 0, 0, 1))

/* Makes an initializer of a list in a row. */
#define LANE_FIGURES(...) { __VA_ARGS__ }

typedef enum TinselLaneOp {
#define TINSEL_ENUMERATE(NAME, ...) LANE_##NAME,
    TINSEL_LANE_OPS(TINSEL_ENUMERATE)
#undef TINSEL_ENUMERATE
    LANE_OP_COUNT
} TinselLaneOp;

/* Which figure of such a list applies. */
static inline unsigned lane_figure(unsigned bits, int is_scalar)
{
    return is_scalar ? 4 : (unsigned)__builtin_ctz(bits / 8);
}

static inline uint64_t lane_ones(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static inline uint64_t lane_repeat(unsigned bits, uint64_t lane)
{
    return (lane & lane_ones(bits)) * (UINT64_MAX / lane_ones(bits));
}

static inline int lane_op_shifts_by_scalar(TinselLaneOp op)
{
    return op == LANE_SHLS || op == LANE_SHRS || op == LANE_SARS;
}

/* The ops of its bound that are saved if its second operand is a constant. */
static inline unsigned lane_op_constant_saving(TinselLaneOp op, unsigned bits)
{
    /* They make the mask that keeps shifted bits in their lanes. */
    return lane_op_shifts_by_scalar(op) && bits < 64 ? 3 : 0;
}

static inline __int128 lane_clamp(__int128 value, __int128 lo, __int128 hi)
{
    return value < lo ? lo : value > hi ? hi : value;
}

/* One lane of a unary or binary operation; bits above it are arbitrary. */
static inline uint64_t lane_evaluate(TinselLaneOp op, unsigned bits, uint64_t a,
                                     uint64_t b)
{
    const __int128 max = lane_ones(bits - 1);
    const __int128 sa = (int64_t)(a << (64 - bits)) >> (64 - bits);
    const __int128 sb = (int64_t)(b << (64 - bits)) >> (64 - bits);

    switch (op) {
    case LANE_ADD:
        return a + b;
    case LANE_SUB:
        return a - b;
    case LANE_MUL:
        return a * b;
    case LANE_AND:
        return a & b;
    case LANE_OR:
        return a | b;
    case LANE_XOR:
        return a ^ b;
    case LANE_ANDC:
        return a & ~b;
    case LANE_SHL:
    case LANE_SHLS:
        return a << (b % bits);
    case LANE_SHR:
    case LANE_SHRS:
        return a >> (b % bits);
    case LANE_SAR:
    case LANE_SARS:
        return (uint64_t)(sa >> (b % bits));
    case LANE_SMIN:
        return sa < sb ? a : b;
    case LANE_SMAX:
        return sa < sb ? b : a;
    case LANE_UMIN:
        return a < b ? a : b;
    case LANE_UMAX:
        return a < b ? b : a;
    case LANE_ABS:
        return sa < 0 ? -a : a;
    case LANE_SSADD:
        return (uint64_t)lane_clamp(sa + sb, -max - 1, max);
    case LANE_SSSUB:
        return (uint64_t)lane_clamp(sa - sb, -max - 1, max);
    case LANE_USADD:
        return (uint64_t)lane_clamp((__int128)a + b, 0, lane_ones(bits));
    case LANE_USSUB:
        return a < b ? 0 : a - b;
    case LANE_EQ:
        return -(uint64_t)(a == b);
    case LANE_LT:
        return -(uint64_t)(sa < sb);
    case LANE_LTU:
        return -(uint64_t)(a < b);
    case LANE_MULHU:
        return (uint64_t)((unsigned __int128)a * b >> 64);
    case LANE_MULHS:
        return (uint64_t)(sa * sb >> 64);
    case LANE_DIVU:
        return b ? a / b : 0;
    case LANE_CLZ:
        return a ? (uint64_t)__builtin_clzll(a) : 64;
    case LANE_CTPOP:
        return (uint64_t)__builtin_popcountll(a);
    case LANE_SELECT:
    case LANE_OP_COUNT:
        break;
    }
    __builtin_unreachable();
}

/* An operation on words of constants. */
static inline uint64_t lane_op_fold(TinselLaneOp op, unsigned bits, uint64_t a,
                                    uint64_t b, uint64_t c)
{
    const uint64_t ones = lane_ones(bits);
    uint64_t word = 0;

    if (op == LANE_SELECT) {
        return (a & b) | (~a & c);
    }
    for (unsigned at = 0; at < 64; at += bits) {
        uint64_t right = lane_op_shifts_by_scalar(op) ? b : b >> at & ones;

        word |= (lane_evaluate(op, bits, a >> at & ones, right) & ones) << at;
    }
    return word;
}

#endif
