/* Matches cases and words against the differences. */
#include "compiler/test/differences.h"

static const Operand *find_operand(const Step *step, const char *name)
{
    const Form *form = step->instruction.form;

    FOR_OPERANDS (operand, form) {
        if (g_str_equal(operand->name, name)) {
            return operand;
        }
    }
    return NULL;
}

static bool has_field(const Step *step, const Bound *field)
{
    const Operand *operand = find_operand(step, field->operand);

    return operand && instruction_field(&step->instruction, operand) ==
                          (int64_t)field->number;
}

/* Whether it is a list that goes on from the last register to the first. */
static bool wraps_round(const Step *step, const char *name)
{
    const Operand *operand = find_operand(step, name);
    const Register *reg = operand ? step_register(step, operand->index) : NULL;

    return reg && reg->part_count > 1 &&
           reg->parts[reg->part_count - 1].number < reg->parts[0].number;
}

static bool covers_word(const Difference *difference, const Step *step)
{
    const char *list = difference->wrapping_operand;

    return (!difference->forms ||
            matches_any(difference->forms, step->instruction.form->name)) &&
           (!difference->field.operand ||
            has_field(step, &difference->field)) &&
           (!list || wraps_round(step, list));
}

static bool reads_from(char *const *producers, const Program *program,
                       const Step *step)
{
    FOR_EACH (const Forward, forward, step->forwards, step->forward_count) {
        const Step *producer = &program->steps[forward->source.step];

        if (matches_any(producers, producer->instruction.form->name) &&
            step_operand_with(step, DIRECTION_IN, forward->file,
                              forward->number)) {
            return true;
        }
    }
    return false;
}

/* Reads the register that the bound names as signed; false if there is none. */
static bool read_operand(const Bound *bound, const Situation *s,
                         const Step *step, int64_t *value)
{
    const Operand *operand = find_operand(step, bound->operand);

    if (!operand || !operand->file) {
        return false;
    }
    *value = as_signed(image_get_integer(s->input, s->target,
                                         step_register(step, operand->index)),
                       MIN(operand->type->bits, 64));
    return true;
}

/* Whether the register, or its high word, holds one of single or double
 * precision. */
static bool holds_nan(const Bound *nan, const Situation *s, const Step *step)
{
    int64_t value = 0;
    const bool exists = read_operand(nan, s, step, &value);

    return exists &&
           (nan->number == 64
                ? (value & INT64_MAX) > INT64_C(0x7ff) << 52
                : MAX(value & INT32_MAX, value >> 32 & INT32_MAX) > 0xff << 23);
}

bool difference_covers_step(const Difference *difference, const Situation *s,
                            const Step *step)
{
    const Bound *below = &difference->below;
    const Bound *unaligned = &difference->unaligned;
    int64_t value;

    return covers_word(difference, step) &&
           (!difference->producers ||
            reads_from(difference->producers, s->program, step)) &&
           (!below->operand || (read_operand(below, s, step, &value) &&
                                value < (int64_t)below->number)) &&
           (!difference->nan.operand || holds_nan(&difference->nan, s, step)) &&
           (!unaligned->operand || (read_operand(unaligned, s, step, &value) &&
                                    (uint64_t)value % unaligned->number != 0));
}

static bool has_controls(const GArray *controls, const Image *input)
{
    FOR_ARRAY (const Control, control, controls) {
        const uint64_t value = image_get_control(input, control->region);

        if (control->is_above ? value <= control->value
                              : value != control->value) {
            return false;
        }
    }
    return true;
}

static bool is_sequence(const Program *program)
{
    unsigned packets = 0;

    for (unsigned i = 0; i < program->step_count; i++) {
        packets += !program->steps[i].joins_next;
    }
    return packets > 1;
}

bool difference_covers(const Difference *difference, const Situation *s)
{
    bool has_step = false;

    if (difference->is_for_refused ||
        (difference->is_for_sequences && !is_sequence(s->program)) ||
        (difference->ending != ENDING_NORMAL &&
         difference->ending != s->ending) ||
        !has_controls(difference->controls, s->input) ||
        !has_controls(difference->results, s->expected)) {
        return false;
    }
    FOR_STEPS (step, s->program) {
        has_step = has_step || difference_covers_step(difference, s, step);
    }
    if (!has_step || !difference->syntax) {
        return has_step;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    program_print(s->program, text);
    return g_regex_match(difference->syntax, text->str, 0, NULL);
}

bool difference_skips_stock(const Difference *difference,
                            const Program *program)
{
    if (!difference) {
        return false;
    }
    if (!difference->ignored && !difference->excuses_faults &&
        !difference->kept) {
        return true;
    }
    /* Nothing spreads after a fault, or from state that the description lacks.
     */
    return is_sequence(program) && difference->ending == ENDING_NORMAL &&
           (difference->ignored || difference->excuses_faults ||
            difference->kept->file);
}

const Difference *differences_find(const Difference *list, const Situation *s)
{
    const Difference *first = NULL;

    for (const Difference *difference = list; difference;
         difference = difference->next) {
        if (!difference_covers(difference, s)) {
            continue;
        }
        if (difference_skips_stock(difference, s->program)) {
            return difference;
        }
        first = first ? first : difference;
    }
    return first;
}

static bool excuses_word_as(const Difference *difference, const Target *target,
                            const Form *form, uint64_t word)
{
    Step step = { 0 };
    bool is_relevant = instruction_decode_as(&step.instruction, form, word)
                           ? difference->ending == ENDING_UNDEFINED &&
                                 !target_has_form(target, form)
                           : difference->is_for_refused;

    instruction_read_fields(&step.instruction, form, word);
    return is_relevant && covers_word(difference, &step);
}

bool differences_excuse_word(const Difference *list, const Target *target,
                             uint64_t word)
{
    FOR_FORMS (form, target->isa) {
        if ((word & form->encoding.mask) != form->encoding.match) {
            continue;
        }
        for (const Difference *difference = list; difference;
             difference = difference->next) {
            if (excuses_word_as(difference, target, form, word)) {
                return true;
            }
        }
    }
    return false;
}
