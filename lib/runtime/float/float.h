/* Floating point in generated code: one operation on a whole vector. */
#ifndef TINSEL_FLOAT_H
#define TINSEL_FLOAT_H

#define FLOAT_ACTIVE 4
#define FLOAT_INPUTS 5

/*
 * Places are offsets in the CPU state. Arguments and result are packed arrays
 * of `lanes` elements, 1 to 64. The result is padded to 16 bytes and overlaps
 * nothing.
 */
typedef struct FloatPlaces {
    uint32_t descriptor;
    unsigned lanes;
    intptr_t status, result;
    /*
     * Four arguments, then a byte for each lane: one that is 0 raises no flag
     * and gets an arbitrary result. Those that are absent are -1.
     */
    intptr_t inputs[FLOAT_INPUTS];
    /* The size of the register that an input starts, or else 0. */
    unsigned register_bytes[FLOAT_INPUTS];
} FloatPlaces;

/* Emits a call of tinsel_reset_float_controls(). */
void tinsel_float_emit_reset(void);

/* Emits code in the block; false, with nothing emitted, if there is none. */
bool tinsel_float_emit_guarded(const FloatPlaces *places);
void tinsel_float_emit_call(const FloatPlaces *places);

#endif
