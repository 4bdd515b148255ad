/* Runs a scalable loop's strips: side by side while they are few, else in a TCG
 * loop. */
#include "qemu/osdep.h"
#include "tinsel/strips.h"

/* Strips that would take more TCG ops than this together go in a loop. */
#define UNROLLED_LOOP_OPS 500

typedef struct Runner {
    Loop *loop;
    Emitter strip;
    TCGv_i64 counter, active; /* they outlive labels; NULL until needed */
    TCGLabel *done;           /* likewise */
} Runner;

static TCGv_i64 lasting(TCGv_i64 *temp)
{
    *temp = *temp ? *temp : tcg_temp_new_i64();
    return *temp;
}

/* Each flag has a sticky register of its own, after the staged windows. */
static TinselPlace flag_place(unsigned scalar)
{
    return TV_SCRATCH + TINSEL_STRIP_SCRATCH -
           TINSEL_STRIP_BYTES * (scalar + 1);
}

static void set_port(OperandState *port, TCGv_i64 scalar, intptr_t offset,
                     unsigned bytes)
{
    static const TinselRegisterParts no_parts = { 0 };

    port->parts = &no_parts;
    port->part_bytes = MAX(bytes, TINSEL_STRIP_BYTES);
    port->read[0] = port->write[0] = offset;
    port->given = scalar;
    port->result = NULL;
}

static OperandState *scalar_port(Runner *r, unsigned index)
{
    return &r->strip
                .operands[STRIP_FIRST_WINDOW + r->loop->window_count + index];
}

static void bind_ports(Runner *r, TinselStripKind kind, TV counter)
{
    const Loop *loop = r->loop;
    OperandState *ports = r->strip.operands;

    set_port(&ports[STRIP_COUNTER], tinsel_i64(counter), 0, 0);
    set_port(&ports[STRIP_PREDICATE], NULL,
             tinsel_locate(TV_SCRATCH + TINSEL_WINDOW_SCRATCH, false), 0);
    for (unsigned i = 0; i < loop->window_count && kind != STRIP_STEP; i++) {
        const unsigned scope = tinsel_open_scope();

        set_port(&ports[STRIP_FIRST_WINDOW + i], NULL,
                 tinsel_open_window(loop, i, counter),
                 tinsel_window_bytes(loop, &loop->windows[i]));
        tinsel_close_scope(scope, NULL);
    }
    for (unsigned i = 0; i < loop->scalar_count; i++) {
        set_port(scalar_port(r, i), tinsel_i64(loop->scalars[i].value),
                 tinsel_locate(flag_place(i), false), 0);
    }
}

static TCGLabel *done(Runner *r)
{
    r->done = r->done ? r->done : gen_new_label();
    return r->done;
}

static void take_results(Runner *r, TinselStripKind kind, TV counter, TV active)
{
    const Loop *loop = r->loop;
    const TCGv_i64 stopped = r->strip.operands[STRIP_STOPPED].result;

    for (unsigned i = 0; i < loop->scalar_count; i++) {
        const TCGv_i64 result = scalar_port(r, i)->result;

        if (result) {
            tcg_gen_mov_i64(tinsel_i64(loop->scalars[i].value), result);
            tcg_temp_free_i64(result);
        }
    }
    for (unsigned i = 0; i < loop->window_count && kind != STRIP_STEP; i++) {
        const unsigned scope = tinsel_open_scope();

        if (loop->windows[i].direction & TINSEL_OUT) {
            tinsel_close_window(loop, i, counter, active);
        }
        tinsel_close_scope(scope, NULL);
    }
    if (stopped && loop->stop) {
        tcg_gen_movcond_i64(TCG_COND_NE, loop->stop, stopped,
                            tcg_constant_i64(0), tinsel_i64(counter),
                            loop->stop);
        tcg_gen_brcondi_i64(TCG_COND_NE, stopped, 0, done(r));
    }
    if (stopped) {
        tcg_temp_free_i64(stopped);
    }
}

static bool is_unguarded(const Loop *loop)
{
    return !loop->runs_if[0] ||
           (tinsel_is(loop->runs_if[0], 1) && tinsel_is(loop->runs_if[1], 1));
}

/* A bit for each of the turns from `counter` that come before `bound`. */
static TV turns_before(TV bound, TV counter, unsigned turns)
{
    TV count = tv_umin(64, tv_smax(64, tv_sub(64, bound, counter), tv_const(0)),
                       tv_const(turns));

    return tv_sub(64, tv_shls(64, tv_const(1), count), tv_const(1));
}

/* Only a partial strip can have turns outside the bounds. */
static TV active_turns(const Loop *loop, TinselStripKind kind, TV counter,
                       unsigned turns)
{
    TV active = kind != STRIP_PARTIAL
                    ? tv_const(lane_ones(turns))
                    : tv_andc(64, turns_before(loop->end, counter, turns),
                              tinsel_is(loop->start, 0)
                                  ? tv_const(0)
                                  : turns_before(loop->start, counter, turns));

    if (is_unguarded(loop)) {
        return active;
    }
    TV bits = loop->guard < 0
                  ? tv_const(0)
                  : tinsel_read_bits((unsigned)loop->guard, counter, turns);
    TV if_clear = tv_sub(64, tv_const(0), loop->runs_if[0]);
    TV if_set = tv_sub(64, tv_const(0), loop->runs_if[1]);

    return tv_and(
        64, active,
        tv_or(64, tv_andc(64, if_clear, bits), tv_and(64, if_set, bits)));
}

