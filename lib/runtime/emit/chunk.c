/* Cutting vectors into chunks that the host has, and building chunks. */
#include "qemu/osdep.h"
#include "host/cpuinfo.h"
#include "qemu/log.h"
#include "qemu/memalign.h"
#include "tinsel/internal.h"

#define POOL_BYTES 16384

static unsigned widest_chunk = CHUNK_MAX;

/*
 * TINSEL_VECTOR_BITS plays an older host, so that one machine can test them
 * all. TCG's back end must not see the features change once it is at work.
 */
static __attribute__((constructor)) void limit_host_vectors(void)
{
    const char *bits = g_getenv("TINSEL_VECTOR_BITS");

    if (!bits) {
        return;
    }
    if (!g_strv_contains((const char *[]){ "256", "128", "0", NULL }, bits)) {
        g_printerr("TINSEL_VECTOR_BITS must be 256, 128 or 0\n");
        exit(EXIT_FAILURE);
    }
    widest_chunk = g_ascii_strtoull(bits, NULL, 10) / 8;
#ifdef __x86_64__
    cpuinfo = cpuinfo_init() & ~(CPUINFO_AVX512F | CPUINFO_GFNI);
#endif
}

TCGType tinsel_chunk_type(unsigned bytes)
{
    static const TCGType types[] = { TCG_TYPE_V256, TCG_TYPE_V128,
                                     TCG_TYPE_V64 };

    for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
        unsigned size = tcg_type_size(types[i]);

        if (size <= widest_chunk && bytes % size == 0 &&
            tcg_op_supported(INDEX_op_add_vec, types[i], 0)) {
            return types[i];
        }
    }
    return TCG_TYPE_I64;
}

void tv_begin(unsigned bytes)
{
    Emitter *e = tinsel_emitter;

    e->type = tinsel_chunk_type(bytes);
    e->chunk_bytes = tcg_type_size(e->type);
    e->vector_bytes = bytes;
    e->position = 0;
    e->in_loop = false;
}

bool tv_next(void)
{
    Emitter *e = tinsel_emitter;

    e->position += e->in_loop ? e->chunk_bytes : 0;
    e->in_loop = e->position < e->vector_bytes;
    if (!e->in_loop) {
        tinsel_release_held(&e->held_vectors);
        e->type = TCG_TYPE_I64;
        e->chunk_bytes = 8;
        e->vector_bytes = e->position = 0;
    }
    return e->in_loop;
}

TV tinsel_load_scalar(TCGv_ptr base, intptr_t offset, MemOp size_and_sign)
{
    static void (*const loads[])(TCGv_i64, TCGv_ptr, tcg_target_long) = {
        [MO_UB] = tcg_gen_ld8u_i64,  [MO_SB] = tcg_gen_ld8s_i64,
        [MO_UW] = tcg_gen_ld16u_i64, [MO_SW] = tcg_gen_ld16s_i64,
        [MO_UL] = tcg_gen_ld32u_i64, [MO_SL] = tcg_gen_ld32s_i64,
        [MO_UQ] = tcg_gen_ld_i64,    [MO_SQ] = tcg_gen_ld_i64,
    };
    TV value = tinsel_new_scalar();

    loads[size_and_sign](tinsel_i64(value), base, offset);
    return value;
}

TV tinsel_load_chunk(TCGv_ptr base, intptr_t offset)
{
    if (tinsel_emitter->type == TCG_TYPE_I64) {
        return tinsel_load_scalar(base, offset, MO_UQ);
    }
    TV chunk = tinsel_new_value();

    tcg_gen_ld_vec(tinsel_vec(chunk), base, offset);
    return chunk;
}

TV tinsel_load_half(intptr_t offset)
{
    Emitter *e = tinsel_emitter;
    const TCGType type = e->type;
    TV half;

    e->type = tinsel_chunk_type(8);
    half = tinsel_load_chunk(tcg_env, offset);
    e->type = type;
    return half;
}

TV tinsel_load_repeated(intptr_t offset, unsigned bytes)
{
    TV chunk = tinsel_new_value();

    tcg_gen_dup_mem_vec(ctz32(bytes), tinsel_vec(chunk), tcg_env, offset);
    return chunk;
}

TV tinsel_join_halves(TV low, TV high)
{
#ifdef CONFIG_TINSEL_TCG
    if (tinsel_host_is_native()) {
        TV whole = tinsel_new_value();

        tcg_gen_tinsel_join(tinsel_vec(whole), tinsel_vec(low),
                            tinsel_vec(high));
        return whole;
    }
#endif
    return tv_select(64, tinsel_byte_mask(0xff), low, high);
}

void tinsel_store_temp(TCGTemp *temp, TCGv_ptr base, intptr_t offset,
                       unsigned bytes)
{
    static void (*const stores[])(TCGv_i64, TCGv_ptr, tcg_target_long) = {
        tcg_gen_st8_i64, tcg_gen_st16_i64, tcg_gen_st32_i64, tcg_gen_st_i64
    };

    if (temp->base_type == TCG_TYPE_I64) {
        stores[ctz32(bytes)](temp_tcgv_i64(temp), base, offset);
    } else {
        tcg_gen_st_vec(temp_tcgv_vec(temp), base, offset);
    }
}

void tinsel_store_chunk(TCGv_ptr base, intptr_t offset, TV chunk)
{
    Emitter *e = tinsel_emitter;

    tinsel_store_temp(e->type == TCG_TYPE_I64
                          ? tcgv_i64_temp(tinsel_i64(chunk))
                          : tcgv_vec_temp(tinsel_vec(chunk)),
                      base, offset, e->chunk_bytes);
}

