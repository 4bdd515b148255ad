/* An inline probe of the jump cache, and links between pages. */
#ifdef CONFIG_TINSEL_TCG
#include "accel/tcg/tb-jmp-cache.h"
#include "tinsel/tcg/lookup.h"

#define CACHE_ENTRY_BITS 4

QEMU_BUILD_BUG_ON(sizeof_field(CPUJumpCache, array[0]) !=
                  1 << CACHE_ENTRY_BITS);
QEMU_BUILD_BUG_ON(offsetof(TranslationBlock, cflags) !=
                  offsetof(TranslationBlock, flags) + 4);

static bool expects_breakpoints;

void tinsel_expect_breakpoints(void)
{
    expects_breakpoints = true;
}

static bool may_skip_lookup(const DisasContextBase *block)
{
    static int is_wanted = -1; /* user mode translates under a lock */

    if (tcg_use_softmmu) {
        return false;
    }
    if (is_wanted < 0) {
        is_wanted = g_strcmp0(g_getenv("TINSEL_LOOKUP"), "0") != 0;
    }
    /* Stepping and logging show in a block's cflags, or in the log mask. */
    return is_wanted && !expects_breakpoints && !block->plugin_enabled &&
           tb_cflags(block->tb) == tcg_ctx->cpu->tcg_cflags &&
           !qemu_loglevel_mask(CPU_LOG_TB_CPU | CPU_LOG_EXEC);
}

/*
 * This is safe in user mode: QEMU undoes the links to a page's blocks when the
 * page is unmapped or stops being executable.
 */
bool tinsel_links_any_page(const DisasContextBase *block)
{
    return may_skip_lookup(block);
}

static const uint8_t probe_inputs[] = { TCG_REG_RDI, TCG_REG_RSI };

static void miss_unless_equal(TCGContext *s, TCGReg value, TCGReg base,
                              intptr_t offset, TCGLabel *miss)
{
    tcg_out_modrm_offset(s, OPC_CMP_GvEv + P_REXW, value, base, offset);
    tcg_out_jxx(s, JCC_JNE, miss, true);
}

static void emit_probe(TCGContext *s, TCGOp *op)
{
    const TCGReg pc = probe_inputs[0], cs_base = probe_inputs[1];
    const TCGReg found = TCG_REG_RAX, flags = TCG_REG_RCX;
    TCGLabel *miss = gen_new_label();

    tinsel_clear_upper_halves(s);
    prepare_registers(s, op, probe_inputs,
                      register_bit(found) | register_bit(flags));
    sync_globals(s, s->reserved_regs);

    /* The entry that tb_jmp_cache_hash_func() picks. */
    tcg_out_mov(s, TCG_TYPE_I32, found, pc);
    tcg_out_shifti(s, SHIFT_SHR, found, TB_JMP_CACHE_BITS);
    tgen_arithr(s, ARITH_XOR, found, pc);
    tgen_arithi(s, ARITH_AND, found, TB_JMP_CACHE_SIZE - 1, false);
    tcg_out_shifti(s, SHIFT_SHL, found, CACHE_ENTRY_BITS);
    tcg_out_modrm_offset(s, OPC_ADD_GvEv + P_REXW, found, TCG_AREG0,
                         CPU_FROM_ENV(tb_jmp_cache));

    miss_unless_equal(s, pc, found, offsetof(CPUJumpCache, array[0].pc), miss);
    tcg_out_ld(s, TCG_TYPE_PTR, found, found,
               offsetof(CPUJumpCache, array[0].tb));
    tcg_out_jxx(s, tcg_out_cmp(s, TCG_COND_EQ, found, 0, true, P_REXW), miss,
                true);
    miss_unless_equal(s, cs_base, found, offsetof(TranslationBlock, cs_base),
                      miss);
    tcg_out_movi(s, TCG_TYPE_I64, flags,
                 deposit64(s->gen_tb->flags, 32, 32, tb_cflags(s->gen_tb)));
    miss_unless_equal(s, flags, found, offsetof(TranslationBlock, flags), miss);
    tcg_out_modrm_offset(s, OPC_GRP5, EXT5_JMPN_Ev, found,
                         offsetof(TranslationBlock, tc.ptr));
    tcg_out_label(s, miss);
}

void tinsel_gen_probe(const DisasContextBase *block, TCGv_i64 pc,
                      TCGv_i64 cs_base)
{
    if (may_skip_lookup(block)) {
        NativeOp *self = tcg_malloc(sizeof(*self));

        *self = (NativeOp){ .effect = NATIVE_LEAVES,
                            .input_registers = probe_inputs,
                            .emit = emit_probe };
        gen_native(self, "native_probe", NULL, 0,
                   (TCGTemp *[]){ tcgv_i64_temp(pc), tcgv_i64_temp(cs_base) },
                   2);
    }
}
#endif
