/* The interpreter's floating point: built-ins under their environments. */
#include "lang/interpret/machine.h"

static Instruction with_events(const Machine *machine,
                               const Environment *environment, unsigned events)
{
    return (Instruction){ &environment->form, { events }, machine->modes };
}

FloatSettings float_settings(uint8_t *const *storages)
{
    return (FloatSettings){
        .rounding = (FloatRounding)*storages[SETTING_ROUNDING],
        .flush_inputs = *storages[SETTING_FLUSH_INPUTS],
        .flush_outputs = *storages[SETTING_FLUSH_OUTPUTS],
        .tiny_before_rounding = *storages[SETTING_TINY_BEFORE_ROUNDING],
        .default_nan = *storages[SETTING_DEFAULT_NAN],
        .negative_nan = *storages[SETTING_NEGATIVE_NAN],
        .signalling_first = *storages[SETTING_SIGNALLING_FIRST],
        .addend_first = *storages[SETTING_ADDEND_FIRST],
        .invalid_hides_nan = *storages[SETTING_INVALID_HIDES_NAN],
        .lone_nan_signals = *storages[SETTING_LONE_NAN_SIGNALS],
        .legacy_nans = *storages[SETTING_LEGACY_NANS],
        .exact_underflow = *storages[SETTING_EXACT_UNDERFLOW],
    };
}

static FloatSettings read_settings(Machine *machine,
                                   const Environment *environment)
{
    const Instruction instruction = with_events(machine, environment, 0);

    run_on_copies(machine->inner, &instruction);
    return float_settings(machine->inner->storages);
}

/* What it has assigned stays, even if it then raises. */
static Outcome run_environment(Machine *machine, const Environment *environment)
{
    const Instruction instruction = with_events(
        machine, environment, machine->uses[environment->symbol.index].events);

    run_on_copies(machine->inner, &instruction);
    write_results(machine->inner, &instruction);
    return machine->inner->outcome;
}

static FloatBits run_argument(const Run *run, const Expr *expr)
{
    mpz_t exact;

    if (expr->is_narrow) {
        return (uint64_t)run_low_bits(run, expr);
    }
    mpz_init(exact);
    run_exactly(run, expr, exact);

    const FloatBits bits = float_bits_of(exact);

    mpz_clear(exact);
    return bits;
}

FloatBits run_float(const Run *run, const FloatCall *call)
{
    EnvironmentUse *use = &run->machine->uses[call->environment_index];
    FloatBits arguments[FLOAT_MAX_ARGUMENTS] = { 0 };
    unsigned events = 0;

    for (unsigned i = 0; i < call->argument_count; i++) {
        arguments[i] = run_argument(run, call->arguments[i]);
    }
    if (!use->has_settings) {
        use->settings = read_settings(run->machine, call->environment);
        use->has_settings = true;
    }
    FloatBits result =
        float_evaluate(call->descriptor, use->settings, arguments, &events);
    use->events |= events;
    return result;
}

void report_floats(Machine *machine, const Environment *environment)
{
    const Outcome outcome = run_environment(machine, environment);

    machine->uses[environment->symbol.index].events = 0;
    if (outcome_is_fault(outcome.kind)) {
        machine->outcome = outcome;
    }
}

void finish_floats(Machine *machine)
{
    const Symbols *all = &machine->isa->environments;

    for (unsigned i = 0; machine->uses && i < all->count; i++) {
        if (machine->uses[i].events &&
            !outcome_is_fault(machine->outcome.kind)) {
            run_environment(machine, (const Environment *)all->items[i]);
        }
        machine->uses[i] = (EnvironmentUse){ 0 };
    }
}
