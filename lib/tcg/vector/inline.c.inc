/*
 * Code copied into the block. It gets the general registers that it names, and
 * has its vector registers renamed to wherever TCG has its operands or room.
 */

#define VEX2 0xc5
#define VEX3 0xc4
#define VEX3_AS_VEX2 0x61 /* the bits of its second byte that VEX2 implies */

typedef struct InlineOp {
    NativeOp native;
    const TinselInline *code;
    /* Known once it is emitted. */
    TCGReg names[TCG_TARGET_NB_REGS];
    TCGLabel *exit;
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

/* Places the inputs whose registers are among `fixed`, and takes those. */
static void place_inputs(TCGContext *s, const TCGOp *op,
                         const uint8_t *registers, TCGRegSet fixed,
                         TCGRegSet *taken)
{
    TCGRegSet wanted = 0, placed = 0;

    for (unsigned i = 0; i < TCGOP_CALLI(op); i++) {
        wanted |= register_bit(registers[i]) & fixed;
    }
    *taken |= wanted;
    while (placed != wanted) {
        const TCGRegSet before = placed;

        for (unsigned i = 0; i < TCGOP_CALLI(op); i++) {
            const TCGReg reg = registers[i];
            const TCGTemp *holder = s->reg_to_temp[reg];

            if (wanted & ~placed & register_bit(reg) &&
                (!holder || holder == input_of(op, i))) {
                place_input(s, op, i, reg, placed);
                placed |= register_bit(reg);
            }
        }
        if (placed == before) {
            vacate(s, tcg_regset_first(wanted & ~placed), *taken);
        }
    }
}

static void vacate_all(TCGContext *s, TCGRegSet registers, TCGRegSet taken)
{
    for (; registers; registers &= registers - 1) {
        vacate(s, tcg_regset_first(registers), taken);
    }
}

/* Leaves the inputs in `registers`, and nothing live in `clobbers`. */
static void prepare_registers(TCGContext *s, const TCGOp *op,
                              const uint8_t *registers, TCGRegSet clobbers)
{
    TCGRegSet taken = s->reserved_regs | clobbers;

    place_inputs(s, op, registers, ~(TCGRegSet)0, &taken);
    release_dead_inputs(s, op);
    vacate_all(s, clobbers, taken);
}

static TCGReg take_vector(TCGContext *s, TCGRegSet *taken, TCGRegSet preferred)
{
    const TCGReg reg =
        tcg_reg_alloc(s, ALL_VECTOR_REGS, *taken, preferred, false);

    *taken |= register_bit(reg);
    return reg;
}

/* Whether the code may overwrite this input's own register. */
static bool is_spare(const TCGOp *op, unsigned input)
{
    for (unsigned i = 0; i < TCGOP_CALLI(op); i++) {
        if (i != input && input_of(op, i) == input_of(op, input)) {
            return false;
        }
    }
    return dies_in(op, input);
}

/* Gives a vector register with the input, which may also be a word. */
static TCGReg place_vector(TCGContext *s, const TCGOp *op, unsigned input,
                           bool is_clobbered, TCGRegSet *taken)
{
    TCGTemp *ts = input_of(op, input);
    const bool is_word = ts->type == TCG_TYPE_I64;

    if (!is_word || ts->val_type != TEMP_VAL_MEM) {
        temp_load(s, ts, tcg_target_available_regs[ts->type], *taken, 0);
    }
    if (!is_word && (!is_clobbered || is_spare(op, input))) {
        *taken |= register_bit(ts->reg);
        return ts->reg;
    }
    const TCGReg reg = take_vector(s, taken, 0);

    if (ts->val_type == TEMP_VAL_MEM) {
        tcg_out_ld(s, is_word ? TCG_TYPE_V64 : ts->type, reg, ts->mem_base->reg,
                   ts->mem_offset);
    } else if (ts->val_type == TEMP_VAL_CONST) {
        tcg_out_dupi_vec(s, ts->type, MO_64, reg, ts->val);
    } else {
        tcg_out_mov(s, ts->type, reg, ts->reg);
    }
    return reg;
}

static void allocate_registers(TCGContext *s, const TCGOp *op, InlineOp *self)
{
    const TinselInline *code = self->code;
    const TCGRegSet general = code->clobbers & ALL_GENERAL_REGS;
    TCGRegSet taken = s->reserved_regs | general;
    TCGRegSet unnamed = code->clobbers & ALL_VECTOR_REGS;

    for (TCGReg reg = 0; reg < TCG_REG_XMM0; reg++) {
        self->names[reg] = reg;
    }
    place_inputs(s, op, code->inputs, ALL_GENERAL_REGS, &taken);
    for (unsigned i = 0; i < code->input_count; i++) {
        const TCGReg reg = code->inputs[i];

        if (reg >= TCG_REG_XMM0) {
            self->names[reg] = place_vector(
                s, op, i, code->clobbers & register_bit(reg), &taken);
            unnamed &= ~register_bit(reg);
        }
    }
    release_dead_inputs(s, op);
    vacate_all(s, general, taken);

    for (unsigned i = 0; i < code->output_count; i++) {
        if (unnamed & register_bit(code->outputs[i])) {
            self->names[code->outputs[i]] =
                take_vector(s, &taken, output_pref(op, i));
            unnamed &= ~register_bit(code->outputs[i]);
        }
    }
    /* TCG's own scratch register serves for the last. */
    for (; unnamed; unnamed &= unnamed - 1) {
        self->names[tcg_regset_first(unnamed)] =
            unnamed & (unnamed - 1) ? take_vector(s, &taken, 0) : TCG_TMP_VEC;
    }
}

/* Renames the register whose low bits are in ModRM, and top bit in `rxb`. */
static void rename_in_modrm(const TCGReg *vectors, uint8_t *modrm, int shift,
                            uint8_t *rxb, int top)
{
    const TCGReg reg =
        vectors[extract32(*modrm, shift, 3) | extract32(~*rxb, top, 1) << 3];

    *modrm = deposit32(*modrm, shift, 3, reg);
    *rxb = deposit32(*rxb, top, 1, ~reg >> 3);
}

/* Copies a VEX prefix, the opcode and ModRM. Gives the bytes that follow. */
static const uint8_t *copy_renamed(TCGContext *s, const uint8_t *from,
                                   unsigned fields, const TCGReg *vectors)
{
    const bool is_short = from[0] == VEX2;
    const uint8_t *opcode = from + (is_short ? 2 : 3);
    uint8_t rxb = is_short ? (from[1] & 0x80) | VEX3_AS_VEX2 : from[1];
    uint8_t wvvvv = is_short ? from[1] & 0x7f : from[2];
    uint8_t modrm = opcode[1];

    if (fields & TINSEL_FIELD_REG) {
        rename_in_modrm(vectors, &modrm, 3, &rxb, 7);
    }
    if (fields & TINSEL_FIELD_RM) {
        rename_in_modrm(vectors, &modrm, 0, &rxb, 5);
    }
    if (fields & TINSEL_FIELD_VVVV) {
        wvvvv = deposit32(wvvvv, 3, 4, ~vectors[extract32(~wvvvv, 3, 4)]);
    }
    if ((rxb & 0x7f) == VEX3_AS_VEX2 && !(wvvvv & 0x80)) {
        tcg_out16(s, VEX2 | ((rxb & 0x80) | wvvvv) << 8);
    } else {
        tcg_out8(s, VEX3);
        tcg_out16(s, rxb | wvvvv << 8);
    }
    tcg_out16(s, opcode[0] | modrm << 8);
    return opcode + 2;
}

static void copy_instruction(TCGContext *s, const InlineOp *self,
                             const uint8_t *from, TinselShape shape)
{
    const TCGReg *vectors = self->names + TCG_REG_XMM0;
    const uint8_t *end = from + shape.bytes;

    if (shape.is_exit) {
        tcg_out_jxx(s, from[shape.bytes > 2] & 15, self->exit, false);
        return;
    }
    if (shape.fields) {
        from = copy_renamed(s, from, shape.fields, vectors);
    }
    s->code_ptr = mempcpy(s->code_ptr, from, end - from);
    if (shape.fields & TINSEL_FIELD_LAST) {
        s->code_ptr[-1] = vectors[end[-1] >> 4] << 4;
    }
    if (shape.constant_bytes) {
        const int behind = 4 + shape.bytes_after;
        TCGLabelPoolData *constant =
            new_pool_alloc(s, shape.constant_bytes / 8, R_386_PC32,
                           s->code_ptr - behind, -behind);

        memcpy(constant->data, end + ldl_he_p(end - behind),
               shape.constant_bytes);
        new_pool_insert(s, constant);
    }
}

static void copy_fragment(TCGContext *s, const TCGOp *op)
{
    InlineOp *self = (InlineOp *)native_op_of((TCGOp *)op);
    const uint8_t *from = self->code->bytes;

    allocate_registers(s, op, self);
    /* Past the high-water mark, TCG starts again in another region. */
    for (const TinselShape *shape =
             (const void *)(from + self->code->shapes_at);
         shape->bytes && (void *)s->code_ptr <= s->code_gen_highwater;
         from += shape++->bytes) {
        copy_instruction(s, self, from, *shape);
    }
    uses_upper_halves |= self->code->is_256;
}

static void define_outputs(TCGContext *s, TCGOp *op)
{
    const InlineOp *self = native_op_of(op);

    for (unsigned i = 0; i < self->code->output_count; i++) {
        define_output(s, op, i, self->names[self->code->outputs[i]]);
    }
}

static void emit_inline(TCGContext *s, TCGOp *op)
{
    copy_fragment(s, op);
    define_outputs(s, op);
}

void tcg_gen_tinsel_inline(const TinselInline *code, TCGTemp *const *outputs,
                           TCGTemp *const *inputs)
{
    InlineOp *self = tcg_malloc(sizeof(*self));

    *self =
        (InlineOp){ .native = { .effect = NATIVE_PURE, .emit = emit_inline },
                    .code = code };
    gen_native(&self->native, "native_inline", outputs, code->output_count,
               inputs, code->input_count);
}
