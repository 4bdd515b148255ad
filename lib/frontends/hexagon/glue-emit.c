/*
 * Emits a packet's vector instructions. A result goes straight to its register
 * unless a later step reads the old value or may fault; then it is held and
 * copied last. The order is the one that needs the fewest copies.
 */
#include "qemu/osdep.h"

#include "target/hexagon/translate.h"

#include "exec/translation-block.h"
#include "target/hexagon/genptr.h"
#include "tinsel/hvx/hvx.h"
#include "tinsel/internal.h"

#define IN_ENV(member) offsetof(CPUHexagonState, member)

QEMU_BUILD_BUG_ON(__alignof(ArchCPU) % HVX_ALIGNMENT);
QEMU_BUILD_BUG_ON(offsetof(ArchCPU, env.VRegs) % HVX_ALIGNMENT);
QEMU_BUILD_BUG_ON(offsetof(ArchCPU, env.hvx.scratch) % HVX_ALIGNMENT);

/* The packet's scalar stores take part in the ordering as one more step. */
enum {
    SCALAR_STORES = HVX_MAX_STEPS
};

/* With one more step of any size, this many ops stay within TCG's limits. */
#define OPS_BEFORE_PAUSE 400

typedef struct Emission {
    DisasContext *ctx;
    const HvxStep *step;
} Emission;

static intptr_t home_of(TinselRegister reg)
{
    switch (reg.file) {
    case HVX_FILE_V:
        return IN_ENV(VRegs[reg.number]);
    case HVX_FILE_Q:
        return IN_ENV(hvx.predicates[reg.number]);
    default:
        /* No step produced it, so its value does not matter. */
        return IN_ENV(hvx.held);
    }
}

static bool is_part(HvxPart part, int operand, TinselRegister reg)
{
    return part.operand == operand && hvx_same_register(part.reg, reg);
}

static intptr_t locate(void *context, int operand, TinselRegister reg,
                       bool is_write)
{
    const HvxStep *step = ((Emission *)context)->step;

    for (unsigned i = 0; is_write && i < step->result_count; i++) {
        if (is_part(step->results[i].part, operand, reg)) {
            return step->results[i].offset;
        }
    }
    for (unsigned i = 0; i < step->input_count; i++) {
        if (is_part(step->inputs[i].part, operand, reg) &&
            step->inputs[i].from) {
            return step->inputs[i].from->offset;
        }
    }
    return home_of(reg);
}

static void read_scalar(G_GNUC_UNUSED void *context, TinselRegister reg,
                        TCGv_i64 value)
{
    int first = reg.file == HVX_FILE_M ? HEX_REG_M0 : HEX_REG_R00;

    if (reg.file == HVX_FILE_P) {
        tcg_gen_extu_i32_i64(value, hex_pred[reg.number]);
        tcg_gen_ext8u_i64(value, value);
    } else {
        tcg_gen_extu_i32_i64(value, hex_gpr[first + reg.number]);
    }
}

static void write_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    const Emission *emission = context;
    TCGv_i32 result = get_result_gpr(emission->ctx, reg.number);

    if (emission->step->is_predicated) {
        /* If skipped, it must not undo another instruction's write. */
        TCGv_i32 word = tcg_temp_new_i32();

        tcg_gen_extrl_i64_i32(word, value);
        tcg_gen_movcond_i32(TCG_COND_NE, result, word, hex_gpr[reg.number],
                            word, result);
    } else {
        tcg_gen_extrl_i64_i32(result, value);
    }
}

static int64_t read_mode(void *context, int mode)
{
    g_assert(mode == HVX_MODE_gathered);
    return ((Emission *)context)->step->stores_gathered;
}

static void describe_access(void *context, TinselAccess *access)
{
    access->flags = MO_LE | MO_ATOM_NONE;
    access->mmu_index = ((Emission *)context)->ctx->mem_idx;
}

