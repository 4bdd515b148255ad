/*
 * Tests are cut into shares. A thread draws and predicts a share's cases once,
 * runs them in each emulator, and prints the verdicts when their turn comes.
 */
#include "compiler/test/suite.h"

#include "compiler/test/inputs.h"
#include "compiler/test/judge.h"
#include "compiler/test/report.h"
#include "compiler/harness/values.h"

#include <stdio.h>
#include <unistd.h>

#define CASES_PER_PROGRAM 4
#define SHARE_PROGRAMS 1024
/* In a row, before a test makes do with the cases that it has. */
#define MAX_MISSES 20000

typedef struct Verdict {
    bool is_done, has_failed;
    const char *skip_reason;
    GString *notes;
} Verdict;

typedef struct Campaign {
    const Session *session;
    const Test *tests;
    unsigned test_count;
    Runner *runner;
    GPtrArray *differences;
    Image baseline;
    Verdict *verdicts;
    GMutex lock; /* of is_done and what follows */
    unsigned printed, failures;
} Campaign;

typedef struct Share {
    unsigned first, end; /* of the tests */
} Share;

/* A share at work. */
typedef struct Workbench {
    Campaign *campaign;
    Arena *arena;
    Predictor *predictor;
    Batch batch;
    GArray *cases;  /* of Case */
    unsigned *ends; /* of each test's cases */
} Workbench;

static unsigned program_count(const Test *test)
{
    unsigned count =
        (test->case_count + CASES_PER_PROGRAM - 1) / CASES_PER_PROGRAM;
    return test->skip_reason ? 0 : MIN(count, SLOT_COUNT);
}

static void case_clear(void *data)
{
    Case *test = data;
    g_bytes_unref(test->input);
    g_bytes_unref(test->expected);
    g_clear_pointer(&test->stores, g_array_unref);
}

/* Adds a case for the next slot, if the inputs turn out to be of use. */
static bool try_case(Workbench *bench, const Program *program, GRand *rand)
{
    const Campaign *campaign = bench->campaign;
    const Target *target = campaign->session->target;
    const Image *baseline = &campaign->baseline;
    unsigned slot = bench->batch.slots->len;
    Image input = *baseline;

    const Prediction *prediction = inputs_choose(
        &input, target, bench->predictor, program, slot_address(slot), rand);
    if (!prediction) {
        return false;
    }
    Case test = {
        .slot = slot,
        .input = image_changes(&input, baseline),
        .expected = image_changes(&prediction->image, baseline),
        .ending = prediction->ending,
        .difference = differences_find(campaign->differences, target, program,
                                       &input, prediction->ending.kind),
    };
    if (test.ending.kind != ENDING_NORMAL && !target->isa->has_whole_stores) {
        test.stores = g_array_copy(prediction->stores);
    }
    g_array_append_val(bench->cases, test);
    return true;
}

/* Adds a program with up to `count` cases, or nothing if the first fails. */
static bool try_program(Workbench *bench, const Test *test, unsigned count,
                        GRand *rand)
{
    const Target *target = bench->campaign->session->target;
    unsigned first = bench->cases->len;
    Program program;

    program.step_count = 0;
    program.variant = random_below(rand, target->variant_count);
    if (!test->choose(&program, target, test->subject, rand) ||
        !try_case(bench, &program, rand)) {
        return false;
    }
    for (unsigned i = 0; i < 4 * count && bench->cases->len - first < count;
         i++) {
        try_case(bench, &program, rand);
    }

    const Program *kept = arena_copy(bench->arena, &program, sizeof(program));
    for (unsigned i = first; i < bench->cases->len; i++) {
        g_array_index(bench->cases, Case, i).program = kept;
    }
    Slot slot = { .variant = program.variant };
    slot.bytes = program_encode(&program, target, slot.code);
    g_array_append_val(bench->batch.slots, slot);
    return true;
}

