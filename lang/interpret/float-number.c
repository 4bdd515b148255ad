#include "lang/interpret/float-number.h"

FloatBits greatest_finite(FloatFormat format)
{
    return format == FORMAT_FINITE_HALF ? wide_sign(format) - 1
           : format == FORMAT_E4M3      ? wide_sign(format) - 2
                                        : wide_exponent_mask(format) - 1;
}

FloatBits float_bits_of(Int value)
{
    return (FloatBits)int_bits(value, 64) << 64 | int_bits(value, 0);
}

Int float_bits_as_int(Arena *arena, FloatBits bits)
{
    Int low = int_of_unsigned(arena, (uint64_t)bits);

    if (bits >> 64 == 0) {
        return low;
    }
    return op_evaluate(
        arena, OP_OR, low,
        op_evaluate(arena, OP_SHL,
                    int_of_unsigned(arena, (uint64_t)(bits >> 64)),
                    int_of(arena, 64)));
}

static Int shifted_left(FloatContext *context, Int x, long count)
{
    return op_evaluate(context->arena, OP_SHL, x,
                       int_of(context->arena, count));
}

Number number_make(bool is_negative, Int magnitude, long exponent)
{
    return (Number){ .kind = mpz_sgn(magnitude) ? NUMBER_FINITE : NUMBER_ZERO,
                     .is_negative = is_negative,
                     .magnitude = magnitude,
                     .exponent = exponent };
}

static Number unpack_integer(FloatContext *context, FloatFormat format,
                             FloatBits bits)
{
    Int value =
        int_wrap(context->arena, float_bits_as_int(context->arena, bits),
                 format_bits(format), format_is_signed_integer(format));

    return number_make(mpz_sgn(value) < 0,
                       op_evaluate(context->arena, OP_ABS, value, value), 0);
}

Number number_unpack(FloatContext *context, FloatFormat format, FloatBits bits)
{
    if (format_is_integer(format)) {
        return unpack_integer(context, format, bits);
    }

    unsigned width = format_fraction_bits(format);
    FloatBits one = (FloatBits)1 << width;
    FloatBits absolute = bits & (wide_sign(format) - 1);
    FloatBits fraction = absolute & (one - 1);
    long field = (long)(absolute >> width);
    bool is_subnormal = field == 0 && fraction != 0;
    Number x = { .is_negative = (bits & wide_sign(format)) != 0 };

    if (absolute > greatest_finite(format)) {
        bool signals =
            format == FORMAT_E4M3
                ? context->settings.lone_nan_signals
                : (fraction < one / 2) != context->settings.legacy_nans;

        x.payload = fraction << (128 - width);
        x.kind = fraction == 0 ? NUMBER_INFINITE
                 : signals     ? NUMBER_SIGNALLING_NAN
                               : NUMBER_QUIET_NAN;
        return x;
    }
    if (is_subnormal && context->settings.flush_inputs) {
        context->events |= EVENT_INPUT_FLUSHED;
        return x;
    }
    x = number_make(
        x.is_negative,
        float_bits_as_int(context->arena, field ? one + fraction : fraction),
        MAX(field, 1) - format_bias(format) - (long)width);
    x.is_subnormal = is_subnormal;
    return x;
}

/* Whether an inexact number rounds away from zero. */
static bool rounds_away(FloatRounding rounding, bool is_negative, bool is_odd,
                        bool reaches_half, bool is_tie)
{
    switch (rounding) {
    case ROUND_UP:
        return !is_negative;
    case ROUND_DOWN:
        return is_negative;
    case ROUND_ZERO:
        return false;
    case ROUND_AWAY:
        return reaches_half;
    case ROUND_ODD:
    case ROUND_ODD_TO_INFINITY:
        return !is_odd;
    default:
        return is_tie ? is_odd : reaches_half;
    }
}

/* The magnitude of a finite number, rounded to units of 2 to the `unit`. */
static Int in_units(FloatContext *context, Number x, long unit,
                    bool *is_inexact)
{
    Arena *arena = context->arena;
    long dropped = unit - x.exponent;
    long lowest = (long)mpz_scan1(x.magnitude, 0);
    Int kept;

    *is_inexact = lowest < dropped;
    if (dropped <= 0) {
        return shifted_left(context, x.magnitude, -dropped);
    }
    kept = op_evaluate(arena, OP_SHR, x.magnitude, int_of(arena, dropped));
    if (*is_inexact &&
        rounds_away(context->settings.rounding, x.is_negative, mpz_odd_p(kept),
                    mpz_tstbit(x.magnitude, (mp_bitcnt_t)dropped - 1),
                    lowest == dropped - 1)) {
        return op_evaluate(arena, OP_ADD, kept, int_of(arena, 1));
    }
    return kept;
}

