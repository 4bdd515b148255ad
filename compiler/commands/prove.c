/* `tinsel prove`: picks words, has an emulator translate them, prints TAP. */
#include "compiler/commands/command.h"
#include "compiler/prove/proof.h"
#include "compiler/support/stack.h"
#include "compiler/harness/session.h"

#include <stdio.h>

#define MAX_WORDS 1024
#define MAX_SECONDS 100000
/* After so many draws in a row with no new immediates, a form has no more. */
#define MAX_REPEATS 2000
/* A thread takes at most so many forms at a time. */
#define SHARE_FORMS 16

/* z3's own strategy stalls on some formulas that plain SAT solves at once. */
#define DEFAULT_SOLVER                                                         \
    "z3 -in 'tactic.default_tactic=(then simplify bit-blast sat)'"

/* The widths of host vectors that each word is proved with. */
static const char *const levels[] = { "256", "128", "0" };

typedef struct Options {
    const char *emulator, *solver;
    int every, words, seconds, seed, jobs;
    gboolean is_smt_only;
} Options;

/* What is known so far about one form. */
typedef struct Finding {
    const Form *form;
    Verdict verdict;
    TapLine *line;
} Finding;

/* The whole run, which the threads share. */
typedef struct Campaign {
    const Options *options;
    const Session *session;
    Runner *runner;
    Solver *solver;
    Tap *tap;
    Finding *findings;
    unsigned count, share_forms;
} Campaign;

typedef struct Word {
    Finding *finding;
    Step step;
} Word;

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

static bool draw_word(const Target *target, Word *word, OperandStyle style,
                      GRand *rand)
{
    Program program = { 0 };

    if (!program_add_step(&program, word->finding->form, style, rand) ||
        !program_is_legal(&program, target)) {
        return false;
    }
    word->step = program.steps[0];
    return true;
}

/* One word with awkward registers, then others with different immediates. */
static void choose_words(const Campaign *campaign, Finding *finding,
                         GArray *words)
{
    const Target *target = campaign->session->target;
    g_autoptr(GRand) rand =
        session_rand(campaign->session, finding->form->name);
    unsigned first = words->len, limit = campaign->options->words;
    Word word = { .finding = finding };

    for (unsigned repeats = 0;
         repeats < MAX_REPEATS && words->len - first < limit; repeats++) {
        bool is_first = words->len == first;
        bool is_new = draw_word(
            target, &word, is_first ? OPERANDS_AWKWARD : OPERANDS_PLAIN, rand);
        for (unsigned i = first + 1; is_new && i < words->len; i++) {
            is_new = !has_same_immediates(&word.step,
                                          &g_array_index(words, Word, i).step);
        }
        if (is_new) {
            g_array_append_val(words, word);
            repeats = 0;
        }
    }
    if (words->len == first) {
        finding->verdict = VERDICT_UNKNOWN;
        g_string_append(finding->line->notes, "found no legal operands\n");
    }
}

