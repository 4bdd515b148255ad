/* Running one emitter, and its dealings with the frontend. */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "tinsel/internal.h"
#include "tinsel/native.h"

__thread Emitter *tinsel_emitter;

const TinselFile tinsel_jumped = { TINSEL_FILE_SCALAR, 1, 1,
                                   &(const TinselRegisterParts){ 0 }, 1 };

TV tv_field(unsigned operand)
{
    const Emitter *e = tinsel_emitter;

    return tv_const(
        (uint64_t)(operand < TINSEL_MAX_OPERANDS
                       ? e->insn->field[operand]
                       : e->frontend->mode(
                             e->context, (int)operand - TINSEL_MAX_OPERANDS)));
}

/* All ones if the instruction before the hook `after` jumped. */
static TV has_jumped(const Task *task)
{
    const TCGv_i64 taken = task->ended_jump.taken;

    return taken ? tv_ltu(64, tv_const(0), tinsel_borrow(taken)) : tv_const(0);
}

TV tv_pc(void)
{
    const Emitter *e = tinsel_emitter;
    const Task *task = e->task;
    TV pc;

    if (e->frontend->lend_pc) {
        pc = tinsel_borrow(e->frontend->lend_pc(e->context));
    } else {
        pc = tinsel_new_scalar();
        e->frontend->read_pc(e->context, tinsel_i64(pc));
    }
    if (task->ended) {
        pc = tv_add(64, pc, tv_const(task->ended->bytes));
    }
    return task->ended_jump.taken
               ? tv_select(64, has_jumped(task),
                           tinsel_borrow(task->ended_jump.target), pc)
               : pc;
}

static TCGv_i64 lend(const Emitter *e, TinselRegister reg)
{
    return e->frontend->lend_scalar ? e->frontend->lend_scalar(e->context, reg)
                                    : NULL;
}

static TV read_part(const Emitter *e, TinselRegister reg)
{
    const TCGv_i64 lent = lend(e, reg);
    TV part = lent ? tinsel_borrow(lent) : tinsel_new_scalar();

    if (!lent) {
        e->frontend->read_scalar(e->context, reg, tinsel_i64(part));
    }
    return part;
}

/* How far above part `k - 1` of an integer its part `k` starts. */
static unsigned step_to_part(const Emitter *e, const TinselRegisterParts *parts,
                             unsigned k)
{
    return k ? e->insn->isa->files[parts->part[k - 1].file].bits : 0;
}

TV tv_scalar(unsigned index)
{
    Emitter *e = tinsel_emitter;
    const TinselRegisterParts *parts = e->operands[index].parts;

    if (e->operands[index].given) {
        return tinsel_borrow(e->operands[index].given);
    }
    if (parts->count == 1) {
        return read_part(e, parts->part[0]);
    }
    if (parts == tinsel_jumped.registers) {
        return tv_and(64, has_jumped(e->task), tv_const(1));
    }

    const unsigned scope = tinsel_open_scope();
    const int first_op = tcg_ctx->nb_ops;
    TV whole = tv_const(parts->constant);

    for (unsigned k = 0, at = 0; k < parts->count; k++) {
        at += step_to_part(e, parts, k);
        whole = tv_or(64, whole,
                      tv_shls(64, read_part(e, parts->part[k]), tv_const(at)));
    }
    e->unbounded_ops += tcg_ctx->nb_ops - first_op;
    return tinsel_close_scope(scope, whole);
}

void tv_result(unsigned index, TV value)
{
    Emitter *e = tinsel_emitter;
    OperandState *operand = &e->operands[index];

    operand->is_unchanged =
        value->temp && value->temp->kind == TEMP_GLOBAL &&
        operand->parts->count == 1 &&
        tinsel_i64(value) == lend(e, operand->parts->part[0]);
    if (!value->temp && e->frontend->lend_scalar) {
        operand->result = tinsel_i64(value);
        tinsel_use(value);
    } else {
        operand->result = tinsel_take(value);
    }
}

void tv_jump(TV taken, TV target)
{
    Emitter *e = tinsel_emitter;

    /* The glue may place labels, so these go to temps that outlive one. */
    TV values[] = { taken, target };
    TCGv_i64 *kept[] = { &e->jump.taken, &e->jump.target };
    const bool may_jump = !tinsel_is(taken, 0);

    for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
        if (may_jump) {
            *kept[i] =
                values[i]->temp ? tcg_temp_new_i64() : tinsel_i64(values[i]);
            tcg_gen_mov_i64(*kept[i], tinsel_i64(values[i]));
        }
        tinsel_use(values[i]);
    }
}

