/*
 * Native fragments: x86-64 code that LLVM compiled from a lane graph. The
 * compiler and the runtime share this.
 */
#ifndef TINSEL_FRAGMENT_H
#define TINSEL_FRAGMENT_H

#include <stdbool.h>
#include <stdint.h>

#define TINSEL_FRAGMENT_INPUTS 12
#define TINSEL_FRAGMENT_OUTPUTS 6

/* Host registers are numbered as in TCG: rax to r15, then xmm0 to xmm15. */
#define TINSEL_XMM0 16

/* A called fragment takes the CPU state, then up to this many 64-bit words. */
#define TINSEL_CALLED_WORDS 6

/* A 32-bit field of the code that must come to point at a constant. */
typedef struct TinselRelocation {
    uint16_t at;       /* the field's offset in the code */
    uint16_t constant; /* the constant's offset in the same array */
    uint8_t bytes;     /* of the constant: 8, 16 or 32; aligned as much */
    int8_t addend;     /* the field holds constant + addend - its own address */
} TinselRelocation;

/*
 * Code to copy into a block. It runs straight through, depends on its inputs
 * alone, and changes only the host's flags and the registers in `clobbers`,
 * which include its outputs. An input that is not among them keeps its value.
 */
typedef struct TinselInline {
    const uint8_t *code;
    const TinselRelocation *relocations;
    uint32_t clobbers;
    uint16_t code_bytes;
    uint8_t relocation_count, input_count, output_count;
    uint8_t inputs[TINSEL_FRAGMENT_INPUTS], outputs[TINSEL_FRAGMENT_OUTPUTS];
    bool is_256; /* it writes a 256-bit register */
} TinselInline;

#endif
