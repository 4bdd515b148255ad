/* What the glue for A64 and for A32 have in common. */
#ifndef TINSEL_ARM_COMMON_GLUE_H
#define TINSEL_ARM_COMMON_GLUE_H

#include "target/arm/tcg/translate.h"
#include "tinsel/tinsel.h"

/* The scratch area is outside CPUARMState, which is only 16-byte aligned. */
#define TINSEL_ARM_SCRATCH                                                     \
    (offsetof(ARMCPU, tinsel_scratch) - offsetof(ARMCPU, env))

/* What lasts for one translation block. */
typedef struct TinselArmBlock {
    TinselBlock runtime;
    /* A64: a bit for each Z register that is zero above its V register. */
    uint32_t cleared_high_parts;
    /* A64: the set of a lazy clear that may take more, up to this address. */
    uint32_t *open_clear;
    vaddr open_until;
    bool has_sve_or_sme;
    /* A64: whether this instruction's accesses have their tags checked. */
    bool checks_tags;
} TinselArmBlock;

/* A register of a description that is some bits of a word of the CPU state. */
typedef struct TinselArmField {
    intptr_t offset;
    uint64_t mask;
} TinselArmField;

#define TINSEL_ARM_FPCR(name) { offsetof(CPUARMState, vfp.fpcr), FPCR_##name }

TinselArmBlock *tinsel_arm_block(DisasContext *s);

/* Offsets in the CPU state. A64's Vn and A32's Qn are the same bytes. */
intptr_t tinsel_arm_vector(TinselRegister reg);
intptr_t tinsel_arm_float_status(ARMFPStatusFlavour flavour);

void tinsel_arm_read_field(TinselArmField field, TCGv_i64 value);

/* Completes all of `access` but its address; gives the MemOp of one element. */
MemOp tinsel_arm_describe_access(DisasContext *s, TinselAccess *access);

#endif
