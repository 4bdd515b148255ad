/*
 * Interval arithmetic, with the range rules that op-table.h names. All but
 * those of a remainder and a carry-less product are as tight as can be.
 */
#include "lang/model/integer.h"

static Int lesser(Int a, Int b)
{
    return mpz_cmp(a, b) <= 0 ? a : b;
}

static Int greater(Int a, Int b)
{
    return mpz_cmp(a, b) >= 0 ? a : b;
}

static Int with_constant(Arena *arena, Op op, Int a, int64_t b)
{
    return op_evaluate(arena, op, a, int_of(arena, b));
}

static Int complement(Arena *arena, Int a)
{
    return with_constant(arena, OP_XOR, a, -1);
}

static Int ones(Arena *arena, Int count)
{
    if (mpz_cmp_ui(count, 0) > 0 && mpz_cmp_ui(count, 64) <= 0) {
        return int_of_unsigned(arena, UINT64_MAX >> (64 - mpz_get_ui(count)));
    }
    Int power = op_evaluate(arena, OP_SHL, int_of(arena, 1), count);
    return with_constant(arena, OP_SUB, power, 1);
}

/* Sets every bit below the highest set one. */
static Int smear(Arena *arena, Int a)
{
    return ones(arena, op_evaluate(arena, OP_BITLEN, a, NULL));
}

Range range_of_type(Arena *arena, unsigned bits, bool is_signed)
{
    Int hi = ones(arena, int_of(arena, bits - is_signed));

    return (Range){ is_signed ? complement(arena, hi) : int_of(arena, 0), hi };
}

Range range_wrap(Arena *arena, Range range, unsigned bits, bool is_signed)
{
    Range moved = { int_wrap(arena, range.lo, bits, is_signed),
                    int_wrap(arena, range.hi, bits, is_signed) };

    /* The ends bound the rest only if they moved by the same amount. */
    return mpz_cmp(op_evaluate(arena, OP_SUB, moved.lo, range.lo),
                   op_evaluate(arena, OP_SUB, moved.hi, range.hi))
               ? range_of_type(arena, bits, is_signed)
               : moved;
}

Range range_union(Range a, Range b)
{
    return (Range){ lesser(a.lo, b.lo), greater(a.hi, b.hi) };
}

bool range_intersect(Range a, Range b, Range *result)
{
    Range common = { greater(a.lo, b.lo), lesser(a.hi, b.hi) };

    if (mpz_cmp(common.lo, common.hi) > 0) {
        return false;
    }
    *result = common;
    return true;
}

bool range_is_constant(Range range)
{
    return range.lo == range.hi || mpz_cmp(range.lo, range.hi) == 0;
}

/* The bits below the endless sign. */
static unsigned significant_bits(Int value)
{
    if (mpz_sgn(value) == 0) {
        return 0;
    }
    size_t bits = mpz_sizeinbase(value, 2);
    return (unsigned)bits -
           (mpz_sgn(value) < 0 && mpz_scan1(value, 0) == bits - 1);
}

static unsigned widest(Range range)
{
    unsigned lo = significant_bits(range.lo);
    unsigned hi = significant_bits(range.hi);

    return MAX(lo, hi);
}

bool range_fits(Range range, unsigned bits, bool is_signed)
{
    return (is_signed || mpz_sgn(range.lo) >= 0) &&
           widest(range) + is_signed <= bits;
}

unsigned range_bits(Range range)
{
    unsigned bits = widest(range) + (mpz_sgn(range.lo) < 0);

    return MAX(bits, 1);
}

static Range single(Int value)
{
    return (Range){ value, value };
}

static Range not_negative(Arena *arena, Range a)
{
    Int zero = int_of(arena, 0);

    return (Range){ greater(a.lo, zero), greater(a.hi, zero) };
}

static Range negated(Arena *arena, Range a)
{
    return (Range){ with_constant(arena, OP_MUL, a.hi, -1),
                    with_constant(arena, OP_MUL, a.lo, -1) };
}

static Range complemented(Arena *arena, Range a)
{
    return (Range){ complement(arena, a.hi), complement(arena, a.lo) };
}

/* For an operation that is monotonic in each operand. */
static Range corners(Arena *arena, Op op, Range a, Range b)
{
    Range result = range_union(single(op_evaluate(arena, op, a.lo, b.lo)),
                               single(op_evaluate(arena, op, a.hi, b.lo)));

    if (!range_is_constant(b)) {
        result = range_union(result, corners(arena, op, a, single(b.hi)));
    }
    return result;
}

/* The negative part and the part from `first_positive` up, where they exist. */
static unsigned split(Arena *arena, Range a, int first_positive, Range parts[2])
{
    Range below = { a.lo, int_of(arena, -1) };
    Range above = { int_of(arena, first_positive), a.hi };
    unsigned count = range_intersect(a, below, &parts[0]);

    return count + range_intersect(a, above, &parts[count]);
}

/* The low bits that differ within a range of one sign. */
static Int free_bits(Arena *arena, Range a)
{
    return smear(arena, op_evaluate(arena, OP_XOR, a.lo, a.hi));
}

/* The free bits that `a` lacks at its lowest and `other` supplies anyway. */
static Int spare_bits(Arena *arena, Range a, Int other)
{
    Int lacked = op_evaluate(arena, OP_AND, complement(arena, a.lo), other);

    return op_evaluate(arena, OP_AND, lacked, free_bits(arena, a));
}