static void draw_cases(Workbench *bench, const Test *test, Verdict *verdict)
{
    g_autoptr(GRand) rand = session_rand(bench->campaign->session, test->name);
    unsigned programs = program_count(test);

    verdict->skip_reason = test->skip_reason;
    for (unsigned i = 0; i < programs; i++) {
        unsigned misses = 0;
        while (!try_program(bench, test, (test->case_count + i) / programs,
                            rand)) {
            if (++misses == MAX_MISSES && i == 0 && test->excuse) {
                verdict->skip_reason = test->excuse;
                return;
            }
            if (misses == MAX_MISSES) {
                g_string_append_printf(verdict->notes,
                                       "found operands and addresses for only "
                                       "%u of %u programs\n",
                                       i, programs);
                verdict->has_failed = i == 0;
                return;
            }
        }
    }
}

static bool is_run_in(const Emulator *emulator, const Case *test)
{
    return !emulator->is_reference ||
           !difference_skips_stock(test->difference, test->program);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void note_calls(const Case *cases, unsigned count,
                       const Replies *replies, Verdict *verdict)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    unsigned effects = 0;

    for (const Case *test = cases; test < cases + count; test++) {
        const GPtrArray *ops = replies->ops[test->slot];
        if (!ops) {
            g_string_append(verdict->notes, "it is not in the -d op log\n");
            verdict->has_failed = true;
            return;
        }
        for (unsigned i = 0; i < ops->len; i++) {
            const char *line = ops->pdata[i];
            if (g_str_has_prefix(line, "call ") &&
                !g_str_has_prefix(line, "call native_")) {
                line += strlen("call ");
                g_ptr_array_add(names, g_strndup(line, strcspn(line, ",")));
            }
        }
        for (unsigned i = 0; i < test->program->step_count; i++) {
            effects |= test->program->steps[i].instruction.form->effects;
        }
    }
    g_ptr_array_sort(names, compare_names);
    g_string_append_printf(verdict->notes, "%s calls:",
                           effects & (EFFECT_LOAD | EFFECT_STORE) ? "memory"
                           : effects & EFFECT_FLOAT               ? "float"
                           : effects & (EFFECT_JUMP | EFFECT_RAISE)
                               ? "control"
                               : "integer");
    for (unsigned i = 0; i < names->len; i++) {
        if (i == 0 || !g_str_equal(names->pdata[i], names->pdata[i - 1])) {
            g_string_append_printf(verdict->notes, " %s",
                                   (const char *)names->pdata[i]);
        }
    }
    g_string_append_c(verdict->notes, '\n');
}

/* Takes the replies to one test's cases, and gives the reply after them. */
static const Reply *judge_cases(const Campaign *campaign,
                                const Emulator *emulator, const Case *cases,
                                unsigned count, const Reply *reply,
                                Verdict *verdict)
{
    g_autoptr(GString) report = g_string_new(NULL);
    const Difference *difference = NULL;
    unsigned failures = 0, skipped = 0;

    for (const Case *test = cases; test < cases + count; test++) {
        if (!is_run_in(emulator, test)) {
            difference = test->difference;
            skipped++;
        } else if (!judge(campaign->session->target, &campaign->baseline, test,
                          emulator, reply++, failures ? NULL : report)) {
            failures++;
        }
    }
    if (difference) {
        g_string_append_printf(verdict->notes,
                               "%u of %u cases are not for stock QEMU: %s\n",
                               skipped, count, difference->name);
    }
    if (failures) {
        g_string_append_printf(
            verdict->notes,
            "%s differs from the interpreter in %u of %u cases%s%s",
            emulator->command, failures, count - skipped,
            verdict->has_failed ? "\n" : ", such as:\n",
            verdict->has_failed ? "" : report->str);
        verdict->has_failed = true;
    }
    return reply;
}

