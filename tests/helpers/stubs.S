/*
 * The table that guest.c.in walks: for each stub its name and its code, which
 * takes a0 and a1 and gives a0. With SAMPLES it holds those, else RISC-V's own
 * instructions that have helpers.
 */
.macro stub name, code:vararg
    .pushsection .rodata.names, "a"
1:  .asciz "\name"
    .popsection
    .pushsection .rodata
    .quad 1b, 2f
    .popsection
2:  li t0, 1
    \code
    li t0, 2
    ret
.endm

#define CUSTOM(number, passing) .word 0x0b + (passing << 12) + (number << 20)

.macro sample name
    .irp passing, 0, 1, 2, 3
    stub \name\().\passing, CUSTOM(count, \passing)
    .endr
    .set count, count + 1
.endm

    .section .rodata
    .p2align 3
    .globl stubs, fill_state, digest_state
stubs:
    .text
#ifdef SAMPLES
#define PURE(name) sample name
#define WORD PURE
#define STATE PURE
#define VECTOR PURE
    .set count, 0
#include "samples.list"
fill_state:
    CUSTOM(0, 4)
    ret
digest_state:
    CUSTOM(0, 5)
    ret
#else
    .irp name, clmul, clmulh, clmulr, xperm4, xperm8, aes64es, aes64esm, aes64ds, aes64dsm, aes64ks2
    stub \name, \name a0, a0, a1
    stub \name\().same, \name a0, a1, a1
    .endr
    stub clmul.zero, clmul a0, zero, a1
    stub brev8, brev8 a0, a0
    stub aes64im, aes64im a0, a0
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
    stub aes64ks1i.\n, aes64ks1i a0, a0, \n
    .endr
    .irp n, 0, 1, 2, 3
    stub sm4ed.\n, sm4ed a0, a0, a1, \n
    stub sm4ks.\n, sm4ks a0, a0, a1, \n
    stub crc32.\n, .insn i 0x13, 1, a0, a0, 0x610 + \n
    stub crc32c.\n, .insn i 0x13, 1, a0, a0, 0x618 + \n
    .endr
fill_state:
digest_state:
    ret
#endif
    .section .rodata
    .quad 0, 0
