/* Each floating-point operation on the host. float-path.h explains paths. */
#include "compiler/native/float-path.h"

#include <math.h>

bool tests_inputs(const Path *p)
{
    const unsigned keeps_all = OPTION_KEEP_INPUTS | OPTION_KEEP_OUTPUTS;

    return p->lanes > 1 || (p->d.options & keeps_all) != keeps_all;
}

/* Of inputs that are zero or at least this, no native result is tiny. */
static double least_quick_input(const Path *p)
{
    const int least = 1 - format_bias(p->native);
    const FloatOp op = p->d.op;
    const int exponent =
        op == FLOAT_ADD || op == FLOAT_SUBTRACT
            ? least + (int)format_fraction_bits(p->native)
        : op == FLOAT_MULTIPLY || op == FLOAT_DIVIDE ? least / 2
        : op == FLOAT_FMA
            ? MAX(least / 2,
                  least + 2 * (int)format_fraction_bits(p->native) + 2)
            : least;

    return MAX(ldexp(1, exponent), least_normal(p->d.source));
}

static Reals signed_zero(const Path *p, Reals x)
{
    return real_of(
        p, apply_number(p, LLVMAnd, bits_of(p, x), format_sign(p->native)));
}

static void read_inputs(Path *p, Reals *x, unsigned count)
{
    /* The host is, so it gets none that are to be refused, or are not active.
     */
    const bool is_slow_on_subnormals = p->d.op == FLOAT_MULTIPLY ||
                                       p->d.op == FLOAT_DIVIDE ||
                                       p->d.op == FLOAT_FMA;
    const double least = least_normal(p->d.source);
    const bool may_be_used = p->d.op != FLOAT_ROUND && p->d.op != FLOAT_INPUT &&
                             !format_is_integer(p->d.result);

    for (unsigned i = 0; i < count; i++) {
        x[i] = blend(p,
                     is_slow_on_subnormals && p->lanes > 1 ? p->active
                                                           : truth(p, true),
                     widen(p, p->d.source, p->arguments[i]), real(p, 0));
    }
    if (!p->is_thorough) {
        if (tests_inputs(p)) {
            (is_slow_on_subnormals ? refuse_now : refuse_if)(
                p, any_small(p, x, count, least_quick_input(p)));
        }
        return;
    }
    Mask flushes = flushes_inputs(p);
    const unsigned used =
        may_be_used ? EVENT_SUBNORMAL_USED & float_shown_events(p->d) : 0;

    if (is_known(flushes, false) && !used) {
        return;
    }
    Mask has_subnormal = any_small(p, x, count, least);
    Detour detour = begin_if_any(p, has_subnormal);
    Detour flushing = begin_if_any(p, flushes);
    Reals flushed[FLOAT_ARGUMENTS];

    risk(p, EVENT_INPUT_FLUSHED, has_subnormal);
    for (unsigned i = 0; i < count; i++) {
        flushed[i] =
            blend(p, any_small(p, &x[i], 1, least), signed_zero(p, x[i]), x[i]);
    }
    end_if(p, &flushing);
    for (unsigned i = 0; i < count; i++) {
        flushed[i] = merged(p, flushing, flushed[i], x[i]);
    }
    risk(p, used, but_not(p, has_subnormal, flushes));
    end_if(p, &detour);
    for (unsigned i = 0; i < count; i++) {
        x[i] = merged(p, detour, flushed[i], x[i]);
    }
}

/* Below this, the error of a product may lie under the least subnormal. */
static Mask is_ample(const Path *p, Reals x)
{
    return compare(p, LLVMRealOGE, absolute(p, x),
                   real(p, ldexp(least_normal(p->native),
                                 (int)format_fraction_bits(p->native) + 2)));
}

/* Knuth's two-sum. Its error is exact unless a step overflows. */
static Rounded add(const Path *p, Reals a, Reals b)
{
    Reals sum = apply(p, LLVMFAdd, a, b);
    Reals of_b = apply(p, LLVMFSub, sum, a);
    Reals of_a = apply(p, LLVMFSub, sum, of_b);
    Reals error = apply(p, LLVMFAdd, apply(p, LLVMFSub, a, of_a),
                        apply(p, LLVMFSub, b, of_b));

    return (Rounded){ sum, error, is_finite(p, error), truth(p, true),
                      both(p, is_finite(p, a), is_finite(p, b)) };
}

static Rounded multiply(const Path *p, Reals a, Reals b)
{
    Reals product = apply(p, LLVMFMul, a, b);
    Mask has_zero = either(p, is_zero(p, a), is_zero(p, b));

    return (Rounded){ product, fused(p, a, b, negated(p, product)),
                      either(p, has_zero, is_ample(p, product)), has_zero,
                      both(p, is_finite(p, a), is_finite(p, b)) };
}

