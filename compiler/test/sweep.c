/*
 * Compares which words are undefined in the description and in emulators. A
 * word is undefined if it raises SIGILL. Registers are zero, so any access that
 * a defined word makes is harmless.
 */
#include "compiler/test/suite.h"

#include "compiler/test/differences.h"
#include "compiler/harness/values.h"

#include <inttypes.h>

#define MAX_SWEPT_BITS 24
/* Small spaces are not thinned, but swept again with other random bits. */
#define MIN_WORDS 4096
#define MAX_WORDS_SHOWN 200

/* A set of words, from [spaces] or [neighbours] in guest.ini. */
typedef struct Space {
    const char *name;
    bool is_neighbour; /* not the description's, so stock QEMU is the judge */
    unsigned bits;
    uint64_t ones, swept, random; /* the bits written 1, x and . */
} Space;

/* One word that is tried. */
typedef struct Probe {
    uint64_t word;
    unsigned variant;
    bool is_defined;
    const Form *form;    /* that the description finds, on any CPU */
    const char *finding; /* what went wrong, or NULL */
    const Emulator *emulator;
} Probe;

typedef struct Sweep {
    const Session *session;
    Runner *runner;
    const Difference *differences;
    Space space;
    GArray *probes;
} Sweep;

static bool read_space(const char *text, Space *space)
{
    for (; *text; text++) {
        if (*text == ' ') {
            continue;
        }
        if (!strchr("01x.", *text)) {
            return false;
        }
        space->bits++;
        space->ones = space->ones << 1 | (*text == '1');
        space->swept = space->swept << 1 | (*text == 'x');
        space->random = space->random << 1 | (*text == '.');
    }
    return space->bits && space->bits % 8 == 0 && space->bits <= 64 &&
           __builtin_popcountll(space->swept) <= MAX_SWEPT_BITS;
}

static GArray *draw_probes(const Space *space, const Target *target,
                           unsigned thinning, GRand *rand)
{
    GArray *probes = g_array_new(false, false, sizeof(Probe));
    uint64_t combinations = UINT64_C(1) << __builtin_popcountll(space->swept);
    uint64_t swept = 0;

    thinning = CLAMP(combinations / MIN_WORDS, 1, thinning);
    do {
        if (one_in(rand, thinning)) {
            Probe probe = { .word = space->ones | swept };
            probe.word |= random_bits(rand) & space->random;
            probe.variant = random_below(rand, target->variant_count);
            g_array_append_val(probes, probe);
        }
        swept = (swept - space->swept) & space->swept;
    } while (swept || probes->len < MIN_WORDS / 2);
    return probes;
}

static const char *find_fault(const Sweep *sweep, Probe *probe,
                              const Emulator *emulator, const Reply *reply,
                              uint64_t address)
{
    bool is_accepted =
        reply->result.signal != GUEST_SIGILL || reply->result.pc != address;

    if (!reply->changes) {
        return "kills";
    }
    if (sweep->space.is_neighbour && emulator->is_reference) {
        probe->is_defined = is_accepted;
    }
    if (probe->is_defined == is_accepted ||
        (is_accepted && emulator->is_reference &&
         differences_excuse_word(sweep->differences, sweep->session->target,
                                 probe->word))) {
        return NULL;
    }
    return is_accepted ? "runs in" : "is undefined in";
}

