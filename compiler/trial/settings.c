/* The NAME=VALUE arguments of `tinsel run`. */
#include "compiler/support/invocation.h"
#include "compiler/support/query.h"
#include "compiler/trial/trial.h"
#include "lang/model/bytes.h"
#include "lang/interpret/float-text.h"
#include "lang/syntax/source.h"

#include <string.h>

/* NAME=VALUES or NAME.VIEW=VALUES */
typedef struct Setting {
    const char *whole, *name, *view, *values;
} Setting;

G_GNUC_PRINTF(3, 4)
static bool refuse(Trial *s, const Setting *setting, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    command_bad_input("%s: %s", setting->whole,
                      arena_vprintf(s->arena, format, arguments));
    va_end(arguments);
    return false;
}

/* A number as the language writes one, with a sign if need be; or NULL. */
static Int parse_number(Trial *s, const char *text)
{
    bool is_negative = *text == '-';

    if (*text == '-' || *text == '+') {
        text++;
    }
    Int number = int_parse(s->arena, text);
    return number && is_negative
               ? op_evaluate(s->arena, OP_SUB, int_of(s->arena, 0), number)
               : number;
}

/* A value may be written signed or unsigned, whatever its type. */
static Int parse_bits(Trial *s, const Setting *setting, const char *text,
                      unsigned bits)
{
    Int number = parse_number(s, text);

    if (!number) {
        refuse(s, setting, "'%s' is not a number", text);
    } else if (!range_fits((Range){ number, number }, bits,
                           mpz_sgn(number) < 0)) {
        refuse(s, setting, "%s does not fit %u bit%s", text, bits,
               bits == 1 ? "" : "s");
        number = NULL;
    }
    return number;
}

static bool parse_within(Trial *s, const Setting *setting, Range range,
                         int64_t *value)
{
    Int number = parse_number(s, setting->values);

    if (!number ||
        !range_intersect(range, (Range){ number, number }, &(Range){ 0 })) {
        return refuse(s, setting, "expected a number from %s to %s",
                      int_text(s->arena, range.lo),
                      int_text(s->arena, range.hi));
    }
    *value = (int64_t)int_bits(number, 0);
    return true;
}

/* The type of a setting's lanes. After an error it has 0 bits. */
static Type view_type(Trial *s, const Setting *setting, unsigned whole)
{
    Suggestion suggestion = { .wanted = setting->view };
    Type plain = { 0 };

    if (!setting->view) {
        return (Type){ .bits = whole };
    }
    const Type *declared = g_hash_table_lookup(s->types, setting->view);

    if (declared || type_parse(setting->view, &plain)) {
        return declared ? *declared : plain;
    }
    for (unsigned i = 0; i < s->isa->type_count; i++) {
        suggestion_offer(&suggestion, s->isa->types[i]->name);
    }
    refuse(s, setting, "there is no type '%s'%s", setting->view,
           suggestion_text(&suggestion, s->arena));
    return plain;
}

/* A floating-point lane takes a number such as 1.5, or bits after 0x or 0b. */
static Int parse_lane(Trial *s, const Setting *setting, char *text, Type lane)
{
    FloatBits bits = 0;

    g_strstrip(text);
    if (lane.format && float_parse(lane.format, text, &bits)) {
        return float_bits_as_int(s->arena, bits);
    }
    return parse_bits(s, setting, text, lane.bits);
}

void trial_read(const Trial *s, const RegisterFile *file, unsigned number,
                unsigned registers, uint8_t *bytes)
{
    for (unsigned i = 0; i < registers; i++) {
        machine_read(s->machine, file, number + i,
                     bytes + (size_t)i * instruction_length(&s->instruction,
                                                            file->type));
    }
}

/* Sets `registers` of them as one, each with the length that it has now. */
static bool set_register(Trial *s, const Setting *setting,
                         const RegisterFile *file, unsigned number,
                         unsigned registers)
{
    const unsigned each = instruction_length(&s->instruction, file->type);
    unsigned bits =
        file->type->length ? 8 * each * registers : file->type->bits;
    Type view = view_type(s, setting, bits);
    unsigned lane = view.bits;
    g_auto(GStrv) values = g_strsplit(setting->values, ",", 0);
    unsigned count = g_strv_length(values);
    bool repeats = count > 1 && g_str_equal(values[count - 1], "...");
    uint8_t *bytes =
        arena_alloc(s->arena, (size_t)registers * type_bytes(file->type));

    count -= repeats;
    if (lane == 0) {
        return false;
    }
    if (count == 0 || count > bits / lane) {
        return refuse(s, setting, "%u values for %u lane%s", count, bits / lane,
                      bits == lane ? "" : "s");
    }
    trial_read(s, file, number, registers, bytes);
    for (unsigned i = 0; i < (repeats ? bits / lane : count); i++) {
        Int value = parse_lane(s, setting, values[i % count], view);

        if (!value) {
            return false;
        }
        bytes_set_int(bytes, (size_t)i * lane, lane, value);
    }
    for (unsigned i = 0; i < registers; i++) {
        machine_write(s->machine, file, number + i, bytes + (size_t)i * each);
    }
    return true;
}

