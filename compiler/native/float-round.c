/* From what the host computed to the result: its rounding, range and NaNs. */
#include "compiler/native/float-path.h"

#include <math.h>

Rounded exactly(const Path *p, Reals x)
{
    return (Rounded){ x, real(p, 0), truth(p, true), truth(p, true),
                      is_finite(p, x) };
}

static bool has_error(Rounded x)
{
    return !LLVMIsNull(x.error) || !is_known(x.knows_error, true);
}

static Mask is_at_most(const Path *p, Reals x, double bound)
{
    return compare(p, LLVMRealOLE, absolute(p, x), real(p, bound));
}

/* Whether it may be below the format's normal numbers, and is no exact zero. */
static Mask is_tiny(const Path *p, Rounded x, FloatFormat format)
{
    return but_not(p, is_at_most(p, x.value, least_normal(format)),
                   both(p, is_zero(p, x.value), x.is_exact_if_tiny));
}

static Reals times_power(const Path *p, Reals x, Words exponent)
{
    Words field = apply_number(p, LLVMAdd, exponent, format_bias(p->native));

    return apply(p, LLVMFMul, x,
                 real_of(p, apply_number(p, LLVMShl, field,
                                         format_fraction_bits(p->native))));
}

static Words clamp(const Path *p, Words x, int limit)
{
    return ir_intrinsic(p->b, "llvm.smax",
                        ir_intrinsic(p->b, "llvm.smin", x, word(p, x, limit)),
                        word(p, x, (uint64_t)-limit));
}

/* The largest factor goes last, so that only it can round a result. */
static Reals times_any_power(const Path *p, Reals x, Words exponent)
{
    const int most = format_bias(p->native) - 1;
    Words last = clamp(p, exponent, most);
    Words rest = apply(p, LLVMSub, exponent, last);
    const Detour detour = begin_if_any(p, compare_words(p, LLVMIntNE, rest, 0));
    Words middle = clamp(p, rest, most);
    Reals first =
        times_power(p, x, clamp(p, apply(p, LLVMSub, rest, middle), most));

    return times_power(
        p, end_if_with(p, detour, times_power(p, first, middle), x), last);
}

Rounded scale_by(Path *p, Rounded x, Words scale)
{
    const int limit = format_bias(p->native) / 2;
    const Rounded before = x;

    if (!(p->d.options & OPTION_SCALED)) {
        return x;
    }
    if (ir_bits(scale) > format_bits(p->native)) {
        scale = clamp(p, scale, INT16_MAX);
    }
    scale = ir_resize(p->b, scale, format_bits(p->native), true);
    if (!p->is_thorough) {
        /* As unsigned numbers, which the sign bit turns into signed ones. */
        const uint64_t sign = format_sign(p->native);

        refuse_if(
            p, compare_words(p, LLVMIntSGT,
                             apply_number(p, LLVMAdd, scale, sign + limit - 1),
                             sign + 2 * (uint64_t)limit - 1));
        refuse_if(p, any_small(p, &x.value, 1, ldexp(1, -limit)));
        x.value = times_power(p, x.value, scale);
        return x;
    }
    x.value = times_any_power(p, x.value, scale);

    Mask has_underflowed =
        but_not(p, is_at_most(p, x.value, least_normal(p->native)),
                is_zero(p, before.value));

    if (has_error(x)) {
        /* The number would be rounded twice, or has overflowed too soon. */
        refuse_if(p, either(p, has_underflowed, is_tiny(p, before, p->native)));
        refuse_if(p,
                  but_not(p, x.has_finite_inputs, is_finite(p, before.value)));
    }
    x.knows_error = but_not(p, x.knows_error, has_underflowed);
    x.is_exact_if_tiny = but_not(p, x.is_exact_if_tiny, has_underflowed);
    return x;
}

/* Truncates a number that was rounded to nearest, then rounds it anew. */
static Words round_again(const Path *p, Words bits, Rounded x, Mask is_inexact,
                         Mask outwards, Mask to_odd)
{
    const unsigned width = ir_bits(bits);
    Mask is_too_far = compare_words(
        p, LLVMIntSLT,
        apply(p, LLVMXor, bits_of(p, x.value), bits_of(p, x.error)), 0);
    Words odd = mask_words(p, both(p, is_inexact, to_odd), width);

    bits = apply(p, LLVMAdd, bits,
                 mask_words(p, both(p, is_inexact, is_too_far), width));
    bits = apply(p, LLVMSub, bits,
                 mask_words(p, both(p, is_inexact, outwards), width));
    return apply(p, LLVMOr, bits, apply_number(p, LLVMAnd, odd, 1));
}

