/* Code copied into the block, with its operands in stated registers. */

typedef struct InlineOp {
    NativeOp native;
    const TinselInline *code;
    TinselSlowPath *slow_path;
    uint64_t argument;
} InlineOp;

/* Moves what `reg` holds to a free register not in `taken`, or spills it. */
static void vacate(TCGContext *s, TCGReg reg, TCGRegSet taken)
{
    TCGTemp *ts = s->reg_to_temp[reg];

    if (!ts) {
        return;
    }
    for (size_t i = 0; i < ARRAY_SIZE(tcg_target_reg_alloc_order); i++) {
        const TCGReg to = tcg_target_reg_alloc_order[i];

        if (tcg_target_available_regs[ts->type] & ~taken & register_bit(to) &&
            !s->reg_to_temp[to]) {
            tcg_out_mov(s, ts->type, to, reg);
            set_temp_val_reg(s, ts, to);
            return;
        }
    }
    tcg_reg_free(s, reg, taken);
}

static bool dies_in(const TCGOp *op, unsigned input)
{
    return op->life & DEAD_ARG << (TCGOP_CALLO(op) + input);
}

/* Brings an input to `reg`, which is free or holds it already. */
static void place_input(TCGContext *s, const TCGOp *op, unsigned i, TCGReg reg,
                        TCGRegSet placed)
{
    TCGTemp *ts = input_of(op, i);

    if (ts->val_type != TEMP_VAL_REG) {
        temp_load(s, ts, register_bit(reg), s->reserved_regs, 0);
        return;
    }
    tcg_out_mov(s, ts->type, reg, ts->reg);
    if (dies_in(op, i) && ts->kind != TEMP_FIXED &&
        !(placed & register_bit(ts->reg))) {
        /* Another input may be waiting for its old register. */
        set_temp_val_reg(s, ts, reg);
    }
}

/* Leaves the inputs in `registers`, and nothing live in `clobbers`. */
static void prepare_registers(TCGContext *s, const TCGOp *op,
                              const uint8_t *registers, TCGRegSet clobbers)
{
    const unsigned count = TCGOP_CALLI(op);
    TCGRegSet wanted = 0, placed = 0;

    for (unsigned i = 0; i < count; i++) {
        wanted |= register_bit(registers[i]);
    }
    clobbers &= ~register_bit(TCG_TMP_VEC);
    g_assert(!((wanted | clobbers) & s->reserved_regs));

    const TCGRegSet taken = wanted | clobbers | s->reserved_regs;

    while (placed != wanted) {
        const TCGRegSet before = placed;

        for (unsigned i = 0; i < count; i++) {
            const TCGReg reg = registers[i];
            const TCGTemp *holder = s->reg_to_temp[reg];

            if (!(placed & register_bit(reg)) &&
                (!holder || holder == input_of(op, i))) {
                place_input(s, op, i, reg, placed);
                placed |= register_bit(reg);
            }
        }
        if (placed == before) {
            vacate(s, tcg_regset_first(wanted & ~placed), taken);
        }
    }
    release_dead_inputs(s, op);
    for (; clobbers; clobbers &= clobbers - 1) {
        vacate(s, tcg_regset_first(clobbers), taken);
    }
}

static void copy_code(TCGContext *s, const TinselInline *code)
{
    tcg_insn_unit *const start = s->code_ptr;

    if ((void *)(start + code->code_bytes) > s->code_gen_highwater) {
        /* TCG sees this, and starts again in another region. */
        s->code_ptr = (tcg_insn_unit *)s->code_gen_highwater + 1;
        return;
    }
    memcpy(start, code->code, code->code_bytes);
    s->code_ptr += code->code_bytes;
    for (unsigned i = 0; i < code->relocation_count; i++) {
        const TinselRelocation *field = &code->relocations[i];
        TCGLabelPoolData *constant = new_pool_alloc(
            s, field->bytes / 8, R_386_PC32, start + field->at, field->addend);

        memcpy(constant->data, code->code + field->constant, field->bytes);
        new_pool_insert(s, constant);
    }
}

static void emit_inline(TCGContext *s, TCGOp *op)
{
    const InlineOp *self = native_op_of(op);
    const TinselInline *code = self->code;

    prepare_registers(s, op, code->inputs, code->clobbers);
    copy_code(s, code);
    uses_upper_halves |= code->is_256;
    if (self->slow_path) {
        add_slow_call(s, emit_branch_if_not_zero(s), self->slow_path,
                      self->argument);
    }
    for (unsigned i = 0; i < code->output_count; i++) {
        define_output(s, op, i, code->outputs[i]);
    }
}

void tcg_gen_tinsel_guarded(const TinselInline *code, TCGTemp *const *outputs,
                            TCGTemp *const *inputs, TinselSlowPath *slow_path,
                            uint64_t argument)
{
    InlineOp *self = tcg_malloc(sizeof(*self));

    *self = (InlineOp){
        .native = { .effect = slow_path ? NATIVE_KEPT : NATIVE_PURE,
                    .input_registers = code->inputs,
                    .emit = emit_inline },
        .code = code,
        .slow_path = slow_path,
        .argument = argument,
    };
    gen_native(&self->native, slow_path ? "native_guarded" : "native_inline",
               outputs, code->output_count, inputs, code->input_count);
}

void tcg_gen_tinsel_inline(const TinselInline *code, TCGTemp *const *outputs,
                           TCGTemp *const *inputs)
{
    tcg_gen_tinsel_guarded(code, outputs, inputs, NULL, 0);
}
