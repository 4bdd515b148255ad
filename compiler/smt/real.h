/* Floating-point numbers taken apart, as formulas. Follows
 * lang/interpret/float-number.h.
 */
#pragma once

#include "compiler/smt/float.h"
#include "compiler/smt/logic.h"

/* Holds any exponent, even a scaled one. */
#define EXPONENT_BITS 20

/* The longest fraction. */
#define PAYLOAD_BITS 112

typedef const Formula *Bit;

/* At most one of the first three is true. */
typedef struct Real {
    Bit is_zero, is_infinite, is_nan;
    Bit signals, is_negative, is_subnormal;
    /* A finite number or a zero is the one times 2 to the other. */
    const Formula *magnitude, *exponent;
    const Formula *payload; /* a NaN's fraction, at the top of PAYLOAD_BITS */
} Real;

/* One operation under way. */
typedef struct RealContext {
    Formulas *terms;
    const Formula *settings[SETTING_COUNT];
    Bit guard; /* when events count */
    Bit events[EVENT_BITS];
} RealContext;

static inline Bit but_not(Bit a, Bit b)
{
    return both(a, formula_not(b));
}

static inline const Formula *plus(const Formula *term, int64_t value)
{
    return formula_binary(FORMULA_ADD, term, like(term, value));
}

static inline const Formula *negated_if(Bit condition, const Formula *term)
{
    return formula_ite(condition,
                       formula_binary(FORMULA_SUB, like(term, 0), term), term);
}

static inline Bit real_is_finite(Real x)
{
    return formula_not(either(x.is_zero, either(x.is_infinite, x.is_nan)));
}

void real_raise(RealContext *context, FloatEvent event, Bit condition);
Bit real_rounds(const RealContext *context, FloatRounding rounding);

/* A zero or a finite number. */
Real real_make(Bit is_negative, const Formula *magnitude,
               const Formula *exponent);
Real real_choose(Bit condition, Real a, Real b);
/* The same number in a magnitude of `bits`, whose top bit is set unless it is
 * 0. */
Real real_normalize(Real x, unsigned bits);
/* Shifts right, and sets the lowest bit if any set bit is lost. */
const Formula *shift_with_sticky_bit(const Formula *term, const Formula *count);

Real real_unpack(RealContext *context, FloatFormat format, const Formula *bits);
const Formula *real_pack(RealContext *context, FloatFormat format, Real x);
/* Leaves all but finite numbers as they are. */
Real real_round_to_integer(RealContext *context, Real x);