void tv_check(unsigned check, TV argument)
{
    const Emitter *e = tinsel_emitter;

    e->frontend->check(e->context, (int)check, (int64_t)tv_known(argument));
    tinsel_note_fault();
}

void tv_argument(unsigned index, TV value)
{
    const Emitter *e = tinsel_emitter;

    if (e->frontend->argument) {
        e->frontend->argument(e->context, (int)index, tinsel_i64(value));
    }
    tinsel_use(value);
}

void tinsel_raise_later(int exception)
{
    Emitter *e = tinsel_emitter;
    const TCGv_i64 is_raised = tcg_temp_new_i64();

    tcg_gen_movi_i64(is_raised, true);
    tcg_ctx->emit_before_op = QTAILQ_NEXT(e->start, link);
    tcg_gen_movi_i64(is_raised, false);
    tcg_ctx->emit_before_op = NULL;
    e->last_raises[e->last_raise_count++] = (LastRaise){ exception, is_raised };
}

void tv_raise(unsigned exception)
{
    Emitter *e = tinsel_emitter;

    /* Most raises are jumped over, and a hook may have one for each
     * instruction. */
    if (e->is_unreachable) {
        return;
    }
    if (!(exception & TINSEL_RAISES_LAST)) {
        e->frontend->raise(e->context, (int)exception);
        tinsel_note_fault();
        e->is_unreachable = true;
    } else if (!e->is_probing) {
        tinsel_raise_later((int)(exception & ~TINSEL_RAISES_LAST));
    }
}

static void raise_last(const Emitter *e)
{
    for (unsigned i = 0; i < e->last_raise_count; i++) {
        TCGLabel *goes_on = gen_new_label();

        tcg_gen_brcondi_i64(TCG_COND_EQ, e->last_raises[i].is_raised, 0,
                            goes_on);
        if (e->last_raises[i].exception == FAULT_AGAIN) {
            tinsel_fault_again();
        } else {
            e->frontend->raise(e->context, e->last_raises[i].exception);
        }
        gen_set_label(goes_on);
    }
}

/* Tells `tinsel prove`, once for each file, where its registers lie. */
static void log_register_offsets(const Emitter *e, int operand,
                                 const TinselFile *file)
{
    static __thread GHashTable *logged;

    logged = logged ? logged : g_hash_table_new(NULL, NULL);
    if (!g_hash_table_add(logged, (void *)file)) {
        return;
    }
    for (unsigned n = 0; n < file->count; n++) {
        for (unsigned k = 0; k < file->registers[n].count; k++) {
            TinselRegister reg = file->registers[n].part[k];

            reg.first_byte = 0;
            qemu_log("tinsel register %x %x %" PRIxPTR "\n", reg.file,
                     reg.number,
                     e->frontend->locate(e->context, operand, reg, false));
        }
    }
}

int64_t tinsel_evaluate(TinselNumber *number)
{
    const Emitter *e = tinsel_emitter;
    int64_t QEMU_UNINITIALIZED modes[UINT8_MAX + 1];

    for (unsigned i = 0; i < e->insn->isa->mode_count; i++) {
        modes[i] = e->frontend->mode(e->context, (int)i);
    }
    return number(e->insn->field, modes);
}

static void locate_operands(Emitter *e)
{
    const TinselForm *form = e->insn->form;

    for (int i = 0; i < form->operand_count; i++) {
        const TinselOperand *declared = &form->operands[i];
        OperandState *operand = &e->operands[i];

        operand->given = operand->result = NULL;
        if (!declared->file) {
            continue;
        }
        operand->parts =
            &declared->file->registers[declared->number
                                           ? tinsel_evaluate(declared->number)
                                           : e->insn->field[i]];
        operand->part_bytes =
            declared->file->bytes / MAX(operand->parts->count, 1);
        if (declared->file->kind == TINSEL_FILE_SCALAR) {
            continue;
        }
        if (qemu_loglevel_mask(CPU_LOG_TB_OP)) {
            log_register_offsets(e, i, declared->file);
        }
        for (unsigned k = 0; k < operand->parts->count; k++) {
            TinselRegister part = operand->parts->part[k];

            if (declared->direction & TINSEL_IN) {
                operand->read[k] =
                    e->frontend->locate(e->context, i, part, false);
            }
            if (declared->direction & TINSEL_OUT) {
                operand->write[k] =
                    e->frontend->locate(e->context, i, part, true);
            }
        }
    }
}

