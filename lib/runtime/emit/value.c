/* The lifetime of values, and the variables and labels that outlast them. */
#include "qemu/osdep.h"
#include "tinsel/internal.h"

/* More uses than any emitter makes, so that a held value never runs out. */
#define HELD (1u << 30)

static TV allocate(TCGTemp *temp, uint64_t constant)
{
    Emitter *e = tinsel_emitter;
    TV value = e->free_values;

    if (value) {
        e->free_values = value->next;
    } else {
        g_assert(e->value_count < VALUES_MAX);
        value = &e->values[e->value_count++];
    }
    *value = (struct TinselValue){ temp, constant, .uses = 1 };
    if (e->scope_depth) {
        g_assert(e->scoped_count < SCOPED_MAX);
        e->scoped[e->scoped_count++] = value;
    }
    return value;
}

static void release(TV value)
{
    Emitter *e = tinsel_emitter;

    if (value->temp && value->temp->kind != TEMP_GLOBAL) {
        tcg_temp_free_internal(value->temp);
    }
    value->uses = 0;
    value->next = e->free_values;
    e->free_values = value;
}

/* TCG has few temps for a block, and reuses only those of these two kinds. */
TCGTemp *tinsel_new_temp(TCGType type)
{
    return type == TCG_TYPE_I64 ? tcgv_i64_temp(tcg_temp_ebb_new_i64())
                                : tcgv_vec_temp(tcg_temp_new_vec(type));
}

TV tinsel_new_value(void)
{
    return allocate(tinsel_new_temp(tinsel_emitter->type), 0);
}

TV tinsel_new_scalar(void)
{
    return allocate(tinsel_new_temp(TCG_TYPE_I64), 0);
}

TV tv_const(uint64_t word)
{
    return allocate(NULL, word);
}

TV tinsel_borrow(TCGv_i64 lent)
{
    TCGTemp *temp = tcgv_i64_temp(lent);

    return temp->kind == TEMP_CONST ? tv_const(temp->val) : allocate(temp, 0);
}

TCGv_i64 tinsel_take(TV value)
{
    TCGv_i64 taken;

    if (value->uses == 1 && value->temp && value->temp->kind == TEMP_EBB &&
        !tinsel_emitter->scope_depth) {
        taken = temp_tcgv_i64(value->temp);
        value->temp = NULL;
    } else {
        taken = tcg_temp_ebb_new_i64();
        tcg_gen_mov_i64(taken, tinsel_i64(value));
    }
    tinsel_use(value);
    return taken;
}

TCGv_i64 tinsel_i64(TV value)
{
    tcg_debug_assert(value->uses);
    return value->temp ? temp_tcgv_i64(value->temp)
                       : tcg_constant_i64((int64_t)value->constant);
}

TCGv_vec tinsel_vec(TV value)
{
    tcg_debug_assert(value->uses);
    return value->temp ? temp_tcgv_vec(value->temp)
                       : tcg_constant_vec(tinsel_emitter->type, MO_64,
                                          (int64_t)value->constant);
}

void tinsel_move(TCGTemp *to, TV from)
{
    if (to->base_type == TCG_TYPE_I64) {
        tcg_gen_mov_i64(temp_tcgv_i64(to), tinsel_i64(from));
    } else {
        tcg_gen_mov_vec(temp_tcgv_vec(to), tinsel_vec(from));
    }
}

void tinsel_use(TV value)
{
    tcg_debug_assert(!value || value->uses);
    if (value && !tinsel_emitter->scope_depth && --value->uses == 0) {
        release(value);
    }
}

TV tv_share(unsigned uses, TV value)
{
    value->uses += uses - 1;
    return value;
}

TV tv_hold(TV value)
{
    Emitter *e = tinsel_emitter;
    TV *list = e->vector_bytes ? &e->held_vectors : &e->held_scalars;
    /* A copy, since `value` may be another one that lives longer. */
    TV held = value->temp ? tinsel_new_value() : tv_const(value->constant);

    if (held->temp) {
        tinsel_move(held->temp, value);
        held->origin = value->origin;
        held->origin_bytes = value->origin_bytes;
    }
    tinsel_use(value);
    held->uses = HELD;
    held->next = *list;
    *list = held;
    return held;
}

void tinsel_release_held(TV *list)
{
    while (*list) {
        TV value = *list;

        *list = value->next;
        release(value);
    }
}

TV tinsel_lasting(TV value)
{
    if (value->temp && value->temp->kind == TEMP_EBB) {
        TCGTemp *lasting = tcgv_i64_temp(tcg_temp_new_i64());

        tinsel_move(lasting, value);
        tcg_temp_free_internal(value->temp);
        value->temp = lasting;
    }
    value->origin_bytes = 0;
    return value;
}

void tinsel_outlive_labels(void)
{
    Emitter *e = tinsel_emitter;

    for (unsigned i = 0; i < e->value_count; i++) {
        if (e->values[i].uses) {
            tinsel_lasting(&e->values[i]);
        }
    }
}

uint64_t tv_known(TV value)
{
    uint64_t constant = value->constant;

    g_assert(!value->temp);
    tinsel_use(value);
    return constant;
}

unsigned tinsel_open_scope(void)
{
    tinsel_emitter->scope_depth++;
    return tinsel_emitter->scoped_count;
}

TV tinsel_close_scope(unsigned scope, TV result)
{
    Emitter *e = tinsel_emitter;
    bool is_new = false;

    while (e->scoped_count > scope) {
        TV value = e->scoped[--e->scoped_count];

        if (value == result) {
            is_new = true;
        } else {
            release(value);
        }
    }
    e->scope_depth--;
    if (is_new && e->scope_depth) {
        e->scoped[e->scoped_count++] = result;
    } else if (!is_new && result && !e->scope_depth) {
        result->uses++;
    }
    return result;
}

