/* `tinsel prove`: picks words, has an emulator translate them, prints TAP. */
#include "compiler/commands/command.h"
#include "compiler/prove/proof.h"
#include "compiler/support/stack.h"
#include "compiler/harness/session.h"

#define MAX_WORDS 1024
#define MAX_SECONDS 100000
/* After so many draws in a row with no new immediates, a form has no more. */
#define MAX_REPEATS 2000
#define MAX_MODE_REPEATS 50
/* A thread takes at most so many forms at a time. */
#define SHARE_FORMS 16

/* z3's own strategy stalls on some formulas that plain SAT solves at once. */
#define DEFAULT_SOLVER                                                         \
    "z3 -in 'tactic.default_tactic=(then simplify bit-blast sat)'"

/* The widths of host vectors that each word is proved with. */
static const char *const levels[] = { "256", "128", "0" };

static const char *const verdict_names[] = { [VERDICT_PROVED] = "proved",
                                             [VERDICT_UNKNOWN] = "unknown",
                                             [VERDICT_REFUTED] = "refuted" };

static struct {
    char *emulator, *solver;
    int every, words, seconds, seed, jobs;
    gboolean is_smt_only;
} options = { .every = 1, .words = 2, .seconds = 3, .seed = 1 };

/* What is known so far about one form. */
typedef struct Finding {
    const Form *form;
    Verdict verdict;
    TapLine *line;
} Finding;

/* The whole run, which the threads share. */
typedef struct Campaign {
    const Session *session;
    Runner *runner;
    Solver *solver;
    Tap *tap;
    Finding *findings;
} Campaign;

typedef struct ChosenWord {
    Finding *finding;
    Step step;
} ChosenWord;

static bool has_same_immediates(const Step *a, const Step *b)
{
    const Form *form = a->instruction.form;

    for (unsigned i = 0; i < form->operand_count; i++) {
        if (!form->operands[i]->file &&
            a->instruction.field[i] != b->instruction.field[i]) {
            return false;
        }
    }
    return true;
}

/* One word with awkward registers, then others in other immediates or modes. */
static void choose_words(Arena *arena, const Campaign *campaign,
                         Finding *finding, GArray *words, Batch *batch)
{
    const Target *target = campaign->session->target;
    g_autoptr(GRand) rand =
        session_rand(campaign->session, finding->form->name);
    unsigned first = words->len, limit = options.words;

    for (unsigned repeats = 0;
         repeats < MAX_REPEATS && words->len - first < limit; repeats++) {
        const OperandStyle style =
            words->len == first ? OPERANDS_AWKWARD : OPERANDS_PLAIN;
        Program program = { 0 };
        bool is_new = program_add_step(&program, finding->form, style, rand) &&
                      program_is_legal(&program, target);

        Instruction *instruction = &program.steps->instruction;

        is_new = is_new && take_cpu_modes(arena, target, instruction);
        if (is_new && style == OPERANDS_PLAIN && repeats < MAX_MODE_REPEATS) {
            choose_modes(arena, target, instruction,
                         slot_address(target, words->len), rand);
        }
        for (unsigned i = first + 1; is_new && i < words->len; i++) {
            const Step *other = &g_array_index(words, ChosenWord, i).step;

            is_new =
                !has_same_immediates(program.steps, other) ||
                !have_same_modes(target->isa, instruction, &other->instruction);
        }
        if (is_new) {
            ChosenWord word = { finding, program.steps[0] };
            Slot slot = { 0 };

            slot.bytes = program_encode(&program, target, slot.code);
            batch_add_slot_and_run(batch, &slot);
            g_array_index(batch->runs, Run, words->len).input =
                ARENA_OWN(arena, modes_as_input(target, instruction->modes),
                          g_bytes_unref);
            g_array_append_val(words, word);
            repeats = 0;
        }
    }
    if (words->len == first) {
        finding->verdict = VERDICT_UNKNOWN;
        g_string_append(finding->line->notes, "found no legal operands\n");
    }
}

