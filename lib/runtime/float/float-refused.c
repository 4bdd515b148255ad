/*
 * Scalar operations that their guard refused. Most are exact, or rounded in one
 * direction, and the sign of the host's rounding error settles those sooner
 * than softfloat does.
 */
#include "qemu/osdep.h"
#include "tinsel/float-call.h"
#include "tinsel/float-scalar.h"

#include <math.h>

#ifdef CONFIG_TINSEL_TCG

#define WITH_FMA __attribute__((target("fma")))
#define STEP static inline QEMU_ALWAYS_INLINE WITH_FMA

typedef union Bits {
    uint64_t word;
    double as_double;
    float as_float;
} Bits;

/* The nearest double, and a number with the sign of what it lacks. */
typedef struct Estimate {
    double value, error;
} Estimate;

STEP Estimate add(double a, double b)
{
    const double sum = a + b, from_b = sum - a;

    return (Estimate){ sum, (a - (sum - from_b)) + (b - from_b) };
}

STEP Estimate multiply(double a, double b)
{
    double product = a * b;

    asm("" : "+x"(product)); /* or the compiler may fuse it into a sum */
    return (Estimate){ product, fma(a, b, -product) };
}

/* Boldo and Muller's error of a fused multiply-add. */
STEP Estimate multiply_add(double a, double b, double c)
{
    const double value = fma(a, b, c);
    const Estimate product = multiply(a, b);
    const Estimate low = add(c, product.error);
    const Estimate high = add(product.value, low.value);

    return (Estimate){ value, high.value - value + high.error + low.error };
}

STEP Estimate estimate(FloatOp op, double a, double b, double c)
{
    double x;

    switch (op) {
    case FLOAT_ADD:
        return add(a, b);
    case FLOAT_SUBTRACT:
        return add(a, -b);
    case FLOAT_MULTIPLY:
        return multiply(a, b);
    case FLOAT_DIVIDE:
        x = a / b;
        return (Estimate){ x, fma(-x, b, a) * b };
    case FLOAT_FMA:
        return multiply_add(a, b, c);
    case FLOAT_SQRT:
        x = a < 0 ? NAN : sqrt(a);
        return (Estimate){ x, fma(-x, x, a) };
    default:
        return (Estimate){ a, 0 };
    }
}

STEP bool is_zero_or_within(double x, double limit)
{
    return fabs(x) < limit && (fabs(x) > 1 / limit || x == 0);
}

/* False if a step of estimate() might be too large or too small for it. */
STEP bool read_argument(FloatFormat format, uint64_t word, double *number)
{
    const Bits bits = { word };

    if (!format_is_integer(format)) {
        *number = format == FORMAT_DOUBLE ? bits.as_double : bits.as_float;
        return is_zero_or_within(*number, 0x1p300);
    }
    word = format == FORMAT_S32   ? (uint64_t)(int32_t)word
           : format == FORMAT_U32 ? (uint32_t)word
                                  : word;
    *number = (double)(int64_t)word;
    return (format == FORMAT_U64 ? word : uabs64((int64_t)word)) >> 53 == 0;
}

/* False, with no flag raised, for what is left to softfloat. */
STEP bool round_estimate(FloatFormat format, FloatRoundMode mode, Estimate e,
                         Bits *bits, float_status *status)
{
    if (format == FORMAT_DOUBLE) {
        bits->as_double = e.value;
    } else if (format == FORMAT_SINGLE && is_zero_or_within(e.value, 0x1p120)) {
        bits->as_float = (float)e.value;
        e.error =
            e.value == bits->as_float ? e.error : e.value - bits->as_float;
    } else if (format_is_integer(format) && e.value < 0x1p31 &&
               e.value > (format_is_signed_integer(format) ? -0x1p31 : -1)) {
        bits->word = (uint64_t)(int64_t)e.value;
        return (double)(int64_t)e.value == e.value;
    } else {
        return false;
    }
    /* Rounding down may give a sum of zero another sign. */
    if (e.error == 0) {
        return bits->word || mode != float_round_down;
    }

    const bool is_negative = e.value < 0;
    const bool is_short = (e.error < 0) == is_negative;
    const bool goes_outwards =
        mode == (is_negative ? float_round_down : float_round_up);

    if (isnan(e.error) || (mode != float_round_up && mode != float_round_down &&
                           mode != float_round_to_zero)) {
        return false;
    }
    bits->word += is_short + goes_outwards - 1;
    float_raise(float_flag_inexact, status);
    return true;
}

static uint64_t run_in_software(ScalarStatus *status, uint32_t descriptor,
                                const uint64_t *arguments)
{
    const uint64_t result =
        tinsel_float_soft_one(&status->soft, descriptor, arguments);

    if (!status->masks[0][0]) {
        tinsel_float_refresh(status);
    }
    return result;
}

STEP uint64_t run(FloatOp op, FloatFormat from, FloatFormat to,
                  ScalarStatus *status, uint32_t descriptor,
                  const uint64_t *arguments)
{
    const FloatRoundMode mode = rounding_in_force(
        descriptor_unpack(descriptor).rounding, &status->soft);
    double a, b = 0, c = 0;
    Bits bits = { 0 };

    return status->is_plain && read_argument(from, arguments[0], &a) &&
                   (op > FLOAT_FMA || read_argument(from, arguments[1], &b)) &&
                   (op != FLOAT_FMA || read_argument(from, arguments[2], &c)) &&
                   round_estimate(to, mode, estimate(op, a, b, c), &bits,
                                  &status->soft)
               ? bits.word
               : run_in_software(status, descriptor, arguments);
}

#define DEFINE(name, op, from, to)                                             \
    static WITH_FMA uint64_t name(ScalarStatus *status, uint32_t descriptor,   \
                                  const uint64_t *arguments)                   \
    {                                                                          \
        return run(op, from, to, status, descriptor, arguments);               \
    }
#define DEFINE_BOTH(OP)                                                        \
    DEFINE(single_##OP, FLOAT_##OP, FORMAT_SINGLE, FORMAT_SINGLE)              \
    DEFINE(double_##OP, FLOAT_##OP, FORMAT_DOUBLE, FORMAT_DOUBLE)
#define LIST_BOTH(OP) [FLOAT_##OP] = { single_##OP, double_##OP },
#define EACH_OPERATION(X)                                                      \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(FMA) X(SQRT)

EACH_OPERATION(DEFINE_BOTH)
DEFINE(convert, FLOAT_CONVERT, descriptor_unpack(descriptor).source,
       descriptor_unpack(descriptor).result)

ScalarSlowPath *tinsel_float_slow_path(FloatDescriptor d)
{
    static ScalarSlowPath *const arithmetic[][2] = { EACH_OPERATION(
        LIST_BOTH) };

    return d.op <= FLOAT_SQRT      ? arithmetic[d.op][d.source == FORMAT_DOUBLE]
           : d.op == FLOAT_CONVERT ? convert
                                   : run_in_software;
}

#endif
