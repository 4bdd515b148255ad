/* The translator: the glue between any description and QEMU's blocks. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "accel/tcg/cpu-ldst-common.h"
#include "accel/tcg/cpu-loop.h"
#include "accel/tcg/getpc.h"
#include "exec/target_page.h"
#include "exec/tb-flush.h"
#include "exec/translation-block.h"
#include "exec/translator.h"

#include "tcg/tcg-op-common.h"
#include "tcg/tcg-temp-internal.h"
#include "tinsel/config.h"
#include "tinsel/tinsel.h"
#include "fetch.h"
#include "flags.h"
#include "globals.h"
#include "peephole.h"
#include "shared-code.h"

#if TINSEL_HAS_CONTROL_FLOW
#include "tinsel/tcg/lookup.h"
#else
#define tinsel_links_any_page(block) false
#define tinsel_gen_probe(block, pc, cs_base)
#define tcg_tinsel_note_words(globals)
#endif

#define HELPER_H "helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"

/* More would translate code that may never run, for little gain. */
#define MAX_SIDE_EXITS 3

typedef struct DisasContext {
    DisasContextBase base;
    CPUArchState *env;
    TinselBlock block;
    TinselInsn insn;
    const TargetForm *form;
    vaddr pc;
    unsigned side_exits;
    TCGv_i64 taken, target; /* the instruction's jump, or NULL */
    bool changes_kind; /* the next block has other BlockKind bits than this */
    bool is_uncounted; /* the instruction counter still lacks this one */
    Flags flags;
    Globals globals;
} DisasContext;

void helper_tinsel_raise(CPUArchState *env, uint32_t exception, uint32_t bytes)
{
    env->raiser_bytes = bytes;
    env_cpu(env)->exception_index = exception;
    cpu_loop_exit(env_cpu(env));
}

void helper_tinsel_collect_floats(CPUArchState *env)
{
    collect_floats(env);
}

void helper_tinsel_trap_floats(CPUArchState *env, uint32_t environment,
                               uint32_t bytes)
{
    const int exception = trap_floats(env, environment);

    if (exception >= 0) {
        cpu_restore_state(env_cpu(env), GETPC());
        helper_tinsel_raise(env, exception, bytes);
    }
}

/* Events so far belong to the settings under which they occurred. */
void helper_tinsel_change_flags(CPUArchState *env, uint64_t old_flags)
{
    const uint64_t flags = TINSEL_BLOCK_FLAGS(env->state);

    set_block_flags(env, old_flags);
    collect_floats(env);
    set_block_flags(env, flags);
    memset(env->is_configured, false, sizeof(env->is_configured));
    synchronize_floats(env);
}

void helper_tinsel_release_floats(CPUArchState *env)
{
    release_floats(env);
}

void helper_tinsel_synchronize_floats(CPUArchState *env)
{
    synchronize_floats(env);
}

void helper_tinsel_update_counters(CPUArchState *env)
{
    update_counters(env);
}

void helper_tinsel_discard_changed_code(void)
{
    discard_changed_code();
}

static uint8_t code_byte(CPUArchState *env, vaddr address, uintptr_t ra)
{
    return cpu_ldb_code_mmu(env, address, make_memop_idx(MO_UB, MMU_USER_IDX),
                            ra);
}

void helper_tinsel_check_code(CPUArchState *env, uint32_t address,
                              uint32_t byte)
{
    if (code_byte(env, address, GETPC()) != byte) {
        queue_tb_flush(env_cpu(env));
        cpu_loop_exit_restore(env_cpu(env), GETPC());
    }
}

/*
 * For an instruction that goes on at address 0. QEMU cannot watch those bytes
 * for changes, so the block looks at them each time.
 */
static uint8_t fetch_wrapped_byte(CPUArchState *env, vaddr address)
{
    const uint8_t byte = code_byte(env, address, 0);

    gen_helper_tinsel_check_code(tcg_env, tcg_constant_i32(address),
                                 tcg_constant_i32(byte));
    return byte;
}

static unsigned word_of(TinselRegister reg)
{
    const FileLayout *file = &description.files[reg.file];

    return file->word + reg.number * file->words_each;
}

