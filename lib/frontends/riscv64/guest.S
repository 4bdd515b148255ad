// Loads the state block that guest.ini lays out. A signal's context brings it back: see guest.h.
#define FLOATS 256
#define FCSR 512
#define HAS_VECTORS 576
#define VTYPE 584
#define VL 592
#define VCSR 600
#define VSTART 608
#define VECTORS 640

#define MIDDLE 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, \
    23, 24, 25, 26, 27, 28, 29, 30

    .option norelax

.macro caller op
    lla x31, caller_registers
    .irp n, MIDDLE
    \op x\n, 8 * \n(x31)
    .endr
.endm

// Moves all the vector registers, eight at a time. a0 is the state block.
.macro vectors op
    csrw vstart, zero
    csrr a1, vlenb
    slli a1, a1, 3
    addi a2, a0, VECTORS
    .irp n, 0, 8, 16, 24
    \op v\n, (a2)
    add a2, a2, a1
    .endr
.endm

    .option arch, +v
    .text
    .globl _start, guest_syscall, guest_run, guest_leave, guest_variants, guest_save_vectors

// A signal handler starts with the vector registers as they were.
guest_save_vectors:
    ld a1, HAS_VECTORS(a0)
    beqz a1, 1f
    csrr a1, vtype
    sd a1, VTYPE(a0)
    csrr a1, vl
    sd a1, VL(a0)
    csrr a1, vcsr
    sd a1, VCSR(a0)
    csrr a1, vstart
    sd a1, VSTART(a0)
    vectors vs8r.v
1:  ret

guest_leave:
    caller ld
    ret

guest_run:
    caller sd
    mv x31, a0
    lla x30, guest_state
    .irp n, 0, MIDDLE, 31
    fld f\n, FLOATS + 8 * \n(x30)
    .endr
    lw a0, FCSR(x30)
    fscsr a0
    ld a0, HAS_VECTORS(x30)
    beqz a0, 1f
    mv a0, x30
    vectors vl8re8.v
    ld a1, VL(a0)
    ld a2, VTYPE(a0)
    vsetvl zero, a1, a2
    ld a1, VCSR(a0)
    csrw vcsr, a1
    ld a1, VSTART(a0)
    csrw vstart, a1
1:
    .irp n, MIDDLE
    ld x\n, 8 * \n(x30)
    .endr
    jr x31

_start:
    j guest_main

guest_syscall:
    mv a7, a5
    li a5, 0
    ecall
    ret

    .balign 8
    .option norvc
guest_variants:
    lui x31, %hi(guest_state + 8 * 31)
    ld x31, %lo(guest_state + 8 * 31)(x31)
    ebreak
    .word 0x7fffffff, 0, 0
    .word 0, 0

    .bss
    .balign 8
caller_registers:
    .space 8 * 31
