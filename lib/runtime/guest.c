/* Loads and stores of guest memory. */
#include "qemu/osdep.h"
#include "tinsel/internal.h"
#include "tinsel/native.h"
#ifdef CONFIG_USER_ONLY
#include "user/guest-base.h"
#endif

#define HELPER_H "tinsel/guest-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"

/* TCG checks no greater alignment. */
#define MAX_TCG_ALIGNMENT 64

typedef struct Access {
    TinselAccess glue;
    unsigned known_alignment;
    unsigned scope;
    TCGv_i64 own_address;
} Access;

/* Whether TCG has an access of this size. */
static bool is_plain_size(unsigned bytes)
{
    return bytes <= 16 && is_power_of_2(bytes);
}

static void check_alignment(const TinselAccess *access)
{
    gen_helper_tinsel_check_alignment(
        tcg_env, access->address, tcg_constant_i32((int32_t)access->alignment),
        tcg_constant_i32(access->is_store),
        tcg_constant_i32(access->mmu_index));
}

static Access open_access(TinselAccess request, unsigned known_alignment,
                          TV address)
{
    const Emitter *e = tinsel_emitter;
    Access access = { request, MAX(known_alignment, request.alignment), 0,
                      tinsel_take(address) };
    const unsigned demanded =
        ctz32(CLAMP(request.alignment, 1, MAX_TCG_ALIGNMENT));

    /* The glue may change its copy, which outlives the scope. */
    access.glue.address = access.own_address;
    access.glue.align = (MemOp)(demanded << MO_ASHIFT);
    e->frontend->access(e->context, &access.glue);
    if (!(access.glue.flags & MO_BSWAP) &&
        !is_plain_size(request.element_bytes)) {
        access.glue.element_bytes = 1;
    }
    access.scope = tinsel_open_scope();
    tcg_gen_mov_i64(access.own_address, access.glue.address);
    access.glue.address = access.own_address;
    if (request.alignment > MAX_TCG_ALIGNMENT) {
        check_alignment(&access.glue);
    }
    return access;
}

static TV close_access(const Access *access, TV result)
{
    tcg_temp_free_i64(access->own_address);
    tinsel_note_fault();
    tinsel_emitter->joined_bytes = 0;
    return tinsel_close_scope(access->scope, result);
}

/* The address plus an offset, as TCG wants it. Pass it to free_address(). */
static TCGTemp *address_at(TCGv_i64 address, unsigned offset)
{
    if (tcg_ctx->addr_type == TCG_TYPE_I32) {
        TCGv_i32 narrow = tcg_temp_ebb_new_i32();

        tcg_gen_extrl_i64_i32(narrow, address);
        tcg_gen_addi_i32(narrow, narrow, (int32_t)offset);
        return tcgv_i32_temp(narrow);
    }
    TCGv_i64 wide = offset ? tcg_temp_ebb_new_i64() : address;

    tcg_gen_addi_i64(wide, address, offset);
    return tcgv_i64_temp(wide);
}

static void free_address(const Access *access, TCGTemp *address)
{
    if (address != tcgv_i64_temp(access->glue.address)) {
        tcg_temp_free_internal(address);
    }
}

static bool swaps_elements(const Access *access)
{
    return access->glue.flags & MO_BSWAP && access->glue.element_bytes > 1;
}

/* TCG reverses a whole access, so it swaps only where that is one element. */
static MemOp memop_at(const Access *access, unsigned offset, unsigned bytes)
{
    MemOp flags = access->glue.flags;

    if (bytes != access->glue.element_bytes) {
        flags &= ~MO_BSWAP;
    }
    return flags | size_memop(bytes) | (offset ? 0 : access->glue.align);
}

static TV swap_elements(const Access *access, unsigned bytes, TV word)
{
    if (swaps_elements(access) && access->glue.element_bytes < bytes) {
        for (unsigned bits = 8; bits < access->glue.element_bytes * 8;
             bits *= 2) {
            TV low = tv_const(lane_repeat(2 * bits, lane_ones(bits)));
            TV count = tv_const(bits);
            TV up = tinsel_scalar_op(
                LANE_SHLS, tinsel_scalar_op(LANE_AND, word, low), count);
            TV down = tinsel_scalar_op(
                LANE_AND, tinsel_scalar_op(LANE_SHRS, word, count), low);

            word = tinsel_scalar_op(LANE_OR, up, down);
        }
    }
    return word;
}