/* The error is Boldo and Muller's. */
static Rounded multiply_add(const Path *p, Reals a, Reals b, Reals c)
{
    Reals value = fused(p, a, b, c);
    const Rounded product = multiply(p, a, b);
    const Rounded low = add(p, c, product.error);
    const Rounded high = add(p, product.value, low.value);
    Reals error = apply(
        p, LLVMFAdd,
        apply(p, LLVMFAdd, apply(p, LLVMFSub, high.value, value), high.error),
        low.error);

    return (Rounded){ value, error,
                      both(p, product.knows_error, is_finite(p, error)),
                      product.knows_error,
                      both(p, product.has_finite_inputs, is_finite(p, c)) };
}

static Rounded divide(Path *p, Reals a, Reals b)
{
    Reals quotient = apply(p, LLVMFDiv, a, b);
    Reals remainder = fused(p, negated(p, quotient), b, a);
    Mask is_exact = either(p, is_zero(p, a), complement(p, is_finite(p, b)));
    Mask is_finite_a = is_finite(p, a);

    if (p->is_thorough) {
        is_exact =
            either(p, is_exact, both(p, is_ample(p, a), is_zero(p, remainder)));
        risk(p, EVENT_DIVIDE_BY_ZERO,
             but_not(p, both(p, is_finite_a, is_zero(p, b)), is_zero(p, a)));
    } else if (tests_inputs(p)) {
        refuse_if(p, compare(p, LLVMRealOGE, absolute(p, b),
                             real(p, ldexp(1, format_bias(p->native) / 2))));
    }
    return (Rounded){
        quotient,
        real_of(p, apply(p, LLVMXor, bits_of(p, remainder),
                         bits_of(p, signed_zero(p, b)))),
        is_ample(p, a),
        is_exact,
        but_not(p, is_finite_a, is_zero(p, b)),
    };
}

static Rounded square_root(const Path *p, Reals a)
{
    Reals root = ir_intrinsic(p->b, "llvm.sqrt", a, NULL);

    return (Rounded){ root, fused(p, negated(p, root), root, a), is_ample(p, a),
                      truth(p, true), is_finite(p, a) };
}

/* With two zeros, each order of comparing gives the second: the signs merge. */
static Rounded extreme(const Path *p, Reals a, Reals b, bool is_max)
{
    const LLVMRealPredicate beats = is_max ? LLVMRealOGT : LLVMRealOLT;
    Reals one = blend(p, compare(p, beats, a, b), a, b);
    Reals other = blend(p, compare(p, beats, b, a), b, a);

    return exactly(p, real_of(p, apply(p, is_max ? LLVMAnd : LLVMOr,
                                       bits_of(p, one), bits_of(p, other))));
}

/* Replaces a quiet NaN that stands beside a number by that number. */
static void prefer_numbers(const Path *p, Reals *x)
{
    const Reals given[] = { x[0], x[1] };

    for (unsigned i = 0; i < 2 && p->is_thorough; i++) {
        x[i] =
            blend(p,
                  but_not(p, is_nan_argument(p, i),
                          either(p, may_signal(p, i), is_nan_argument(p, !i))),
                  given[!i], given[i]);
    }
}

/* Deals with zero times infinity, where that is not simply invalid. */
static void settle_factors(Path *p, Reals *x)
{
    const Reals given[] = { x[0], x[1] };

    if (!p->is_thorough) {
        return;
    }
    for (unsigned i = 0; i < 2; i++) {
        Mask is_cancelled = both(
            p, is_zero(p, given[!i]),
            compare(p, LLVMRealOEQ, absolute(p, given[i]), real(p, INFINITY)));

        if (p->d.options & OPTION_ZERO_WINS) {
            x[i] = blend(p, is_cancelled, signed_zero(p, x[i]), x[i]);
        } else if (p->d.op == FLOAT_FMA) {
            refuse_if(p, both(p, is_cancelled, is_nan_argument(p, 2)));
        }
    }
}

static Words compare_numbers(Path *p, LLVMRealPredicate predicate,
                             const Reals *x)
{
    risk(p, EVENT_INVALID,
         predicate == LLVMRealOEQ && p->is_thorough
             ? either(p, may_signal(p, 0), may_signal(p, 1))
             : compare(p, LLVMRealUNO, x[0], x[1]));
    return mask_words(p, compare(p, predicate, x[0], x[1]),
                      format_bits(p->d.result));
}

/*
 * The host converts to 64 bits a lane at a time. But added to this, an integer
 * below 2^51 in magnitude appears in the low bits.
 */
#define INTEGER_REVEALER 0x3p51

