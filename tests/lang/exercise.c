#include "tests/lang/exercise.h"

#include "lang/interpret/interpret.h"

enum {
    RUNS_PER_FORM = 4
};

/* Often a byte of an edge value. */
static uint8_t random_byte(GRand *random)
{
    static const uint8_t edges[] = { 0, 0, 1, 0x7f, 0x80, 0xff, 0xff };
    uint32_t choice = g_rand_int(random);

    return choice & 0x100 ? edges[choice % G_N_ELEMENTS(edges)]
                          : (uint8_t)choice;
}

static bool read_anything(void *context, uint64_t address, uint8_t *byte)
{
    (void)address;
    *byte = random_byte(context);
    return true;
}

static bool write_nowhere(void *context, uint64_t address, const uint8_t *byte)
{
    (void)context;
    (void)byte;
    return address % 4096 != 0;
}

static void randomise(Machine *machine, const Isa *isa,
                      const Instruction *instruction, GRand *random)
{
    for (unsigned i = 0; i < instruction->form->operand_count; i++) {
        const Operand *operand = instruction->form->operands[i];
        g_autofree uint8_t *bytes = g_malloc(type_bytes(operand->type));

        for (unsigned j = 0; j < type_bytes(operand->type); j++) {
            bytes[j] = random_byte(random);
        }
        if (operand->file) {
            machine_write(machine, operand->file,
                          instruction_number(instruction, operand), bytes);
        }
    }
    for (unsigned i = 0; i < isa->modes.count; i++) {
        const Type *type = isa->modes.items[i]->type;
        const uint64_t noise = g_rand_int(random) >> (32 - type->bits);

        machine_set_mode(machine, isa->modes.items[i],
                         type->is_signed ? as_signed(noise, type->bits)
                                         : (int64_t)noise);
    }
}

unsigned exercise(const Isa *isa, GRand *random)
{
    static const MachineHooks hooks = { read_anything, write_nowhere, NULL };
    g_autoptr(Machine) machine = machine_new(isa, &hooks, random);
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned count = 0;

    machine_verify_ranges(machine);
    for (unsigned i = 0; i < isa->form_count * RUNS_PER_FORM; i++) {
        const Form *form = isa->forms[i / RUNS_PER_FORM];
        const Encoding *encoding = &form->encoding;
        const Word word =
            encoding_fill(encoding, word_random(random, encoding->bits));
        Word again = 0;
        Instruction instruction = { .modes = encoding->some_modes };
        Instruction decoded = instruction;

        if (!instruction_decode_as(&instruction, form, word)) {
            continue;
        }
        g_assert_true(instruction_encode(&instruction, &again));
        g_assert_true(instruction_decode(&decoded, isa,
                                         again << form->encoding.window_bit));
        g_assert_cmpstr(decoded.form->name, ==, form->name);
        g_assert_cmpmem(decoded.field, form->operand_count * sizeof(int64_t),
                        instruction.field,
                        form->operand_count * sizeof(int64_t));
        instruction_print(&instruction, g_string_truncate(text, 0));
        randomise(machine, isa, &instruction, random);
        instruction.modes = machine_modes(machine);
        if (!instruction_encode(&instruction, &again)) {
            FOR_POINTERS (const Symbol, mode, isa->modes.items,
                          isa->modes.count) {
                machine_set_mode(machine, mode,
                                 encoding->some_modes[mode->index]);
            }
        }
        machine_run(machine, &instruction);
        count++;
    }
    return count;
}
