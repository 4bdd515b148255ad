/* Follows machine_run(), with formulas in place of values. */
#include "compiler/prove/expected.h"

#include "compiler/smt/meaning.h"

/* Of a file that is indexed at run time. Each access reads or writes them all.
 */
#define MAX_INDEXED_REGISTERS 128

static int64_t mode_value(const Expected *expected, const Symbol *mode)
{
    const int64_t *modes = expected->instruction->modes;

    return modes && mode ? modes[mode->index] : 0;
}

const Formula *initial_cell(const Expected *expected, const RegisterFile *file,
                            unsigned number, unsigned cell)
{
    if (file->mode || (expected->fixed_files &&
                       g_hash_table_contains(expected->fixed_files, file))) {
        return formula_extract(
            formula_constant(expected->terms, 64,
                             mode_value(expected, file->mode)),
            cell * cell_bits(file), cell_bits(file));
    }
    return formula_variable(expected->terms,
                            file->is_sticky ? 8 : cell_bits(file),
                            key_of(file, number, cell));
}

const Formula *initial_register(const Expected *expected,
                                const RegisterFile *file, unsigned number)
{
    unsigned count = cell_count(file);
    g_autofree const Formula **cells = g_new(const Formula *, count);

    for (unsigned i = 0; i < count; i++) {
        cells[i] = initial_cell(expected, file, number, i);
    }
    const Formula *whole = formula_join(cells, count);
    return file->is_sticky ? flag_of(whole) : whole;
}

const Formula *result_in(const Expected *expected, const RegisterFile *file,
                         unsigned number)
{
    return g_hash_table_lookup(expected->results,
                               GSIZE_TO_POINTER(key_of(file, number, 0)));
}

const Formula *final_register(const Expected *expected,
                              const RegisterFile *file, unsigned number)
{
    const Formula *result = result_in(expected, file, number);
    return result ? result : initial_register(expected, file, number);
}

static const Formula *read_register(const Expected *expected,
                                    const Register *reg, unsigned bits)
{
    const Formula *parts[MAX_PARTS];

    if (reg->part_count == 0) {
        return formula_constant(expected->terms, bits,
                                int_bits(reg->constant, 0));
    }
    for (unsigned i = 0; i < reg->part_count; i++) {
        const RegisterPart *part = &reg->parts[i];
        parts[i] =
            formula_extract(final_register(expected, part->file, part->number),
                            part->first_bit, part->bits);
    }
    return formula_join(parts, reg->part_count);
}

/* It takes place unless the bit `is_skipped` is set. */
static void write_register(Expected *expected, const Register *reg,
                           const Formula *value, const Formula *is_skipped)
{
    unsigned at = 0;

    FOR_EACH (const RegisterPart, part, reg->parts, reg->part_count) {
        const Formula *old = final_register(expected, part->file, part->number);
        const Formula *new = formula_extract(value, at, part->bits);

        at += part->bits;
        if (part->file->is_sticky) {
            new = formula_binary(FORMULA_OR, old, new);
        }
        if (part->first_bit) {
            new = formula_concat(formula_extract(old, 0, part->first_bit), new);
        }
        if (new->bits < old->bits) {
            new = formula_concat(
                new, formula_extract(old, new->bits, old->bits - new->bits));
        }
        new = formula_ite(is_skipped, old, new);
        if (new != old) {
            g_hash_table_insert(
                expected->results,
                GSIZE_TO_POINTER(key_of(part->file, part->number, 0)),
                (void *)new);
        }
    }
}

static const Formula *read_file(const Expected *expected,
                                const RegisterFile *file)
{
    const Formula *registers[MAX_INDEXED_REGISTERS];

    for (unsigned n = 0; n < file->count; n++) {
        registers[n] = formula_resize(final_register(expected, file, n),
                                      8 * file_stride(file), false);
    }
    return formula_join(registers, file->count);
}

