#ifndef TINSEL_FLOAT_STATUS_H
#define TINSEL_FLOAT_STATUS_H

#include "fpu/softfloat-types.h"

/* An environment in the CPU state, with what the host may compute under it. */
typedef struct ScalarStatus {
    float_status soft;
    /*
     * Exponent bits, by whether a result can underflow and by whether it is a
     * double. All are zero unless `is_plain`, rounding is to nearest and the
     * inexact flag is raised.
     */
    uint32_t masks[2][2];
    bool is_plain;           /* a subnormal number is like any other */
    bool watches_subnormals; /* the use of one changes a register */
} ScalarStatus;

/* Call this after changing the settings, or clearing flags. */
void tinsel_float_refresh(ScalarStatus *status);

#endif