/* The memory that is named before the `@`, or NULL. */
static const Memory *memory_named(const Isa *isa, const char *text)
{
    FOR_POINTERS (const Memory, memory, isa->memories, isa->memory_count) {
        if (g_str_has_prefix(text, memory->name) &&
            text[strlen(memory->name)] == '@') {
            return memory;
        }
    }
    return NULL;
}

static bool set_memory(Trial *s, const Setting *setting)
{
    const Isa *isa = s->isa;
    const Memory *memory = memory_named(isa, setting->name);

    if (!memory && isa->memory_count) {
        return refuse(s, setting, "name a memory before the '@', as in %s@0x10",
                      isa->memories[isa->memory_count - 1]->name);
    }
    if (!memory && setting->name[0] != '@') {
        return refuse(s, setting, "%s has no named memories", isa->name);
    }
    Int start = parse_bits(s, setting, strchr(setting->name, '@') + 1,
                           memory ? memory->address_bits : isa->address_bits);
    Type view = start ? view_type(s, setting, 8) : (Type){ 0 };
    unsigned lane = view.bits;
    g_auto(GStrv) values = g_strsplit(setting->values, ",", 0);

    if (lane == 0) {
        return false;
    }
    if (lane % 8 != 0) {
        return refuse(s, setting, "memory holds whole bytes");
    }
    uint64_t next = int_bits(start, 0);

    if (memory) {
        next =
            next % (UINT64_C(1) << memory->address_bits) * memory->word_bytes;
    }
    unsigned reversed = is_big_endian(s->isa) ? type_element_bytes(&view) : 1;
    for (char **text = values; *text; text++) {
        Int value = parse_lane(s, setting, *text, view);

        if (!value) {
            return false;
        }
        for (unsigned offset = 0; offset < lane / 8; offset++) {
            const uint64_t address =
                memory ? memory->start + next++ % memory_bytes(memory)
                       : next++ & last_address(isa);

            trial_byte(s, address)->value =
                (uint8_t)int_bits(value, 8 * byte_in_value(offset, reversed));
        }
    }
    return true;
}

static bool set_property(Trial *s, const Setting *setting, const Symbol *mode)
{
    int64_t value = 0;
    g_autofree char *error =
        cpu_read_value(mode->property, setting->values, &value);

    if (error) {
        return refuse(s, setting, "%s", error);
    }
    machine_set_mode(s->machine, mode, cpu_mode_for(mode->property, value));
    return true;
}

/* Compares the names, and keeps this one in mind for a "did you mean". */
/* Suggestions are slow, so a search makes them only when it is run again. */
typedef struct Lookup {
    Suggestion suggestion;
    bool has_failed;
} Lookup;

static bool is_named(Lookup *lookup, const char *name)
{
    if (lookup->has_failed) {
        suggestion_offer(&lookup->suggestion, name);
    }
    return g_str_equal(lookup->suggestion.wanted, name);
}

static const Operand *find_operand(const Trial *s, Lookup *name)
{
    FOR_OPERANDS (operand, s->instruction.form) {
        if (is_named(name, operand->name)) {
            return operand;
        }
    }
    return NULL;
}

const char *operand_label(const Instruction *instruction,
                          const Operand *operand)
{
    const Form *form = instruction->form;
    const char *name =
        assembly_name(operand->file, instruction_number(instruction, operand));
    bool is_usable = (operand->is_implicit || form->case_count > 0) &&
                     !strpbrk(name, ".= ") && !strchr("@-", *name);

    FOR_OPERANDS (other, form) {
        is_usable &= other == operand || !g_str_equal(other->name, name);
    }
    return is_usable ? name : operand->name;
}

/* The operand whose field this sets, if it sets one. */
static const Operand *field_set_by(const Trial *s, const Setting *setting)
{
    const Operand *operand =
        find_operand(s, &(Lookup){ .suggestion.wanted = setting->name });

    return operand && g_strcmp0(setting->view,
                                operand->file ? "number" : NULL) == 0
               ? operand
               : NULL;
}

static bool set_field(Trial *s, const Setting *setting)
{
    const Operand *operand = field_set_by(s, setting);
    int64_t *field = &s->instruction.field[operand->index];
    s->is_chosen[operand->index] = true;
    return parse_within(s, setting, operand->field_range, field) &&
           (operand_holds(operand, *field) ||
            refuse(s, setting, "the encoding has no room for its low bits"));
}

/* The file with a register of that name, and its number; or NULL. */
static const RegisterFile *find_register(const Isa *isa, Lookup *name,
                                         unsigned *number)
{
    FOR_FILES (file, isa) {
        for (*number = 0; *number < file->count; ++*number) {
            if (is_named(name, file->registers[*number].name) ||
                (file->is_single && is_named(name, file->name))) {
                return file;
            }
        }
    }
    return NULL;
}

