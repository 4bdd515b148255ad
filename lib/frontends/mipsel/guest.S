// Loads the state block that guest.ini lays out. A signal's context brings it back: see guest.h.
#define FLOATS 128
#define HI 384
#define LO 388
#define FCSR 392
#define USER_LOCAL 396
#define FCC 400

#define SET_THREAD_AREA 4283

#define MIDDLE 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, \
    23, 24, 25, 26, 27, 28, 29, 30

    .set noat
    .set noreorder

.macro caller op
    la $1, caller_registers
    .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 28, 29, 30, 31
    \op $\n, 4 * \n($1)
    .endr
.endm

// Without FR, the even registers hold all there is.
.macro floats op
    .irp n, 0, MIDDLE, 31
    .if __mips_fpr == 64 || \n % 2 == 0
    \op $f\n, FLOATS + 8 * \n($30)
    .endif
    .endr
.endm

    .text
    .globl __start, guest_syscall, guest_run, guest_leave, guest_variants

guest_leave:
    la $30, guest_state
    floats sdc1
    caller lw
    jr $31
    nop

guest_run:
    caller sw
    move $31, $4
    la $30, guest_state
    lw $4, USER_LOCAL($30)
    li $2, SET_THREAD_AREA
    syscall
    floats ldc1
    lw $1, HI($30)
    mthi $1
    lw $1, LO($30)
    mtlo $1
    lw $1, FCSR($30)
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    lb $2, FCC + \n($30)
    ins $1, $2, 23 + \n + (\n + 7) / 8, 1
    .endr
    ctc1 $1, $31
    .irp n, MIDDLE
    lw $\n, 4 * \n($30)
    .endr
    jr $31
    nop

__start:
    j guest_main
    addiu $29, $29, -16

// The fifth argument is on the stack already, and the sixth takes the number's place.
guest_syscall:
    lw $2, 20($29)
    sw $0, 20($29)
    syscall
    negu $1, $2
    jr $31
    movn $2, $1, $7

    .balign 8
guest_variants:
    lui $31, %hi(guest_state + 4 * 31)
    lw $31, %lo(guest_state + 4 * 31)($31)
    break
    .word 0x7fffffff, 0, 0
    .word 0, 0

    .bss
    .balign 4
caller_registers:
    .space 4 * 32
