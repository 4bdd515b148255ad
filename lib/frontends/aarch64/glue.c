/* Runs the generated A64 decoder and emitters in QEMU's AArch64 translator. */
#include "qemu/osdep.h"
#include "tinsel/arm-common/glue.h"
#include "target/arm/tcg/translate-a64.h"
#include "tinsel/aarch64/glue-hooks.h"
#include "tinsel/a64/a64.h"
#include "tinsel/native.h"

#define INSN_BYTES 4
#define VECTOR_BYTES 16
#define SP_NUMBER 31

#define FPMR_FIELD(name)                                                       \
    { offsetof(CPUARMState, vfp.fpmr), R_FPMR_##name##_MASK }

static const TinselArmField control_fields[] = {
    [A64_FILE_RMode] = TINSEL_ARM_FPCR(RMODE_MASK),
    [A64_FILE_FZ] = TINSEL_ARM_FPCR(FZ),
    [A64_FILE_FZ16] = TINSEL_ARM_FPCR(FZ16),
    [A64_FILE_DN] = TINSEL_ARM_FPCR(DN),
    [A64_FILE_AHP] = TINSEL_ARM_FPCR(AHP),
    [A64_FILE_FIZ] = TINSEL_ARM_FPCR(FIZ),
    [A64_FILE_EBF] = TINSEL_ARM_FPCR(EBF),
    [A64_FILE_F8S1] = FPMR_FIELD(F8S1),
    [A64_FILE_F8S2] = FPMR_FIELD(F8S2),
    [A64_FILE_F8D] = FPMR_FIELD(F8D),
    [A64_FILE_OSM] = FPMR_FIELD(OSM),
    [A64_FILE_OSC] = FPMR_FIELD(OSC),
    [A64_FILE_LSCALE] = FPMR_FIELD(LSCALE),
    [A64_FILE_NSCALE] = FPMR_FIELD(NSCALE),
    [A64_FILE_LSCALE2] = FPMR_FIELD(LSCALE2),
};

static intptr_t locate(void *context, int operand, TinselRegister reg,
                       G_GNUC_UNUSED bool is_write)
{
    assert_fp_access_checked(context);
    if (reg.file == A64_FILE_QC) {
        return offsetof(CPUARMState, vfp.qc);
    }
    g_assert(reg.file == A64_FILE_V && operand >= 0);
    return tinsel_arm_vector(reg);
}

#if defined(CONFIG_TINSEL_TCG) && defined(CONFIG_USER_ONLY)
/*
 * High parts are mostly zero already, which one test can tell for a run of
 * instructions that nothing can interrupt. A plugin can, and can set them too.
 */
static bool clear_lazily(DisasContext *s, unsigned number, unsigned bytes)
{
    TinselArmBlock *block = tinsel_arm_block(s);

    if (block->has_sve_or_sme || s->base.plugin_enabled ||
        !tinsel_host_is_native()) {
        return false;
    }
    if (!block->open_clear) {
        block->open_clear =
            tcg_gen_tinsel_clear_dirty(vec_full_reg_offset(s, 0) + VECTOR_BYTES,
                                       sizeof(ARMVectorReg), bytes);
    }
    *block->open_clear |= BIT(number);
    return true;
}
#define mark_high_parts_dirty tcg_gen_tinsel_mark_dirty
#else
#define clear_lazily(s, number, bytes) false
#define mark_high_parts_dirty()
#endif

/* Writing Vn zeroes the rest of the SVE register Zn. */
static void clear_high_part(void *context, TinselRegister reg)
{
    DisasContext *s = context;
    TinselArmBlock *block = tinsel_arm_block(s);
    int bytes = vec_full_reg_size(s) - VECTOR_BYTES;

    if (bytes && !(block->cleared_high_parts & BIT(reg.number))) {
        block->cleared_high_parts |= BIT(reg.number);
        if (!clear_lazily(s, reg.number, bytes)) {
            tinsel_emit_clear(vec_full_reg_offset(s, reg.number) + VECTOR_BYTES,
                              bytes);
        }
    }
}

static bool is_general(TinselRegister reg)
{
    return reg.file == A64_FILE_G || reg.file == A64_FILE_SP;
}

static TCGv_i64 general(DisasContext *s, TinselRegister reg)
{
    g_assert(is_general(reg));
    return cpu_reg_sp(s, reg.file == A64_FILE_SP ? SP_NUMBER : reg.number);
}

static void read_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    if (is_general(reg)) {
        tcg_gen_mov_i64(value, general(context, reg));
    } else {
        g_assert(reg.file < ARRAY_SIZE(control_fields));
        tinsel_arm_read_field(control_fields[reg.file], value);
    }
}

