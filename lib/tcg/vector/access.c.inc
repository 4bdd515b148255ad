/* Loads and stores of guest memory that keep the host's registers. */
#include "tcg-target-mo.h"

typedef struct AccessOp {
    NativeOp native;
    MemOpIdx piece;
    unsigned bytes;
    /* Known once it is emitted. */
    bool is_load;
    TCGReg vector, address;
} AccessOp;

static void load_piece(CPUArchState *env, uint64_t address, uint8_t *to,
                       MemOpIdx piece, uintptr_t resume)
{
    Int128 wide;

    switch (memop_size(get_memop(piece))) {
    case 4:
        stl_he_p(to, helper_ldul_mmu(env, address, piece, resume));
        break;
    case 8:
        stq_he_p(to, helper_ldq_mmu(env, address, piece, resume));
        break;
    default:
        wide = helper_ld16_mmu(env, address, piece, resume);
        memcpy(to, &wide, sizeof(wide));
    }
}

static void store_piece(CPUArchState *env, uint64_t address, uint8_t *from,
                        MemOpIdx piece, uintptr_t resume)
{
    switch (memop_size(get_memop(piece))) {
    case 4:
        helper_stl_mmu(env, address, ldl_he_p(from), piece, resume);
        break;
    case 8:
        helper_stq_mmu(env, address, ldq_he_p(from), piece, resume);
        break;
    default:
        helper_st16_mmu(env, address,
                        int128_make128(ldq_he_p(from), ldq_he_p(from + 8)),
                        piece, resume);
    }
}

/* `sizes` has the bytes to move, the bits of an address, and 1 for a load. */
static void move_pieces(CPUArchState *env, uint64_t address, uint8_t *vector,
                        MemOpIdx piece, uint32_t sizes, uintptr_t resume)
{
    const MemOp memop = get_memop(piece);
    const bool is_load = sizes >> 16;

    if (is_load) {
        memset(vector, 0, FRAME_SLOT_BYTES);
    }
    for (unsigned at = 0; at < (sizes & 0xff); at += memop_size(memop)) {
        (is_load ? load_piece : store_piece)(
            env, extract64(address + at, 0, sizes >> 8 & 0xff), vector + at,
            piece, resume);
        piece = make_memop_idx(memop & ~(MO_AMASK | MO_ALIGN_TLB_ONLY),
                               get_mmuidx(piece));
    }
}

/* The vector passes through the first slot of the frame. */
static void emit_miss(TCGContext *s, const SlowPath *path)
{
    const AccessOp *self = path->owner;
    const unsigned bytes = MAX(self->bytes, 16);
    const uint64_t constants[] = {
        self->piece,
        self->bytes | 8 * tcg_type_size(s->addr_type) << 8 |
            self->is_load << 16,
        (uintptr_t)path->label.raddr,
    };

    move_saved(s, path, false);
    if (!self->is_load) {
        move_register(s, self->vector, TCG_REG_CALL_STACK, 0, bytes, false);
    }
    tcg_out_mov(s, TCG_TYPE_I64, tcg_target_call_iarg_regs[1], self->address);
    tcg_out_mov(s, TCG_TYPE_PTR, tcg_target_call_iarg_regs[2],
                TCG_REG_CALL_STACK);
    call_slowly(s, path, move_pieces, constants, 3, ARRAY_SIZE(constants));
    if (self->is_load) {
        move_register(s, self->vector, TCG_REG_CALL_STACK, 0, bytes, true);
    }
    move_saved(s, path, true);
}

static TCGAtomAlign demands_of(TCGContext *s, MemOp memop)
{
    return atom_and_align_for_opc(s, memop, MO_ATOM_WITHIN16,
                                  (memop & MO_SIZE) == MO_128);
}

static void emit_move(TCGContext *s, int opcode, TCGReg vector,
                      const HostAddress *host)
{
    tcg_out_vex_modrm_sib_offset(s, opcode + host->seg, vector, 0, host->base,
                                 host->index, 0, host->ofs);
}

/* On some hosts, only the move that demands alignment is atomic. */
static void emit_atomic_move(TCGContext *s, unsigned bytes, bool is_load,
                             TCGReg vector, const HostAddress *host)
{
    TCGLabel *unaligned = gen_new_label(), *done = gen_new_label();

    tcg_out_jxx(s,
                tcg_out_cmp(s, TCG_COND_TSTNE, host->base, bytes - 1, true, 0),
                unaligned, true);
    emit_move(s, move_opcode(bytes, is_load, true), vector, host);
    tcg_out_jxx(s, JCC_JMP, done, true);
    tcg_out_label(s, unaligned);
    emit_move(s, move_opcode(bytes, is_load, false), vector, host);
    tcg_out_label(s, done);
}

