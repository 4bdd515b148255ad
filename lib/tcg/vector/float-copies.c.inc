/*
 * Keeps numbers in host registers from one guarded operation on words to the
 * next. It walks forwards after the optimizer. Words of scratch become temps,
 * and an input whose low bits are an earlier result takes that result's copy.
 */

#define SCRATCH_WORDS 8
#define SCRATCH_STRIDE 32

/* What is known of a temp, while `run` is the walk's. */
typedef struct Knowledge {
    unsigned run;
    uint64_t ones, zeros;
    TCGOp *source; /* the operation whose result is in its low `bits` */
    unsigned bits;
} Knowledge;

typedef struct FloatWalk {
    unsigned run; /* counts labels and calls */
    Knowledge temps[TCG_MAX_TEMPS];
    TCGTemp *words[SCRATCH_WORDS];
    unsigned word_runs[SCRATCH_WORDS];
    TCGTemp *first_new_temp;
} FloatWalk;

static Knowledge knowledge_of(const FloatWalk *walk, TCGArg arg)
{
    TCGTemp *ts = arg_temp(arg);
    const Knowledge *known = &walk->temps[temp_idx(ts)];

    return ts->kind == TEMP_CONST
               ? (Knowledge){ .ones = ts->val, .zeros = ~ts->val }
           : known->run == walk->run ? *known
                                     : (Knowledge){ 0 };
}

static void learn(FloatWalk *walk, TCGArg arg, Knowledge known)
{
    known.run = walk->run;
    walk->temps[temp_idx(arg_temp(arg))] = known;
}

/* One that no other op uses, as a recycled temp might be. */
static TCGTemp *unused_temp(TCGType type)
{
    TCGTemp *ts = tcg_temp_new_internal(type, TEMP_TB);

    ts->kind = TEMP_EBB;
    return ts;
}

static void make_move(TCGOp *op, TCGArg from)
{
    op->opc = INDEX_op_mov;
    op->args[1] = from;
}

/* Its first input is the status. It gives a vector, and that as a word. */
static void walk_float(TCGContext *s, FloatWalk *walk, TCGOp *op)
{
    const TinselGuard *guard = &((const GuardedOp *)native_op_of(op))->guard;

    for (unsigned i = 1; i < TCGOP_CALLI(op); i++) {
        TCGArg *input = &op->args[TCGOP_CALLO(op) + i];
        const Knowledge known = knowledge_of(walk, *input);

        if (guard->input_bits && known.bits >= guard->input_bits &&
            s->nb_temps < TCG_MAX_TEMPS - SCRATCH_WORDS) {
            TCGArg *copy = &known.source->args[0];

            if (arg_temp(*copy) < walk->first_new_temp) {
                *copy = temp_arg(unused_temp(TCG_TYPE_V64));
            }
            *input = *copy;
        }
    }
    learn(walk, op->args[1],
          (Knowledge){ .source = op, .bits = guard->output_bits });
}

static void walk_scratch(TCGContext *s, FloatWalk *walk, TCGOp *op)
{
    const size_t at = op->args[2] - scratch_range.start;
    const size_t word = at / SCRATCH_STRIDE;
    const bool is_load = tcg_op_defs[op->opc].nb_oargs;
    const bool is_word = word < SCRATCH_WORDS && at % SCRATCH_STRIDE == 0 &&
                         TCGOP_TYPE(op) == TCG_TYPE_I64;

    if (is_load && is_word && walk->word_runs[word] == walk->run) {
        if (op->opc != INDEX_op_ld) {
            const bool is_signed = op->opc == INDEX_op_ld8s ||
                                   op->opc == INDEX_op_ld16s ||
                                   op->opc == INDEX_op_ld32s;
            TCGOp *extension = tcg_op_insert_after(
                s, op, is_signed ? INDEX_op_sextract : INDEX_op_extract,
                TCG_TYPE_I64, 4);

            extension->args[0] = extension->args[1] = op->args[0];
            extension->args[2] = 0;
            extension->args[3] = 8 * host_bytes_of(op);
        }
        make_move(op, temp_arg(walk->words[word]));
    } else if (is_word && op->opc == INDEX_op_st) {
        TCGOp *copy = tcg_op_insert_after(s, op, INDEX_op_mov, TCG_TYPE_I64, 2);

        walk->words[word] = walk->words[word] ?: unused_temp(TCG_TYPE_I64);
        walk->word_runs[word] = walk->run;
        copy->args[0] = temp_arg(walk->words[word]);
        copy->args[1] = op->args[0];
    } else if (!is_load &&
               at < (size_t)(scratch_range.end - scratch_range.start)) {
        memset(walk->word_runs, 0, sizeof(walk->word_runs));
    }
}

