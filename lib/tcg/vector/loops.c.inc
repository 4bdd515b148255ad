/*
 * A block that jumps to itself passes vectors from one turn to the next in host
 * registers. Through the CPU state, each turn would wait for the stores of the
 * turn before.
 *
 *     entry:  a marker, which says how long the entry is
 *             load the carried vectors into their registers
 *     turn:   the block's own code, with all of its stores
 *             put the carried vectors into their registers
 *             the block's branches
 *
 * A link from the block to itself goes to `turn`, and any other to `entry`. The
 * registers only repeat the CPU state, so faults and exits need no care.
 */

/* In a longer block, the stores have arrived by the time they are needed. */
#define LOOP_INSNS_MAX 32

/* The registers that TCG takes last. */
static const uint8_t carrying_registers[] = {
    TCG_REG_XMM15, TCG_REG_XMM14, TCG_REG_XMM13,
    TCG_REG_XMM12, TCG_REG_XMM11, TCG_REG_XMM10,
};
#define CARRIED_MAX ARRAY_SIZE(carrying_registers)

/* nopl LENGTH(%rax), less its last byte. TCG starts no block so. */
static const uint8_t entry_marker[] = { 0x0f, 0x1f, 0x40 };

/* A vector load from the CPU state, or a store to it. */
typedef struct StateUse {
    ByteRange range;
    TCGType type;
    bool is_from_last_turn; /* a load that precedes every store to its bytes */
    bool is_carried;        /* one of those that a store follows */
} StateUse;

typedef struct LoopScan {
    StateUse uses[2 * LOOP_INSNS_MAX];
    unsigned use_count, carried_count;
    TCGOp *first_branch;
} LoopScan;

typedef struct LoopEntry {
    NativeOp native;
    intptr_t offsets[CARRIED_MAX];
} LoopEntry;

static __thread bool jumps_to_itself;

void tcg_tinsel_note_jump(bool is_to_start)
{
    jumps_to_itself |= is_to_start;
}

static void note_state_use(LoopScan *scan, const TCGOp *op, bool is_load)
{
    StateUse use = { range_of(op), TCGOP_TYPE(op), is_load, false };

    for (StateUse *old = scan->uses; old < scan->uses + scan->use_count;
         old++) {
        if (overlaps(old->range, use.range)) {
            if (old->is_from_last_turn && !is_load && !old->is_carried) {
                old->is_carried = true;
                scan->carried_count++;
            }
            use.is_from_last_turn &=
                old->is_from_last_turn && !contains(old->range, use.range);
        }
    }
    if (scan->use_count < ARRAY_SIZE(scan->uses) &&
        (use.is_from_last_turn || !is_load)) {
        scan->uses[scan->use_count++] = use;
    }
}

/* Whether the registers are sure to repeat the CPU state after `op` too. */
static bool keeps_carried(const LoopScan *scan, const TCGOp *op)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    bool keeps = op->opc != INDEX_op_call &&
                 !(def->flags & (TCG_OPF_VECTOR | TCG_OPF_CALL_CLOBBER));

    if (keeps && host_bytes_of(op) && !def->nb_oargs) {
        keeps = op->args[1] == tcgv_ptr_arg(tcg_env);
        for (unsigned i = 0; i < scan->use_count; i++) {
            keeps &= !overlaps(scan->uses[i].range, range_of(op));
        }
    }
    return keeps;
}

static bool is_exit_request(const TCGContext *s, const TCGOp *op)
{
    return op->opc == INDEX_op_brcond &&
           arg_label(op->args[3]) == s->exitreq_label;
}

/*
 * False if the block must carry nothing. That includes one with more to carry
 * than there are registers, which would still wait for the rest.
 */
