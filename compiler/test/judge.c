/* Decides what counts as a mismatch; report.c describes it. */
#include "compiler/test/case.h"

static bool ends_as_expected(const Emulator *emulator, const Ending *ending,
                             const GuestResult *result)
{
    if (ending->kind == ENDING_NORMAL) {
        return result->signal == 0;
    }
    if (result->signal == 0 || result->pc != ending->pc) {
        return false;
    }
    switch (ending->kind) {
    case ENDING_UNDEFINED:
        return result->signal == GUEST_SIGILL;
    case ENDING_RAISE:
        return result->signal != GUEST_EXCEPTION ||
               result->address == ending->address;
    case ENDING_MISALIGNED:
        return result->signal == GUEST_SIGBUS &&
               result->address == ending->address;
    case ENDING_PAGE_FAULT:
        return result->signal == GUEST_SIGSEGV &&
               (emulator->rounds_faults
                    ? result->address / 16 == ending->address / 16
                    : result->address == ending->address);
    default:
        return true;
    }
}

/*
 * The states of a case. Where an emulator is allowed to differ, that part is
 * forgiven: it is copied from `expected` to `actual` before they are compared.
 */
typedef struct States {
    Situation situation;
    Image input, expected, actual;
} States;

static void forgive_register(States *states, const Region *region,
                             unsigned number)
{
    uint8_t value[GUEST_STATE_BYTES];

    image_get(&states->expected, region, number, value);
    image_set(&states->actual, region, number, value);
}

static void forgive_kept(States *states, const Region *region)
{
    uint8_t before[GUEST_STATE_BYTES], after[GUEST_STATE_BYTES];

    for (unsigned number = 0; number < region->count; number++) {
        image_get(&states->input, region, number, before);
        image_get(&states->actual, region, number, after);
        if (memcmp(before, after, (region->bits + 7) / 8) == 0) {
            forgive_register(states, region, number);
        }
    }
}

/* Also forgives whatever a write to the register clears. */
static void forgive_operand(States *states, const Register *reg)
{
    const Target *target = states->situation.target;
    uint8_t value[MAX_REGISTER_BYTES];

    image_get_register(&states->expected, target, reg, value);
    image_set_register(&states->actual, target, reg, value);
    FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
        const Region *cleared = target->file_regions[part->file->index]->clears;

        if (cleared) {
            forgive_register(states, cleared, part->number);
        }
    }
}

/* `out`, which no operand can be called, stands for every vector result. */
static bool names_register_operand(const char *name, const Operand *operand)
{
    return operand->file &&
           (g_str_equal(name, "out") ? operand->direction & DIRECTION_OUT &&
                                           operand->type->kind == TYPE_BITS
                                     : g_str_equal(name, operand->name));
}

/* `name` is a region, or an operand of the steps that the difference covers. */
static void forgive_ignored(States *states, const Difference *difference,
                            const char *name)
{
    const Situation *situation = &states->situation;
    const Region *region = target_find_region(situation->target, name);

    for (unsigned number = 0; region && number < region->count; number++) {
        forgive_register(states, region, number);
    }
    FOR_STEPS (step, situation->program) {
        FOR_OPERANDS (operand, step->instruction.form) {
            const bool is_named =
                names_register_operand(name, operand) &&
                difference_covers_step(difference, situation, step);

            for (unsigned i = 0;
                 is_named &&
                 i < instruction_group_size(&step->instruction, operand);
                 i++) {
                forgive_operand(states,
                                step_register(step, operand->index) + i);
            }
        }
    }
}

/* Gives whether a difference also lets stock QEMU take a fault of its own. */
static bool forgive_differences(States *states, const Case *test)
{
    bool excuses_faults = false;

    for (const Difference *difference = test->difference; difference;
         difference = difference->next) {
        if (!difference_covers(difference, &states->situation)) {
            continue;
        }
        for (char **name = difference->ignored; name && *name; name++) {
            forgive_ignored(states, difference, *name);
        }
        if (difference->kept) {
            forgive_kept(states, difference->kept);
        }
        excuses_faults |= difference->excuses_faults;
    }
    return excuses_faults;
}

/* A fault may leave each byte of a store either written or not. */
static void forgive_stores(States *states, const GArray *stores)
{
    FOR_ARRAY (const Store, store, stores) {
        uint8_t *byte = &states->actual.memory[store->offset];

        if (*byte == store->value) {
            *byte = states->expected.memory[store->offset];
        }
    }
}

bool judge(const Target *target, const Image *baseline, const Case *test,
           const Emulator *emulator, const Reply *reply, GString *report)
{
    bool ends_well = reply->changes &&
                     ends_as_expected(emulator, &test->ending, &reply->result);
    if (ends_well && g_bytes_equal(reply->changes, test->expected)) {
        return true;
    }

    Program program = *test->program;
    States states;

    program_set_modes(&program, target->isa, test->modes);
    states.situation = (Situation){ target, &program, &states.input,
                                    test->ending.kind, &states.expected };
    image_apply(&states.input, baseline, test->input);
    image_apply(&states.expected, baseline, test->expected);
    image_apply(&states.actual, baseline,
                ends_well ? reply->changes : test->expected);
    if (test->stores) {
        forgive_stores(&states, test->stores);
    }
    bool excuses_faults =
        emulator->is_reference && forgive_differences(&states, test);
    if ((excuses_faults && reply->result.signal == GUEST_SIGSEGV) ||
        (ends_well && memcmp(states.actual.words, states.expected.words,
                             sizeof(states.actual.words)) == 0)) {
        return true;
    }
    if (report) {
        report_inputs(report, &states.situation,
                      slot_address(states.situation.target, test->slot));
        if (ends_well) {
            report_images(report, &states.situation, &states.expected,
                          &states.actual);
        } else {
            report_ending(report, &test->ending, reply);
        }
    }
    return false;
}