static TV load_word(const Access *access, unsigned offset, unsigned bytes)
{
    unsigned scope = tinsel_open_scope();
    TCGTemp *address = address_at(access->glue.address, offset);
    TV word = tinsel_new_scalar();

    tcg_gen_qemu_ld_i64_chk(tinsel_i64(word), address, access->glue.mmu_index,
                            memop_at(access, offset, bytes),
                            tcg_ctx->addr_type);
    free_address(access, address);
    return tinsel_close_scope(scope, swap_elements(access, bytes, word));
}

static void store_word(const Access *access, unsigned offset, unsigned bytes,
                       TV word)
{
    TCGTemp *address = address_at(access->glue.address, offset);

    tcg_gen_qemu_st_i64_chk(tinsel_i64(swap_elements(access, bytes, word)),
                            address, access->glue.mmu_index,
                            memop_at(access, offset, bytes),
                            tcg_ctx->addr_type);
    free_address(access, address);
}

/* An element of 16 bytes, between memory and two words. */
static void move_pair(const Access *access, unsigned offset, const TV *words)
{
    TCGTemp *address = address_at(access->glue.address, offset);
    TCGv_i128 pair = tcg_temp_ebb_new_i128();
    MemOp memop = memop_at(access, offset, 16);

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
    free_address(access, address);
}

static bool may_cross_pages(const Access *access)
{
    return access->glue.bytes > access->known_alignment &&
           access->glue.bytes > 1;
}

/* Raises a store's faults ahead of it where needed. False if that is all. */
static bool prepare_store(const Access *access)
{
    const Emitter *e = tinsel_emitter;
    TCGv_i32 bytes = tcg_constant_i32((int32_t)access->glue.bytes);
    TCGv_i32 mmu_index = tcg_constant_i32(access->glue.mmu_index);

    if (e->is_probing) {
        if (access->glue.alignment > 1) {
            load_word(access, 0, 1);
        }
        gen_helper_tinsel_probe_store(tcg_env, access->glue.address, bytes,
                                      mmu_index);
    } else if (e->insn->isa->has_whole_stores && !e->has_probed &&
               may_cross_pages(access)) {
        gen_helper_tinsel_probe_split_store(tcg_env, access->glue.address,
                                            bytes, mmu_index);
    }
    return !e->is_probing;
}

/* A plugin is told of each word, which needs the word in a register. */
static bool is_watched(void)
{
#ifdef CONFIG_PLUGIN
    return tcg_ctx->plugin_insn;
#else
    return false;
#endif
}

#ifdef CONFIG_TINSEL_TCG
static bool moves_natively(const Access *access, TCGType type)
{
    return type != TCG_TYPE_I64 && !swaps_elements(access) && !is_watched() &&
           access->glue.element_bytes <= (unsigned)tcg_type_size(type);
}

static TV move_natively(const Access *access, unsigned offset, TV chunk)
{
    TCGTemp *address = address_at(access->glue.address, offset);
    const MemOp piece =
        memop_at(access, offset, MAX(access->glue.element_bytes, 8));

    (access->glue.is_store ? tcg_gen_tinsel_store : tcg_gen_tinsel_load)(
        tcgv_vec_temp(tinsel_vec(chunk)), address, tinsel_emitter->chunk_bytes,
        make_memop_idx(piece, access->glue.mmu_index));
    free_address(access, address);
    return chunk;
}
#else
#define moves_natively(access, type) false

static TV move_natively(const Access *access G_GNUC_UNUSED,
                        unsigned offset G_GNUC_UNUSED, TV chunk G_GNUC_UNUSED)
{
    g_assert_not_reached();
}
#endif

