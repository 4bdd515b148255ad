/* Keeps each environment's float_status in step with the registers. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "fpu/softfloat-helpers.h"
#include "tinsel/float-descriptor.h"

static int64_t events_of(float_status *status)
{
    static const struct {
        FloatExceptionFlags flag;
        FloatEvent event;
    } pairs[] = {
        { float_flag_invalid, EVENT_INVALID },
        { float_flag_divbyzero, EVENT_DIVIDE_BY_ZERO },
        { float_flag_overflow, EVENT_OVERFLOW },
        { float_flag_underflow, EVENT_UNDERFLOW },
        { float_flag_inexact, EVENT_INEXACT },
        { float_flag_input_denormal_flushed, EVENT_INPUT_FLUSHED },
        { float_flag_output_denormal_flushed, EVENT_OUTPUT_FLUSHED },
        { float_flag_input_denormal_used, EVENT_SUBNORMAL_USED },
    };
    int64_t events = 0;

    for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
        if (get_float_exception_flags(status) & pairs[i].flag) {
            events |= pairs[i].event;
        }
    }
    return events;
}

static void apply_settings(float_status *status, const int64_t *setting)
{
    static const FloatRoundMode roundings[] = {
        [ROUND_NEAREST] = float_round_nearest_even,
        [ROUND_UP] = float_round_up,
        [ROUND_DOWN] = float_round_down,
        [ROUND_ZERO] = float_round_to_zero,
        [ROUND_AWAY] = float_round_ties_away,
        [ROUND_ODD] = float_round_to_odd,
        [ROUND_ODD_TO_INFINITY] = float_round_to_odd_inf,
        [ROUND_NEAREST_SATURATING] = float_round_nearest_even_max,
    };
    /* By whether the addend, and whether a signalling NaN, comes first. */
    static const Float3NaNPropRule of_three[2][2] = {
        { float_3nan_prop_abc, float_3nan_prop_s_abc },
        { float_3nan_prop_cab, float_3nan_prop_s_cab },
    };
    bool signalling_first = setting[SETTING_SIGNALLING_FIRST];

    set_float_rounding_mode(roundings[setting[SETTING_ROUNDING]], status);
    set_flush_inputs_to_zero(setting[SETTING_FLUSH_INPUTS], status);
    set_flush_to_zero(setting[SETTING_FLUSH_OUTPUTS], status);
    set_float_detect_tininess(setting[SETTING_TINY_BEFORE_ROUNDING], status);
    set_float_ftz_detection(setting[SETTING_TINY_BEFORE_ROUNDING], status);
    set_default_nan_mode(setting[SETTING_DEFAULT_NAN], status);
    set_float_default_nan_pattern(setting[SETTING_NEGATIVE_NAN] ? 0xc0 : 0x40,
                                  status);
    set_float_2nan_prop_rule(
        signalling_first ? float_2nan_prop_s_ab : float_2nan_prop_ab, status);
    set_float_3nan_prop_rule(
        of_three[setting[SETTING_ADDEND_FIRST]][signalling_first], status);
    set_float_infzeronan_rule(setting[SETTING_INVALID_HIDES_NAN]
                                  ? float_infzeronan_dnan_if_qnan
                                  : float_infzeronan_dnan_never |
                                        float_infzeronan_suppress_invalid,
                              status);
    set_float_e4m3_nan_is_snan(setting[SETTING_LONE_NAN_SIGNALS], status);
}

/* Gives whether the events change a register, which they do only if asked. */
static bool evaluate(CPUArchState *env, unsigned index, int64_t events,
                     bool writes)
{
    const TargetEnvironment *environment = &description.environments[index];
    const Slots slots = environment->values;
    int64_t *values = g_newa(int64_t, 2 * slots.count);
    int64_t *before = values + slots.count;
    bool changes = false;

    for (unsigned i = SETTING_COUNT; i < slots.count; i++) {
        values[i] = before[i] = (int64_t)slot_get(env, &slots.items[i]);
    }
    memset(values, 0, SETTING_COUNT * sizeof(*values));
    environment->run(values, &events);
    for (unsigned i = SETTING_COUNT; i < slots.count; i++) {
        if (slots.items[i].part_count && values[i] != before[i]) {
            changes = true;
            if (writes) {
                slot_set(env, &slots.items[i], (uint64_t)values[i]);
            }
        }
    }
    apply_settings(&env->floats[index], values);
    return changes;
}

void release_floats(CPUArchState *env)
{
    for (unsigned i = 0; i < description.environment_count; i++) {
        FloatExceptionFlags known =
            env->shows_inexact[i] ? float_flag_inexact : 0;

        if (get_float_exception_flags(&env->floats[i]) != known) {
            evaluate(env, i, events_of(&env->floats[i]), true);
        }
        set_float_exception_flags(0, &env->floats[i]);
        env->shows_inexact[i] = false;
    }
}

/* The host's arithmetic serves only while inexact is raised already. */
void synchronize_floats(CPUArchState *env)
{
    release_floats(env);
    for (unsigned i = 0; i < description.environment_count; i++) {
        env->shows_inexact[i] = !evaluate(env, i, EVENT_INEXACT, false);
        if (env->shows_inexact[i]) {
            set_float_exception_flags(float_flag_inexact, &env->floats[i]);
        }
    }
}