static intptr_t locate(void *context G_GNUC_UNUSED, int operand G_GNUC_UNUSED,
                       TinselRegister reg, bool is_write G_GNUC_UNUSED)
{
    return word_offset(first_word(&description.files[reg.file], reg.number)) +
           reg.first_byte;
}

static TCGv_i64 lend_scalar(void *context, TinselRegister reg)
{
    DisasContext *s = context;
    const FileLayout *file = &description.files[reg.file];

    if (transients_include(&s->flags.transients, file)) {
        return transients_lend(&s->flags.transients, file, s->flags.first);
    }
    if (file->flag_bit < 0) {
        return globals_lend(&s->globals, word_of(reg));
    }

    return flags_lend(&s->flags, file);
}

static void read_scalar(void *context G_GNUC_UNUSED, TinselRegister reg,
                        TCGv_i64 value)
{
    tcg_gen_ld_i64(value, tcg_env, word_offset(word_of(reg)));
}

static void write_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    DisasContext *s = context;
    const FileLayout *file = &description.files[reg.file];

    if (file->flag_bit >= 0) {
        flags_write(&s->flags, file, value);
    } else if (transients_include(&s->flags.transients, file)) {
        transients_write(&s->flags.transients, file, value);
    } else {
        globals_write(&s->globals, word_of(reg), file->bits, value);
    }
}

static int64_t read_mode(void *context, int mode)
{
    return mode_in_flags(((DisasContext *)context)->flags.first, mode);
}

static void prepare_access(void *context G_GNUC_UNUSED, TinselAccess *access)
{
    access->flags = TINSEL_BYTE_ORDER;
    access->mmu_index = MMU_USER_IDX;
}

/* A system emulator has devices, which notice a needless load. */
static bool hurry(void *context G_GNUC_UNUSED)
{
#ifdef CONFIG_USER_ONLY
    const DisasContext *s = context;

    if (!(s->base.tb->flags & BLOCK_IS_CAREFUL)) {
        tcg_set_insn_start_param(s->base.insn_start, START_IS_HASTY, true);
        return true;
    }
#endif
    return false;
}

static void settle(void *context)
{
    const DisasContext *s = context;

    flags_store(&s->flags);
    tcg_gen_movi_i64(global_pc, s->pc);
}

static void raise_exception(void *context, int exception)
{
    const DisasContext *s = context;

    settle(context);
    gen_helper_tinsel_raise(tcg_env, tcg_constant_i32(exception),
                            tcg_constant_i32(s->base.pc_next - s->pc));
}

static void pass_argument(void *context G_GNUC_UNUSED, int index,
                          TCGv_i64 value)
{
    tcg_gen_st_i64(value, tcg_env, offsetof(CPUArchState, raised_with[index]));
}

static TCGv_i64 lend_pc(void *context)
{
    return tcg_constant_i64(((DisasContext *)context)->pc);
}

static intptr_t locate_environment(void *context G_GNUC_UNUSED, int environment)
{
    return offsetof(CPUArchState, floats[environment]);
}

static intptr_t locate_float_log(void *context)
{
    const int environment = ((DisasContext *)context)->form->reports_to;

    return environment < 0 ? 0
                           : offsetof(CPUArchState, float_logs[environment]);
}

static void note_jump(void *context, TCGv_i64 taken, TCGv_i64 target)
{
    DisasContext *s = context;

    s->taken = taken;
    s->target = target;
}

/* Call this where every path that follows may leave the block. */
static void store_flags(DisasContext *s)
{
    flags_store(&s->flags);
    s->flags.stored = s->flags.now;
}

static void look_up(DisasContext *s, TCGv_i64 destination, TCGv_i64 flags)
{
    tcg_gen_extract_i64(global_pc, destination, 0, TARGET_TINSEL_PC_BITS);
    if (!s->changes_kind) {
        tinsel_gen_probe(&s->base, global_pc, flags);
    }
    tcg_gen_lookup_and_goto_ptr();
}

static void go_to(DisasContext *s, unsigned exit, TCGv_i64 target)
{
    const TCGTemp *temp = tcgv_i64_temp(target);
    const uint64_t destination = wrap_pc(temp->val);

    if (temp->kind == TEMP_CONST && !s->changes_kind &&
        (translator_use_goto_tb(&s->base, destination) ||
         tinsel_links_any_page(&s->base))) {
        tcg_gen_goto_tb(exit);
        tcg_gen_movi_i64(global_pc, destination);
        tcg_gen_exit_tb(s->base.tb, exit);
    } else {
        look_up(s, target, tcg_constant_i64(s->flags.now));
    }
}