static Words quickly_to_integer(Path *p, Reals x)
{
    const FloatFormat format = p->d.result;
    const bool is_signed = format_is_signed_integer(format);
    const bool adds =
        p->native == FORMAT_DOUBLE && format_bits(format) == 64 && p->lanes > 1;
    /* The host's conversion truncates by itself. */
    Reals whole =
        p->d.rounding == ROUND_ZERO && !adds ? x : round_to_integral(p, x);
    /* Its signed conversion is the quicker one. */
    const int digits = adds ? 51
                            : (int)format_bits(format) -
                                  (is_signed || format_bits(format) >= 32);

    risk(p, EVENT_INEXACT, truth(p, true));
    refuse_if(p, compare(p, LLVMRealUGE, is_signed ? absolute(p, whole) : whole,
                         real(p, ldexp(1, digits))));
    if (!is_signed) {
        refuse_if(p, compare(p, LLVMRealOLT, whole, real(p, 0)));
    }
    if (adds) {
        Reals revealer = real(p, INTEGER_REVEALER);

        return apply(p, LLVMSub,
                     bits_of(p, apply(p, LLVMFAdd, whole, revealer)),
                     bits_of(p, revealer));
    }
    return ir_resize(p->b,
                     LLVMBuildFPToSI(p->b->at, whole,
                                     lanes_type(p->b, p->lanes,
                                                MAX(format_bits(format), 32)),
                                     ""),
                     format_bits(format), true);
}

static Words to_integer(Path *p, Reals unscaled)
{
    const FloatFormat format = p->d.result;
    const bool is_signed = format_is_signed_integer(format);
    const uint64_t top = format_sign(format);
    Reals x = scale_by(p, exactly(p, unscaled), p->arguments[1]).value;

    if (!p->is_thorough) {
        return quickly_to_integer(p, x);
    }
    Reals whole = round_to_integral(p, x);
    Mask is_low =
        compare(p, LLVMRealULT, whole, real(p, is_signed ? -(double)top : 0));
    Mask is_high =
        compare(p, LLVMRealOGE, whole, real(p, ldexp((double)top, !is_signed)));
    Mask is_outside = either(p, is_low, is_high);
    Words n =
        LLVMBuildCast(p->b->at, is_signed ? LLVMFPToSI : LLVMFPToUI, whole,
                      lanes_type(p->b, p->lanes, format_bits(format)), "");

    risk(p, EVENT_INEXACT,
         but_not(p, compare(p, LLVMRealONE, whole, x), is_outside));

    if (p->d.options & OPTION_SCALED) {
        refuse_if(p, but_not(p, is_zero(p, x), is_zero(p, unscaled)));
    }
    risk(p, EVENT_INVALID, is_outside);
    n = blend(p, is_low, word(p, n, is_signed ? top : 0), n);
    n = blend(p, is_high, word(p, n, is_signed ? top - 1 : UINT64_MAX), n);
    return blend(p, compare(p, LLVMRealUNO, x, x), word(p, n, 0), n);
}

static Words from_integer(Path *p)
{
    const FloatFormat format = p->d.source;
    const int digits = (int)format_fraction_bits(p->native) + 1;
    /* The host has no unsigned conversion, and would branch for this one. */
    const bool as_signed =
        format == FORMAT_U64 && p->lanes == 1 && !p->is_thorough;

    if (as_signed) {
        refuse_if(p, compare_words(p, LLVMIntSLT, p->arguments[0], 0));
    }
    Rounded x =
        exactly(p, LLVMBuildCast(p->b->at,
                                 as_signed || format_is_signed_integer(format)
                                     ? LLVMSIToFP
                                     : LLVMUIToFP,
                                 p->arguments[0], real_type(p, p->native), ""));

    x.has_finite_inputs = truth(p, true);
    if ((int)format_bits(format) > digits) {
        /* It is exact if it converts back. The top of the range cannot. */
        Mask fits = compare(p, LLVMRealOLT, x.value,
                            real(p, (double)format_sign(format)));
        Words back =
            LLVMBuildFPToSI(p->b->at, blend(p, fits, x.value, real(p, 0)),
                            LLVMTypeOf(p->arguments[0]), "");

        x.knows_error = compare_words(
            p, LLVMIntEQ, apply(p, LLVMXor, back, p->arguments[0]), 0);
    }
    return round_to_result(p, scale_by(p, x, p->arguments[1]));
}

static Words finish(Path *p, Rounded x)
{
    Words bits = round_to_result(p, x);

    return p->is_thorough
               ? with_nans(p, bits, compare(p, LLVMRealUNO, x.value, x.value))
               : bits;
}

/* For a result that needs no rounding, and is a NaN only if `a` or `b` is. */
static Words finish_exact(Path *p, Words bits, Reals a, Reals b)
{
    Mask is_nan = compare(p, LLVMRealUNO, a, b);

    if (p->is_thorough) {
        return with_nans(p, bits, is_nan);
    }
    refuse_if(p, is_nan);
    return bits;
}

