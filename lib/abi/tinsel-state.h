/* What a frontend adds to its CPU state. */
#ifndef TINSEL_STATE_H
#define TINSEL_STATE_H

#include <stdint.h>

#define TINSEL_SCRATCH_BYTES 4096

/* Working space for one instruction. Nothing in it outlives the instruction. */
typedef struct TinselScratch {
    /* The last bytes are the runtime's: staging, and two registers joined. */
    uint8_t bytes[TINSEL_SCRATCH_BYTES + 128 + 2 * 1024];
    /* For floating point's slow path. No TCG load or store names these. */
    uint8_t slots[6][16];
} TinselScratch;

#endif