static bool scan_loop(TCGContext *s, LoopScan *scan)
{
    TCGOp *op;

    scan->use_count = scan->carried_count = 0;
    scan->first_branch = NULL;
    QTAILQ_FOREACH(op, &s->ops, link)
    {
        const NativeOp *native =
            op->opc == INDEX_op_call ? native_op_of(op) : NULL;

        if (scan->first_branch) {
            if (!keeps_carried(scan, op)) {
                return false;
            }
        } else if (op->opc == INDEX_op_call) {
            /* A helper takes the registers, and a mark ends the clearing. */
            if (!native || native->emit == emit_mark) {
                return false;
            }
        } else if (tcg_op_defs[op->opc].flags & TCG_OPF_BB_END) {
            scan->first_branch = is_exit_request(s, op) ? NULL : op;
        } else if ((op->opc == INDEX_op_ld_vec || op->opc == INDEX_op_st_vec) &&
                   op->args[1] == tcgv_ptr_arg(tcg_env) &&
                   TCGOP_TYPE(op) != TCG_TYPE_V256 &&
                   !overlaps(scratch_range, range_of(op))) {
            note_state_use(scan, op, op->opc == INDEX_op_ld_vec);
        }
    }
    return scan->first_branch && scan->carried_count <= CARRIED_MAX;
}

static void emit_loop_entry(TCGContext *s, TCGOp *op)
{
    const LoopEntry *self = native_op_of(op);
    tcg_insn_unit *const start = s->code_ptr;

    g_assert(start == s->code_buf);
    memcpy(start, entry_marker, sizeof(entry_marker));
    s->code_ptr += sizeof(entry_marker) + 1;
    for (unsigned i = 0; i < TCGOP_CALLO(op); i++) {
        tcg_out_ld(s, arg_temp(op->args[i])->type, carrying_registers[i],
                   TCG_AREG0, self->offsets[i]);
        define_output(s, op, i, carrying_registers[i]);
    }
    start[sizeof(entry_marker)] = s->code_ptr - start;
}

static void emit_loop_end(TCGContext *s, TCGOp *op)
{
    prepare_registers(s, op, carrying_registers, 0);
}

static TCGTemp *gen_load_before(TCGContext *s, TCGOp *op, const StateUse *use)
{
    TCGv_vec vector = tcg_temp_new_vec(use->type);

    s->emit_before_op = op;
    tcg_gen_ld_vec(vector, tcg_env, use->range.start);
    return tcgv_vec_temp(vector);
}

/*
 * Runs TCG's optimizer. In a loop, it first loads the carried vectors at both
 * ends, so that the optimizer links them to the block's own loads and stores.
 * Then the first loads give way to the entry.
 */
static void tinsel_optimize(TCGContext *s)
{
    static __thread LoopEntry entry = {
        .native = { .effect = NATIVE_KEPT, .emit = emit_loop_entry },
    };
    static __thread NativeOp end = { .effect = NATIVE_KEPT,
                                     .input_registers = carrying_registers,
                                     .emit = emit_loop_end };
    TCGTemp *at_entry[CARRIED_MAX], *at_end[CARRIED_MAX];
    TCGOp *const first = QTAILQ_FIRST(&s->ops);
    LoopScan QEMU_UNINITIALIZED scan;
    unsigned count = 0;

    if (jumps_to_itself && s->gen_tb->icount <= LOOP_INSNS_MAX &&
        s->exitreq_label && tinsel_has_spare_temps(s) && scan_loop(s, &scan)) {
        for (unsigned i = 0; i < scan.use_count; i++) {
            if (scan.uses[i].is_carried) {
                entry.offsets[count] = scan.uses[i].range.start;
                at_entry[count] = gen_load_before(s, first, &scan.uses[i]);
                at_end[count++] =
                    gen_load_before(s, scan.first_branch, &scan.uses[i]);
            }
        }
    }
    jumps_to_itself = false;
    if (count) {
        gen_native(&end, "native_loop_end", NULL, 0, at_end, count);
    }
    s->emit_before_op = NULL;
    tcg_optimize(s);
    if (count) {
        while (QTAILQ_FIRST(&s->ops) != first) {
            tcg_op_remove(s, QTAILQ_FIRST(&s->ops));
        }
        s->emit_before_op = first;
        gen_native(&entry.native, "native_loop_entry", at_entry, count, NULL,
                   0);
        s->emit_before_op = NULL;
    }
}

/* Where a jump from `tb` to the code at `target` should go. */
static uintptr_t tinsel_link_target(const TranslationBlock *tb,
                                    uintptr_t target)
{
    const uint8_t *code = tb->tc.ptr;

    return target == (uintptr_t)code &&
                   !memcmp(code, entry_marker, sizeof(entry_marker))
               ? target + code[sizeof(entry_marker)]
               : target;
}
