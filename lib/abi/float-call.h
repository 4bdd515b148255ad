/* How the runtime and compiled floating-point code call each other. */
#ifndef TINSEL_FLOAT_CALL_H
#define TINSEL_FLOAT_CALL_H

#include "float-descriptor.h"

/* Bits of QEMU's float_status, read as one word. The runtime checks them. */
#define STATUS_EVENTS UINT64_C(0x7f) /* all but the last of FloatEvent */
#define STATUS_SUBNORMAL_USED (UINT64_C(1) << 14)
#define STATUS_ROUNDING_SHIFT 16
#define STATUS_ROUNDING (UINT64_C(7) << STATUS_ROUNDING_SHIFT)
#define STATUS_FLUSH_OUTPUTS (UINT64_C(1) << 21)
#define STATUS_FLUSH_INPUTS (UINT64_C(1) << 22)
#define STATUS_DEFAULT_NAN (UINT64_C(1) << 23)
/* Softfloat's `rebias_underflow`, which it too sets for an enabled trap. */
#define STATUS_EXACT_UNDERFLOW (UINT64_C(1) << 25)
#define STATUS_LEGACY_NANS (UINT64_C(1) << 28)
#define STATUS_NEGATIVE_NAN (UINT64_C(1) << 63)
/* The order in which a fused multiply-add prefers NaNs. */
#define STATUS_NAN_ORDER (UINT64_C(0x3f) << 40)
#define STATUS_FACTORS_FIRST (UINT64_C(0x24) << 40)
#define STATUS_ADDEND_FIRST (UINT64_C(0x12) << 40)
/* The other rules for NaNs, and their value without legacy NaNs. */
#define STATUS_NAN_RULES UINT64_C(0x7f00000530000000)
#define STATUS_USUAL_NAN_RULES UINT64_C(0x4000000100000000)

static inline uint16_t flags_of_events(unsigned events)
{
    return (events & STATUS_EVENTS) |
           (events & EVENT_SUBNORMAL_USED ? STATUS_SUBNORMAL_USED : 0);
}

static inline unsigned events_of_flags(uint16_t flags)
{
    return (flags & STATUS_EVENTS) |
           (flags & STATUS_SUBNORMAL_USED ? EVENT_SUBNORMAL_USED : 0);
}

/* Softfloat numbers the roundings as FloatRounding does, but swaps 1 and 2. */
static inline unsigned status_rounding(unsigned rounding)
{
    return rounding == 1 || rounding == 2 ? 3 - rounding : rounding;
}

typedef struct TinselFloat TinselFloat;

/*
 * Carries out an operation on places in the CPU state. Their offsets travel in
 * pairs, the first lowest, so that all arguments fit the host's registers:
 *
 *   places  the float_status and the result, which is padded to 16 bytes
 *   ab, cd  the arguments, each a packed array of lanes
 *   active  a byte for each lane, or -1. A lane whose byte is 0 raises no flag
 *           and gets an arbitrary result
 */
typedef void TinselFloatRoutine(void *state, uint64_t places, uint64_t ab,
                                uint64_t cd, int64_t active,
                                const TinselFloat *operation);

/*
 * One operation on some lanes. What one of the first three cannot do, it passes
 * to the next. Any but `soft` may be NULL.
 */
struct TinselFloat {
    TinselFloatRoutine *quick, *thorough, *soft;
    /* `quick` for a block. It takes the status, the arguments and `active`. */
    const struct TinselInline *inlined;
    uint32_t descriptor, lanes;
};

#endif
