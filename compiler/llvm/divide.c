/* Division that floors, of any width. */
#include "compiler/llvm/lowering.h"

/* What TCG divides in one op. */
#define HOST_BITS 64
/* The operations of divide_step(). */
#define STEP_SIZE 8

static unsigned magnitude_bits(const Lowering *l, Range range)
{
    return range_bits(op_range(l->arena, OP_ABS, range, range));
}

/* The quotient enters `work` from below as the dividend leaves it. */
typedef struct LongDivision {
    LLVMValueRef work, rest; /* variables */
    LLVMValueRef divisor;
} LongDivision;

/* Gives the quotient so far. */
static LLVMValueRef divide_step(const Lowering *l, const LongDivision *d)
{
    const unsigned bits = integer_bits(d->divisor);
    LLVMBuilderRef builder = l->builder;
    LLVMValueRef one = number(l, bits, 1);
    LLVMValueRef old = load(builder, int_type(l, bits), d->work);
    LLVMValueRef trial = LLVMBuildOr(
        builder,
        LLVMBuildShl(builder, load(builder, int_type(l, bits), d->rest), one,
                     ""),
        LLVMBuildLShr(builder, old, number(l, bits, bits - 1), ""), "");
    LLVMValueRef goes =
        LLVMBuildICmp(builder, LLVMIntUGE, trial, d->divisor, "");
    LLVMValueRef quotient =
        LLVMBuildOr(builder, LLVMBuildShl(builder, old, one, ""),
                    resize(l, builder, goes, bits), "");

    store(builder,
          LLVMBuildSelect(builder, goes,
                          LLVMBuildSub(builder, trial, d->divisor, ""), trial,
                          ""),
          d->rest);
    store(builder, quotient, d->work);
    return quotient;
}

/* A bit in each turn. Both are below 2^(width - 1), so nothing overflows. */
static LLVMValueRef divide_long(Lowering *l, LLVMValueRef dividend,
                                LLVMValueRef divisor, unsigned dividend_bits)
{
    const unsigned bits = integer_bits(dividend);
    LLVMValueRef quotient = number(l, bits, 1);

    if (l->loop) {
        stay_scalar(l, "it divides values of more than %d bits", HOST_BITS);
        return quotient;
    }
    LongDivision d = { .divisor = divisor };

    d.work = new_variable(l, bits, "work");
    d.rest = new_variable(l, bits, "rest");
    store(l->builder,
          LLVMBuildShl(l->builder, dividend,
                       number(l, bits, bits - dividend_bits), ""),
          d.work);
    store(l->builder, number(l, bits, 0), d.rest);
    if (l->is_translating) {
        for (unsigned i = 0; i < dividend_bits && has_room(l, STEP_SIZE); i++) {
            quotient = divide_step(l, &d);
        }
        return quotient;
    }
    const Counted loop = begin_counted(l);

    quotient = divide_step(l, &d);
    end_counted(l, &loop, dividend_bits);
    return quotient;
}

/* Unsigned, since that is defined for any operands but a zero divisor. */
LLVMValueRef build_division(Lowering *l, LLVMBuilderRef builder,
                            const Expr *expr, LLVMValueRef a, LLVMValueRef b)
{
    const unsigned bits = integer_bits(a);
    const unsigned dividend_bits = magnitude_bits(l, expr->a->range);
    const unsigned divisor_bits = magnitude_bits(l, expr->b->range);
    LLVMValueRef zero = number(l, bits, 0);
    LLVMValueRef dividend = a;
    LLVMValueRef divisor = b;
    LLVMValueRef sign = zero;
    LLVMValueRef quotient;

    if (mpz_sgn(expr->b->range.lo) < 0) {
        LLVMValueRef flips = LLVMBuildICmp(builder, LLVMIntSLT, b, zero, "");

        dividend = LLVMBuildSelect(builder, flips, LLVMBuildNeg(builder, a, ""),
                                   a, "");
        divisor = llvm_build_op(builder, OP_ABS, true, b, NULL);
    }
    if (mpz_sgn(expr->a->range.lo) < 0 || mpz_sgn(expr->b->range.lo) < 0) {
        /* Below zero, floor(x / d) is ~(~x / d). */
        sign = LLVMBuildAShr(builder, dividend, number(l, bits, bits - 1), "");
    }
    /* The masks tell the lane graph what conditions told the checker. */
    dividend = low_bits(l, builder, LLVMBuildXor(builder, dividend, sign, ""),
                        dividend_bits);
    divisor = llvm_build_op(builder, OP_MAX, false,
                            low_bits(l, builder, divisor, divisor_bits),
                            number(l, bits, 1));
    quotient = MAX(dividend_bits, divisor_bits) <= HOST_BITS ||
                       range_is_constant(expr->b->range)
                   ? LLVMBuildUDiv(builder, dividend, divisor, "")
                   : divide_long(l, dividend, divisor, dividend_bits);
    quotient = LLVMBuildXor(builder, quotient, sign, "");
    return expr->op == OP_DIV
               ? quotient
               : LLVMBuildSub(builder, a,
                              LLVMBuildMul(builder, quotient, b, ""), "");
}
