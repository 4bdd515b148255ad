/* Exact integers, their ranges, and the operations of the language on both. */
#pragma once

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

typedef enum Op {
#define OP(id, ...) OP_##id,
#include "lang/model/op-table.h"
    OP_COUNT,
} Op;

typedef enum OpTrait {
    TRAIT_COMMUTES = 1,
    TRAIT_COMPARES = 2, /* it compares its operands, and gives 0 or 1 */
    TRAIT_MODULAR = 4,  /* its low bits need only the low bits of its values */
    TRAIT_CHAINS = 8,   /* f(a, b, c) may be written for f(f(a, b), c) */
    /* The checker sees to these three. */
    TRAIT_NATURAL = 16, /* no operand is negative */
    TRAIT_SHIFTS = 32,  /* the second is a count, which is not negative */
    TRAIT_DIVIDES = 64, /* the second is not zero */
} OpTrait;

Int int_of(Arena *arena, int64_t value);
Int int_of_unsigned(Arena *arena, uint64_t value);
Int int_copy(Arena *arena, mpz_srcptr value);
/* The same, and clears the temporary. */
Int int_keep(Arena *arena, mpz_ptr temporary);
Int int_wrap(Arena *arena, Int value, unsigned bits, bool is_signed);
void int_apply_wrap(mpz_ptr result, Int value, unsigned bits, bool is_signed);
/* Bits `first` to `first + 63` of the two's complement. */
uint64_t int_bits(Int value, unsigned first);
/* Decimal, 0x or 0b, with `_` after the first digit; NULL for anything else. */
Int int_parse(Arena *arena, const char *text);
char *int_text(Arena *arena, Int value);

/* The low `bits` bits, as a signed number. */
static inline int64_t as_signed(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

/* False if it does not fit. */
static inline bool int_to_int64(Int value, int64_t *result)
{
    uint64_t magnitude = mpz_getlimbn(value, 0);
    bool is_negative = mpz_sgn(value) < 0;

    *result = (int64_t)(is_negative ? -magnitude : magnitude);
    return mpz_size(value) <= 1 && (*result < 0) == is_negative;
}

Range range_of_type(Arena *arena, unsigned bits, bool is_signed);
/* Holds every value of `range` once it is wrapped to such a type. */
Range range_wrap(Arena *arena, Range range, unsigned bits, bool is_signed);
Range range_union(Range a, Range b);
/* False, with `result` untouched, if they have no value in common. */
bool range_intersect(Range a, Range b, Range *result);
bool range_is_constant(Range range);
bool range_fits(Range range, unsigned bits, bool is_signed);
/* The width that holds it: signed if it has negative values. At least 1. */
unsigned range_bits(Range range);

const char *op_name(Op op);
/* Such as "+"; NULL for a built-in function. */
const char *op_sign(Op op);
unsigned op_arity(Op op);
bool op_has(Op op, OpTrait trait);
/*
 * Unary operations ignore `b`. So that folding dead code is safe, a zero
 * divisor gives 0, and a value that must not be negative counts as 0 if it is.
 * The caller bounds the count of a left shift.
 */
Int op_evaluate(Arena *arena, Op op, Int a, Int b);
/* The same into `result`, which may be an operand. */
void op_apply(mpz_ptr result, Op op, Int a, Int b);
/* The same; false if the result does not fit. */
bool op_apply_int64(int64_t *result, Op op, int64_t a, int64_t b);
/* Holds every result, save those of a zero divisor. */
Range op_range(Arena *arena, Op op, Range a, Range b);
