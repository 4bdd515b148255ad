/* Exact integers, their ranges, and the operations of the language on both. */
#ifndef TINSEL_LANG_INTEGER_H
#define TINSEL_LANG_INTEGER_H

#include "lang/model/arena.h"

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

/* Immutable; lives in an arena or in static memory. */
typedef mpz_srcptr Int;

/* Both ends are included. */
typedef struct Range {
    Int lo, hi;
} Range;

/* Bitwise operations see two's complement with an endless sign. */
typedef enum Op {
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV, /* floors */
    OP_MOD, /* has the divisor's sign */
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHL,
    OP_SHR, /* floors */
    OP_MIN,
    OP_MAX,
    OP_CARRYLESS, /* the product over GF(2) of values that are not negative */
    OP_EQ,        /* comparisons give 0 or 1 */
    OP_NE,
    OP_LT,
    OP_LE,
    OP_ABS,      /* this and the rest have one operand */
    OP_POPCOUNT, /* of a value that is not negative */
    OP_BITLEN,   /* likewise; 0 for 0 */
    OP_COUNT,
} Op;

Int int_of(Arena *arena, int64_t value);
Int int_of_unsigned(Arena *arena, uint64_t value);
Int int_copy(Arena *arena, mpz_srcptr value);
Int int_wrap(Arena *arena, Int value, unsigned bits, bool is_signed);
void int_apply_wrap(mpz_ptr result, Int value, unsigned bits, bool is_signed);
/* Bits `first` to `first + 63` of the two's complement. */
uint64_t int_bits(Int value, unsigned first);
/* Decimal, 0x or 0b, with `_` after the first digit; NULL for anything else. */
Int int_parse(Arena *arena, const char *text);
char *int_text(Arena *arena, Int value);

/* False if it does not fit. */
static inline bool int_to_int64(Int value, int64_t *result)
{
    uint64_t magnitude = mpz_getlimbn(value, 0);
    bool is_negative = mpz_sgn(value) < 0;

    *result = (int64_t)(is_negative ? -magnitude : magnitude);
    return mpz_size(value) <= 1 && (*result < 0) == is_negative;
}

Range range_of_type(Arena *arena, unsigned bits, bool is_signed);
Range range_union(Range a, Range b);
/* False, with `result` untouched, if they have no value in common. */
bool range_intersect(Range a, Range b, Range *result);
bool range_is_constant(Range range);
bool range_fits(Range range, unsigned bits, bool is_signed);
/* The width that holds it: signed if it has negative values. At least 1. */
unsigned range_bits(Range range);

const char *op_name(Op op);
unsigned op_arity(Op op);
/*
 * Unary operations ignore `b`. So that folding dead code is safe, a zero
 * divisor gives 0, and a negative shift count or operand of CARRYLESS, POPCOUNT
 * or BITLEN counts as 0. The caller bounds the count of a left shift.
 */
Int op_evaluate(Arena *arena, Op op, Int a, Int b);
/* The same into `result`, which may be an operand. */
void op_apply(mpz_ptr result, Op op, Int a, Int b);
/* The same; false if the result does not fit. */
bool op_apply_int64(int64_t *result, Op op, int64_t a, int64_t b);
/* Holds every result, save those of a zero divisor. */
Range op_range(Arena *arena, Op op, Range a, Range b);

#endif