static void prove_word(const Campaign *campaign, const ChosenWord *word,
                       unsigned slot, Replies *const *replies,
                       const Layout *layouts)
{
    Finding *finding = word->finding;
    g_autoptr(Arena) arena = arena_new();
    Proof *proof = proof_new(
        arena, campaign->session->target, campaign->solver, &word->step,
        slot_address(campaign->session->target, slot), layouts);

    for (size_t i = 0;
         i < G_N_ELEMENTS(levels) && finding->verdict == VERDICT_PROVED; i++) {
        const Reply *reply = &g_array_index(replies[i]->items, Reply, slot);
        bool has_run = reply->changes && !reply->result.signal;
        const GPtrArray *ops = has_run ? replies[i]->ops[slot] : NULL;
        GString *notes = finding->line->notes;

        g_string_assign(notes, "");
        instruction_print(&word->step.instruction, notes);
        g_string_append_printf(notes, ", at level %s: ", levels[i]);
        finding->verdict = proof_check(proof, &layouts[i], ops, notes);
    }
}

/* Says which modes the form's words were proved in, unless all were zero. */
static void note_modes(const Isa *isa, const Finding *finding,
                       const GArray *words)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool has_modes = false;

    FOR_ARRAY (const ChosenWord, word, words) {
        if (word->finding == finding) {
            const gsize length =
                g_string_append(text, text->len ? ";" : "modes:")->len;

            append_modes(isa, word->step.instruction.modes, text);
            has_modes |= text->len > length;
            g_string_append(text, text->len > length ? "" : " all zero");
        }
    }
    g_string_assign(finding->line->notes, has_modes ? text->str : "");
}

/* Proves its forms with one run of each emulator. */
static void *prove_share(void *data)
{
    const Share *share = data;
    Campaign *campaign = share->context;
    const Session *session = campaign->session;
    Finding *findings = campaign->findings + share->first;
    const unsigned count = share->end - share->first;
    Arena *arena = share->arena;
    GArray *words = ARENA_ARRAY(arena, ChosenWord);
    Batch batch = batch_new(arena, NULL);
    Replies *replies[G_N_ELEMENTS(levels)];
    Layout layouts[G_N_ELEMENTS(levels)];

    for (unsigned i = 0; i < count; i++) {
        choose_words(arena, campaign, &findings[i], words, &batch);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        replies[i] =
            runner_run(arena, campaign->runner, &session->emulators[i], &batch);
        layouts[i] =
            layout_read(arena, session->target->isa, replies[i]->notes);
    }
    for (unsigned i = 0; i < words->len; i++) {
        const ChosenWord *word = &g_array_index(words, ChosenWord, i);
        if (word->finding->verdict == VERDICT_PROVED) {
            prove_word(campaign, word, i, replies, layouts);
        }
    }
    FOR_EACH (const Finding, finding, findings, count) {
        TapLine *line = finding->line;

        line->name = finding->form->name;
        line->status = verdict_names[finding->verdict];
        line->has_failed = finding->verdict != VERDICT_PROVED;
        if (!line->has_failed) {
            note_modes(session->target->isa, finding, words);
        }
    }
    tap_finish(campaign->tap, findings->line, count);
    return NULL;
}

static void start_share(Share *share)
{
    call_on_deep_stack(prove_share, share);
}

