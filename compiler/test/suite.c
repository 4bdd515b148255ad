/*
 * Tests are cut into shares, each enough for one run of an emulator. A thread
 * draws and predicts a share's cases once, and then runs them in each emulator.
 */
#include "compiler/test/suite.h"

#include "compiler/test/case.h"
#include "compiler/harness/values.h"

#include <stdio.h>

#define CASES_PER_PROGRAM 4
#define SHARE_PROGRAMS 1024
/* After so many failed draws in a row, a test keeps the cases it has. */
#define MAX_MISSES 20000

/* The whole run, which the threads share. */
typedef struct Campaign {
    const Session *session;
    const Test *tests;
    Runner *runner;
    const Difference *differences;
    Tap *tap; /* has a line for each test */
    Image baseline;
} Campaign;

/* What a thread needs while it works on a share. */
typedef struct Workbench {
    Campaign *campaign;
    Arena *arena;
    Predictor *predictor;
    Batch batch;
    GArray *cases;  /* of Case */
    unsigned *ends; /* of each test's cases */
} Workbench;

static unsigned program_count(const Target *target, const Test *test)
{
    unsigned count =
        (test->case_count + CASES_PER_PROGRAM - 1) / CASES_PER_PROGRAM;
    return test->skip_reason ? 0 : MIN(count, slot_count(target));
}

