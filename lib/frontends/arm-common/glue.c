#include "qemu/osdep.h"
#include "tinsel/arm-common/glue.h"

TinselArmBlock *tinsel_arm_block(DisasContext *s)
{
    if (!s->tinsel) {
        /* TCG empties this pool before each attempt at a translation. */
        s->tinsel = tcg_malloc(sizeof(*s->tinsel));
        *s->tinsel = (TinselArmBlock){ 0 };
    }
    return s->tinsel;
}

intptr_t tinsel_arm_vector(TinselRegister reg)
{
    return offsetof(CPUARMState, vfp.zregs[reg.number]) + reg.first_byte;
}

intptr_t tinsel_arm_float_status(ARMFPStatusFlavour flavour)
{
    return offsetof(CPUARMState, vfp.fp_status[flavour]);
}

void tinsel_arm_read_field(TinselArmField field, TCGv_i64 value)
{
    g_assert(field.mask);
    tcg_gen_ld_i64(value, tcg_env, field.offset);
    tcg_gen_extract_i64(value, value, ctz64(field.mask), ctpop64(field.mask));
}

MemOp tinsel_arm_describe_access(DisasContext *s, TinselAccess *access)
{
    MemOp size = size_memop(access->element_bytes);
    MemOp element = finalize_memop_asimd(s, size);
    bool is_one_element = access->bytes == access->element_bytes;

    access->mmu_index = get_mem_index(s);
    access->flags = element & (MO_BSWAP | MO_ATOM_MASK);
    /* Elements may be moved together, but need not be atomic together. */
    if (!is_one_element && size < MO_64) {
        access->flags = (element & MO_BSWAP) | MO_ATOM_IFALIGN;
    }
    /* With none stated, SCTLR.A and Device memory ask for an element's. */
    if (access->alignment <= 1 && size > MO_8) {
        access->align = pow2_align(size) | (element & MO_ALIGN_TLB_ONLY);
    }
    return element;
}
