/*
 * Reading and writing the CPU state. An instruction must seem to write its
 * results last, but to hold them all until then would spill registers. So once
 * the emitter has ended, each store is put as early as it can go: after the
 * last operation that reads the old bytes or may fault.
 */
#include "qemu/osdep.h"
#include "qemu/range.h"
#include "tinsel/internal.h"

/* The operand that a place is in. Files follow the operands. */
static unsigned space_of(TinselPlace place)
{
    return place / TV_SCRATCH - 2;
}

static OperandState *operand_of(TinselPlace place)
{
    return space_of(place) < TINSEL_MAX_OPERANDS
               ? &tinsel_emitter->operands[space_of(place)]
               : NULL;
}

/* A scalar that was read from a register may no longer equal it. */
static void forget_origins(Emitter *e)
{
    for (unsigned i = 0; i < e->value_count; i++) {
        e->values[i].origin_bytes = 0;
    }
}

intptr_t tinsel_locate(TinselPlace place, bool is_write)
{
    Emitter *e = tinsel_emitter;
    const OperandState *operand = operand_of(place);
    const unsigned offset = place % TV_SCRATCH;

    if (operand) {
        unsigned part = offset / operand->part_bytes;

        return (is_write ? operand->write : operand->read)[part] +
               offset % operand->part_bytes;
    }
    if (place < TV_REG(0)) {
        return e->frontend->scratch + (e->is_strip ? TINSEL_STRIP_SCRATCH : 0) +
               offset;
    }
    TinselRegister first = { .file = space_of(place) - TINSEL_MAX_OPERANDS };

    if (is_write) {
        forget_origins(e);
    }
    return e->frontend->locate(e->context, -1, first, is_write) + offset;
}

unsigned tinsel_part_bytes(TinselPlace place)
{
    const OperandState *operand = operand_of(place);

    return operand ? operand->part_bytes : 0;
}

bool tinsel_is_aligned(intptr_t offset, unsigned bytes)
{
    return (offset - tinsel_emitter->frontend->scratch) % MIN(bytes, 16) == 0;
}

static bool is_contiguous(TinselPlace place, unsigned bytes, bool is_write)
{
    const unsigned step = tinsel_part_bytes(place);
    const intptr_t first = tinsel_locate(place, is_write);

    if (step) {
        for (unsigned at = step - place % TV_SCRATCH % step; at < bytes;
             at += step) {
            if (tinsel_locate(place + at, is_write) != first + at) {
                return false;
            }
        }
    }
    return true;
}

static bool is_one_chunk(TinselPlace place, bool is_write)
{
    const unsigned bytes = tinsel_emitter->chunk_bytes;

    return is_contiguous(place, bytes, is_write) &&
           tinsel_is_aligned(tinsel_locate(place, is_write), bytes);
}

/* Whether each 8 bytes of a chunk are in one aligned piece. */
static bool is_in_words(TinselPlace place, bool is_write)
{
    return tinsel_part_bytes(place) % 8 == 0 && place % 8 == 0 &&
           tinsel_is_aligned(tinsel_locate(place, is_write), 8);
}

void tinsel_note_read(intptr_t offset, unsigned bytes)
{
    Emitter *e = tinsel_emitter;

    for (unsigned i = 0; i < e->pending_count; i++) {
        PendingStore *store = &e->pending[i];

        if (ranges_overlap(store->offset, store->bytes, offset, bytes)) {
            store->after = tcg_last_op();
        }
    }
}

void tinsel_note_fault(void)
{
    Emitter *e = tinsel_emitter;

    for (unsigned i = 0; i < e->pending_count; i++) {
        e->pending[i].after = tcg_last_op();
    }
}

/*
 * TCG replaces a load by the temp that was stored there, but only while that
 * temp is not reused. So this keeps a stored temp, and frees an older one.
 */
static void keep_temp(TCGTemp **slot, TCGTemp *temp)
{
    if (*slot) {
        tcg_temp_free_internal(*slot);
    }
    *slot = temp;
}

