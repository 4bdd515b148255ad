/*
 * The steps of lib/abi/scalable.h. A scalable result is written in place,
 * unless that would spoil something: then it gets a private copy.
 */
#include "qemu/osdep.h"
#include "qemu/range.h"
#include "tinsel/guest-access.h"
#include "tinsel/strips.h"

#define HELPER_H "tinsel/guest-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"

/* No counter reaches this. */
#define MAX_TURNS (1 << 16)
/* Of the block's temps, for unrolling one instruction's loops. */
#define UNROLLED_TEMPS 100

static void begin_scalable(Emitter *e, const TinselUnit *unit,
                           const TinselChoice *choice)
{
    Scalable *s = e->scalable;
    const TinselForm *form = e->insn->form;

    s->all = s->results = s->prepared = s->copy_count = 0;
    s->unit = unit;
    s->strips = unit->strips ? unit->strips + choice->base : NULL;
    s->last_temp = tcg_ctx->nb_temps + UNROLLED_TEMPS;
    s->first_op = tcg_ctx->nb_ops;
    s->loop.scalar_count = 0;
    for (unsigned i = 0; i < form->operand_count; i++) {
        const TinselOperand *declared = &form->operands[i];
        const intptr_t home = declared->length ? e->operands[i].read[0] : 0;

        if (declared->length) {
            s->operands[i] = (ScalableOperand){
                home, home, (unsigned)tinsel_evaluate(declared->length) / 8
            };
            s->all |= BIT_ULL(i);
            s->results |= declared->direction & TINSEL_OUT ? BIT_ULL(i) : 0;
        }
    }
}

bool tinsel_operands_overlap(unsigned a, unsigned b)
{
    const ScalableOperand *operands = tinsel_scalable()->operands;

    return ranges_overlap(operands[a].at, operands[a].bytes, operands[b].at,
                          operands[b].bytes);
}

static void copy_operand(intptr_t to, intptr_t from, unsigned bytes)
{
    const unsigned unit =
        tinsel_is_aligned(to, 16) && tinsel_is_aligned(from, 16) ? bytes : 8;

    for (unsigned at = 0; at < bytes; at += unit) {
        tinsel_emit_copy(to + at, from + at, unit);
    }
}

void tinsel_make_private(unsigned index)
{
    const Emitter *e = tinsel_emitter;
    Scalable *s = e->scalable;
    ScalableOperand *operand = &s->operands[index];

    if (operand->at == operand->home) {
        operand->at =
            e->frontend->scratch +
            (intptr_t)offsetof(TinselScratch, copies[s->copy_count++]);
        tcg_ctx->emit_before_op = QTAILQ_NEXT(e->start, link);
        copy_operand(operand->at, operand->home, operand->bytes);
        tcg_ctx->emit_before_op = NULL;
    }
}

/*
 * The first write decides, since what it needs includes what later ones do.
 * After a branch it may not be the first on every path, so it takes no chance.
 */
static void prepare(Scalable *s, unsigned result, uint64_t needed)
{
    const uint64_t own = BIT_ULL(result);

    if (!(s->prepared & own) && tinsel_emitter->has_branched) {
        needed = UINT64_MAX;
    }
    s->prepared |= own;
    for (uint64_t rest = (needed | (s->results & ~own)) & s->all; rest;
         rest &= rest - 1) {
        const ScalableOperand *other = &s->operands[ctz64(rest)];

        if (ranges_overlap(s->operands[result].home, s->operands[result].bytes,
                           other->home, other->bytes)) {
            tinsel_make_private(result);
        }
    }
}

/* The last operand goes first, so that of two that overlap the first wins. */
static void write_copies(const Scalable *s)
{
    for (unsigned i = tinsel_emitter->insn->form->operand_count; i-- > 0;) {
        const ScalableOperand *operand = &s->operands[i];

        if (s->results & BIT_ULL(i) && operand->at != operand->home) {
            copy_operand(operand->home, operand->at, operand->bytes);
        }
    }
}

void tinsel_call_scalable(const TinselUnit *unit, const TinselChoice *choice)
{
    Emitter *e = tinsel_emitter;
    Scalable QEMU_UNINITIALIZED scalable;

    g_assert(!e->is_probing);
    e->scalable = &scalable;
    begin_scalable(e, unit, choice);
    tinsel_call(unit, choice);
    write_copies(&scalable);
    e->scalable = NULL;
}

static TCGv_ptr fault_record(void)
{
    const TCGv_ptr record = tcg_temp_new_ptr();

    tcg_gen_addi_ptr(record, tcg_env,
                     tinsel_emitter->frontend->scratch +
                         (intptr_t)offsetof(TinselScratch, fault));
    return record;
}

static TV would_fault(unsigned bytes, bool is_store, TV address)
{
    Access access = tinsel_open_access(
        (TinselAccess){ bytes, 1, 1, .is_store = is_store }, 1, address);
    TV faults = tinsel_new_scalar();

    gen_helper_tinsel_would_fault(
        tinsel_i64(faults), tcg_env, access.glue.address,
        tcg_constant_i32((int32_t)bytes), tcg_constant_i32(is_store),
        tcg_constant_i32(access.glue.mmu_index), fault_record());
    access.may_fault = false;
    return tinsel_close_access(&access, faults);
}

