/*
 * Usage: forms DESCRIPTION
 * Prints a timing loop for every form, in the macros of guest/forms.S.
 */
#include "compiler/harness/program.h"

#include <stdio.h>

/* Of the form, in one turn of its loop. */
enum {
    COPIES = 8
};

/* What guest/forms.S keeps in the general registers. */
enum {
    BASE = 0,
    STRIDE = 1,
    FIRST_INPUT = 2,
    FIRST_RESULT = 4,
    END_OF_RESULTS = 12,
};

/* A wide immediate of a memory access gets this value, to stay in the buffer.
 */
enum {
    OFFSET = 16
};

/* Some bits of a storing file, counted through all its registers. */
typedef struct Pool {
    unsigned first, end, next;
} Pool;

typedef struct Loop {
    const Target *target;
    const Form *form;
    unsigned copy;
    unsigned next_input, next_result, next_general;
    const Register *previous_result, *result;
} Loop;

static unsigned position(const RegisterPart *part)
{
    return part->number * part->file->type->bits + part->first_bit;
}

static unsigned end_position(const Register *reg)
{
    const RegisterPart *last = &reg->parts[reg->part_count - 1];
    return position(last) + last->bits;
}

/* Reversed pairs and lists that wrap are rare in real code. */
static bool is_in_pool(const Register *reg, const RegisterFile *file, Pool pool)
{
    for (unsigned i = 1; i < reg->part_count; i++) {
        if (position(&reg->parts[i]) < position(&reg->parts[i - 1])) {
            return false;
        }
    }
    return reg->part_count && reg->parts->file == file &&
           position(reg->parts) >= pool.first && end_position(reg) <= pool.end;
}

static const RegisterFile *storing_file(const Operand *operand)
{
    const Register *reg = operand->file->registers;
    return reg->part_count ? reg->parts->file : reg[1].parts->file;
}

/* Gives an operand the pool's first register from `next` on that encodes. */
static bool take_register(Step *step, const Operand *operand, Pool pool)
{
    Instruction trial = step->instruction;
    unsigned nearest = UINT_MAX;
    Word word;

    for (unsigned number = 0; number < operand->file->count; number++) {
        const Register *reg = &operand->file->registers[number];
        trial.field[operand->index] = number;
        if (is_in_pool(reg, storing_file(operand), pool) &&
            position(reg->parts) - pool.next < nearest &&
            instruction_encode(&trial, &word)) {
            /* Wrapping puts the registers before `next` last. */
            nearest = position(reg->parts) - pool.next;
            step->instruction = trial;
        }
    }
    return nearest != UINT_MAX;
}

static bool take_general(Step *step, const Operand *operand, unsigned first,
                         unsigned end, unsigned turn)
{
    unsigned bits = storing_file(operand)->type->bits;
    unsigned next = first + turn % (end - first);
    return take_register(step, operand,
                         (Pool){ first * bits, end * bits, next * bits });
}

static bool is_memory(const Form *form)
{
    return form->effects & (EFFECT_LOAD | EFFECT_STORE);
}

static bool is_address(const Loop *loop, const Step *step, unsigned operand)
{
    const Form *form = step->instruction.form;
    return loop->target->usages[form->index].address_operands >> operand & 1;
}

static bool place_general(Loop *loop, Step *step, const Operand *operand,
                          bool *has_base)
{
    /* Only a base is both read and written, even if nothing is accessed. */
    if (operand->direction == DIRECTION_INOUT) {
        *has_base = true;
        return take_general(step, operand, BASE, BASE + 1, 0);
    }
    if (!is_memory(step->instruction.form)) {
        return operand->direction & DIRECTION_OUT
                   ? take_general(step, operand, FIRST_RESULT, END_OF_RESULTS,
                                  loop->copy)
                   : take_general(step, operand, FIRST_INPUT, FIRST_RESULT,
                                  loop->next_general++);
    }
    if (!*has_base && is_address(loop, step, operand->index)) {
        *has_base = true;
        return take_general(step, operand, BASE, BASE + 1, 0);
    }
    return take_general(step, operand, STRIDE, STRIDE + 1, 0);
}

/*
 * Inputs come from the lower half of the file, which no loop changes, and
 * results go to the upper half. One input is the result of the copy before,
 * except for floats, which a chain would take out of the normal range.
 */
static bool place_vector(Loop *loop, Step *step, const Operand *operand)
{
    const RegisterFile *file = storing_file(operand);
    unsigned half = file->count * file->type->bits / 2;
    bool is_result = operand->direction & DIRECTION_OUT;

    if (!is_result && loop->previous_result &&
        !(loop->form->effects & EFFECT_FLOAT)) {
        unsigned start = position(loop->previous_result->parts);
        loop->previous_result = NULL;
        start -= start % operand->type->bits;
        if (take_register(step, operand, (Pool){ half, 2 * half, start })) {
            return true;
        }
    }
    unsigned first = is_result ? half : 0;
    unsigned *next = is_result ? &loop->next_result : &loop->next_input;
    if (!take_register(step, operand,
                       (Pool){ first, first + half, first + *next % half })) {
        return false;
    }
    const Register *reg = step_register(step, operand->index);
    *next = end_position(reg);
    loop->result = is_result ? reg : loop->result;
    return true;
}

