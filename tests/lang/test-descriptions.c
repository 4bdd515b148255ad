/*
 * Runs every form of a description on random state, with each value checked
 * against its static range. Mutated descriptions must be refused or pass too.
 */
#include "tests/lang/exercise.h"

#include <glib/gstdio.h>

enum {
    SEED = 1,
    MUTANTS = 500,
};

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
