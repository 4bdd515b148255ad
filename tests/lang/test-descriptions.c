/*
 * Runs every form of a description on random state, with each value checked
 * against its static range. Mutated descriptions must be refused or pass too.
 */
#include "lang/interpret.h"

#include <glib/gstdio.h>

enum {
    SEED = 1,
    RUNS_PER_FORM = 4,
    MUTANTS = 500,
};

static uint64_t random_word(GRand *random)
{
    uint64_t high = g_rand_int(random);

    return high << 32 | g_rand_int(random);
}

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
                          (unsigned)instruction_field(instruction, operand),
                          bytes);
        }
    }
    for (unsigned i = 0; i < isa->modes.count; i++) {
        const Type *type = isa->modes.items[i]->type;
        int count = 1 << type->bits;

        machine_set_mode(machine, isa->modes.items[i],
                         g_rand_int_range(random, 0, count) -
                             (type->is_signed ? count / 2 : 0));
    }
}

/* Gives the number of instructions that it ran. */
static unsigned exercise(const Isa *isa, GRand *random)
{
    static const MachineHooks hooks = { read_anything, write_nowhere, NULL };
    g_autoptr(Machine) machine = machine_new(isa, &hooks, random);
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned count = 0;

    machine_verify_ranges(machine);
    for (unsigned i = 0; i < isa->form_count * RUNS_PER_FORM; i++) {
        const Form *form = isa->forms[i / RUNS_PER_FORM];
        const Encoding *encoding = &form->encoding;
        uint64_t word =
            encoding->match | (random_word(random) & ~encoding->mask);
        uint64_t again = 0;
        Instruction instruction;
        Instruction decoded;

        if (!instruction_decode_as(&instruction, form, word)) {
            continue;
        }
        g_assert_true(instruction_encode(&instruction, &again));
        g_assert_true(instruction_decode(&decoded, isa, again));
        g_assert_cmpstr(decoded.form->name, ==, form->name);
        g_assert_cmpmem(decoded.field, form->operand_count * sizeof(int64_t),
                        instruction.field,
                        form->operand_count * sizeof(int64_t));
        instruction_print(&instruction, g_string_truncate(text, 0));
        randomise(machine, isa, &instruction, random);
        machine_run(machine, &instruction);
        count++;
    }
    return count;
}

static void test_shipped(const void *path)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree char *full = g_build_filename(TINSEL_LIBDIR, "..", path, NULL);
    g_autoptr(Isa) isa = isa_load(full, TINSEL_LIBDIR "/prelude.isa");

    g_assert_nonnull(isa);
    g_assert_cmpuint(exercise(isa, random), >, isa->form_count);
}

/* Swaps a token for another of the file, most often for one of its own kind. */
static char *mutate(char **tokens, GRand *random)
{
    static const char *const numbers[] = { "0", "1", "64", "4095", "65536" };
    int count = (int)g_strv_length(tokens);
    g_auto(GStrv) copy = g_strdupv(tokens);

    for (int edits = g_rand_int_range(random, 1, 3); edits > 0;) {
        char **victim = &copy[g_rand_int_range(random, 0, count)];
        const char *other = tokens[g_rand_int_range(random, 0, count)];

        if (g_ascii_isdigit(**victim) && g_rand_boolean(random)) {
            other = numbers[g_rand_int_range(random, 0, G_N_ELEMENTS(numbers))];
        }
        if (g_ascii_isgraph(**victim) &&
            ((g_ascii_isgraph(*other) &&
              g_ascii_isalnum(**victim) == g_ascii_isalnum(*other)) ||
             g_rand_int_range(random, 0, 16) == 0)) {
            g_free(*victim);
            *victim = g_strdup(other);
            edits--;
        }
    }
    return g_strjoinv("", copy);
}

static char *read_sample(const char *path)
{
    g_autofree char *full = g_build_filename(TINSEL_LIBDIR, "..", path, NULL);
    g_autofree char *text = NULL;

    g_assert_true(g_file_get_contents(full, &text, NULL, NULL));

    GString *moved = g_string_new(text);
    g_string_replace(moved, "../base.isa", "../tests/lang/base.isa", 1);
    return g_string_free(moved, FALSE);
}

/* After a crash, the mutant at fault is left in the build folder. */
static void test_mutants(const void *path)
{
    static const char mutant_path[] = "mutant.isa";
    const char *wanted = g_getenv("TINSEL_MUTANTS");
    int count = wanted ? (int)g_ascii_strtoll(wanted, NULL, 10) : MUTANTS;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree char *text = read_sample(path);
    g_auto(GStrv) tokens =
        g_regex_split_simple("(\\w+|[<>=!&|.+^]+|\\S)", text, 0, 0);
    int accepted = 0;

    for (int i = 0; i < count; i++) {
        g_autofree char *mutant = mutate(tokens, random);

        g_assert_true(g_file_set_contents(mutant_path, mutant, -1, NULL));

        g_autoptr(Isa) isa =
            isa_load(mutant_path, TINSEL_LIBDIR "/prelude.isa");
        if (isa) {
            exercise(isa, random);
            accepted++;
        }
        g_remove(mutant_path);
    }
    g_assert_cmpint(accepted, >, 0);
    g_assert_cmpint(accepted, <, count);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/shipped/hvx", "isa/hvx/hvx.isa", test_shipped);
    g_test_add_data_func("/shipped/a64", "isa/neon/a64.isa", test_shipped);
    g_test_add_data_func("/shipped/a32", "isa/neon/a32.isa", test_shipped);
    g_test_add_data_func("/mutants/riscv", "tests/lang/runs/riscv.isa",
                         test_mutants);
    g_test_add_data_func("/mutants/state", "tests/lang/runs/state.isa",
                         test_mutants);
    g_test_add_data_func("/mutants/values", "tests/lang/runs/values.isa",
                         test_mutants);
    return g_test_run();
}
