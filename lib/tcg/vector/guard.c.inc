/* Code copied into the block, whose exits call a function in its place. */

#define SLOT_BYTES 16 /* of an operand, in the CPU state */

typedef struct GuardedOp {
    InlineOp inlined;
    TinselGuard guard;
} GuardedOp;

static void emit_refusal(TCGContext *s, const SlowPath *path)
{
    const GuardedOp *self = path->owner;
    const TinselGuard *guard = &self->guard;
    const TCGReg *names = self->inlined.names;

    tcg_out_label(s, self->inlined.exit);

    move_saved(s, path, false);
    for (int i = 1; i < guard->code->input_count; i++) {
        move_register(s, names[guard->code->inputs[i]], TCG_AREG0,
                      guard->slots + i * SLOT_BYTES, SLOT_BYTES, false);
    }
    call_slowly(s, path, guard->slow_path, guard->arguments, 1,
                TINSEL_SLOW_ARGUMENTS);
    for (int i = 0; i < guard->code->output_count; i++) {
        move_register(s, names[guard->code->outputs[i]], TCG_AREG0,
                      guard->slots, SLOT_BYTES, true);
    }
    move_saved(s, path, true);
}

static void emit_guarded(TCGContext *s, TCGOp *op)
{
    GuardedOp *self = (GuardedOp *)native_op_of(op);

    self->inlined.exit = gen_new_label();
    copy_fragment(s, op);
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
