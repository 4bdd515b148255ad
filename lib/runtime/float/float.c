/* Emits the call for one floating-point operation on a vector. */
#include "qemu/osdep.h"
#include "tcg/tcg-op-common.h"
#include "tinsel/float.h"
#include "tinsel/float-call.h"
#include "tinsel/float-controls.h"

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
    return tcgv_i64_temp(tcg_constant_i64(pair_of(first, second)));
}

TCGHelperInfo *tinsel_float_routine(uint32_t descriptor, unsigned lanes,
                                    bool is_masked)
{
    static TCGHelperInfo soft = FLOAT_ROUTINE_INFO(tinsel_float_soft);
    TCGHelperInfo *host = tinsel_float_host_routine(
        descriptor_unpack(descriptor), lanes, is_masked);

    return host ? host : &soft;
}

void tinsel_float_emit_reset(void)
{
    static TCGHelperInfo info = { .func = tinsel_reset_float_controls,
                                  .name = "tinsel_reset_float_controls",
                                  .flags = TCG_CALL_NO_RWG };

    tcg_gen_call0(info.func, &info, NULL);
}

void tinsel_float_emit_call(const FloatPlaces *p)
{
    const intptr_t active = p->inputs[FLOAT_ACTIVE];
    TCGHelperInfo *info =
        tinsel_float_routine(p->descriptor, p->lanes, active != -1);

    tcg_gen_call6(info->func, info, NULL, tcgv_ptr_temp(tcg_env),
                  pair(p->status, p->result), pair(p->inputs[0], p->inputs[1]),
                  pair(p->inputs[2], p->inputs[3]),
                  pair(p->descriptor, p->lanes),
                  tcgv_i64_temp(tcg_constant_i64(active)));
}