static TCGv_i64 variable(unsigned index)
{
    Emitter *e = tinsel_emitter;

    if (!(e->variables_used >> index & 1)) {
        e->variables_used |= UINT64_C(1) << index;
        e->variables[index].temp = tcgv_i64_temp(tcg_temp_new_i64());
    }
    return temp_tcgv_i64(e->variables[index].temp);
}

TV tv_get(unsigned index)
{
    const Emitter *e = tinsel_emitter;

    if (e->variables_known >> index & 1 || e->is_unreachable) {
        return tv_const(e->is_unreachable ? 0 : e->variables[index].constant);
    }
    TV value = tinsel_new_scalar();

    tcg_gen_mov_i64(tinsel_i64(value), variable(index));
    return value;
}

/* Until the first real branch there is one path, and so one value. */
void tv_set(unsigned index, TV value)
{
    Emitter *e = tinsel_emitter;

    if (!e->is_unreachable) {
        tcg_gen_mov_i64(variable(index), tinsel_i64(value));
        e->variables[index].constant = value->constant;
        e->variables_known = deposit64(e->variables_known, (int)index, 1,
                                       !value->temp && !e->has_branched);
    }
    tinsel_use(value);
}

static TCGLabel *label(unsigned index)
{
    Emitter *e = tinsel_emitter;

    while (e->label_count <= index) {
        e->labels[e->label_count++] = NULL;
    }
    if (!e->labels[index]) {
        e->labels[index] = gen_new_label();
    }
    return e->labels[index];
}

static bool is_used(unsigned index)
{
    return index < tinsel_emitter->label_count && tinsel_emitter->labels[index];
}

void tv_enter_loop(unsigned index)
{
    Emitter *e = tinsel_emitter;

    if (!e->is_unreachable) {
        label(index);
    }
    if (is_used(index)) {
        e->variables_known = 0;
        e->has_branched = true;
    }
}

void tv_label(unsigned index)
{
    tinsel_release_held(&tinsel_emitter->held_scalars);
    if (is_used(index)) {
        gen_set_label(label(index));
        tinsel_emitter->is_unreachable = false;
    }
}

/* Zeroes, at the start of the block, each block-wide temp that `op` names. */
static void set_first(const TCGOp *op, TCGTempSet *done)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    const int end = op->opc == INDEX_op_call ? TCGOP_CALLO(op) + TCGOP_CALLI(op)
                                             : def->nb_oargs + def->nb_iargs;
    TCGOp *saved = tcg_ctx->emit_before_op;

    tcg_ctx->emit_before_op = QTAILQ_FIRST(&tcg_ctx->ops);
    for (int i = 0; i < end; i++) {
        TCGTemp *temp = arg_temp(op->args[i]);

        if (temp->kind != TEMP_TB ||
            test_and_set_bit((long)temp_idx(temp), done->l)) {
            continue;
        }
        if (temp->type == TCG_TYPE_I32) {
            tcg_gen_movi_i32(temp_tcgv_i32(temp), 0);
        } else {
            tcg_gen_movi_i64(temp_tcgv_i64(temp), 0);
        }
    }
    tcg_ctx->emit_before_op = saved;
}

/*
 * TCG keeps a loop that its folding has made unreachable, and what follows it,
 * but drops the ops before it. It would then abort on a read of a temp never
 * set, so each of the instruction's is set at the start.
 */
void tinsel_prepare_jump(const TCGLabel *to)
{
    TCGTempSet done = { 0 };

    for (const TCGOp *op = tcg_last_op();
         to->present && op != tinsel_emitter->start;
         op = QTAILQ_PREV(op, link)) {
        set_first(op, &done);
    }
}

void tv_goto(unsigned index)
{
    Emitter *e = tinsel_emitter;

    if (!e->is_unreachable) {
        tinsel_prepare_jump(label(index));
        tcg_gen_br(label(index));
        e->is_unreachable = true;
    }
}

void tv_goto_if(TV condition, unsigned index)
{
    Emitter *e = tinsel_emitter;

    if (!condition->temp && condition->constant) {
        tv_goto(index);
    } else if (condition->temp && !e->is_unreachable) {
        tinsel_prepare_jump(label(index));
        tcg_gen_brcondi_i64(TCG_COND_NE, tinsel_i64(condition), 0,
                            label(index));
        e->has_branched = true;
    }
    tinsel_use(condition);
}

void tinsel_remove_skipped_ops(void)
{
    const Emitter *e = tinsel_emitter;

    for (unsigned i = 0; i < e->label_count; i++) {
        const TCGLabelUse *use =
            e->labels[i] ? QSIMPLEQ_FIRST(&e->labels[i]->branches) : NULL;
        TCGOp *jump =
            use && !QSIMPLEQ_NEXT(use, next) && use->op->opc == INDEX_op_br
                ? use->op
                : NULL;
        TCGOp *end = jump;

        while (end && end->opc != INDEX_op_set_label) {
            end = QTAILQ_NEXT(end, link);
        }
        if (end && arg_label(end->args[0]) == e->labels[i]) {
            while (QTAILQ_NEXT(jump, link) != end) {
                tcg_op_remove(tcg_ctx, QTAILQ_NEXT(jump, link));
            }
            tcg_op_remove(tcg_ctx, jump);
            tcg_op_remove(tcg_ctx, end);
        }
    }
}
