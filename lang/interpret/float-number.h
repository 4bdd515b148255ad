/* Exact floating-point numbers, and the way to and from bit patterns. */
#pragma once

#include "lang/interpret/float-evaluate.h"

typedef enum NumberKind {
    NUMBER_ZERO,
    NUMBER_FINITE,
    NUMBER_INFINITE,
    NUMBER_QUIET_NAN,
    NUMBER_SIGNALLING_NAN,
} NumberKind;

typedef struct Number {
    NumberKind kind;
    bool is_negative;
    bool is_subnormal; /* as an input */
    Int magnitude;     /* a finite number is this times 2 to the exponent */
    long exponent;
    FloatBits payload; /* a NaN's fraction, at the top */
} Number;

/* One operation under way. */
typedef struct FloatContext {
    Arena *arena;
    FloatSettings settings;
    unsigned events;
} FloatContext;

static inline bool number_is_nan(Number x)
{
    return x.kind == NUMBER_QUIET_NAN || x.kind == NUMBER_SIGNALLING_NAN;
}

/* A zero or a finite number. */
Number number_make(bool is_negative, Int magnitude, long exponent);
/* Flushes a subnormal if the settings say so. */
Number number_unpack(FloatContext *context, FloatFormat format, FloatBits bits);
/* Rounds; a NaN is packed as it is. */
FloatBits number_pack(FloatContext *context, FloatFormat format, Number x);
/* Rounds a finite number to an integer, raising inexact. */
Number number_round_to_integer(FloatContext *context, Number x);
