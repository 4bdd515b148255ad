/* One floating-point operation, as it is emitted. */
#ifndef TINSEL_FLOAT_SITE_H
#define TINSEL_FLOAT_SITE_H

#include "tinsel/internal.h"

#define ARGUMENTS 4
#define ACTIVE ARGUMENTS /* the input after them */
#define INPUTS (ACTIVE + 1)
#define ABSENT (-1)

typedef struct Site {
    const TinselFloat *operation;
    /* Offsets in the CPU state. */
    intptr_t status, result, inputs[INPUTS];
    /* The size of the register that an input starts, or else 0. */
    unsigned register_bytes[INPUTS];
} Site;

static inline unsigned input_bytes(const Site *site, unsigned input)
{
    const FloatDescriptor d = descriptor_unpack(site->operation->descriptor);

    return site->operation->lanes *
           (input == ACTIVE ? 1 : float_argument_width(d, input) / 8);
}

static inline uint64_t pair(intptr_t first, intptr_t second)
{
    return deposit64(first, 32, 32, second);
}

/* Those of a TinselFloatRoutine, after the CPU state. */
static inline void list_arguments(const Site *site, uint64_t *arguments)
{
    arguments[0] = pair(site->status, site->result);
    arguments[1] = pair(site->inputs[0], site->inputs[1]);
    arguments[2] = pair(site->inputs[2], site->inputs[3]);
    arguments[3] = site->inputs[ACTIVE];
    arguments[4] = (uintptr_t)site->operation;
}

static inline TCGTemp *constant(uint64_t value)
{
    return tcgv_i64_temp(tcg_constant_i64((int64_t)value));
}

/* float-events.c: call it before the operation, whose status it may change. */
void tinsel_note_float(Site *site, bool is_in_loop);

#endif
