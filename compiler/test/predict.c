/*
 * Steps the interpreter through a program, packet by packet. The interpreter
 * never sees a page fault: the first is noted and the step runs on, which shows
 * all that it would have touched.
 */
#include "compiler/test/predict.h"

#include <string.h>

typedef uint8_t Value[MAX_REGISTER_BYTES];

struct Predictor {
    /* The step may catch a fault. Any other runs on, to show all that it
     * accesses. */
    bool stops_at_faults;
    const Target *target;
    Machine *machine;
    Prediction result;
    Image attempted; /* gathers the current packet's writes */
    uint64_t packet_pc;
    Accessed *range;
    const Image *readable; /* whose memory the current step reads */
    unsigned turn;         /* how many addresses there have been */
    Value forwarded[MAX_STEPS][MAX_FORWARDS];
};

static bool is_within(uint64_t address, uint64_t start, uint64_t bytes)
{
    return address - start < bytes;
}

uint64_t in_usual_map(const Target *target, uint64_t address)
{
    const Memory *memory = memory_holding(target->isa, address);

    return address + GUEST_MEMORY -
           (memory && memory->start ? memory->start : target->map.memory);
}

static void note_address(Predictor *predictor, uint64_t actual)
{
    const GuestMap *map = &predictor->target->map;
    const uint64_t address = in_usual_map(predictor->target, actual);
    Accessed *range = predictor->range;

    range->lowest = range->exists ? MIN(range->lowest, address) : address;
    range->highest = range->exists ? MAX(range->highest, address) : address;
    range->exists = true;
    predictor->turn++;
    if (is_far(address) && !predictor->result.far_turn) {
        predictor->result.far_turn = predictor->turn;
        predictor->result.far_address = address;
        predictor->result.far_step = range - predictor->result.accessed;
    }
    predictor->result.is_stray |=
        !is_within(address, GUEST_MEMORY - GUEST_GUARD_BYTES,
                   2ULL * GUEST_GUARD_BYTES) ||
        is_within(actual, map->low_code, map->code_bytes) ||
        is_within(actual, map->high_code, map->code_bytes);
}

static void note_ending(Predictor *predictor, EndingKind kind, uint64_t address)
{
    if (predictor->result.ending.kind == ENDING_NORMAL) {
        predictor->result.ending =
            (Ending){ kind, predictor->packet_pc, address };
    }
}

/* Gives its offset in the test memory, or -1 after a fault. */
static int note_access(Predictor *predictor, uint64_t address, unsigned limit)
{
    const uint64_t offset =
        in_usual_map(predictor->target, address) - GUEST_MEMORY;

    note_address(predictor, address);
    if (offset < limit) {
        return (int)offset;
    }
    if (!predictor->stops_at_faults) {
        note_ending(predictor, ENDING_PAGE_FAULT, address);
    }
    return -1;
}

static bool read_byte(void *context, uint64_t address, uint8_t *byte)
{
    Predictor *predictor = context;
    const int offset = note_access(predictor, address, GUEST_MEMORY_BYTES);

    *byte = offset >= 0 ? predictor->readable->memory[offset] : 0;
    return offset >= 0 || !predictor->stops_at_faults;
}

static bool write_byte(void *context, uint64_t address, const uint8_t *byte)
{
    Predictor *predictor = context;
    const int offset = note_access(predictor, address, GUEST_WRITABLE_BYTES);

    if (offset >= 0 && byte) {
        const Store store = { (uint16_t)offset, *byte };

        predictor->attempted.memory[store.offset] = store.value;
        g_array_append_val(predictor->result.stores, store);
    }
    return offset >= 0 || !predictor->stops_at_faults;
}

