/* Keeps each environment's float_status in step with the registers. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "fpu/softfloat-helpers.h"
#include "tinsel/float-call.h"

static void apply_settings(float_status *status, const int64_t *setting)
{
    /* By whether the addend, and whether a signalling NaN, comes first. */
    static const Float3NaNPropRule of_three[2][2] = {
        { float_3nan_prop_abc, float_3nan_prop_s_abc },
        { float_3nan_prop_cab, float_3nan_prop_s_cab },
    };
    bool signalling_first = setting[SETTING_SIGNALLING_FIRST];

    set_float_rounding_mode(status_rounding(setting[SETTING_ROUNDING]), status);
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

/* Runs an environment, and gives whether the events change a register. */
static bool evaluate(CPUArchState *env, unsigned index, int64_t events,
                     int64_t *values, bool writes)
{
    const TargetEnvironment *environment = &description.environments[index];
    const Slots slots = environment->values;
    int64_t before[TINSEL_ENVIRONMENT_VALUES];
    int64_t modes[TINSEL_MODES];
    bool changes = false;

    read_modes(env, modes);
    memset(values, 0, SETTING_COUNT * sizeof(*values));
    for (unsigned i = SETTING_COUNT; i < slots.count; i++) {
        values[i] = before[i] = (int64_t)slot_get(env, &slots.items[i]);
    }
    environment->run(values, &events, modes);
    for (unsigned i = SETTING_COUNT; i < slots.count; i++) {
        if (slots.items[i].part_count && values[i] != before[i]) {
            changes = true;
            if (writes) {
                slot_set(env, &slots.items[i], (uint64_t)values[i]);
            }
        }
    }
    return changes;
}

void collect_floats(CPUArchState *env)
{
    for (unsigned i = 0; i < description.environment_count; i++) {
        const FloatExceptionFlags flags =
            get_float_exception_flags(&env->floats[i]);
        int64_t values[TINSEL_ENVIRONMENT_VALUES];

        if (flags != env->collected[i]) {
            evaluate(env, i, events_of_flags(flags), values, true);
            env->collected[i] = flags & float_flag_inexact;
            set_float_exception_flags(env->collected[i], &env->floats[i]);
            env->is_configured[i] = false;
        }
    }
}

void release_floats(CPUArchState *env)
{
    collect_floats(env);
    for (unsigned i = 0; i < description.environment_count; i++) {
        env->collected[i] = 0;
        env->is_configured[i] = false;
        set_float_exception_flags(0, &env->floats[i]);
    }
}

/* Whether the registers differ from those of the last call. */
static bool note_registers(CPUArchState *env, unsigned index)
{
    const Slots slots = description.environments[index].values;
    bool differ = !env->is_configured[index];

    for (unsigned i = SETTING_COUNT; i < slots.count; i++) {
        const uint64_t value = slot_get(env, &slots.items[i]);

        differ |= value != env->configured[index][i];
        env->configured[index][i] = value;
    }
    env->is_configured[index] = true;
    return differ;
}

/*
 * The host's arithmetic is quickest while inexact is raised. So it starts out
 * raised if that would change no register.
 */
static void configure(CPUArchState *env, unsigned index)
{
    int64_t values[TINSEL_ENVIRONMENT_VALUES];

    env->collected[index] = evaluate(env, index, EVENT_INEXACT, values, false)
                                ? 0
                                : float_flag_inexact;
    apply_settings(&env->floats[index], values);
    set_float_exception_flags(env->collected[index], &env->floats[index]);
}

void synchronize_floats(CPUArchState *env)
{
    collect_floats(env);
    for (unsigned i = 0; i < description.environment_count; i++) {
        if (note_registers(env, i)) {
            configure(env, i);
        }
    }
}