static unsigned turns_of(const Loop *loop, TinselStripKind kind)
{
    return kind == STRIP_STEP ? 1 : loop->turns;
}

static bool writes_bits(const Loop *loop)
{
    for (unsigned i = 0; i < loop->window_count; i++) {
        if (loop->windows[i].bits == 1 &&
            loop->windows[i].direction & TINSEL_OUT) {
            return true;
        }
    }
    return false;
}

static void run_strip(Runner *r, TinselStripKind kind, TCGv_i64 first)
{
    const Loop *loop = r->loop;
    const unsigned turns = turns_of(loop, kind);
    const unsigned scope = tinsel_open_scope();
    TV counter = tinsel_borrow(first);
    TV active = active_turns(loop, kind, counter, turns);
    TCGLabel *skipped = NULL;

    if (tinsel_is(active, lane_ones(turns))) {
        kind = kind == STRIP_PARTIAL ? STRIP_WHOLE : kind;
    } else if (kind == STRIP_PARTIAL) {
        tinsel_spread_bits(active, turns, TV_SCRATCH + TINSEL_WINDOW_SCRATCH);
        if (active->temp && writes_bits(loop)) {
            tcg_gen_mov_i64(lasting(&r->active), tinsel_i64(active));
            active = tinsel_borrow(r->active);
        }
    } else {
        skipped = gen_new_label();
        tcg_gen_brcondi_i64(TCG_COND_EQ, tinsel_i64(active), 0, skipped);
        active = tv_const(1);
    }
    bind_ports(r, kind, counter);
    tinsel_run_strip(&r->strip, tinsel_scalable()->unit, loop->strips[kind]);
    take_results(r, kind, counter, active);
    if (skipped) {
        gen_set_label(skipped);
    }
    tinsel_close_scope(scope, NULL);
}

static int most_ops(const TinselChoice *strip)
{
    return strip ? (int)tinsel_call_of(tinsel_scalable()->unit, strip)[1] : 0;
}

static bool has_room(const Loop *loop, TinselStripKind kind)
{
    const Scalable *scalable = tinsel_scalable();
    /* A partial strip becomes a whole one if all its turns are known to run. */
    const int ops =
        MAX(most_ops(loop->strips[kind]),
            kind == STRIP_PARTIAL ? most_ops(loop->strips[STRIP_WHOLE]) : 0);

    return tcg_ctx->nb_ops - scalable->first_op + ops <
               (int)scalable->strips[0] &&
           tcg_ctx->nb_temps < scalable->last_temp;
}

/* Gives the turn that it has come to. */
static unsigned run_unrolled(Runner *r, TinselStripKind kind, unsigned from,
                             TV to, unsigned limit)
{
    const unsigned turns = turns_of(r->loop, kind);
    unsigned at = from;

    for (unsigned ops = 0; at < limit; at += turns) {
        const unsigned left = DIV_ROUND_UP(limit - at, turns);
        const int first_op = tcg_ctx->nb_ops;

        if (!has_room(r->loop, kind) ||
            (left > 1 && ops * left > UNROLLED_LOOP_OPS)) {
            break;
        }
        /* A first strip with no turn on costs less than the branch. */
        if (to->temp &&
            (at > from || kind != STRIP_PARTIAL || r->loop->accesses_memory)) {
            tcg_gen_brcondi_i64(TCG_COND_LEU, tinsel_i64(to), at, done(r));
        }
        run_strip(r, kind, tcg_constant_i64(at));
        ops = (unsigned)(tcg_ctx->nb_ops - first_op);
    }
    return at;
}

static void run_rolled(Runner *r, TinselStripKind kind, TCGv_i64 from, TV to)
{
    const TCGv_i64 counter = lasting(&r->counter);
    TCGLabel *head = gen_new_label();

    tcg_gen_mov_i64(counter, from);
    tcg_gen_brcond_i64(TCG_COND_GEU, counter, tinsel_i64(to), done(r));
    gen_set_label(head);
    run_strip(r, kind, counter);
    tcg_gen_addi_i64(counter, counter, turns_of(r->loop, kind));
    tinsel_prepare_jump(head);
    tcg_gen_brcond_i64(TCG_COND_LTU, counter, tinsel_i64(to), head);
}

