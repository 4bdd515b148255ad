/*
 * The interpreter's wide formats against the C compiler's: libgcc's __float128
 * and the x87's long double, in results and flags, in four roundings.
 */
#include "compiler/harness/values.h"
#include "lang/interpret/float-evaluate.h"
#include "lang/model/word.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

#if defined(__x86_64__) && defined(__GLIBC__)

#define CASES 4000
#define HEX(bits) word_text(bits, 128).digits

/* glibc declares these only for some compilers. */
extern __float128 quad_sqrt(__float128 x) __asm__("sqrtf128");
extern __float128 quad_rint(__float128 x) __asm__("rintf128");
extern __float128 quad_fma(__float128 a, __float128 b,
                           __float128 c) __asm__("fmaf128");

typedef union Host {
    FloatBits bits;
    __float128 quad;
    long double extended;
    double real;
    float single;
    int64_t whole;
} Host;

static Host to_host(FloatFormat format, FloatBits x)
{
    const FloatBits leading = (x & wide_exponent_mask(FORMAT_EXTENDED)) != 0;

    return (Host){ format == FORMAT_EXTENDED
                       ? x >> 63 << 64 | leading << 63 | (x & INT64_MAX)
                       : x };
}

static FloatBits from_host(FloatFormat format, FloatBits x)
{
    x = format == FORMAT_EXTENDED ? x >> 64 << 63 | (x & INT64_MAX) : x;
    return x & (2 * wide_sign(format) - 1);
}

/* The statements that compute `*r` from numbers in the member `m`. */
#define COMPUTE(m, sqrt, rint, fma)                                            \
    switch (d.op) {                                                            \
    case FLOAT_ADD:                                                            \
        r->m = x[0].m + x[1].m;                                                \
        break;                                                                 \
    case FLOAT_SUBTRACT:                                                       \
        r->m = x[0].m - x[1].m;                                                \
        break;                                                                 \
    case FLOAT_MULTIPLY:                                                       \
        r->m = x[0].m * x[1].m;                                                \
        break;                                                                 \
    case FLOAT_DIVIDE:                                                         \
        r->m = x[0].m / x[1].m;                                                \
        break;                                                                 \
    case FLOAT_FMA:                                                            \
        r->m = fma(x[0].m, x[1].m, x[2].m);                                    \
        break;                                                                 \
    case FLOAT_SQRT:                                                           \
        r->m = sqrt(x[0].m);                                                   \
        break;                                                                 \
    case FLOAT_ROUND:                                                          \
        r->m = rint(x[0].m);                                                   \
        break;                                                                 \
    case FLOAT_EQUAL:                                                          \
        r->bits = -(FloatBits)(x[0].m == x[1].m);                              \
        break;                                                                 \
    case FLOAT_LESS:                                                           \
        r->bits = -(FloatBits)(x[0].m < x[1].m);                               \
        break;                                                                 \
    case FLOAT_LESS_EQUAL:                                                     \
        r->bits = -(FloatBits)(x[0].m <= x[1].m);                              \
        break;                                                                 \
    default:                                                                   \
        CONVERT(m);                                                            \
    }

#define CONVERT(m)                                                             \
    switch (d.result) {                                                        \
    case FORMAT_QUAD:                                                          \
        r->quad = (__float128)x[0].m;                                          \
        break;                                                                 \
    case FORMAT_EXTENDED:                                                      \
        r->extended = (long double)x[0].m;                                     \
        break;                                                                 \
    case FORMAT_DOUBLE:                                                        \
        r->real = (double)x[0].m;                                              \
        break;                                                                 \
    case FORMAT_SINGLE:                                                        \
        r->single = (float)x[0].m;                                             \
        break;                                                                 \
    default:                                                                   \
        r->whole = (int64_t)x[0].m;                                            \
    }

static void compute(FloatDescriptor d, const volatile Host *x, volatile Host *r)
{
    if (d.source == FORMAT_QUAD) {
        COMPUTE(quad, quad_sqrt, quad_rint, quad_fma)
    } else if (d.source == FORMAT_EXTENDED) {
        COMPUTE(extended, sqrtl, rintl, fmal)
    } else if (d.source == FORMAT_DOUBLE) {
        CONVERT(real)
    } else {
        CONVERT(whole)
    }
}

