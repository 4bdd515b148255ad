/* Code copied into the block, whose exits call a function in its place. */

#define SLOT_BYTES 16  /* of an operand, in the CPU state */
#define SAVED_BYTES 32 /* of a register, on the stack */

typedef struct GuardedOp {
    InlineOp inlined;
    TinselGuard guard;
    TCGRegSet saved; /* what the call would destroy */
} GuardedOp;

static void move_register(TCGContext *s, TCGReg reg, TCGReg base,
                          intptr_t offset, unsigned vector_bytes, bool is_load)
{
    if (reg >= TCG_REG_XMM0) {
        tcg_out_vex_modrm_offset(s, move_opcode(vector_bytes, is_load, false),
                                 reg, 0, base, offset);
    } else {
        (is_load ? tcg_out_ld : tcg_out_st)(s, TCG_TYPE_I64, reg, base, offset);
    }
}

static void move_saved(TCGContext *s, const SlowPath *path, bool is_load)
{
    const GuardedOp *self = path->owner;
    intptr_t at = 0;

    for (TCGRegSet set = self->saved; set; set &= set - 1, at += SAVED_BYTES) {
        move_register(s, tcg_regset_first(set), TCG_REG_CALL_STACK, at,
                      path->keeps_upper_halves ? 32 : 16, is_load);
    }
}

static void emit_refusal(TCGContext *s, const SlowPath *path)
{
    const GuardedOp *self = path->owner;
    const TinselGuard *guard = &self->guard;
    const TCGReg *names = self->inlined.names;
    const int frame = SAVED_BYTES * ctpop32(self->saved);

    tcg_out_label(s, self->inlined.exit);
    tcg_out_addi(s, TCG_REG_CALL_STACK, -frame);
    move_saved(s, path, false);
    for (int i = 1; i < guard->code->input_count; i++) {
        move_register(s, names[guard->code->inputs[i]], TCG_AREG0,
                      guard->slots + i * SLOT_BYTES, SLOT_BYTES, false);
    }
    if (path->keeps_upper_halves) {
        emit_vzeroupper(s);
    }
    tcg_out_mov(s, TCG_TYPE_PTR, tcg_target_call_iarg_regs[0], TCG_AREG0);
    for (int i = 0; i < TINSEL_SLOW_ARGUMENTS; i++) {
        tcg_out_movi(s, TCG_TYPE_I64, tcg_target_call_iarg_regs[1 + i],
                     (int64_t)guard->arguments[i]);
    }
    tcg_out_branch(s, 1, (const tcg_insn_unit *)guard->slow_path);
    for (int i = 0; i < guard->code->output_count; i++) {
        move_register(s, names[guard->code->outputs[i]], TCG_AREG0,
                      guard->slots, SLOT_BYTES, true);
    }
    move_saved(s, path, true);
    tcg_out_addi(s, TCG_REG_CALL_STACK, frame);
}

static void emit_guarded(TCGContext *s, TCGOp *op)
{
    GuardedOp *self = (GuardedOp *)native_op_of(op);

    self->inlined.exit = gen_new_label();
    copy_fragment(s, op);
    for (unsigned reg = 0; reg < TCG_TARGET_NB_REGS; reg++) {
        self->saved |= s->reg_to_temp[reg] ? register_bit(reg) : 0;
    }
    self->saved &= tcg_target_call_clobber_regs;
    if (!QSIMPLEQ_EMPTY(&self->inlined.exit->relocs)) {
        add_slow_path(s, NULL,
                      (SlowPath){ .emit = emit_refusal, .owner = self });
    }
    define_outputs(s, op);
}

/* Set for a block that has such an operation on words. */
static __thread bool has_float_words;

void tcg_gen_tinsel_guarded(const TinselGuard *guard, TCGTemp *const *outputs,
                            TCGTemp *const *inputs)
{
    GuardedOp *self = tcg_malloc(sizeof(*self));

    *self = (GuardedOp){
        .inlined = { .native = { .effect = NATIVE_KEPT,
                                 .input_registers = guard->code->inputs,
                                 .emit = emit_guarded },
                     .code = guard->code },
        .guard = *guard,
    };
    gen_native(&self->inlined.native, "native_guarded", outputs,
               guard->code->output_count, inputs, guard->code->input_count);
    has_float_words |= guard->code->output_count == 2;
}