static void store(TinselPlace place, unsigned bytes, TCGType type, TV value)
{
    Emitter *e = tinsel_emitter;
    const bool is_result = operand_of(place);
    TCGTemp *temp;

    if (place >= TV_REG(0) && e->is_probing) {
        return;
    }
    temp = tinsel_new_temp(type);
    tinsel_move(temp, value);
    if (is_result) {
        g_assert(e->pending_count < PENDING_MAX);
        e->pending[e->pending_count++] =
            (PendingStore){ tinsel_locate(place, true), bytes, space_of(place),
                            temp, tcg_last_op() };
    } else {
        tinsel_store_temp(temp, tcg_env, tinsel_locate(place, true), bytes);
        if (type == TCG_TYPE_V64 || type == TCG_TYPE_V128) {
            keep_temp(&e->kept_scratch[e->next_kept++ % KEPT_SCRATCH], temp);
        } else {
            tcg_temp_free_internal(temp);
        }
    }
}

static bool results_overlap(void)
{
    const Emitter *e = tinsel_emitter;

    for (unsigned i = 1; i < e->pending_count; i++) {
        for (unsigned j = 0; j < i; j++) {
            if (ranges_overlap(e->pending[i].offset, e->pending[i].bytes,
                               e->pending[j].offset, e->pending[j].bytes)) {
                return true;
            }
        }
    }
    return false;
}

static void keep_recent(TCGTemp *temp, intptr_t offset, unsigned bytes)
{
    TinselBlock *block = tinsel_emitter->block;
    struct TinselResult *slot =
        &block->recent[block->next_recent++ % TINSEL_RECENT_RESULTS];

    keep_temp(&slot->temp, temp);
    slot->offset = offset;
    slot->bytes = bytes;
}

/* The latest of the recent results that has any of these bytes, or NULL. */
static const struct TinselResult *last_result(intptr_t offset, unsigned bytes)
{
    const TinselBlock *block = tinsel_emitter->block;

    for (unsigned age = 1; age <= TINSEL_RECENT_RESULTS; age++) {
        const struct TinselResult *result =
            &block->recent[(block->next_recent + TINSEL_RECENT_RESULTS - age) %
                           TINSEL_RECENT_RESULTS];

        if (result->temp &&
            ranges_overlap(result->offset, result->bytes, offset, bytes)) {
            return result;
        }
    }
    return NULL;
}

/*
 * Whether the last store to these 16 bytes wrote 8 of them. A load of all 16
 * would then stall until that store had retired.
 */
static bool had_half_written(intptr_t offset)
{
    const struct TinselResult *last = last_result(offset, 16);

    return last && last->bytes == 8;
}

void tinsel_place_pending_stores(void)
{
    Emitter *e = tinsel_emitter;
    const bool in_order = results_overlap();

    /* Of results that overlap, the first operand's is written last. */
    for (unsigned operand = e->operand_count; operand-- > 0;) {
        for (unsigned i = 0; i < e->pending_count; i++) {
            const PendingStore *pending = &e->pending[i];

            if (pending->operand == operand) {
                tcg_ctx->emit_before_op =
                    in_order ? NULL : QTAILQ_NEXT(pending->after, link);
                tinsel_store_temp(pending->temp, tcg_env, pending->offset,
                                  pending->bytes);
                tcg_ctx->emit_before_op = NULL;
                keep_recent(pending->temp, pending->offset, pending->bytes);
            }
        }
    }
    for (unsigned i = 0; i < KEPT_SCRATCH; i++) {
        keep_temp(&e->kept_scratch[i], NULL);
    }
}

static TV load_half_to_join(TinselPlace place)
{
    const intptr_t offset = tinsel_locate(place, false);
    TV half = tinsel_host_is_native() ? tinsel_load_half(offset)
                                      : tinsel_load_repeated(offset, 8);

    tinsel_note_read(offset, 8);
    return half;
}