static void run_share(Workbench *bench, const Share *share,
                      const Emulator *emulator)
{
    Campaign *campaign = bench->campaign;
    const Case *cases = (const Case *)bench->cases->data;

    g_array_set_size(bench->batch.runs, 0);
    for (unsigned i = 0; i < bench->cases->len; i++) {
        Run run = { cases[i].slot, cases[i].input };
        if (is_run_in(emulator, &cases[i])) {
            g_array_append_val(bench->batch.runs, run);
        }
    }
    g_autoptr(Replies) replies =
        runner_run(campaign->runner, emulator, &bench->batch);
    const Reply *reply = (const Reply *)replies->items->data;
    unsigned start = 0;

    for (unsigned i = share->first; i < share->end; i++) {
        unsigned count = bench->ends[i - share->first] - start;
        Verdict *verdict = &campaign->verdicts[i];
        if (count == 0) {
            continue;
        }
        reply = judge_cases(campaign, emulator, cases + start, count, reply,
                            verdict);
        if (emulator->logs_ops) {
            note_calls(cases + start, count, replies, verdict);
        }
        start += count;
    }
}

static void print_verdicts(Campaign *campaign, const Share *share)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&campaign->lock);

    for (unsigned i = share->first; i < share->end; i++) {
        campaign->verdicts[i].is_done = true;
    }
    while (campaign->printed < campaign->test_count &&
           campaign->verdicts[campaign->printed].is_done) {
        const Test *test = &campaign->tests[campaign->printed];
        Verdict *verdict = &campaign->verdicts[campaign->printed++];

        printf("%s %u - %s%s%s\n", verdict->has_failed ? "not ok" : "ok",
               campaign->printed, test->name,
               verdict->skip_reason ? " # SKIP " : "",
               verdict->skip_reason ? verdict->skip_reason : "");
        print_comments(verdict->notes->str);
        g_string_free(verdict->notes, true);
        campaign->failures += verdict->has_failed;
    }
    (void)fflush(stdout);
}

static void work_on_share(void *data, void *context)
{
    const Share *share = data;
    Campaign *campaign = context;
    const Session *session = campaign->session;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Predictor) predictor = predictor_new(session->target);
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(Case));
    g_auto(Batch) batch = batch_new(&campaign->baseline);
    unsigned *ends = ARENA_NEW(arena, unsigned, share->end - share->first);
    Workbench bench = { campaign, arena, predictor, batch, cases, ends };

    g_array_set_clear_func(cases, case_clear);
    for (unsigned i = share->first; i < share->end; i++) {
        campaign->verdicts[i].notes = g_string_new(NULL);
        draw_cases(&bench, &campaign->tests[i], &campaign->verdicts[i]);
        ends[i - share->first] = cases->len;
    }
    for (unsigned i = 0; i < session->emulator_count; i++) {
        run_share(&bench, share, &session->emulators[i]);
    }
    print_verdicts(campaign, share);
}

static GPtrArray *cut_shares(const Test *tests, unsigned count)
{
    GPtrArray *shares = g_ptr_array_new_with_free_func(g_free);
    Share *share = NULL;
    unsigned programs = 0;

    for (unsigned i = 0; i < count; i++) {
        programs += program_count(&tests[i]);
        if (!share || programs > SHARE_PROGRAMS) {
            share = g_new(Share, 1);
            share->first = i;
            g_ptr_array_add(shares, share);
            programs = program_count(&tests[i]);
        }
        share->end = i + 1;
    }
    return shares;
}

bool session_run(const Session *session, const Test *tests, unsigned count,
                 GError **error)
{
    g_autoptr(GPtrArray) differences = differences_load(session->target, error);
    g_autoptr(Runner) runner =
        differences ? runner_new(session->target, session->emulators,
                                 session->emulator_count, error)
                    : NULL;
    if (!runner) {
        return false;
    }
    g_autoptr(GPtrArray) shares = cut_shares(tests, count);
    g_autoptr(GRand) rand = session_rand(session, "");
    g_autofree Verdict *verdicts = g_new0(Verdict, count);
    Campaign campaign = { .session = session,
                          .tests = tests,
                          .test_count = count,
                          .runner = runner,
                          .differences = differences,
                          .verdicts = verdicts };

    inputs_baseline(&campaign.baseline, session->target, rand);
    printf("1..%u\n", count);
    g_mutex_init(&campaign.lock);
    session_spread(session, work_on_share, shares, &campaign);
    g_mutex_clear(&campaign.lock);
    printf("# %u of %u failed, with seed %u\n", campaign.failures, count,
           session->seed);
    return campaign.failures == 0;
}
