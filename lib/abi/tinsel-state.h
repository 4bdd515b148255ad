/* What a frontend adds to its CPU state. */
#ifndef TINSEL_STATE_H
#define TINSEL_STATE_H

#include <stdint.h>
#include "scalable.h"

#define TINSEL_SCRATCH_BYTES 4096

/* An access that would have faulted. */
typedef struct TinselFault {
    uint64_t address;
    uint32_t is_store, mmu_index;
} TinselFault;

/* Working space for one instruction. Nothing in it outlives the instruction. */
typedef struct TinselScratch {
    /* The last bytes are the runtime's: staging, and two registers joined. */
    uint8_t bytes[TINSEL_SCRATCH_BYTES + 128 + 2 * 1024];
    /* Of scalable results that cannot be written in place. */
    uint8_t copies[TINSEL_SCALABLE_OPERANDS][TINSEL_SCALABLE_BYTES];
    TinselFault fault;
    /* For floating point's slow path. No TCG load or store names these. */
    uint8_t slots[6][16];
    /* A float_status, whose flags wait here until nothing more can fault. */
    uint64_t held_status;
} TinselScratch;

#define TINSEL_LOGGED_FLOATS 4

/*
 * The floating-point operations of one instruction, with their inputs. Running
 * them again gives that instruction's own events, should they ever be wanted.
 */
typedef struct TinselFloatLog {
    uint64_t summary; /* 0 while it is empty; the rest is the runtime's */
    uint64_t status, result[2];
    struct TinselLoggedFloat {
        const struct TinselFloat *operation;
        uint64_t inputs[5][2];
    } entries[TINSEL_LOGGED_FLOATS];
} TinselFloatLog;

#endif
