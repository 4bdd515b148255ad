/*
 * samples PRELUDE FILE FOLDER N: for one form in N, prints its exported
 * definitions from FOLDER and queries that are unsatisfiable if they give what
 * the interpreter does on random inputs.
 */
#include "compiler/harness/image.h"
#include "compiler/harness/program.h"
#include "compiler/harness/usage.h"
#include "compiler/harness/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define CASES 2
#define MODAL_CASES 8
#define PC 0x10000

typedef struct Sample {
    const Isa *isa;
    Step step;
    const char *name; /* with which its functions begin */
    int64_t *modes;
    GString *before, *after; /* `(store ...)` tails for the bytes touched */
    unsigned reads, writes;
    GString *arguments;
    const char *definitions;
    GString *state;    /* the arguments that follow memory */
    GString *facts;    /* what the register files that it indexes hold */
    GByteArray *files; /* the same */
} Sample;

static void append_byte(GString *text, const Isa *isa, uint64_t address,
                        uint8_t byte)
{
    g_string_append_printf(text, " (_ bv%" PRIu64 " %u) #x%02x)", address,
                           isa->flat_bits, byte);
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
    return instruction_number(&sample->step.instruction, operand);
}

static void append_register(GString *text, const Machine *machine,
                            const RegisterFile *file, unsigned number)
{
    uint8_t value[MAX_REGISTER_BYTES];

    machine_read(machine, file, number, value);
    g_string_append(text, " #b");
    for (unsigned bit = file->type->bits; bit--;) {
        g_string_append_c(text, (char)('0' + (value[bit / 8] >> bit % 8 & 1)));
    }
}

static void append_operand(GString *text, const Sample *sample,
                           const Machine *machine, const Operand *operand)
{
    append_register(text, machine, operand->file, number_of(sample, operand));
}

static void append_output(GString *claims, const Sample *sample,
                          const Operand *operand)
{
    g_autofree char *name = g_strdelimit(g_strdup(operand->name), "[]", '_');

    g_string_append_printf(claims, " (|%s.out.%s|%s)", sample->name, name,
                           sample->arguments->str);
}

static void fill_register(const Sample *sample, Machine *machine,
                          const RegisterFile *file, unsigned number,
                          GRand *rand)
{
    const Form *form = sample->step.instruction.form;
    const Type *type = file->type;
    uint8_t value[MAX_REGISTER_BYTES];

    fill_lanes(rand,
               random_theme(rand, usage_of(sample->isa, form).lane_widths,
                            form->effects & EFFECT_FLOAT),
               value, type_bytes(type));
    value[0] &= type->bits < 8 ? (1 << type->bits) - 1 : 0xff;
    machine_write(machine, file, number, value);
}

/* The next register that a definition takes as `(state.NAME`, or NULL. */
static const RegisterFile *next_state(const Sample *sample, const char **at,
                                      unsigned *number)
{
    const char *end = *at + strcspn(*at, "\n");
    const char *name = g_strstr_len(*at, end - *at, "(state.");

    for (unsigned i = 0; name && i < sample->isa->file_count; i++) {
        const RegisterFile *file = sample->isa->files[i];
        for (*number = 0; *number < file->count; ++*number) {
            g_autofree char *wanted =
                g_strdup_printf("(state.%s ", file->registers[*number].name);
            if (g_str_has_prefix(name, wanted)) {
                *at = name + 1;
                return file;
            }
        }
    }
    return NULL;
}

static const char *signature_of(const Sample *sample)
{
    return strstr(sample->definitions, ".faults| ");
}

static bool has_accrued(const Sample *sample, const Register *reg)
{
    g_autofree char *name = g_strdup_printf(".accrued.%s| ", reg->name);
    return strstr(sample->definitions, name);
}

/* The one file that the form indexes, or NULL. */
static const RegisterFile *indexed_file(const Form *form)
{
    for (unsigned i = 0; i < form->storage_count; i++) {
        if (form->storages[i]->kind == STORAGE_FILE) {
            return form->storages[i]->file;
        }
    }
    return NULL;
}

