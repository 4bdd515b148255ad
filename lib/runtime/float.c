/* Emits the call for one floating-point operation on a vector. */
#include "qemu/osdep.h"
#include "tcg/tcg-op-common.h"
#include "tinsel/float.h"
#include "tinsel/float-call.h"

static void tinsel_float_soft(FLOAT_PARAMETERS, int64_t active)
{
    unsigned count = shape >> 32;
    uint64_t lanes = MAKE_64BIT_MASK(0, count);

    if (active != -1) {
        uint64_t selected = 0;

        /* The product gathers one bit of each byte into the top byte. */
        for (unsigned i = 0; i < count; i += 8) {
            uint64_t bytes = ldq_le_p((char *)state + active + i);
            uint64_t bits = bytes & 0x8040201008040201;

            selected |= bits * 0x0101010101010101 >> 56 << i;
        }
        lanes &= selected;
    }
    if (lanes) {
        tinsel_float_soft_lanes(state, places, ab, cd, shape, lanes);
    }
}

static TCGTemp *pair(uint32_t first, uint32_t second)
{
    return tcgv_i64_temp(tcg_constant_i64(deposit64(first, 32, 32, second)));
}

void tinsel_float_emit(uint32_t descriptor, unsigned lanes, intptr_t status,
                       intptr_t result, const intptr_t *arguments,
                       intptr_t active)
{
    static TCGHelperInfo soft = FLOAT_ROUTINE_INFO(tinsel_float_soft);
    TCGHelperInfo *info = tinsel_float_host_routine(
        descriptor_unpack(descriptor), lanes, active != -1);

    if (!info) {
        info = &soft;
    }
    tcg_gen_call6(info->func, info, NULL, tcgv_ptr_temp(tcg_env),
                  pair(status, result), pair(arguments[0], arguments[1]),
                  pair(arguments[2], arguments[3]), pair(descriptor, lanes),
                  tcgv_i64_temp(tcg_constant_i64(active)));
}
