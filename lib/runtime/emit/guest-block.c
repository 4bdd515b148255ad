/* Moving whole vectors to and from guest memory. */
#include "qemu/osdep.h"
#include "tinsel/guest-access.h"
#include "tinsel/native.h"
#ifdef CONFIG_USER_ONLY
#include "user/guest-base.h"
#endif

/* An element of 16 bytes, between memory and two words. */
static void move_pair(const Access *access, unsigned offset, const TV *words)
{
    TCGTemp *address = tinsel_address_at(access->glue.address, offset);
    TCGv_i128 pair = tcg_temp_ebb_new_i128();
    MemOp memop = tinsel_memop_at(access, offset, 16);

    if (access->glue.is_store) {
        tcg_gen_concat_i64_i128(pair, tinsel_i64(words[0]),
                                tinsel_i64(words[1]));
        tcg_gen_qemu_st_i128_chk(pair, address, access->glue.mmu_index, memop,
                                 tcg_ctx->addr_type);
    } else {
        tcg_gen_qemu_ld_i128_chk(pair, address, access->glue.mmu_index, memop,
                                 tcg_ctx->addr_type);
        tcg_gen_extr_i128_i64(tinsel_i64(words[0]), tinsel_i64(words[1]), pair);
    }
    tcg_temp_free_i128(pair);
    tinsel_free_address(access, address);
}

#ifdef CONFIG_TINSEL_TCG
/* Not under a plugin, which wants each word in a general register. */
static bool moves_natively(const Access *access, TCGType type)
{
    return type != TCG_TYPE_I64 && !swaps_elements(access) &&
           !tinsel_is_watched() &&
           access->glue.element_bytes <= (unsigned)tcg_type_size(type);
}

static TV move_natively(const Access *access, unsigned offset, unsigned bytes,
                        TV chunk)
{
    TCGTemp *address = tinsel_address_at(access->glue.address, offset);
    const MemOp piece = tinsel_memop_at(
        access, offset, MAX(access->glue.element_bytes, MIN(bytes, 8)));

    (access->glue.is_store ? tcg_gen_tinsel_store : tcg_gen_tinsel_load)(
        tcgv_vec_temp(tinsel_vec(chunk)), address, bytes,
        make_memop_idx(piece, access->glue.mmu_index));
    tinsel_free_address(access, address);
    return chunk;
}
#else
#define moves_natively(access, type) false

static TV move_natively(const Access *access G_GNUC_UNUSED,
                        unsigned offset G_GNUC_UNUSED,
                        unsigned bytes G_GNUC_UNUSED, TV chunk G_GNUC_UNUSED)
{
    g_assert_not_reached();
}
#endif

/* The bytes that move in one step. A short block moves 16 at most. */
static unsigned vector_unit(TinselPlace place, unsigned bytes)
{
    unsigned part = tinsel_part_bytes(place);
    unsigned widest = part > 16 || (!part && bytes > 64) ? CHUNK_MAX : 16;

    return 1u << ctz32((bytes & -8u) | widest);
}

/*
 * Stock TCG has no vector access to guest memory. In user mode that memory is
 * the host's, so a host vector access will do once an ordinary load has made
 * the CPU state fit to fault with. NULL where that does not hold.
 */