Predictor *predictor_new(Arena *arena, const Target *target)
{
    static const MachineHooks hooks = { .read = read_byte,
                                        .write = write_byte };
    Predictor *predictor = ARENA_NEW(arena, Predictor, 1);

    predictor->target = target;
    predictor->result.stores = ARENA_ARRAY(arena, Store);
    predictor->result.modes =
        ARENA_NEW(arena, int64_t, (size_t)MAX_STEPS * target->isa->modes.count);
    predictor->machine = ARENA_OWN(
        arena, machine_new(target->isa, &hooks, predictor), machine_free);
    FOR_MODES (mode, target->isa) {
        if (mode->property && target->cpu_modes) {
            machine_set_mode(predictor->machine, mode,
                             target->cpu_modes[mode->index]);
        }
    }
    return predictor;
}

static uint8_t *in_machine(Predictor *predictor, const RegisterFile *file,
                           unsigned number)
{
    return machine_file(predictor->machine, file) +
           (size_t)number * file_stride(file);
}

static void load_registers(Predictor *predictor, unsigned index,
                           bool starts_packet)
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
        } else if (region->is_lasting ? index == 0 : starts_packet) {
            memset(in_machine(predictor, file, 0), 0,
                   (size_t)file->count * file_stride(file));
        }
    }
    if (index == 0) {
        machine_restore(predictor->machine);
    }
}

/*
 * Those that can be assigned have come with the registers. If the step's word
 * is not of its form in these modes, it gives false and notes some where it is.
 */
static bool load_modes(Predictor *predictor, const Step *step, unsigned index)
{
    const Isa *isa = predictor->target->isa;

    FOR_MODES (mode, isa) {
        const Region *region = predictor->target->mode_regions[mode->index];
        const uint64_t value =
            region->is_present
                ? image_get_control(&predictor->result.image, region)
                : mode->index < MAX_HIDDEN_MODES &&
                      step->hidden_modes >> mode->index & 1;

        if (!mode->file && !(mode->property && predictor->target->cpu_modes)) {
            machine_set_mode(predictor->machine, mode,
                             mode->type->is_signed
                                 ? as_signed(value, mode->type->bits)
                                 : (int64_t)value);
        }
    }
    const Encoding *encoding = &step->instruction.form->encoding;
    Instruction instruction = step->instruction;

    instruction.modes = machine_modes(predictor->machine);

    const bool is_met =
        !encoding->some_modes || instruction_meets_when(&instruction);

    FOR_MODES (mode, isa) {
        predictor->result.modes[index * isa->modes.count + mode->index] =
            (is_met ? instruction.modes : encoding->some_modes)[mode->index];
    }
    return is_met;
}

/*
 * Whether a hidden mode is set, as in a delay slot. The runner can neither see
 * nor clear it, so it must not regain control now.
 */