static FloatBits on_host(FloatDescriptor d, const FloatBits *arguments,
                         unsigned *events)
{
    static const int roundings[] = { FE_TONEAREST, FE_UPWARD, FE_DOWNWARD,
                                     FE_TOWARDZERO };
    static const int flags[] = { FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW,
                                 FE_UNDERFLOW, FE_INEXACT };
    volatile Host x[3], result = { 0 };

    for (unsigned i = 0; i < G_N_ELEMENTS(x); i++) {
        x[i].bits = to_host(d.source, arguments[i]).bits;
    }
    fesetround(roundings[d.rounding]);
    feclearexcept(FE_ALL_EXCEPT);
    compute(d, x, &result);
    *events = 0;
    for (unsigned i = 0; i < G_N_ELEMENTS(flags); i++) {
        *events |= fetestexcept(flags[i]) ? 1U << i : 0;
    }
    fesetround(FE_TONEAREST);
    return from_host(d.result, result.bits);
}

static bool is_nan(FloatFormat format, FloatBits x)
{
    return (x & (wide_sign(format) - 1)) > wide_exponent_mask(format);
}

/* Which NaN comes out, and which integer for one that does not fit, may differ.
 */
static bool same_result(FloatDescriptor d, FloatBits a, FloatBits b,
                        unsigned events)
{
    if (format_is_integer(d.result)) {
        return a == b || events & EVENT_INVALID;
    }
    return a == b || (float_op_info(d.op).kind != FLOAT_KIND_TEST &&
                      is_nan(d.result, a) && is_nan(d.result, b));
}

static void check(GRand *rand, FloatDescriptor d)
{
    for (unsigned n = 0; n < CASES && !g_test_failed(); n++) {
        FloatBits x[4] = { 0 };
        unsigned found_events, right_events;

        if (format_is_wide(d.source)) {
            fill_wide_floats(rand, format_fraction_bits(d.source), (uint8_t *)x,
                             sizeof(x));
        } else {
            fill_lanes(rand,
                       (Theme){ d.source == FORMAT_S64 ? FLAVOUR_INTEGERS
                                                       : FLAVOUR_FLOATS,
                                64, false },
                       (uint8_t *)x, 8);
        }
        x[1] = one_in(rand, 8) ? x[0] ^ random_below(rand, 4) : x[1];
        d.rounding = format_is_integer(d.result) ? ROUND_ZERO : n % 4;

        const FloatBits right = on_host(d, x, &right_events);
        const FloatBits found = float_evaluate(
            descriptor_pack(d), (FloatSettings){ .invalid_hides_nan = true }, x,
            &found_events);

        found_events &= ~EVENT_SUBNORMAL_USED;
        if (found_events != right_events ||
            !same_result(d, found, right, right_events)) {
            g_test_fail_printf("%#x of %s %s %s: %s with %#x, not %s with %#x",
                               descriptor_pack(d), HEX(x[0]), HEX(x[1]),
                               HEX(x[2]), HEX(found), found_events, HEX(right),
                               right_events);
        }
    }
}

static void test_format(const void *data)
{
    static const FloatOp ops[] = { FLOAT_ADD,      FLOAT_SUBTRACT,
                                   FLOAT_MULTIPLY, FLOAT_DIVIDE,
                                   FLOAT_FMA,      FLOAT_SQRT,
                                   FLOAT_ROUND,    FLOAT_EQUAL,
                                   FLOAT_LESS,     FLOAT_LESS_EQUAL };
    const FloatFormat format = GPOINTER_TO_UINT(data);
    const FloatFormat others[] = { FORMAT_QUAD + FORMAT_EXTENDED - format,
                                   FORMAT_DOUBLE, FORMAT_S64 };
    g_autoptr(GRand) rand = g_rand_new_with_seed(format);

    for (size_t i = 0; i < G_N_ELEMENTS(ops); i++) {
        check(rand, (FloatDescriptor){ ops[i], format, .source = format });
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        check(rand,
              (FloatDescriptor){ FLOAT_CONVERT, format, .source = others[i] });
        check(rand,
              (FloatDescriptor){ FLOAT_CONVERT, others[i], .source = format });
    }
    check(rand,
          (FloatDescriptor){ FLOAT_CONVERT, FORMAT_SINGLE, .source = format });
}

#else
static void test_format(const void *data G_GNUC_UNUSED)
{
    g_test_skip("it needs x86-64 and glibc");
}
#endif

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/quadruple", GUINT_TO_POINTER(FORMAT_QUAD),
                         test_format);
    g_test_add_data_func("/extended", GUINT_TO_POINTER(FORMAT_EXTENDED),
                         test_format);
    return g_test_run();
}
