/* Exact integers, their ranges, and the operations of the language on both. */
#ifndef TINSEL_LANG_INTEGER_H
#define TINSEL_LANG_INTEGER_H

#include "lang/arena.h"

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
    OP_EQ, /* comparisons give 0 or 1 */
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
/* Bits `first` to `first + 63` of the two's complement. */
uint64_t int_bits(Int value, unsigned first);

Range range_of_type(Arena *arena, unsigned bits, bool is_signed);
Range range_union(Range a, Range b);
bool range_is_constant(Range range);
bool range_fits(Range range, unsigned bits, bool is_signed);
/* The width that holds it: signed if it has negative values. At least 1. */
unsigned range_bits(Range range);

const char *op_name(Op op);
unsigned op_arity(Op op);
/* Unary operations ignore `b`. */
Int op_evaluate(Arena *arena, Op op, Int a, Int b);
Range op_range(Arena *arena, Op op, Range a, Range b);

#endif