TV tv_load(TinselPlace place)
{
    static const int16_t in_order[CHUNK_MAX / 2] = { 0,  1,  2,  3, 4,  5,
                                                     6,  7,  8,  9, 10, 11,
                                                     12, 13, 14, 15 };
    Emitter *e = tinsel_emitter;
    const TinselPlace start = place + e->position;
    const intptr_t offset = tinsel_locate(start, false);
    const unsigned scope = tinsel_open_scope();
    TV chunk;

    if (e->chunk_bytes == 16 && is_in_words(start, false) &&
        (!is_one_chunk(start, false) || had_half_written(offset))) {
        TV low = load_half_to_join(start);

        chunk = tinsel_join_halves(low, load_half_to_join(start + 8));
    } else if (is_one_chunk(start, false)) {
        chunk = tinsel_load_chunk(tcg_env, offset);
        tinsel_note_read(offset, e->chunk_bytes);
    } else {
        e->position = 0;
        chunk = tv_gather(start, 2, in_order);
        e->position = start - place;
    }
    return tinsel_close_scope(scope, chunk);
}

/* As wide as the place's parts allow. */
static void store_scalar(TinselPlace place, unsigned bytes, TV scalar)
{
    if (is_contiguous(place, bytes, true)) {
        store(place, bytes, TCG_TYPE_I64, scalar);
    } else {
        store_scalar(place, bytes / 2, scalar);
        store_scalar(place + bytes / 2, bytes / 2,
                     tinsel_scalar_op(LANE_SHRS, scalar, tv_const(bytes * 4)));
    }
}

void tv_store(TinselPlace place, TV vector)
{
    Emitter *e = tinsel_emitter;
    unsigned scope = tinsel_open_scope();

    place += e->position;
    if (is_one_chunk(place, true)) {
        store(place, e->chunk_bytes, e->type, vector);
    } else if (vector->temp && is_in_words(place, true)) {
        const intptr_t staging = e->frontend->scratch + STAGING_AT;

        /* The patched optimizer does this in registers. */
        tinsel_store_chunk(tcg_env, staging, vector);
        for (unsigned at = 0; at < e->chunk_bytes; at += 8) {
            store(place + at, 8, tinsel_chunk_type(8),
                  tinsel_load_half(staging + at));
        }
    } else {
        TV words[CHUNK_MAX / 8];

        tinsel_split_chunk(vector, 0, words);
        for (unsigned at = 0; at < e->chunk_bytes; at += 8) {
            store_scalar(place + at, 8, words[at / 8]);
        }
    }
    tinsel_close_scope(scope, NULL);
    tinsel_use(vector);
}

/*
 * TCG replaces a load by the temp that was stored only if they are equally
 * wide. So a lane of a word that has just been written is cut out of that word.
 */
static TV read_lane(intptr_t offset, MemOp size_and_sign)
{
    const unsigned bytes = memop_size(size_and_sign);
    const struct TinselResult *last = last_result(offset, bytes);

    if (!last || last->temp->base_type != TCG_TYPE_I64 || last->bytes != 8 ||
        offset < last->offset || offset + bytes > last->offset + 8) {
        return tinsel_load_scalar(tcg_env, offset, size_and_sign);
    }
    TV lane = tinsel_load_scalar(tcg_env, last->offset, MO_UQ);

    (size_and_sign & MO_SIGN ? tcg_gen_sextract_i64 : tcg_gen_extract_i64)(
        tinsel_i64(lane), tinsel_i64(lane), (offset - last->offset) * 8,
        bytes * 8);
    return lane;
}

TV tv_read(TinselPlace place, MemOp size_and_sign)
{
    const unsigned bytes = memop_size(size_and_sign);
    const intptr_t offset = tinsel_join_parts(place, bytes);
    TV scalar = read_lane(offset, size_and_sign);

    if (operand_of(place) && !tinsel_emitter->joined_bytes) {
        scalar->origin = offset;
        scalar->origin_bytes = bytes;
    }
    tinsel_note_read(offset, bytes);
    tinsel_emitter->joined_bytes = 0;
    return scalar;
}

void tv_write(TinselPlace place, MemOp size, TV scalar)
{
    unsigned scope = tinsel_open_scope();

    store_scalar(place, memop_size(size), scalar);
    tinsel_close_scope(scope, NULL);
    tinsel_use(scalar);
}