static void write_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    tcg_gen_mov_i64(general(context, reg), value);
}

static int64_t read_mode(void *context, int mode)
{
    DisasContext *s = context;

    switch (mode) {
    case A64_MODE_AH:
        return s->fpcr_ah;
    case A64_MODE_NEP:
        return s->fpcr_nep;
    case A64_MODE_RPRES:
        return s->fpcr_ah && dc_isar_feature(aa64_rpres, s);
    default:
        g_assert_not_reached();
    }
}

static intptr_t locate_environment(void *context, int environment)
{
    switch (environment) {
    case A64_ENVIRONMENT_FP:
        return tinsel_arm_float_status(FPST_A64);
    case A64_ENVIRONMENT_FP_HALF:
        return tinsel_arm_float_status(FPST_A64_F16);
    case A64_ENVIRONMENT_FP_ESTIMATE:
        return tinsel_arm_float_status(select_ah_fpst(context, MO_32));
    case A64_ENVIRONMENT_FP_ESTIMATE_HALF:
        return tinsel_arm_float_status(select_ah_fpst(context, MO_16));
    default:
        g_assert_not_reached();
    }
}

static void prepare_access(void *context, TinselAccess *access)
{
    DisasContext *s = context;
    MemOp element = tinsel_arm_describe_access(s, access);

    /* This also removes the tag. */
    access->address = gen_mte_checkN(s, access->address, access->is_store,
                                     tinsel_arm_block(s)->checks_tags,
                                     access->bytes, element);
}

static void perform_check(void *context, int check, int64_t applies)
{
    switch (check) {
    case A64_CHECK_stack_alignment:
        if (applies) {
            tinsel_a64_check_sp_alignment(context);
        }
        break;
    case A64_CHECK_memory_tag:
        tinsel_arm_block(context)->checks_tags = applies;
        break;
    default:
        g_assert_not_reached();
    }
}

/* Every exception of a description is Undefined Instruction. */
static void raise_undefined(void *context, G_GNUC_UNUSED int exception)
{
    DisasContext *s = context;
    DisasJumpType is_jmp = s->base.is_jmp;
    vaddr pc_save = s->pc_save;

    unallocated_encoding(s);
    /* Translation goes on along the path that did not raise. */
    s->base.is_jmp = is_jmp;
    s->pc_save = pc_save;
}

static void read_pc(void *context, TCGv_i64 value)
{
    tinsel_a64_read_pc(context, value, 0);
}

static void jump(void *context, TCGv_i64 taken, TCGv_i64 target)
{
    DisasContext *s = context;
    TCGv_i64 next = tcg_temp_new_i64();

    tinsel_a64_read_pc(s, next, INSN_BYTES);
    tcg_gen_movcond_i64(TCG_COND_NE, next, taken, tcg_constant_i64(0), target,
                        next);
    tinsel_a64_set_pc(s, next);
    s->base.is_jmp = DISAS_JUMP;
}

static const TinselFrontend frontend = {
    .scratch = TINSEL_ARM_SCRATCH,
    .locate = locate,
    .written = clear_high_part,
    .read_scalar = read_scalar,
    .write_scalar = write_scalar,
    .mode = read_mode,
    .access = prepare_access,
    .check = perform_check,
    .raise = raise_undefined,
    .read_pc = read_pc,
    .jump = jump,
    .environment = locate_environment,
};