static void choose_other_state(Sample *sample, Machine *machine, GRand *rand)
{
    const RegisterFile *file = indexed_file(sample->step.instruction.form);
    const char *at = signature_of(sample);
    unsigned number;

    for (number = 0; file && number < file->count; number++) {
        fill_register(sample, machine, file, number, rand);
    }
    while ((file = next_state(sample, &at, &number))) {
        if (!file->is_sticky) {
            fill_register(sample, machine, file, number, rand);
        }
    }
}

static void append_other_state(Sample *sample, Machine *machine)
{
    const RegisterFile *file = indexed_file(sample->step.instruction.form);
    const char *at = signature_of(sample);
    unsigned number;

    if (file) {
        g_byte_array_append(sample->files, machine_file(machine, file),
                            file->count * file_stride(file));
        g_string_append(sample->state, " f");
    }
    for (unsigned i = 0; i < sample->files->len; i++) {
        g_string_append_printf(
            sample->facts, "(assert (= (select f (_ bv%u %u)) #x%02x))\n", i,
            sample->isa->flat_bits, sample->files->data[i]);
    }
    while ((file = next_state(sample, &at, &number))) {
        append_register(sample->state, machine, file, number);
    }
}

/* Of a file, the bytes that changed and some of the others. */
static void append_other_results(GString *claims, const Sample *sample,
                                 Machine *machine)
{
    const Form *form = sample->step.instruction.form;
    const RegisterFile *file = indexed_file(form);
    const char *at = signature_of(sample), *arguments = sample->arguments->str;
    unsigned number;

    if (file) {
        const uint8_t *bytes = machine_file(machine, file);
        g_string_append_printf(claims, " (let ((g (|%s.file.%s|%s))) (and",
                               sample->name, file->name, arguments);
        for (unsigned i = 0; i < sample->files->len; i++) {
            if (bytes[i] != sample->files->data[i] || i % 61 == 0) {
                g_string_append_printf(claims,
                                       " (= (select g (_ bv%u %u)) #x%02x)", i,
                                       sample->isa->flat_bits, bytes[i]);
            }
        }
        g_string_append(claims, "))");
    }
    while ((file = next_state(sample, &at, &number))) {
        const Register *reg = &file->registers[number];
        if (has_accrued(sample, reg)) {
            g_string_append_printf(
                claims, " (= (bvor (_ bv0 %u) (|%s.accrued.%s|%s)",
                file->type->bits, sample->name, reg->name, arguments);
            for (unsigned i = 0; i < form->operand_count; i++) {
                if (form->operands[i]->direction & DIRECTION_OUT &&
                    step_register(&sample->step, i) == reg) {
                    append_output(claims, sample, form->operands[i]);
                }
            }
            g_string_append_c(claims, ')');
            append_register(claims, machine, file, number);
            g_string_append_c(claims, ')');
        }
    }
}

/* Random ones, unless the word is not of its form in those. */
static void choose_modes(Sample *sample, bool is_hook, GRand *rand)
{
    Instruction *instruction = &sample->step.instruction;
    const int64_t *first = instruction->modes;
    Word word;

    FOR_MODES (mode, sample->isa) {
        const unsigned bits = mode->type->bits;
        const uint64_t noise =
            one_in(rand, 4) ? 0 : random_bits(rand) >> (64 - bits);

        sample->modes[mode->index] =
            mode->type->is_signed ? as_signed(noise, bits) : (int64_t)noise;
    }
    instruction->modes = sample->modes;
    if (!is_hook && !instruction_encode(instruction, &word)) {
        FOR_MODES (mode, sample->isa) {
            sample->modes[mode->index] = first ? first[mode->index] : 0;
        }
    }
}

static void append_modes(GString *text, const Sample *sample)
{
    FOR_MODES (mode, sample->isa) {
        const unsigned bits = mode->type->bits;

        g_string_append_printf(
            text, " (_ bv%" PRIu64 " %u)",
            (uint64_t)sample->modes[mode->index] << (64 - bits) >> (64 - bits),
            bits);
    }
}