static TCGv_ptr host_address(const Access *access G_GNUC_UNUSED,
                             TinselPlace place G_GNUC_UNUSED)
{
#ifdef CONFIG_USER_ONLY
    const TCGType type =
        tinsel_chunk_type(vector_unit(place, access->glue.bytes));
    const unsigned chunk = tcg_type_size(type);
    Access last = *access;
    TCGv_i64 host;

    if (tinsel_is_watched() || moves_natively(access, type) || chunk < 16 ||
        access->glue.bytes < 32 || access->glue.bytes % 8 ||
        swaps_elements(access) || access->glue.element_bytes == 16 ||
        (tcg_ctx->guest_mo && !HOST_IS_X86) ||
        (access->known_alignment < chunk &&
         !(HOST_IS_X86 && type == TCG_TYPE_V256))) {
        return NULL;
    }
    tinsel_load_word(access, 0, 1);
    host = tinsel_i64(tinsel_new_scalar());
    if (may_cross_pages(access) && !access->glue.is_store) {
        /* Results need not wait once the second page has been touched too. */
        tcg_gen_addi_i64(host, access->glue.address, access->glue.bytes - 1);
        tcg_gen_andi_i64(host, host, -(int64_t)pow2ceil(access->glue.bytes));
        last.glue.address = host;
        last.glue.align = 0;
        tinsel_load_word(&last, 0, 1);
    }
    tinsel_note_fault();
    tcg_gen_mov_i64(host, access->glue.address);
    if (tcg_ctx->addr_type == TCG_TYPE_I32) {
        tcg_gen_ext32u_i64(host, host);
    }
    tcg_gen_addi_i64(host, host, (int64_t)guest_base);
    return temp_tcgv_ptr(tcgv_i64_temp(host));
#else
    return NULL;
#endif
}

static TV load_chunk(const Access *access, unsigned offset)
{
    const unsigned count = tinsel_emitter->chunk_bytes / 8;
    TV words[CHUNK_MAX / 8 + 1];

    if (moves_natively(access, tinsel_emitter->type)) {
        return move_natively(access, offset, count * 8, tinsel_new_value());
    }
    if (access->glue.element_bytes != 16) {
        for (unsigned i = 0; i < count; i++) {
            words[i] = tinsel_load_word(access, offset + 8 * i, 8);
        }
        return tinsel_join_words(words);
    }
    for (unsigned i = 0; i < count; i += 2) {
        words[i] = tinsel_new_scalar();
        words[i + 1] = tinsel_new_scalar();
        move_pair(access, offset + 8 * i, words + i);
    }
    return tinsel_join_words(words);
}

/* Up to 8 bytes, in a vector that is fit for tinsel_join_halves(). */
static TV load_half(const Access *access, unsigned offset)
{
    const unsigned bytes = MIN(access->glue.bytes - offset, 8);
    TV word = tv_const(0);

    if (bytes % 4 == 0 && tinsel_host_is_native() &&
        moves_natively(access, TCG_TYPE_V64)) {
        return move_natively(access, offset, bytes, tinsel_new_value());
    }
    for (unsigned at = 0, size; at < bytes; at += size) {
        size = pow2floor(bytes - at);
        word = tinsel_scalar_op(
            LANE_OR, word,
            tinsel_scalar_op(LANE_SHLS,
                             tinsel_load_word(access, offset + at, size),
                             tv_const(8 * at)));
    }
    return tv_dup(64, word);
}

/* The last bytes of an access, in a 16-byte chunk whose rest is arbitrary. */
static TV load_tail(const Access *access, unsigned offset)
{
    TV low = load_half(access, offset);

    return offset + 8 < access->glue.bytes
               ? tinsel_join_halves(low, load_half(access, offset + 8))
               : low;
}

/*
 * Whether to load three elements or vectors into scratch as whole 16-byte
 * chunks, for which each area there has room. The loads that follow then come
 * from registers, where narrower stores would stall them.
 */
static bool loads_padded(TinselPlace to, unsigned bytes)
{
    return to < TV_REG(0) && to % 16 == 0 && bytes % 16 && bytes % 3 == 0 &&
           tinsel_chunk_type(16) == TCG_TYPE_V128;
}

static void load_padded(const Access *access, TinselPlace to)
{
    const Emitter *e = tinsel_emitter;

    for (tv_begin(16); tv_next();) {
        for (unsigned at = 0; at < access->glue.bytes; at += e->chunk_bytes) {
            tv_store(to + at, at + e->chunk_bytes <= access->glue.bytes
                                  ? load_chunk(access, at)
                                  : load_tail(access, at));
        }
    }
}

