/* What the floating-point built-ins mean: exact arithmetic, one rounding. */
#pragma once

#include "lang/model/integer.h"
#include "lib/abi/float-descriptor.h"

/* What an environment says at the moment of an operation. */
typedef struct FloatSettings {
    FloatRounding rounding;
    bool flush_inputs, flush_outputs;
    bool tiny_before_rounding;
    bool default_nan, negative_nan;
    bool signalling_first, addend_first;
    bool invalid_hides_nan, lone_nan_signals;
    bool legacy_nans, exact_underflow;
} FloatSettings;

/* From the storages of an environment that has run. */
FloatSettings float_settings(uint8_t *const *storages);

/*
 * Arguments and result are bit patterns; higher bits are ignored in the one and
 * zero in the other. Sets `events` to those of FloatEvent that occurred.
 */
FloatBits float_evaluate(uint32_t descriptor, FloatSettings settings,
                         const FloatBits *arguments, unsigned *events);

/* The bits of the greatest finite number. */
FloatBits greatest_finite(FloatFormat format);

/* These round to nearest. All but the wide formats fit a double. */
double float_to_double(FloatFormat format, FloatBits bits);
FloatBits float_from_double(FloatFormat format, double value);

/* Its lowest 128 bits, and back. */
FloatBits float_bits_of(Int value);
Int float_bits_as_int(Arena *arena, FloatBits bits);
