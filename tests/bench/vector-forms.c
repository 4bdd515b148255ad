/*
 * Usage: vector-forms DESCRIPTION
 * Prints timing loops for each of RISC-V's vector forms, in the macros of
 * guest/forms.S: with all elements on, with a mask, and with a shorter vl.
 */
#include "lang/model/model.h"
#include "lang/interpret/interpret.h"
#include "compiler/support/query.h"

#include <stdio.h>

enum {
    /* Results fill this many registers, so that none is dead. */
    RESULTS = 8,
    /* What guest/forms-rvv.S keeps in the integer registers. */
    BASE = 11,
    STRIDE = 12,
    RESULT = 28,
    SCALAR_RESULTS = 4,
    /* The element sizes of a group of one register, as `vtype` has them. */
    E8 = 0,
    E16 = 8,
    E32 = 16,
    E64 = 24,
    TWO_REGISTERS = 1,
};

static bool read_zero(void *context G_GNUC_UNUSED,
                      uint64_t address G_GNUC_UNUSED, uint8_t *byte)
{
    *byte = 0;
    return true;
}

static bool write_nothing(void *context G_GNUC_UNUSED,
                          uint64_t address G_GNUC_UNUSED,
                          const uint8_t *byte G_GNUC_UNUSED)
{
    return true;
}

static void set_register(Machine *machine, const Isa *isa, const char *name,
                         uint64_t value)
{
    FOR_FILES (file, isa) {
        if (g_str_equal(file->name, name)) {
            machine_write(machine, file, 0, (const uint8_t *)&value);
        }
    }
}

/* v8 is the result, and v16 and v24 are the inputs. False if it can have no
 * mask. */
static bool place(Instruction *instruction, bool is_masked)
{
    const Form *form = instruction->form;
    const bool has_address = form->effects & (EFFECT_LOAD | EFFECT_STORE);
    int64_t next_input = 16, next_integer = has_address ? BASE : STRIDE;
    bool has_mask = false;

    FOR_OPERANDS (operand, form) {
        int64_t *field = &instruction->field[operand->index];
        const bool is_result = operand->direction & DIRECTION_OUT;

        if (operand->is_implicit) {
            *field = operand->bias;
        } else if (!operand->file) {
            has_mask |= g_str_equal(operand->name, "vm");
            *field = !(is_masked && g_str_equal(operand->name, "vm"));
        } else if (!operand->type->length) {
            *field = is_result ? RESULT : next_integer++;
        } else if (is_result || (has_address && operand->index == 0)) {
            *field = 8;
        } else {
            *field = has_address ? 24 : next_input;
            next_input += 8;
        }
    }
    return has_mask || !is_masked;
}

/* The first `vtype` under which it is legal, or -1. */
static int find_type(const Isa *isa, const Instruction *instruction,
                     unsigned *result_size)
{
    static const int types[] = {
        E32, E16, E8, E64, E32 | TWO_REGISTERS, E64 | TWO_REGISTERS
    };
    static const MachineHooks hooks = { .read = read_zero,
                                        .write = write_nothing };

    FOR_TABLE (type, types) {
        g_autoptr(Machine) machine = machine_new(isa, &hooks, NULL);
        Instruction typed = *instruction;

        set_register(machine, isa, "VTYPE", (uint64_t)*type);
        set_register(machine, isa, "VL", 1024);
        machine_restore(machine);
        typed.modes = machine_modes(machine);
        *result_size = instruction_group_size(&typed, typed.form->operands[0]);
        if (machine_run(machine, instruction).kind == OUTCOME_DONE) {
            return *type;
        }
    }
    return -1;
}

static void print_loop(const Isa *isa, const Form *form, const char *suffix,
                       bool is_masked, bool is_partial)
{
    Instruction instruction = { .form = form };
    Word word = 0;

    if (!place(&instruction, is_masked) ||
        !instruction_encode(&instruction, &word)) {
        return;
    }
    unsigned size = 1;
    const int type = find_type(isa, &instruction, &size);
    const unsigned step = 1U << g_bit_storage(2 * size - 1) >> 1;
    const unsigned copies =
        form->operands[0]->type->length ? RESULTS / step : SCALAR_RESULTS;
    const char *inputs = form->effects & EFFECT_FLOAT ? "floats"
                         : form->effects & (EFFECT_LOAD | EFFECT_STORE)
                             ? "offsets64"
                             : "integers";

    if (type < 0) {
        g_error("no vtype suits %s", form->name);
    }
    /* Those with no mask include all that need whole blocks or ignore vl. */
    if (is_partial && !place(&(Instruction){ .form = form }, true)) {
        return;
    }
    printf(".set VTYPE, %d\n.set LEFT_OUT, %d\nbegin_form %s%s, %s // %s %u\n",
           type, is_partial, form->name, suffix, inputs,
           form->effects & (EFFECT_LOAD | EFFECT_STORE) ? "memory"
           : form->effects & EFFECT_FLOAT               ? "float"
                                                        : "integer",
           copies);
    for (unsigned i = 0; i < copies; i++, instruction.field[0] += step) {
        instruction_encode(&instruction, &word);
        printf(".insn %#x\n", (unsigned)word);
    }
    printf("end_form %s%s\n", form->name, suffix);
}

int main(int argc, char **argv)
{
    g_autoptr(Isa) isa =
        argc == 2 ? isa_load(argv[1], TINSEL_LIBDIR "/prelude.isa") : NULL;

    if (!isa) {
        return 1;
    }
    FOR_FORMS (form, isa) {
        if (form->effects & EFFECT_SCALABLE) {
            print_loop(isa, form, "", false, false);
            print_loop(isa, form, "_masked", true, false);
            print_loop(isa, form, "_partial", false, true);
        }
    }
    return 0;
}
