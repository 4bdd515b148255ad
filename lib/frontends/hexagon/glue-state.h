/* What HVX keeps in the CPU state, apart from the vector registers. */
#ifndef TINSEL_HEXAGON_GLUE_STATE_H
#define TINSEL_HEXAGON_GLUE_STATE_H

#include "target/hexagon/mmvec/mmvec.h"
#include "tinsel/tinsel-state.h"

/* The patches put QEMU's own HVX code under #ifndef of this. */
#define CONFIG_TINSEL_HVX

/* A cache line. Host vectors that straddle two are much slower. */
#define HVX_ALIGNMENT 64

#define HVX_MAX_STEPS 4   /* vector instructions in a packet */
#define HVX_MAX_RESULTS 2 /* vectors and predicates from one of them */

typedef struct HvxState {
    MMVector predicates[NUM_QREGS]; /* 0x00 or 0xff for each bit */
    /* Results that cannot go to their registers yet, or never do. */
    MMVector held[HVX_MAX_STEPS][HVX_MAX_RESULTS];
    TinselScratch scratch;
    /* A packet that spans blocks: the steps whose results are held already. */
    uint32_t paused_pc, done_steps;
} HvxState;

/* Where a block's flags hold those steps. */
#define HVX_DONE_STEPS_SHIFT 16

/* If anything else runs first, such as a signal handler, it starts over. */
static inline uint32_t hvx_block_flags(HvxState *state, uint32_t pc)
{
    if (state->done_steps && state->paused_pc != pc) {
        state->done_steps = 0;
    }
    return state->done_steps << HVX_DONE_STEPS_SHIFT;
}

static inline MMQReg hvx_get_predicate(const HvxState *state, int number)
{
    MMQReg packed = {};

    for (int i = 0; i < MAX_VEC_SIZE_BYTES; i++) {
        packed.ub[i / 8] |= state->predicates[number].ub[i] & (1 << (i % 8));
    }
    return packed;
}

static inline void hvx_set_predicate(HvxState *state, int number,
                                     const uint8_t *packed)
{
    for (int i = 0; i < MAX_VEC_SIZE_BYTES; i++) {
        state->predicates[number].ub[i] = -((packed[i / 8] >> (i % 8)) & 1);
    }
}

#endif