/*
 * Stock TCG has no vector access to guest memory. In user mode that memory is
 * the host's, so a host vector access will do once an ordinary load has made
 * the CPU state fit to fault with. NULL where that does not hold.
 */
static TCGv_ptr host_address(const Access *access G_GNUC_UNUSED,
                             TCGType type G_GNUC_UNUSED)
{
#ifdef CONFIG_USER_ONLY
    const unsigned chunk = tcg_type_size(type);
    Access last = *access;
    TCGv_i64 host;

    if (is_watched() || moves_natively(access, type) || chunk < 16 ||
        access->glue.bytes < 32 || swaps_elements(access) ||
        access->glue.element_bytes == 16 ||
        (tcg_ctx->guest_mo && !HOST_IS_X86) ||
        (access->known_alignment < chunk &&
         !(HOST_IS_X86 && type == TCG_TYPE_V256))) {
        return NULL;
    }
    load_word(access, 0, 1);
    host = tinsel_i64(tinsel_new_scalar());
    if (may_cross_pages(access) && !access->glue.is_store) {
        /* Results need not wait once the second page has been touched too. */
        tcg_gen_addi_i64(host, access->glue.address, access->glue.bytes - 1);
        tcg_gen_andi_i64(host, host, -(int64_t)pow2ceil(access->glue.bytes));
        last.glue.address = host;
        last.glue.align = 0;
        load_word(&last, 0, 1);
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

TV tv_guest_read(unsigned bytes, unsigned element_bytes, unsigned alignment,
                 TV address)
{
    Access access = open_access(
        (TinselAccess){ bytes, element_bytes, alignment, .is_store = false }, 1,
        address);

    return close_access(&access, load_word(&access, 0, bytes));
}

void tv_guest_write(unsigned bytes, unsigned element_bytes, unsigned alignment,
                    TV address, TV scalar)
{
    Access access = open_access(
        (TinselAccess){ bytes, element_bytes, alignment, .is_store = true }, 1,
        address);

    if (prepare_store(&access)) {
        store_word(&access, 0, bytes, scalar);
    }
    close_access(&access, NULL);
    tinsel_use(scalar);
}

static void update(const Access *access, TinselAtomicOp op, TCGv_i64 old,
                   TCGv_i64 value, TCGv_i64 expected)
{
    static typeof(tcg_gen_atomic_xchg_i64_chk) *const updates[] = {
        [ATOMIC_SWAP] = tcg_gen_atomic_xchg_i64_chk,
        [ATOMIC_ADD] = tcg_gen_atomic_fetch_add_i64_chk,
        [ATOMIC_AND] = tcg_gen_atomic_fetch_and_i64_chk,
        [ATOMIC_OR] = tcg_gen_atomic_fetch_or_i64_chk,
        [ATOMIC_XOR] = tcg_gen_atomic_fetch_xor_i64_chk,
        [ATOMIC_UMIN] = tcg_gen_atomic_fetch_umin_i64_chk,
        [ATOMIC_UMAX] = tcg_gen_atomic_fetch_umax_i64_chk,
        [ATOMIC_SMIN] = tcg_gen_atomic_fetch_smin_i64_chk,
        [ATOMIC_SMAX] = tcg_gen_atomic_fetch_smax_i64_chk,
    };
    TCGTemp *address = address_at(access->glue.address, 0);
    const MemOp memop = memop_at(access, 0, access->glue.bytes);
    const MemOp sign = op == ATOMIC_SMIN || op == ATOMIC_SMAX ? MO_SIGN : 0;

    if (op == ATOMIC_COMPARE_SWAP) {
        tcg_gen_atomic_cmpxchg_i64_chk(old, address, expected, value,
                                       access->glue.mmu_index, memop,
                                       tcg_ctx->addr_type);
    } else {
        updates[op](old, address, value, access->glue.mmu_index, memop | sign,
                    tcg_ctx->addr_type);
    }
    tcg_gen_ext_i64(old, old, memop & MO_SIZE);
    free_address(access, address);
}

void tv_guest_atomic(unsigned variable, TinselAtomicOp op, unsigned bytes,
                     TV address, TV value, TV expected)
{
    Access access = open_access(
        (TinselAccess){ bytes, bytes, bytes, .is_store = true }, 1, address);
    TV old;

    if (prepare_store(&access)) {
        old = tinsel_new_scalar();
        update(&access, op, tinsel_i64(old), tinsel_i64(value),
               tinsel_i64(expected));
    } else {
        old = load_word(&access, 0, bytes);
    }
    tv_set(variable, close_access(&access, old));
    tinsel_use(value);
    tinsel_use(expected);
}

void tv_fence(TV orders)
{
    const unsigned later = tv_known(orders);
    const unsigned earlier = later >> FENCE_EARLIER_SHIFT;
    const TCGBar after_loads = (later & FENCE_LOADS ? TCG_MO_LD_LD : 0) |
                               (later & FENCE_STORES ? TCG_MO_LD_ST : 0);
    const TCGBar after_stores = (later & FENCE_LOADS ? TCG_MO_ST_LD : 0) |
                                (later & FENCE_STORES ? TCG_MO_ST_ST : 0);
    const TCGBar wanted = (earlier & FENCE_LOADS ? after_loads : 0) |
                          (earlier & FENCE_STORES ? after_stores : 0);

    if (wanted) {
        tcg_gen_mb(wanted | TCG_BAR_SC);
    }
}

/* How much of a block moves as vectors, and in what size of vector. */
static unsigned vector_unit(TinselPlace place, unsigned bytes)
{
    unsigned part = tinsel_part_bytes(place);
    unsigned widest = part > 16 || (!part && bytes > 64) ? CHUNK_MAX : 16;

    return 1u << ctz32((bytes & -8u) | widest);
}

static TV load_chunk(const Access *access, unsigned offset)
{
    const unsigned count = tinsel_emitter->chunk_bytes / 8;
    TV words[CHUNK_MAX / 8 + 1];

    if (moves_natively(access, tinsel_emitter->type)) {
        return move_natively(access, offset, tinsel_new_value());
    }
    if (access->glue.element_bytes != 16) {
        for (unsigned i = 0; i < count; i++) {
            words[i] = load_word(access, offset + 8 * i, 8);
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

/* Up to 8 bytes, zero-extended. */
static TV load_part_of_word(const Access *access, unsigned offset)
{
    const unsigned end = MIN(access->glue.bytes, offset + 8);
    TV word = tv_const(0);

    for (unsigned at = offset, size; at < end; at += size) {
        size = pow2floor(end - at);
        word = tinsel_scalar_op(LANE_OR, word,
                                tinsel_scalar_op(LANE_SHLS,
                                                 load_word(access, at, size),
                                                 tv_const(8 * (at - offset))));
    }
    return word;
}

static TV load_tail(const Access *access, unsigned offset)
{
    TV words[CHUNK_MAX / 8];

    words[0] = load_part_of_word(access, offset);
    words[1] = offset + 8 < access->glue.bytes
                   ? load_part_of_word(access, offset + 8)
                   : tv_const(0);
    return tinsel_join_words(words);
}

/*
 * An area of scratch is padded. Filling it in whole vectors lets the loads that
 * follow come from registers, where narrower stores would stall them.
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
            store_word(&piece, at, size, tv_read(mirror, size_memop(size)));
        } else {
            tv_write(mirror, size_memop(size), load_word(&piece, at, size));
        }
        tinsel_close_scope(scope, NULL);
    }
}

void tv_guest_load(TinselPlace to, unsigned bytes, unsigned element_bytes,
                   unsigned alignment, unsigned known_alignment, TV address)
{
    const Emitter *e = tinsel_emitter;
    const unsigned unit = vector_unit(to, bytes);
    Access access = open_access(
        (TinselAccess){ bytes, element_bytes, alignment, .is_store = false },
        known_alignment, address);

    if (!is_plain_size(access.glue.element_bytes) || loads_padded(to, bytes)) {
        (is_plain_size(access.glue.element_bytes) ? load_padded
                                                  : move_reversed)(&access, to);
        close_access(&access, NULL);
        return;
    }

    const TCGType type = tinsel_chunk_type(unit);
    const TCGv_ptr host = bytes % 8 ? NULL : host_address(&access, type);

    for (unsigned at = 0, size; at < bytes; at += size) {
        unsigned scope = tinsel_open_scope();

        if (element_bytes == 16 && type == TCG_TYPE_I64) {
            TV words[] = { tinsel_new_scalar(), tinsel_new_scalar() };

            size = 16;
            move_pair(&access, at, words);
            tv_write(to + at, MO_64, words[0]);
            tv_write(to + at + 8, MO_64, words[1]);
        } else if (bytes - at < 8) {
            size = pow2floor(bytes - at);
            tv_write(to + at, size_memop(size), load_word(&access, at, size));
        } else {
            size = unit;
            for (tv_begin(unit); tv_next();) {
                tv_store(to + at,
                         host ? tinsel_load_chunk(host, at + e->position)
                              : load_chunk(&access, at + e->position));
            }
        }
        tinsel_close_scope(scope, NULL);
    }
    if (host) {
        /* Every page has been touched, so results need not wait. */
        tinsel_close_scope(access.scope, NULL);
    } else {
        close_access(&access, NULL);
    }
}

void tv_guest_store(TinselPlace from, unsigned bytes, unsigned element_bytes,
                    unsigned alignment, unsigned known_alignment, TV address)
{
    const Emitter *e = tinsel_emitter;
    const unsigned unit = vector_unit(from, bytes);
    Access access = open_access(
        (TinselAccess){ bytes, element_bytes, alignment, .is_store = true },
        known_alignment, address);
    const bool writes = prepare_store(&access);

    if (writes && !is_plain_size(access.glue.element_bytes)) {
        move_reversed(&access, from);
        close_access(&access, NULL);
        return;
    }
    const TCGType type = tinsel_chunk_type(unit);
    const TCGv_ptr host =
        bytes % 8 || !writes ? NULL : host_address(&access, type);

    for (unsigned at = 0, size; writes && at < bytes; at += size) {
        unsigned scope = tinsel_open_scope();

        if (host) {
            size = unit;
            for (tv_begin(unit); tv_next();) {
                tinsel_store_chunk(host, at + e->position, tv_load(from + at));
            }
        } else if (bytes - at >= unit && moves_natively(&access, type)) {
            size = unit;
            for (tv_begin(unit); tv_next();) {
                move_natively(&access, at + e->position, tv_load(from + at));
            }
        } else if (element_bytes == 16) {
            TV words[] = { tv_read(from + at, MO_UQ),
                           tv_read(from + at + 8, MO_UQ) };

            size = 16;
            move_pair(&access, at, words);
        } else {
            size = pow2floor(MIN(bytes - at, 8));
            store_word(&access, at, size, tv_read(from + at, size_memop(size)));
        }
        tinsel_close_scope(scope, NULL);
    }
    close_access(&access, NULL);
}

static TCGv_ptr pointer_to(TinselPlace place, unsigned bytes)
{
    TCGv_ptr pointer = temp_tcgv_ptr(tinsel_new_scalar()->temp);

    tcg_gen_addi_ptr(pointer, tcg_env, tinsel_join_parts(place, bytes));
    return pointer;
}

void tv_guest_store_masked(TinselPlace from, TinselPlace mask, unsigned bytes,
                           unsigned element_bytes, unsigned alignment,
                           TV address)
{
    Access access = open_access(
        (TinselAccess){ bytes, element_bytes, alignment, .is_store = true }, 1,
        address);

    if (alignment > 1) {
        check_alignment(&access.glue);
    }
    gen_helper_tinsel_store_masked(
        tcg_env, access.glue.address,
        tinsel_emitter->is_probing ? tcg_constant_ptr(NULL)
                                   : pointer_to(from, bytes),
        pointer_to(mask, bytes), tcg_constant_i32((int32_t)bytes),
        tcg_constant_i32(swaps_elements(&access) ? (int32_t)element_bytes : 1),
        tcg_constant_i32(access.glue.mmu_index));
    close_access(&access, NULL);
}