/* Warren's bounds (Hacker's Delight, 4-3), by masks instead of loops. */
static Range or_range(Arena *arena, Range a, Range b)
{
    Int spare_a = spare_bits(arena, a, b.lo);
    Int spare_b = spare_bits(arena, b, a.lo);
    bool raises_a = mpz_cmp(spare_a, spare_b) > 0;
    Int dropped = smear(arena, raises_a ? spare_a : spare_b);
    Int raised = op_evaluate(arena, OP_AND, raises_a ? a.lo : b.lo,
                             complement(arena, dropped));
    Int either_free = greater(free_bits(arena, a), free_bits(arena, b));
    Int doubled = op_evaluate(arena, OP_AND, either_free,
                              op_evaluate(arena, OP_AND, a.hi, b.hi));

    return (Range){
        op_evaluate(arena, OP_OR, raised, raises_a ? b.lo : a.lo),
        op_evaluate(arena, OP_OR, op_evaluate(arena, OP_OR, a.hi, b.hi),
                    smear(arena, doubled)),
    };
}

static Range and_not_range(Arena *arena, Range a, Range b)
{
    return complemented(arena, or_range(arena, complemented(arena, a), b));
}

static Range xor_range(Arena *arena, Range a, Range b)
{
    if (mpz_sgn(a.lo) < 0) {
        return complemented(arena, xor_range(arena, b, complemented(arena, a)));
    }
    if (mpz_sgn(b.lo) < 0) {
        return xor_range(arena, b, a);
    }
    Range only_a = and_not_range(arena, a, b);
    Range only_b = and_not_range(arena, b, a);
    Int zero = int_of(arena, 0);

    return (Range){
        op_evaluate(arena, OP_OR, only_a.lo, only_b.lo),
        or_range(arena, (Range){ zero, only_a.hi }, (Range){ zero, only_b.hi })
            .hi,
    };
}

static Range remainder_range(Arena *arena, Range a, Range b)
{
    if (mpz_sgn(b.lo) < 0) {
        return negated(arena, remainder_range(arena, negated(arena, a),
                                              negated(arena, b)));
    }
    Range quotient = corners(arena, OP_DIV, a, b);
    if (range_is_constant(quotient)) {
        return corners(arena, OP_SUB, a, corners(arena, OP_MUL, quotient, b));
    }
    Int hi = with_constant(arena, OP_SUB, b.hi, 1);
    return (Range){ int_of(arena, 0),
                    mpz_sgn(a.lo) >= 0 ? lesser(hi, a.hi) : hi };
}

static Range one_sign_range(Arena *arena, Op op, Range a, Range b)
{
    switch (op) {
    case OP_DIV:
        return corners(arena, op, a, b);
    case OP_MOD:
        return remainder_range(arena, a, b);
    case OP_AND:
        return and_not_range(arena, a, complemented(arena, b));
    case OP_OR:
        return or_range(arena, a, b);
    default:
        return xor_range(arena, a, b);
    }
}

/* Each operand is taken apart at zero, since those rules need one sign. */
static Range range_by_signs(Arena *arena, Op op, Range a, Range b)
{
    Range as[2];
    Range bs[2];
    unsigned a_count = split(arena, a, 0, as);
    unsigned b_count = split(arena, b, op_has(op, TRAIT_DIVIDES), bs);
    Range result = single(int_of(arena, 0));

    for (unsigned i = 0; i < a_count; i++) {
        for (unsigned j = 0; j < b_count; j++) {
            Range part = one_sign_range(arena, op, as[i], bs[j]);

            result = i + j == 0 ? part : range_union(result, part);
        }
    }
    return result;
}

static Range popcount_range(Arena *arena, Op op, Range a, Range b)
{
    Range ends = corners(arena, op, a, b);
    Int free = free_bits(arena, a);

    if (mpz_sgn(free) == 0) {
        return ends;
    }
    /* Between the ends lie PREFIX 0111... and PREFIX 1000... */
    Int below =
        op_evaluate(arena, OP_OR, a.lo, with_constant(arena, OP_SHR, free, 1));
    Range middle = { below, with_constant(arena, OP_ADD, below, 1) };
    return range_union(ends, corners(arena, op, middle, b));
}

/* For an operation that never falls as either operand rises. */
static Range rising_range(Arena *arena, Op op, Range a, Range b)
{
    return (Range){ op_evaluate(arena, op, a.lo, b.lo),
                    op_evaluate(arena, op, a.hi, b.hi) };
}

static Range difference_range(Arena *arena, Op op, Range a, Range b)
{
    return rising_range(arena, op, a, (Range){ b.hi, b.lo });
}

static Range equality_range(Arena *arena, Op op, Range a, Range b)
{
    return range_intersect(a, b, &a) ? range_of_type(arena, 1, false)
                                     : single(int_of(arena, op == OP_NE));
}

static Range magnitude_range(Arena *arena, Op op, Range a, Range b)
{
    Range ends = corners(arena, op, a, b);

    return mpz_sgn(a.lo) == mpz_sgn(a.hi)
               ? ends
               : (Range){ int_of(arena, 0), ends.hi };
}

static Range carryless_range(Arena *arena, Op op G_GNUC_UNUSED, Range a,
                             Range b)
{
    return range_of_type(arena, range_bits(a) + range_bits(b) - 1, false);
}

Range op_range(Arena *arena, Op op, Range a, Range b)
{
    static Range (*const rules[])(Arena *, Op, Range, Range) = {
#define OP(id, name, language, range, ...) [OP_##id] = (range),
#include "lang/model/op-table.h"
    };

    if (op_arity(op) == 1) {
        b = single(a.lo);
    }
    if (range_is_constant(a) && range_is_constant(b)) {
        return single(op_evaluate(arena, op, a.lo, b.lo));
    }
    return op_has(op, TRAIT_NATURAL)
               ? rules[op](arena, op, not_negative(arena, a),
                           not_negative(arena, b))
               : rules[op](arena, op, a, b);
}