static Mask is_off(const Path *p, Rounded x)
{
    return compare(p, LLVMRealONE, x.error, real(p, 0));
}

/*
 * The native format has more than twice the digits of a narrower result. So
 * rounding twice can go wrong only for a fused sum, and only by way of a tie.
 */
static Reals avoid_double_rounding(Path *p, Rounded x)
{
    const uint64_t tie = UINT64_C(1) << (format_fraction_bits(p->native) - 1 -
                                         format_fraction_bits(p->d.result));
    Words bits = bits_of(p, x.value);

    if (!p->is_thorough) {
        refuse_if(p, compare_words(p, LLVMIntEQ,
                                   apply_number(p, LLVMAnd, bits, 2 * tie - 1),
                                   tie));
        return x.value;
    }
    refuse_if(p, but_not(p, x.has_finite_inputs, x.knows_error));
    return real_of(p, round_again(p, bits, x,
                                  both(p, is_off(p, x), is_finite(p, x.value)),
                                  truth(p, false), truth(p, true)));
}

static Words round_as_directed(Path *p, Words bits, Rounded x, Mask is_rounded)
{
    const Detour detour =
        begin_if_any(p, complement(p, rounds(p, ROUND_NEAREST)));
    Mask up = rounds(p, ROUND_UP);
    Mask down = rounds(p, ROUND_DOWN);
    Mask to_odd =
        either(p, rounds(p, ROUND_ODD), rounds(p, ROUND_ODD_TO_INFINITY));
    Mask is_negative = compare_words(p, LLVMIntSLT, bits_of(p, x.value), 0);
    Mask is_inexact = both(p, is_rounded, is_off(p, x));

    refuse_if(p, but_not(p, is_rounded, x.knows_error));
    refuse_if(p, both(p, is_inexact,
                      either(p, rounds(p, ROUND_AWAY),
                             rounds(p, ROUND_NEAREST_SATURATING))));
    /* Rounding down gives a sum of zero another sign. */
    refuse_if(p, both(p, down, is_zero(p, x.value)));
    return end_if_with(p, detour,
                       round_again(p, bits, x, is_inexact,
                                   either(p, both(p, down, is_negative),
                                          but_not(p, up, is_negative)),
                                   to_odd),
                       bits);
}

/* All of this is skipped once inexact is raised, if rounding is to nearest. */
static Words use_error(Path *p, Words bits, Rounded x, Reals nearest)
{
    Mask is_nearest = rounds(p, ROUND_NEAREST);
    const Detour detour = begin_if_any(
        p, p->is_thorough ? complement(p, both(p, is_nearest,
                                               has_raised(p, EVENT_INEXACT)))
                          : truth(p, true));
    Mask is_rounded =
        but_not(p, p->is_thorough ? is_finite(p, nearest) : truth(p, true),
                both(p, is_zero(p, x.value), x.is_exact_if_tiny));

    if (p->d.result != p->native) {
        Mask has_moved = compare(p, LLVMRealONE, nearest, x.value);

        x.error =
            blend(p, has_moved, apply(p, LLVMFSub, x.value, nearest), x.error);
        x.knows_error = either(p, x.knows_error, has_moved);
    }
    risk(p, EVENT_INEXACT,
         both(p, is_rounded,
              either(p, is_off(p, x), complement(p, x.knows_error))));
    return end_if_with(p, detour,
                       is_known(is_nearest, true)
                           ? bits
                           : round_as_directed(p, bits, x, is_rounded),
                       bits);
}

static double greatest_number(FloatFormat format)
{
    return ldexp(2 - ldexp(1, -(int)format_fraction_bits(format)),
                 format_bias(format));
}

