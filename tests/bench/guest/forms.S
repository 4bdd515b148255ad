// The loops that forms.c prints, and the data they run on. Each target's
// forms-TARGET.S supplies the macros `enter` and `repeat`, which keep:
//
//   register 0       the address of the middle of `output`
//   register 1       a stride
//   registers 2, 3   random inputs
//   registers 4-11   results
//
// Under `is_checking`, a loop ends by copying the registers to `output`.
#define MIDDLE 8192
#define STRIDE 128
#define REGION 1024

#include TARGET_MACROS

.macro begin_form name, inputs
    .section .rodata
.Lname_\name:
    .asciz "\name"
    .section benchmarks, "a"
    .balign POINTER_BYTES
    POINTER .Lname_\name, .Lenter_\name
    .text
    // QEMU runs a loop that straddles a page many times slower.
    .balign 256
.Lenter_\name:
    enter \inputs
    // The symbol covers the loop alone, and marks it in QEMU's log.
    .type form_\name, %function
form_\name:
1:
.endm

.macro end_form name
    repeat
    .size form_\name, . - form_\name
.endm

// Fills 32 vectors with lanes of `first + (a random number & mask)`.
.macro vectors directive, lane_bytes, first, even_mask, odd_mask
    .set lane, 0
    .rept 32 * VECTOR_BYTES / \lane_bytes
    .set seed, (seed * 1103515245 + 12345) & 0x7fffffff
    .if (lane * \lane_bytes / VECTOR_BYTES) & 1
    \directive \first + ((seed >> 14) & \odd_mask)
    .else
    \directive \first + ((seed >> 14) & \even_mask)
    .endif
    .set lane, lane + 1
    .endr
.endm

    .section .rodata
    .balign 128
    .set seed, 1
// Every other vector is small enough for shift counts and table indices.
integers:
    vectors .byte, 1, 0, 0xff, 0x07
// Normal and of modest size in every format, from 8 bits to 64.
floats:
    vectors .short, 2, 0x3f30, 0x011f, 0x011f
offsets16:
    vectors .short, 2, 0, (REGION - 2), (REGION - 2)
offsets32:
    vectors .long, 4, 0, (REGION - 4), (REGION - 4)

#include LOOPS