static const TinselFrontend frontend = {
    .scratch = IN_ENV(hvx.scratch),
    .locate = locate,
    .read_scalar = read_scalar,
    .write_scalar = write_scalar,
    .mode = read_mode,
    .access = describe_access,
};

static bool has_scalar_store(const Packet *pkt)
{
    return pkt->pkt_has_scalar_store_s0 || pkt->pkt_has_scalar_store_s1 ||
           pkt->pkt_has_dczeroa;
}

/* The steps that do nothing but produce vectors and predicates. */
static unsigned pure_steps(const HvxPacket *packet)
{
    unsigned steps = 0;

    for (unsigned i = 0; i < packet->count; i++) {
        steps |= packet->steps[i].result_count ? BIT(i) : 0;
    }
    return steps & ~hvx_steps_with(packet, TINSEL_LOADS | TINSEL_STORES);
}

/*
 * Loads come first, then scalar stores, then the vector store. That one is
 * probed ahead of scalar stores, which therefore need its inputs. No store may
 * come before a pause.
 */
static unsigned predecessors(const HvxPacket *packet, unsigned index)
{
    unsigned store = hvx_steps_with(packet, TINSEL_STORES);
    unsigned early = (hvx_steps_with(packet, TINSEL_LOADS) & ~store) |
                     (packet->may_pause ? pure_steps(packet) : 0);

    if (index == SCALAR_STORES) {
        return early | (store ? packet->steps[ctz32(store)].needs : 0);
    }
    if (hvx_steps_with(packet, TINSEL_STORES | TINSEL_INDEXES_FILE) &
        BIT(index)) {
        return packet->steps[index].needs | early | BIT(SCALAR_STORES);
    }
    return packet->steps[index].needs;
}

static bool reads_old_value(const HvxStep *step, TinselRegister reg)
{
    for (unsigned i = 0; i < step->input_count; i++) {
        if (!step->inputs[i].from &&
            hvx_same_register(step->inputs[i].part.reg, reg)) {
            return true;
        }
    }
    return false;
}

/* Whether a register must stay as it is until the steps `later` are done. */
static bool must_wait(const DisasContext *ctx, TinselRegister reg,
                      unsigned later)
{
    const HvxPacket *packet = &ctx->hvx;
    unsigned may_fault =
        has_scalar_store(&ctx->pkt)
            ? BIT(SCALAR_STORES)
            : hvx_steps_with(packet, TINSEL_LOADS | TINSEL_STORES);

    for (unsigned i = 0; i < packet->count; i++) {
        if ((later & BIT(i)) && reads_old_value(&packet->steps[i], reg)) {
            return true;
        }
    }
    return later & may_fault;
}

static unsigned copies_for(const DisasContext *ctx, unsigned index,
                           unsigned later)
{
    unsigned copies = 0;

    if (index != SCALAR_STORES) {
        const HvxStep *step = &ctx->hvx.steps[index];

        for (unsigned i = 0; i < step->result_count; i++) {
            copies += step->results[i].is_final &&
                      must_wait(ctx, step->results[i].part.reg, later);
        }
    }
    return copies;
}

/* The fewest copies in any order of `steps`, and that order's first step. */
static unsigned fewest_copies(const DisasContext *ctx, unsigned steps,
                              unsigned *first)
{
    unsigned fewest = steps ? UINT_MAX : 0;

    for (unsigned i = 0; fewest > 0 && i <= SCALAR_STORES; i++) {
        if ((steps & BIT(i)) && !(steps & predecessors(&ctx->hvx, i))) {
            unsigned later = steps & ~BIT(i), next;
            unsigned copies =
                copies_for(ctx, i, later) + fewest_copies(ctx, later, &next);

            if (copies < fewest) {
                fewest = copies;
                *first = i;
            }
        }
    }
    g_assert(fewest != UINT_MAX);
    return fewest;
}