/* `nearest` is what `bits` held when they were rounded to nearest. */
static Words overflow_and_underflow(Path *p, Words bits, Rounded x,
                                    Reals nearest)
{
    const FloatFormat format = p->d.result;
    Mask is_large = compare(p, LLVMRealOGE, absolute(p, nearest),
                            real(p, greatest_number(format)));
    const Detour extremes = begin_if_any(
        p, either(p, is_large, is_at_most(p, x.value, least_normal(format))));
    Mask is_huge = both(p, x.has_finite_inputs, is_large);
    Mask tiny = is_tiny(p, x, format);
    const Detour detour = begin_if_any(p, either(p, is_huge, tiny));
    Mask is_flushed = both(p, tiny, flushes_outputs(p));
    Mask is_exact =
        both(p, x.is_exact_if_tiny, compare(p, LLVMRealOEQ, nearest, x.value));

    refuse_if(p,
              but_not(p, either(p, is_huge, tiny), rounds(p, ROUND_NEAREST)));
    if (format != p->native && format_bias(format) == format_bias(p->native)) {
        refuse_if(p, but_not(p, tiny, x.is_exact_if_tiny)); /* rounded twice */
    }
    /* Whether the least normal number was tiny depends on the environment. */
    refuse_if(p, both(p, is_flushed,
                      compare(p, LLVMRealOEQ, absolute(p, nearest),
                              real(p, least_normal(format)))));
    risk(p, EVENT_OVERFLOW | EVENT_INEXACT,
         but_not(p, is_huge, is_finite(p, nearest)));
    risk(p, EVENT_OUTPUT_FLUSHED | EVENT_INEXACT, is_flushed);
    risk(p, EVENT_UNDERFLOW | EVENT_INEXACT,
         but_not(p, tiny, either(p, is_flushed, is_exact)));
    if (float_may_underflow_exactly(p->d)) {
        risk(p, EVENT_UNDERFLOW,
             but_not(p, tiny, status_is(p, STATUS_EXACT_UNDERFLOW, 0)));
    }
    Words flushed =
        blend(p, is_flushed,
              apply_number(p, LLVMAnd, bits, format_sign(format)), bits);

    return end_if_with(p, extremes, end_if_with(p, detour, flushed, bits),
                       bits);
}

/*
 * Refuses a number whose exponent field is outside these bounds. For a scalar
 * that is one test, of its top 32 bits.
 */
static void refuse_exponent(Path *p, Reals x, double least, double most)
{
    const unsigned dropped = MAX(format_bits(p->native), 32) - 32;
    Words top[3] = { x, real(p, least), real(p, most) };

    if (p->lanes > 1) {
        refuse_if(p, compare(p, LLVMRealUGE, absolute(p, x), top[2]));
        return;
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(top); i++) {
        top[i] = ir_resize(
            p->b, apply_number(p, LLVMLShr, bits_of(p, top[i]), dropped),
            format_bits(p->native) - dropped, false);
        top[i] = apply(p, LLVMAdd, top[i], top[i]);
    }
    refuse_if(p, LLVMBuildICmp(p->b->at, LLVMIntUGE,
                               apply(p, LLVMSub, top[0], top[1]),
                               apply(p, LLVMSub, top[2], top[1]), ""));
}

/*
 * The quick path takes only results in the middle of the range. Where it has
 * tested the inputs, those have ruled out a native result that is tiny.
 */
static void refuse_extremes(Path *p, Rounded x)
{
    const FloatFormat format = p->d.result;
    const bool may_be_tiny =
        !tests_inputs(p) && !is_known(x.is_exact_if_tiny, true);

    if (format != p->native) {
        refuse_if(p, any_small(p, &x.value, 1, least_normal(format)));
    }
    refuse_exponent(p, x.value, may_be_tiny ? 2 * least_normal(p->native) : 0,
                    greatest_number(format));
}

Words round_to_result(Path *p, Rounded x)
{
    const FloatDescriptor d = p->d;
    const bool is_narrow = d.result != p->native;
    const bool is_from_integer = format_is_integer(d.source);
    const unsigned source_digits = is_from_integer
                                       ? format_bits(d.source)
                                       : format_fraction_bits(d.source) + 1;
    const bool may_round =
        has_error(x) || source_digits > format_fraction_bits(d.result) + 1;

    if (is_narrow && d.op == FLOAT_FMA) {
        x.value = avoid_double_rounding(p, x);
    }
    Words bits = narrow(p, d.result, x.value);
    Reals nearest = is_narrow ? widen(p, d.result, bits) : x.value;

    if (may_round) {
        bits = use_error(p, bits, x, nearest);
    }
    if (is_from_integer && !(d.options & OPTION_SCALED) &&
        (int)source_digits < format_bias(d.result)) {
        return bits;
    }
    if (p->is_thorough) {
        return overflow_and_underflow(p, bits, x, nearest);
    }
    refuse_extremes(p, x);
    return bits;
}

Reals round_to_integral(Path *p, Reals x)
{
    static const struct {
        FloatRounding rounding;
        const char *intrinsic;
    } ways[] = {
        { ROUND_NEAREST, "llvm.roundeven" }, { ROUND_ZERO, "llvm.trunc" },
        { ROUND_UP, "llvm.ceil" },           { ROUND_DOWN, "llvm.floor" },
        { ROUND_AWAY, "llvm.round" },
    };
    Mask is_supported = truth(p, false);
    Reals result = x;

    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        Mask is_chosen = rounds(p, ways[i].rounding);

        if (!is_known(is_chosen, false)) {
            const Detour detour = begin_if_any(p, is_chosen);

            result = end_if_with(p, detour,
                                 ir_intrinsic(p->b, ways[i].intrinsic, x, NULL),
                                 result);
        }
        is_supported = either(p, is_supported, is_chosen);
    }
    refuse_if(p, complement(p, is_supported));
    return result;
}

