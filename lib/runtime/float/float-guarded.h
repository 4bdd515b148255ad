/* Floating point as x86-64 code in the block, behind a guard. */
#ifndef TINSEL_FLOAT_GUARDED_H
#define TINSEL_FLOAT_GUARDED_H

#include "tinsel/float-assembler.h"
#include "tinsel/float-descriptor.h"

/* It has no padding, since its bytes are a key. */
typedef struct FloatSite {
    uint32_t descriptor;
    int32_t status; /* offset in the CPU state */
    uint16_t lanes;
    uint8_t argument_count;
    bool is_masked;
} FloatSite;

/*
 * Assembles code for tcg_gen_tinsel_guarded(), whose inputs are the arguments
 * and then any active lanes, each at most 16 bytes. False if it has no way to
 * compute a lane: the guard then only finds whether any is active.
 */
bool tinsel_float_assemble(Assembly *a, const FloatSite *site);

#endif
