/* The way to and from bit patterns. Every branch is built, and one is chosen.
 */
#include "compiler/smt/real.h"

/* Below the last bit that is kept: one worth half of it, and a sticky one. */
#define ROUNDING_PLACES 2

void real_raise(RealContext *context, FloatEvent event, Bit condition)
{
    Bit *raised = &context->events[__builtin_ctz(event)];
    *raised = either(*raised, both(context->guard, condition));
}

static Bit equals(const Formula *term, int64_t value)
{
    return formula_binary(FORMULA_EQ, term, like(term, value));
}

static Bit exceeds(const Formula *term, uint64_t value)
{
    return formula_binary(FORMULA_ULT, like(term, (int64_t)value), term);
}

/* The greatest finite magnitude, in `bits` bits. */
static const Formula *greatest_in(Formulas *terms, FloatFormat format,
                                  unsigned bits)
{
    const FloatBits greatest = greatest_finite(format);

    return formula_resize(
        formula_concat(formula_constant(terms, 64, (uint64_t)greatest),
                       formula_constant(terms, 64, (uint64_t)(greatest >> 64))),
        bits, false);
}

static Bit is_beyond_finite(FloatFormat format, const Formula *magnitude)
{
    return formula_binary(
        FORMULA_ULT, greatest_in(magnitude->owner, format, magnitude->bits),
        magnitude);
}

Bit real_rounds(const RealContext *context, FloatRounding rounding)
{
    return equals(context->settings[SETTING_ROUNDING], rounding);
}

static const Formula *exponent_of(Formulas *terms, int64_t value)
{
    return formula_constant(terms, EXPONENT_BITS, value);
}

Real real_make(Bit is_negative, const Formula *magnitude,
               const Formula *exponent)
{
    Bit never = like(is_negative, 0);

    return (Real){ .is_zero = equals(magnitude, 0),
                   .is_infinite = never,
                   .is_nan = never,
                   .signals = never,
                   .is_negative = is_negative,
                   .is_subnormal = never,
                   .magnitude = magnitude,
                   .exponent = exponent,
                   .payload = formula_constant(never->owner, PAYLOAD_BITS, 0) };
}

Real real_choose(Bit condition, Real a, Real b)
{
    unsigned bits = MAX(a.magnitude->bits, b.magnitude->bits);

    return (Real){
        formula_ite(condition, a.is_zero, b.is_zero),
        formula_ite(condition, a.is_infinite, b.is_infinite),
        formula_ite(condition, a.is_nan, b.is_nan),
        formula_ite(condition, a.signals, b.signals),
        formula_ite(condition, a.is_negative, b.is_negative),
        formula_ite(condition, a.is_subnormal, b.is_subnormal),
        formula_ite(condition, formula_resize(a.magnitude, bits, false),
                    formula_resize(b.magnitude, bits, false)),
        formula_ite(condition, a.exponent, b.exponent),
        formula_ite(condition, a.payload, b.payload),
    };
}

static const Formula *append_zeros(const Formula *term, unsigned count)
{
    return count ? formula_concat(formula_constant(term->owner, count, 0), term)
                 : term;
}

Real real_normalize(Real x, unsigned bits)
{
    const unsigned length = x.magnitude->bits;
    const Formula *shifts = NULL;

    for (unsigned step = 1U << (g_bit_storage(length - 1) - 1); step;
         step /= 2) {
        Bit has_room =
            equals(formula_extract(x.magnitude, length - step, step), 0);
        x.magnitude = formula_ite(
            has_room,
            append_zeros(formula_extract(x.magnitude, 0, length - step), step),
            x.magnitude);
        shifts = shifts ? formula_concat(has_room, shifts) : has_room;
    }
    x.magnitude = append_zeros(x.magnitude, bits - length);
    x.exponent =
        formula_binary(FORMULA_SUB, plus(x.exponent, (int64_t)length - bits),
                       formula_resize(shifts, EXPONENT_BITS, false));
    return x;
}

const Formula *shift_with_sticky_bit(const Formula *term, const Formula *count)
{
    count = formula_resize(
        formula_ite(exceeds(count, term->bits), like(count, term->bits), count),
        term->bits, false);
    const Formula *kept = formula_binary(FORMULA_LSHR, term, count);
    Bit is_exact = formula_binary(FORMULA_EQ, term,
                                  formula_binary(FORMULA_SHL, kept, count));

    return formula_binary(
        FORMULA_OR, kept,
        formula_resize(formula_not(is_exact), term->bits, false));
}

static Real unpack_integer(FloatFormat format, const Formula *bits)
{
    Bit is_negative = format_is_signed_integer(format) ? top_bit(bits)
                                                       : like(top_bit(bits), 0);
    return real_make(is_negative, negated_if(is_negative, bits),
                     exponent_of(bits->owner, 0));
}