static unsigned steps_done_earlier(const DisasContext *ctx)
{
    return ctx->base.num_insns == 1
               ? ctx->base.tb->flags >> HVX_DONE_STEPS_SHIFT
               : 0;
}

static void set_state(intptr_t offset, uint32_t value)
{
    tcg_gen_st_i32(tcg_constant_i32((int32_t)value), tcg_env, offset);
}

/*
 * Without host vectors a packet can be more code than a block may hold. Nothing
 * is committed yet, so the next block runs it again, less the steps done.
 */
static void pause_packet(DisasContext *ctx)
{
    set_state(IN_ENV(hvx.paused_pc), ctx->pkt.pc);
    set_state(IN_ENV(hvx.done_steps),
              steps_done_earlier(ctx) |
                  (pure_steps(&ctx->hvx) & ~ctx->hvx.waiting));
    hvx_leave_packet(ctx);
    ctx->hvx.count = ctx->hvx.waiting = 0;
}

static void emit_step(DisasContext *ctx, unsigned index)
{
    HvxStep *step = &ctx->hvx.steps[index];

    for (unsigned i = 0; i < step->result_count; i++) {
        HvxResult *result = &step->results[i];
        bool is_direct = result->is_final && !ctx->hvx.may_pause &&
                         !must_wait(ctx, result->part.reg, ctx->hvx.waiting);

        result->offset =
            is_direct ? home_of(result->part.reg) : IN_ENV(hvx.held[index][i]);
    }
    if (steps_done_earlier(ctx) & BIT(index)) {
        return;
    }
    tinsel_emit(&frontend, &(Emission){ ctx, step }, &ctx->tinsel, &step->insn);

    unsigned pure = pure_steps(&ctx->hvx);

    if (ctx->hvx.may_pause && (pure & BIT(index)) &&
        (pure & ctx->hvx.waiting) && tcg_ctx->nb_ops > ctx->hvx.op_limit) {
        pause_packet(ctx);
    }
}

/* Emits waiting steps until it is the turn of the scalar stores. */
static void emit_steps(DisasContext *ctx)
{
    while (ctx->hvx.waiting) {
        unsigned next = SCALAR_STORES;

        fewest_copies(ctx, ctx->hvx.waiting, &next);
        ctx->hvx.waiting &= ~BIT(next);
        if (next == SCALAR_STORES) {
            return;
        }
        emit_step(ctx, next);
    }
}

void hvx_emit_before_scalar_stores(DisasContext *ctx)
{
    HvxPacket *packet = &ctx->hvx;

    packet->may_pause = tinsel_chunk_type(CHUNK_MAX) == TCG_TYPE_I64 &&
                        ctpop32(pure_steps(packet)) > 1;
    packet->op_limit = tcg_ctx->nb_ops + OPS_BEFORE_PAUSE;
    if (steps_done_earlier(ctx)) {
        set_state(IN_ENV(hvx.done_steps), 0);
    }
    packet->waiting = BIT(packet->count) - 1;
    if (has_scalar_store(&ctx->pkt)) {
        packet->waiting |= BIT(SCALAR_STORES);
    }
    emit_steps(ctx);

    unsigned store = hvx_steps_with(packet, TINSEL_STORES);

    if (packet->waiting & store) {
        const HvxStep *step = &packet->steps[ctz32(store)];

        tinsel_emit_probe(&frontend, &(Emission){ ctx, step }, &ctx->tinsel,
                          &step->insn);
    }
}

void hvx_emit_after_scalar_stores(DisasContext *ctx)
{
    emit_steps(ctx);
    for (unsigned i = 0; i < ctx->hvx.count; i++) {
        const HvxStep *step = &ctx->hvx.steps[i];

        for (unsigned k = 0; k < step->result_count; k++) {
            const HvxResult *result = &step->results[k];
            intptr_t home = home_of(result->part.reg);

            if (result->is_final && result->offset != home) {
                tinsel_emit_copy(home, result->offset, sizeof(MMVector));
            }
        }
    }
}
