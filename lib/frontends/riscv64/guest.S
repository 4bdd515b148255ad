// Loads the state block that guest.ini lays out. A signal's context brings it back: see guest.h.
#define FLOATS 256
#define FCSR 512

#define MIDDLE 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, \
    23, 24, 25, 26, 27, 28, 29, 30

    .option norelax

.macro caller op
    lla x31, caller_registers
    .irp n, MIDDLE
    \op x\n, 8 * \n(x31)
    .endr
.endm

    .text
    .globl _start, guest_syscall, guest_run, guest_leave, guest_variants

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
