/*
 * Included by optimize.c. TCG replaces a load from the CPU state by a temp that
 * is known to equal it, but only if the two are equally wide. This also takes a
 * half out of such a temp, and joins two halves. Otherwise the first would wait
 * for a store to reach the load, and the second for two stores to retire.
 */
#ifdef CONFIG_TINSEL_TCG

#define HALF_BYTES 8

static TCGTemp *known_vector(OptContext *ctx, TCGType type, intptr_t offset)
{
    TCGTemp *known = find_mem_copy_for(ctx, type, offset);

    return known && known->base_type == type ? known : NULL;
}

static void make_unpack(OptContext *ctx, TCGOp *op, TCGOpcode opcode,
                        TCGTemp *a, TCGTemp *b)
{
    op->opc = opcode;
    TCGOP_VECE(op) = MO_64;
    op->args[1] = temp_arg(a);
    op->args[2] = temp_arg(b);
    finish_folding(ctx, op);
}

static bool take_half(OptContext *ctx, TCGOp *op, intptr_t offset)
{
    TCGTemp *as_low = known_vector(ctx, TCG_TYPE_V128, offset);
    TCGTemp *as_high = known_vector(ctx, TCG_TYPE_V128, offset - HALF_BYTES);

    if (as_low) {
        tcg_opt_gen_mov(ctx, op, op->args[0], temp_arg(as_low));
    } else if (as_high) {
        make_unpack(ctx, op, INDEX_op_x86_punpckh_vec, as_high, as_high);
    }
    return as_low || as_high;
}

static bool is_known_half(OptContext *ctx, intptr_t offset)
{
    return find_mem_copy_for(ctx, TCG_TYPE_V64, offset) ||
           find_mem_copy_for(ctx, TCG_TYPE_I64, offset);
}

/* A temp with this half, which is loaded ahead of `op` if need be. */
static TCGTemp *half_before(OptContext *ctx, TCGOp *op, intptr_t offset)
{
    TCGTemp *half = known_vector(ctx, TCG_TYPE_V64, offset);

    if (!half) {
        TCGOp *load = tcg_op_insert_before(ctx->tcg, op, INDEX_op_ld_vec,
                                           TCG_TYPE_V64, 3);

        half = tcg_temp_new_internal(TCG_TYPE_V64, TEMP_EBB);
        init_ts_info(ctx, half);
        load->args[0] = temp_arg(half);
        load->args[1] = tcgv_ptr_arg(tcg_env);
        load->args[2] = offset;
    }
    return half;
}

static bool join_halves(OptContext *ctx, TCGOp *op, intptr_t offset)
{
    const intptr_t high = offset + HALF_BYTES;

    if (!(is_known_half(ctx, offset) || is_known_half(ctx, high)) ||
        !tinsel_has_spare_temps(ctx->tcg)) {
        return false;
    }
    make_unpack(ctx, op, INDEX_op_x86_punpckl_vec, half_before(ctx, op, offset),
                half_before(ctx, op, high));
    return true;
}

/* Rewrites a load that TCG could not replace. False if it stays a load. */
static bool tinsel_fold_halves(OptContext *ctx, TCGOp *op)
{
    const intptr_t offset = op->args[2];
    const bool is_folded =
        (ctx->type == TCG_TYPE_V64 && take_half(ctx, op, offset)) ||
        (ctx->type == TCG_TYPE_V128 && join_halves(ctx, op, offset));

    if (is_folded) {
        record_mem_copy(ctx, ctx->type, arg_temp(op->args[0]), offset,
                        offset + tcg_type_size(ctx->type) - 1);
    }
    return is_folded;
}

#else
#define tinsel_fold_halves(ctx, op) false
#endif