/* Predicates and modifiers take turns. */
static bool place_other(const Loop *loop, Step *step, const Operand *operand)
{
    const RegisterFile *file = storing_file(operand);
    unsigned bits = file->type->bits;
    unsigned next = (loop->copy + operand->index) % file->count;
    return take_register(step, operand,
                         (Pool){ 0, file->count * bits, next * bits });
}

/* The vectors of a packet stay as its rule has linked them. */
static bool place_operands(Loop *loop, Step *step, bool is_in_packet)
{
    const Form *form = step->instruction.form;
    bool has_base = false, is_placed = true;

    for (unsigned i = 0; is_placed && i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];
        if (operand->is_implicit) {
            continue;
        }
        if (!operand->file) {
            if (is_memory(form) &&
                int_bits(operand->field_range.hi, 0) > OFFSET) {
                step->instruction.field[i] = OFFSET;
            }
        } else if (operand->type->kind == TYPE_BITS) {
            is_placed = is_in_packet || place_vector(loop, step, operand);
        } else if (storing_file(operand)->count >= END_OF_RESULTS) {
            is_placed = place_general(loop, step, operand, &has_base);
        } else {
            is_placed = place_other(loop, step, operand);
        }
    }
    return is_placed;
}

static bool print_copy(Loop *loop, GRand *rand)
{
    Program program = { 0 };
    if (!program_add_form(&program, loop->target, loop->form, OPERANDS_PLAIN,
                          rand)) {
        return false;
    }
    loop->previous_result = loop->result;
    for (unsigned i = 0; i < program.step_count; i++) {
        if (!place_operands(loop, &program.steps[i], program.step_count > 1)) {
            return false;
        }
    }
    if (!program_is_legal(&program, loop->target)) {
        return false;
    }

    uint8_t code[MAX_PROGRAM_BYTES];
    unsigned bytes = program_encode(&program, loop->target, code);
    g_autoptr(GString) text = g_string_new(NULL);
    program_print(&program, text);
    for (unsigned i = 0; i < bytes; i++) {
        printf("%s0x%02x", i ? ", " : "    .byte ", code[i]);
    }
    printf(" // %s\n", text->str);
    return true;
}

/* The table of guest/forms.S from which the vector registers are filled. */
static const char *inputs_for(const Target *target, const Form *form)
{
    const Usage *usage = &target->usages[form->index];

    for (unsigned i = 0; i < form->operand_count; i++) {
        if (usage->address_operands >> i & 1 &&
            form->operands[i]->type->kind == TYPE_BITS) {
            return usage->lane_bits[i] == 16 ? "offsets16" : "offsets32";
        }
    }
    return form->effects & EFFECT_FLOAT ? "floats" : "integers";
}

/* The width of the lanes that a form reads, which decides what is infinite. */
static unsigned input_lane_bits(const Target *target, const Form *form)
{
    const Usage *usage = &target->usages[form->index];

    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];
        if (operand->direction == DIRECTION_IN && operand->file &&
            operand->type->kind == TYPE_BITS && usage->lane_bits[i]) {
            return usage->lane_bits[i];
        }
    }
    return 32;
}

static bool print_loop(const Target *target, const Form *form)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(g_str_hash(form->name));
    Loop loop = { .target = target, .form = form };
    const char *kind = is_memory(form)                ? "memory"
                       : form->effects & EFFECT_FLOAT ? "float"
                                                      : "integer";

    printf("begin_form %s, %s // %s %d\n", form->name, inputs_for(target, form),
           kind, COPIES);
    for (; loop.copy < COPIES; loop.copy++) {
        if (!print_copy(&loop, rand)) {
            report_error(form->at, "found no operands to time %s with",
                         form->name);
            return false;
        }
    }
    printf("end_form %s\n", form->name);
    if (form->effects & EFFECT_FLOAT) {
        printf("special_inputs %s, %u\n", form->name,
               input_lane_bits(target, form));
    }
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("usage: forms DESCRIPTION\n");
        return 2;
    }
    g_autoptr(Isa) isa = isa_load(argv[1], TINSEL_LIBDIR "/prelude.isa");
    if (!isa) {
        return 1;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Target) target = target_load(isa, TINSEL_LIBDIR, NULL, &error);
    if (!target) {
        g_printerr("forms: %s\n", error->message);
        return 1;
    }
    bool is_complete = true;
    for (unsigned i = 0; i < isa->form_count; i++) {
        is_complete &= print_loop(target, isa->forms[i]);
    }
    return is_complete ? 0 : 1;
}
