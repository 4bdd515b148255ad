/* One access to guest memory, and those that need no vector. */
#include "qemu/osdep.h"
#include "tinsel/guest-access.h"

#define HELPER_H "tinsel/guest-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"

/* TCG checks no greater alignment. */
#define MAX_TCG_ALIGNMENT 64

static void check_alignment(const TinselAccess *access)
{
    gen_helper_tinsel_check_alignment(
        tcg_env, access->address, tcg_constant_i32((int32_t)access->alignment),
        tcg_constant_i32(access->is_store),
        tcg_constant_i32(access->mmu_index));
}

Access tinsel_open_access(TinselAccess request, unsigned known_alignment,
                          TV address)
{
    const Emitter *e = tinsel_emitter;
    const TCGv_i64 own_address = tinsel_take(address);
    Access access = { request, MAX(known_alignment, request.alignment),
                      .may_fault = true };
    const unsigned demanded =
        ctz32(CLAMP(request.alignment, 1, MAX_TCG_ALIGNMENT));

    /* The glue may change the address, or put another temp in its place. */
    access.glue.address = own_address;
    access.glue.align = (MemOp)(demanded << MO_ASHIFT);
    e->frontend->access(e->context, &access.glue);
    if (!(access.glue.flags & MO_BSWAP) &&
        !is_plain_size(request.element_bytes)) {
        access.glue.element_bytes = 1;
    }
    access.scope = tinsel_open_scope();
    tcg_gen_mov_i64(own_address, access.glue.address);
    access.glue.address = own_address;
    if (request.alignment > MAX_TCG_ALIGNMENT) {
        check_alignment(&access.glue);
    }
    return access;
}

TV tinsel_close_access(const Access *access, TV result)
{
    tcg_temp_free_i64(access->glue.address);
    if (access->may_fault) {
        tinsel_note_fault();
    }
    tinsel_emitter->joined_bytes = 0;
    return tinsel_close_scope(access->scope, result);
}

TCGTemp *tinsel_address_at(TCGv_i64 address, unsigned offset)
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

void tinsel_free_address(const Access *access, TCGTemp *address)
{
    if (address != tcgv_i64_temp(access->glue.address)) {
        tcg_temp_free_internal(address);
    }
}

/* TCG reverses a whole access, so it swaps only where that is one element. */
MemOp tinsel_memop_at(const Access *access, unsigned offset, unsigned bytes)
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

TV tinsel_load_word(const Access *access, unsigned offset, unsigned bytes)
{
    unsigned scope = tinsel_open_scope();
    TCGTemp *address = tinsel_address_at(access->glue.address, offset);
    TV word = tinsel_new_scalar();

    tcg_gen_qemu_ld_i64_chk(tinsel_i64(word), address, access->glue.mmu_index,
                            tinsel_memop_at(access, offset, bytes),
                            tcg_ctx->addr_type);
    tinsel_free_address(access, address);
    return tinsel_close_scope(scope, swap_elements(access, bytes, word));
}

void tinsel_store_word(const Access *access, unsigned offset, unsigned bytes,
                       TV word)
{
    TCGTemp *address = tinsel_address_at(access->glue.address, offset);

    tcg_gen_qemu_st_i64_chk(tinsel_i64(swap_elements(access, bytes, word)),
                            address, access->glue.mmu_index,
                            tinsel_memop_at(access, offset, bytes),
                            tcg_ctx->addr_type);
    tinsel_free_address(access, address);
}

bool tinsel_prepare_store(const Access *access)
{
    const Emitter *e = tinsel_emitter;
    TCGv_i32 bytes = tcg_constant_i32((int32_t)access->glue.bytes);
    TCGv_i32 mmu_index = tcg_constant_i32(access->glue.mmu_index);

    if (e->is_probing) {
        if (access->glue.alignment > 1) {
            tinsel_load_word(access, 0, 1);
        }
        gen_helper_tinsel_probe_store(tcg_env, access->glue.address, bytes,
                                      mmu_index);
    } else if (e->insn->isa->has_whole_stores && !e->has_probed &&
               may_cross_pages(access)) {
        gen_helper_tinsel_probe_split_store(
            tcg_env, access->glue.address, bytes,
            tcg_constant_i32((int32_t)access->glue.alignment), mmu_index);
    }
    return !e->is_probing;
}

TV tv_guest_read(unsigned bytes, unsigned element_bytes, unsigned alignment,
                 TV address)
{
    Access access = tinsel_open_access(
        (TinselAccess){ bytes, element_bytes, alignment, .is_store = false }, 1,
        address);

    return tinsel_close_access(&access, tinsel_load_word(&access, 0, bytes));
}

void tv_guest_write(unsigned bytes, unsigned element_bytes, unsigned alignment,
                    TV address, TV scalar)
{
    Access access = tinsel_open_access(
        (TinselAccess){ bytes, element_bytes, alignment, .is_store = true }, 1,
        address);

    if (tinsel_prepare_store(&access)) {
        tinsel_store_word(&access, 0, bytes, scalar);
    }
    tinsel_close_access(&access, NULL);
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
    TCGTemp *address = tinsel_address_at(access->glue.address, 0);
    const MemOp memop = tinsel_memop_at(access, 0, access->glue.bytes);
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
    tinsel_free_address(access, address);
}

void tv_guest_atomic(unsigned variable, TinselAtomicOp op, unsigned bytes,
                     TV address, TV value, TV expected)
{
    Access access = tinsel_open_access(
        (TinselAccess){ bytes, bytes, bytes, .is_store = true }, 1, address);
    TV old;

    if (tinsel_prepare_store(&access)) {
        old = tinsel_new_scalar();
        update(&access, op, tinsel_i64(old), tinsel_i64(value),
               tinsel_i64(expected));
    } else {
        old = tinsel_load_word(&access, 0, bytes);
    }
    tv_set(variable, tinsel_close_access(&access, old));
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
    Access access = tinsel_open_access(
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
    tinsel_close_access(&access, NULL);
}
