/*
 * Some forms cannot run alone, such as one that reads another's result. A
 * [packet] group of guest.ini gives them company. This reads those groups as
 * rules, and builds packets from them.
 */
#include "compiler/harness/program.h"

#include "compiler/harness/values.h"

#define MAX_FIELD_RULES 8

/* Sets the field `to` to `value`, or copies or forwards `from` to it. */
typedef struct FieldRule {
    Port to, from;
    bool is_copy;
    uint64_t value;
} FieldRule;

typedef struct PacketRule {
    const Isa *isa;
    const Form *subject; /* the form that needs the packet */
    Program pattern;     /* complete but for its fields and forwards */
    FieldRule fields[MAX_FIELD_RULES], forwards[MAX_FORWARDS];
    unsigned field_count, forward_count;
} PacketRule;

/* Reads the `STEP.` of `STEP.NAME` and gives the name, or NULL. */
static const char *read_step(const PacketRule *rule, const char *text,
                             uint8_t *step)
{
    *step = text[0] - '1';
    return *step < rule->pattern.step_count && text[1] == '.' ? text + 2 : NULL;
}

/* An implicit operand goes by its register's name in assembly. */
static bool read_port(const PacketRule *rule, const char *text, Port *port)
{
    const char *name = text ? read_step(rule, text, &port->step) : NULL;
    if (!name) {
        return false;
    }
    const Step *step = &rule->pattern.steps[port->step];

    FOR_OPERANDS (operand, step->instruction.form) {
        if (g_str_equal(name, operand->is_implicit
                                  ? step_register(step, operand->index)->name
                                  : operand->name)) {
            port->operand = operand->index;
            return true;
        }
    }
    return false;
}

static const Operand *port_operand(const PacketRule *rule, Port port)
{
    return rule->pattern.steps[port.step]
        .instruction.form->operands[port.operand];
}

static bool read_word(PacketRule *rule, const char *text)
{
    const Form *form =
        g_str_equal(text, "*") ? rule->subject : form_named(rule->isa, text);
    Program *pattern = &rule->pattern;

    if (!form || pattern->step_count == MAX_STEPS) {
        return false;
    }
    if (pattern->step_count) {
        pattern->steps[pattern->step_count - 1].joins_next = true;
    }
    pattern->steps[pattern->step_count++].instruction.form = form;
    return true;
}

static bool read_field(PacketRule *rule, const char *text)
{
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (rule->field_count == MAX_FIELD_RULES || g_strv_length(sides) != 2) {
        return false;
    }
    FieldRule *field = &rule->fields[rule->field_count++];
    field->is_copy = !parse_number(sides[1], &field->value);
    return read_port(rule, sides[0], &field->to) &&
           (!field->is_copy || read_port(rule, sides[1], &field->from));
}

static bool read_forward(PacketRule *rule, const char *text)
{
    g_auto(GStrv) sides = g_strsplit(text, ">", 2);
    Port from, to;
    if (rule->forward_count == MAX_FORWARDS ||
        !read_port(rule, sides[0], &from) || !read_port(rule, sides[1], &to)) {
        return false;
    }
    const Operand *source = port_operand(rule, from);
    const Operand *sink = port_operand(rule, to);
    rule->forwards[rule->forward_count++] =
        (FieldRule){ .to = to, .from = from };
    return from.step < to.step && source->file && sink->file &&
           source->type->bits == sink->type->bits;
}

static bool read_mode(PacketRule *rule, const char *text)
{
    uint8_t step;
    const char *name = read_step(rule, text, &step);

    for (unsigned i = 0;
         name && i < MIN(rule->isa->modes.count, MAX_HIDDEN_MODES); i++) {
        if (g_str_equal(name, rule->isa->modes.items[i]->name)) {
            rule->pattern.steps[step].hidden_modes |= 1U << i;
            return true;
        }
    }
    return false;
}

static void read_rule(Target *target, const char *group, PacketRule *rule)
{
    static const struct {
        const char *key;
        bool (*read)(PacketRule *rule, const char *text);
    } lists[] = {
        { "words", read_word },
        { "fields", read_field },
        { "forward", read_forward },
        { "modes", read_mode },
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_auto(GStrv) items = g_key_file_get_string_list(
            target->settings, group, lists[i].key, NULL, NULL);
        for (char **item = items; item && *item; item++) {
            target_check(target, lists[i].read(rule, *item),
                         "[%s] %s: '%s' does not fit %s", group, lists[i].key,
                         *item, rule->subject->name);
        }
    }
    if (rule->pattern.step_count > 1 &&
        g_key_file_get_boolean(target->settings, group, "swap", NULL)) {
        rule->pattern.steps[0].moves = 1;
        rule->pattern.steps[1].moves = -1;
    }
    target_check(target, rule->pattern.step_count, "[%s] has no words", group);
}

void packet_rule_read(Target *target, const char *group)
{
    const Isa *isa = target->isa;
    g_auto(GStrv) patterns = g_key_file_get_string_list(target->settings, group,
                                                        "forms", NULL, NULL);

    FOR_FORMS (form, isa) {
        if (matches_any(patterns, form->name)) {
            PacketRule *rule = ARENA_MAKE(target->arena, PacketRule, .isa = isa,
                                          .subject = form);
            g_ptr_array_add(target->packet_rules, rule);
            read_rule(target, group, rule);
        }
    }
}

/* Any of the form's rules; the first if `rand` is NULL. */
static const PacketRule *find_rule(const Target *target, const Form *form,
                                   GRand *rand)
{
    const PacketRule *found = NULL;
    unsigned seen = 0;

    FOR_LIST (const PacketRule, rule, target->packet_rules) {
        if (rule->subject == form && (rand ? one_in(rand, ++seen) : !found)) {
            found = rule;
        }
    }
    return found;
}

bool packet_rule_exists(const Target *target, const Form *form)
{
    return find_rule(target, form, NULL) != NULL;
}

bool packet_add(Program *program, const Target *target, const Form *form,
                OperandStyle style, GRand *rand)
{
    const PacketRule *rule = find_rule(target, form, rand);
    unsigned first = program->step_count;
    Step *steps = &program->steps[first];

    for (unsigned i = 0; i < rule->pattern.step_count; i++) {
        Step step = rule->pattern.steps[i];
        if (!program_add_step(program, step.instruction.form, style, rand)) {
            return false;
        }
        step.instruction = steps[i].instruction;
        step.ignored_bits = steps[i].ignored_bits;
        steps[i] = step;
    }
    FOR_EACH (const FieldRule, field, rule->fields, rule->field_count) {
        const Port from = field->from, to = field->to;
        steps[to.step].instruction.field[to.operand] =
            field->is_copy ? steps[from.step].instruction.field[from.operand]
                           : (int64_t)field->value;
    }
    for (unsigned i = 0; i < rule->forward_count; i++) {
        const Port from = rule->forwards[i].from, to = rule->forwards[i].to;
        const RegisterFile *file = port_operand(rule, to)->file;
        Step *reader = &steps[to.step];
        reader->forwards[reader->forward_count++] = (Forward){
            .source = { first + from.step, from.operand },
            .file = file,
            .number = step_register(reader, to.operand) - file->registers,
        };
    }
    return true;
}