static void choose_inputs(Sample *sample, Machine *machine, GRand *rand)
{
    const Form *form = sample->step.instruction.form;

    choose_other_state(sample, machine, rand);
    FOR_OPERANDS (operand, form) {
        if (operand->file && operand->direction & DIRECTION_IN) {
            fill_register(sample, machine, operand->file,
                          number_of(sample, operand), rand);
        }
    }
    FOR_MODES (mode, sample->isa) {
        machine_set_mode(machine, mode, sample->modes[mode->index]);
    }
    FOR_OPERANDS (operand, form) {
        if (operand->file && operand->direction & DIRECTION_IN) {
            append_operand(sample->arguments, sample, machine, operand);
        }
    }
    append_modes(sample->arguments, sample);
    machine_set_pc(machine, PC & last_address(sample->isa));
    g_string_append_printf(sample->arguments, " (_ bv%" PRIu64 " %u)",
                           machine_pc(machine), sample->isa->address_bits);
    append_other_state(sample, machine);
}

static void append_memory(GString *text, const Sample *sample, bool is_after)
{
    for (unsigned i = 0; i < sample->reads + is_after * sample->writes; i++) {
        g_string_append(text, " (store");
    }
    g_string_append_printf(text, " m%s%s", sample->before->str,
                           is_after ? sample->after->str : "");
}

/* Whether a result that is listed before it has some of the same bits. */
static bool is_overridden(const Sample *sample, const Operand *operand)
{
    for (unsigned i = 0; i < operand->index; i++) {
        if (sample->step.instruction.form->operands[i]->direction &
                DIRECTION_OUT &&
            registers_overlap(step_register(&sample->step, i),
                              step_register(&sample->step, operand->index),
                              OVERLAP_IN_BITS)) {
            return true;
        }
    }
    return false;
}

static void append_results(GString *claims, const Sample *sample,
                           const Machine *machine)
{
    const Form *form = sample->step.instruction.form;
    const char *arguments = sample->arguments->str;

    g_string_append_printf(claims, " (= (|%s.pc|%s) (_ bv%" PRIu64 " %u))",
                           sample->name, arguments, machine_pc(machine),
                           sample->isa->address_bits);
    if (form->effects & EFFECT_STORE) {
        g_string_append_printf(claims, " (= (|%s.memory|%s)", sample->name,
                               arguments);
        append_memory(claims, sample, true);
        g_string_append_c(claims, ')');
    }
    for (unsigned i = 0; i < form->operand_count; i++) {
        const Operand *operand = form->operands[i];
        /* A constant register forgets what it is given. */
        if (operand->file && operand->direction & DIRECTION_OUT &&
            step_register(&sample->step, i)->part_count &&
            !is_overridden(sample, operand) &&
            !has_accrued(sample, step_register(&sample->step, i))) {
            g_string_append(claims, " (=");
            append_output(claims, sample, operand);
            append_operand(claims, sample, machine, operand);
            g_string_append_c(claims, ')');
        }
    }
}

static void append_word(GString *text, const Encoding *encoding, Word word)
{
    g_string_append_printf(
        text, " #x%s",
        word_text(word_as_written(encoding, word), encoding->bits).digits);
}

static void claim_match(GString *claims, const Sample *sample, Word word)
{
    const Form *form = sample->step.instruction.form;
    const Expr *constraint = form->encoding.constraint;
    Instruction other = { .modes = sample->modes };

    g_string_append_printf(claims, " (= (|%s.matches|", form->name);
    append_word(claims, &form->encoding, word);
    if (constraint && constraint->depends & DEPENDS_ON_MODE) {
        append_modes(claims, sample);
    }
    g_string_append(claims, instruction_decode_as(&other, form, word)
                                ? ") true)"
                                : ") false)");
}

/* Of its own word, which becomes the first argument, and of one near it. */
static void claim_decoding(GString *claims, const Sample *sample, GRand *rand)
{
    const Encoding *encoding = &sample->step.instruction.form->encoding;
    Word word = 0;

    instruction_encode(&sample->step.instruction, &word);
    append_word(sample->arguments, encoding, word);
    claim_match(claims, sample, word);
    claim_match(claims, sample,
                word ^ (Word)1 << random_below(rand, encoding->bits));
}

static void claim_numbers(GString *claims, const Sample *sample)
{
    FOR_OPERANDS (operand, sample->step.instruction.form) {
        if (operand->number && operand->file != sample->isa->jumped) {
            g_string_append_printf(claims, " (= (_ bv%u 16) ",
                                   number_of(sample, operand));
            g_string_append_printf(claims, "(|%s.number.%s|%s", sample->name,
                                   operand->name, sample->arguments->str);
            append_modes(claims, sample);
            g_string_append(claims, "))");
        }
    }
}