/* For a result that the format holds, but that may be flushed if subnormal. */
static Words finish_unrounded(Path *p, Rounded x, Reals a, Reals b)
{
    return finish_exact(p,
                        p->is_thorough ? round_to_result(p, x)
                                       : narrow(p, p->d.result, x.value),
                        a, b);
}

static Words convert(Path *p, Reals x)
{
    const FloatDescriptor d = p->d;

    if (format_is_integer(d.result)) {
        return to_integer(p, x);
    }
    return (d.result == d.source || d.result == p->native) &&
                   !(d.options & OPTION_SCALED)
               ? finish_unrounded(p, exactly(p, x), x, x)
               : finish(p, scale_by(p, exactly(p, x), p->arguments[1]));
}

/* Its argument has a bit for each event. The last is left to softfloat. */
static Words raise_events(Path *p)
{
    Words raised = apply_number(p, LLVMAnd, p->status, STATUS_EVENTS);
    Words missing = ir_splat(
        p->b, LLVMBuildNot(p->b->at, ir_resize(p->b, raised, 8, false), ""),
        p->lanes);

    refuse_if(p, compare_words(p, LLVMIntNE,
                               apply(p, LLVMAnd, p->arguments[0], missing), 0));
    return word(p, missing, 0);
}

static Words compute(Path *p)
{
    const FloatOp op = p->d.op;
    Reals x[FLOAT_ARGUMENTS] = { NULL };

    if (format_is_integer(p->d.source)) {
        return op == FLOAT_RAISE ? raise_events(p) : from_integer(p);
    }
    read_inputs(p, x, float_op_info(op).inputs);
    switch (op) {
    case FLOAT_ADD:
        return finish(p, add(p, x[0], x[1]));
    case FLOAT_SUBTRACT:
        return finish(p, add(p, x[0], negated(p, x[1])));
    case FLOAT_MULTIPLY:
        settle_factors(p, x);
        return finish(p, multiply(p, x[0], x[1]));
    case FLOAT_DIVIDE:
        return finish(p, divide(p, x[0], x[1]));
    case FLOAT_FMA:
        settle_factors(p, x);
        return finish(
            p, scale_by(p, multiply_add(p, x[0], x[1], x[2]), p->arguments[3]));
    case FLOAT_SQRT:
        return finish(p, square_root(p, x[0]));
    case FLOAT_MIN_NUMBER:
    case FLOAT_MAX_NUMBER:
        prefer_numbers(p, x);
        return finish_unrounded(
            p, extreme(p, x[0], x[1], op == FLOAT_MAX_NUMBER), x[0], x[1]);
    case FLOAT_MIN:
    case FLOAT_MAX:
        return finish_unrounded(p, extreme(p, x[0], x[1], op == FLOAT_MAX),
                                x[0], x[1]);
    case FLOAT_EQUAL:
        return compare_numbers(p, LLVMRealOEQ, x);
    case FLOAT_LESS:
        return compare_numbers(p, LLVMRealOLT, x);
    case FLOAT_LESS_EQUAL:
        return compare_numbers(p, LLVMRealOLE, x);
    case FLOAT_CONVERT:
        return convert(p, x[0]);
    case FLOAT_ROUND:
        x[1] = round_to_integral(p, x[0]);
        risk(p, EVENT_INEXACT, compare(p, LLVMRealONE, x[0], x[1]));
        return finish_exact(p, narrow(p, p->d.result, x[1]), x[0], x[0]);
    case FLOAT_INPUT:
        return blend(
            p, p->is_thorough ? is_zero(p, x[0]) : truth(p, false),
            apply_number(p, LLVMAnd, p->arguments[0], format_sign(p->d.source)),
            p->arguments[0]);
    default:
        return NULL;
    }
}

static bool is_host_format(FloatFormat format)
{
    return format_is_integer(format) || format == FORMAT_HALF ||
           format == FORMAT_BFLOAT || format == FORMAT_SINGLE ||
           format == FORMAT_DOUBLE;
}

FloatFormat float_native_format(FloatDescriptor d)
{
    return d.source == FORMAT_DOUBLE || d.result == FORMAT_DOUBLE
               ? FORMAT_DOUBLE
               : FORMAT_SINGLE;
}

Words build_float(Path *p)
{
    const FloatDescriptor d = p->d;
    const bool is_narrow =
        !format_is_integer(d.result) && d.result != p->native;
    /* The host cannot round these to the narrow format in one step. */
    const bool rounds_twice =
        is_narrow &&
        2 * format_bits(d.result) <
            format_bits(d.source) * (format_is_integer(d.source) ? 2 : 1);

    p->refused = truth(p, false);

    Words result =
        is_host_format(d.source) && is_host_format(d.result) && !rounds_twice
            ? compute(p)
            : NULL;

    if (!result) {
        refuse_if(p, truth(p, true));
    }
    finish_guard(p);
    return result;
}
