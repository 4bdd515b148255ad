/*
 * Prints a hash of each operation's results and flags: in every rounding mode,
 * with inexact raised and clear, on numbers that are often exact or extreme.
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    CASES = 40000,
    ROUNDING_MODES = 5,
    MODE_SHIFT = 5,
};

static uint64_t next_random(void)
{
    static uint64_t state = 1;

    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 29;
}

static uint64_t random_number(bool is_double)
{
    const unsigned fraction_bits = is_double ? 52 : 23;
    const uint64_t bias = is_double ? 1023 : 127;
    const uint64_t exponents[] = { 0,
                                   1,
                                   bias / 2,
                                   bias - 2,
                                   bias,
                                   bias,
                                   bias + 1,
                                   bias + 30,
                                   bias + 62,
                                   bias + bias / 2,
                                   2 * bias - 1,
                                   bias - (is_double ? 300 : 120) };
    const uint64_t choice = next_random();
    const uint64_t exponent =
        exponents[(choice >> 40) % 12] + (choice >> 8 & 3) % 3;
    const uint64_t ones = (UINT64_C(1) << fraction_bits) - 1;
    const uint64_t fractions[] = { 0, ones, next_random(),
                                   next_random() << (fraction_bits - 3) };
    const uint64_t magnitude =
        choice >> 16 & 15
            ? exponent << fraction_bits | (fractions[choice >> 20 & 3] & ones)
            : 0;
    const uint64_t sign = choice >> 24 & 1;

    /* Now and then a single lacks its ones. */
    return is_double ? magnitude | sign << 63
                     : magnitude | sign << 31 |
                           (choice >> 26 & 63 ? ~UINT64_C(0) << 32 : 0);
}

/* The code reads ft0 to ft2 and t0, and leaves its result in either of those.
 */
#define TRY(is_double, code)                                                   \
    do {                                                                       \
        uint64_t hash = 0;                                                     \
                                                                               \
        for (int i = 0; i < CASES; i++) {                                      \
            uint64_t control = (uint64_t)(i & 2 ? 0 : i / 4 % ROUNDING_MODES)  \
                                   << MODE_SHIFT |                             \
                               (i & 1);                                        \
            uint64_t a = random_number(is_double),                             \
                     b = random_number(is_double);                             \
            uint64_t c = random_number(is_double);                             \
            int64_t n = (int64_t)next_random() >> i / 32 % 64;                 \
                                                                               \
            __asm__ volatile(                                                  \
                "fmv.d.x ft0, %0\n fmv.d.x ft1, %3\n fmv.d.x ft2, %4\n"        \
                "mv t0, %1\n fscsr %2\n" code "\n"                             \
                "fmv.x.d %0, ft0\n mv %1, t0\n frcsr %2"                       \
                : "+r"(a), "+r"(n), "+r"(control)                              \
                : "r"(b), "r"(c)                                               \
                : "ft0", "ft1", "ft2", "t0");                                  \
            hash = (hash ^ hash >> 31) * 1000003 + a + 3 * (uint64_t)n +       \
                   (control << 17);                                            \
        }                                                                      \
        printf("%016lx %s\n", hash, code);                                     \
    } while (0)

#define TRY_INTEGER(is_double, t, i)                                           \
    TRY(is_double, "fcvt." t "." i " ft0, t0");                                \
    TRY(is_double, "fcvt." i "." t " t0, ft0");                                \
    TRY(is_double, "fcvt." i "." t " t0, ft0, rne");                           \
    TRY(is_double, "fcvt." i "." t " t0, ft0, rtz");                           \
    TRY(is_double, "fcvt." i "." t " t0, ft0, rdn");                           \
    TRY(is_double, "fcvt." i "." t " t0, ft0, rup");                           \
    TRY(is_double, "fcvt." i "." t " t0, ft0, rmm")

#define TRY_FORMAT(is_double, t, other)                                        \
    TRY(is_double, "fadd." t " ft0, ft0, ft1");                                \
    TRY(is_double, "fadd." t " ft0, ft0, ft1, rne");                           \
    TRY(is_double, "fsub." t " ft0, ft0, ft1");                                \
    TRY(is_double, "fmul." t " ft0, ft0, ft1");                                \
    TRY(is_double, "fdiv." t " ft0, ft0, ft1");                                \
    TRY(is_double, "fsqrt." t " ft0, ft0");                                    \
    TRY(is_double, "fmadd." t " ft0, ft0, ft1, ft2");                          \
    TRY(is_double, "fmin." t " ft0, ft0, ft1");                                \
    TRY(is_double, "fmax." t " ft0, ft0, ft1");                                \
    TRY(is_double, "feq." t " t0, ft0, ft1");                                  \
    TRY(is_double, "flt." t " t0, ft0, ft1");                                  \
    TRY(is_double, "fle." t " t0, ft0, ft1");                                  \
    TRY(is_double, "fcvt." other "." t " ft0, ft0");                           \
    TRY(is_double,                                                             \
        "fmul." t " ft2, ft0, ft1; fmsub." t " ft0, ft0, ft1, ft2");           \
    TRY(is_double, "fadd." t " ft1, ft0, ft1; fmul." other " ft0, ft1, ft1");  \
    TRY(is_double, "fadd." t " ft1, ft0, ft1; fdiv." t " ft2, ft2, ft1;"       \
                   "fneg." t " ft1, ft1; fmadd." t " ft0, ft1, ft2, ft2");     \
    TRY_INTEGER(is_double, t, "w");                                            \
    TRY_INTEGER(is_double, t, "wu");                                           \
    TRY_INTEGER(is_double, t, "l");                                            \
    TRY_INTEGER(is_double, t, "lu")

int main(void)
{
    TRY_FORMAT(false, "s", "d");
    TRY_FORMAT(true, "d", "s");
    puts("done");
    return 0;
}
