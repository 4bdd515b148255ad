/*
 * Steps the interpreter through a program, packet by packet. The interpreter
 * never sees a page fault: the first is noted and the step runs on, which shows
 * all that it would have touched.
 */
#include "compiler/test/predict.h"

#include <string.h>

typedef uint8_t Value[MAX_REGISTER_BYTES];

struct Predictor {
    const Target *target;
    Machine *machine;
    Prediction result;
    Image attempted; /* gathers the current packet's writes */
    uint64_t packet_pc;
    Accessed *range;
    const Image *readable; /* whose memory the current step reads */
    Value values[MAX_STEPS][MAX_OPERANDS];
};

static bool is_within(uint64_t address, uint64_t start, uint64_t bytes)
{
    return address - start < bytes;
}

static void note_address(Predictor *predictor, uint64_t address)
{
    Accessed *range = predictor->range;

    range->lowest = range->exists ? MIN(range->lowest, address) : address;
    range->highest = range->exists ? MAX(range->highest, address) : address;
    range->exists = true;
    predictor->result.is_stray |=
        !is_within(address, GUEST_MEMORY - GUEST_GUARD_BYTES,
                   2ULL * GUEST_GUARD_BYTES) ||
        is_within(address, GUEST_LOW_CODE, GUEST_CODE_BYTES) ||
        is_within(address, GUEST_HIGH_CODE, GUEST_CODE_BYTES);
}

static void note_ending(Predictor *predictor, EndingKind kind, uint64_t address)
{
    if (predictor->result.ending.kind == ENDING_NORMAL) {
        predictor->result.ending =
            (Ending){ kind, predictor->packet_pc, address };
    }
}

static bool note_access(Predictor *predictor, uint64_t address, unsigned limit)
{
    note_address(predictor, address);
    if (is_within(address, GUEST_MEMORY, limit)) {
        return true;
    }
    note_ending(predictor, ENDING_PAGE_FAULT, address);
    return false;
}

static bool read_byte(void *context, uint64_t address, uint8_t *byte)
{
    Predictor *predictor = context;

    *byte = note_access(predictor, address, GUEST_MEMORY_BYTES)
                ? predictor->readable->memory[address - GUEST_MEMORY]
                : 0;
    return true;
}

static bool write_byte(void *context, uint64_t address, const uint8_t *byte)
{
    Predictor *predictor = context;

    if (note_access(predictor, address, GUEST_WRITABLE_BYTES) && byte) {
        const Store store = { (uint16_t)(address - GUEST_MEMORY), *byte };

        predictor->attempted.memory[store.offset] = store.value;
        g_array_append_val(predictor->result.stores, store);
    }
    return true;
}

Predictor *predictor_new(Arena *arena, const Target *target)
{
    static const MachineHooks hooks = { .read = read_byte,
                                        .write = write_byte };
    Predictor *predictor = ARENA_NEW(arena, Predictor, 1);

    predictor->target = target;
    predictor->result.stores = ARENA_ARRAY(arena, Store);
    predictor->machine = ARENA_OWN(
        arena, machine_new(target->isa, &hooks, predictor), machine_free);
    return predictor;
}

static uint8_t *in_machine(Predictor *predictor, const RegisterFile *file,
                           unsigned number)
{
    return machine_file(predictor->machine, file) +
           (size_t)number * file_stride(file);
}

static void load_registers(Predictor *predictor, bool starts_packet)
{
    const Target *target = predictor->target;

    FOR_REGIONS (region, target) {
        const RegisterFile *file = region->file;
        if (!file) {
            continue;
        }
        if (region->is_present) {
            for (unsigned n = 0; n < MIN(region->count, file->count); n++) {
                image_get(&predictor->result.image, region, n,
                          in_machine(predictor, file, n));
            }
        } else if (starts_packet) {
            memset(in_machine(predictor, file, 0), 0,
                   (size_t)file->count * file_stride(file));
        }
    }
}

static void load_modes(Predictor *predictor, const Step *step)
{
    const Symbols *modes = &predictor->target->isa->modes;

    for (unsigned i = 0; i < modes->count; i++) {
        const Region *region = predictor->target->mode_regions[i];
        uint8_t value = step->hidden_modes >> i & 1;
        if (region->is_present) {
            image_get(&predictor->result.image, region, 0, &value);
        }
        machine_set_mode(predictor->machine, modes->items[i], value);
    }
}