static uint64_t cpu_features(DisasContext *s)
{
#define FEATURE(name, test)                                                    \
    ((uint64_t)dc_isar_feature(aa64_##test, s) << A64_FEATURE_FEAT_##name)

    return FEATURE(AES, aes) | FEATURE(PMULL, pmull) | FEATURE(SHA1, sha1) |
           FEATURE(SHA256, sha256) | FEATURE(SHA512, sha512) |
           FEATURE(SHA3, sha3) | FEATURE(SM3, sm3) | FEATURE(SM4, sm4) |
           FEATURE(RDM, rdm) | FEATURE(DotProd, dp) | FEATURE(I8MM, i8mm) |
           FEATURE(LUT, lut) | FEATURE(FP16, fp16) | FEATURE(FHM, fhm) |
           FEATURE(FCMA, fcma) | FEATURE(BF16, bf16) | FEATURE(FRINTTS, frint) |
           FEATURE(FAMINMAX, faminmax) | FEATURE(FP8, f8cvt) |
           FEATURE(FP8FMA, f8fma) | FEATURE(FP8DOT2, f8dp2) |
           FEATURE(FP8DOT4, f8dp4) | FEATURE(F8F16MM, f8mm4) |
           FEATURE(F8F32MM, f8mm8);
#undef FEATURE
}

static bool is_advanced_simd(uint32_t word)
{
    bool is_vector = (word & 0x1e000000) == 0x0e000000;
    bool is_scalar = (word & 0x5e000000) == 0x5e000000;
    bool is_load_or_store = (word & 0x0e000000) == 0x0c000000;
    /* FEAT_MOPS put some of its copies and fills among those. */
    bool is_memory_operation = (word & 0x3f200c00) == 0x1d000400;

    return is_vector || is_scalar || (is_load_or_store && !is_memory_operation);
}

static bool is_sve_or_sme(uint32_t word)
{
    return (word & 0x1a000000) == 0;
}

/* Every instruction that depends on FPMR takes a format from it. */
static bool reads_fpmr(const TinselForm *form)
{
    const TinselFile *files = a64_isa.files;

    for (unsigned i = 0; i < form->operand_count; i++) {
        const TinselFile *file = form->operands[i].file;

        if (file == &files[A64_FILE_F8S1] || file == &files[A64_FILE_F8S2] ||
            file == &files[A64_FILE_F8D]) {
            return true;
        }
    }
    return false;
}

/* SCVTF, UCVTF, or FCVT to an integer, given that some form matches. */
static bool is_scalar_integer_conversion(uint32_t word)
{
    bool has_two_registers =
        (word & 0xdf3e0c00) == 0x5e200800 || (word & 0xdf7e0c00) == 0x5e780800;
    bool is_fixed_point = (word & 0xdf80e400) == 0x5f00e400;
    unsigned opcode = extract32(word, 12, 5);

    return is_fixed_point ||
           (has_two_registers && opcode >= 0x1a && opcode <= 0x1d);
}

/* False if the instruction traps. */
static bool check_simd_access(DisasContext *s, const TinselForm *form)
{
    /* FEAT_FPRCVT adds these to what is legal in streaming mode. */
    if (s->is_nonstreaming && dc_isar_feature(aa64_fprcvt, s) &&
        is_scalar_integer_conversion(s->insn)) {
        s->is_nonstreaming = false;
    }
    return (!reads_fpmr(form) || fpmr_access_check(s)) &&
           tinsel_a64_fp_access_check(s);
}

bool tinsel_disas_a64(DisasContext *s, uint32_t word)
{
    TinselArmBlock *block = tinsel_arm_block(s);
    bool is_simd = is_advanced_simd(word);
    TinselInsn insn;

    /* Nothing else sets a high part, and a new vector length ends the block. */
    if (is_sve_or_sme(word)) {
        if (!block->has_sve_or_sme) {
            mark_high_parts_dirty();
        }
        block->has_sve_or_sme = true;
        block->cleared_high_parts = 0;
    }
    if (!a64_isa.decode(&insn, word) ||
        (insn.form->features & ~cpu_features(s))) {
        if (is_simd) {
            unallocated_encoding(s);
        }
        return is_simd;
    }
    if (!is_simd || check_simd_access(s, insn.form)) {
        if (s->pc_curr != block->open_until ||
            insn.form->effects &
                (TINSEL_LOADS | TINSEL_STORES | TINSEL_RAISES)) {
            block->open_clear = NULL;
        }
        block->open_until = s->pc_curr + INSN_BYTES;
        block->checks_tags = false;
        tinsel_emit(&frontend, s, &block->runtime, &insn);
    }
    return true;
}
