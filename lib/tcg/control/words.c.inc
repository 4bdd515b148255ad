/*
 * Emitters compute in 64 bits, so a 32-bit machine's code is full of
 * extensions. This walks forwards after the optimizer, and does the operation
 * before each in 32 bits instead. That relies on the host: its 32-bit
 * operations read the low half of a register and clear the high half, whatever
 * the temp's type. What is no longer used goes in TCG's own pass for liveness.
 */
#ifdef CONFIG_TINSEL_TCG

typedef struct Definition {
    unsigned time; /* when the temp was written */
    const TCGOp
        *op; /* the 64-bit one that it comes from through copies, or NULL */
    unsigned op_time;
    bool is_word; /* the high half is zero */
} Definition;

typedef struct WordWalk {
    unsigned now, barrier; /* what was defined up to the barrier is unknown */
    Definition temps[];
} WordWalk;

static __thread TCGTempSet word_globals;
static __thread bool has_word_globals;

void tcg_tinsel_note_words(const TCGTempSet *globals)
{
    word_globals = *globals;
    has_word_globals = true;
}

static bool is_constant_arg(TCGArg arg)
{
    return arg_temp(arg)->kind == TEMP_CONST;
}

static const Definition *definition_of(const WordWalk *walk, TCGArg arg)
{
    static const Definition unknown;
    const Definition *definition =
        is_constant_arg(arg) ? &unknown : &walk->temps[temp_idx(arg_temp(arg))];

    return definition->time > walk->barrier ? definition : &unknown;
}

static bool is_word(const WordWalk *walk, TCGArg arg)
{
    TCGTemp *ts = arg_temp(arg);

    return ts->kind == TEMP_CONST ? ts->val == (uint32_t)ts->val
                                  : test_bit(temp_idx(ts), word_globals.l) ||
                                        definition_of(walk, arg)->is_word;
}

/* The op that gave `arg` its value, if its inputs are still as they were. */
static const TCGOp *repeatable_source(const WordWalk *walk, TCGArg arg)
{
    const Definition *definition = definition_of(walk, arg);
    const TCGOp *op = definition->op;

    for (int i = 1; op && i <= tcg_op_defs[op->opc].nb_iargs; i++) {
        if (definition_of(walk, op->args[i])->time >= definition->op_time) {
            return NULL;
        }
    }
    return op;
}

static bool extends_word(const TCGOp *op, TCGOpcode opcode)
{
    return op && op->opc == opcode && op->args[2] == 0 && op->args[3] == 32;
}

/* An input for a 32-bit op that has the low half of `arg`. */
static TCGArg low_half(const WordWalk *walk, TCGArg arg)
{
    const TCGOp *source = repeatable_source(walk, arg);

    if (is_constant_arg(arg)) {
        return tcgv_i32_arg(tcg_constant_i32((int32_t)arg_temp(arg)->val));
    }
    return extends_word(source, INDEX_op_sextract) ||
                   extends_word(source, INDEX_op_extract)
               ? source->args[1]
               : arg;
}

static bool is_signed_word(const WordWalk *walk, TCGArg arg)
{
    const int64_t value = arg_temp(arg)->val;

    return is_constant_arg(arg)
               ? value == (int32_t)value
               : extends_word(definition_of(walk, arg)->op, INDEX_op_sextract);
}

static bool is_short_count(const WordWalk *walk, TCGArg arg)
{
    const TCGOp *source = definition_of(walk, arg)->op;

    if (source && source->opc == INDEX_op_and) {
        arg = source->args[2];
    }
    return is_constant_arg(arg) && (uint64_t)arg_temp(arg)->val < 32;
}

/* Whether it gives the same low half if it is done in 32 bits. */
static bool works_on_words(const WordWalk *walk, const TCGOp *op)
{
    switch (op->opc) {
    case INDEX_op_add:
    case INDEX_op_sub:
    case INDEX_op_mul:
    case INDEX_op_and:
    case INDEX_op_andc:
    case INDEX_op_or:
    case INDEX_op_xor:
    case INDEX_op_neg:
    case INDEX_op_not:
        return true;
    case INDEX_op_shl:
        return is_short_count(walk, op->args[2]);
    case INDEX_op_sar:
        return is_short_count(walk, op->args[2]) &&
               is_signed_word(walk, op->args[1]);
    case INDEX_op_sextract:
        return op->args[2] == 0 && (op->args[3] == 8 || op->args[3] == 16);
    default:
        return false;
    }
}

/* Rewrites an op that takes the low half of its input. */
static void narrow_extension(const WordWalk *walk, TCGOp *op)
{
    const TCGOp *source = repeatable_source(walk, op->args[1]);

    if (is_word(walk, op->args[1])) {
        /* TCG cannot move a temp to itself. */
        op->opc = op->args[0] == op->args[1] ? op->opc : INDEX_op_mov;
    } else if (source && works_on_words(walk, source)) {
        const TCGOpDef *def = &tcg_op_defs[source->opc];

        op->opc = source->opc;
        TCGOP_TYPE(op) = TCG_TYPE_I32;
        for (int i = 1; i < def->nb_args; i++) {
            op->args[i] = i <= def->nb_iargs ? low_half(walk, source->args[i])
                                             : source->args[i];
        }
    }
}