/* Copies a register from the interpreter to the packet's results. */
static void keep_register(Predictor *predictor, const RegisterFile *file,
                          unsigned number)
{
    static const Value zero;
    const Region *region = predictor->target->file_regions[file->index];
    Image *image = &predictor->attempted;

    image_set(image, region, number, in_machine(predictor, file, number));
    if (region->clears) {
        image_set(image, region->clears, number, zero);
    }
}

static void keep_results(Predictor *predictor, const Step *step, Value *values)
{
    const Isa *isa = predictor->target->isa;
    const Form *form = step->instruction.form;

    FOR_OPERANDS (operand, form) {
        if (!operand->file || !(operand->direction & DIRECTION_OUT)) {
            continue;
        }
        const Register *reg = step_register(step, operand->index);
        machine_read(predictor->machine, operand->file,
                     instruction_number(&step->instruction, operand),
                     values[operand->index]);
        for (unsigned j = 0; j < reg->part_count; j++) {
            keep_register(predictor, reg->parts[j].file, reg->parts[j].number);
        }
    }
    FOR_POINTERS (const Storage, storage, form->storages, form->storage_count) {
        for (unsigned n = 0;
             storage->kind == STORAGE_FILE && n < storage->file->count; n++) {
            keep_register(predictor, storage->file, n);
        }
    }
    /* Floating-point flags are operands of the environment, not of the form. */
    for (unsigned i = 0;
         form->effects & EFFECT_FLOAT && i < isa->environments.count; i++) {
        const Form *body = environment_form(isa, i);
        FOR_OPERANDS (flag, body) {
            if (flag->direction & DIRECTION_OUT) {
                keep_register(predictor, flag->file, flag->bias);
            }
        }
    }
}

/* Gives whether it jumped. */
static bool run_step(Predictor *predictor, const Step *step, unsigned index)
{
    Prediction *result = &predictor->result;
    const Form *form = step->instruction.form;

    if (!target_has_form(predictor->target, form)) {
        note_ending(predictor, ENDING_UNDEFINED, 0);
        return false;
    }
    predictor->range = &result->accessed[index];
    /* A packet's loads come before its stores. */
    predictor->readable =
        form->effects & EFFECT_STORE ? &predictor->attempted : &result->image;
    load_modes(predictor, step);
    FOR_EACH (const Forward, f, step->forwards, step->forward_count) {
        machine_write(predictor->machine, f->file, f->number,
                      predictor->values[f->source.step][f->source.operand] +
                          f->first_byte);
    }
    machine_set_pc(predictor->machine, predictor->packet_pc);

    Outcome outcome = machine_run(predictor->machine, &step->instruction);
    if (outcome.kind == OUTCOME_MISALIGNED) {
        note_address(predictor, outcome.address);
        note_ending(predictor, ENDING_MISALIGNED, outcome.address);
    } else if (outcome.kind == OUTCOME_RAISED) {
        note_ending(predictor, ENDING_RAISE, 0);
    } else {
        keep_results(predictor, step, predictor->values[index]);
    }
    return outcome.kind == OUTCOME_JUMPED;
}

const Prediction *predict(Predictor *predictor, const Program *program,
                          uint64_t address, const Image *input)
{
    Prediction *result = &predictor->result;
    Ending jump = { .kind = ENDING_NORMAL };
    bool starts_packet = true;

    result->image = predictor->attempted = *input;
    result->ending = jump;
    result->is_stray = false;
    memset(result->accessed, 0, sizeof(result->accessed));
    machine_set_big_endian(
        predictor->machine,
        predictor->target->variants[program->variant].is_big_endian);

    for (unsigned i = 0; i < program->step_count; i++) {
        const Step *step = &program->steps[i];

        if (starts_packet || !predictor->target->join_mask) {
            predictor->packet_pc = address;
        }
        if (starts_packet) {
            g_array_set_size(result->stores, 0);
        }
        load_registers(predictor, starts_packet);
        if (run_step(predictor, step, i)) {
            jump = (Ending){ ENDING_JUMP, machine_pc(predictor->machine), 0 };
            note_address(predictor, jump.pc);
        }
        address += step->instruction.form->encoding.bits / 8;
        starts_packet = !step->joins_next;
        if (!starts_packet) {
            continue;
        }
        if (result->ending.kind == ENDING_NORMAL) {
            result->image = predictor->attempted;
            result->ending = jump;
        }
        if (result->ending.kind != ENDING_NORMAL) {
            break;
        }
    }
    return result;
}