TV tinsel_scalar_op(TinselLaneOp op, TV a, TV b)
{
    Emitter *e = tinsel_emitter;
    TCGType type = e->type;
    TV result;

    e->type = TCG_TYPE_I64;
    result = tv_op(op, 64, a, b, NULL);
    e->type = type;
    return result;
}

static void gen_dup(MemOp size, TCGv_vec vector, TCGv_i64 scalar)
{
#ifdef __aarch64__
    /* For one 64-bit lane, this back end emits an undefined instruction. */
    if (size == MO_64 && tinsel_emitter->type == TCG_TYPE_V64) {
        TCGv_vec two_lanes = tcg_temp_new_vec(TCG_TYPE_V128);

        tcg_gen_dup_i64_vec(size, two_lanes, scalar);
        tcg_gen_mov_vec(vector, two_lanes);
        tcg_temp_free_vec(two_lanes);
        return;
    }
#endif
    tcg_gen_dup_i64_vec(size, vector, scalar);
}

TV tv_dup(unsigned bits, TV scalar)
{
    unsigned scope = tinsel_open_scope();
    TV chunk;

    if (!scalar->temp) {
        chunk = tv_const(lane_repeat(bits, scalar->constant));
    } else if (tinsel_emitter->type == TCG_TYPE_I64) {
        chunk = tv_mul(64, tv_and(64, scalar, tv_const(lane_ones(bits))),
                       tv_const(lane_repeat(bits, 1)));
    } else if (bits <= scalar->origin_bytes * 8) {
        chunk = tinsel_load_repeated(scalar->origin, bits / 8);
        tinsel_note_read(scalar->origin, bits / 8);
    } else {
        chunk = tinsel_new_value();
        gen_dup(ctz32(bits / 8), tinsel_vec(chunk), tinsel_i64(scalar));
    }
    tinsel_close_scope(scope, chunk);
    tinsel_use(scalar);
    return chunk;
}

void tinsel_log_constants(const uint64_t *words, unsigned bytes)
{
    for (unsigned i = 0; i < bytes / 8; i++) {
        qemu_log_mask(CPU_LOG_TB_OP, "tinsel constant %p %" PRIx64 "\n",
                      &words[i], words[i]);
    }
}

/* TCG's own constants repeat every 8 bytes; others come from a pool of ours. */
static const uint8_t *intern(const uint64_t *words, unsigned bytes)
{
    static GMutex lock;
    static GHashTable *known;
    static uint8_t *pool;
    static unsigned used = POOL_BYTES;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(GBytes) key = g_bytes_new_static(words, bytes);
    uint8_t *copy;

    if (!known) {
        known = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    }
    copy = g_hash_table_lookup(known, key);
    if (!copy) {
        if (used == POOL_BYTES) {
            pool = qemu_memalign(POOL_BYTES, POOL_BYTES);
            used = 0;
        }
        copy = memcpy(pool + used, words, bytes);
        used += CHUNK_MAX;
        tinsel_log_constants((const uint64_t *)copy, bytes);
        g_hash_table_insert(known, g_bytes_new_static(copy, bytes), copy);
    }
    return copy;
}

static TV constant_chunk(const uint64_t *words)
{
    unsigned bytes = tinsel_emitter->chunk_bytes;
    uintptr_t address;

    if (!memcmp(words, words + 1, bytes - 8)) {
        return tv_const(words[0]);
    }
    /* One base for the whole pool: every distinct constant costs a temp. */
    address = (uintptr_t)intern(words, bytes);
    return tinsel_load_chunk(tcg_constant_ptr(address & -POOL_BYTES),
                             address % POOL_BYTES);
}

TV tv_words(const uint64_t *words)
{
    return constant_chunk(words + tinsel_emitter->position / 8);
}

TV tinsel_byte_mask(uint32_t bytes)
{
    uint64_t words[CHUNK_MAX / 8] = { 0 };

    for (unsigned i = 0; i < tinsel_emitter->chunk_bytes; i++) {
        words[i / 8] |= (uint64_t)(bytes >> i & 1) * 0xff << i % 8 * 8;
    }
    return constant_chunk(words);
}

void tinsel_split_chunk(TV chunk, unsigned slot, TV *words)
{
    Emitter *e = tinsel_emitter;
    intptr_t staging = e->frontend->scratch + STAGING_AT + slot * CHUNK_MAX;
    bool is_word = !chunk->temp || chunk->temp->base_type == TCG_TYPE_I64;

    if (!is_word) {
        tinsel_store_chunk(tcg_env, staging, chunk);
    }
    for (unsigned at = 0; at < e->chunk_bytes; at += 8) {
        words[at / 8] =
            is_word ? chunk : tinsel_load_scalar(tcg_env, staging + at, MO_UQ);
    }
}

/* In registers: a vector load straight after narrower stores would stall. */
TV tinsel_join_words(const TV *words)
{
    TV chunk = tv_dup(64, words[0]);

    for (unsigned at = 8; at < tinsel_emitter->chunk_bytes; at += 8) {
        unsigned scope = tinsel_open_scope();

        chunk = tinsel_close_scope(scope,
                                   tv_select(64, tinsel_byte_mask(0xffu << at),
                                             tv_dup(64, words[at / 8]), chunk));
    }
    return chunk;
}