void tinsel_fault_again(void)
{
    const Emitter *e = tinsel_emitter;

    if (e->frontend->settle) {
        e->frontend->settle(e->context);
    }
    gen_helper_tinsel_fault_again(
        tcg_env, fault_record(), tcg_constant_i32(e->frontend->settle != NULL));
}

static TV copy_of(TCGv_i64 temp)
{
    TV copy = tinsel_new_scalar();

    tcg_gen_mov_i64(tinsel_i64(copy), temp);
    return copy;
}

TV tv_scalable_get(unsigned step, unsigned number, unsigned base, TV a)
{
    const Emitter *e = tinsel_emitter;
    const Scalable *s = e->scalable;

    if (step == SCALABLE_WOULD_FAULT && !e->is_unreachable && !s->is_hasty) {
        return would_fault(number, base, a);
    }
    const unsigned scope = tinsel_open_scope();
    TV value = tv_const(0);

    if (e->is_unreachable) {
        /* Any value will do. */
    } else if (step == SCALABLE_LANE) {
        value = tinsel_read_piece(base, a, number, PIECE_ALIGNED);
    } else if (step == SCALABLE_SCALAR) {
        value = copy_of(tinsel_i64(s->loop.scalars[number].value));
    } else if (step == SCALABLE_STOP) {
        value = s->loop.stop ? copy_of(s->loop.stop) : tv_const(UINT64_MAX);
    }
    tinsel_close_scope(scope, value);
    tinsel_use(a);
    return value;
}

/* The loop's own copy of a value, which outlasts the step that gave it. */
static TV keep(Loop *loop, TV value, bool is_changed)
{
    TV kept = &loop->values[loop->value_count++];

    *kept = (struct TinselValue){ value->temp, value->constant, .uses = 1 };
    if (is_changed || (value->temp && value->temp->kind != TEMP_GLOBAL)) {
        kept->temp = tcgv_i64_temp(tcg_temp_new_i64());
        tinsel_move(kept->temp, value);
    }
    return kept;
}

static void begin_loop(Loop *loop, TV start, TV end)
{
    loop->value_count = loop->window_count = loop->scalar_count = 0;
    loop->start = keep(loop, start, false);
    loop->end = keep(loop, end, false);
    loop->runs_if[0] = loop->runs_if[1] = NULL;
    loop->guard = -1;
    loop->writes = 0;
    loop->stop = NULL;
}

static void choose_strips(Scalable *s, unsigned index)
{
    for (unsigned kind = 0; kind != STRIP_KINDS; kind++) {
        const uint32_t first = s->strips[1 + index * STRIP_KINDS + kind];

        s->loop.strips[kind] =
            first == TINSEL_NO_STRIP
                ? NULL
                : tinsel_choose(tinsel_emitter->task, s->unit, first);
    }
}

static void put(Scalable *s, TinselScalableStep step, unsigned number,
                unsigned base, TV a, TV b)
{
    Loop *loop = &s->loop;

    switch (step) {
    case SCALABLE_LANE:
        tinsel_write_piece(base, a, number, PIECE_ALIGNED, b);
        break;
    case SCALABLE_PREPARE:
        prepare(s, base, a->constant);
        loop->writes |= BIT_ULL(base);
        loop->read_meanwhile[base] = b->constant;
        break;
    case SCALABLE_FAULT_AGAIN:
        tinsel_raise_later(FAULT_AGAIN);
        break;
    case SCALABLE_BOUNDS:
        begin_loop(loop, a, b);
        break;
    case SCALABLE_GUARD:
        loop->guard = number ? (int)base : -1;
        loop->runs_if[0] = keep(loop, a, false);
        loop->runs_if[1] = keep(loop, b, false);
        break;
    case SCALABLE_WINDOW:
        loop->windows[loop->window_count++] =
            (Window){ base, number, (unsigned)b->constant,
                      keep(loop, tv_sars(64, a, tv_const(3)), false) };
        break;
    case SCALABLE_SCALAR:
        loop->scalars[loop->scalar_count++] =
            (LoopScalar){ base, keep(loop, a, base != SCALAR_INPUT) };
        break;
    case SCALABLE_RUN:
        loop->turns = base;
        loop->most = !loop->end->temp ? (unsigned)loop->end->constant
                     : a->temp        ? MAX_TURNS
                                      : (unsigned)a->constant;
        loop->accesses_memory = b->constant;
        choose_strips(s, number);
        break;
    case SCALABLE_WOULD_FAULT:
    case SCALABLE_STOP:
        g_assert_not_reached();
    }
}

void tv_scalable_put(unsigned step, unsigned number, unsigned base, TV a, TV b)
{
    Emitter *e = tinsel_emitter;
    const unsigned scope = tinsel_open_scope();
    const int first_op = tcg_ctx->nb_ops;

    if (!e->is_unreachable) {
        put(e->scalable, step, number, base, a, b);
    }
    tinsel_close_scope(scope, NULL);
    tinsel_use(a);
    tinsel_use(b);
    if (step == SCALABLE_RUN && !e->is_unreachable) {
        tinsel_outlive_labels();
        tinsel_run_loop(&e->scalable->loop);
    }
    if (step == SCALABLE_RUN || step == SCALABLE_PREPARE) {
        e->unbounded_ops += tcg_ctx->nb_ops - first_op;
    }
}