static void write_results(Expected *expected, const Instruction *instruction,
                          const Meaning *meaning, const Formula *is_skipped)
{
    const Form *form = instruction->form;

    FOR_STORAGES (storage, form) {
        const RegisterFile *file = storage->file;

        for (unsigned n = 0; storage->kind == STORAGE_FILE && n < file->count;
             n++) {
            write_register(expected, &file->registers[n],
                           formula_extract(meaning->files[file->index],
                                           8 * n * file_stride(file),
                                           file->type->bits),
                           is_skipped);
        }
    }
    for (unsigned i = form->operand_count; i--;) {
        const Operand *operand = form->operands[i];

        if (operand->file && operand->direction & DIRECTION_OUT) {
            write_register(expected, instruction_register(instruction, operand),
                           meaning->values[i], is_skipped);
        }
    }
}

static const char *find_obstacle(const Form *form)
{
    static const struct {
        unsigned effects;
        const char *reason;
    } obstacles[] = {
        { EFFECT_FLOAT, "it uses floating point" },
        { EFFECT_LOAD | EFFECT_STORE, "it accesses memory" },
        { EFFECT_SCALABLE, "it has scalable registers or loops" },
    };

    FOR_TABLE (obstacle, obstacles) {
        if (form->effects & obstacle->effects) {
            return obstacle->reason;
        }
    }
    FOR_STORAGES (storage, form) {
        if (storage->kind == STORAGE_FILE &&
            (storage->file->type->kind != TYPE_INT ||
             storage->file->count > MAX_INDEXED_REGISTERS)) {
            return "it indexes a large register file at run time";
        }
    }
    return NULL;
}

/*
 * Runs a form or a hook on the registers as they now are. `meaning` comes with
 * all that is common to them, and leaves with the jump.
 */
static const char *run_one(Expected *expected, const Instruction *instruction,
                           Meaning *meaning, const Formula *is_skipped)
{
    const Form *form = instruction->form;
    const char *obstacle = find_obstacle(form);

    if (obstacle) {
        return obstacle;
    }
    meaning->form = form;
    FOR_OPERANDS (operand, form) {
        meaning->fields[operand->index] =
            formula_constant(expected->terms, range_bits(operand->field_range),
                             instruction_field(instruction, operand));
        meaning->values[operand->index] =
            operand->file
                ? read_register(expected,
                                instruction_register(instruction, operand),
                                operand->type->bits)
                : NULL;
    }
    FOR_STORAGES (storage, form) {
        if (storage->kind == STORAGE_FILE) {
            meaning->files[storage->file->index] =
                read_file(expected, storage->file);
        }
    }
    obstacle = meaning_run(meaning);
    if (obstacle) {
        return obstacle;
    }
    write_results(expected, instruction, meaning, is_skipped);
    return !formula_is(meaning->faults, 0) ? "it may raise an exception"
           : !formula_is(meaning->jumps, 0) &&
                   form != expected->isa->hooks[HOOK_BEFORE]
               ? "it may jump"
               : NULL;
}

static const char *run_hook(Expected *expected, Hook hook, Meaning *meaning)
{
    const Instruction instruction = { expected->isa->hooks[hook],
                                      .modes = expected->instruction->modes };

    meaning->jumps = formula_constant(expected->terms, 1, 0);
    return instruction.form
               ? run_one(expected, &instruction, meaning, meaning->jumps)
               : NULL;
}

const char *expected_run(Arena *arena, Expected *expected, uint64_t pc)
{
    const Isa *isa = expected->isa;
    const Formula **modes = ARENA_NEW(arena, const Formula *, isa->modes.count);
    const Formula *start =
        formula_constant(expected->terms, isa->address_bits, pc);
    Meaning meaning = { .terms = expected->terms,
                        .isa = isa,
                        .modes = modes,
                        .pc = start,
                        .files = ARENA_NEW(arena, const Formula *,
                                           isa->file_count) };
    const char *obstacle;

    expected->results = arena_table(arena);
    FOR_MODES (mode, isa) {
        modes[mode->index] = formula_resize(
            formula_constant(expected->terms, 64, mode_value(expected, mode)),
            mode->type->bits, false);
    }
    obstacle = run_hook(expected, HOOK_BEFORE, &meaning);
    if (obstacle) {
        return obstacle;
    }
    meaning.pc = start;
    obstacle =
        run_one(expected, expected->instruction, &meaning, meaning.jumps);
    /* It has not jumped, which is what `jumped` reads as by itself. */
    return obstacle ? obstacle : run_hook(expected, HOOK_AFTER, &meaning);
}