Real real_unpack(RealContext *context, FloatFormat format, const Formula *bits)
{
    bits = formula_resize(bits, format_bits(format), false);
    if (format_is_integer(format)) {
        return unpack_integer(format, bits);
    }
    const unsigned width = format_fraction_bits(format);
    const Formula *fraction = formula_extract(bits, 0, width);
    const Formula *field = formula_extract(bits, width, bits->bits - width - 1);
    Bit is_special = is_beyond_finite(format, formula_concat(fraction, field));
    Bit is_normal = formula_any(field);
    Bit is_subnormal = but_not(formula_any(fraction), is_normal);
    Bit is_flushed =
        both(is_subnormal, context->settings[SETTING_FLUSH_INPUTS]);
    Real x = real_make(
        top_bit(bits),
        formula_concat(formula_ite(is_flushed, like(fraction, 0), fraction),
                       is_normal),
        plus(formula_resize(formula_ite(is_normal, field, like(field, 1)),
                            EXPONENT_BITS, false),
             -format_bias(format) - width));

    real_raise(context, EVENT_INPUT_FLUSHED, is_flushed);
    x.is_subnormal = but_not(is_subnormal, is_flushed);
    x.is_nan = both(is_special, formula_any(fraction));
    x.is_infinite = but_not(is_special, x.is_nan);
    x.signals = both(
        x.is_nan, format == FORMAT_E4M3
                      ? context->settings[SETTING_LONE_NAN_SIGNALS]
                      : formula_binary(FORMULA_EQ, top_bit(fraction),
                                       context->settings[SETTING_LEGACY_NANS]));
    x.payload = append_zeros(fraction, PAYLOAD_BITS - width);
    return x;
}

static Bit rounds_to_odd(const RealContext *context)
{
    return either(real_rounds(context, ROUND_ODD),
                  real_rounds(context, ROUND_ODD_TO_INFINITY));
}

/* Whether the direction is up or down, and leads this number towards zero. */
static Bit is_directed_in(const RealContext *context, Bit is_negative)
{
    return formula_ite(is_negative, real_rounds(context, ROUND_UP),
                       real_rounds(context, ROUND_DOWN));
}

/* The magnitude less its lowest `dropped` bits, which are at least two. */
static const Formula *round_off(const RealContext *context, Real x,
                                const Formula *dropped, Bit *is_inexact)
{
    const Formula *all =
        shift_with_sticky_bit(x.magnitude, plus(dropped, -ROUNDING_PLACES));
    Bit has_more = formula_extract(all, 0, 1);
    Bit reaches_half = formula_extract(all, 1, 1);
    Bit is_odd = formula_extract(all, ROUNDING_PLACES, 1);
    Bit goes_away =
        both(reaches_half, either(either(has_more, is_odd),
                                  real_rounds(context, ROUND_AWAY)));

    goes_away =
        formula_ite(rounds_to_odd(context), formula_not(is_odd), goes_away);
    goes_away =
        either(goes_away, is_directed_in(context, formula_not(x.is_negative)));
    goes_away =
        but_not(goes_away, either(real_rounds(context, ROUND_ZERO),
                                  is_directed_in(context, x.is_negative)));
    *is_inexact = either(has_more, reaches_half);
    return formula_binary(
        FORMULA_ADD,
        formula_binary(FORMULA_LSHR, all, like(all, ROUNDING_PLACES)),
        formula_resize(both(*is_inexact, goes_away), all->bits, false));
}

/* Sets `is_huge`, and gives nothing of use, for an integer of over `bits` bits.
 */
static const Formula *to_integer(const RealContext *context, Real x,
                                 unsigned bits, Bit *is_huge, Bit *is_inexact)
{
    x = real_normalize(x, MAX(x.magnitude->bits, bits) + ROUNDING_PLACES);
    const Formula *dropped =
        formula_binary(FORMULA_SUB, like(x.exponent, 0), x.exponent);

    *is_huge = top_bit(plus(dropped, -ROUNDING_PLACES));
    return round_off(context, x, dropped, is_inexact);
}

Real real_round_to_integer(RealContext *context, Real x)
{
    Bit is_huge, is_inexact;
    Real rounded = real_make(x.is_negative,
                             to_integer(context, x, 0, &is_huge, &is_inexact),
                             exponent_of(context->terms, 0));
    Bit may_change = but_not(real_is_finite(x), is_huge);

    real_raise(context, EVENT_INEXACT, both(may_change, is_inexact));
    return real_choose(may_change, rounded, x);
}

static const Formula *pack_integer(RealContext *context, FloatFormat format,
                                   Real x)
{
    const unsigned bits = format_bits(format);
    Bit is_huge, is_inexact;
    const Formula *rounded =
        to_integer(context, x, bits, &is_huge, &is_inexact);
    const Formula *limit = formula_repeat(formula_not(x.is_negative), bits - 1);

    limit = formula_concat(limit, format_is_signed_integer(format)
                                      ? x.is_negative
                                      : formula_not(x.is_negative));
    Bit is_beyond = formula_binary(
        FORMULA_ULT, formula_resize(limit, rounded->bits, false), rounded);
    Bit fits = but_not(real_is_finite(x), either(is_huge, is_beyond));

    real_raise(context, EVENT_INVALID, formula_not(either(fits, x.is_zero)));
    real_raise(context, EVENT_INEXACT, both(fits, is_inexact));
    return formula_ite(
        fits, negated_if(x.is_negative, formula_extract(rounded, 0, bits)),
        formula_ite(either(x.is_zero, x.is_nan), like(limit, 0), limit));
}

