/*
 * Runs the generated A32 decoder and emitters in QEMU's AArch32 translator, in
 * place of translate-neon.c. That translator recodes T32 words as A32 ones and
 * skips what an IT block excludes.
 */
#include "qemu/osdep.h"
#include "tinsel/arm-common/glue.h"
#include "target/arm/tcg/translate-a32.h"

#if defined(CONFIG_USER_ONLY) && defined(TARGET_AARCH64)

/* This emulator links the AArch32 translator but never enters it. */
static bool translate(G_GNUC_UNUSED DisasContext *s,
                      G_GNUC_UNUSED uint32_t word)
{
    g_assert_not_reached();
}

#else

#include "tinsel/a32/a32.h"

/* The quadword registers that hold D0 to D15. */
#define LOW_QUADWORDS 8

static const TinselArmField control_fields[] = {
    [A32_FILE_RMode] = TINSEL_ARM_FPCR(RMODE_MASK),
    [A32_FILE_FZ] = TINSEL_ARM_FPCR(FZ),
    [A32_FILE_FZ16] = TINSEL_ARM_FPCR(FZ16),
    [A32_FILE_DN] = TINSEL_ARM_FPCR(DN),
    [A32_FILE_AHP] = TINSEL_ARM_FPCR(AHP),
};

static intptr_t locate(void *context, int operand, TinselRegister reg,
                       bool is_write)
{
    if (reg.file == A32_FILE_QC) {
        return offsetof(CPUARMState, vfp.qc);
    }
    g_assert(reg.file == A32_FILE_Q && operand >= 0);
    return tinsel_arm_vector(reg);
}

static void read_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    if (reg.file == A32_FILE_R) {
        tcg_gen_extu_i32_i64(value, load_reg(context, reg.number));
    } else {
        g_assert(reg.file < ARRAY_SIZE(control_fields));
        tinsel_arm_read_field(control_fields[reg.file], value);
    }
}

static void write_scalar(void *context, TinselRegister reg, TCGv_i64 value)
{
    TCGv_i32 word = tcg_temp_new_i32();

    g_assert(reg.file == A32_FILE_R);
    tcg_gen_extrl_i64_i32(word, value);
    store_reg(context, reg.number, word);
}

static intptr_t locate_environment(void *context, int environment)
{
    switch (environment) {
    case A32_ENVIRONMENT_FP:
        return tinsel_arm_float_status(FPST_STD);
    case A32_ENVIRONMENT_FP_HALF:
        return tinsel_arm_float_status(FPST_STD_F16);
    default:
        g_assert_not_reached();
    }
}

/* SCTLR.B, which would change addresses, is older than Advanced SIMD. */
static void prepare_access(void *context, TinselAccess *access)
{
    tinsel_arm_describe_access(context, access);
}

static const TinselFrontend frontend = {
    .scratch = TINSEL_ARM_SCRATCH,
    .locate = locate,
    .read_scalar = read_scalar,
    .write_scalar = write_scalar,
    .access = prepare_access,
    .environment = locate_environment,
};

static uint64_t cpu_features(DisasContext *s)
{
#define FEATURE(name, test)                                                    \
    ((uint64_t)dc_isar_feature(aa32_##test, s) << A32_FEATURE_FEAT_##name)

    return FEATURE(AES, aes) | FEATURE(PMULL, pmull) | FEATURE(SHA1, sha1) |
           FEATURE(SHA256, sha2) | FEATURE(RDM, rdm) | FEATURE(DotProd, dp) |
           FEATURE(I8MM, i8mm) | FEATURE(FP16, fp16_arith) | FEATURE(FHM, fhm) |
           FEATURE(FCMA, vcma) | FEATURE(BF16, bf16) |
           FEATURE(VFPv4, simdfmac) | FEATURE(HalfConvert, fp16_spconv) |
           (uint64_t)arm_dc_feature(s, ARM_FEATURE_V8) << A32_FEATURE_FEAT_V8;
#undef FEATURE
}

static bool names_d16_to_d31(const TinselInsn *insn)
{
    for (unsigned i = 0; i < insn->form->operand_count; i++) {
        const TinselFile *file = insn->form->operands[i].file;

        if (file && file->kind == TINSEL_FILE_VECTOR) {
            const TinselRegisterParts *parts = &file->registers[insn->field[i]];

            if (parts->part[parts->count - 1].number >= LOW_QUADWORDS) {
                return true;
            }
        }
    }
    return false;
}

static bool exists_on_cpu(DisasContext *s, const TinselInsn *insn)
{
    return arm_dc_feature(s, ARM_FEATURE_NEON) &&
           !(insn->form->features & ~cpu_features(s)) &&
           (dc_isar_feature(aa32_simd_r32, s) || !names_d16_to_d31(insn));
}

/* False if the word is not Advanced SIMD on this CPU. */
static bool translate(DisasContext *s, uint32_t word)
{
    TinselInsn insn;

    if (!a32_isa.decode(&insn, word) || !exists_on_cpu(s, &insn)) {
        return false;
    }
    if (neon_access_check(s)) {
        tinsel_emit(&frontend, s, &tinsel_arm_block(s)->runtime, &insn);
    }
    return true;
}

#endif

bool disas_neon_dp(DisasContext *s, uint32_t word)
{
    return (word & 0xfe000000) == 0xf2000000 && translate(s, word);
}

bool disas_neon_ls(DisasContext *s, uint32_t word)
{
    return (word & 0xff100000) == 0xf4000000 && translate(s, word);
}

/* These encodings are the same in T32, so any T32 word may come here. */
bool disas_neon_shared(DisasContext *s, uint32_t word)
{
    return (word & 0xfc000000) == 0xfc000000 && translate(s, word);
}