/* Whether a result that is written earlier may be the same register. */
static bool is_overwritten(const Emitter *e, unsigned index)
{
    const TinselRegister own = e->operands[index].parts->part[0];

    for (unsigned i = index + 1; i < e->insn->form->operand_count; i++) {
        const OperandState *other = &e->operands[i];

        for (unsigned k = 0; other->result && k < other->parts->count; k++) {
            if (other->parts->part[k].file == own.file &&
                other->parts->part[k].number == own.number) {
                return true;
            }
        }
    }
    return false;
}

static void write_scalar(const Emitter *e, unsigned index)
{
    const OperandState *operand = &e->operands[index];
    TCGv_i64 rest = operand->result;

    if (operand->is_unchanged && !is_overwritten(e, index)) {
        return;
    }
    for (unsigned k = 0; k < operand->parts->count; k++) {
        const unsigned step = step_to_part(e, operand->parts, k);

        if (tinsel_is_constant(rest)) {
            rest = tcg_constant_i64(tcgv_i64_temp(rest)->val >> step);
        } else {
            tcg_gen_shri_i64(rest, rest, step);
        }
        e->frontend->write_scalar(e->context, operand->parts->part[k], rest);
    }
}

/* The last operand goes first, so that of two that overlap the first wins. */
static void write_scalars(const Emitter *e)
{
    for (unsigned i = e->insn->form->operand_count; i-- > 0;) {
        if (e->operands[i].result) {
            if (!e->is_probing) {
                write_scalar(e, i);
            }
            tcg_temp_free_i64(e->operands[i].result);
        }
    }
}

static bool is_result(const TinselOperand *operand, TinselFileKind kind)
{
    return operand->direction & TINSEL_OUT && operand->file->kind == kind;
}

static void finish_vectors(const Emitter *e)
{
    const TinselForm *form = e->insn->form;

    tinsel_place_pending_stores();
    tinsel_remove_skipped_ops();
    for (unsigned i = form->operand_count;
         e->frontend->written && !e->is_probing && i-- > 0;) {
        for (unsigned k = 0;
             is_result(&form->operands[i], TINSEL_FILE_VECTOR) &&
             k < e->operands[i].parts->count;
             k++) {
            e->frontend->written(e->context, e->operands[i].parts->part[k]);
        }
    }
}

/*
 * A branch around an instruction that may be skipped. Scalars are written after
 * it, either way, so that the frontend never sees a write that is conditional.
 */
typedef struct Bypass {
    TCGLabel *end;
    TCGv_i64 results[TINSEL_MAX_OPERANDS];
    Jump jump;
} Bypass;

static TCGv_i64 new_lasting(TV first)
{
    TCGv_i64 lasting = tcg_temp_new_i64();

    tcg_gen_mov_i64(lasting, tinsel_i64(first));
    tinsel_use(first);
    return lasting;
}

static void begin_bypass(const Emitter *e, Bypass *bypass)
{
    const TinselForm *form = e->insn->form;

    for (unsigned i = 0; i < form->operand_count; i++) {
        bypass->results[i] = is_result(&form->operands[i], TINSEL_FILE_SCALAR)
                                 ? new_lasting(tv_scalar(i))
                                 : NULL;
    }
    bypass->jump = (Jump){ NULL, NULL };
    if (form->effects & TINSEL_JUMPS) {
        bypass->jump.taken = new_lasting(tv_const(0));
        bypass->jump.target = new_lasting(tv_const(0));
    }
    bypass->end = gen_new_label();
    tcg_gen_brcondi_i64(TCG_COND_NE, e->task->skips, 0, bypass->end);
}

static void end_bypass(Emitter *e, const Bypass *bypass)
{
    for (unsigned i = 0; i < e->insn->form->operand_count; i++) {
        OperandState *operand = &e->operands[i];

        if (operand->result) {
            tcg_gen_mov_i64(bypass->results[i], operand->result);
            tcg_temp_free_i64(operand->result);
            operand->result = bypass->results[i];
        }
    }
    if (e->jump.taken) {
        tcg_gen_mov_i64(bypass->jump.taken, e->jump.taken);
        e->jump.taken = bypass->jump.taken;
        if (!tinsel_is_constant(e->jump.target)) {
            tcg_gen_mov_i64(bypass->jump.target, e->jump.target);
            e->jump.target = bypass->jump.target;
        }
    }
    gen_set_label(bypass->end);
}

typedef struct Chosen {
    const TinselUnit *unit;
    const TinselChoice *choice;
} Chosen;

const TinselChoice *tinsel_choose(const Task *task, const TinselUnit *unit,
                                  uint32_t first)
{
    const TinselChoice *choice = &unit->choices[first];

    while (choice->kind != TINSEL_CHOSEN) {
        const int64_t value =
            choice->kind == TINSEL_BY_MODE
                ? task->frontend->mode(task->context, choice->mode_or_field)
                : task->insn->field[choice->mode_or_field];

        choice = &unit->choices[choice->base + value];
    }
    return choice;
}