void tv_set_flag(unsigned operand, TV any)
{
    Emitter *e = tinsel_emitter;
    const intptr_t flag = e->operands[operand].write[0];
    unsigned scope = tinsel_open_scope();

    if (e->is_probing || tinsel_is(any, 0)) {
        /* Nothing to set. */
    } else if (e->chunk_bytes <= 16) {
        TCGTemp *temp = tinsel_new_temp(e->type);

        /* Kept, or the next instruction to set it would wait for this store. */
        tinsel_move(temp, tv_or(64, tinsel_load_chunk(tcg_env, flag), any));
        tinsel_store_temp(temp, tcg_env, flag, e->chunk_bytes);
        keep_recent(temp, flag, e->chunk_bytes);
    } else {
        TV words[CHUNK_MAX / 8];
        TV merged = tinsel_load_scalar(tcg_env, flag, MO_UQ);

        tinsel_split_chunk(any, 0, words);
        for (unsigned i = 0; i < e->chunk_bytes / 8; i++) {
            merged = tinsel_scalar_op(LANE_OR, merged, words[i]);
        }
        tcg_gen_st_i64(tinsel_i64(merged), tcg_env, flag);
    }
    tinsel_close_scope(scope, NULL);
    tinsel_use(any);
}

/* A `from` of -1 stands for zeros. */
static void copy(intptr_t to, intptr_t from, unsigned bytes, unsigned unit)
{
    const TCGType type = unit < 8 ? TCG_TYPE_I64 : tinsel_chunk_type(unit);
    const unsigned step = MIN(unit, (unsigned)tcg_type_size(type));
    TCGTemp *temp = type == TCG_TYPE_I64
                        ? tcgv_i64_temp(tcg_constant_i64(0))
                        : tcgv_vec_temp(tcg_constant_vec(type, MO_64, 0));

    for (unsigned at = 0; at < bytes; at += step) {
        if (from >= 0) {
            temp = tinsel_new_temp(type);
            if (type == TCG_TYPE_I64) {
                tcg_gen_ld_i64(temp_tcgv_i64(temp), tcg_env, from + at);
            } else {
                tcg_gen_ld_vec(temp_tcgv_vec(temp), tcg_env, from + at);
            }
        }
        tinsel_store_temp(temp, tcg_env, to + at, step);
        tcg_temp_free_internal(temp);
    }
}

/* The widest steps first; offsets are aligned as the size is, up to 16. */
void tinsel_emit_copy(intptr_t to, intptr_t from, unsigned bytes)
{
    for (unsigned at = 0, unit = CHUNK_MAX; at < bytes; unit /= 2) {
        unsigned whole = (bytes - at) / unit * unit;

        if (whole) {
            copy(to + at, from < 0 ? from : from + at, whole, unit);
        }
        at += whole;
    }
}

void tinsel_emit_clear(intptr_t to, unsigned bytes)
{
    tinsel_emit_copy(to, -1, bytes);
}

intptr_t tinsel_join_parts(TinselPlace place, unsigned bytes)
{
    Emitter *e = tinsel_emitter;
    const unsigned step = tinsel_part_bytes(place);
    const intptr_t joined = e->frontend->scratch + JOINED_AT + e->joined_bytes;

    if (is_contiguous(place, bytes, false)) {
        return tinsel_locate(place, false);
    }
    for (unsigned at = 0; at < bytes;) {
        unsigned size =
            MIN(bytes - at, step - (place + at) % TV_SCRATCH % step);
        intptr_t from = tinsel_locate(place + at, false);
        unsigned unit = 1u << ctz32(size | at | CHUNK_MAX);

        copy(joined + at, from, size,
             tinsel_is_aligned(from, unit) ? unit : MIN(unit, 8));
        tinsel_note_read(from, size);
        at += size;
    }
    e->joined_bytes += ROUND_UP(bytes, CHUNK_MAX);
    g_assert(JOINED_AT + e->joined_bytes <= offsetof(TinselScratch, slots));
    return joined;
}
