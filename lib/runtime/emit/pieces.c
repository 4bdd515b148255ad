/* Bytes of a scalable operand, at offsets that may be known only at run time.
 */
#include "qemu/osdep.h"
#include "tinsel/strips.h"

typedef struct Pointer {
    TCGv_ptr base;
    intptr_t offset;
} Pointer;

static const ScalableOperand *operand_at(unsigned index)
{
    return &tinsel_scalable()->operands[index];
}

static Pointer pointer_to(const ScalableOperand *operand, TV offset)
{
    if (!offset->temp) {
        return (Pointer){ tcg_env, operand->at + (intptr_t)offset->constant };
    }
    const TCGv_ptr base = temp_tcgv_ptr(tinsel_new_scalar()->temp);

    tcg_gen_add_ptr(base, tcg_env, temp_tcgv_ptr(offset->temp));
    return (Pointer){ base, operand->at };
}

static TV load(const ScalableOperand *operand, TV offset, unsigned bytes)
{
    const Pointer from = pointer_to(operand, offset);

    return tinsel_load_scalar(from.base, from.offset, size_memop(bytes));
}

static TV is_inside(const ScalableOperand *operand, TV offset)
{
    return tv_ltu(64, offset, tv_const(operand->bytes));
}

/* It loads the nearest word that is inside, and shifts zeros into that. */
static TV read_anywhere(const ScalableOperand *operand, TV offset)
{
    TV nearest = tv_smin(64, tv_smax(64, offset, tv_const(0)),
                         tv_const(operand->bytes - 8));
    TV above = tv_shls(64, tv_sub(64, offset, nearest), tv_const(3));
    TV below = tv_sub(64, tv_const(0), above);
    TV word = load(operand, nearest, 8);

    return tv_select(64, tv_ltu(64, above, tv_const(64)),
                     tv_shrs(64, word, tv_and(64, above, tv_const(63))),
                     tv_and(64,
                            tv_shls(64, word, tv_and(64, below, tv_const(63))),
                            tv_ltu(64, below, tv_const(64))));
}

TV tinsel_read_piece(unsigned index, TV offset, unsigned bytes, PieceKind kind)
{
    const ScalableOperand *operand = operand_at(index);

    if (kind == PIECE_INSIDE ||
        (!offset->temp && offset->constant <= operand->bytes - bytes)) {
        return load(operand, offset, bytes);
    }
    if (kind == PIECE_ANYWHERE) {
        return tv_and(64, read_anywhere(operand, offset),
                      tv_const(lane_ones(8 * bytes)));
    }
    TV inside = is_inside(operand, offset);

    return tv_and(64, load(operand, tv_and(64, offset, inside), bytes), inside);
}

void tinsel_write_piece(unsigned index, TV offset, unsigned bytes,
                        PieceKind kind, TV value)
{
    const ScalableOperand *operand = operand_at(index);
    const intptr_t nowhere = tinsel_emitter->frontend->scratch + STAGING_AT;

    if (kind != PIECE_INSIDE) {
        offset = tv_select(64, is_inside(operand, offset), offset,
                           tv_const((uint64_t)(nowhere - operand->at)));
    }
    const Pointer to = pointer_to(operand, offset);

    tinsel_store_temp(tcgv_i64_temp(tinsel_i64(value)), to.base, to.offset,
                      bytes);
}

void tinsel_move_chunks(unsigned index, TV offset, unsigned bytes,
                        TinselPlace scratch, bool is_write)
{
    const Emitter *e = tinsel_emitter;
    const Pointer own = pointer_to(operand_at(index), offset);

    for (tv_begin(bytes); tv_next();) {
        if (is_write) {
            tinsel_store_chunk(own.base, own.offset + e->position,
                               tv_load(scratch));
        } else {
            tv_store(scratch,
                     tinsel_load_chunk(own.base, own.offset + e->position));
        }
    }
}
