/* Code at the end of a block, and calls from there that keep every register. */

/* Tells our labels from those of qemu_ld and qemu_st. */
#define SLOW_PATH_TYPE TCG_TYPE_COUNT

/* A call's frame has a slot for its own use, then one for each register. */
#define FRAME_SLOT_BYTES 32

typedef struct SlowPath {
    TCGLabelQemuLdst label;
    void (*emit)(TCGContext *s, const struct SlowPath *path);
    const void *owner;
    TCGRegSet saved; /* the values that a call would destroy */
    bool keeps_upper_halves;
} SlowPath;

static int move_opcode(unsigned bytes, bool is_load, bool is_aligned)
{
    const int length = bytes == 32 ? P_VEXL : 0;

    if (bytes == 4) {
        return is_load ? OPC_MOVD_VyEy : OPC_MOVD_EyVy;
    }
    if (bytes == 8) {
        return is_load ? OPC_MOVQ_VqWq : OPC_MOVQ_WqVq;
    }
    if (is_aligned) {
        return (is_load ? OPC_MOVDQA_VxWx : OPC_MOVDQA_WxVx) | length;
    }
    return (is_load ? OPC_MOVDQU_VxWx : OPC_MOVDQU_WxVx) | length;
}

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

/* Gives the jump's 32-bit field. */
static tcg_insn_unit *emit_branch_if_not_zero(TCGContext *s)
{
    tcg_out_opc(s, OPC_JCC_long + JCC_JNE, 0, 0, 0);
    tcg_out32(s, 0);
    return s->code_ptr - 4;
}

/*
 * The path returns to this point. `branch` is the field of a jump to it, or
 * NULL if the path sees to that itself.
 */
static void add_slow_path(TCGContext *s, tcg_insn_unit *branch, SlowPath model)
{
    SlowPath *path = tcg_malloc(sizeof(*path));

    *path = model;
    path->keeps_upper_halves = uses_upper_halves;
    for (unsigned reg = 0; reg < TCG_TARGET_NB_REGS; reg++) {
        path->saved |= s->reg_to_temp[reg] ? register_bit(reg) : 0;
    }
    path->saved &= tcg_target_call_clobber_regs;
    path->label.type = SLOW_PATH_TYPE;
    path->label.raddr = tcg_splitwx_to_rx(s->code_ptr);
    path->label.label_ptr[0] = branch;
    QSIMPLEQ_INSERT_TAIL(&s->ldst_labels, &path->label, next);
}

/* Opens a frame and saves the registers in it, or the reverse. */
static void move_saved(TCGContext *s, const SlowPath *path, bool is_restoring)
{
    const int frame = FRAME_SLOT_BYTES * (1 + ctpop32(path->saved));
    intptr_t at = 0;

    tcg_out_addi(s, TCG_REG_CALL_STACK, is_restoring ? 0 : -frame);
    for (TCGRegSet set = path->saved; set; set &= set - 1) {
        at += FRAME_SLOT_BYTES;
        move_register(s, tcg_regset_first(set), TCG_REG_CALL_STACK, at,
                      path->keeps_upper_halves ? 32 : 16, is_restoring);
    }
    tcg_out_addi(s, TCG_REG_CALL_STACK, is_restoring ? frame : 0);
}

/* Passes the CPU state, and `count` constants from argument `first` on. */
static void call_slowly(TCGContext *s, const SlowPath *path,
                        const void *function, const uint64_t *constants,
                        int first, int count)
{
    if (path->keeps_upper_halves) {
        emit_vzeroupper(s);
    }
    tcg_out_mov(s, TCG_TYPE_PTR, tcg_target_call_iarg_regs[0], TCG_AREG0);
    for (int i = 0; i < count; i++) {
        tcg_out_movi(s, TCG_TYPE_I64, tcg_target_call_iarg_regs[first + i],
                     (int64_t)constants[i]);
    }
    tcg_out_branch(s, 1, function);
}

static bool tinsel_emit_slow_path(TCGContext *s, TCGLabelQemuLdst *label)
{
    const SlowPath *path = (const SlowPath *)label;

    if (label->type != SLOW_PATH_TYPE) {
        return false;
    }
    if (label->label_ptr[0]) {
        tcg_patch32(label->label_ptr[0], s->code_ptr - label->label_ptr[0] - 4);
    }
    path->emit(s, path);
    tcg_out_jmp(s, label->raddr);
    return true;
}
