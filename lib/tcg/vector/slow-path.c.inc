/* Code at the end of a block, and calls from there that keep every register. */

/* Tells our labels from those of qemu_ld and qemu_st. */
#define SLOW_PATH_TYPE TCG_TYPE_COUNT

#define EXT5_PUSH_Ev 6
#define MODRM_RIP_RELATIVE 5

typedef struct SlowPath {
    TCGLabelQemuLdst label;
    void (*emit)(TCGContext *s, const struct SlowPath *path);
    const void *owner;
    TinselSlowPath *function; /* for emit_slow_call() */
    uint64_t argument;
    bool keeps_upper_halves;
} SlowPath;

QEMU_BUILD_BUG_ON(offsetof(TinselFrame, general) != 512 ||
                  offsetof(TinselFrame, stub) != 640 ||
                  offsetof(TinselFrame, slow_path) != 648);

/* Saves or restores all but rsp. In `operands`, \name lies at .Lslot(%rsp). */
#define MOVE_REGISTERS(vector, operands)                                       \
    ".set .Lslot, 0\n"                                                         \
    ".irp name, " vector "0, " vector "1, " vector "2, " vector "3, " vector   \
    "4, " vector "5, " vector "6, " vector "7, " vector "8, " vector           \
    "9, " vector "10, " vector "11, " vector "12, " vector "13, " vector       \
    "14, " vector "15\n"                                                       \
    "  vmovdqu " operands "\n"                                                 \
    "  .set .Lslot, .Lslot + 32\n"                                             \
    ".endr\n"                                                                  \
    ".irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11,"     \
    "    r12, r13, r14, r15\n"                                                 \
    "  .ifnc \\name, rsp\n"                                                    \
    "    movq " operands "\n"                                                  \
    "  .endif\n"                                                               \
    "  .set .Lslot, .Lslot + 8\n"                                              \
    ".endr\n"

/* Completes the TinselFrame that its caller began, and runs the slow path. */
#define DEFINE_ENTRY(name, vector)                                             \
    static __attribute__((naked)) void name(void)                              \
    {                                                                          \
        asm("subq $640, %rsp");                                                \
        asm(MOVE_REGISTERS(vector, "%\\name, .Lslot(%rsp)"));                  \
        asm("vzeroupper\n"                                                     \
            "movq %rbp, %rdi\n"                                                \
            "movq %rsp, %rsi\n"                                                \
            "call *648(%rsp)");                                                \
        asm(MOVE_REGISTERS(vector, ".Lslot(%rsp), %\\name"));                  \
        asm("addq $640, %rsp\n"                                                \
            "ret");                                                            \
    }

DEFINE_ENTRY(enter_keeping_xmm, "xmm")
DEFINE_ENTRY(enter_keeping_ymm, "ymm")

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
    path->label.type = SLOW_PATH_TYPE;
    path->label.raddr = tcg_splitwx_to_rx(s->code_ptr);
    path->label.label_ptr[0] = branch;
    QSIMPLEQ_INSERT_TAIL(&s->ldst_labels, &path->label, next);
}

static void push_constant(TCGContext *s, uint64_t value)
{
    tcg_out_opc(s, OPC_GRP5, 0, 0, 0);
    tcg_out8(s, EXT5_PUSH_Ev << 3 | MODRM_RIP_RELATIVE);
    new_pool_label(s, value, R_386_PC32, s->code_ptr, -4);
    tcg_out32(s, 0);
}

static void emit_slow_call(TCGContext *s, const SlowPath *path)
{
    push_constant(s, (uintptr_t)path->label.raddr);
    push_constant(s, path->argument);
    push_constant(s, (uintptr_t)path->function);
    tcg_out_branch(s, 1,
                   (const tcg_insn_unit *)(path->keeps_upper_halves
                                               ? enter_keeping_ymm
                                               : enter_keeping_xmm));
    tcg_out_addi(s, TCG_REG_CALL_STACK,
                 sizeof(TinselFrame) - offsetof(TinselFrame, slow_path));
}

static void add_slow_call(TCGContext *s, tcg_insn_unit *branch,
                          TinselSlowPath *function, uint64_t argument)
{
    add_slow_path(s, branch,
                  (SlowPath){ .emit = emit_slow_call,
                              .function = function,
                              .argument = argument });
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
