/*
 * Follows lang/interpret/float-run.c. A built-in is left as the application of
 * a function, so that its formula is written once however many lanes use it.
 */
#include "compiler/smt/float.h"
#include "compiler/smt/walk.h"

static FloatRegister *find_register(const Meaning *meaning,
                                    const Operand *operand)
{
    const Register *reg = &operand->file->registers[operand->bias];
    GArray *known = meaning->float_registers;

    FOR_ARRAY (FloatRegister, used, known) {
        if (used->reg == reg) {
            return used;
        }
    }
    const FloatRegister added = { reg,
                                  meaning->read_float_register(
                                      meaning->context, reg,
                                      operand->type->bits),
                                  NULL };

    g_array_append_val(known, added);
    return &g_array_index(known, FloatRegister, known->len - 1);
}

/* The environment's form, ready to run. */
static Meaning prepare(const Meaning *outer, unsigned index,
                       const Formula *events)
{
    Meaning inner = *outer;

    inner.form = environment_form(outer->isa, index);
    inner.fields[0] = events;
    inner.stops_at_fault = true;
    for (unsigned i = 1; i < inner.form->operand_count; i++) {
        inner.values[i] = find_register(outer, inner.form->operands[i])->value;
    }
    return inner;
}

static const Formula *read_settings(const Walk *walk, unsigned index)
{
    Meaning inner = prepare(walk->meaning, index, walk->events[index]);
    Walk done = walk_form(&inner, walk->arena);
    const Formula *settings[SETTING_COUNT];

    for (unsigned i = 0; i < SETTING_COUNT; i++) {
        settings[i] = walk_read_whole(&done, inner.form->storages[i]);
    }
    return formula_join(settings, SETTING_COUNT);
}

static gboolean are_alike(const void *first, const void *second)
{
    const FloatCall *a = first, *b = second;

    return a->descriptor == b->descriptor &&
           a->result_type->bits == b->result_type->bits &&
           float_argument_bits(a) == float_argument_bits(b);
}

Number walk_float_call(Walk *walk, const FloatCall *call)
{
    GPtrArray *calls = walk->meaning->float_calls;
    const unsigned index = call->environment_index;
    const unsigned bits = call->result_type->bits;
    const Formula *arguments[FLOAT_MAX_ARGUMENTS];
    unsigned number = 0;

    for (unsigned i = 0; i < call->argument_count; i++) {
        arguments[i] = number_sized(walk_evaluate(walk, call->arguments[i]),
                                    call->argument_types[i]->bits);
    }
    if (!walk->events[index]) {
        walk->events[index] = formula_constant(walk->terms, EVENT_BITS, 0);
        walk->settings[index] = read_settings(walk, index);
    }
    if (!g_ptr_array_find_with_equal_func(calls, call, are_alike, &number)) {
        number = calls->len;
        g_ptr_array_add(calls, (void *)call);
    }
    const Formula *outcome = FORMULA(
        walk->terms, FORMULA_APPLY, bits + EVENT_BITS,
        .a = walk->settings[index],
        .b = formula_join(arguments, call->argument_count), .value = number);
    walk->events[index] = either(
        walk->events[index], both(formula_repeat(walk->guard, EVENT_BITS),
                                  formula_extract(outcome, bits, EVENT_BITS)));
    return (Number){ formula_extract(outcome, 0, bits),
                     call->result_type->is_signed };
}

static void accrue(const Walk *walk, unsigned index)
{
    Meaning *outer = walk->meaning;
    Meaning inner = prepare(outer, index, walk->events[index]);
    const Formula *runs = outer->form->reports_to
                              ? formula_not(outer->faults)
                              : formula_any(walk->events[index]);

    walk_form(&inner, walk->arena);
    for (unsigned i = 1; i < inner.form->operand_count; i++) {
        const Operand *operand = inner.form->operands[i];
        if (operand->direction & DIRECTION_OUT) {
            FloatRegister *used = find_register(outer, operand);
            const Formula *after =
                formula_ite(runs, inner.values[i], used->value);

            used->accrued =
                outer->form->reports_to
                    ? after
                    : either(used->accrued ? used->accrued : used->value,
                             after);
        }
    }
    outer->faults = either(outer->faults, inner.faults);
}

void walk_finish_floats(Walk *walk)
{
    const Environment *reports_to = walk->meaning->form->reports_to;

    if (reports_to && !walk->events[reports_to->symbol.index]) {
        walk->events[reports_to->symbol.index] =
            formula_constant(walk->terms, EVENT_BITS, 0);
    }
    for (unsigned i = 0; i < walk->meaning->isa->environments.count; i++) {
        if (walk->events[i]) {
            accrue(walk, i);
        }
    }
}
