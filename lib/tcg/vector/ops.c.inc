/*
 * Native operations, included by tcg.c. Each is a call op underneath, which
 * gives it any number of operands and a place in every pass. The optimizer
 * sees a call that writes no memory; liveness and emission come here.
 */
#ifdef CONFIG_TINSEL_TCG
#include "hw/core/cpu.h"

#define TCG_CALL_NATIVE 0x80

/* TCGLifeData has room to ask for the sync of this many outputs. */
#define SYNCED_OUTPUTS 4

#define CPU_FROM_ENV(field)                                                    \
    ((intptr_t)(offsetof(CPUState, field) - sizeof(CPUState)))

typedef enum NativeEffect {
    NATIVE_PURE,
    NATIVE_KEPT,   /* stays though its outputs are dead */
    NATIVE_LEAVES, /* may fault or jump, so the CPU state must be complete */
} NativeEffect;

/* The first member of each kind of operation. */
typedef struct NativeOp {
    TCGHelperInfo info;
    NativeEffect effect;
    const uint8_t *input_registers; /* NULL if any will do */
    void (*emit)(TCGContext *s, TCGOp *op);
} NativeOp;

static const void *native_op_of(TCGOp *op)
{
    return tcg_call_flags(op) & TCG_CALL_NATIVE ? tcg_call_info(op) : NULL;
}

static TCGRegSet register_bit(unsigned reg)
{
    return (TCGRegSet)1 << reg;
}

static TCGTemp *input_of(const TCGOp *op, unsigned i)
{
    return arg_temp(op->args[TCGOP_CALLO(op) + i]);
}

static void gen_native(NativeOp *native, const char *name,
                       TCGTemp *const *outputs, unsigned output_count,
                       TCGTemp *const *inputs, unsigned input_count)
{
    TCGOp *op = tcg_emit_op(INDEX_op_call, output_count + input_count + 2);
    TCGArg *arg = op->args;

    native->info.name = name;
    native->info.flags = TCG_CALL_NATIVE |
                         (native->effect == NATIVE_LEAVES ? TCG_CALL_NO_WG_SE
                                                          : TCG_CALL_NO_RWG_SE);
    TCGOP_CALLO(op) = output_count;
    TCGOP_CALLI(op) = input_count;
    for (unsigned i = 0; i < output_count; i++) {
        g_assert(i < SYNCED_OUTPUTS || outputs[i]->kind == TEMP_EBB);
        *arg++ = temp_arg(outputs[i]);
    }
    for (unsigned i = 0; i < input_count; i++) {
        *arg++ = temp_arg(inputs[i]);
    }
    *arg++ = (uintptr_t)native->info.func;
    *arg = (uintptr_t)&native->info;
}

static bool has_live_output(const TCGOp *op)
{
    for (unsigned i = 0; i < TCGOP_CALLO(op); i++) {
        if (arg_temp(op->args[i])->state != TS_DEAD) {
            return true;
        }
    }
    return false;
}

static void analyse_outputs(TCGOp *op)
{
    for (unsigned i = 0; i < TCGOP_CALLO(op); i++) {
        TCGTemp *ts = arg_temp(op->args[i]);

        if (i < ARRAY_SIZE(op->output_pref)) {
            op->output_pref[i] = *la_temp_pref(ts);
        }
        op->life |= (ts->state & TS_DEAD ? DEAD_ARG << i : 0) |
                    (ts->state & TS_MEM ? SYNC_ARG << i : 0);
        ts->state = TS_DEAD;
        la_reset_pref(ts);
    }
}

static void analyse_inputs(TCGOp *op, const uint8_t *registers)
{
    for (unsigned i = 0; i < TCGOP_CALLI(op); i++) {
        if (input_of(op, i)->state & TS_DEAD) {
            op->life |= DEAD_ARG << (TCGOP_CALLO(op) + i);
        }
    }
    for (unsigned i = 0; i < TCGOP_CALLI(op); i++) {
        TCGTemp *ts = input_of(op, i);

        if (ts->state & TS_DEAD) {
            ts->state &= ~TS_DEAD;
            *la_temp_pref(ts) = registers ? register_bit(registers[i])
                                          : tcg_target_available_regs[ts->type];
        }
    }
}

static bool tinsel_analyse_op(TCGContext *s, TCGOp *op)
{
    const NativeOp *native = native_op_of(op);

    if (!native) {
        return false;
    }
    if (native->effect == NATIVE_PURE && !has_live_output(op)) {
        tcg_op_remove(s, op);
        return true;
    }
    op->life = 0;
    analyse_outputs(op);
    if (native->effect == NATIVE_LEAVES) {
        la_global_sync(s, s->nb_globals);
    }
    analyse_inputs(op, native->input_registers);
    return true;
}

static void release_dead_inputs(TCGContext *s, const TCGOp *op)
{
    const TCGLifeData arg_life = op->life;

    for (unsigned i = 0; i < TCGOP_CALLI(op); i++) {
        if (IS_DEAD_ARG(TCGOP_CALLO(op) + i)) {
            temp_dead(s, input_of(op, i));
        }
    }
}

static void define_output(TCGContext *s, const TCGOp *op, unsigned i,
                          TCGReg reg)
{
    const TCGLifeData arg_life = op->life;
    TCGTemp *ts = arg_temp(op->args[i]);

    set_temp_val_reg(s, ts, reg);
    ts->mem_coherent = 0;
    if (i < SYNCED_OUTPUTS && NEED_SYNC_ARG(i)) {
        temp_sync(s, ts, s->reserved_regs, 0, IS_DEAD_ARG(i));
    } else if (IS_DEAD_ARG(i)) {
        temp_dead(s, ts);
    }
}

static bool tinsel_emit_op(TCGContext *s, TCGOp *op)
{
    const NativeOp *native = native_op_of(op);

    if (native) {
        native->emit(s, op);
    }
    return native;
}

void tcg_gen_tinsel_join(TCGv_vec whole, TCGv_vec low, TCGv_vec high)
{
    vec_gen_3(INDEX_op_x86_punpckl_vec, TCG_TYPE_V128, MO_64,
              tcgv_vec_arg(whole), tcgv_vec_arg(low), tcgv_vec_arg(high));
}

#include "tinsel/tcg/upper-halves.c.inc"

#include "tinsel/tcg/slow-path.c.inc"

#include "tinsel/tcg/inline.c.inc"

#include "tinsel/tcg/access.c.inc"
#include "tinsel/tcg/constants.c.inc"
#include "tinsel/tcg/dead-stores.c.inc"
#include "tinsel/tcg/lazy-clear.c.inc"
#include "tinsel/tcg/loops.c.inc"

#include "tinsel/tcg/guard.c.inc"

#include "tinsel/tcg/float-copies.c.inc"

#endif
