/*
 * What each integer operation means, to the solver. It is done in enough bits
 * to be exact, and the result is then cut down to the bits that it needs.
 */
#include "compiler/smt/number.h"

#include "lang/model/model.h"

const Formula *number_sized(Number number, unsigned bits)
{
    return formula_resize(number.term, bits, number.is_signed);
}

/* Drops the bits that only repeat the sign. */
static Number trimmed(const Formula *term, bool is_signed)
{
    unsigned bits = formula_significant_bits(term, is_signed);
    return (Number){ formula_extract(term, 0, bits), is_signed };
}

Number number_of(Formulas *terms, int64_t value)
{
    return trimmed(formula_constant(terms, 64, value), true);
}

bool number_is_known(Number number, int64_t *value)
{
    if (number.term->kind != FORMULA_CONSTANT ||
        number.term->bits + !number.is_signed > 64) {
        return false;
    }
    *value = (int64_t)number_sized(number, 64)->value;
    return true;
}

const Formula *formula_of_int(Formulas *terms, Int value, unsigned first,
                              unsigned bits)
{
    const Formula *low =
        formula_constant(terms, MIN(bits, 64), int_bits(value, first));
    return bits > 64
               ? formula_concat(
                     low, formula_of_int(terms, value, first + 64, bits - 64))
               : low;
}

/* Enough for both as signed numbers. */
static unsigned joint_bits(Number a, Number b)
{
    return MAX(a.term->bits + !a.is_signed, b.term->bits + !b.is_signed);
}

static const Formula *apply(FormulaKind kind, Number a, Number b, unsigned bits)
{
    return formula_binary(kind, number_sized(a, bits), number_sized(b, bits));
}

static const Formula *is_less(Number a, Number b)
{
    return apply(FORMULA_SLT, a, b, joint_bits(a, b));
}

static Number exactly(FormulaKind kind, Number a, Number b, unsigned bits)
{
    return trimmed(apply(kind, a, b, bits), true);
}

static Number truth(const Formula *bit)
{
    return (Number){ bit, false };
}

Number number_choose(const Formula *condition, Number a, Number b)
{
    unsigned bits = joint_bits(a, b);
    return trimmed(
        formula_ite(condition, number_sized(a, bits), number_sized(b, bits)),
        true);
}

static bool is_natural(Number number)
{
    return !number.is_signed || formula_is(top_bit(number.term), 0);
}

/* A remainder is spelled out, as compiled code has it. */
static Number divide_naturals(Op op, Number a, Number b)
{
    a = trimmed(a.term, false);
    b = trimmed(b.term, false);
    unsigned bits = MAX(a.term->bits, b.term->bits);
    Number quotient = { apply(FORMULA_UDIV, a, b, bits), false };
    if (op == OP_DIV) {
        return quotient;
    }
    Number product = { apply(FORMULA_MUL, quotient, b, bits), false };
    return (Number){ apply(FORMULA_SUB, a, product, bits), false };
}

static Number carryless_product(Number a, Number b, Number zero)
{
    const unsigned bits = a.term->bits + b.term->bits + 1;
    Number sum = zero;

    for (unsigned k = 0; k < b.term->bits; k++) {
        Number shifted =
            exactly(FORMULA_SHL, a, number_of(a.term->owner, k), bits);
        Number term =
            number_choose(formula_extract(b.term, k, 1), shifted, zero);

        sum = exactly(FORMULA_XOR, sum, term, bits);
    }
    return sum;
}

Number number_operate(Op op, Number a, Number b, Range range)
{
    static const FormulaKind kinds[] = {
#define OP(id, name, language, range, llvm, smt, ...) [OP_##id] = (smt),
#include "lang/model/op-table.h"
    };
    const FormulaKind kind = kinds[op];
    const Number zero = number_of(a.term->owner, 0);
    unsigned wide = joint_bits(a, b) + 1;
    int64_t count;

    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return exactly(kind, a, b, wide);
    case OP_MUL:
        return exactly(kind, a, b, a.term->bits + b.term->bits + 2);
    case OP_MOD:
        return is_natural(a) && is_natural(b) ? divide_naturals(op, a, b)
                                              : exactly(kind, a, b, wide);
    case OP_DIV:
        if (is_natural(a) && is_natural(b)) {
            return divide_naturals(op, a, b);
        }
        a = exactly(FORMULA_SUB, a, exactly(FORMULA_SMOD, a, b, wide), wide);
        return exactly(kind, a, b, wide + 1);
    case OP_SHL:
        return exactly(kind, a, b,
                       number_is_known(b, &count) && count >= 0 &&
                               count <= MAX_VALUE_BITS
                           ? wide + (unsigned)count
                           : MAX(wide - 1, range_bits(range) + 1));
    case OP_SHR:
        return trimmed(apply(a.is_signed ? kind : FORMULA_LSHR, a, b,
                             MAX(a.term->bits, b.term->bits)),
                       a.is_signed);
    case OP_MIN:
        return number_choose(is_less(a, b), a, b);
    case OP_MAX:
        return number_choose(is_less(a, b), b, a);
    case OP_EQ:
        return truth(apply(kind, a, b, wide));
    case OP_NE:
        return truth(formula_not(apply(kind, a, b, wide)));
    case OP_LT:
        return truth(apply(kind, a, b, wide - 1));
    case OP_LE:
        return truth(formula_not(apply(kind, b, a, wide - 1)));
    case OP_ABS:
        return trimmed(formula_ite(is_less(a, zero),
                                   apply(FORMULA_SUB, zero, a, a.term->bits),
                                   a.term),
                       false);
    case OP_CARRYLESS:
        return carryless_product(a, b, zero);
    case OP_POPCOUNT:
        return trimmed(formula_popcount(a.term), false);
    case OP_BITLEN:
        return trimmed(formula_bitlen(a.term), false);
    case OP_COUNT:
        break;
    }
    g_assert_not_reached();
}
