/*
 * The vector instructions of a packet. They are emitted together, after the
 * scalar ones have computed their results and before those are committed.
 */
#ifndef TINSEL_HEXAGON_GLUE_H
#define TINSEL_HEXAGON_GLUE_H

#include "tinsel/hexagon/glue-state.h"
#include "tinsel/tinsel.h"

#define HVX_MAX_INPUTS 6

typedef struct DisasContext DisasContext;

/* One vector or predicate of an operand; a pair has two. */
typedef struct HvxPart {
    int operand;
    TinselRegister reg;
} HvxPart;

typedef struct HvxResult {
    HvxPart part;
    bool is_final;   /* its register holds it after the packet */
    int forwards;    /* the vector that the packet reads it as, or -1 */
    unsigned step;   /* which produces it */
    intptr_t offset; /* where it was written */
} HvxResult;

typedef struct HvxInput {
    HvxPart part;
    const HvxResult *from; /* NULL for the register as the packet found it */
} HvxInput;

/* Sets of steps have a bit for each index. */
typedef struct HvxStep {
    TinselInsn insn;
    bool is_predicated;
    bool stores_gathered;
    unsigned needs; /* the steps whose results it reads */
    HvxInput inputs[HVX_MAX_INPUTS];
    unsigned input_count;
    HvxResult results[HVX_MAX_RESULTS];
    unsigned result_count;
} HvxStep;

typedef struct HvxPacket {
    HvxStep steps[HVX_MAX_STEPS]; /* as encoded */
    unsigned count;
    unsigned waiting; /* the steps not yet emitted */
    bool may_pause;   /* and go on in another block */
    int op_limit;     /* of TCG, past which it does */
} HvxPacket;

/* Finds where each input comes from. False if the packet is illegal. */
bool hvx_decode_packet(DisasContext *ctx);

/* Tells QEMU's analysis of the general registers that get written. */
void hvx_analyze_packet(DisasContext *ctx);

/* Ends the block ahead of the current packet. */
void hvx_leave_packet(DisasContext *ctx);

/* Together these emit the packet's vector instructions. */
void hvx_emit_before_scalar_stores(DisasContext *ctx);
void hvx_emit_after_scalar_stores(DisasContext *ctx);

static inline bool hvx_same_register(TinselRegister a, TinselRegister b)
{
    return a.file == b.file && a.number == b.number;
}

/* The steps that have any of these TINSEL_* effects. */
static inline unsigned hvx_steps_with(const HvxPacket *packet, unsigned effects)
{
    unsigned steps = 0;

    for (unsigned i = 0; i < packet->count; i++) {
        if (packet->steps[i].insn.form->effects & effects) {
            steps |= 1U << i;
        }
    }
    return steps;
}

#endif