/* Narrows the two inputs of a comparison, if both extend a word's sign. */
static bool narrow_comparison(const WordWalk *walk, TCGArg *inputs,
                              TCGCond condition)
{
    if (is_tst_cond(condition) || !is_signed_word(walk, inputs[0]) ||
        !is_signed_word(walk, inputs[1])) {
        return false;
    }
    inputs[0] = low_half(walk, inputs[0]);
    inputs[1] = low_half(walk, inputs[1]);
    return true;
}

static void narrow_op(const WordWalk *walk, TCGOp *op)
{
    bool is_narrowed = false;

    if (op->opc != INDEX_op_extrl_i64_i32 && TCGOP_TYPE(op) != TCG_TYPE_I64) {
        return;
    }
    if (op->opc == INDEX_op_extrl_i64_i32 ||
        extends_word(op, INDEX_op_extract)) {
        narrow_extension(walk, op);
    } else if (op->opc == INDEX_op_brcond) {
        is_narrowed = narrow_comparison(walk, op->args, op->args[2]);
    } else if (op->opc == INDEX_op_setcond) {
        is_narrowed = narrow_comparison(walk, op->args + 1, op->args[3]);
    } else if (op->opc == INDEX_op_movcond && is_word(walk, op->args[3]) &&
               is_word(walk, op->args[4]) &&
               narrow_comparison(walk, op->args + 1, op->args[5])) {
        op->args[3] = low_half(walk, op->args[3]);
        op->args[4] = low_half(walk, op->args[4]);
        is_narrowed = true;
    }
    if (is_narrowed) {
        TCGOP_TYPE(op) = TCG_TYPE_I32;
    }
}

static bool gives_word(const WordWalk *walk, const TCGOp *op)
{
    switch (op->opc) {
    case INDEX_op_shr:
    case INDEX_op_andc:
        return is_word(walk, op->args[1]);
    case INDEX_op_and:
        return is_word(walk, op->args[1]) || is_word(walk, op->args[2]);
    case INDEX_op_or:
    case INDEX_op_xor:
        return is_word(walk, op->args[1]) && is_word(walk, op->args[2]);
    case INDEX_op_movcond:
        return is_word(walk, op->args[3]) && is_word(walk, op->args[4]);
    case INDEX_op_extract:
        return op->args[3] <= 32;
    default:
        return op->opc == INDEX_op_setcond;
    }
}

static void walk_call(WordWalk *walk, TCGOp *op)
{
    const NativeOp *native = native_op_of(op);

    if (!native) {
        walk->barrier = walk->now;
    } else if (native->emit == emit_exit) {
        ExitOp *side_exit = (ExitOp *)native;

        side_exit->compares_words =
            narrow_comparison(walk, op->args, side_exit->condition);
    }
    for (unsigned i = 0; i < TCGOP_CALLO(op); i++) {
        walk->temps[temp_idx(arg_temp(op->args[i]))] =
            (Definition){ .time = walk->now };
    }
}

static void walk_words(WordWalk *walk, TCGOp *op)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    const bool was_wide = TCGOP_TYPE(op) == TCG_TYPE_I64;
    Definition definition = { .time = walk->now };

    narrow_op(walk, op);
    if (def->flags & TCG_OPF_BB_END) {
        walk->barrier = walk->now;
    } else if (was_wide && TCGOP_TYPE(op) == TCG_TYPE_I32) {
        definition.is_word = true;
    } else if (was_wide && op->opc == INDEX_op_mov) {
        definition = *definition_of(walk, op->args[1]);
        definition.time = walk->now;
        definition.is_word = is_word(walk, op->args[1]);
    } else if (was_wide && def->nb_oargs == 1) {
        definition.op = op;
        definition.op_time = walk->now;
        definition.is_word = gives_word(walk, op);
    }
    for (unsigned i = 0; i < def->nb_oargs; i++) {
        walk->temps[temp_idx(arg_temp(op->args[i]))] = definition;
    }
}

static void tinsel_narrow_words(TCGContext *s)
{
    const size_t bytes = sizeof(WordWalk) + s->nb_temps * sizeof(Definition);
    WordWalk *walk;
    TCGOp *op;

    if (!has_word_globals) {
        return;
    }
    has_word_globals = false;
    walk = memset(tcg_malloc((int)bytes), 0, bytes);
    /* Narrow constants are new temps. */
    for (op = QTAILQ_FIRST(&s->ops); op && tinsel_has_spare_temps(s);
         op = QTAILQ_NEXT(op, link)) {
        walk->now++;
        if (op->opc == INDEX_op_call) {
            walk_call(walk, op);
        } else {
            walk_words(walk, op);
        }
    }
}
#else
#define tinsel_narrow_words(s)
#endif
