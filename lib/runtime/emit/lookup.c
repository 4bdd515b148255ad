/* Reads and writes at offsets that are known only at run time. */
#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "tinsel/internal.h"

typedef struct Pointer {
    TCGv_ptr base;
    intptr_t offset;
} Pointer;

/* Needs a scope, which owns the temp. */
static Pointer advance(Pointer pointer, TV bytes)
{
    if (!bytes->temp) {
        return (Pointer){ pointer.base,
                          pointer.offset + (intptr_t)bytes->constant };
    }
    TCGv_ptr sum = temp_tcgv_ptr(tinsel_new_scalar()->temp);

    tcg_gen_add_ptr(sum, pointer.base, temp_tcgv_ptr(bytes->temp));
    return (Pointer){ sum, pointer.offset };
}

static TV load_element(Pointer table, MemOp element, TV index)
{
    Pointer at =
        advance(table, tinsel_scalar_op(LANE_SHLS, index, tv_const(element)));

    return tinsel_load_scalar(at.base, at.offset, element);
}

static TV look_up_lanes(unsigned bits, unsigned lanes, MemOp element,
                        Pointer table, TV index)
{
    const Emitter *e = tinsel_emitter;
    const intptr_t staging = e->frontend->scratch + STAGING_AT;
    const unsigned lane_bytes = bits / 8;
    TV words[CHUNK_MAX / 8];

    if (!e->vector_bytes) {
        return load_element(table, element, index);
    }
    tinsel_store_chunk(tcg_env, staging, index);
    for (unsigned at = 0; at < e->chunk_bytes; at += lane_bytes) {
        if (at % 8 == 0) {
            words[at / 8] = tinsel_new_scalar();
            tcg_gen_movi_i64(tinsel_i64(words[at / 8]), 0);
        }
        if ((e->position + at) / lane_bytes < lanes) {
            unsigned scope = tinsel_open_scope();
            TCGv_i64 word = tinsel_i64(words[at / 8]);
            TCGv_i64 found = tinsel_i64(
                load_element(table, element,
                             tinsel_load_scalar(tcg_env, staging + at,
                                                size_memop(lane_bytes))));

            tcg_gen_shli_i64(found, found, (int64_t)(at % 8) * 8);
            tcg_gen_or_i64(word, word, found);
            tinsel_close_scope(scope, NULL);
        }
    }
    return tinsel_join_words(words);
}

static TV look_up(unsigned bits, unsigned lanes, MemOp element, Pointer table,
                  TV index)
{
    unsigned scope = tinsel_open_scope();
    TV found = tinsel_close_scope(
        scope, look_up_lanes(bits, lanes, element, table, index));

    tinsel_use(index);
    return found;
}

static Pointer open_table(TinselPlace table, unsigned bytes)
{
    return (Pointer){ tcg_env, tinsel_join_parts(table, bytes) };
}

static TV close_table(Pointer table, unsigned bytes, TV found)
{
    tinsel_note_read(table.offset, bytes);
    tinsel_emitter->joined_bytes = 0;
    return found;
}

TV tv_lookup(unsigned bits, unsigned lanes, MemOp element, TinselPlace table,
             unsigned bytes, TV index)
{
    if (!index->temp && !tinsel_emitter->vector_bytes) {
        const uint64_t known = tv_known(index);

        /* Control never reaches an index that is out of range. */
        return known < bytes >> element
                   ? tv_read(table + (known << element), element)
                   : tv_const(0);
    }
    Pointer start = open_table(table, bytes);

    return close_table(start, bytes,
                       look_up(bits, lanes, element, start, index));
}

TV tv_lookup_constant(unsigned bits, unsigned lanes, MemOp element,
                      const uint64_t *table, unsigned bytes, TV index)
{
    if (!index->temp && !tinsel_emitter->vector_bytes) {
        const uint64_t known = tv_known(index);
        const unsigned size = memop_size(element);

        return tv_const(
            known < bytes / size
                ? ldn_he_p((const uint8_t *)table + known * size, (int)size)
                : 0);
    }
    tinsel_log_constants(table, bytes);
    return look_up(bits, lanes, element,
                   (Pointer){ tcg_constant_ptr(table), 0 }, index);
}

TV tv_window(TinselPlace table, unsigned bytes, TV offset)
{
    const Emitter *e = tinsel_emitter;
    const Pointer start = open_table(table, bytes);
    const unsigned scope = tinsel_open_scope();
    Pointer at = advance(start, offset);
    TV chunk;

    at.offset += e->position;
    if (HOST_IS_X86 && e->type != TCG_TYPE_V128) {
        chunk = tinsel_load_chunk(at.base, at.offset);
    } else {
        TV words[CHUNK_MAX / 8];

        for (unsigned i = 0; i < e->chunk_bytes; i += 8) {
            words[i / 8] = tinsel_load_scalar(at.base, at.offset + i, MO_UQ);
        }
        chunk = tinsel_join_words(words);
    }
    tinsel_close_scope(scope, chunk);
    tinsel_use(offset);
    return close_table(start, bytes, chunk);
}

void tv_write_at(TinselPlace table, MemOp size, TV offset, TV scalar)
{
    unsigned scope = tinsel_open_scope();
    Pointer at =
        advance((Pointer){ tcg_env, tinsel_locate(table, true) }, offset);

    tinsel_store_temp(tcgv_i64_temp(tinsel_i64(scalar)), at.base, at.offset,
                      memop_size(size));
    tinsel_close_scope(scope, NULL);
    tinsel_use(offset);
    tinsel_use(scalar);
}