static bool is_unsettled(Predictor *predictor)
{
    const int64_t *modes = machine_modes(predictor->machine);

    FOR_MODES (mode, predictor->target->isa) {
        const Region *region = predictor->target->mode_regions[mode->index];

        if (region->is_lasting && !region->is_derived && modes[mode->index]) {
            return true;
        }
    }
    return false;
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

static void keep_operands(Predictor *predictor, const Instruction *instruction)
{
    FOR_OPERANDS (operand, instruction->form) {
        if (!operand->file || !(operand->direction & DIRECTION_OUT)) {
            continue;
        }
        const Register *reg = instruction_register(instruction, operand);
        for (unsigned j = 0; j < reg->part_count; j++) {
            keep_register(predictor, reg->parts[j].file, reg->parts[j].number);
        }
        for (unsigned j = 1; j < instruction_group_size(instruction, operand);
             j++) {
            keep_register(predictor, operand->file, reg->parts->number + j);
        }
    }
}

static void keep_results(Predictor *predictor, const Instruction *instruction)
{
    const Isa *isa = predictor->target->isa;
    const Form *form = instruction->form, *after = isa->hooks[HOOK_AFTER];

    keep_operands(predictor, instruction);
    if (after) {
        keep_operands(predictor,
                      &(Instruction){ after, .modes = instruction->modes });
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
        keep_operands(predictor,
                      &(Instruction){ .form = environment_form(isa, i) });
    }
}

/* What this instruction or environment has written outlasts its exception. */
static void keep_despite_fault(Predictor *predictor,
                               const Instruction *instruction)
{
    if (predictor->result.ending.kind == ENDING_NORMAL) {
        predictor->attempted = predictor->result.image;
        keep_operands(predictor, instruction);
        predictor->result.image = predictor->attempted;
    }
}

/* Earlier stores are sure, but one that straddles the edge need not have begun.
 */
static void keep_up_to_fault(Predictor *predictor,
                             const Instruction *instruction, uint64_t address)
{
    const uint64_t edge =
        in_usual_map(predictor->target, address) - GUEST_MEMORY;
    const size_t unsure = sizeof(uint64_t) - 1;
    Image *image = &predictor->result.image;

    keep_operands(predictor, instruction);
    if (edge >= unsure && edge <= GUEST_MEMORY_BYTES) {
        memcpy(&predictor->attempted.memory[edge - unsure],
               &image->memory[edge - unsure], unsure);
    }
    *image = predictor->attempted;
}

/* Saves the results of step `index` that the rest of its packet reads. */
static void keep_forwarded(Predictor *predictor, const Program *program,
                           unsigned index, const Instruction *instruction)
{
    for (unsigned i = index + 1; program->steps[i - 1].joins_next; i++) {
        for (unsigned k = 0; k < program->steps[i].forward_count; k++) {
            const Port source = program->steps[i].forwards[k].source;

            if (source.step == index) {
                const Operand *operand =
                    instruction->form->operands[source.operand];

                machine_read(predictor->machine, operand->file,
                             instruction_number(instruction, operand),
                             predictor->forwarded[i][k]);
            }
        }
    }
}

/* Gives whether it jumped. */
static bool run_step(Predictor *predictor, const Program *program,
                     unsigned index)
{
    const Target *target = predictor->target;
    const Step *step = &program->steps[index];
    Prediction *result = &predictor->result;
    Instruction instruction = step->instruction;
    const Form *form = instruction.form;

    const bool is_met = load_modes(predictor, step, index);

    result->is_stray |= !is_met;
    instruction.modes =
        &result->modes[(size_t)index * target->isa->modes.count];
    if (!is_met || !target_has_form(target, form)) {
        note_ending(predictor, ENDING_UNDEFINED, 0);
        return false;
    }
    /* Architectures leave a branch in a delay slot undefined. */
    const bool is_in_slot = is_unsettled(predictor);

    result->is_stray |=
        is_in_slot && (form->effects & EFFECT_JUMP ||
                       form_steers_hooks(target, form) || step->joins_next);
    predictor->range = &result->accessed[index];
    /* A packet's loads come before its stores. */
    predictor->readable =
        form->effects & EFFECT_STORE ? &predictor->attempted : &result->image;
    for (unsigned k = 0; k < step->forward_count; k++) {
        const Forward *f = &step->forwards[k];

        machine_write(predictor->machine, f->file, f->number,
                      predictor->forwarded[index][k] + f->first_byte);
    }
    machine_set_pc(predictor->machine, predictor->packet_pc);
    predictor->stops_at_faults = form->effects & EFFECT_SCALABLE;

    Outcome outcome = machine_run(predictor->machine, &instruction);
    if (outcome.kind == OUTCOME_MISALIGNED) {
        note_address(predictor, outcome.address);
        note_ending(predictor, ENDING_MISALIGNED, outcome.address);
    } else if (outcome.kind == OUTCOME_MEMORY_FAULT) {
        if (outcome.keeps_results) {
            keep_up_to_fault(predictor, &instruction, outcome.address);
        }
        note_ending(predictor, ENDING_PAGE_FAULT, outcome.address);
    } else if (outcome.kind == OUTCOME_RAISED) {
        if (outcome.keeps_results) {
            keep_despite_fault(predictor, &instruction);
        } else if (form_may_trap(form)) {
            keep_despite_fault(
                predictor, &(Instruction){ .form = &form->reports_to->form });
        }
        note_ending(predictor, ENDING_RAISE,
                    guest_raise_digest(outcome.symbol->index, outcome.arguments,
                                       TINSEL_EXCEPTION_ARGUMENTS));
    } else {
        keep_results(predictor, &instruction);
        keep_forwarded(predictor, program, index, &instruction);
    }
    /* A step runs on after a page fault, so its hooks have settled the modes.
     */
    result->is_stray |= is_in_slot && result->ending.kind != ENDING_NORMAL;
    return outcome.kind == OUTCOME_JUMPED;
}

static unsigned step_bytes(const Step *step)
{
    return step->instruction.form->encoding.bits / 8;
}

/* Whether a later packet starts at `goal`, or the program ends there. */
static bool lies_ahead(const Program *program, unsigned index, uint64_t address,
                       uint64_t goal)
{
    for (; index < program->step_count; index++) {
        address += step_bytes(&program->steps[index]);
        if (address == goal && !program->steps[index].joins_next) {
            return true;
        }
    }
    return false;
}

/* A hook's jump is put down to the step that gave it the destination. */
static void note_jump(Predictor *predictor, const Program *program,
                      unsigned index, uint64_t destination)
{
    Accessed *accessed = predictor->result.accessed;

    if (!(program->steps[index].instruction.form->effects & EFFECT_JUMP)) {
        predictor->range = &accessed[MAX_STEPS];
        for (unsigned i = 0; i <= index; i++) {
            if (form_steers_hooks(predictor->target,
                                  program->steps[i].instruction.form)) {
                predictor->range = &accessed[i];
            }
        }
    }
    note_address(predictor, destination);
}

void predict_restoring(Predictor *predictor, Image *image)
{
    const Form *hook = predictor->target->isa->occasions[ON_RESTORE];

    if (hook) {
        predictor->result.image = predictor->attempted = *image;
        load_registers(predictor, 0, true);
        keep_operands(
            predictor,
            &(Instruction){ hook, .modes = machine_modes(predictor->machine) });
        *image = predictor->attempted;
    }
}

const Prediction *predict(Predictor *predictor, const Program *program,
                          uint64_t address, const Image *input)
{
    const Target *target = predictor->target;
    Prediction *result = &predictor->result;
    Ending jump = { .kind = ENDING_NORMAL };
    uint64_t resumption = address;
    bool starts_packet = true;

    result->image = predictor->attempted = *input;
    result->ending = jump;
    result->is_stray = false;
    result->far_turn = predictor->turn = 0;
    memset(result->accessed, 0, sizeof(result->accessed));
    machine_set_big_endian(predictor->machine,
                           target->variants[program->variant].is_big_endian);

    for (unsigned i = 0; i < program->step_count;
         address += step_bytes(&program->steps[i++])) {
        const Step *step = &program->steps[i];

        if (starts_packet &&
            (result->ending.kind != ENDING_NORMAL || address < resumption)) {
            /* It does not run, but a report may show its registers. */
            load_modes(predictor, step, i);
            continue;
        }
        if (starts_packet || !target->join_mask) {
            predictor->packet_pc = address;
        }
        if (starts_packet) {
            g_array_set_size(result->stores, 0);
        }
        load_registers(predictor, i, starts_packet);
        if (run_step(predictor, program, i)) {
            resumption = machine_pc(predictor->machine);
            if (!lies_ahead(program, i, address, resumption)) {
                jump = (Ending){ ENDING_JUMP, resumption, 0 };
                note_jump(predictor, program, i, resumption);
            }
        }
        starts_packet = !step->joins_next;
        if (starts_packet && result->ending.kind == ENDING_NORMAL) {
            result->image = predictor->attempted;
            result->ending = jump;
        }
    }
    result->is_stray |= is_unsettled(predictor);
    return result;
}
