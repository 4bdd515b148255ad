/* `tinsel test`: turns the options into tests, a listing or a sweep. */
#include "compiler/commands/command.h"
#include "compiler/test/suite.h"

#define MAX_CASES 100000

static struct {
    char **emulators, *reference, *cpu;
    int seed, cases, jobs, sequences, thinning;
    gboolean rounds_faults, has_no_guest;
    gboolean lists, sweeps, lists_calls;
} options = { .seed = 1, .cases = 64, .thinning = 1 };

typedef struct Subject {
    const Form *form;
    const GPtrArray *followers; /* or NULL if it runs alone */
} Subject;

static bool choose_form(Program *program, const Target *target,
                        const void *data, GRand *rand)
{
    const Subject *subject = data;

    return program_add_form(program, target, subject->form, OPERANDS_AWKWARD,
                            rand) &&
           (!subject->followers ||
            sequence_add_followers(program, target, subject->followers, rand));
}

/* Why a sound form may have no case that can be run, or NULL. */
static const char *excuse_for(const Target *target, const Form *form)
{
    if (form->effects & EFFECT_JUMP) {
        return "it always jumps into the test's own code";
    }
    return form->effects & (EFFECT_LOAD | EFFECT_STORE) &&
                   !target->usages[form->index].address_operands
               ? "no register gives its address, which misses the test memory"
               : NULL;
}

static Test test_of(const Target *target, const Form *form,
                    const GPtrArray *followers, unsigned cases)
{
    const bool steers_hooks = form_steers_hooks(target, form);

    /* Modes and addresses multiply what there is to try. */
    if (steers_hooks ||
        form->effects & (EFFECT_FLOAT | EFFECT_LOAD | EFFECT_STORE)) {
        cases *= 2;
    }
    return (Test){
        .name = form->name,
        .skip_reason = form_skip_reason(target, form),
        .case_count = cases,
        .choose = choose_form,
        .subject = ARENA_MAKE(target->arena, Subject, form,
                              steers_hooks ? followers : NULL),
        .skip_if_no_case = excuse_for(target, form),
    };
}

static bool test_forms(const Session *session, const GPtrArray *forms)
{
    Arena *arena = session->target->arena;
    const GPtrArray *pool = sequence_pool(session->target, forms);
    /* Not only those chosen, so that a failure repeats when a form runs alone.
     */
    const GPtrArray *followers = sequence_pool(
        session->target, select_forms(session->target, (char *[]){ NULL }));
    unsigned count = forms->len + options.sequences;
    Test *tests = ARENA_NEW(arena, Test, count);

    for (unsigned i = 0; i < forms->len; i++) {
        tests[i] =
            test_of(session->target, forms->pdata[i], followers, options.cases);
    }
    for (unsigned i = forms->len; i < count; i++) {
        tests[i] =
            sequence_test(arena, pool, i - forms->len + 1, options.cases);
    }
    return session_run(session, tests, count);
}

static void list_forms(const Session *session, const GPtrArray *forms)
{
    FOR_LIST (const Form, form, forms) {
        g_autoptr(GRand) rand = session_rand(session, form->name);

        for (int j = 0; j < options.cases; j++) {
            g_autoptr(GString) line = g_string_new(NULL);
            Program program = { 0 };
            NEED(program_add_form(&program, session->target, form,
                                  OPERANDS_PLAIN, rand),
                 "found no legal operands for %s", form->name);
            program_print_words(&program, session->target, line);
            g_string_append_c(line, '\t');
            program_print(&program, line);
            printf("%s\t%s\n", form->name, line->str);
        }
    }
}

static bool run(const Target *target, const GPtrArray *forms)
{
    unsigned count = options.emulators ? g_strv_length(options.emulators) : 0;
    Emulator *emulators = ARENA_NEW(target->arena, Emulator, count + 1);
    const Session session = { target, emulators, count + !!options.reference,
                              options.seed, options.jobs };

    for (unsigned i = 0; i < count; i++) {
        emulators[i] =
            (Emulator){ options.emulators[i], false, options.lists_calls,
                        options.rounds_faults, false };
    }
    emulators[count] = (Emulator){ options.reference, true, false,
                                   options.rounds_faults, false };
    if (options.lists) {
        list_forms(&session, forms);
        return true;
    }
    return options.sweeps ? sweep_run(&session, options.thinning)
                          : test_forms(&session, forms);
}

int command_test(int argc, char **argv)
{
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
        { "no-guest", 0, 0, G_OPTION_ARG_NONE, &options.has_no_guest,
          "Has a generated target run the cases itself, hidden state and all",
          NULL },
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
    command_check_range("cases", options.cases, 1, MAX_CASES);
    command_check_range("sequences", options.sequences, 0, MAX_CASES);
    command_check_range("jobs", options.jobs ? options.jobs : 1, 1, MAX_JOBS);
    command_check_range("thin", options.thinning, 1, G_MAXINT);
    if (options.sweeps && (options.lists || argc > 2)) {
        return command_bad_usage("--sweep takes neither --list nor a pattern");
    }
    if (!options.lists && !options.emulators && !options.reference) {
        return command_bad_usage("name an emulator with --qemu or --against");
    }
    GError *error = NULL;
    g_autoptr(Isa) isa = command_load(argv[1]);

    NEED(!options.has_no_guest || isa_serves_tests(isa),
         "--no-guest needs an abi section for Linux, which %s lacks",
         isa->name);
    g_autoptr(Target) target =
        target_load(isa, options.has_no_guest ? NULL : command_library(),
                    options.cpu, &error);

    NEED(target, "%s", error->message);
    return run(target, select_forms(target, argv + 2)) ? EXIT_SUCCESS
                                                       : EXIT_BAD_INPUT;
}
