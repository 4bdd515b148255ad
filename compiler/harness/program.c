/* Chooses operands, and turns programs into code and text. */
#include "compiler/harness/program.h"

#include "compiler/harness/values.h"

#include <inttypes.h>
#include <string.h>

#define MAX_TRIES 2000

const Register *step_register(const Step *step, unsigned operand)
{
    const Operand *declared = step->instruction.form->operands[operand];
    return declared->file ? instruction_register(&step->instruction, declared)
                          : NULL;
}

void program_set_modes(Program *program, const Isa *isa, const int64_t *modes)
{
    for (unsigned i = 0; i < program->step_count; i++) {
        program->steps[i].instruction.modes =
            modes ? modes + (size_t)i * isa->modes.count : NULL;
    }
}

const Operand *step_operand_with(const Step *step, Direction direction,
                                 const RegisterFile *file, unsigned number)
{
    FOR_OPERANDS (operand, step->instruction.form) {
        const Register *reg = step_register(step, operand->index);

        for (unsigned k = 0; reg && k < reg->part_count; k++) {
            if (operand->direction & direction && reg->parts[k].file == file &&
                reg->parts[k].number == number) {
                return operand;
            }
        }
    }
    return NULL;
}

static void try_field(Instruction *instruction, unsigned operand, int64_t field)
{
    Instruction changed = *instruction;
    Word word;

    changed.field[operand] = field;
    if (instruction_encode(&changed, &word)) {
        *instruction = changed;
    }
}

/*
 * Moves an operand onto any register that overlaps `goal`, if it can. With
 * `wants_constant` it moves it onto a constant register.
 */
static void try_registers(Step *step, unsigned operand, const Register *goal,
                          bool wants_constant, GRand *rand)
{
    const RegisterFile *file = step->instruction.form->operands[operand]->file;

    for (unsigned number = 0, seen = 0; number < file->count; number++) {
        const Register *reg = &file->registers[number];

        if ((wants_constant
                 ? !reg->part_count
                 : registers_overlap(reg, goal, OVERLAP_IN_REGISTER)) &&
            one_in(rand, ++seen)) {
            try_field(&step->instruction, operand, number);
        }
    }
}

/* That of any operand of any step. NULL if it draws an immediate, or none. */
static const Register *draw_register(const Program *program, GRand *rand)
{
    const Step *step = &program->steps[random_below(rand, program->step_count)];
    const unsigned count = step->instruction.form->operand_count;

    return count ? step_register(step, random_below(rand, count)) : NULL;
}

/* The immediates that are indices of registers. */
static OperandSet index_fields(const Form *form)
{
    OperandSet fields = 0;

    FOR_OPERANDS (operand, form) {
        fields |= operand->is_implicit ? fields_read_by(operand->number) : 0;
    }
    return fields;
}

/* Favours the ends of ranges, overlapping registers and constant registers. */
static void make_awkward(Program *program, GRand *rand)
{
    Step *step = &program->steps[program->step_count - 1];
    const Form *form = step->instruction.form;
    bool overlaps = program->step_count > 1 || one_in(rand, 2);

    step->ignored_bits = word_random(rand, MAX(form->encoding.bits, 64)) &
                         form->encoding.ignored;
    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];
        if (operand->is_implicit) {
            continue;
        }
        if (one_in(rand, operand->file ? 8 : 4)) {
            Range range = operand->field_range;
            Int end = one_in(rand, 2) ? range.lo : range.hi;
            try_field(&step->instruction, i, (int64_t)int_bits(end, 0));
        } else if (operand->file && overlaps) {
            try_registers(step, i, draw_register(program, rand), false, rand);
        } else if (overlaps && index_fields(form) & OPERAND_BIT(i)) {
            try_field(
                &step->instruction, i,
                instruction_field(
                    &step->instruction,
                    form->operands[random_below(rand, form->operand_count)]));
        }
        /* A constant register often stands for another addressing mode. */
        if (operand->file && one_in(rand, 5)) {
            try_registers(step, i, NULL, true, rand);
        }
    }
}

static bool has_distinct_registers(const Step *step)
{
    for (unsigned i = 0; i < step->instruction.form->operand_count; i++) {
        for (unsigned j = 0; j < i; j++) {
            if (registers_overlap(step_register(step, i),
                                  step_register(step, j), OVERLAP_IN_BITS)) {
                return false;
            }
        }
    }
    return true;
}

bool program_add_step(Program *program, const Form *form, OperandStyle style,
                      GRand *rand)
{
    const Encoding *encoding = &form->encoding;
    if (program->step_count == MAX_STEPS) {
        return false;
    }
    Step *step = &program->steps[program->step_count];

    *step = (Step){ .instruction.modes = encoding->some_modes };
    for (unsigned try = 0; try < MAX_TRIES; try++) {
        const Word word =
            encoding_fill(encoding, word_random(rand, encoding->bits));

        if (!instruction_decode_as(&step->instruction, form, word)) {
            continue;
        }
        /* Some forms name one register twice whatever their fields. */
        if (style == OPERANDS_PLAIN && try < MAX_TRIES / 2 &&
            !has_distinct_registers(step)) {
            continue;
        }
        program->step_count++;
        if (style == OPERANDS_AWKWARD) {
            make_awkward(program, rand);
        }
        return true;
    }
    return false;
}

/* Whether it exists only inside a packet. */
static bool is_hidden(const Target *target, const Register *reg)
{
    const Region *region = reg && reg->part_count
                               ? target->file_regions[reg->parts->file->index]
                               : NULL;

    return region && region->is_hidden && !region->is_lasting;
}

