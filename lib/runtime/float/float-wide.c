/*
 * Quadruple and extended precision. The two have the same exponents, so an
 * extended number is a quadruple one whose fraction ends in zeros, and only its
 * rounding differs.
 */
#include "qemu/osdep.h"
#include "tinsel/float-wide.h"

static unsigned missing_bits(FloatFormat format)
{
    return format_bits(FORMAT_QUAD) - format_bits(format);
}

static float128 as_quad(FloatFormat format, FloatBits x)
{
    x <<= missing_bits(format);
    return make_float128((uint64_t)(x >> 64), (uint64_t)x);
}

/* Of a number that the format holds. */
static FloatBits from_quad(FloatFormat format, float128 x)
{
    return ((FloatBits)x.high << 64 | x.low) >> missing_bits(format);
}

FloatParts128 tinsel_unpack_wide(FloatFormat format, FloatBits x,
                                 float_status *s)
{
    return float128_unpack_canonical(as_quad(format, x), s);
}

FloatBits tinsel_pack_wide(FloatFormat format, FloatParts128 p, int scale,
                           float_status *s)
{
    p = parts128_scalbn(&p, scale, s);
    if (format == FORMAT_QUAD || !(float_cmask(p.cls) & float_cmask_anynorm)) {
        return from_quad(format, float128_round_pack_canonical(&p, s));
    }
    set_floatx80_rounding_precision(floatx80_precision_x, s);
    set_floatx80_behaviour(0, s);

    const floatx80 x = floatx80_round_pack_canonical(&p, s);

    return (FloatBits)x.high << 63 | (x.low & INT64_MAX);
}

/* A root is never tiny, and one rounded to odd may be rounded again. */
static FloatBits square_root(FloatFormat format, float128 x, float_status *s)
{
    float_status odd = *s;

    if (format == FORMAT_QUAD) {
        return from_quad(format, float128_sqrt(x, s));
    }
    set_float_rounding_mode(float_round_to_odd, &odd);
    x = float128_sqrt(x, &odd);
    float_raise(get_float_exception_flags(&odd), s);
    return tinsel_pack_wide(format, float128_unpack_canonical(x, s), 0, s);
}

/* Turns an infinite factor into a zero if the other one is zero. */
static void let_zero_win(FloatParts128 *p)
{
    if ((float_cmask(p[0].cls) | float_cmask(p[1].cls)) ==
        float_cmask_infzero) {
        p[0].cls = p[1].cls = float_class_zero;
    }
}

static FloatParts128 unrounded_result(const FloatDescriptor *d,
                                      const FloatBits *x, float_status *s)
{
    FloatParts128 p[3] = { 0 };

    for (unsigned i = 0; i < float_op_info(d->op).inputs; i++) {
        p[i] = tinsel_unpack_wide(d->source, x[i], s);
    }
    if (d->op == FLOAT_ADD || d->op == FLOAT_SUBTRACT) {
        return parts128_addsub(&p[0], &p[1], s, d->op == FLOAT_SUBTRACT);
    }
    if (d->op == FLOAT_DIVIDE) {
        return parts128_div(&p[0], &p[1], s);
    }
    if (d->options & OPTION_ZERO_WINS) {
        let_zero_win(p);
    }
    return d->op == FLOAT_FMA ? parts128_muladd(&p[0], &p[1], &p[2], 0, s)
                              : parts128_mul(&p[0], &p[1], s);
}

FloatBits tinsel_compute_wide(const FloatDescriptor *d, const FloatBits *x,
                              int scale, float_status *s)
{
    const FloatFormat f = d->source;
    const FloatBits ones = 2 * wide_sign(f) - 1;
    const float128 a = as_quad(f, x[0]), b = as_quad(f, x[1]);

    switch (d->op) {
    case FLOAT_SQRT:
        return square_root(f, a, s);
    case FLOAT_MIN:
        return from_quad(f, float128_min(a, b, s));
    case FLOAT_MAX:
        return from_quad(f, float128_max(a, b, s));
    case FLOAT_MIN_NUMBER:
        return from_quad(f, float128_minnum(a, b, s));
    case FLOAT_MAX_NUMBER:
        return from_quad(f, float128_maxnum(a, b, s));
    case FLOAT_EQUAL:
        return float128_eq_quiet(a, b, s) ? ones : 0;
    case FLOAT_LESS:
        return float128_lt(a, b, s) ? ones : 0;
    case FLOAT_LESS_EQUAL:
        return float128_le(a, b, s) ? ones : 0;
    case FLOAT_ROUND:
        return from_quad(f, float128_round_to_int(a, s));
    case FLOAT_INPUT:
        return x[0] & (tinsel_unpack_wide(f, x[0], s).cls == float_class_zero
                           ? wide_sign(f)
                           : ones);
    default:
        return tinsel_pack_wide(f, unrounded_result(d, x, s), scale, s);
    }
}