/* Notes the modes that it sets, also as parts of a register. False if none. */
static bool note_modes(Trial *s, const Setting *setting)
{
    Lookup name = { .suggestion.wanted = setting->name };
    const Operand *operand = find_operand(s, &name);
    unsigned number = 0;
    bool sets_any = false;

    if (operand && !(operand->is_implicit && operand->file->is_single)) {
        return false;
    }
    const RegisterFile *file =
        operand ? operand->file : find_register(s->isa, &name, &number);

    FOR_MODES (mode, s->isa) {
        if (file ? mode->file &&
                       registers_overlap(&file->registers[number],
                                         mode->file->registers, OVERLAP_IN_BITS)
                 : g_str_equal(mode->name, setting->name)) {
            sets_any = s->is_mode_given[mode->index] = true;
        }
    }
    const Form *hook = s->isa->occasions[ON_RESTORE];

    for (unsigned i = 0; hook && i < hook->operand_count; i++) {
        sets_any |= file && hook->operands[i]->file == file;
    }
    return sets_any;
}

static bool set_state(Trial *s, const Setting *setting)
{
    const Isa *isa = s->isa;
    Lookup name = { .suggestion.wanted = setting->name };
    const Operand *operand = find_operand(s, &name);
    unsigned number = 0;
    int64_t value = 0;

    if (operand && !operand->file) {
        return refuse(s, setting, "an immediate has no lanes");
    }
    if (operand) {
        return set_register(s, setting, operand->file,
                            instruction_number(&s->instruction, operand),
                            instruction_group_size(&s->instruction, operand));
    }
    if (strchr(setting->name, '@')) {
        return set_memory(s, setting);
    }
    const RegisterFile *file = find_register(isa, &name, &number);

    if (file) {
        return set_register(s, setting, file,
                            machine_number(s->machine, file, number), 1);
    }
    for (unsigned i = 0; i < isa->modes.count && !setting->view; i++) {
        const Symbol *mode = isa->modes.items[i];

        if (is_named(&name, mode->name)) {
            if (mode->property) {
                return set_property(s, setting, mode);
            }
            bool is_valid =
                parse_within(s, setting,
                             range_of_type(s->arena, mode->type->bits,
                                           mode->type->is_signed),
                             &value);

            machine_set_mode(s->machine, mode, value);
            return is_valid;
        }
    }
    if (!setting->view && is_named(&name, "pc")) {
        bool is_valid = parse_within(
            s, setting, range_of_type(s->arena, isa->address_bits, false),
            &value);

        machine_set_pc(s->machine, (uint64_t)value);
        return is_valid;
    }
    name.has_failed = true;
    find_operand(s, &name);
    find_register(isa, &name, &number);
    for (unsigned i = 0; i < isa->modes.count && !setting->view; i++) {
        is_named(&name, isa->modes.items[i]->name);
    }
    return refuse(s, setting, "there is no operand, register or mode '%s'%s",
                  setting->name, suggestion_text(&name.suggestion, s->arena));
}

/* Modes select registers and fields name them, so those are set first. */
typedef enum Stage {
    STAGE_MODES,
    STAGE_FIELDS,
    STAGE_REST,
} Stage;

static bool apply(Trial *s, char **arguments, Stage stage)
{
    for (; *arguments; arguments++) {
        char *name = arena_printf(s->arena, "%s", *arguments);
        char *equals = strchr(name, '=');

        *equals = '\0';
        char *dot = strchr(name, '.');
        if (dot) {
            *dot = '\0';
        }
        const Setting setting = { *arguments, name, dot ? dot + 1 : NULL,
                                  equals + 1 };
        const Stage own = field_set_by(s, &setting) ? STAGE_FIELDS
                          : note_modes(s, &setting) ? STAGE_MODES
                                                    : STAGE_REST;

        if (own == stage &&
            !(stage == STAGE_FIELDS ? set_field : set_state)(s, &setting)) {
            return false;
        }
        s->instruction.modes = machine_modes(s->machine);
    }
    return true;
}

bool trial_set_up(Trial *s, char **arguments)
{
    if (!apply(s, arguments, STAGE_MODES)) {
        return false;
    }
    machine_restore(s->machine);
    s->instruction.modes = machine_modes(s->machine);
    /* What was given outranks what follows from it. */
    if (!apply(s, arguments, STAGE_MODES) ||
        !apply(s, arguments, STAGE_FIELDS)) {
        return false;
    }
    if (!trial_choose_fields(s)) {
        command_bad_input(
            "these fields %sdo not meet the 'when' of %s",
            expr_reads_mode(s->instruction.form->encoding.constraint, NULL)
                ? "and modes "
                : "",
            s->instruction.form->name);
        return false;
    }
    return apply(s, arguments, STAGE_REST);
}