Number number_round_to_integer(FloatContext *context, Number x)
{
    bool is_inexact;
    Int magnitude = in_units(context, x, 0, &is_inexact);

    context->events |= is_inexact ? EVENT_INEXACT : 0;
    return number_make(x.is_negative, magnitude, 0);
}

static FloatBits pack_integer(FloatContext *context, FloatFormat format,
                              Number x)
{
    FloatBits all = 2 * wide_sign(format) - 1;
    FloatBits limit = format_is_signed_integer(format) ? all / 2 + x.is_negative
                      : x.is_negative                  ? 0
                                                       : all;
    FloatBits magnitude = number_is_nan(x) ? 0 : limit;
    unsigned event = EVENT_INVALID;

    if (x.kind == NUMBER_ZERO) {
        return 0;
    }
    if (x.kind == NUMBER_FINITE) {
        bool is_inexact;
        Int rounded = in_units(context, x, 0, &is_inexact);

        if (mpz_cmp(rounded, float_bits_as_int(context->arena, limit)) <= 0) {
            magnitude = float_bits_of(rounded);
            event = is_inexact ? EVENT_INEXACT : 0;
        }
    }
    context->events |= event;
    return (x.is_negative ? -magnitude : magnitude) & all;
}

static FloatBits overflow(FloatContext *context, FloatFormat format,
                          bool is_negative)
{
    FloatRounding rounding = context->settings.rounding;
    bool stays_finite = rounding == ROUND_ZERO || rounding == ROUND_ODD ||
                        rounding == ROUND_NEAREST_SATURATING ||
                        rounding == (is_negative ? ROUND_UP : ROUND_DOWN);

    if (format == FORMAT_FINITE_HALF) {
        context->events |= EVENT_INVALID;
        return greatest_finite(format);
    }
    context->events |= EVENT_OVERFLOW | EVENT_INEXACT;
    return greatest_finite(format) + !stays_finite;
}

static FloatBits pack_finite(FloatContext *context, FloatFormat format,
                             Number x)
{
    const FloatSettings *settings = &context->settings;
    long width = format_fraction_bits(format);
    long least = 1 - format_bias(format);
    long top = x.exponent + (long)mpz_sizeinbase(x.magnitude, 2) - 1;
    bool is_inexact;
    FloatBits full =
        float_bits_of(in_units(context, x, top - width, &is_inexact));
    long carry =
        settings->tiny_before_rounding ? 0 : (long)(full >> width >> 1);
    bool is_tiny = top + carry < least;
    long binade = MAX(top, least);
    FloatBits bits;

    if (top > format_bias(format) + 1) {
        return overflow(context, format, x.is_negative);
    }
    /* The leading one, or a carry out of the fraction, adds to the exponent. */
    bits = ((FloatBits)(binade - least) << width) +
           float_bits_of(in_units(context, x, binade - width, &is_inexact));
    if (bits > greatest_finite(format)) {
        return overflow(context, format, x.is_negative);
    }
    if (is_tiny && settings->flush_outputs) {
        context->events |= EVENT_OUTPUT_FLUSHED;
        if (is_inexact && !settings->tiny_before_rounding) {
            context->events |= EVENT_INEXACT;
        }
        return 0;
    }
    if (is_tiny && (is_inexact || settings->exact_underflow)) {
        context->events |= EVENT_UNDERFLOW;
    }
    context->events |= is_inexact ? EVENT_INEXACT : 0;
    return bits;
}

static FloatBits pack_magnitude(FloatContext *context, FloatFormat format,
                                Number x)
{
    bool is_infinite = x.kind == NUMBER_INFINITE;

    if (x.kind == NUMBER_ZERO) {
        return 0;
    }
    if (x.kind == NUMBER_FINITE) {
        return pack_finite(context, format, x);
    }
    if (format == FORMAT_FINITE_HALF) {
        context->events |= EVENT_INVALID;
        return is_infinite ? greatest_finite(format) : 0;
    }
    if (format == FORMAT_E4M3) {
        bool saturates = is_infinite &&
                         context->settings.rounding == ROUND_NEAREST_SATURATING;

        return greatest_finite(format) + !saturates;
    }
    return wide_exponent_mask(format) |
           x.payload >> (128 - format_fraction_bits(format));
}

FloatBits number_pack(FloatContext *context, FloatFormat format, Number x)
{
    if (format_is_integer(format)) {
        return pack_integer(context, format, x);
    }
    return (x.is_negative ? wide_sign(format) : 0) |
           pack_magnitude(context, format, x);
}
