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

/* The parts of an instruction that name a vector register. */
typedef enum TinselField {
    TINSEL_FIELD_REG = 1,  /* ModRM.reg */
    TINSEL_FIELD_RM = 2,   /* ModRM.rm */
    TINSEL_FIELD_VVVV = 4, /* in the VEX prefix */
    TINSEL_FIELD_LAST = 8, /* the top of the last byte */
} TinselField;

/* What must be adjusted in one instruction as it is copied into a block. */
typedef struct TinselShape {
    uint8_t bytes : 4;
    uint8_t fields : 4;         /* of TinselField */
    uint8_t constant_bytes : 6; /* 8, 16 or 32 if it reads a constant */
    uint8_t bytes_after : 1;    /* those behind the constant's distance */
    bool is_exit : 1;           /* a conditional jump to the slow path */
} TinselShape;

/*
 * Code to copy into a block. It runs straight through, depends on its inputs
 * alone, and changes only the host's flags and the registers in `clobbers`,
 * which include its outputs. Its vector registers are renamed to free ones. At
 * an exit, the inputs are still in their registers.
 */
typedef struct TinselInline {
    uint32_t clobbers;
    uint16_t shapes_at; /* in `bytes`; they end with a shape of no bytes */
    uint8_t input_count, output_count;
    uint8_t inputs[TINSEL_FRAGMENT_INPUTS], outputs[TINSEL_FRAGMENT_OUTPUTS];
    bool is_256;     /* it writes a 256-bit register */
    uint8_t bytes[]; /* the code, its constants, and its shapes */
} TinselInline;

#endif