static Words magnitude_of(const Path *p, unsigned index)
{
    return apply_number(p, LLVMAnd, p->arguments[index],
                        format_sign(p->d.source) - 1);
}

static uint64_t quiet_bit(FloatFormat format)
{
    return UINT64_C(1) << (format_fraction_bits(format) - 1);
}

Mask is_nan_argument(const Path *p, unsigned index)
{
    return compare_words(p, LLVMIntSGT, magnitude_of(p, index),
                         format_exponent_mask(p->d.source));
}

static Mask is_signalling(const Path *p, unsigned index)
{
    return both(p, is_nan_argument(p, index),
                compare_words(p, LLVMIntSLT, magnitude_of(p, index),
                              format_exponent_mask(p->d.source) |
                                  quiet_bit(p->d.source)));
}

Mask may_signal(const Path *p, unsigned index)
{
    return either(p, is_signalling(p, index),
                  but_not(p, is_nan_argument(p, index),
                          status_is(p, STATUS_LEGACY_NANS, 0)));
}

/* Keeps the sign and the top of the fraction. */
static Words quiet_nan_of(const Path *p, Words nan)
{
    const FloatFormat from = p->d.source;
    const FloatFormat to = p->d.result;
    const unsigned width = MAX(format_bits(from), format_bits(to));
    const int shift =
        (int)format_fraction_bits(to) - (int)format_fraction_bits(from);

    if (from != to) {
        Words sign = mask_words(p, compare_words(p, LLVMIntSLT, nan, 0),
                                format_bits(to));
        Words moved =
            apply_number(p, shift < 0 ? LLVMLShr : LLVMShl,
                         ir_resize(p->b, nan, width, false), ABS(shift));

        nan = apply(p, LLVMOr, apply_number(p, LLVMAnd, sign, format_sign(to)),
                    apply_number(p, LLVMAnd,
                                 ir_resize(p->b, moved, format_bits(to), false),
                                 quiet_bit(to) - 1));
    }
    return apply_number(p, LLVMOr, nan,
                        format_exponent_mask(to) | quiet_bit(to));
}

/* Of NaNs that are all quiet or all signalling. */
static Words first_nan(Path *p, unsigned count)
{
    Words nan = p->arguments[count - 1];

    for (unsigned i = count - 1; i-- > 0;) {
        nan = blend(p, is_nan_argument(p, i), p->arguments[i], nan);
    }
    if (p->d.op == FLOAT_FMA) {
        Mask addend_first = status_is(p, STATUS_NAN_ORDER, STATUS_ADDEND_FIRST);

        refuse_if(p, complement(p, either(p, addend_first,
                                          status_is(p, STATUS_NAN_ORDER,
                                                    STATUS_FACTORS_FIRST))));
        nan = blend(p, both(p, addend_first, is_nan_argument(p, 2)),
                    p->arguments[2], nan);
    }
    return nan;
}

Words with_nans(Path *p, Words bits, Mask is_nan)
{
    const FloatFormat format = p->d.result;
    const unsigned count = float_op_info(p->d.op).inputs;
    const Detour detour = begin_if_any(p, is_nan);
    Mask has_nan = truth(p, false);
    Mask has_quiet = has_nan;
    Mask has_signalling = has_nan;

    refuse_if(p, complement(p, status_is(p, STATUS_NAN_RULES,
                                         STATUS_USUAL_NAN_RULES)));
    for (unsigned i = 0; i < count; i++) {
        Mask is_input_nan = is_nan_argument(p, i);
        Mask signals = is_signalling(p, i);

        has_nan = either(p, has_nan, is_input_nan);
        has_quiet = either(p, has_quiet, but_not(p, is_input_nan, signals));
        has_signalling = either(p, has_signalling, signals);
    }
    if (count > 1) {
        refuse_if(p, both(p, has_quiet, has_signalling));
    }
    risk(p, EVENT_INVALID, but_not(p, is_nan, has_quiet));

    const uint64_t positive = format_exponent_mask(format) | quiet_bit(format);
    Words usual =
        blend(p, status_is(p, STATUS_NEGATIVE_NAN, 0), word(p, bits, positive),
              word(p, bits, positive | format_sign(format)));
    Mask passes_on =
        p->d.options & OPTION_DEFAULT_NAN
            ? truth(p, false)
            : both(p, has_nan, status_is(p, STATUS_DEFAULT_NAN, 0));
    Words nan =
        blend(p, passes_on, quiet_nan_of(p, first_nan(p, count)), usual);

    return end_if_with(p, detour, blend(p, is_nan, nan, bits), bits);
}
