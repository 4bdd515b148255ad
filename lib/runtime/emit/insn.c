/* Running one emitter, and its dealings with the frontend. */
#include "qemu/osdep.h"
#include "qemu/log.h"
#include "tinsel/internal.h"
#include "tinsel/native.h"

__thread Emitter *tinsel_emitter;

TV tv_field(unsigned operand)
{
    return tv_const((uint64_t)tinsel_emitter->insn->field[operand]);
}

TV tv_pc(void)
{
    const Emitter *e = tinsel_emitter;
    TV pc;

    if (e->frontend->lend_pc) {
        return tinsel_borrow(e->frontend->lend_pc(e->context));
    }
    pc = tinsel_new_scalar();
    e->frontend->read_pc(e->context, tinsel_i64(pc));
    return pc;
}

TV tv_scalar(unsigned index)
{
    const Emitter *e = tinsel_emitter;
    const OperandState *operand = &e->operands[index];
    const TCGv_i64 lent =
        e->frontend->lend_scalar && operand->parts->count == 1
            ? e->frontend->lend_scalar(e->context, operand->parts->part[0])
            : NULL;

    if (lent) {
        return tinsel_borrow(lent);
    }

    const unsigned scope = tinsel_open_scope();
    TV whole = tv_const(operand->parts->constant);

    for (unsigned i = 0; i < operand->parts->count; i++) {
        TV part = tinsel_new_scalar();

        e->frontend->read_scalar(e->context, operand->parts->part[i],
                                 tinsel_i64(part));
        whole = tv_or(
            64, whole,
            tv_shls(64, part, tv_const((uint64_t)i * operand->part_bytes * 8)));
    }
    return tinsel_close_scope(scope, whole);
}

void tv_result(unsigned operand, TV value)
{
    tinsel_emitter->operands[operand].result = tinsel_take(value);
}

void tv_jump(TV taken, TV target)
{
    Emitter *e = tinsel_emitter;

    /* The glue may place labels, so these go to temps that outlive one. */
    TV values[] = { taken, target };
    TCGv_i64 *kept[] = { &e->jump_taken, &e->jump_target };

    for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
        *kept[i] = values[i]->temp ? tcg_temp_new_i64() : tinsel_i64(values[i]);
        tcg_gen_mov_i64(*kept[i], tinsel_i64(values[i]));
        tinsel_use(values[i]);
    }
}

void tv_check(unsigned check, TV argument)
{
    const Emitter *e = tinsel_emitter;

    e->frontend->check(e->context, (int)check, (int64_t)tv_known(argument));
    tinsel_note_fault();
}

void tv_raise(unsigned exception)
{
    const Emitter *e = tinsel_emitter;

    e->frontend->raise(e->context, (int)exception);
    tinsel_note_fault();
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

static void locate_operands(Emitter *e)
{
    const TinselForm *form = e->insn->form;

    for (int i = 0; i < form->operand_count; i++) {
        const TinselOperand *declared = &form->operands[i];
        OperandState *operand = &e->operands[i];

        operand->result = NULL;
        if (!declared->file) {
            continue;
        }
        operand->parts = &declared->file->registers[e->insn->field[i]];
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

static void write_back(const Emitter *e, unsigned index)
{
    const TinselOperand *declared = &e->insn->form->operands[index];
    const OperandState *operand = &e->operands[index];

    if (!(declared->direction & TINSEL_OUT)) {
        return;
    }
    for (unsigned k = 0; k < operand->parts->count && !e->is_probing; k++) {
        TinselRegister part = operand->parts->part[k];

        if (operand->result) {
            tcg_gen_shri_i64(operand->result, operand->result,
                             k ? operand->part_bytes * 8 : 0);
            e->frontend->write_scalar(e->context, part, operand->result);
        } else if (declared->file->kind == TINSEL_FILE_VECTOR &&
                   e->frontend->written) {
            e->frontend->written(e->context, part);
        }
    }
    if (operand->result) {
        tcg_temp_free_i64(operand->result);
    }
}

typedef struct Chosen {
    const TinselUnit *unit;
    const TinselChoice *choice;
} Chosen;

static Chosen find_code(const TinselFrontend *frontend, void *context,
                        const TinselInsn *insn)
{
    const TinselCode *code = insn->isa->code;
    const TinselFirstChoice first = code->forms[insn->form - insn->isa->forms];
    const TinselUnit *unit = code->units[first.unit];
    const TinselChoice *choice = &unit->choices[first.choice];

    while (choice->kind != TINSEL_CHOSEN) {
        const int64_t value =
            choice->kind == TINSEL_BY_MODE
                ? frontend->mode(context, choice->mode_or_field)
                : insn->field[choice->mode_or_field];

        choice = &unit->choices[choice->base + value];
    }
    return (Chosen){ unit, choice };
}

/*
 * With `is_probing`, emits only the faults. `has_probed` says that this has
 * been done, so that no store can fault any more.
 */
static void run(const TinselFrontend *frontend, void *context,
                TinselBlock *block, const TinselInsn *insn, bool is_probing,
                bool has_probed)
{
    const Chosen code = find_code(frontend, context, insn);
    const bool is_native = code.choice->native && tinsel_host_is_native();
    const uint64_t *call =
        &code.unit->calls[is_native ? code.choice->native : code.choice->tcg];
    /* Too large to zero for each instruction. */
    Emitter QEMU_UNINITIALIZED e;

    e.frontend = frontend;
    e.context = context;
    e.block = block;
    e.insn = insn;
    e.is_probing = is_probing;
    e.has_probed = has_probed;
    e.jump_taken = NULL;
    e.type = TCG_TYPE_I64;
    e.chunk_bytes = 8;
    e.vector_bytes = e.position = e.value_count = e.scoped_count = 0;
    e.scope_depth = e.pending_count = e.joined_bytes = 0;
    e.free_values = e.held_scalars = e.held_vectors = NULL;
    e.variables_used = e.port_count = 0;
    e.has_labels = false;
    e.next_kept = 0;
    memset(e.kept_scratch, 0, sizeof(e.kept_scratch));
    tinsel_emitter = &e;
#ifdef CONFIG_TINSEL_TCG
    tcg_tinsel_set_scratch(frontend->scratch, sizeof(TinselScratch));
#endif

    locate_operands(&e);
    code.unit->emitters[call[0]](call + 1);
    tinsel_release_held(&e.held_scalars);
    tinsel_place_pending_stores();
    tinsel_remove_skipped_ops();
    for (unsigned i = insn->form->operand_count; i-- > 0;) {
        write_back(&e, i);
    }
    if (e.jump_taken && !is_probing) {
        frontend->jump(context, e.jump_taken, e.jump_target);
    }
    for (unsigned i = 0; i < e.value_count; i++) {
        tcg_debug_assert(!e.values[i].uses);
    }
    tinsel_emitter = NULL;
}

void tinsel_emit_probe(const TinselFrontend *frontend, void *context,
                       TinselBlock *block, const TinselInsn *insn)
{
    run(frontend, context, block, insn, true, false);
}

void tinsel_emit(const TinselFrontend *frontend, void *context,
                 TinselBlock *block, const TinselInsn *insn)
{
    const bool probes_first =
        insn->isa->has_whole_stores &&
        find_code(frontend, context, insn).choice->faults_after_store;

    if (probes_first) {
        tinsel_emit_probe(frontend, context, block, insn);
    }
    run(frontend, context, block, insn, false, probes_first);
}
