/*
 * What becomes of one instruction's floating-point events. They are held back
 * while it may still fault. And since a float_status only ever gains flags, an
 * instruction's own are found by running it again, from a log.
 */
#include "qemu/osdep.h"
#include "fpu/softfloat.h"
#include "tinsel/float-site.h"
#include "tinsel/native.h"
#include "exec/helper-head.h.inc"
#include "tcg/helper-info.h"

/* The bits of a log's summary. The lowest are events that are known already. */
#define SUMMARY_EVENTS 0xff
#define SUMMARY_FILLED 0x100
#define SUMMARY_RAN(entry) (0x200 << 2 * (entry))
#define SUMMARY_MASKED(entry) (0x400 << 2 * (entry))

#define LOGGED_BYTES sizeof_field(TinselFloatLog, entries[0].inputs[0])
#define INPUT_IN_LOG(entry, input)                                             \
    ((intptr_t)offsetof(TinselFloatLog, entries[entry].inputs[input]))

static float_status *status_at(void *state, uint64_t offset)
{
    return (float_status *)((char *)state + (int32_t)offset);
}

/* Like a TinselFloatRoutine, but it gives its events and raises no flag. */
static uint64_t find_events(void *state, uint64_t places, uint64_t ab,
                            uint64_t cd, int64_t active,
                            const TinselFloat *operation)
{
    float_status *status = status_at(state, places);
    const FloatExceptionFlags before = get_float_exception_flags(status);

    set_float_exception_flags(0, status);
    tinsel_float_soft(state, places, ab, cd, active, operation);

    const unsigned events = events_of_flags(get_float_exception_flags(status));

    set_float_exception_flags(before, status);
    return events;
}

unsigned tinsel_take_float_events(TinselFloatLog *log,
                                  const float_status *status)
{
    unsigned events = log->summary & SUMMARY_EVENTS;

    memcpy(&log->status, status, sizeof(*status));
    for (unsigned n = 0; n < TINSEL_LOGGED_FLOATS; n++) {
        if (log->summary & SUMMARY_RAN(n)) {
            events |= find_events(log,
                                  pair(offsetof(TinselFloatLog, status),
                                       offsetof(TinselFloatLog, result)),
                                  pair(INPUT_IN_LOG(n, 0), INPUT_IN_LOG(n, 1)),
                                  pair(INPUT_IN_LOG(n, 2), INPUT_IN_LOG(n, 3)),
                                  log->summary & SUMMARY_MASKED(n)
                                      ? INPUT_IN_LOG(n, ACTIVE)
                                      : ABSENT,
                                  log->entries[n].operation);
        }
    }
    log->summary = 0;
    return events;
}

static bool fits_log(const Site *site)
{
    const FloatDescriptor d = descriptor_unpack(site->operation->descriptor);
    bool fits = tinsel_emitter->floats.logged < TINSEL_LOGGED_FLOATS &&
                site->operation->lanes * format_lane_bits(d.result) / 8 <=
                    sizeof_field(TinselFloatLog, result);

    for (unsigned i = 0; i < INPUTS; i++) {
        fits &= input_bytes(site, i) <= LOGGED_BYTES;
    }
    return fits;
}

static void copy_words(intptr_t to, intptr_t from, unsigned bytes)
{
    for (unsigned at = 0; at < bytes; at += 8) {
        TCGv_i64 word = tcg_temp_ebb_new_i64();

        (bytes - at > 4 ? tcg_gen_ld_i64 : tcg_gen_ld32u_i64)(word, tcg_env,
                                                              from + at);
        tcg_gen_st_i64(word, tcg_env, to + at);
        tcg_temp_free_i64(word);
    }
}

static void add_entry(FloatEvents *floats, const Site *site)
{
    const unsigned n = floats->logged++;

    tcg_gen_st_ptr(tcg_constant_ptr(site->operation), tcg_env,
                   floats->log +
                       offsetof(TinselFloatLog, entries[n].operation));
    for (unsigned i = 0; i < INPUTS; i++) {
        if (site->inputs[i] != ABSENT) {
            copy_words(floats->log + INPUT_IN_LOG(n, i), site->inputs[i],
                       input_bytes(site, i));
        }
    }
    tcg_gen_ori_i64(
        floats->summary, floats->summary,
        SUMMARY_RAN(n) |
            (site->inputs[ACTIVE] != ABSENT ? SUMMARY_MASKED(n) : 0));
}

