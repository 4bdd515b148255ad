/* What each integer operation means, to the interpreter and when folding. */
#include "lang/model/integer.h"

#define OPERATOR(sign, traits) sign, 2, traits
#define FUNCTION(arity, traits) NULL, arity, traits

static const struct {
    const char *name, *sign;
    unsigned arity;
    OpTrait traits;
} ops[] = {
#define OP(id, name, language, ...) [OP_##id] = { name, language },
#include "lang/model/op-table.h"
};

const char *op_name(Op op)
{
    return ops[op].name;
}

const char *op_sign(Op op)
{
    return ops[op].sign;
}

unsigned op_arity(Op op)
{
    return ops[op].arity;
}

bool op_has(Op op, OpTrait trait)
{
    return ops[op].traits & trait;
}

static mp_bitcnt_t shift_count(Int count)
{
    return mpz_fits_uint_p(count) ? mpz_get_ui(count) : UINT_MAX;
}

static void carryless_product(mpz_ptr result, Int a, Int b)
{
    mpz_t sum, term;

    mpz_inits(sum, term, NULL);
    for (mp_bitcnt_t bit = mpz_scan1(b, 0); bit < mpz_sizeinbase(b, 2);
         bit = mpz_scan1(b, bit + 1)) {
        mpz_mul_2exp(term, a, bit);
        mpz_xor(sum, sum, term);
    }
    mpz_set(result, sum);
    mpz_clears(sum, term, NULL);
}

/* The operands are such as the operation's traits ask for. */
static void apply(mpz_ptr result, Op op, Int a, Int b)
{
    switch (op) {
    case OP_ADD:
        mpz_add(result, a, b);
        break;
    case OP_SUB:
        mpz_sub(result, a, b);
        break;
    case OP_MUL:
        mpz_mul(result, a, b);
        break;
    case OP_DIV:
        mpz_fdiv_q(result, a, b);
        break;
    case OP_MOD:
        mpz_fdiv_r(result, a, b);
        break;
    case OP_AND:
        mpz_and(result, a, b);
        break;
    case OP_OR:
        mpz_ior(result, a, b);
        break;
    case OP_XOR:
        mpz_xor(result, a, b);
        break;
    case OP_SHL:
        mpz_mul_2exp(result, a, shift_count(b));
        break;
    case OP_SHR:
        mpz_fdiv_q_2exp(result, a, shift_count(b));
        break;
    case OP_EQ:
        mpz_set_ui(result, mpz_cmp(a, b) == 0);
        break;
    case OP_NE:
        mpz_set_ui(result, mpz_cmp(a, b) != 0);
        break;
    case OP_LT:
        mpz_set_ui(result, mpz_cmp(a, b) < 0);
        break;
    case OP_LE:
        mpz_set_ui(result, mpz_cmp(a, b) <= 0);
        break;
    case OP_MIN:
        mpz_set(result, mpz_cmp(a, b) < 0 ? a : b);
        break;
    case OP_MAX:
        mpz_set(result, mpz_cmp(a, b) < 0 ? b : a);
        break;
    case OP_ABS:
        mpz_abs(result, a);
        break;
    case OP_POPCOUNT:
        mpz_set_ui(result, mpz_popcount(a));
        break;
    case OP_BITLEN:
        mpz_set_ui(result, mpz_sgn(a) ? mpz_sizeinbase(a, 2) : 0);
        break;
    case OP_CARRYLESS:
        carryless_product(result, a, b);
        break;
    case OP_COUNT:
        g_assert_not_reached();
    }
}

void op_apply(mpz_ptr result, Op op, Int a, Int b)
{
    static mp_limb_t no_bits;
    static const mpz_t zero = MPZ_ROINIT_N(&no_bits, 0);
    const bool is_natural = op_has(op, TRAIT_NATURAL);

    if (op_arity(op) == 1 ||
        ((is_natural || op_has(op, TRAIT_SHIFTS)) && mpz_sgn(b) < 0)) {
        b = zero;
    }
    if (op_has(op, TRAIT_DIVIDES) && mpz_sgn(b) == 0) {
        mpz_set_ui(result, 0);
    } else {
        apply(result, op, is_natural && mpz_sgn(a) < 0 ? zero : a, b);
    }
}

static bool apply_through_gmp(int64_t *result, Op op, int64_t a, int64_t b)
{
    mpz_t x, y;

    mpz_init_set_si(x, a);
    mpz_init_set_si(y, b);
    op_apply(x, op, x, y);

    const bool fits = int_to_int64(x, result);

    mpz_clears(x, y, NULL);
    return fits;
}

/* The cases are short cuts, for the speed of the checker and interpreter. */
bool op_apply_int64(int64_t *result, Op op, int64_t a, int64_t b)
{
    switch (op) {
    case OP_ADD:
        return !__builtin_add_overflow(a, b, result);
    case OP_SUB:
        return !__builtin_sub_overflow(a, b, result);
    case OP_MUL:
        return !__builtin_mul_overflow(a, b, result);
    case OP_SHL:
        return b < 64 &&
               !__builtin_mul_overflow(a, UINT64_C(1) << MAX(b, 0), result);
    case OP_SHR:
        *result = a >> CLAMP(b, 0, 63);
        return true;
    case OP_DIV:
    case OP_MOD:
        if (a < 0 || b <= 0) {
            break;
        }
        *result = op == OP_DIV ? a / b : a % b;
        return true;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        *result = op == OP_AND ? a & b : op == OP_OR ? a | b : a ^ b;
        return true;
    case OP_EQ:
    case OP_NE:
        *result = (a == b) == (op == OP_EQ);
        return true;
    case OP_LT:
    case OP_LE:
        *result = op == OP_LT ? a < b : a <= b;
        return true;
    case OP_MIN:
    case OP_MAX:
        *result = op == OP_MIN ? MIN(a, b) : MAX(a, b);
        return true;
    case OP_BITLEN:
        *result = a > 0 ? 64 - __builtin_clzll((uint64_t)a) : 0;
        return true;
    default:
        break;
    }
    return apply_through_gmp(result, op, a, b);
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
    return int_keep(arena, result);
}
