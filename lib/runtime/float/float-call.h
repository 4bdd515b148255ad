/* How generated code calls the floating-point routines. */
#ifndef TINSEL_FLOAT_CALL_H
#define TINSEL_FLOAT_CALL_H

#include "fpu/softfloat.h"
#include "tcg/tcg.h"
#include "tcg/helper-info.h"
#include "exec/helper-head.h.inc"
#include "tinsel/float-descriptor.h"

/*
 * Offsets in the CPU state travel in pairs, so that every argument of a routine
 * is a constant in a host register:
 *
 *   places  status, result      shape   descriptor, lanes
 *   ab, cd  the four arguments  active  an offset of lane bytes, or -1
 */
#define FLOAT_PARAMETERS                                                       \
    void *state, uint64_t places, uint64_t ab, uint64_t cd, uint64_t shape

/* The TCGHelperInfo of a FloatRoutine. */
#define FLOAT_ROUTINE_INFO(routine)                                            \
    { .func = (routine),                                                       \
      .name = #routine,                                                        \
      .flags = TCG_CALL_NO_RWG,                                                \
      .typemask = dh_typemask(ptr, 1) | dh_typemask(i64, 2) |                  \
                  dh_typemask(i64, 3) | dh_typemask(i64, 4) |                  \
                  dh_typemask(i64, 5) | dh_typemask(i64, 6) }

typedef void FloatRoutine(FLOAT_PARAMETERS, int64_t active);

static inline uint64_t pair_of(uint32_t first, uint32_t second)
{
    return deposit64(first, 32, 32, second);
}

static inline void *at_first(void *state, uint64_t pair)
{
    return (char *)state + (int32_t)pair;
}

static inline void *at_second(void *state, uint64_t pair)
{
    return at_first(state, pair >> 32);
}

static inline FloatRoundMode rounding_in_force(FloatRounding rounding,
                                               const float_status *status)
{
    static const FloatRoundMode modes[] = {
        [ROUND_NEAREST] = float_round_nearest_even,
        [ROUND_UP] = float_round_up,
        [ROUND_DOWN] = float_round_down,
        [ROUND_ZERO] = float_round_to_zero,
        [ROUND_AWAY] = float_round_ties_away,
        [ROUND_ODD] = float_round_to_odd,
        [ROUND_ODD_TO_INFINITY] = float_round_to_odd_inf,
        [ROUND_NEAREST_SATURATING] = float_round_nearest_even_max,
    };

    return rounding == ROUND_AS_ENVIRONMENT ? get_float_rounding_mode(status)
                                            : modes[rounding];
}

/* Computes with softfloat the lanes whose bits are set. */
void tinsel_float_soft_lanes(FLOAT_PARAMETERS, uint64_t lanes);

/* The same for one lane, whose arguments are the low bits of words. */
uint64_t tinsel_float_soft_one(float_status *status, uint32_t descriptor,
                               const uint64_t *arguments);

/* The best routine for an operation. */
TCGHelperInfo *tinsel_float_routine(uint32_t descriptor, unsigned lanes,
                                    bool is_masked);

/* A routine that uses the host's vector unit, or NULL if there is none. */
TCGHelperInfo *tinsel_float_host_routine(FloatDescriptor d, unsigned lanes,
                                         bool is_masked);

#endif
