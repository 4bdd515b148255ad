/*
 * Floating point on the host counts on rounding to nearest, with subnormals and
 * without traps. A plugin or library can change that for the whole thread: one
 * linked with -ffast-math does as it loads.
 */
#ifndef TINSEL_FLOAT_CONTROLS_H
#define TINSEL_FLOAT_CONTROLS_H

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Runs whenever a CPU starts or resumes, and after a plugin may have run. */
static inline void tinsel_reset_float_controls(void)
{
#ifdef __x86_64__
    if ((_mm_getcsr() & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK) {
        _mm_setcsr(_MM_MASK_MASK);
    }
#endif
}

#endif
