/* Just enough of an x86-64 assembler for guarded floating point. */
#ifndef TINSEL_FLOAT_ASSEMBLER_H
#define TINSEL_FLOAT_ASSEMBLER_H

#include "tinsel/fragment.h"

#define ASSEMBLY_CODE_BYTES 384
#define ASSEMBLY_CONSTANTS 24

/* A vector register, or FIRST_CONSTANT plus the index of a constant. */
typedef uint8_t Xmm;

enum {
    XMM_SCRATCH = 5, /* TCG's own */
    FIRST_CONSTANT = 16,
    NO_IMMEDIATE = -1,
};

/* A VEX instruction: its opcode byte, map and prefix. */
enum {
    MAP_0F = 0x100,
    MAP_0F38 = 0x200,
    MAP_0F3A = 0x300,
    PREFIX_66 = 0x400,
    PREFIX_F3 = 0x800,
    VEX_W = 0x1000,
    VEX_128 = 0x2000, /* whatever the assembly's length is */
};

typedef struct Assembly {
    TinselInline inlined;
    Xmm next_register;
    unsigned constant_count;
    TinselRelocation relocations[ASSEMBLY_CONSTANTS];
    uint8_t code[ASSEMBLY_CODE_BYTES + 32 * ASSEMBLY_CONSTANTS];
} Assembly;

static inline void put_bytes(Assembly *a, uint64_t bytes, unsigned count)
{
    g_assert(a->inlined.code_bytes + count <= ASSEMBLY_CODE_BYTES);
    memcpy(a->code + a->inlined.code_bytes, &bytes, count);
    a->inlined.code_bytes += count;
}

static inline Xmm new_register(Assembly *a)
{
    a->next_register += a->next_register == XMM_SCRATCH;
    g_assert(a->next_register < FIRST_CONSTANT);
    return a->next_register++;
}

/* It repeats every 8 bytes, and serves one instruction. */
static inline Xmm new_constant(Assembly *a, uint64_t word)
{
    uint8_t *at = a->code + ASSEMBLY_CODE_BYTES + 32 * a->constant_count;

    g_assert(a->constant_count < ASSEMBLY_CONSTANTS);
    for (unsigned i = 0; i < 32; i += 8) {
        stq_le_p(at + i, word);
    }
    return FIRST_CONSTANT + a->constant_count++;
}

/* The operands are the encoding's fields; only `rm` may be a constant. */
static inline void put_vex(Assembly *a, unsigned opcode, Xmm reg, Xmm vvvv,
                           Xmm rm, int immediate)
{
    bool is_256 = a->inlined.is_256 && !(opcode & VEX_128);
    bool is_constant = rm >= FIRST_CONSTANT;
    bool is_high_rm = !is_constant && rm >= 8;
    unsigned map = opcode >> 8 & 3;
    unsigned last = (~vvvv & 15) << 3 | is_256 << 2 | (opcode >> 10 & 3);

    if (map == 1 && !is_high_rm && !(opcode & VEX_W)) {
        put_bytes(a, 0xc5 | ((reg < 8) << 7 | last) << 8, 2);
    } else {
        put_bytes(a, 0xc4, 1);
        put_bytes(a, (reg < 8) << 7 | 0x40 | !is_high_rm << 5 | map, 1);
        put_bytes(a, (opcode & VEX_W ? 0x80 : 0) | last, 1);
    }
    put_bytes(a, opcode, 1);
    put_bytes(a, (reg & 7) << 3 | (is_constant ? 5 : 0xc0 | (rm & 7)), 1);
    if (is_constant) {
        a->relocations[a->inlined.relocation_count++] = (TinselRelocation){
            .at = a->inlined.code_bytes,
            .constant = ASSEMBLY_CODE_BYTES + 32 * (rm - FIRST_CONSTANT),
            .bytes = is_256 ? 32 : 16,
            .addend = immediate == NO_IMMEDIATE ? -4 : -5,
        };
        put_bytes(a, 0, 4);
    }
    if (immediate != NO_IMMEDIATE) {
        put_bytes(a, immediate, 1);
    }
}

#endif