static Chosen find_code(const Task *task)
{
    const TinselInsn *insn = task->insn;
    const TinselCode *code = insn->isa->code;
    const TinselFirstChoice first = code->forms[insn->form - insn->isa->forms];
    const TinselUnit *unit = code->units[first.unit];

    return (Chosen){ unit, tinsel_choose(task, unit, first.choice) };
}

bool tinsel_is_idle(const Task *task)
{
    return find_code(task).choice->is_idle;
}

bool tinsel_faults_after_store(const Task *task)
{
    return find_code(task).choice->faults_after_store;
}

const uint64_t *tinsel_call_of(const TinselUnit *unit,
                               const TinselChoice *choice)
{
    return &unit->calls[choice->native && tinsel_host_is_native()
                            ? choice->native
                            : choice->tcg];
}

void tinsel_call(const TinselUnit *unit, const TinselChoice *choice)
{
    const uint64_t *call = tinsel_call_of(unit, choice);

    unit->emitters[call[0]](call + 1);
    tinsel_release_held(&tinsel_emitter->held_scalars);
}

/* An Emitter is too large to zero for each instruction. */
static void begin_task(Emitter *e, const Task *task)
{
    e->task = task;
    e->frontend = task->frontend;
    e->context = task->context;
    e->block = task->block;
    e->insn = task->insn;
    e->is_probing = task->is_probing;
    e->has_probed = task->has_probed;
    e->operand_count = task->insn->form->operand_count;
    e->scalable = NULL;
    e->is_strip = false;
    e->variables_used = 0;
    e->start = tcg_last_op();
}

static void begin_run(Emitter *e)
{
    e->jump = (Jump){ NULL, NULL };
    e->type = TCG_TYPE_I64;
    e->chunk_bytes = 8;
    e->vector_bytes = e->position = e->value_count = e->scoped_count = 0;
    e->scope_depth = e->pending_count = e->joined_bytes = 0;
    e->free_values = e->held_scalars = e->held_vectors = NULL;
    e->variables_known = e->port_count = 0;
    e->label_count = e->last_raise_count = 0;
    e->is_unreachable = e->has_branched = false;
    e->next_kept = 0;
    e->unbounded_ops = 0;
    memset(e->kept_scratch, 0, sizeof(e->kept_scratch));
    tinsel_emitter = e;
}

void tinsel_begin_strips(Emitter *strip)
{
    const Emitter *outer = tinsel_emitter;

    begin_task(strip, outer->task);
    strip->operand_count = STRIP_FIRST_WINDOW + TINSEL_MAX_WINDOWS;
    strip->scalable = outer->scalable;
    strip->is_strip = true;
    strip->start = outer->start;
}

void tinsel_run_strip(Emitter *strip, const TinselUnit *unit,
                      const TinselChoice *choice)
{
    Emitter *outer = tinsel_emitter;

    begin_run(strip);
    strip->floats = outer->floats;
    tinsel_call(unit, choice);
    tinsel_place_pending_stores();
    tinsel_remove_skipped_ops();
    outer->floats = strip->floats;
    tinsel_emitter = outer;
}

Jump tinsel_run(const Task *task)
{
    const Chosen code = find_code(task);
    Emitter QEMU_UNINITIALIZED e;
    Bypass QEMU_UNINITIALIZED bypass;
    const bool may_be_skipped = task->skips;

    begin_task(&e, task);
    begin_run(&e);
#ifdef CONFIG_TINSEL_TCG
    tcg_tinsel_set_scratch(e.frontend->scratch,
                           offsetof(TinselScratch, held_status));
#endif

    locate_operands(&e);
    if (may_be_skipped) {
        begin_bypass(&e, &bypass);
    }
    e.unbounded_ops = 0;
    if (e.insn->form->effects & TINSEL_FLOATS) {
        tinsel_begin_floats();
    }
    (e.insn->form->effects & TINSEL_SCALABLE
         ? tinsel_call_scalable
         : tinsel_call)(code.unit, code.choice);
    finish_vectors(&e);
    if (e.insn->form->effects & TINSEL_FLOATS) {
        tinsel_end_floats();
    }
    if (may_be_skipped) {
        end_bypass(&e, &bypass);
    }
    write_scalars(&e);
    raise_last(&e);
    for (unsigned i = 0; i < e.value_count; i++) {
        tcg_debug_assert(!e.values[i].uses);
    }
    tinsel_emitter = NULL;
    return e.jump;
}
