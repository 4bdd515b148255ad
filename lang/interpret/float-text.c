#include "lang/interpret/float-text.h"
#include "lang/interpret/float-number.h"

#include <string.h>

enum {
    /* A quotient keeps more bits than any format has, then a sticky one. */
    KEPT_BITS = 128,
    /* From 10 to this power on, every format overflows or underflows alike. */
    MOST_DECADES = 5000,
};

/* `digits` times 10 to the power `decades`. */
static Number exact_number(Arena *arena, bool is_negative, const char *digits,
                           long decades)
{
    mpz_t magnitude, power;

    mpz_init_set_str(magnitude, digits, 10);
    mpz_init(power);
    mpz_ui_pow_ui(power, 10, labs(decades));

    const long shift =
        decades < 0 ? KEPT_BITS + (long)mpz_sizeinbase(power, 2) : 0;

    if (decades < 0) {
        mpz_mul_2exp(magnitude, magnitude, shift);
        mpz_tdiv_qr(magnitude, power, magnitude, power);
        if (mpz_sgn(power)) {
            mpz_setbit(magnitude, 0);
        }
    } else {
        mpz_mul(magnitude, magnitude, power);
    }
    mpz_clear(power);
    return number_make(is_negative, int_keep(arena, magnitude), -shift);
}

/* The text is a number by strtod()'s rules, such as `-1.5e3`. */
static Number read_decimal(Arena *arena, const char *text)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    const char *end = text + strcspn(text, "eE");
    const char *point = strchr(text, '.');
    const long most = MOST_DECADES + (end - text);
    const long exponent = *end ? g_ascii_strtoll(end + 1, NULL, 10) : 0;

    for (const char *at = text; at < end; at++) {
        if (g_ascii_isdigit(*at)) {
            g_string_append_c(digits, *at);
        }
    }
    return exact_number(arena, *text == '-', digits->str,
                        CLAMP(exponent, -most, most) -
                            (point ? end - point - 1 : 0));
}

bool float_parse(FloatFormat format, const char *text, FloatBits *bits)
{
    g_autoptr(Arena) arena = arena_new();
    FloatContext context = { .arena = arena };
    char *end = NULL;
    const double near = g_ascii_strtod(text, &end);

    if (!*text || *end || strpbrk(text, "xX")) {
        return false;
    }
    /* Only `inf` and `nan` have that letter. */
    *bits = strpbrk(text, "nN")
                ? float_from_double(format, near)
                : number_pack(&context, format, read_decimal(arena, text));
    return true;
}

void float_print(FloatFormat format, FloatBits bits, GString *text)
{
    g_autoptr(Arena) arena = arena_new();
    const Number x =
        number_unpack(&(FloatContext){ .arena = arena }, format, bits);

    if (!format_is_wide(format) || x.kind != NUMBER_FINITE) {
        g_string_append_printf(text, "%.8g", float_to_double(format, bits));
        return;
    }
    char digits[sizeof("-1.2345678e-4966")];
    mpf_t value;

    mpf_init2(value, KEPT_BITS);
    mpf_set_z(value, x.magnitude);
    (x.exponent < 0 ? mpf_div_2exp : mpf_mul_2exp)(value, value,
                                                   labs(x.exponent));
    gmp_snprintf(digits, sizeof(digits), "%s%.8Fg", x.is_negative ? "-" : "",
                 value);
    g_string_append(text, digits);
    mpf_clear(value);
}
