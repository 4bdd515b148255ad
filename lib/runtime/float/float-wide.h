/* The wide formats on softfloat. Its own functions round them from 128 bits. */
#ifndef TINSEL_FLOAT_WIDE_H
#define TINSEL_FLOAT_WIDE_H

#include "fpu/softfloat.h"
#include "fpu/softfloat-parts.h"
#include "tinsel/float-descriptor.h"

FloatParts128 tinsel_unpack_wide(FloatFormat format, FloatBits x,
                                 float_status *s);
/* Scales, and rounds. */
FloatBits tinsel_pack_wide(FloatFormat format, FloatParts128 p, int scale,
                           float_status *s);
/* Any operation on one wide format but a conversion. */
FloatBits tinsel_compute_wide(const FloatDescriptor *d, const FloatBits *x,
                              int scale, float_status *s);

#endif
