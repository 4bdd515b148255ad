/* Register state, and an instruction's private copies of it. */
#include "lang/model/abi.h"
#include "lang/interpret/machine.h"

#include <string.h>

static bool is_copy(const Storage *storage)
{
    return storage->kind == STORAGE_OPERAND ||
           storage->kind == STORAGE_VARIABLE;
}

Machine *machine_new(const Isa *isa, const MachineHooks *hooks, void *context)
{
    Arena *arena = arena_new();
    Machine *machine = ARENA_NEW(arena, Machine, 1);

    *machine = (Machine){
        .isa = isa,
        .hooks = hooks ? *hooks : (MachineHooks){ 0 },
        .context = context,
        .arena = arena,
        .is_big_endian = is_big_endian(isa),
        .files = ARENA_NEW(arena, uint8_t *, isa->file_count),
        .modes = ARENA_NEW(arena, int64_t, isa->modes.count),
        .stores = ARENA_ARRAY(arena, PendingStore),
    };
    FOR_FILES (file, isa) {
        if (!file->is_alias) {
            machine->files[file->index] =
                arena_alloc(arena, (size_t)file->count * file_stride(file));
        }
    }
    if (isa->environments.count > 0) {
        machine->inner = arena_copy(arena, machine, sizeof(*machine));
        machine->inner->arena = arena_new();
        machine->inner->stores =
            ARENA_ARRAY(machine->inner->arena, PendingStore);
        machine->uses =
            ARENA_NEW(arena, EnvironmentUse, isa->environments.count);
    }
    return machine;
}

void machine_free(Machine *machine)
{
    if (!machine) {
        return;
    }
    for (unsigned i = 0; i < machine->local_count; i++) {
        mpz_clear(machine->locals[i].wide);
    }
    g_free(machine->locals);
    g_free(machine->copies);
    g_free((void *)machine->storages);
    machine_free(machine->inner);
    arena_free(machine->arena);
}

static uint8_t *stored_register(const Machine *machine,
                                const RegisterPart *part)
{
    return machine->files[part->file->index] +
           (size_t)part->number * file_stride(part->file);
}

void machine_read(const Machine *machine, const RegisterFile *file,
                  unsigned number, uint8_t *bytes)
{
    const Register *reg = &file->registers[number];
    size_t at = 0;

    bytes[type_bytes(file->type) - 1] = 0;
    if (reg->part_count == 0) {
        bytes_set_int(bytes, 0, file->type->bits, reg->constant);
    }
    FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
        bytes_copy(bytes, at, stored_register(machine, part), part->first_bit,
                   part->bits);
        at += part->bits;
    }
}

void machine_write(Machine *machine, const RegisterFile *file, unsigned number,
                   const uint8_t *bytes)
{
    const Register *reg = &file->registers[number];
    size_t at = file->type->bits;

    for (unsigned i = reg->part_count; i-- > 0;) {
        const RegisterPart *part = &reg->parts[i];

        at -= part->bits;
        bytes_copy(stored_register(machine, part), part->first_bit, bytes, at,
                   part->bits);
    }
}

uint8_t *machine_file(Machine *machine, const RegisterFile *file)
{
    return machine->files[file->index];
}

void machine_set_mode(Machine *machine, const Symbol *mode, int64_t value)
{
    machine->modes[mode->index] = value;
    if (mode->file) {
        bytes_set(machine_file(machine, mode->file), 0, mode->type->bits,
                  (uint64_t)value);
    }
}

const int64_t *machine_modes(Machine *machine)
{
    FOR_MODES (mode, machine->isa) {
        if (mode->file) {
            const unsigned bits = mode->type->bits;
            const uint64_t value =
                bytes_get(machine_file(machine, mode->file), 0, bits);

            machine->modes[mode->index] =
                mode->type->is_signed ? as_signed(value, bits) : (int64_t)value;
        }
    }
    return machine->modes;
}

unsigned machine_number(Machine *machine, const RegisterFile *file,
                        unsigned number)
{
    const Instruction none = { .modes = machine_modes(machine) };

    return number + (file->bank ? file->count * (unsigned)instruction_evaluate(
                                                    &none, file->bank)
                                : 0);
}

void machine_set_big_endian(Machine *machine, bool is_big_endian)
{
    machine->is_big_endian = is_big_endian;
}

void machine_verify_ranges(Machine *machine)
{
    machine->verifies_ranges = true;
}

void machine_set_pc(Machine *machine, uint64_t pc)
{
    machine->pc = pc;
}

uint64_t machine_pc(const Machine *machine)
{
    return machine->pc;
}

static void make_room(Machine *machine, const Form *form)
{
    size_t bytes = 0;

    FOR_STORAGES (storage, form) {
        bytes += is_copy(storage) ? copy_bytes(storage->type) : 0;
    }
    if (bytes > machine->copy_bytes) {
        machine->copies = g_realloc(machine->copies, bytes);
        machine->copy_bytes = bytes;
    }
    if (form->storage_count > machine->storage_count) {
        machine->storages =
            g_renew(uint8_t *, machine->storages, form->storage_count);
        machine->storage_count = form->storage_count;
    }
    if (form->local_count > machine->local_count) {
        machine->locals =
            g_renew(LocalValue, machine->locals, form->local_count);
    }
    while (machine->local_count < form->local_count) {
        mpz_init(machine->locals[machine->local_count++].wide);
    }
}

