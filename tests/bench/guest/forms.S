// The loops that forms.c prints, and the data they run on. Each target's
// forms-TARGET.S supplies the macros `enter` and `repeat`, and `go_to` if it
// has floats. They keep:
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

// Adds a benchmark with this title, which starts at .Lenter_LABEL.
.macro register title, label
    .section .rodata
.Ltitle_\label:
    .asciz "\title"
    .section benchmarks, "a"
    .balign POINTER_BYTES
    POINTER .Ltitle_\label, .Lenter_\label
    .text
.endm

.macro begin_form name, inputs
    register \name, \name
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

// Adds NAME:CLASS, which runs the loop of the form NAME on other inputs.
.macro other_inputs name, class, inputs
    register "\name:\class", \name\().\class
.Lenter_\name\().\class:
    enter \inputs
    go_to form_\name
.endm

.macro special_inputs name, lane_bits
    .irp class, negative, zero, huge, nan, subnormal
    other_inputs \name, \class, floats_\class
    .endr
    other_inputs \name, infinite, floats_infinite\lane_bits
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
// Each of these is what its name says in every format from 16 bits to 64.
floats_negative:
    vectors .short, 2, 0xbf30, 0x011f, 0x011f
floats_zero:
    vectors .short, 2, 0, 0, 0
// Finite, but beyond any integer of the same width that has a sign.
floats_huge:
    vectors .short, 2, 0x7800, 0x03ff, 0x03ff
floats_nan:
    vectors .short, 2, 0x7ff8, 0x0007, 0x0007
floats_subnormal:
    vectors .short, 2, 0x0001, 0x0007, 0x0007
// No pattern is infinite in two formats. These are E5M2 and IEEE 754's.
floats_infinite8:
    vectors .byte, 1, 0x7c, 0, 0
floats_infinite16:
    vectors .short, 2, 0x7c00, 0, 0
floats_infinite32:
    vectors .long, 4, 0x7f800000, 0, 0
floats_infinite64:
    vectors .quad, 8, 0x7ff0000000000000, 0, 0
offsets16:
    vectors .short, 2, 0, (REGION - 2), (REGION - 2)
offsets32:
    vectors .long, 4, 0, (REGION - 4), (REGION - 4)
offsets64:
    vectors .quad, 8, 0, (REGION - 8), (REGION - 8)

#include LOOPS
