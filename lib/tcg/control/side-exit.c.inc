/*
 * A side exit is one conditional jump, which QEMU patches as it does a goto_tb.
 * QEMU records a link in the TranslationBlock that it starts from, which has
 * room for only two. So each exit gets a TranslationBlock of its own, with no
 * code. That lies in the code buffer, so that it lasts as long as the jump.
 */
#ifdef CONFIG_TINSEL_TCG
#include "tinsel/tcg/lookup.h"

#define JCC_LONG_BYTES 6
#define ATOMIC_BYTES 8

typedef struct ExitOp {
    NativeOp native;
    TCGCond condition;
    bool compares_words; /* only the low halves, as words.c.inc may decide */
    intptr_t pc_offset;
    uint64_t pc;
    tcg_insn_unit *field;
} ExitOp;

static void emit_unlinked_exit(TCGContext *s, const SlowPath *path)
{
    const ExitOp *self = path->owner;
    TranslationBlock *link =
        QEMU_ALIGN_PTR_UP((TranslationBlock *)s->code_ptr, sizeof(void *));

    s->code_ptr = (tcg_insn_unit *)(link + 1);
    if (s->code_ptr - self->field >= TB_JMP_OFFSET_INVALID) {
        tcg_raise_tb_overflow(s);
    }
    *link = (TranslationBlock){
        .tc.ptr = tcg_splitwx_to_rx(self->field),
        .jmp_reset_offset = { s->code_ptr - self->field },
    };
    tcg_patch32(self->field, s->code_ptr - self->field - 4);
    tcg_out_movi(s, TCG_TYPE_I64, TCG_REG_RAX, (int64_t)self->pc);
    tcg_out_st(s, TCG_TYPE_I64, TCG_REG_RAX, TCG_AREG0, self->pc_offset);
    tcg_out_exit_tb(s, (uintptr_t)tcg_splitwx_to_rx(link));
}

static int emit_comparison(TCGContext *s, const ExitOp *self, const TCGTemp *a,
                           const TCGTemp *b)
{
    const bool is_immediate = b->val_type == TEMP_VAL_CONST;

    return tcg_out_cmp(s, self->condition, a->reg,
                       is_immediate ? (TCGArg)b->val : b->reg, is_immediate,
                       self->compares_words ? 0 : P_REXW);
}

static void emit_exit(TCGContext *s, TCGOp *op)
{
    ExitOp *self = (ExitOp *)native_op_of(op);
    TCGTemp *a = input_of(op, 0), *b = input_of(op, 1);

    tinsel_clear_upper_halves(s);
    temp_load(s, a, ALL_GENERAL_REGS, s->reserved_regs, 0);
    if (b->val_type != TEMP_VAL_CONST || b->val != (int32_t)b->val) {
        temp_load(s, b, ALL_GENERAL_REGS,
                  s->reserved_regs | register_bit(a->reg), 0);
    }
    sync_globals(s, s->reserved_regs);

    tcg_insn_unit *const start = s->code_ptr;
    const int jump = emit_comparison(s, self, a, b);
    const int excess = (uintptr_t)(s->code_ptr + JCC_LONG_BYTES) % ATOMIC_BYTES;

    /* Other threads must see the field change at once. The host fuses the
       comparison with the jump, so padding goes before both. */
    if (excess > 0 && excess < 4) {
        s->code_ptr = start;
        tcg_out_nopn(s, 4 - excess);
        emit_comparison(s, self, a, b);
    }
    tcg_out_opc(s, OPC_JCC_long + jump, 0, 0, 0);
    self->field = s->code_ptr;
    tcg_out32(s, 0);
    add_slow_path(s, NULL,
                  (SlowPath){ .emit = emit_unlinked_exit, .owner = self });
    release_dead_inputs(s, op);
}

void tcg_gen_tinsel_exit_if(TCGCond condition, TCGv_i64 a, TCGv_i64 b,
                            intptr_t pc_offset, uint64_t pc)
{
    ExitOp *self = tcg_malloc(sizeof(*self));

    *self = (ExitOp){ .native = { .effect = NATIVE_LEAVES, .emit = emit_exit },
                      .condition = condition,
                      .pc_offset = pc_offset,
                      .pc = pc };
    gen_native(&self->native, "native_exit", NULL, 0,
               (TCGTemp *[]){ tcgv_i64_temp(a), tcgv_i64_temp(b) }, 2);
}
#endif