/* Where execution goes on, whether or not the instruction jumps. */
static TCGv_i64 next_pc(const DisasContext *s)
{
    TCGv_i64 next = tcg_temp_new_i64();

    tcg_gen_movi_i64(next, s->base.pc_next);
    if (s->taken) {
        tcg_gen_movcond_i64(TCG_COND_NE, next, s->taken, tcg_constant_i64(0),
                            s->target, next);
    }
    return next;
}

static void prepare_counters(DisasContext *s)
{
    s->is_uncounted = s->base.tb->flags & BLOCK_COUNTS;
    if (s->form->traits & (READS_CLOCK | READS_COUNT)) {
        if (tb_cflags(s->base.tb) & CF_USE_ICOUNT) {
            translator_io_start(&s->base);
        }
        gen_helper_tinsel_update_counters(tcg_env);
    }
    if (s->form->traits & READS_COUNT && !s->is_uncounted) {
        tcg_gen_st8_i64(tcg_constant_i64(true), tcg_env,
                        offsetof(CPUArchState, counts_instructions));
        s->is_uncounted = s->changes_kind = true;
        s->base.is_jmp = DISAS_TOO_MANY;
    }
}

/* Call this when the instruction can no longer fault. */
static void count_instruction(DisasContext *s)
{
    const intptr_t offset = offsetof(CPUArchState, instruction_count);

    if (s->is_uncounted) {
        TCGv_i64 count = tcg_temp_ebb_new_i64();

        tcg_gen_ld_i64(count, tcg_env, offset);
        tcg_gen_addi_i64(count, count, 1);
        tcg_gen_st_i64(count, tcg_env, offset);
        tcg_temp_free_i64(count);
        s->is_uncounted = false;
    }
}

/* Brings floating point's settings in step with what has been written. */
static void finish_floats(DisasContext *s)
{
    if (s->form->floats & FLOATS_FLAGS && s->flags.now != s->flags.first) {
        store_flags(s);
        gen_helper_tinsel_change_flags(tcg_env,
                                       tcg_constant_i64(s->flags.first));
        /* Only a wrong guess has anything more to change. */
        s->flags.first = s->flags.now;
    } else if (s->form->floats & FLOATS_AFTER && !s->flags.guessed) {
        gen_helper_tinsel_synchronize_floats(tcg_env);
    }
}

/* Most writes leave a mode as it was, and then the block goes on. */
static void leave_if_guess_is_wrong(DisasContext *s)
{
    TCGv_i64 actual = flags_actual(&s->flags);
    TCGLabel *right = gen_new_label();

    tcg_gen_brcondi_i64(TCG_COND_EQ, actual, s->flags.now, right);
    flags_store(&s->flags);
    if (s->form->floats & (FLOATS_FLAGS | FLOATS_AFTER)) {
        gen_helper_tinsel_change_flags(tcg_env,
                                       tcg_constant_i64(s->flags.first));
    }
    look_up(s, next_pc(s), actual);
    gen_set_label(right);
    s->flags.guessed = 0;
    if (s->form->floats & FLOATS_AFTER) {
        gen_helper_tinsel_synchronize_floats(tcg_env);
    }
}

/* False, with nothing emitted, if the block must end at this branch. */
static bool exit_sideways(DisasContext *s, Comparison taken)
{
#if TINSEL_HAS_CONTROL_FLOW && defined(CONFIG_TINSEL_TCG)
    const TCGTemp *target = tcgv_i64_temp(s->target);

    if (target->kind == TEMP_CONST && !s->changes_kind &&
        tinsel_links_any_page(&s->base)) {
        tcg_gen_tinsel_exit_if(taken.condition, taken.a, taken.b,
                               word_offset(PC_WORD), wrap_pc(target->val));
        if (++s->side_exits == MAX_SIDE_EXITS) {
            s->base.is_jmp = DISAS_TOO_MANY;
        }
        return true;
    }
#endif
    return false;
}