/* A narrow number is often kept under ones, which each reader tests for. */
static void decide_choice(const FloatWalk *walk, TCGOp *op)
{
    const TCGTemp *bound = arg_temp(op->args[2]);
    const TCGCond condition = op->args[5];

    if (bound->kind == TEMP_CONST &&
        knowledge_of(walk, op->args[1]).ones > (uint64_t)bound->val &&
        (condition == TCG_COND_GTU || condition == TCG_COND_LEU)) {
        make_move(op, op->args[condition == TCG_COND_GTU ? 3 : 4]);
    }
}

static Knowledge result_of(const FloatWalk *walk, const TCGOp *op)
{
    Knowledge known = { 0 };

    if (op->opc == INDEX_op_mov) {
        known = knowledge_of(walk, op->args[1]);
    } else if (op->opc == INDEX_op_extract && op->args[2] == 0) {
        known = knowledge_of(walk, op->args[1]);
        known.bits = MIN(known.bits, op->args[3]);
        known.ones = 0;
    } else if (op->opc == INDEX_op_and) {
        known.zeros = knowledge_of(walk, op->args[2]).zeros;
    } else if (op->opc == INDEX_op_or) {
        const Knowledge a = knowledge_of(walk, op->args[1]);
        const Knowledge b = knowledge_of(walk, op->args[2]);

        /* A number is put under ones, or under what the register held. */
        known = a.bits ? a : b;
        known.bits =
            MIN(known.bits, (unsigned)cto64(a.bits ? b.zeros : a.zeros));
        known.ones = a.ones | b.ones;
        known.zeros = a.zeros & b.zeros;
    }
    return known;
}

static void walk_forwards(TCGContext *s, FloatWalk *walk, TCGOp *op)
{
    const NativeOp *native = op->opc == INDEX_op_call ? native_op_of(op) : NULL;
    const unsigned flags = tcg_op_defs[op->opc].flags;
    const unsigned outputs =
        native ? TCGOP_CALLO(op) : tcg_op_defs[op->opc].nb_oargs;

    if (native && native->emit == emit_guarded && outputs == 2) {
        walk_float(s, walk, op);
        return;
    }
    if ((op->opc == INDEX_op_call && !native) ||
        (flags & TCG_OPF_BB_END && !(flags & TCG_OPF_COND_BRANCH))) {
        walk->run++;
        return;
    }
    if (host_bytes_of(op) && arg_temp(op->args[1]) == tcgv_ptr_temp(tcg_env)) {
        walk_scratch(s, walk, op);
    } else if (host_bytes_of(op) && !outputs) {
        memset(walk->word_runs, 0, sizeof(walk->word_runs));
    } else if (op->opc == INDEX_op_movcond && TCGOP_TYPE(op) == TCG_TYPE_I64) {
        decide_choice(walk, op);
    }
    for (unsigned i = 0; i < outputs; i++) {
        learn(walk, op->args[i],
              !native && TCGOP_TYPE(op) == TCG_TYPE_I64 ? result_of(walk, op)
                                                        : (Knowledge){ 0 });
    }
}

static void tinsel_forward_floats(TCGContext *s)
{
    FloatWalk *walk;
    TCGOp *op;

    if (!has_float_words || s->nb_temps >= TCG_MAX_TEMPS - SCRATCH_WORDS) {
        return;
    }
    has_float_words = false;
    walk = tcg_malloc(sizeof(*walk));
    *walk = (FloatWalk){ .run = 1, .first_new_temp = &s->temps[s->nb_temps] };
    QTAILQ_FOREACH(op, &s->ops, link)
    {
        walk_forwards(s, walk, op);
    }
}
