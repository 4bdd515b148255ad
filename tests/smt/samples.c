/*
 * samples PRELUDE FILE FOLDER N: for one form in N, prints its exported
 * definitions from FOLDER and queries that are unsatisfiable if they give what
 * the interpreter does on random inputs.
 */
#include "compiler/test/image.h"
#include "compiler/test/program.h"
#include "compiler/test/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define CASES 2
#define PC 0x10000

typedef struct Sample {
    const Isa *isa;
    Step step;
    uint64_t word;
    GString *before, *after; /* `(store ...)` tails for the bytes touched */
    unsigned reads, writes;
    GString *arguments;
} Sample;

static void append_byte(GString *text, const Isa *isa, uint64_t address,
                        uint8_t byte)
{
    g_string_append_printf(text, " (_ bv%" PRIu64 " %u) #x%02x)", address,
                           isa->address_bits, byte);
}

static bool read_byte(void *context, uint64_t address, uint8_t *byte)
{
    Sample *sample = context;

    *byte = address * UINT64_C(0x9e3779b97f4a7c15) >> 56;
    append_byte(sample->before, sample->isa, address, *byte);
    sample->reads++;
    return true;
}

static bool write_byte(void *context, uint64_t address, const uint8_t *byte)
{
    Sample *sample = context;

    if (byte) {
        append_byte(sample->after, sample->isa, address, *byte);
        sample->writes++;
    }
    return true;
}

static unsigned number_of(const Sample *sample, const Operand *operand)
{
    return instruction_field(&sample->step.instruction, operand);
}

static void append_operand(GString *text, const Sample *sample,
                           const Machine *machine, const Operand *operand)
{
    uint8_t value[MAX_REGISTER_BYTES];

    machine_read(machine, operand->file, number_of(sample, operand), value);
    g_string_append(text, " #b");
    for (unsigned bit = operand->type->bits; bit--;) {
        g_string_append_c(text, (char)('0' + (value[bit / 8] >> bit % 8 & 1)));
    }
}

static void choose_inputs(Sample *sample, Machine *machine, GRand *rand)
{
    const Form *form = sample->step.instruction.form;
    const Symbols *modes = &sample->isa->modes;
    uint8_t value[MAX_REGISTER_BYTES];

    for (unsigned pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < form->operand_count; i++) {
            const Operand *operand = form->operands[i];
            if (!operand->file || !(operand->direction & DIRECTION_IN)) {
                continue;
            }
            if (pass == 1) {
                append_operand(sample->arguments, sample, machine, operand);
                continue;
            }
            fill_lanes(rand, random_theme(rand, 0, false), value,
                       type_bytes(operand->type));
            value[0] &=
                operand->type->bits < 8 ? (1 << operand->type->bits) - 1 : 0xff;
            machine_write(machine, operand->file, number_of(sample, operand),
                          value);
        }
    }
    for (unsigned i = 0; i < modes->count; i++) {
        unsigned mode = random_below(rand, 2);
        machine_set_mode(machine, modes->items[i], mode);
        g_string_append_printf(sample->arguments, " (_ bv%u %u)", mode,
                               modes->items[i]->type->bits);
    }
    machine_set_pc(machine, PC);
    g_string_append_printf(sample->arguments, " (_ bv%u %u)", PC,
                           sample->isa->address_bits);
}

static void append_memory(GString *text, const Sample *sample, bool is_after)
{
    for (unsigned i = 0; i < sample->reads + is_after * sample->writes; i++) {
        g_string_append(text, " (store");
    }
    g_string_append_printf(text, " m%s%s", sample->before->str,
                           is_after ? sample->after->str : "");
}