/* Big-endian elements that TCG has no access for, in pieces that it has. */
static void move_reversed(const Access *access, TinselPlace place)
{
    const unsigned element = access->glue.element_bytes;
    const unsigned size = 1u << ctz32(element | 8);
    Access piece = *access;

    piece.glue.element_bytes = size;
    for (unsigned at = 0; at < access->glue.bytes; at += size) {
        const unsigned scope = tinsel_open_scope();
        const TinselPlace mirror =
            place + at + element - size - at % element * 2;

        if (access->glue.is_store) {
            tinsel_store_word(&piece, at, size,
                              tv_read(mirror, size_memop(size)));
        } else {
            tv_write(mirror, size_memop(size),
                     tinsel_load_word(&piece, at, size));
        }
        tinsel_close_scope(scope, NULL);
    }
}

static void load_block(const Access *access, TinselPlace to, TCGv_ptr host)
{
    const Emitter *e = tinsel_emitter;
    const unsigned bytes = access->glue.bytes;
    const unsigned unit = vector_unit(to, bytes);

    for (unsigned at = 0, size; at < bytes; at += size) {
        const unsigned scope = tinsel_open_scope();

        if (access->glue.element_bytes == 16 &&
            tinsel_chunk_type(unit) == TCG_TYPE_I64) {
            TV words[] = { tinsel_new_scalar(), tinsel_new_scalar() };

            size = 16;
            move_pair(access, at, words);
            tv_write(to + at, MO_64, words[0]);
            tv_write(to + at + 8, MO_64, words[1]);
        } else if (bytes - at < 8) {
            size = pow2floor(bytes - at);
            tv_write(to + at, size_memop(size),
                     tinsel_load_word(access, at, size));
        } else {
            size = unit;
            for (tv_begin(unit); tv_next();) {
                tv_store(to + at,
                         host ? tinsel_load_chunk(host, at + e->position)
                              : load_chunk(access, at + e->position));
            }
        }
        tinsel_close_scope(scope, NULL);
    }
}

void tv_guest_load(TinselPlace to, unsigned bytes, unsigned element_bytes,
                   unsigned alignment, unsigned known_alignment, TV address)
{
    Access access = tinsel_open_access(
        (TinselAccess){ bytes, element_bytes, alignment, .is_store = false },
        known_alignment, address);

    if (!is_plain_size(access.glue.element_bytes)) {
        move_reversed(&access, to);
    } else if (loads_padded(to, bytes)) {
        load_padded(&access, to);
    } else {
        const TCGv_ptr host = host_address(&access, to);

        load_block(&access, to, host);
        /* With a host address, every page was touched beforehand. */
        access.may_fault = !host;
    }
    tinsel_close_access(&access, NULL);
}

static void store_block(const Access *access, TinselPlace from)
{
    const Emitter *e = tinsel_emitter;
    const unsigned bytes = access->glue.bytes;
    const unsigned unit = vector_unit(from, bytes);
    const TCGv_ptr host = host_address(access, from);
    const bool is_native = moves_natively(access, tinsel_chunk_type(unit));

    for (unsigned at = 0, size; at < bytes; at += size) {
        const unsigned scope = tinsel_open_scope();

        if (host || (is_native && bytes - at >= unit)) {
            size = unit;
            for (tv_begin(unit); tv_next();) {
                TV chunk = tv_load(from + at);

                if (host) {
                    tinsel_store_chunk(host, at + e->position, chunk);
                } else {
                    move_natively(access, at + e->position, e->chunk_bytes,
                                  chunk);
                }
            }
        } else if (access->glue.element_bytes == 16) {
            TV words[] = { tv_read(from + at, MO_UQ),
                           tv_read(from + at + 8, MO_UQ) };

            size = 16;
            move_pair(access, at, words);
        } else {
            size = pow2floor(MIN(bytes - at, 8));
            tinsel_store_word(access, at, size,
                              tv_read(from + at, size_memop(size)));
        }
        tinsel_close_scope(scope, NULL);
    }
}

void tv_guest_store(TinselPlace from, unsigned bytes, unsigned element_bytes,
                    unsigned alignment, unsigned known_alignment, TV address)
{
    Access access = tinsel_open_access(
        (TinselAccess){ bytes, element_bytes, alignment, .is_store = true },
        known_alignment, address);

    if (tinsel_prepare_store(&access)) {
        (is_plain_size(access.glue.element_bytes)
             ? store_block
             : move_reversed)(&access, from);
    }
    tinsel_close_access(&access, NULL);
}