/* Adds a case for the next slot, if the inputs turn out to be of use. */
static bool try_case(Workbench *bench, Program *program, GRand *rand)
{
    const Campaign *campaign = bench->campaign;
    const Target *target = campaign->session->target;
    const Image *baseline = &campaign->baseline;
    unsigned slot = bench->batch.slots->len;
    Image input = *baseline;

    const Prediction *prediction =
        inputs_choose(&(Draw){ &input, target, bench->predictor, program,
                               slot_address(target, slot), rand });
    if (!prediction) {
        return false;
    }
    const Situation situation = { target, program, &input,
                                  prediction->ending.kind, &prediction->image };
    Case test = {
        .slot = slot,
        .input = ARENA_OWN(bench->arena, image_changes(&input, baseline),
                           g_bytes_unref),
        .expected =
            ARENA_OWN(bench->arena, image_changes(&prediction->image, baseline),
                      g_bytes_unref),
        .modes = arena_copy(bench->arena, prediction->modes,
                            sizeof(int64_t) * program->step_count *
                                target->isa->modes.count),
        .ending = prediction->ending,
        .difference = differences_find(campaign->differences, &situation),
    };
    if (test.ending.kind != ENDING_NORMAL && !target->isa->has_whole_stores) {
        test.stores = ARENA_OWN(bench->arena, g_array_copy(prediction->stores),
                                g_array_unref);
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

static void draw_cases(Workbench *bench, const Test *test, TapLine *result)
{
    g_autoptr(GRand) rand = session_rand(bench->campaign->session, test->name);
    unsigned programs = program_count(bench->campaign->session->target, test);

    result->name = test->name;
    result->skip_reason = test->skip_reason;
    for (unsigned i = 0; i < programs; i++) {
        unsigned misses = 0;
        while (!try_program(bench, test, (test->case_count + i) / programs,
                            rand)) {
            if (++misses == MAX_MISSES && i == 0 && test->skip_if_no_case) {
                result->skip_reason = test->skip_if_no_case;
                return;
            }
            if (misses == MAX_MISSES) {
                g_string_append_printf(result->notes,
                                       "found operands and addresses for only "
                                       "%u of %u programs\n",
                                       i, programs);
                result->has_failed = i == 0;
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

/* For --calls: lists the functions that the ops of these cases call. */
static void note_calls(const Case *cases, unsigned count,
                       const Replies *replies, TapLine *result)
{
    g_autoptr(GHashTable) called =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    unsigned effects = 0;

    for (const Case *test = cases; test < cases + count; test++) {
        const GPtrArray *ops = replies->ops[test->slot];
        if (!ops) {
            g_string_append(result->notes, "it is not in the -d op log\n");
            result->has_failed = true;
            return;
        }
        FOR_LIST (const char, line, ops) {
            if (g_str_has_prefix(line, "call ") &&
                !g_str_has_prefix(line, "call native_")) {
                line += strlen("call ");
                g_hash_table_add(called, g_strndup(line, strcspn(line, ",")));
            }
        }
        for (unsigned i = 0; i < test->program->step_count; i++) {
            effects |= test->program->steps[i].instruction.form->effects;
        }
    }
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(called), (GCompareFunc)g_strcmp0);

    g_string_append_printf(result->notes, "%s calls:",
                           effects & (EFFECT_LOAD | EFFECT_STORE) ? "memory"
                           : effects & EFFECT_FLOAT               ? "float"
                           : effects & (EFFECT_JUMP | EFFECT_RAISE)
                               ? "control"
                               : "integer");
    for (const GList *name = names; name; name = name->next) {
        g_string_append_printf(result->notes, " %s", (const char *)name->data);
    }
    g_string_append_c(result->notes, '\n');
}

/* Takes the replies to one test's cases, and gives the reply after them. */
static const Reply *judge_cases(const Campaign *campaign,
                                const Emulator *emulator, const Case *cases,
                                unsigned count, const Reply *reply,
                                TapLine *result)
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
        g_string_append_printf(result->notes,
                               "%u of %u cases are not for stock QEMU: %s\n",
                               skipped, count, difference->name);
    }
    if (failures) {
        g_string_append_printf(
            result->notes,
            "%s differs from the interpreter in %u of %u cases%s%s",
            emulator->command, failures, count - skipped,
            result->has_failed ? "\n" : ", such as:\n",
            result->has_failed ? "" : report->str);
        result->has_failed = true;
    }
    return reply;
}

static void run_share(Workbench *bench, const Share *share,
                      const Emulator *emulator)
{
    Campaign *campaign = bench->campaign;
    const Case *cases = (const Case *)bench->cases->data;

    g_array_set_size(bench->batch.runs, 0);
    FOR_ARRAY (const Case, test, bench->cases) {
        if (is_run_in(emulator, test)) {
            g_array_append_vals(bench->batch.runs,
                                &(Run){ test->slot, test->input }, 1);
        }
    }
    g_autoptr(Arena) arena = arena_new();
    const Replies *replies =
        runner_run(arena, campaign->runner, emulator, &bench->batch);
    const Reply *reply = (const Reply *)replies->items->data;
    unsigned start = 0;

    for (unsigned i = share->first; i < share->end; i++) {
        unsigned count = bench->ends[i - share->first] - start;
        TapLine *result = &campaign->tap->lines[i];
        if (count == 0) {
            continue;
        }
        reply = judge_cases(campaign, emulator, cases + start, count, reply,
                            result);
        if (emulator->logs_ops) {
            note_calls(cases + start, count, replies, result);
        }
        start += count;
    }
}

static void work_on_share(Share *share)
{
    Campaign *campaign = share->context;
    const Session *session = campaign->session;
    TapLine *lines = campaign->tap->lines;
    Arena *arena = share->arena;
    Workbench bench = { campaign,
                        arena,
                        predictor_new(arena, session->target),
                        batch_new(arena, &campaign->baseline),
                        ARENA_ARRAY(arena, Case),
                        ARENA_NEW(arena, unsigned, share->end - share->first) };

    for (unsigned i = share->first; i < share->end; i++) {
        draw_cases(&bench, &campaign->tests[i], &lines[i]);
        bench.ends[i - share->first] = bench.cases->len;
    }
    for (unsigned i = 0; i < session->emulator_count; i++) {
        run_share(&bench, share, &session->emulators[i]);
    }
    tap_finish(campaign->tap, &lines[share->first], share->end - share->first);
}

bool session_run(const Session *session, const Test *tests, unsigned count)
{
    const Target *target = session->target;
    g_autoptr(GRand) rand = session_rand(session, "");
    Campaign campaign = { session, tests,
                          .differences = differences_load(target) };
    unsigned *weights = ARENA_NEW(target->arena, unsigned, count);

    campaign.runner =
        runner_new(target, session->emulators, session->emulator_count);
    campaign.tap = tap_begin(target->arena, count);
    inputs_baseline(&campaign.baseline, target, rand);
    for (unsigned i = 0; i < count; i++) {
        weights[i] = program_count(target, &tests[i]);
    }
    session_spread(session, work_on_share, &campaign, count, weights,
                   MIN(SHARE_PROGRAMS, slot_count(target)));
    printf("# %u of %u failed, with seed %u\n", campaign.tap->failures, count,
           session->seed);
    return campaign.tap->failures == 0;
}