static void prove_word(const Campaign *campaign, const Word *word,
                       unsigned slot, Replies *const *replies,
                       const Layout *layouts)
{
    Finding *finding = word->finding;
    g_autoptr(Heap) heap = heap_new();
    Proof *proof = proof_new(heap, campaign->session->target, campaign->solver,
                             &word->step, slot_address(slot), layouts);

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

static void report_finding(const Finding *finding)
{
    static const char *const names[] = { [VERDICT_PROVED] = "proved",
                                         [VERDICT_UNKNOWN] = "unknown",
                                         [VERDICT_REFUTED] = "refuted" };
    TapLine *line = finding->line;

    line->name = finding->form->name;
    line->status = names[finding->verdict];
    line->has_failed = finding->verdict != VERDICT_PROVED;
    if (!line->has_failed) {
        g_string_truncate(line->notes, 0);
    }
}

/* The forms that one thread proves together, with one run of each emulator. */
typedef struct Share {
    Campaign *campaign;
    Finding *findings;
} Share;

static void *prove_share(void *data)
{
    const Share *share = data;
    Campaign *campaign = share->campaign;
    const Session *session = campaign->session;
    Finding *findings = share->findings;
    unsigned count = MIN(campaign->share_forms,
                         campaign->findings + campaign->count - findings);
    g_autoptr(Heap) heap = heap_new();
    GArray *words = HEAP_ARRAY(heap, Word);
    g_auto(Batch) batch = batch_new(NULL);
    Replies *replies[G_N_ELEMENTS(levels)];
    Layout layouts[G_N_ELEMENTS(levels)];

    for (unsigned i = 0; i < count; i++) {
        choose_words(campaign, &findings[i], words);
    }
    for (unsigned i = 0; i < words->len; i++) {
        Program program = { { g_array_index(words, Word, i).step }, 1, 0 };
        Slot slot = { 0 };
        slot.bytes = program_encode(&program, session->target, slot.code);
        batch_add_slot_and_run(&batch, &slot);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        replies[i] = HEAP_OWN(
            heap, runner_run(campaign->runner, &session->emulators[i], &batch),
            replies_free);
        layouts[i] = layout_read(heap, session->target->isa, replies[i]->notes);
    }
    for (unsigned i = 0; i < words->len; i++) {
        const Word *word = &g_array_index(words, Word, i);
        if (word->finding->verdict == VERDICT_PROVED) {
            prove_word(campaign, word, i, replies, layouts);
        }
    }
    for (unsigned i = 0; i < count; i++) {
        report_finding(&findings[i]);
    }
    tap_finish(campaign->tap, findings->line, count);
    return NULL;
}

static void start_share(void *findings, void *campaign)
{
    call_on_deep_stack(prove_share, &(Share){ campaign, findings });
}

static bool prove_forms(Campaign *campaign, const GPtrArray *forms,
                        bool has_patterns)
{
    g_autoptr(Heap) heap = heap_new();
    GPtrArray *shares = heap_list(heap);
    unsigned totals[VERDICT_KINDS] = { 0 };

    /* With no patterns, it takes integer forms that touch only registers. */
    campaign->findings = HEAP_NEW(heap, Finding, forms->len);
    for (unsigned i = 0, seen = 0; i < forms->len; i++) {
        const Form *form = forms->pdata[i];
        if ((has_patterns || !(form->effects & ~EFFECT_INDEX_FILE)) &&
            seen++ % campaign->options->every == 0) {
            campaign->findings[campaign->count++].form = form;
        }
    }
    campaign->share_forms = CLAMP(
        campaign->count / SHARE_FORMS, 1,
        MIN(SHARE_FORMS, SLOT_COUNT / (unsigned)campaign->options->words));
    campaign->tap = tap_begin(heap, campaign->count);
    for (unsigned i = 0; i < campaign->count; i++) {
        campaign->findings[i].line = &campaign->tap->lines[i];
        if (i % campaign->share_forms == 0) {
            g_ptr_array_add(shares, &campaign->findings[i]);
        }
    }
    session_spread(campaign->session, start_share, shares, campaign);
    for (unsigned i = 0; i < campaign->count; i++) {
        totals[campaign->findings[i].verdict]++;
    }
    printf("# %u proved, %u refuted, %u unknown; %u queries\n",
           totals[VERDICT_PROVED], totals[VERDICT_REFUTED],
           totals[VERDICT_UNKNOWN], solver_query_count(campaign->solver));
    return campaign->tap->failures == 0;
}

static bool run(const Options *options, const Isa *isa, char *const *patterns,
                GError **error)
{
    g_autoptr(Target) target = target_load(isa, command_library(), NULL, error);
    g_autoptr(GPtrArray) forms =
        target ? select_forms(isa, patterns, error) : NULL;
    Solver *solver =
        forms ? solver_new(target->heap, options->solver, options->seconds,
                           options->is_smt_only, error)
              : NULL;
    if (!solver) {
        return false;
    }
    Emulator emulators[G_N_ELEMENTS(levels)];
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        emulators[i] = (Emulator){
            arena_printf(target->heap->arena,
                         "env TINSEL_FRAGMENTS=0 TINSEL_VECTOR_BITS=%s %s",
                         levels[i], options->emulator),
            .logs_ops = true,
        };
    }
    const Session session = { target, emulators, G_N_ELEMENTS(emulators),
                              options->seed, options->jobs };
    g_autoptr(Runner) runner = runner_new(target, emulators, 1, error);
    Campaign campaign = { .options = options,
                          .session = &session,
                          .runner = runner,
                          .solver = solver };

    return runner && prove_forms(&campaign, forms, *patterns != NULL);
}

int command_prove(int argc, char **argv)
{
    g_autofree char *emulator = NULL;
    g_autofree char *solver = NULL;
    Options options = { .every = 1, .words = 2, .seconds = 3, .seed = 1 };
    const GOptionEntry entries[] = {
        { "qemu", 0, 0, G_OPTION_ARG_FILENAME, &emulator,
          "The emulator that was built from FILE", "COMMAND" },
        { "solver", 0, 0, G_OPTION_ARG_FILENAME, &solver,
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
    options.emulator = emulator;
    options.solver = solver ? solver : DEFAULT_SOLVER;
    if (!emulator) {
        return command_bad_usage("name an emulator with --qemu");
    }
    if (options.words < 1 || options.words > MAX_WORDS) {
        return command_bad_usage("--words takes 1 to %d", MAX_WORDS);
    }
    if (options.every < 1) {
        return command_bad_usage("--every takes 1 or more");
    }
    if (options.seconds < 1 || options.seconds > MAX_SECONDS) {
        return command_bad_usage("--timeout takes 1 to %d", MAX_SECONDS);
    }
    if (options.jobs < 0 || options.jobs > MAX_JOBS) {
        return command_bad_usage("--jobs takes 1 to %d", MAX_JOBS);
    }
    g_autoptr(Isa) isa = command_load(argv[1]);
    g_autoptr(GError) error = NULL;

    if (isa && run(&options, isa, argv + 2, &error)) {
        return EXIT_SUCCESS;
    }
    return error ? command_bad_input("%s", error->message) : EXIT_BAD_INPUT;
}
