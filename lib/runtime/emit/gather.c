/*
 * Permutations. TCG has no shuffle, so a chunk is put together from loads:
 * whole aligned chunks, and single elements repeated across one.
 */
#include "qemu/osdep.h"
#include "tinsel/internal.h"

/* Where each byte of the chunk comes from, and which are still missing. */
typedef struct Wanted {
    intptr_t from[CHUNK_MAX];
    uint32_t missing;
} Wanted;

/* The missing bytes that `bytes` at `offset`, repeated, would supply. */
static uint32_t supplied(const Wanted *wanted, intptr_t offset, unsigned bytes)
{
    uint32_t found = 0;

    if (tinsel_is_aligned(offset, bytes)) {
        for (uint32_t rest = wanted->missing; rest; rest &= rest - 1) {
            unsigned i = ctz32(rest);

            found |= (uint32_t)(wanted->from[i] == offset + i % bytes) << i;
        }
    }
    return found;
}

static TV load_repeated(intptr_t offset, unsigned bytes, uint32_t used)
{
    const Emitter *e = tinsel_emitter;
    TV chunk;

    if (bytes == e->chunk_bytes) {
        chunk = tinsel_load_chunk(tcg_env, offset);
    } else if (e->type != TCG_TYPE_I64) {
        chunk = tinsel_new_value();
        tcg_gen_dup_mem_vec(ctz32(bytes), tinsel_vec(chunk), tcg_env, offset);
    } else {
        unsigned first = ctz32(used) & -bytes;

        chunk = tinsel_load_scalar(tcg_env, offset, size_memop(bytes));
        chunk = used >> first >> bytes
                    ? tv_dup(bytes * 8, chunk)
                    : tv_shls(64, chunk, tv_const((uint64_t)first * 8));
    }
    tinsel_note_read(offset, bytes);
    return chunk;
}

/* Merges in the load that has the first missing byte and the most others. */
static TV add_load(Wanted *wanted, TV chunk, unsigned part_bytes)
{
    const unsigned chunk_bytes = tinsel_emitter->chunk_bytes;
    const unsigned first = ctz32(wanted->missing);
    unsigned best_bytes = 0;
    uint32_t best = 0;
    TV loaded;

    for (unsigned bytes = 1; bytes <= chunk_bytes; bytes *= 2) {
        if (bytes > 8 && bytes < chunk_bytes) {
            continue;
        }
        uint32_t found =
            supplied(wanted, wanted->from[first] - first % bytes, bytes);
        /*
         * A whole chunk of a register may still be in a temp. Scratch may hold
         * a narrow store, after which a wide load would stall.
         */
        bool wins_ties =
            bytes == chunk_bytes ? part_bytes >= bytes : bytes <= 4;

        if (ctpop32(found) + wins_ties > ctpop32(best) && found) {
            best = found;
            best_bytes = bytes;
        }
    }
    loaded = load_repeated(wanted->from[first] - first % best_bytes, best_bytes,
                           best);
    wanted->missing &= ~best;
    return chunk ? tv_select(64, tinsel_byte_mask(best), loaded, chunk)
                 : loaded;
}

TV tv_gather(TinselPlace place, unsigned unit_bytes, const int16_t *map)
{
    const Emitter *e = tinsel_emitter;
    const unsigned scope = tinsel_open_scope();
    Wanted wanted = { .missing = 0 };
    TV chunk = NULL;

    for (unsigned i = 0; i < e->chunk_bytes; i++) {
        unsigned at = e->position + i;
        int unit = map[at / unit_bytes];

        if (unit >= 0) {
            wanted.from[i] = tinsel_locate(
                place + unit * unit_bytes + at % unit_bytes, false);
            wanted.missing |= 1u << i;
        }
    }
    while (wanted.missing) {
        /* A scope for each step, or 32 of them would hold 32 temps. */
        unsigned step = tinsel_open_scope();
        TV merged = add_load(&wanted, chunk, tinsel_part_bytes(place));

        if (chunk) {
            tinsel_move(chunk->temp, merged);
        }
        chunk = tinsel_close_scope(step, chunk ? chunk : merged);
    }
    return tinsel_close_scope(scope, chunk ? chunk : tv_const(0));
}
