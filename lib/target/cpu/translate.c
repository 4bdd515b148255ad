/* The translator: the glue between any description and QEMU's blocks. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "accel/tcg/cpu-loop.h"
#include "exec/translation-block.h"
#include "exec/translator.h"
#include "qemu/log.h"
#include "tcg/tcg-op-common.h"
#include "tinsel/config.h"
#include "tinsel/tinsel.h"
#include "branch.h"

#if TINSEL_TCG_IS_PATCHED
#include "tinsel/tcg/lookup.h"
#else
#define tinsel_links_any_page(block) false
#define tinsel_gen_probe(block, pc, cs_base)
#endif

#define HELPER_H "helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"

/* Further integer registers stay in memory, to leave TCG its temps. */
#define MAX_GLOBALS 128

typedef struct DisasContext {
    DisasContextBase base;
    CPUArchState *env;
    TinselBlock block;
    TinselInsn insn;
    const TargetForm *form;
    vaddr pc;
    bool has_other_flags; /* the next block may need other flags than this */
} DisasContext;

static TCGv_i64 globals[TINSEL_STATE_WORDS];

void helper_tinsel_raise(CPUArchState *env, uint32_t exception, uint32_t bytes)
{
    env->raiser_bytes = bytes;
    env_cpu(env)->exception_index = exception;
    cpu_loop_exit(env_cpu(env));
}

void helper_tinsel_release_floats(CPUArchState *env)
{
    release_floats(env);
}

void helper_tinsel_synchronize_floats(CPUArchState *env)
{
    synchronize_floats(env);
}

static intptr_t word_offset(unsigned word)
{
    return offsetof(CPUArchState, state[word]);
}

static unsigned word_of(TinselRegister reg)
{
    const FileLayout *file = &description.files[reg.file];

    return file->word + reg.number * file->words_each;
}

void translate_init(void)
{
    unsigned count = 0;

    globals[PC_WORD] =
        tcg_global_mem_new_i64(tcg_env, word_offset(PC_WORD), "pc");
    for (unsigned i = 0; i < description.file_count; i++) {
        const TinselFile *file = &description.isa->files[i];
        const char *name = description.files[i].name;

        if (!name || file->kind != TINSEL_FILE_SCALAR) {
            continue;
        }
        for (unsigned n = 0; n < file->count && count++ < MAX_GLOBALS; n++) {
            unsigned word = word_of((TinselRegister){ .file = i, .number = n });

            globals[word] = tcg_global_mem_new_i64(
                tcg_env, word_offset(word), g_strdup_printf("%s%u", name, n));
        }
    }
}

static intptr_t locate(void *context, int operand, TinselRegister reg,
                       bool is_write)
{
    return word_offset(word_of(reg)) + reg.first_byte;
}

static void read_word(unsigned word, TCGv_i64 value)
{
    if (globals[word]) {
        tcg_gen_mov_i64(value, globals[word]);
    } else {
        tcg_gen_ld_i64(value, tcg_env, word_offset(word));
    }
}

static void read_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    const DisasContext *s = context;
    const FileLayout *file = &description.files[reg.file];

    if (file->flag_bit >= 0) {
        /* For `tinsel prove`, which reads the log. */
        qemu_log_mask(CPU_LOG_TB_OP, "tinsel fixed %x\n", reg.file);
        tcg_gen_movi_i64(
            value, extract32(s->base.tb->flags, file->flag_bit, file->bits));
    } else {
        read_word(word_of(reg), value);
    }
}

static void write_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    unsigned word = word_of(reg);
    TCGv_i64 kept = globals[word] ? globals[word] : tcg_temp_new_i64();

    tcg_gen_extract_i64(kept, value, 0, description.files[reg.file].bits);
    if (!globals[word]) {
        tcg_gen_st_i64(kept, tcg_env, word_offset(word));
    }
}

static void prepare_access(void *context, TinselAccess *access)
{
    access->flags = TINSEL_BYTE_ORDER;
    access->mmu_index = MMU_USER_IDX;
}

static void raise_exception(void *context, int exception)
{
    const DisasContext *s = context;

    tcg_gen_movi_i64(globals[PC_WORD], s->pc);
    gen_helper_tinsel_raise(tcg_env, tcg_constant_i32(exception),
                            tcg_constant_i32(s->base.pc_next - s->pc));
}

static void read_pc(void *context, TCGv_i64 value)
{
    tcg_gen_movi_i64(value, ((DisasContext *)context)->pc);
}

static intptr_t locate_environment(void *context, int environment)
{
    return offsetof(CPUArchState, floats[environment]);
}

static void go_to_computed(DisasContext *s, TCGv_i64 destination)
{
    tcg_gen_extract_i64(globals[PC_WORD], destination, 0, TARGET_LONG_BITS);
    if (!s->has_other_flags) {
        tinsel_gen_probe(&s->base, globals[PC_WORD], tcg_constant_i64(0));
    }
    tcg_gen_lookup_and_goto_ptr();
}

