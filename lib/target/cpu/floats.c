/* Keeps each environment's float_status in step with the registers. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "fpu/softfloat-helpers.h"
#include "tinsel/float-call.h"
#include "tinsel/tinsel.h"

#define EVENT_SETS 256

static void apply_settings(float_status *status, const int64_t *setting)
{
    /* By whether the addend, and whether a signalling NaN, comes first. */
    static const Float3NaNPropRule of_three[2][2] = {
        { float_3nan_prop_abc, float_3nan_prop_s_abc },
        { float_3nan_prop_cab, float_3nan_prop_s_cab },
    };
    bool signalling_first = setting[SETTING_SIGNALLING_FIRST];
    bool legacy_nans = setting[SETTING_LEGACY_NANS];

    set_float_rounding_mode(status_rounding(setting[SETTING_ROUNDING]), status);
    set_flush_inputs_to_zero(setting[SETTING_FLUSH_INPUTS], status);
    set_flush_to_zero(setting[SETTING_FLUSH_OUTPUTS], status);
    set_float_detect_tininess(setting[SETTING_TINY_BEFORE_ROUNDING], status);
    set_float_ftz_detection(setting[SETTING_TINY_BEFORE_ROUNDING], status);
    set_default_nan_mode(setting[SETTING_DEFAULT_NAN], status);
    set_float_default_nan_pattern((setting[SETTING_NEGATIVE_NAN] ? 0x80 : 0) |
                                      (legacy_nans ? 0x3f : 0x40),
                                  status);
    set_snan_rule(legacy_nans ? float_snan_bit_is_one : float_snan_bit_is_zero,
                  status);
    status->rebias_underflow = setting[SETTING_EXACT_UNDERFLOW];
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

/* An environment's values, apart from the CPU. */
typedef struct Evaluation {
    const TargetEnvironment *environment;
    int64_t values[TINSEL_ENVIRONMENT_VALUES];
    int64_t modes[TINSEL_MODES];
    int64_t raised_with[TINSEL_EXCEPTION_ARGUMENTS];
} Evaluation;

static void read_values(const CPUArchState *env, unsigned index, Evaluation *e)
{
    const Slots slots = description.environments[index].values;

    e->environment = &description.environments[index];
    read_modes(env, e->modes);
    for (unsigned i = SETTING_COUNT; i < slots.count; i++) {
        e->values[i] = (int64_t)slot_get(env, &slots.items[i]);
    }
}

/* Gives the exception that it raises, or -1. */
static int evaluate(Evaluation *e, int64_t events)
{
    memset(e->values, 0, SETTING_COUNT * sizeof(*e->values));
    return e->environment->run(e->values, &events, e->modes, e->raised_with);
}

/* Gives whether the two differ in a register, and may write those that do. */
static bool compare_values(const Evaluation *before, const Evaluation *after,
                           CPUArchState *written)
{
    const Slots slots = before->environment->values;
    bool differ = false;

    for (unsigned i = SETTING_COUNT; i < slots.count; i++) {
        if (slots.items[i].part_count &&
            after->values[i] != before->values[i]) {
            differ = true;
            if (written) {
                slot_set(written, &slots.items[i], (uint64_t)after->values[i]);
            }
        }
    }
    return differ;
}

static unsigned take_last_events(CPUArchState *env, unsigned index)
{
    return tinsel_take_float_events(&env->float_logs[index],
                                    &env->floats[index]);
}

/* No instruction traps here: a trial run has come first wherever one might. */
static void collect(CPUArchState *env, unsigned index)
{
    const FloatExceptionFlags flags =
        get_float_exception_flags(&env->floats[index]);
    Evaluation before, after;

    read_values(env, index, &before);
    after = before;
    if (flags != env->collected[index] &&
        (after.environment->can_wait ||
         !after.environment->is_per_instruction) &&
        evaluate(&after, events_of_flags(flags)) >= 0) {
        after =
            before; /* it was misled by an inexact that started out raised */
    }
    if (env->float_logs[index].summary) {
        evaluate(&after, take_last_events(env, index));
    }
    compare_values(&before, &after, env);
    env->collected[index] = flags & float_flag_inexact;
    set_float_exception_flags(env->collected[index], &env->floats[index]);
    env->is_configured[index] = false;
}

void collect_floats(CPUArchState *env)
{
    for (unsigned i = 0; i < description.environment_count; i++) {
        if (get_float_exception_flags(&env->floats[i]) != env->collected[i] ||
            env->float_logs[i].summary) {
            collect(env, i);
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
 * raised if that would leave no trace in a register.
 */
static void configure(CPUArchState *env, unsigned index)
{
    Evaluation exact, inexact;
    bool shows;

    read_values(env, index, &exact);
    inexact = exact;
    shows = evaluate(&inexact, EVENT_INEXACT) >= 0;
    if (exact.environment->is_per_instruction) {
        /* What it assigns is replaced by the last instruction anyway. */
        evaluate(&inexact, 0);
        evaluate(&exact, 0);
    }
    shows |= compare_values(&exact, &inexact, NULL);
    env->collected[index] = shows ? 0 : float_flag_inexact;
    apply_settings(&env->floats[index], exact.environment->is_per_instruction
                                            ? exact.values
                                            : inexact.values);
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

static bool any_events_trap(unsigned environment, uint64_t flags)
{
    g_autofree CPUArchState *env = g_new0(CPUArchState, 1);
    Evaluation first;

    set_block_flags(env, flags);
    read_values(env, environment, &first);
    for (unsigned events = 0; events < EVENT_SETS; events++) {
        Evaluation copy = first;

        if (evaluate(&copy, events) >= 0) {
            return true;
        }
    }
    return false;
}

bool floats_may_trap(unsigned environment, uint64_t flags)
{
    static __thread struct {
        bool is_known, may_trap;
        uint64_t flags;
    } last[TINSEL_ENVIRONMENTS];
    const Traps traps = description.environments[environment].traps;

    if (traps != TRAPS_BY_FLAGS) {
        return traps == TRAPS_ANY_TIME;
    }
    if (!last[environment].is_known || last[environment].flags != flags) {
        last[environment].is_known = true;
        last[environment].flags = flags;
        last[environment].may_trap = any_events_trap(environment, flags);
    }
    return last[environment].may_trap;
}

int trap_floats(CPUArchState *env, unsigned environment)
{
    Evaluation before, after;
    int exception = -1;

    /* The log is empty if a hook has passed over the instruction. */
    if (env->float_logs[environment].summary) {
        read_values(env, environment, &before);
        after = before;
        exception = evaluate(&after, take_last_events(env, environment));
    }
    if (exception >= 0) {
        memcpy(env->raised_with, after.raised_with, sizeof(env->raised_with));
        compare_values(&before, &after, env);
        synchronize_floats(env);
    }
    return exception;
}
