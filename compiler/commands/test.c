/* `tinsel test`: turns the options into tests, a listing or a sweep. */
#include "compiler/commands/command.h"
#include "compiler/test/suite.h"

#include <stdio.h>

#define MAX_CASES 100000

typedef struct Options {
    char **emulators, *reference, *cpu;
    int seed, cases, jobs, sequences, thinning;
    gboolean rounds_faults;
    gboolean lists, sweeps, lists_calls;
} Options;

static void options_clear(Options *options)
{
    g_strfreev(options->emulators);
    g_free(options->reference);
    g_free(options->cpu);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static bool choose_form(Program *program, const Target *target,
                        const void *subject, GRand *rand)
{
    return program_add_form(program, target, subject, OPERANDS_AWKWARD, rand);
}

static Test test_of(const Target *target, const Form *form, unsigned cases)
{
    /* Modes and addresses multiply what there is to try. */
    if (form->effects & (EFFECT_FLOAT | EFFECT_LOAD | EFFECT_STORE)) {
        cases *= 2;
    }
    return (Test){
        .name = form->name,
        .skip_reason = form_skip_reason(target, form),
        .case_count = cases,
        .choose = choose_form,
        .subject = form,
        .skip_if_no_case = form->effects & EFFECT_JUMP
                               ? "it always jumps into the test's own code"
                               : NULL,
    };
}

static bool test_forms(const Session *session, const Options *options,
                       const GPtrArray *forms, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) pool = sequence_pool(session->target, forms);
    unsigned count = forms->len + options->sequences;
    Test *tests = ARENA_NEW(arena, Test, count);

    for (unsigned i = 0; i < forms->len; i++) {
        tests[i] = test_of(session->target, forms->pdata[i], options->cases);
    }
    for (unsigned i = forms->len; i < count; i++) {
        tests[i] =
            sequence_test(arena, pool, i - forms->len + 1, options->cases);
    }
    return session_run(session, tests, count, error);
}

static bool list_forms(const Session *session, const GPtrArray *forms,
                       unsigned count, GError **error)
{
    for (unsigned i = 0; i < forms->len; i++) {
        const Form *form = forms->pdata[i];
        g_autoptr(GRand) rand = session_rand(session, form->name);

        for (unsigned j = 0; j < count; j++) {
            g_autoptr(GString) line = g_string_new(NULL);
            Program program = { 0 };
            if (!program_add_form(&program, session->target, form,
                                  OPERANDS_PLAIN, rand)) {
                return fail(error, "found no legal operands for %s",
                            form->name);
            }
            program_print_words(&program, session->target, line);
            g_string_append_c(line, '\t');
            program_print(&program, line);
            printf("%s\t%s\n", form->name, line->str);
        }
    }
    return true;
}

static GArray *gather_emulators(const Options *options)
{
    GArray *emulators = g_array_new(false, false, sizeof(Emulator));

    for (char **command = options->emulators; command && *command; command++) {
        Emulator emulator = { *command, false, options->lists_calls,
                              options->rounds_faults };
        g_array_append_val(emulators, emulator);
    }
    if (options->reference) {
        Emulator emulator = { options->reference, true, false,
                              options->rounds_faults };
        g_array_append_val(emulators, emulator);
    }
    return emulators;
}

static bool run(const Options *options, const Isa *isa, char *const *patterns,
                GError **error)
{
    g_autoptr(Target) target =
        target_load(isa, command_library(), options->cpu, error);
    g_autoptr(GPtrArray) forms =
        target ? select_forms(isa, patterns, error) : NULL;
    if (!forms) {
        return false;
    }
    g_autoptr(GArray) emulators = gather_emulators(options);
    const Session session = { target, (const Emulator *)emulators->data,
                              emulators->len, options->seed, options->jobs };

    if (options->lists) {
        return list_forms(&session, forms, options->cases, error);
    }
    return options->sweeps ? sweep_run(&session, options->thinning, error)
                           : test_forms(&session, options, forms, error);
}

/* What is wrong with the options, or NULL. */
static const char *find_misuse(const Options *options, bool has_patterns)
{
    if (options->cases < 1 || options->cases > MAX_CASES) {
        return "--cases takes 1 to " G_STRINGIFY(MAX_CASES);
    }
    if (options->sequences < 0 || options->sequences > MAX_CASES) {
        return "--sequences takes 0 to " G_STRINGIFY(MAX_CASES);
    }
    if (options->jobs < 0 || options->jobs > MAX_JOBS) {
        return "--jobs takes 1 to " G_STRINGIFY(MAX_JOBS);
    }
    if (options->thinning < 1) {
        return "--thin takes 1 or more";
    }
    if (options->sweeps && (options->lists || has_patterns)) {
        return "--sweep takes neither --list nor a pattern";
    }
    if (!options->lists && !options->emulators && !options->reference) {
        return "name an emulator with --qemu or --against";
    }
    return NULL;
}

int command_test(int argc, char **argv)
{
    g_auto(Options) options = { .seed = 1, .cases = 64, .thinning = 1 };
    const GOptionEntry entries[] = {
        { "qemu", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.emulators,
          "An emulator to test, with any arguments; may be repeated",
          "COMMAND" },
        { "against", 0, 0, G_OPTION_ARG_FILENAME, &options.reference,
          "Stock QEMU, which may differ where that is deliberate", "COMMAND" },
        { "cpu", 0, 0, G_OPTION_ARG_FILENAME, &options.cpu, "The CPU model",
          "MODEL" },
        { "seed", 0, 0, G_OPTION_ARG_INT, &options.seed,
          "Selects the cases (1)", "N" },
        { "cases", 0, 0, G_OPTION_ARG_INT, &options.cases,
          "Cases for each form (64)", "N" },
        { "sequences", 0, 0, G_OPTION_ARG_INT, &options.sequences,
          "Adds N tests of several instructions in a row", "N" },
        { "rounded-faults", 0, 0, G_OPTION_ARG_NONE, &options.rounds_faults,
          "Compares the addresses of page faults in units of 16 bytes", NULL },
        { "jobs", 'j', 0, G_OPTION_ARG_INT, &options.jobs,
          "Threads (one for each core)", "N" },
        { "calls", 0, 0, G_OPTION_ARG_NONE, &options.lists_calls,
          "Shows the functions that each form's TCG calls", NULL },
        { "list", 0, 0, G_OPTION_ARG_NONE, &options.lists,
          "Only prints words and their assembly", NULL },
        { "sweep", 0, 0, G_OPTION_ARG_NONE, &options.sweeps,
          "Compares which words are undefined", NULL },
        { "thin", 0, 0, G_OPTION_ARG_INT, &options.thinning,
          "Sweeps one word in N", "N" },
        G_OPTION_ENTRY_NULL,
    };

    command_parse(&argc, &argv, entries, 1, G_MAXINT);
    const char *misuse = find_misuse(&options, argc > 2);
    if (misuse) {
        return command_bad_usage("%s", misuse);
    }
    g_autoptr(Isa) isa = command_load(argv[1]);
    g_autoptr(GError) error = NULL;

    if (isa && run(&options, isa, argv + 2, &error)) {
        return EXIT_SUCCESS;
    }
    return error ? command_bad_input("%s", error->message) : EXIT_BAD_INPUT;
}