static void print_case(const Isa *isa, const Form *form,
                       const char *definitions, GRand *rand)
{
    static const MachineHooks hooks = { .read = read_byte,
                                        .write = write_byte };
    g_autoptr(GString) before = g_string_new(NULL), after = g_string_new(NULL),
                       arguments = g_string_new(NULL),
                       claims = g_string_new(NULL), state = g_string_new(NULL),
                       facts = g_string_new(NULL);
    g_autoptr(GByteArray) files = g_byte_array_new();
    Sample sample = { isa,
                      .before = before,
                      .after = after,
                      .arguments = arguments,
                      .definitions = definitions,
                      .state = state,
                      .facts = facts,
                      .files = files };
    const bool is_hook = form->index >= isa->form_count;
    g_autofree char *name =
        g_strconcat(is_hook ? "hook." : "", form->name, NULL);
    g_autofree int64_t *modes = g_new0(int64_t, isa->modes.count + 1);
    /* Hooks have definitions of their own, so each form runs alone. */
    Isa bare = *isa;

    bare.hooks[HOOK_BEFORE] = bare.hooks[HOOK_AFTER] = NULL;

    g_autoptr(Machine) machine = machine_new(&bare, &hooks, &sample);
    Program program = { .steps = { { .instruction = { .form = form } } } };

    g_assert_true(is_hook ||
                  program_add_step(&program, form, OPERANDS_PLAIN, rand));
    sample.step = program.steps[0];
    sample.name = name;
    sample.modes = modes;
    choose_modes(&sample, is_hook, rand);
    if (!is_hook) {
        claim_decoding(claims, &sample, rand);
    }
    claim_numbers(claims, &sample);
    choose_inputs(&sample, machine, rand);

    const OutcomeKind outcome =
        machine_run(machine, &sample.step.instruction).kind;
    const bool faults = outcome_is_fault(outcome);

    if (form->effects & (EFFECT_LOAD | EFFECT_STORE)) {
        append_memory(arguments, &sample, false);
    }
    g_string_append(arguments, state->str);
    g_string_append_printf(claims, " (= (|%s.faults|%s) %s)", name,
                           arguments->str, faults ? "true" : "false");
    if (!faults && isa->translated_count > isa->form_count) {
        g_string_append_printf(claims, " (= (|%s.jumps|%s) %s)", name,
                               arguments->str,
                               outcome == OUTCOME_JUMPED ? "true" : "false");
    }
    if (!faults) {
        append_results(claims, &sample, machine);
        append_other_results(claims, &sample, machine);
    }
    printf("(push 1)\n%s(assert (not (and %s)))\n(echo "
           "\"%s\")\n(check-sat)\n(pop 1)\n",
           facts->str, claims->str, form->name);
}

int main(int argc, char **argv)
{
    uint64_t stride = 0;
    g_autoptr(Isa) isa = argc == 5 ? isa_load(argv[2], argv[1]) : NULL;
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);

    if (!isa || !parse_number(argv[4], &stride) || !stride) {
        return EXIT_FAILURE;
    }
    for (uint64_t i = 0; i < isa->translated_count; i += stride) {
        const Form *form = isa->forms[i];
        g_autofree char *path =
            g_strdup_printf("%s/%s-%s.smt2", argv[3],
                            i < isa->form_count ? "form" : "hook", form->name);
        g_autofree char *text = NULL;

        if (!g_file_get_contents(path, &text, NULL, NULL) ||
            !strstr(text, ".faults| ")) {
            return EXIT_FAILURE;
        }
        /* The output may be split before each of these. */
        printf("(reset)\n(set-logic QF_ABV)\n"
               "(declare-const m (Array (_ BitVec %u) (_ BitVec 8)))\n"
               "(declare-const f (Array (_ BitVec %u) (_ BitVec 8)))\n%s",
               isa->flat_bits, isa->flat_bits, text);
        for (unsigned j = 0;
             j < (has_assigned_modes(isa) ? MODAL_CASES : CASES); j++) {
            print_case(isa, form, text, rand);
        }
    }
    return EXIT_SUCCESS;
}
