/* Chooses the scalar operations for the host. */
#include "qemu/osdep.h"
#include "tinsel/internal.h"
#include "tinsel/float-descriptor.h"
#include "tinsel/float-scalar.h"

#define MAX_ARGUMENTS 3

static __thread bool expects_plain;

void tinsel_float_expect_plain(bool is_likely)
{
    expects_plain = is_likely;
}

void tinsel_float_refresh(ScalarStatus *status)
{
    static const uint32_t masks[2][2] = { { 0x7f800000, 0x7ff00000 },
                                          { 0x7e000000, 0x7fc00000 } };
    const float_status *soft = &status->soft;

    status->is_plain = !status->watches_subnormals && !soft->flush_to_zero &&
                       !soft->flush_inputs_to_zero;
    if (status->is_plain && soft->float_exception_flags & float_flag_inexact &&
        soft->float_rounding_mode == float_round_nearest_even) {
        memcpy(status->masks, masks, sizeof(masks));
    } else {
        memset(status->masks, 0, sizeof(masks));
    }
}

#ifdef CONFIG_TINSEL_TCG

static bool is_host_real(FloatFormat format)
{
    return format == FORMAT_SINGLE || format == FORMAT_DOUBLE;
}

static bool is_host_integer(FloatFormat format)
{
    return format_is_integer(format) && format_bits(format) >= 32;
}

static bool host_computes(FloatDescriptor d)
{
    if (d.options || d.op > FLOAT_CONVERT) {
        return false;
    }
    if (d.op == FLOAT_CONVERT && is_host_integer(d.result)) {
        return is_host_real(d.source) &&
               (d.rounding <= ROUND_AWAY || d.rounding == ROUND_AS_ENVIRONMENT);
    }
    if (d.rounding != ROUND_NEAREST && d.rounding != ROUND_AS_ENVIRONMENT) {
        return false;
    }
    if (d.op == FLOAT_CONVERT) {
        return is_host_real(d.result) && d.result != d.source &&
               (is_host_real(d.source) || is_host_integer(d.source));
    }
    return is_host_real(d.source);
}

static bool is_scratch(intptr_t offset)
{
    return (size_t)(offset - tinsel_emitter->frontend->scratch) <
           sizeof(TinselScratch);
}

/* The patched TCG forwards the emitter's stores and loads of the scratch. */
bool tinsel_float_emit_scalar(const FloatPlaces *p)
{
    const FloatDescriptor d = descriptor_unpack(p->descriptor);
    TCGTemp *arguments[MAX_ARGUMENTS];
    unsigned count = 0;
    unsigned scope;

    if (!expects_plain || p->lanes != 1 || p->inputs[FLOAT_ACTIVE] != -1 ||
        !is_scratch(p->inputs[0]) || !host_computes(d) ||
        !tinsel_host_is_native()) {
        return false;
    }
    scope = tinsel_open_scope();
    for (; count < MAX_ARGUMENTS && p->inputs[count] != -1; count++) {
        arguments[count] =
            tinsel_load_scalar(tcg_env, p->inputs[count], MO_UQ)->temp;
    }

    const TV result = tinsel_new_scalar();

    tcg_gen_tinsel_float(p->descriptor, p->status, result->temp, arguments,
                         count, tinsel_float_slow_path(d));
    tcg_gen_st_i64(tinsel_i64(result), tcg_env, p->result);
    tinsel_close_scope(scope, NULL);
    return true;
}

#else

bool tinsel_float_emit_scalar(const FloatPlaces *p G_GNUC_UNUSED)
{
    return false;
}

#endif
