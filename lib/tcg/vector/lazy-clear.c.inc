/*
 * Clears parts of registers, unless they are known to be zero already. A
 * register is dirty if its part may not be zero. In user mode a thread is one
 * CPU, so the set of dirty registers is thread-local.
 */

#define PREFIX_FS 0x64

typedef struct LazyClear {
    NativeOp native;
    intptr_t first;
    unsigned stride, bytes;
    uint32_t registers;
} LazyClear;

/* Its offset from the thread pointer is the same in every thread. */
static __thread uint32_t dirty_registers
    __attribute__((tls_model("initial-exec")));

void tinsel_mark_dirty(void)
{
    dirty_registers = UINT32_MAX;
}

/* An instruction on dirty_registers with a 32-bit immediate. */
static void emit_on_dirty(TCGContext *s, int opcode, int extension,
                          uint32_t immediate)
{
    const uint8_t sib_follows = 4, sib_absolute = 0x25;
    uintptr_t thread;

    asm("movq %%fs:0, %0" : "=r"(thread));
    tcg_out8(s, PREFIX_FS);
    tcg_out8(s, opcode);
    tcg_out8(s, extension << 3 | sib_follows);
    tcg_out8(s, sib_absolute);
    tcg_out32(s, (uintptr_t)&dirty_registers - thread);
    tcg_out32(s, immediate);
}

static void emit_mark(TCGContext *s, TCGOp *op G_GNUC_UNUSED)
{
    emit_on_dirty(s, OPC_MOVL_EvIz, 0, UINT32_MAX);
}

void tcg_gen_tinsel_mark_dirty(void)
{
    NativeOp *self = tcg_malloc(sizeof(*self));

    *self = (NativeOp){ .effect = NATIVE_KEPT, .emit = emit_mark };
    gen_native(self, "native_mark_dirty", NULL, 0, NULL, 0);
}

static void emit_clearing(TCGContext *s, const SlowPath *path)
{
    const LazyClear *self = path->owner;

    tcg_out_dupi_vec(s, TCG_TYPE_V256, MO_64, TCG_TMP_VEC, 0);
    for (uint32_t set = self->registers; set; set &= set - 1) {
        const intptr_t start = self->first + ctz32(set) * self->stride;

        if ((void *)s->code_ptr > s->code_gen_highwater) {
            return; /* TCG starts again in another region */
        }
        for (unsigned at = 0; at < self->bytes; at += 32) {
            tcg_out_st(s, self->bytes - at < 32 ? TCG_TYPE_V128 : TCG_TYPE_V256,
                       TCG_TMP_VEC, TCG_AREG0, start + at);
        }
    }
    emit_on_dirty(s, OPC_ARITH_EvIz, ARITH_AND, ~self->registers);
}

static void emit_lazy_clear(TCGContext *s, TCGOp *op)
{
    const LazyClear *self = native_op_of(op);

    emit_on_dirty(s, OPC_GRP3_Ev, EXT3_TESTi, self->registers);
    add_slow_path(s, emit_branch_if_not_zero(s),
                  (SlowPath){ .emit = emit_clearing, .owner = self });
}

uint32_t *tcg_gen_tinsel_clear_dirty(intptr_t first, unsigned stride,
                                     unsigned bytes)
{
    LazyClear *self = tcg_malloc(sizeof(*self));

    *self = (LazyClear){
        .native = { .effect = NATIVE_KEPT, .emit = emit_lazy_clear },
        .first = first,
        .stride = stride,
        .bytes = bytes,
    };
    gen_native(&self->native, "native_clear_dirty", NULL, 0, NULL, 0);
    return &self->registers;
}
