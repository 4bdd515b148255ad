/* Ranges and traits against evaluation, and the 64-bit paths against GMP's. */
#include "lang/model/integer.h"

enum {
    SEED = 1,
    ROUNDS = 1500,
    SPAN = 20,
};

/* Near zero or, if `is_wide`, near a power of two where fast paths end. */
static Int random_value(Arena *arena, GRand *random, bool is_wide)
{
    static const int powers[] = { 0, 31, 32, 62, 63, 64, 65, 127, 128 };
    Int value = int_of(arena, g_rand_int_range(random, -40, 40));

    if (!is_wide) {
        return value;
    }
    int power = powers[g_rand_int_range(random, 0, G_N_ELEMENTS(powers))];
    Int base = op_evaluate(arena, OP_SHL,
                           int_of(arena, g_rand_boolean(random) ? 1 : -1),
                           int_of(arena, power));
    return op_evaluate(arena, OP_ADD, base, value);
}

static Range random_range(Arena *arena, GRand *random, bool is_wide)
{
    Int lo = random_value(arena, random, is_wide);
    Int span = int_of(arena, g_rand_int_range(random, 0, SPAN));

    return (Range){ lo, op_evaluate(arena, OP_ADD, lo, span) };
}

static Int next(Arena *arena, Int value)
{
    return op_evaluate(arena, OP_ADD, value, int_of(arena, 1));
}

/* The hull of every result; NULL ends if there is none. */
static Range enumerate(Arena *arena, Op op, Range a, Range b)
{
    Range hull = { 0 };
    mpz_t slow;

    mpz_init(slow);
    for (Int x = a.lo; mpz_cmp(x, a.hi) <= 0; x = next(arena, x)) {
        for (Int y = b.lo; mpz_cmp(y, b.hi) <= 0; y = next(arena, y)) {
            Int value = op_evaluate(arena, op, x, y);
            Range one = { value, value };

            op_apply(slow, op, x, y);
            g_assert_cmpint(mpz_cmp(slow, value), ==, 0);
            if (op_has(op, TRAIT_COMMUTES)) {
                g_assert_cmpint(mpz_cmp(op_evaluate(arena, op, y, x), value),
                                ==, 0);
            }
            g_assert_true(!op_has(op, TRAIT_COMPARES) ||
                          range_fits(one, 1, false));
            if (op_has(op, TRAIT_MODULAR)) {
                Int low = op_evaluate(arena, op, int_wrap(arena, x, 3, false),
                                      op_has(op, TRAIT_SHIFTS)
                                          ? y
                                          : int_wrap(arena, y, 3, false));

                g_assert_true(mpz_congruent_2exp_p(low, value, 3));
            }
            if (mpz_sgn(y) != 0 || !op_has(op, TRAIT_DIVIDES)) {
                hull = hull.lo ? range_union(hull, one) : one;
            }
        }
    }
    mpz_clear(slow);
    return hull;
}

static void test_range(const void *data)
{
    Op op = (Op)GPOINTER_TO_UINT(data);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

    for (int i = 0; i < ROUNDS; i++) {
        g_autoptr(Arena) arena = arena_new();
        Range a = random_range(arena, random, i & 1);
        Range b = random_range(arena, random, (i & 2) && op != OP_SHL);
        Range exact = enumerate(arena, op, a, b);
        Range claimed = op_range(arena, op, a, b);

        if (exact.lo && (op == OP_MOD || op == OP_CARRYLESS)) {
            g_assert_cmpint(mpz_cmp(claimed.lo, exact.lo), <=, 0);
            g_assert_cmpint(mpz_cmp(claimed.hi, exact.hi), >=, 0);
        } else if (exact.lo) {
            g_assert_cmpstr(int_text(arena, claimed.lo), ==,
                            int_text(arena, exact.lo));
            g_assert_cmpstr(int_text(arena, claimed.hi), ==,
                            int_text(arena, exact.hi));
        }
    }
}

static void test_widths(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autoptr(Arena) arena = arena_new();

    for (int i = 0; i < 10 * ROUNDS; i++) {
        Int value = random_value(arena, random, true);
        unsigned bits = (unsigned)g_rand_int_range(random, 1, 131);
        bool is_signed = g_rand_boolean(random);
        Int wrapped = int_wrap(arena, value, bits, is_signed);
        Range common;
        Range one = { value, value };
        bool fits = range_intersect(range_of_type(arena, bits, is_signed), one,
                                    &common);

        g_assert_true(mpz_congruent_2exp_p(value, wrapped, bits));
        g_assert_cmpint(mpz_cmp(value, wrapped) == 0, ==, fits);
        g_assert_cmpint(range_fits(one, bits, is_signed), ==, fits);
        for (unsigned bit = 0; bit < 64; bit++) {
            g_assert_cmpint(int_bits(value, bits) >> bit & 1, ==,
                            mpz_tstbit(value, bits + bit));
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (unsigned op = 0; op < OP_COUNT; op++) {
        g_autofree char *path = g_strconcat("/range/", op_name(op), NULL);

        g_test_add_data_func(path, GUINT_TO_POINTER(op), test_range);
    }
    g_test_add_func("/widths", test_widths);
    return g_test_run();
}
