/*
 * The floating-point built-ins, on bit-vectors. SMT-LIB's own floating point
 * has no flags, NaN payloads, flushing or rounding to odd.
 */
#pragma once

#include "compiler/smt/formula.h"
#include "lang/interpret/float-evaluate.h"
#include "lang/model/model.h"

#define ROUNDING_BITS 3
/* In FloatSetting's order: the rounding, then a bit for each of the others. */
#define FLOAT_SETTING_BITS (ROUNDING_BITS + SETTING_COUNT - 1)
#define EVENT_BITS 8

/* Of all its arguments side by side, the first lowest. */
unsigned float_argument_bits(const FloatCall *call);
/* The result, below a bit for each FloatEvent. */
const Formula *float_formula(const FloatCall *call, const Formula *settings,
                             const Formula *arguments);