/* Whether the state block has room for it. A file may be longer than that. */
static bool is_reachable(const Target *target, const Register *reg)
{
    for (unsigned i = 0; reg && i < reg->part_count; i++) {
        const Region *region = target->file_regions[reg->parts[i].file->index];
        if (!region->is_hidden && reg->parts[i].number >= region->count) {
            return false;
        }
    }
    return true;
}

/* Adds the step's results to those of its packet; false if two overlap. */
static bool claim_results(const Target *target, const Step *step,
                          const Register **results, unsigned *count)
{
    const Form *form = step->instruction.form;

    FOR_OPERANDS (operand, form) {
        const Register *reg = step_register(step, operand->index);
        if (!reg || !(operand->direction & DIRECTION_OUT) ||
            is_hidden(target, reg)) {
            continue;
        }
        for (unsigned j = 0; j < *count; j++) {
            if (registers_overlap(reg, results[j], OVERLAP_IN_BITS)) {
                return false;
            }
        }
        results[(*count)++] = reg;
    }
    return true;
}

bool program_is_legal(const Program *program, const Target *target)
{
    const Register *results[MAX_STEPS * MAX_OPERANDS];
    unsigned result_count = 0, bytes = 0;

    FOR_STEPS (step, program) {
        const Form *form = step->instruction.form;
        Word word;

        if (!instruction_encode(&step->instruction, &word) ||
            (target->has_distinct_results &&
             !claim_results(target, step, results, &result_count))) {
            return false;
        }
        for (unsigned j = 0; j < form->operand_count; j++) {
            if (!is_reachable(target, step_register(step, j))) {
                return false;
            }
        }
        result_count = step->joins_next ? result_count : 0;
        bytes += form->encoding.bits / 8;
    }
    return bytes <= MAX_PROGRAM_BYTES;
}

const char *form_skip_reason(const Target *target, const Form *form)
{
    g_auto(GStrv) never = g_key_file_get_string_list(target->settings, "guest",
                                                     "never", NULL, NULL);
    bool reads_hidden = false;

    if (matches_any(never, form->name)) {
        return "guest.ini says never to run it";
    }
    FOR_MODES (mode, target->isa) {
        if (form->encoding.some_modes &&
            form->encoding.some_modes[mode->index] &&
            !target->mode_regions[mode->index]->is_present &&
            !packet_rule_exists(target, form)) {
            return "its 'when' needs a mode that tests cannot set";
        }
    }
    FOR_OPERANDS (operand, form) {
        reads_hidden |= operand->file && operand->direction & DIRECTION_IN &&
                        is_hidden(target, operand->file->registers);
    }
    /* Only another instruction of a packet can give it such an operand. */
    return reads_hidden && !packet_rule_exists(target, form)
               ? "guest.ini has no packet for it"
               : NULL;
}

bool program_add_form(Program *program, const Target *target, const Form *form,
                      OperandStyle style, GRand *rand)
{
    unsigned old_count = program->step_count;
    bool needs_packet = packet_rule_exists(target, form);

    for (unsigned try = 0; try < MAX_TRIES / 10; try++) {
        if ((needs_packet ? packet_add(program, target, form, style, rand)
                          : program_add_step(program, form, style, rand)) &&
            program_is_legal(program, target)) {
            return true;
        }
        program->step_count = old_count;
    }
    return false;
}

/* The word at this place in memory. Sets `encoding` to that of its form. */
static Word word_at(const Program *program, const Target *target,
                    unsigned place, const Encoding **encoding)
{
    const Step *step = program->steps;
    Word word = 0;

    while (step - program->steps + step->moves != place) {
        step++;
    }
    *encoding = &step->instruction.form->encoding;
    instruction_encode(&step->instruction, &word);
    word |= step->ignored_bits;
    return program->steps[place].joins_next
               ? (word & ~(Word)target->join_mask) | target->join_bits
               : word;
}

unsigned variant_encode(const Variant *variant, Word word, unsigned bits,
                        uint8_t *code)
{
    FOR_EACH (const Recoding, recoding, variant->recodings,
              variant->recoding_count) {
        if ((word & recoding->mask) == recoding->from) {
            word = (word & ~(Word)recoding->mask) | recoding->to;
            break;
        }
    }
    unsigned bytes = bits / 8;
    unsigned unit = variant->unit_bytes ? variant->unit_bytes : bytes;
    for (unsigned i = unit; i <= bytes; i += unit) {
        memcpy(code + i - unit, (uint8_t *)&word + bytes - i, unit);
    }
    return bytes;
}

unsigned program_encode(const Program *program, const Target *target,
                        uint8_t *code)
{
    unsigned bytes = 0;

    for (unsigned i = 0; i < program->step_count; i++) {
        const Encoding *encoding = NULL;
        const Word word = word_at(program, target, i, &encoding);

        bytes += variant_encode(&target->variants[program->variant], word,
                                encoding->bits, code + bytes);
    }
    return bytes;
}

void program_print_words(const Program *program, const Target *target,
                         GString *text)
{
    for (unsigned i = 0; i < program->step_count; i++) {
        const Encoding *encoding = NULL;
        const Word word = word_at(program, target, i, &encoding);

        g_string_append_printf(
            text, "%s%s", i ? " " : "",
            word_text(word_as_written(encoding, word), encoding->bits).digits);
    }
}

void program_print(const Program *program, GString *text)
{
    bool is_inside = false;

    for (unsigned i = 0; i < program->step_count; i++) {
        const Step *step = &program->steps[i];
        g_string_append(text, i ? "; " : "");
        g_string_append(text, step->joins_next && !is_inside ? "{ " : "");
        instruction_print(&step->instruction, text);
        g_string_append(text, !step->joins_next && is_inside ? " }" : "");
        is_inside = step->joins_next;
    }
}