static void add_events(const FloatEvents *floats, const Site *site)
{
    static TCGHelperInfo info = {
        find_events, "tinsel_find_events", .flags = TCG_CALL_NO_RWG,
        .typemask = dh_typemask(i64, 0) | dh_typemask(ptr, 1) |
                    dh_typemask(i64, 2) | dh_typemask(i64, 3) |
                    dh_typemask(i64, 4) | dh_typemask(i64, 5) |
                    dh_typemask(ptr, 6)
    };
    TCGv_i64 events = tcg_temp_ebb_new_i64();
    uint64_t a[TINSEL_SLOW_ARGUMENTS];

    list_arguments(site, a);
    tcg_gen_call6(info.func, &info, tcgv_i64_temp(events),
                  tcgv_ptr_temp(tcg_env), constant(a[0]), constant(a[1]),
                  constant(a[2]), constant(a[3]), constant(a[4]));
    tcg_gen_or_i64(floats->summary, floats->summary, events);
    tcg_temp_free_i64(events);
}

static intptr_t held_status(void)
{
    return tinsel_emitter->frontend->scratch +
           (intptr_t)offsetof(TinselScratch, held_status);
}

/* The copy is made where the instruction starts, and so on every path. */
static void hold_status(FloatEvents *floats, intptr_t status)
{
    TCGOp *saved = tcg_ctx->emit_before_op;
    TCGv_i64 word = tcg_temp_new_i64();

    tcg_ctx->emit_before_op = QTAILQ_NEXT(tinsel_emitter->start, link);
    tcg_gen_ld_i64(word, tcg_env, status);
    tcg_gen_st_i64(word, tcg_env, held_status());
    tcg_ctx->emit_before_op = saved;
    floats->held = status;
}

static void release_status(void *state, uint64_t places)
{
    float_raise(get_float_exception_flags(status_at(state, places)),
                status_at(state, places >> 32));
}

void tinsel_note_float(Site *site, bool is_in_loop)
{
    Emitter *e = tinsel_emitter;
    FloatEvents *floats = &e->floats;
    const int first_op = tcg_ctx->nb_ops;

    if (e->is_probing) {
        copy_words(held_status(), site->status, sizeof(float_status));
        site->status = held_status();
    } else if (e->insn->form->effects & TINSEL_FAULTS_AFTER_FLOATS) {
        if (!floats->held) {
            hold_status(floats, site->status);
        }
        site->status = held_status();
    }
    if (floats->log && !is_in_loop && fits_log(site)) {
        add_entry(floats, site);
    } else if (floats->log) {
        add_events(floats, site);
    }
    e->unbounded_ops += tcg_ctx->nb_ops - first_op;
}

void tinsel_begin_floats(void)
{
    Emitter *e = tinsel_emitter;

    e->floats = (FloatEvents){
        .log = e->frontend->float_log ? e->frontend->float_log(e->context) : 0,
    };
    if (e->floats.log) {
        e->floats.summary = tcg_temp_new_i64();
        tcg_gen_movi_i64(e->floats.summary, SUMMARY_FILLED);
    }
}

void tinsel_end_floats(void)
{
    static TCGHelperInfo release = { release_status, "tinsel_release_status",
                                     .flags = TCG_CALL_NO_RWG,
                                     .typemask = dh_typemask(ptr, 1) |
                                                 dh_typemask(i64, 2) };
    const FloatEvents *floats = &tinsel_emitter->floats;

    /* A call, since TCG does not see a slow path raise a flag. */
    if (floats->held) {
        tcg_gen_call2(release.func, &release, NULL, tcgv_ptr_temp(tcg_env),
                      constant(pair(held_status(), floats->held)));
    }
    if (floats->log) {
        tcg_gen_st_i64(floats->summary, tcg_env,
                       floats->log + offsetof(TinselFloatLog, summary));
    }
}