static void emit_host_access(TCGContext *s, AccessOp *self, bool is_load,
                             TCGReg vector, TCGReg address)
{
    const TCGAtomAlign demands = demands_of(s, get_memop(self->piece));
    const MemOp whole = size_memop(self->bytes) | MO_ATOM_NONE |
                        (MemOp)(demands.align << MO_ASHIFT);
    HostAddress host;
    TCGLabelQemuLdst *miss = prepare_host_addr(
        s, &host, address, make_memop_idx(whole, get_mmuidx(self->piece)),
        is_load);

    if (self->bytes >= 16 && demands.atom != MO_8 &&
        !(cpuinfo & CPUINFO_ATOMIC_VMOVDQU)) {
        emit_atomic_move(s, self->bytes, is_load, vector, &host);
    } else {
        emit_move(s, move_opcode(self->bytes, is_load, false), vector, &host);
    }
    if (miss) {
        self->is_load = is_load;
        self->vector = vector;
        self->address = address;
        QSIMPLEQ_REMOVE(&s->ldst_labels, miss, TCGLabelQemuLdst, next);
        add_slow_path(s, miss->label_ptr[0],
                      (SlowPath){ .emit = emit_miss, .owner = self });
    }
}

static void emit_access(TCGContext *s, TCGOp *op)
{
    const bool is_load = TCGOP_CALLO(op);
    const TCGRegSet taken = s->reserved_regs | SOFTMMU_RESERVE_REGS;
    TCGTemp *data = arg_temp(op->args[0]), *address = arg_temp(op->args[1]);

    /* The TLB lookup works in these. */
    for (TCGRegSet set = SOFTMMU_RESERVE_REGS; set; set &= set - 1) {
        vacate(s, tcg_regset_first(set), taken);
    }
    temp_load(s, address, ALL_GENERAL_REGS, taken, 0);
    if (!is_load) {
        temp_load(s, data, ALL_VECTOR_REGS, taken, 0);
    }

    const TCGReg vector = is_load ? tcg_reg_alloc(s, ALL_VECTOR_REGS, taken,
                                                  output_pref(op, 0), false)
                                  : data->reg;

    sync_globals(s, taken);
    emit_host_access(s, (AccessOp *)native_op_of(op), is_load, vector,
                     address->reg);
    release_dead_inputs(s, op);
    if (is_load) {
        define_output(s, op, 0, vector);
    }
}

static NativeOp *new_access(unsigned bytes, MemOpIdx piece, TCGBar order)
{
    AccessOp *self = tcg_malloc(sizeof(*self));
    MemOp memop = get_memop(piece);

    order &= tcg_ctx->guest_mo & ~TCG_TARGET_DEFAULT_MO;
    if (order) {
        tcg_gen_mb(order | TCG_BAR_SC);
    }
    if (!(tcg_ctx->gen_tb->cflags & CF_PARALLEL)) {
        memop = (memop & ~MO_ATOM_MASK) | MO_ATOM_NONE;
    }
    *self = (AccessOp){
        .native = { .effect = NATIVE_LEAVES, .emit = emit_access },
        .piece = make_memop_idx(memop, get_mmuidx(piece)),
        .bytes = bytes,
    };
    return &self->native;
}

void tcg_gen_tinsel_load(TCGTemp *vector, TCGTemp *address, unsigned bytes,
                         MemOpIdx piece)
{
    gen_native(new_access(bytes, piece, TCG_MO_LD_LD | TCG_MO_ST_LD),
               "native_load", &vector, 1, &address, 1);
}

void tcg_gen_tinsel_store(TCGTemp *vector, TCGTemp *address, unsigned bytes,
                          MemOpIdx piece)
{
    gen_native(new_access(bytes, piece, TCG_MO_LD_ST | TCG_MO_ST_ST),
               "native_store", NULL, 0, (TCGTemp *[]){ vector, address }, 2);
}

/*
 * In user mode qemu_ld and qemu_st call out only for a misaligned address.
 * Where the guest demands that alignment, the call raises and never returns.
 */
static bool tinsel_keeps_registers(TCGContext *s, const TCGOp *op)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    const MemOp memop = get_memop(op->args[def->nb_oargs + def->nb_iargs]);

    return !tcg_use_softmmu &&
           demands_of(s, memop).align == memop_alignment_bits(memop);
}
