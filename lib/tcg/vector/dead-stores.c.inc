/*
 * Removes stores to the CPU state that nothing can see. It walks backwards,
 * after the optimizer has replaced the loads that it can.
 */

#define RANGES_MAX 32

typedef struct ByteRange {
    intptr_t start, end;
} ByteRange;

typedef struct StoreWalk {
    ByteRange overwritten[RANGES_MAX]; /* before anything reads them */
    unsigned overwritten_count;
    ByteRange scratch_read[RANGES_MAX]; /* later in this guest instruction */
    unsigned scratch_read_count;        /* RANGES_MAX stands for all of it */
} StoreWalk;

static __thread ByteRange scratch_range;

void tcg_tinsel_set_scratch(intptr_t offset, size_t bytes)
{
    scratch_range = (ByteRange){ offset, offset + (intptr_t)bytes };
}

static bool overlaps(ByteRange a, ByteRange b)
{
    return a.start < b.end && b.start < a.end;
}

static bool contains(ByteRange outer, ByteRange inner)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

static void note_read_of_all(StoreWalk *walk)
{
    walk->overwritten_count = 0;
    walk->scratch_read_count = RANGES_MAX;
}

static void note_read(StoreWalk *walk, ByteRange range)
{
    for (unsigned i = walk->overwritten_count; i-- > 0;) {
        if (overlaps(walk->overwritten[i], range)) {
            walk->overwritten[i] = walk->overwritten[--walk->overwritten_count];
        }
    }
    if (overlaps(scratch_range, range) &&
        walk->scratch_read_count < RANGES_MAX) {
        walk->scratch_read[walk->scratch_read_count++] = range;
    }
}

static bool is_unread_scratch(const StoreWalk *walk, ByteRange range)
{
    bool is_unread =
        walk->scratch_read_count < RANGES_MAX && contains(scratch_range, range);

    for (unsigned i = 0; is_unread && i < walk->scratch_read_count; i++) {
        is_unread = !overlaps(walk->scratch_read[i], range);
    }
    return is_unread;
}

/* False if the store is dead. */
static bool note_store(StoreWalk *walk, ByteRange range, const TCGTemp *value)
{
    /* Each block sets this twice for devices, and user mode has none. */
    if (!tcg_use_softmmu && range.start == CPU_FROM_ENV(neg.can_do_io)) {
        return false;
    }
    /* A constant stays: the optimizer may have dropped a later store of it. */
    if (value->kind != TEMP_CONST && is_unread_scratch(walk, range)) {
        return false;
    }
    for (unsigned i = 0; i < walk->overwritten_count; i++) {
        if (contains(walk->overwritten[i], range)) {
            return false;
        }
    }
    if (walk->overwritten_count < RANGES_MAX) {
        walk->overwritten[walk->overwritten_count++] = range;
    }
    return true;
}

/* How many bytes of host memory an operation loads or stores, if any. */
static intptr_t host_bytes_of(const TCGOp *op)
{
    switch (op->opc) {
    case INDEX_op_ld8u:
    case INDEX_op_ld8s:
    case INDEX_op_st8:
        return 1;
    case INDEX_op_ld16u:
    case INDEX_op_ld16s:
    case INDEX_op_st16:
        return 2;
    case INDEX_op_ld32u:
    case INDEX_op_ld32s:
    case INDEX_op_st32:
        return 4;
    case INDEX_op_dupm_vec:
        return 1 << TCGOP_VECE(op);
    case INDEX_op_ld:
    case INDEX_op_st:
    case INDEX_op_ld_vec:
    case INDEX_op_st_vec:
        return tcg_type_size(TCGOP_TYPE(op));
    default:
        return 0;
    }
}

static ByteRange range_of(const TCGOp *op)
{
    return (ByteRange){ op->args[2], op->args[2] + host_bytes_of(op) };
}

static void walk_host_access(TCGContext *s, StoreWalk *walk, TCGOp *op)
{
    const TCGTemp *base = arg_temp(op->args[1]);
    const ByteRange range = range_of(op);
    const bool is_load = tcg_op_defs[op->opc].nb_oargs;

    if (base != tcgv_ptr_temp(tcg_env)) {
        /* Threads share code, so a constant never points into one's state. */
        if (is_load && base->kind != TEMP_CONST) {
            note_read_of_all(walk);
        }
    } else if (is_load) {
        note_read(walk, range);
    } else if (!note_store(walk, range, arg_temp(op->args[0]))) {
        tcg_op_remove(s, op);
    }
}

static void tinsel_remove_dead_stores(TCGContext *s)
{
    StoreWalk walk;
    TCGOp *op, *previous;

    note_read_of_all(&walk);
    QTAILQ_FOREACH_REVERSE_SAFE(op, &s->ops, link, previous)
    {
        const unsigned flags = tcg_op_defs[op->opc].flags;

        if (op->opc == INDEX_op_call) {
            const NativeOp *native = native_op_of(op);

            if (!native) {
                note_read_of_all(&walk);
            } else if (native->effect == NATIVE_LEAVES) {
                walk.overwritten_count = 0;
            }
        } else if (op->opc == INDEX_op_insn_start) {
            walk.scratch_read_count = 0;
        } else if (flags & TCG_OPF_BB_EXIT) {
            walk.overwritten_count = walk.scratch_read_count = 0;
        } else if (flags & TCG_OPF_BB_END) {
            note_read_of_all(&walk);
        } else if (flags & TCG_OPF_SIDE_EFFECTS || op->opc == INDEX_op_mb) {
            walk.overwritten_count = 0;
        } else if (host_bytes_of(op)) {
            walk_host_access(s, &walk, op);
        }
    }
}
