/* Exact integers. Those that fit 64 bits never reach GMP's allocator. */
#include "lang/model/integer.h"

#include <string.h>

G_STATIC_ASSERT(GMP_NUMB_BITS == 64);

enum {
    SHARED_MIN = -256,
    SHARED_COUNT = 1536,
};

typedef struct OneLimb {
    mpz_t value;
    mp_limb_t limb;
} OneLimb;

static Int set_one_limb(OneLimb *storage, uint64_t magnitude, bool is_negative)
{
    storage->limb = magnitude;
    return mpz_roinit_n(storage->value, &storage->limb, is_negative ? -1 : 1);
}

static Int set_int64(OneLimb *storage, int64_t value)
{
    return set_one_limb(storage, value < 0 ? -(uint64_t)value : (uint64_t)value,
                        value < 0);
}

static OneLimb shared[SHARED_COUNT];

__attribute__((constructor)) static void fill_shared(void)
{
    for (int i = 0; i < SHARED_COUNT; i++) {
        set_int64(&shared[i], SHARED_MIN + i);
    }
}

Int int_of(Arena *arena, int64_t value)
{
    if (value >= SHARED_MIN && value < SHARED_MIN + SHARED_COUNT) {
        return shared[value - SHARED_MIN].value;
    }
    return set_int64(ARENA_NEW(arena, OneLimb, 1), value);
}

Int int_of_unsigned(Arena *arena, uint64_t value)
{
    return value <= INT64_MAX
               ? int_of(arena, (int64_t)value)
               : set_one_limb(ARENA_NEW(arena, OneLimb, 1), value, false);
}

Int int_copy(Arena *arena, mpz_srcptr value)
{
    int64_t small;

    if (int_to_int64(value, &small)) {
        return int_of(arena, small);
    }
    size_t size = mpz_size(value);
    const mp_limb_t *limbs =
        arena_copy(arena, mpz_limbs_read(value), size * sizeof(mp_limb_t));
    return mpz_roinit_n(arena_alloc(arena, sizeof(mpz_t)), limbs,
                        (mp_size_t)size * mpz_sgn(value));
}

Int int_keep(Arena *arena, mpz_ptr temporary)
{
    Int result = int_copy(arena, temporary);

    mpz_clear(temporary);
    return result;
}

void int_apply_wrap(mpz_ptr result, Int value, unsigned bits, bool is_signed)
{
    if (is_signed && mpz_tstbit(value, bits - 1)) {
        mpz_cdiv_r_2exp(result, value, bits);
    } else {
        mpz_fdiv_r_2exp(result, value, bits);
    }
}

Int int_wrap(Arena *arena, Int value, unsigned bits, bool is_signed)
{
    mpz_t result;

    if (bits <= 64) {
        uint64_t top = int_bits(value, 0) << (64 - bits);

        return is_signed ? int_of(arena, (int64_t)top >> (64 - bits))
                         : int_of_unsigned(arena, top >> (64 - bits));
    }
    mpz_init(result);
    int_apply_wrap(result, value, bits, is_signed);
    return int_keep(arena, result);
}

static uint64_t twos_complement_limb(Int value, unsigned index)
{
    uint64_t limb = mpz_getlimbn(value, index);

    if (mpz_sgn(value) >= 0) {
        return limb;
    }
    return index == 0 || mpz_scan1(value, 0) / 64 >= index ? -limb : ~limb;
}

uint64_t int_bits(Int value, unsigned first)
{
    unsigned index = first / 64;
    unsigned shift = first % 64;
    uint64_t low = twos_complement_limb(value, index) >> shift;

    return shift ? low | twos_complement_limb(value, index + 1) << (64 - shift)
                 : low;
}

Int int_parse(Arena *arena, const char *text)
{
    int base = text[0] != '0'   ? 10
               : text[1] == 'x' ? 16
               : text[1] == 'b' ? 2
                                : 10;
    g_autofree char *digits = g_strdup(text + (base == 10 ? 0 : 2));
    mpz_t value;

    if (!g_ascii_isdigit(text[0]) ||
        digits[strspn(digits, "0123456789abcdefABCDEF_")]) {
        return NULL;
    }
    /* GMP skips spaces. */
    if (mpz_init_set_str(value, g_strdelimit(digits, "_", ' '), base) != 0) {
        mpz_clear(value);
        return NULL;
    }
    return int_keep(arena, value);
}

char *int_text(Arena *arena, Int value)
{
    return mpz_get_str(arena_alloc(arena, mpz_sizeinbase(value, 10) + 2), 10,
                       value);
}
