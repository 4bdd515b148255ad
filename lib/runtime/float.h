/* Floating point in generated code: one call for each vector operation. */
#ifndef TINSEL_FLOAT_H
#define TINSEL_FLOAT_H

/*
 * Emits the call. `status`, `result`, the four `arguments` and `active` are
 * offsets in the CPU state. Arguments and result are packed arrays of `lanes`
 * elements, 1 to 64, aligned to 8 bytes; unused arguments are -1. The result
 * is padded to 16 bytes and overlaps nothing. `active` is -1, or has a byte for
 * each lane: one that is 0 raises no flag and gets an arbitrary result.
 */
void tinsel_float_emit(uint32_t descriptor, unsigned lanes, intptr_t status,
                       intptr_t result, const intptr_t *arguments,
                       intptr_t active);

#endif