/* A form that can only jump to the next instruction does so to refetch it. */
static bool refetches(const DisasContext *s)
{
    return s->form->destination &&
           wrap_pc(s->form->destination(s->pc)) == wrap_pc(s->base.pc_next);
}

/*
 * It looks the next block up, since a link may be stale: without the patches
 * for control flow, a block that is invalidated as it runs keeps its links.
 */
static void go_to_fresh_code(DisasContext *s)
{
    store_flags(s);
    look_up(s, next_pc(s), tcg_constant_i64(s->flags.now));
    s->base.is_jmp = DISAS_NORETURN;
}

static void jump(DisasContext *s)
{
    TCGLabel *stay = NULL;

    store_flags(s);
    if (tcgv_i64_temp(s->taken)->kind != TEMP_CONST) {
        const Comparison c = comparison_for(s->taken);

        if (exit_sideways(s, c)) {
            return;
        }
        stay = gen_new_label();
        tcg_gen_brcond_i64(tcg_invert_cond(c.condition), c.a, c.b, stay);
    }
    go_to(s, 0, s->target);
    if (stay) {
        gen_set_label(stay);
        go_to(s, 1, tcg_constant_i64(s->base.pc_next));
    }
    s->base.is_jmp = DISAS_NORETURN;
}

static const TinselFrontend frontend = {
    .scratch = offsetof(TinselCPU, scratch) - offsetof(TinselCPU, env),
    .locate = locate,
    .read_scalar = read_scalar,
    .write_scalar = write_scalar,
    .mode = read_mode,
    .access = prepare_access,
    .raise = raise_exception,
    .jump = note_jump,
    .environment = locate_environment,
    .lend_scalar = lend_scalar,
    .lend_pc = lend_pc,
    .argument = pass_argument,
    .float_log = locate_float_log,
    .hurry = hurry,
    .settle = settle,
};

static void init_disas_context(DisasContextBase *base, CPUState *cs)
{
    DisasContext *s = container_of(base, DisasContext, base);

    s->env = cpu_env(cs);
    s->flags.now = s->flags.stored = base->tb->cs_base;
}

static void tb_start(DisasContextBase *base, CPUState *cs G_GNUC_UNUSED)
{
    DisasContext *s = container_of(base, DisasContext, base);

    note_code(base->pc_first);
    if (base->tb->flags & BLOCK_IS_CAREFUL) {
        tcg_gen_st8_i64(tcg_constant_i64(false), tcg_env,
                        offsetof(CPUArchState, is_careful));
        s->changes_kind = true;
        base->max_insns = 1;
    }
    /* gdb, plugins and tests can see any register at any time. */
    if (tinsel_links_any_page(base) && !s->env->has_still_counters) {
        transients_begin(&s->flags.transients);
    }
}

static void insn_start(DisasContextBase *base, CPUState *cs G_GNUC_UNUSED)
{
    DisasContext *s = container_of(base, DisasContext, base);

    /* A plugin can read and write registers between any two instructions. */
    if (base->plugin_enabled) {
        store_flags(s);
        globals_forget_constants(&s->globals);
    }
    s->flags.first = s->flags.now;
    s->taken = NULL;
    tcg_gen_insn_start(base->pc_next, s->flags.now, 0);
}

/* From an address to the last one, or `most` if that is fewer. */
static unsigned bytes_to_end(vaddr address, unsigned most)
{
    return MIN(wrap_pc(~address), most - 1) + 1;
}

/* Gives the instruction's length, or 0. It reads no page that it need not. */
static unsigned fetch(DisasContext *s)
{
    const unsigned in_page = bytes_to_end(
        s->pc, MIN(description.lengths.longest, -(s->pc | TARGET_PAGE_MASK)));
    const uint8_t *first = s->base.host_addr[0];
    unsigned count = 0, length = 0;
    Fetch fetched;

    fetch_begin(&fetched, s->flags.first);
    if (description.isa->mode_count) {
        note_flags_for_listing(&s->base, s->pc, s->flags.first);
    }
    if (first) {
        memcpy(fetched.bytes, first + (s->pc - s->base.pc_first), in_page);
        length = fetch_decode(&fetched, in_page, &s->insn);
    }
    while (!length && fetch_needs_byte(&fetched, count)) {
        fetched.bytes[count] =
            count < bytes_to_end(s->pc, TINSEL_MAX_BYTES)
                ? translator_ldub(s->env, &s->base, s->pc + count)
                : fetch_wrapped_byte(s->env, wrap_pc(s->pc + count));
        length = fetch_decode(&fetched, ++count, &s->insn);
    }
    if (count > in_page) {
        note_code(wrap_pc(s->pc + in_page));
    }
    s->base.pc_next = s->pc + (length ? length : count);
    return length;
}

