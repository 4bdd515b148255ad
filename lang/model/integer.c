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

/* Moves a temporary into the arena. */
static Int keep(Arena *arena, mpz_ptr temporary)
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
    return keep(arena, result);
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
    return keep(arena, value);
}

char *int_text(Arena *arena, Int value)
{
    return mpz_get_str(arena_alloc(arena, mpz_sizeinbase(value, 10) + 2), 10,
                       value);
}

const char *op_name(Op op)
{
    static const char *const names[OP_COUNT] = {
        [OP_ADD] = "add",       [OP_SUB] = "sub",
        [OP_MUL] = "mul",       [OP_DIV] = "div",
        [OP_MOD] = "mod",       [OP_AND] = "and",
        [OP_OR] = "or",         [OP_XOR] = "xor",
        [OP_SHL] = "shl",       [OP_SHR] = "shr",
        [OP_MIN] = "min",       [OP_MAX] = "max",
        [OP_EQ] = "eq",         [OP_NE] = "ne",
        [OP_LT] = "lt",         [OP_LE] = "le",
        [OP_ABS] = "abs",       [OP_POPCOUNT] = "popcount",
        [OP_BITLEN] = "bitlen", [OP_CARRYLESS] = "carryless_product",
    };

    return names[op];
}

unsigned op_arity(Op op)
{
    return op >= OP_ABS ? 1 : 2;
}

static bool divide_int64(int64_t *result, Op op, int64_t a, int64_t b)
{
    if (b == 0 || b == -1) {
        *result = 0;
        return op == OP_MOD || !__builtin_mul_overflow(a, b, result);
    }
    bool rounded_up = a % b != 0 && (a < 0) != (b < 0);
    *result = op == OP_DIV ? a / b - rounded_up : a % b + (rounded_up ? b : 0);
    return true;
}

static bool carryless_int64(int64_t *result, int64_t a, int64_t b)
{
    *result = 0;
    for (int64_t term; a > 0 && b > 0; b &= b - 1) {
        if (__builtin_mul_overflow(a, b & -b, &term)) {
            return false;
        }
        *result ^= term;
    }
    return true;
}

bool op_apply_int64(int64_t *result, Op op, int64_t a, int64_t b)
{
    switch (op) {
    case OP_ADD:
        return !__builtin_add_overflow(a, b, result);
    case OP_SUB:
        return !__builtin_sub_overflow(a, b, result);
    case OP_MUL:
        return !__builtin_mul_overflow(a, b, result);
    case OP_DIV:
    case OP_MOD:
        return divide_int64(result, op, a, b);
    case OP_CARRYLESS:
        return carryless_int64(result, a, b);
    case OP_AND:
        *result = a & b;
        break;
    case OP_OR:
        *result = a | b;
        break;
    case OP_XOR:
        *result = a ^ b;
        break;
    case OP_SHL:
        return b < 64 &&
               !__builtin_mul_overflow(a, UINT64_C(1) << MAX(b, 0), result);
    case OP_SHR:
        *result = a >> CLAMP(b, 0, 63);
        break;
    case OP_MIN:
        *result = MIN(a, b);
        break;
    case OP_MAX:
        *result = MAX(a, b);
        break;
    case OP_EQ:
        *result = a == b;
        break;
    case OP_NE:
        *result = a != b;
        break;
    case OP_LT:
        *result = a < b;
        break;
    case OP_LE:
        *result = a <= b;
        break;
    case OP_ABS:
        return !__builtin_mul_overflow(a, a < 0 ? -1 : 1, result);
    case OP_POPCOUNT:
        *result = __builtin_popcountll((uint64_t)MAX(a, 0));
        break;
    case OP_BITLEN:
        *result = a > 0 ? 64 - __builtin_clzll((uint64_t)a) : 0;
        break;
    case OP_COUNT:
        g_assert_not_reached();
    }
    return true;
}

static mp_bitcnt_t shift_count(Int count)
{
    if (mpz_sgn(count) < 0) {
        return 0;
    }
    return mpz_fits_uint_p(count) ? mpz_get_ui(count) : UINT_MAX;
}

static void carryless_product(mpz_ptr result, Int a, Int b)
{
    mpz_t sum, term;

    mpz_inits(sum, term, NULL);
    for (mp_bitcnt_t bit = mpz_scan1(b, 0);
         mpz_sgn(a) > 0 && mpz_sgn(b) > 0 && bit < mpz_sizeinbase(b, 2);
         bit = mpz_scan1(b, bit + 1)) {
        mpz_mul_2exp(term, a, bit);
        mpz_xor(sum, sum, term);
    }
    mpz_set(result, sum);
    mpz_clears(sum, term, NULL);
}

void op_apply(mpz_ptr result, Op op, Int a, Int b)
{
    static void (*const binary[OP_COUNT])(mpz_ptr, Int, Int) = {
        [OP_ADD] = mpz_add,
        [OP_SUB] = mpz_sub,
        [OP_MUL] = mpz_mul,
        [OP_DIV] = mpz_fdiv_q,
        [OP_MOD] = mpz_fdiv_r,
        [OP_AND] = mpz_and,
        [OP_OR] = mpz_ior,
        [OP_XOR] = mpz_xor,
        [OP_CARRYLESS] = carryless_product,
    };
    int64_t truth = 0;

    switch (op) {
    case OP_SHL:
        mpz_mul_2exp(result, a, shift_count(b));
        break;
    case OP_SHR:
        mpz_fdiv_q_2exp(result, a, shift_count(b));
        break;
    case OP_MIN:
    case OP_MAX:
        mpz_set(result, (mpz_cmp(a, b) < 0) == (op == OP_MIN) ? a : b);
        break;
    case OP_EQ:
    case OP_NE:
    case OP_LT:
    case OP_LE:
        op_apply_int64(&truth, op, mpz_cmp(a, b), 0);
        mpz_set_si(result, truth);
        break;
    case OP_ABS:
        mpz_abs(result, a);
        break;
    case OP_POPCOUNT:
        mpz_set_ui(result, mpz_sgn(a) > 0 ? mpz_popcount(a) : 0);
        break;
    case OP_BITLEN:
        mpz_set_ui(result, mpz_sgn(a) > 0 ? mpz_sizeinbase(a, 2) : 0);
        break;
    default:
        if ((op == OP_DIV || op == OP_MOD) && mpz_sgn(b) == 0) {
            mpz_set_ui(result, 0);
        } else {
            binary[op](result, a, b);
        }
    }
}

Int op_evaluate(Arena *arena, Op op, Int a, Int b)
{
    int64_t x;
    int64_t y = 0;
    int64_t small;
    mpz_t result;

    if (op == OP_MIN || op == OP_MAX) {
        return (mpz_cmp(a, b) < 0) == (op == OP_MIN) ? a : b;
    }
    if (int_to_int64(a, &x) && (op_arity(op) == 1 || int_to_int64(b, &y)) &&
        op_apply_int64(&small, op, x, y)) {
        return int_of(arena, small);
    }
    mpz_init(result);
    op_apply(result, op, a, b);
    return keep(arena, result);
}