unsigned instruction_group_size(const Instruction *instruction,
                                const Operand *operand)
{
    return operand->type->length
               ? instruction_length(instruction, operand->type) /
                     instruction_length(instruction, operand->file->type)
               : 1;
}

/* Moves the bytes that exist of each of a scalable operand's registers. */
static void move_group(Machine *machine, const Instruction *instruction,
                       const Operand *operand, uint8_t *copy, bool is_result)
{
    const RegisterFile *file = operand->file;
    const unsigned each = instruction_length(instruction, file->type);
    uint8_t *stored = stored_register(
        machine, instruction_register(instruction, operand)->parts);

    machine->lengths[operand->index] =
        instruction_length(instruction, operand->type);
    for (unsigned at = 0; at < machine->lengths[operand->index]; at += each) {
        memcpy(is_result ? stored : copy + at, is_result ? copy + at : stored,
               each);
        stored += file_stride(file);
    }
}

/* Gives each storage its bytes. */
static void copy_in(Machine *machine, const Instruction *instruction)
{
    const Form *form = instruction->form;
    uint8_t *next = machine->copies;

    FOR_STORAGES (storage, form) {
        const Operand *operand = storage->operand;

        if (!is_copy(storage)) {
            machine->storages[storage->index] =
                storage->file ? machine_file(machine, storage->file) : NULL;
            continue;
        }
        if (operand && operand->file == machine->isa->jumped) {
            *next = machine->has_jumped;
        } else if (operand && is_scalable(storage)) {
            memset(next, 0, copy_bytes(storage->type));
            move_group(machine, instruction, operand, next, false);
        } else if (operand && (operand->direction & DIRECTION_IN ||
                               operand->file->is_sticky)) {
            machine_read(machine, operand->file,
                         instruction_number(instruction, operand), next);
        } else {
            memset(next, 0, type_bytes(storage->type));
        }
        if (operand) {
            machine->operands[operand->index] = next;
        }
        machine->storages[storage->index] = next;
        next += copy_bytes(storage->type);
    }
}

void run_on_copies(Machine *machine, const Instruction *instruction)
{
    machine->outcome = (Outcome){ .kind = OUTCOME_DONE };
    g_array_set_size(machine->stores, 0);
    make_room(machine, instruction->form);
    copy_in(machine, instruction);
    run_block(&(Run){ machine, instruction }, instruction->form->body);
}

static void write_stores(const Machine *machine)
{
    FOR_ARRAY (const PendingStore, store, machine->stores) {
        machine->hooks.write(machine->context, store->address, &store->byte);
    }
}

void write_results(Machine *machine, const Instruction *instruction)
{
    const Form *form = instruction->form;

    write_stores(machine);
    /* Backwards, so that the first result listed wins. */
    for (unsigned i = form->operand_count; i-- > 0;) {
        const Operand *operand = form->operands[i];

        if (operand->direction & DIRECTION_OUT && operand->type->length) {
            move_group(machine, instruction, operand, machine->operands[i],
                       true);
        } else if (operand->direction & DIRECTION_OUT) {
            machine_write(machine, operand->file,
                          instruction_number(instruction, operand),
                          machine->operands[i]);
        }
    }
}

Outcome run_form(Machine *machine, const Instruction *instruction)
{
    const Environment *reports_to = instruction->form->reports_to;

    run_on_copies(machine, instruction);
    if (reports_to && !outcome_is_fault(machine->outcome.kind)) {
        report_floats(machine, reports_to);
    } else if (reports_to && !machine->isa->has_whole_stores) {
        write_stores(machine); /* which only a trap would have dropped */
    }
    if (!outcome_is_fault(machine->outcome.kind) ||
        machine->outcome.keeps_results) {
        write_results(machine, instruction);
    }
    finish_floats(machine);
    return machine->outcome;
}

static Outcome run_hook(Machine *machine, Hook hook)
{
    const Form *form = machine->isa->hooks[hook];

    return form ? run_form(machine,
                           &(Instruction){ form, .modes = machine->modes })
                : (Outcome){ .kind = OUTCOME_DONE };
}

void machine_restore(Machine *machine)
{
    const Form *hook = machine->isa->occasions[ON_RESTORE];

    if (hook) {
        run_form(machine,
                 &(Instruction){ hook, .modes = machine_modes(machine) });
    }
}

Outcome machine_run(Machine *machine, const Instruction *given)
{
    Instruction instruction = *given;

    instruction.modes = machine_modes(machine);

    Outcome outcome = run_hook(machine, HOOK_BEFORE);

    if (outcome.kind == OUTCOME_DONE) {
        outcome = run_form(machine, &instruction);
    } else if (outcome.kind == OUTCOME_JUMPED) {
        outcome = (Outcome){ OUTCOME_DONE, .is_passed_over = true };
    }
    if (outcome_is_fault(outcome.kind)) {
        return outcome;
    }
    machine->has_jumped = outcome.kind == OUTCOME_JUMPED;
    machine->pc = machine->has_jumped
                      ? machine->target
                      : (machine->pc + given->form->encoding.bits / 8) &
                            last_address(machine->isa);
    if (run_hook(machine, HOOK_AFTER).kind == OUTCOME_JUMPED) {
        machine->pc = machine->target;
        outcome.kind = OUTCOME_JUMPED;
    }
    return outcome;
}