/* Runs strips that start at `from`, and on while they start before `to`. */
static void run_strips(Runner *r, TinselStripKind kind, TV from, TV to)
{
    const unsigned limit = to->temp ? r->loop->most : (unsigned)to->constant;

    r->done = NULL;
    if (from->temp || (kind == STRIP_STEP && (to->temp || r->loop->stop))) {
        run_rolled(r, kind, tinsel_i64(from), to);
    } else {
        const unsigned reached =
            run_unrolled(r, kind, (unsigned)from->constant, to, limit);

        if (reached < limit) {
            run_rolled(r, kind, tcg_constant_i64(reached), to);
        }
    }
    if (r->done) {
        gen_set_label(r->done);
    }
}

/* The first turn of the strip that `turn` is in, in a value that lasts. */
static TV strip_start(const Loop *loop, TV turn)
{
    return tinsel_lasting(tv_and(64, turn, tv_const(-(uint64_t)loop->turns)));
}

static void run_by_windows(Runner *r)
{
    const Loop *loop = r->loop;
    const bool starts_whole =
        !loop->start->temp && loop->start->constant % loop->turns == 0;
    const bool ends_whole =
        !loop->end->temp && loop->end->constant % loop->turns == 0;

    if (loop->turns == 1 ||
        (starts_whole && ends_whole && is_unguarded(loop))) {
        run_strips(r, STRIP_WHOLE, loop->start, loop->end);
    } else if (loop->strips[STRIP_PARTIAL]) {
        run_strips(r, STRIP_PARTIAL, strip_start(loop, loop->start), loop->end);
    } else if (starts_whole && is_unguarded(loop) &&
               has_room(loop, STRIP_STEP)) {
        TV rest = tinsel_lasting(
            tv_umax(64, strip_start(loop, loop->end), loop->start));

        run_strips(r, STRIP_WHOLE, loop->start, rest);
        run_strips(r, STRIP_STEP, rest, loop->end);
    } else {
        run_strips(r, STRIP_STEP, loop->start, loop->end);
    }
}

/*
 * A strip may touch memory that no turn does, and cannot tell which turn has
 * faulted. So it needs the glue to start again, and memory to be as it was.
 */
static bool may_hurry(void)
{
    const Emitter *e = tinsel_emitter;
    const unsigned both = TINSEL_LOADS | TINSEL_STORES;

    return (e->insn->form->effects & both) != both && !tinsel_is_watched() &&
           e->frontend->hurry && e->frontend->hurry(e->context);
}

static void protect_sources(const Loop *loop, bool is_by_windows)
{
    for (uint64_t results = loop->writes; results; results &= results - 1) {
        const unsigned result = ctz64(results);

        for (uint64_t read = loop->read_meanwhile[result]; read;
             read &= read - 1) {
            const unsigned source = ctz64(read);

            if (tinsel_operands_overlap(result, source) &&
                !(is_by_windows &&
                  tinsel_reads_keep_ahead(loop, result, source))) {
                tinsel_make_private(result);
            }
        }
    }
}

static void clear_flags(const Loop *loop)
{
    for (unsigned i = 0; i < loop->scalar_count; i++) {
        if (loop->scalars[i].use == SCALAR_FLAG) {
            tinsel_emit_clear(tinsel_locate(flag_place(i), true),
                              TINSEL_STRIP_BYTES);
        }
    }
}

static void collect_flags(const Loop *loop)
{
    for (unsigned i = 0; i < loop->scalar_count; i++) {
        TV carried = loop->scalars[i].value;

        if (loop->scalars[i].use == SCALAR_FLAG) {
            TV any = tv_or(64, tv_read(flag_place(i), MO_UQ),
                           tv_read(flag_place(i) + 8, MO_UQ));

            tcg_gen_setcondi_i64(TCG_COND_NE, tinsel_i64(carried),
                                 tinsel_i64(tv_or(64, any, carried)), 0);
        }
    }
}

static bool never_runs(const Loop *loop)
{
    return (!loop->start->temp &&
            loop->start->constant >=
                (loop->end->temp ? loop->most : loop->end->constant)) ||
           (loop->runs_if[0] && tinsel_is(loop->runs_if[0], 0) &&
            tinsel_is(loop->runs_if[1], 0));
}

void tinsel_run_loop(Loop *loop)
{
    Scalable *scalable = tinsel_scalable();
    Runner QEMU_UNINITIALIZED r;

    if (never_runs(loop)) {
        return;
    }
    const unsigned scope = tinsel_open_scope();

    scalable->is_hasty = loop->accesses_memory && may_hurry();

    const bool is_by_windows =
        loop->strips[STRIP_WHOLE] &&
        (!loop->accesses_memory || scalable->is_hasty) &&
        (!loop->strips[STRIP_STEP] || tinsel_windows_are_apart(loop));

    r.loop = loop;
    r.counter = r.active = NULL;
    tinsel_begin_strips(&r.strip);
    protect_sources(loop, is_by_windows);
    if (loop->accesses_memory && !scalable->is_hasty) {
        tcg_gen_movi_i64(lasting(&loop->stop), -1);
    }
    if (is_by_windows) {
        clear_flags(loop);
        run_by_windows(&r);
        collect_flags(loop);
    } else {
        run_strips(&r, STRIP_STEP, loop->start, loop->end);
    }
    tinsel_close_scope(scope, NULL);
}