/* The greatest finite magnitude, or the pattern after it. */
static const Formula *extreme(FloatFormat format, Bit stays_finite)
{
    const Formula *greatest =
        greatest_in(stays_finite->owner, format, format_bits(format) - 1);
    return formula_ite(stays_finite, greatest, plus(greatest, 1));
}

static const Formula *overflow(RealContext *context, FloatFormat format,
                               Bit is_negative, Bit condition)
{
    if (format == FORMAT_FINITE_HALF) {
        real_raise(context, EVENT_INVALID, condition);
        return extreme(format, like(condition, 1));
    }
    real_raise(context, EVENT_OVERFLOW, condition);
    real_raise(context, EVENT_INEXACT, condition);
    return extreme(format,
                   either(either(real_rounds(context, ROUND_ZERO),
                                 real_rounds(context, ROUND_ODD)),
                          either(real_rounds(context, ROUND_NEAREST_SATURATING),
                                 is_directed_in(context, is_negative))));
}

static const Formula *pack_finite(RealContext *context, FloatFormat format,
                                  Real x)
{
    const unsigned width = format_fraction_bits(format);
    const unsigned bits = format_bits(format);
    const unsigned length = MAX(x.magnitude->bits, width + 1 + ROUNDING_PLACES);
    const int64_t bias = format_bias(format), spare = length - 1 - width;
    Bit is_early = context->settings[SETTING_TINY_BEFORE_ROUNDING], is_inexact;

    x = real_normalize(x, length);
    /* How many binades it lies above the least normal number. */
    const Formula *height = plus(x.exponent, length - 2 + bias);
    const Formula *dropped = like(height, spare);
    Bit carries = formula_extract(round_off(context, x, dropped, &is_inexact),
                                  width + 1, 1);
    Bit is_low = top_bit(height);
    Bit is_tiny =
        but_not(is_low, both(but_not(carries, is_early), equals(height, -1)));

    dropped = formula_ite(is_low, formula_binary(FORMULA_SUB, dropped, height),
                          dropped);
    /* The leading one, or a carry out of the fraction, adds to the exponent. */
    const Formula *packed = formula_binary(
        FORMULA_ADD,
        formula_resize(
            append_zeros(formula_ite(is_low, like(height, 0), height), width),
            bits, false),
        formula_resize(round_off(context, x, dropped, &is_inexact), bits,
                       false));
    Bit is_large = either(but_not(exceeds(height, 2 * bias), is_low),
                          is_beyond_finite(format, packed));
    Bit is_flushed = both(is_tiny, context->settings[SETTING_FLUSH_OUTPUTS]);

    is_inexact = but_not(is_inexact, is_large);
    real_raise(context, EVENT_OUTPUT_FLUSHED, is_flushed);
    real_raise(context, EVENT_INEXACT,
               but_not(is_inexact, both(is_flushed, is_early)));
    real_raise(
        context, EVENT_UNDERFLOW,
        both(either(is_inexact, context->settings[SETTING_EXACT_UNDERFLOW]),
             but_not(is_tiny, is_flushed)));
    packed = formula_extract(packed, 0, bits - 1);
    return formula_ite(is_large,
                       overflow(context, format, x.is_negative, is_large),
                       formula_ite(is_flushed, like(packed, 0), packed));
}

static const Formula *pack_special(RealContext *context, FloatFormat format,
                                   Real x)
{
    const unsigned width = format_fraction_bits(format);

    if (format == FORMAT_FINITE_HALF) {
        real_raise(context, EVENT_INVALID, either(x.is_infinite, x.is_nan));
        return extreme(format, x.is_infinite);
    }
    if (format == FORMAT_E4M3) {
        return extreme(format,
                       both(x.is_infinite,
                            real_rounds(context, ROUND_NEAREST_SATURATING)));
    }
    const Formula *fraction =
        formula_extract(x.payload, PAYLOAD_BITS - width, width);
    return formula_concat(
        formula_ite(x.is_nan, fraction, like(fraction, 0)),
        formula_repeat(like(x.is_nan, 1), format_bits(format) - width - 1));
}

const Formula *real_pack(RealContext *context, FloatFormat format, Real x)
{
    if (format_is_integer(format)) {
        return pack_integer(context, format, x);
    }
    Bit guard = context->guard;
    const Formula *special = pack_special(context, format, x);

    context->guard = both(guard, real_is_finite(x));
    const Formula *finite = pack_finite(context, format, x);
    context->guard = guard;
    return formula_concat(
        formula_ite(real_is_finite(x), finite,
                    formula_ite(x.is_zero, like(special, 0), special)),
        x.is_negative);
}