static bool prove_forms(Campaign *campaign, const GPtrArray *forms,
                        bool has_patterns)
{
    Arena *arena = campaign->session->target->arena;
    unsigned count = 0;
    unsigned totals[VERDICT_KINDS] = { 0 };

    /* With no patterns, it takes integer forms that touch only registers. */
    campaign->findings = ARENA_NEW(arena, Finding, forms->len);
    for (unsigned i = 0, seen = 0; i < forms->len; i++) {
        const Form *form = forms->pdata[i];
        if ((has_patterns || !(form->effects & ~EFFECT_INDEX_FILE)) &&
            seen++ % options.every == 0) {
            campaign->findings[count++].form = form;
        }
    }
    campaign->tap = tap_begin(arena, count);
    for (unsigned i = 0; i < count; i++) {
        campaign->findings[i].line = &campaign->tap->lines[i];
    }
    session_spread(
        campaign->session, start_share, campaign, count, NULL,
        CLAMP(count / SHARE_FORMS, 1,
              MIN(SHARE_FORMS, slot_count(campaign->session->target) /
                                   (unsigned)options.words)));
    for (unsigned i = 0; i < count; i++) {
        totals[campaign->findings[i].verdict]++;
    }
    printf("# %u proved, %u refuted, %u unknown; %u queries\n",
           totals[VERDICT_PROVED], totals[VERDICT_REFUTED],
           totals[VERDICT_UNKNOWN],
           g_hash_table_size(campaign->solver->entries));
    return campaign->tap->failures == 0;
}

static bool run(const Target *target, char *const *patterns)
{
    const GPtrArray *forms = select_forms(target, patterns);
    Solver *solver = solver_new(
        target->arena, options.solver ? options.solver : DEFAULT_SOLVER,
        options.seconds, options.is_smt_only);
    Emulator emulators[G_N_ELEMENTS(levels)];

    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        emulators[i] = (Emulator){
            arena_printf(target->arena,
                         "env TINSEL_FRAGMENTS=0 TINSEL_VECTOR_BITS=%s %s",
                         levels[i], options.emulator),
            .logs_ops = true,
            .logs_exit = target->is_own_runner,
        };
    }
    const Session session = { target, emulators, G_N_ELEMENTS(emulators),
                              options.seed, options.jobs };
    Campaign campaign = { &session, runner_new(target, emulators, 1),
                          .solver = solver };

    return prove_forms(&campaign, forms, *patterns != NULL);
}

int command_prove(int argc, char **argv)
{
    const GOptionEntry entries[] = {
        { "qemu", 0, 0, G_OPTION_ARG_FILENAME, &options.emulator,
          "The emulator that was built from FILE", "COMMAND" },
        { "solver", 0, 0, G_OPTION_ARG_FILENAME, &options.solver,
          "Reads SMT-LIB on standard input (z3)", "COMMAND" },
        { "smt-only", 0, 0, G_OPTION_ARG_NONE, &options.is_smt_only,
          "Give the SMT solver what circuits would settle", NULL },
        { "timeout", 0, 0, G_OPTION_ARG_INT, &options.seconds,
          "CPU time for each query (3)", "SECONDS" },
        { "words", 0, 0, G_OPTION_ARG_INT, &options.words,
          "The most words of each form to prove (2)", "N" },
        { "every", 0, 0, G_OPTION_ARG_INT, &options.every,
          "Take only one form in N", "N" },
        { "seed", 0, 0, G_OPTION_ARG_INT, &options.seed,
          "Selects the words (1)", "N" },
        { "jobs", 'j', 0, G_OPTION_ARG_INT, &options.jobs,
          "Threads (one for each core)", "N" },
        G_OPTION_ENTRY_NULL,
    };

    command_parse(&argc, &argv, entries, 1, G_MAXINT);
    if (!options.emulator) {
        return command_bad_usage("name an emulator with --qemu");
    }
    command_check_range("words", options.words, 1, MAX_WORDS);
    command_check_range("every", options.every, 1, G_MAXINT);
    command_check_range("timeout", options.seconds, 1, MAX_SECONDS);
    command_check_range("jobs", options.jobs ? options.jobs : 1, 1, MAX_JOBS);

    GError *error = NULL;
    g_autoptr(Isa) isa = command_load(argv[1]);
    /* A guest program may be unable to set modes, or to go on after a branch.
     */
    g_autoptr(Target) target = target_load(
        isa,
        has_assigned_modes(isa) && isa_serves_tests(isa) ? NULL
                                                         : command_library(),
        NULL, &error);

    NEED(target, "%s", error->message);
    return run(target, argv + 2) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