/* Where the environment may raise, a trial run finds out whether it does. */
static void try_floats(DisasContext *s)
{
    const int environment = s->form->reports_to;

    if (environment >= 0 && floats_may_trap(environment, s->flags.first)) {
        gen_helper_tinsel_collect_floats(tcg_env);
        globals_forget_constants(&s->globals);
        tinsel_emit_probe(&frontend, s, &s->block, &s->insn);
        gen_helper_tinsel_trap_floats(
            tcg_env, tcg_constant_i32(environment),
            tcg_constant_i32(s->base.pc_next - s->pc));
    }
}

static void translate_insn(DisasContextBase *base, CPUState *cs G_GNUC_UNUSED)
{
    DisasContext *s = container_of(base, DisasContext, base);

    s->pc = base->pc_next;
    if (!fetch(s)) {
        raise_exception(s, EXCP_NO_INSTRUCTION);
        base->is_jmp = DISAS_NORETURN;
        return;
    }
    s->form = &description.forms[s->insn.form - description.isa->forms];
    if (s->form->floats & FLOATS_AFTER &&
        s->insn.form->effects & TINSEL_FLOATS) {
        gen_helper_tinsel_release_floats(tcg_env);
    } else if (s->form->floats & (FLOATS_BEFORE | FLOATS_AFTER)) {
        gen_helper_tinsel_collect_floats(tcg_env);
    }
    prepare_counters(s);
    if (s->form->floats || s->form->traits) {
        globals_forget_constants(&s->globals);
    }
    try_floats(s);
    tinsel_emit(&frontend, s, &s->block, &s->insn);
    join_operations(base->insn_start);
    count_instruction(s);
    finish_floats(s);
    if (refetches(s)) {
        gen_helper_tinsel_discard_changed_code();
    }
    if (s->flags.guessed) {
        leave_if_guess_is_wrong(s);
    }
    if (s->form->floats) {
        globals_forget_constants(&s->globals);
    }
    if (refetches(s)) {
        go_to_fresh_code(s);
    } else if (s->taken) {
        jump(s);
    }
    /* Only a block's first instruction may fault as it is fetched. */
    if (base->is_jmp != DISAS_NORETURN &&
        (s->form->always_raises ||
         bytes_to_end(s->pc, UINT_MAX) <
             base->pc_next - s->pc + description.lengths.longest ||
         !translator_is_same_page(base, base->pc_next +
                                            description.lengths.longest - 1))) {
        base->is_jmp = DISAS_TOO_MANY;
    }
}

static void tb_stop(DisasContextBase *base, CPUState *cs G_GNUC_UNUSED)
{
    DisasContext *s = container_of(base, DisasContext, base);

    if (base->is_jmp != DISAS_NORETURN) {
        store_flags(s);
        go_to(s, 0, tcg_constant_i64(base->pc_next));
    }
    /* QEMU's idea of the block stops at the last address. */
    base->pc_next =
        base->pc_first +
        bytes_to_end(base->pc_first, base->pc_next - base->pc_first);
    if (TARGET_LONG_BITS == 32) {
        tcg_tinsel_note_words(&s->globals.narrow);
    }
}

void translate_code(CPUState *cs, TranslationBlock *tb, int *max_insns,
                    vaddr pc, void *host_pc)
{
    static const TranslatorOps ops = {
        .init_disas_context = init_disas_context,
        .tb_start = tb_start,
        .insn_start = insn_start,
        .translate_insn = translate_insn,
        .tb_stop = tb_stop,
    };
    DisasContext context = { 0 };

    globals_begin(&context.globals, max_insns);
    translator_loop(cs, tb, max_insns, pc, host_pc, &ops, &context.base,
                    TARGET_LONG_BITS == 32 ? TCG_TYPE_I32 : TCG_TYPE_I64);
}