static void append_results(GString *claims, const Sample *sample,
                           const Machine *machine)
{
    const Form *form = sample->step.instruction.form;
    const char *arguments = sample->arguments->str;

    g_string_append_printf(claims, " (= (|%s.pc|%s) (_ bv%" PRIu64 " %u))",
                           form->name, arguments, machine_pc(machine),
                           sample->isa->address_bits);
    if (form->effects & EFFECT_STORE) {
        g_string_append_printf(claims, " (= (|%s.memory|%s)", form->name,
                               arguments);
        append_memory(claims, sample, true);
        g_string_append_c(claims, ')');
    }
    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];
        /* A constant register forgets what it is given. */
        if (operand->file && operand->direction & DIRECTION_OUT &&
            step_register(&sample->step, i)->part_count) {
            g_autofree char *name =
                g_strdelimit(g_strdup(operand->name), "[]", '_');
            g_string_append_printf(claims, " (= (|%s.out.%s|%s)", form->name,
                                   name, arguments);
            append_operand(claims, sample, machine, operand);
            g_string_append_c(claims, ')');
        }
    }
}

static void print_case(const Isa *isa, const Form *form, bool has_results,
                       GRand *rand)
{
    static const MachineHooks hooks = { .read = read_byte,
                                        .write = write_byte };
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL),
                       arguments = g_string_new(NULL),
                       claims = g_string_new(NULL);
    Sample sample = { isa, .before = before, .after = after,
                      .arguments = arguments };
    g_autoptr(Machine) machine = machine_new(isa, &hooks, &sample);
    Program program = { 0 };
    Instruction other;

    g_assert_true(program_add_step(&program, form, OPERANDS_PLAIN, rand));
    sample.step = program.steps[0];
    instruction_encode(&sample.step.instruction, &sample.word);
    uint64_t near =
        sample.word ^ UINT64_C(1) << random_below(rand, form->encoding.bits);
    g_string_printf(arguments, " (_ bv%" PRIu64 " %u)", sample.word,
                    form->encoding.bits);
    g_string_printf(
        claims, "(|%s.matches|%s) (= (|%s.matches| (_ bv%" PRIu64 " %u)) %s)",
        form->name, arguments->str, form->name, near, form->encoding.bits,
        instruction_decode_as(&other, form, near) ? "true" : "false");
    if (has_results) {
        choose_inputs(&sample, machine, rand);
        bool faults = machine_run(machine, &sample.step.instruction).kind >
                      OUTCOME_JUMPED;
        if (form->effects & (EFFECT_LOAD | EFFECT_STORE)) {
            append_memory(arguments, &sample, false);
        }
        g_string_append_printf(claims, " (= (|%s.faults|%s) %s)", form->name,
                               arguments->str, faults ? "true" : "false");
        if (!faults) {
            append_results(claims, &sample, machine);
        }
    }
    printf("(push 1)\n(assert (not (and %s)))\n(echo "
           "\"%s\")\n(check-sat)\n(pop 1)\n",
           claims->str, form->name);
}

int main(int argc, char **argv)
{
    uint64_t stride = 0;
    g_autoptr(Isa) isa = argc == 5 ? isa_load(argv[2], argv[1]) : NULL;
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);

    if (!isa || !parse_number(argv[4], &stride) || !stride) {
        return EXIT_FAILURE;
    }
    printf("(set-logic QF_ABV)\n"
           "(declare-const m (Array (_ BitVec %u) (_ BitVec 8)))\n",
           isa->address_bits);
    for (uint64_t i = 0; i < isa->form_count; i += stride) {
        const Form *form = isa->forms[i];
        g_autofree char *path =
            g_strdup_printf("%s/form-%s.smt2", argv[3], form->name);
        g_autofree char *text = NULL;

        if (!g_file_get_contents(path, &text, NULL, NULL)) {
            return EXIT_FAILURE;
        }
        printf("(push 1)\n%s", text);
        for (unsigned j = 0; j < CASES; j++) {
            print_case(isa, form, !strstr(text, "No results are defined"),
                       rand);
        }
        puts("(pop 1)");
    }
    return EXIT_SUCCESS;
}