static void go_to(DisasContext *s, unsigned exit, uint64_t destination)
{
    destination = extract64(destination, 0, TARGET_LONG_BITS);
    if (!s->has_other_flags && (translator_use_goto_tb(&s->base, destination) ||
                                tinsel_links_any_page(&s->base))) {
        tcg_gen_goto_tb(exit);
        tcg_gen_movi_i64(globals[PC_WORD], destination);
        tcg_gen_exit_tb(s->base.tb, exit);
    } else {
        go_to_computed(s, tcg_constant_i64(destination));
    }
}

/* Most writes of a rounding mode leave it as it was, and the block goes on. */
static void leave_if_flags_changed(DisasContext *s)
{
    TCGv_i64 flags = tcg_temp_new_i64();
    TCGv_i64 value = tcg_temp_new_i64();
    TCGLabel *same = gen_new_label();

    tcg_gen_movi_i64(flags, 0);
    for (unsigned i = 0; i < description.file_count; i++) {
        const FileLayout *file = &description.files[i];

        if (file->flag_bit >= 0) {
            read_word(file->word, value);
            tcg_gen_deposit_i64(flags, flags, value, file->flag_bit,
                                file->bits);
        }
    }
    tcg_gen_brcondi_i64(TCG_COND_EQ, flags, s->base.tb->flags, same);
    gen_helper_tinsel_synchronize_floats(tcg_env);
    tcg_gen_movi_i64(globals[PC_WORD],
                     extract64(s->base.pc_next, 0, TARGET_LONG_BITS));
    tcg_gen_lookup_and_goto_ptr();
    gen_set_label(same);
}

static void jump(void *context, TCGv_i64 taken, TCGv_i64 target)
{
    DisasContext *s = context;
    const TCGTemp *condition = tcgv_i64_temp(taken);
    bool is_certain = condition->kind == TEMP_CONST && condition->val;
    TCGLabel *stay = is_certain ? NULL : gen_new_label();

    if (s->form->floats & (FLOATS_AFTER | FLOATS_FLAGS)) {
        gen_helper_tinsel_synchronize_floats(tcg_env);
    }
    s->has_other_flags = s->form->floats & FLOATS_FLAGS;
    if (stay) {
        branch_if_zero(taken, stay);
    }
    if (s->form->destination) {
        go_to(s, 0, s->form->destination(s->insn.field, s->pc));
    } else {
        go_to_computed(s, target);
    }
    if (stay) {
        gen_set_label(stay);
        go_to(s, 1, s->base.pc_next);
    }
    s->base.is_jmp = DISAS_NORETURN;
}

static const TinselFrontend frontend = {
    .scratch = offsetof(TinselCPU, scratch) - offsetof(TinselCPU, env),
    .locate = locate,
    .read_scalar = read_scalar,
    .write_scalar = write_scalar,
    .access = prepare_access,
    .raise = raise_exception,
    .read_pc = read_pc,
    .jump = jump,
    .environment = locate_environment,
};

static void init_disas_context(DisasContextBase *base, CPUState *cs)
{
    container_of(base, DisasContext, base)->env = cpu_env(cs);
}

static void tb_start(DisasContextBase *base, CPUState *cs)
{
}

static void insn_start(DisasContextBase *base, CPUState *cs)
{
    tcg_gen_insn_start(base->pc_next, 0, 0);
}

/* Notes how far it has read, which is all that a word with no form covers. */
static uint8_t fetch_byte(void *context, unsigned at)
{
    DisasContext *s = context;

    s->base.pc_next = s->pc + at + 1;
    return translator_ldub(s->env, &s->base, s->pc + at);
}

static void translate_insn(DisasContextBase *base, CPUState *cs)
{
    DisasContext *s = container_of(base, DisasContext, base);
    const unsigned longest = 31 - clz32(description.lengths);
    uint64_t word;

    s->pc = base->pc_next;
    if (!decode_next(&s->insn, &word, fetch_byte, s)) {
        raise_exception(s, EXCP_NO_INSTRUCTION);
        base->is_jmp = DISAS_NORETURN;
        return;
    }
    s->form = &description.forms[s->insn.form - description.isa->forms];
    if (s->form->floats & FLOATS_BEFORE && s->form->floats & FLOATS_AFTER) {
        gen_helper_tinsel_release_floats(tcg_env);
    } else if (s->form->floats & FLOATS_BEFORE) {
        gen_helper_tinsel_synchronize_floats(tcg_env);
    }
    tinsel_emit(&frontend, s, &s->block, &s->insn);
    if (base->is_jmp == DISAS_NORETURN) {
        return;
    }
    if (s->form->floats & FLOATS_AFTER) {
        gen_helper_tinsel_synchronize_floats(tcg_env);
    }
    if (s->form->floats & FLOATS_FLAGS) {
        leave_if_flags_changed(s);
    }
    /* Only a block's first instruction may fault as it is fetched. */
    if (s->form->always_raises ||
        !translator_is_same_page(base, base->pc_next + longest - 1)) {
        base->is_jmp = DISAS_TOO_MANY;
    }
}

static void tb_stop(DisasContextBase *base, CPUState *cs)
{
    if (base->is_jmp != DISAS_NORETURN) {
        go_to(container_of(base, DisasContext, base), 0, base->pc_next);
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

    translator_loop(cs, tb, max_insns, pc, host_pc, &ops, &context.base,
                    TARGET_LONG_BITS == 32 ? TCG_TYPE_I32 : TCG_TYPE_I64);
}
