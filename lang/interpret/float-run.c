/* The interpreter's floating point: built-ins under their environments. */
#include "lang/interpret/machine.h"

static void run_environment(Machine *machine, const Environment *environment,
                            unsigned events)
{
    run_form(machine->inner,
             &(Instruction){ &environment->form, { events }, machine->modes });
}

static FloatSettings read_settings(Machine *machine,
                                   const Environment *environment)
{
    run_environment(machine, environment, 0);

    uint8_t *const *setting = machine->inner->storages;
    return (FloatSettings){
        .rounding = (FloatRounding)*setting[SETTING_ROUNDING],
        .flush_inputs = *setting[SETTING_FLUSH_INPUTS],
        .flush_outputs = *setting[SETTING_FLUSH_OUTPUTS],
        .tiny_before_rounding = *setting[SETTING_TINY_BEFORE_ROUNDING],
        .default_nan = *setting[SETTING_DEFAULT_NAN],
        .negative_nan = *setting[SETTING_NEGATIVE_NAN],
        .signalling_first = *setting[SETTING_SIGNALLING_FIRST],
        .addend_first = *setting[SETTING_ADDEND_FIRST],
        .invalid_hides_nan = *setting[SETTING_INVALID_HIDES_NAN],
        .lone_nan_signals = *setting[SETTING_LONE_NAN_SIGNALS],
    };
}

uint64_t run_float(const Run *run, const FloatCall *call)
{
    EnvironmentUse *use = &run->machine->uses[call->environment_index];
    uint64_t arguments[FLOAT_MAX_ARGUMENTS] = { 0 };
    unsigned events = 0;

    for (unsigned i = 0; i < call->argument_count; i++) {
        arguments[i] = (uint64_t)run_low_bits(run, call->arguments[i]);
    }
    if (!use->has_settings) {
        use->settings = read_settings(run->machine, call->environment);
        use->has_settings = true;
    }
    uint64_t result =
        float_evaluate(call->descriptor, use->settings, arguments, &events);
    use->events |= events;
    return result;
}

void finish_floats(Machine *machine)
{
    const Symbols *all = &machine->isa->environments;

    for (unsigned i = 0; machine->uses && i < all->count; i++) {
        if (machine->uses[i].events &&
            !outcome_is_fault(machine->outcome.kind)) {
            run_environment(machine, (const Environment *)all->items[i],
                            machine->uses[i].events);
        }
        machine->uses[i] = (EnvironmentUse){ 0 };
    }
}
