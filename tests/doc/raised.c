/*
 * raised PRELUDE FILE JSON: runs each floating-point form on random registers
 * and modes. Fails if one sets a flag that JSON, which holds the exported forms
 * by name, does not give it.
 */
#include "compiler/harness/image.h"
#include "compiler/harness/program.h"
#include "compiler/harness/usage.h"
#include "compiler/harness/values.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#define CASES 100

static void fill_register(const Isa *isa, Machine *machine, const Form *form,
                          const RegisterFile *file, unsigned number,
                          GRand *rand)
{
    uint8_t value[MAX_REGISTER_BYTES];

    fill_lanes(rand, random_theme(rand, usage_of(isa, form).lane_widths, true),
               value, type_bytes(file->type));
    if (file->type->bits < 8) {
        value[0] = (uint8_t)random_below(rand, 1U << file->type->bits);
    }
    machine_write(machine, file, number, value);
}

static bool is_lone_integer(const RegisterFile *file)
{
    return file->is_single && !file->is_alias && file->type->kind == TYPE_INT;
}

static uint64_t value_of(const Machine *machine, const RegisterFile *file)
{
    uint64_t value = 0;

    if (is_lone_integer(file)) {
        machine_read(machine, file, 0, (uint8_t *)&value);
    }
    return value;
}

static void fill_state(const Isa *isa, Machine *machine,
                       const Instruction *instruction, GRand *rand)
{
    const Form *form = instruction->form;

    for (unsigned i = 0; i < isa->file_count; i++) {
        if (is_lone_integer(isa->files[i])) {
            fill_register(isa, machine, form, isa->files[i], 0, rand);
        }
    }
    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];

        if (operand->file && !operand->is_implicit) {
            fill_register(isa, machine, form, operand->file,
                          (unsigned)instruction->field[i], rand);
        }
    }
    for (unsigned i = 0; i < isa->modes.count; i++) {
        machine_set_mode(machine, isa->modes.items[i], random_below(rand, 2));
    }
}

static uint64_t bits_listed(const json_t *form, const char *flag)
{
    const json_t *flags = json_object_get(form, "flags");
    const char *bits = json_string_value(
        json_object_get(json_object_get(form, "flag_bits"), flag));

    for (size_t i = 0; i < json_array_size(flags); i++) {
        if (g_str_equal(json_string_value(json_array_get(flags, i)), flag)) {
            return bits ? g_ascii_strtoull(bits, NULL, 16) : UINT64_MAX;
        }
    }
    return 0;
}

typedef struct Tally {
    unsigned raised, unlisted;
} Tally;

static void run_case(const Isa *isa, Machine *machine, const Form *form,
                     const json_t *listed, GRand *rand, Tally *tally)
{
    g_autofree uint64_t *before = g_new(uint64_t, isa->file_count);
    Program program = { 0 };

    g_assert_true(program_add_step(&program, form, OPERANDS_PLAIN, rand));
    fill_state(isa, machine, &program.steps[0].instruction, rand);
    for (unsigned i = 0; i < isa->file_count; i++) {
        before[i] = value_of(machine, isa->files[i]);
    }
    machine_run(machine, &program.steps[0].instruction);
    for (unsigned i = 0; i < isa->file_count; i++) {
        const char *name = isa->files[i]->name;
        const uint64_t bits = value_of(machine, isa->files[i]) ^ before[i];

        tally->raised += bits != 0;
        if (bits & ~bits_listed(listed, name)) {
            printf("%s sets 0x%" PRIx64 " in %s\n", form->name, bits, name);
            tally->unlisted++;
        }
    }
}

int main(int argc, char **argv)
{
    g_autoptr(Isa) isa = argc == 4 ? isa_load(argv[2], argv[1]) : NULL;
    json_auto_t *forms = isa ? json_load_file(argv[3], 0, NULL) : NULL;

    if (!forms) {
        return EXIT_FAILURE;
    }
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_autoptr(Machine) machine = machine_new(isa, NULL, NULL);
    Tally tally = { 0 };

    for (unsigned i = 0; i < isa->form_count; i++) {
        const Form *form = isa->forms[i];

        for (unsigned k = 0; k < CASES && form->effects & EFFECT_FLOAT; k++) {
            run_case(isa, machine, form, json_object_get(forms, form->name),
                     rand, &tally);
        }
    }
    return tally.raised && !tally.unlisted ? EXIT_SUCCESS : EXIT_FAILURE;
}