static void run_probes(Share *share)
{
    const Sweep *sweep = share->context;
    const Session *session = sweep->session;
    Probe *probes = &g_array_index(sweep->probes, Probe, share->first);
    const unsigned count = share->end - share->first;
    Batch batch = batch_new(share->arena, NULL);

    for (unsigned i = 0; i < count; i++) {
        Instruction instruction = { .modes = NULL };
        Slot slot = { .variant = probes[i].variant };

        slot.bytes =
            variant_encode(&session->target->variants[slot.variant],
                           probes[i].word, sweep->space.bits, slot.code);
        batch_add_slot_and_run(&batch, &slot);
        if (instruction_decode(&instruction, session->target->isa,
                               probes[i].word)) {
            probes[i].form = instruction.form;
            probes[i].is_defined =
                target_has_form(session->target, instruction.form);
        }
    }
    for (unsigned e = session->emulator_count; e--;) {
        const Emulator *emulator = &session->emulators[e];
        const Replies *replies =
            runner_run(share->arena, sweep->runner, emulator, &batch);

        for (unsigned i = 0; i < count; i++) {
            if (!probes[i].finding) {
                probes[i].emulator = emulator;
                probes[i].finding =
                    find_fault(sweep, &probes[i], emulator,
                               &g_array_index(replies->items, Reply, i),
                               slot_address(sweep->session->target, i));
            }
        }
    }
}

/* If there are many, it shows findings from all over the space. */
static void describe_findings(const Sweep *sweep, TapLine *line)
{
    const Target *target = sweep->session->target;
    unsigned findings = 0, described = 0, seen = 0;

    FOR_ARRAY (const Probe, probe, sweep->probes) {
        findings += probe->finding != NULL;
        described += probe->is_defined;
    }
    line->name = arena_printf(target->arena, "%s space on %s",
                              sweep->space.name, target->cpu);
    line->has_failed = findings > 0;
    g_string_printf(line->notes, "%u words, %u defined, %u in dispute\n",
                    sweep->probes->len, described, findings);
    FOR_ARRAY (const Probe, probe, sweep->probes) {
        if (probe->finding && seen++ % (findings / MAX_WORDS_SHOWN + 1) == 0) {
            g_string_append_printf(line->notes,
                                   "  %0*" PRIx64 " (%s, %s) %s %s\n",
                                   (int)sweep->space.bits / 4, probe->word,
                                   target->variants[probe->variant].name,
                                   probe->form ? probe->form->name : "no form",
                                   probe->finding, probe->emulator->command);
        }
    }
}

static void read_spaces(const Target *target, bool are_neighbours,
                        GArray *spaces)
{
    const char *group = are_neighbours ? "neighbours" : "spaces";
    g_auto(GStrv) names =
        g_key_file_get_keys(target->settings, group, NULL, NULL);

    for (char **name = names; name && *name; name++) {
        Space space = { .name = arena_printf(target->arena, "%s", *name),
                        .is_neighbour = are_neighbours };
        g_autofree char *text =
            g_key_file_get_value(target->settings, group, *name, NULL);
        NEED(read_space(text, &space),
             "%s: the space %s is not whole bytes of 0, 1, . and at most %d x",
             target->path, *name, MAX_SWEPT_BITS);
        g_array_append_val(spaces, space);
    }
    NEED(spaces->len, "%s: there are no [spaces]", target->path);
}

bool sweep_run(const Session *session, unsigned thinning)
{
    const Target *target = session->target;
    unsigned count = session->emulator_count;
    GArray *spaces = ARENA_ARRAY(target->arena, Space);

    read_spaces(target, false, spaces);
    if (count > 1 && session->emulators[count - 1].is_reference) {
        read_spaces(target, true, spaces);
    }
    const Difference *differences = differences_load(target);
    Runner *runner = runner_new(target, session->emulators, count);
    Tap *tap = tap_begin(target->arena, spaces->len);

    for (unsigned i = 0; i < spaces->len; i++) {
        const Space *space = &g_array_index(spaces, Space, i);
        g_autoptr(GRand) rand = session_rand(session, space->name);
        g_autoptr(GArray) probes = draw_probes(space, target, thinning, rand);
        Sweep sweep = { session, runner, differences, *space, probes };

        session_spread(session, run_probes, &sweep, probes->len, NULL,
                       slot_count(target));
        describe_findings(&sweep, &tap->lines[i]);
        tap_finish(tap, &tap->lines[i], 1);
    }
    return tap->failures == 0;
}
