// See forms.S. Only floating-point forms are timed, so the registers differ:
// f0-f7 hold singles, f8-f15 doubles and a2 an integer, and results go to
// f16-f23 or a3. a0 counts.
#define POINTER .quad
#define POINTER_BYTES 8
#define VECTOR_BYTES 8

.macro enter inputs
    lla a1, \inputs
    jal t0, load_registers
.endm

.macro repeat
    addiw a0, a0, -1
    bnez a0, 1b
    go_to leave
.endm

.macro go_to label
    tail \label
.endm

    .text
load_registers:
    addi sp, sp, -256
    .irp n, 8, 9, 18, 19, 20, 21, 22, 23
    fsd f\n, 8 * \n(sp)
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    flw f\n, 8 * \n(a1)
    .endr
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23
    fld f\n, 8 * \n(a1)
    .endr
    ld a2, (a1)
    li a3, 0
    fsflags zero
    jr t0

leave:
    lbu a1, is_checking
    beqz a1, 1f
    lla a1, output
    .irp n, 16, 17, 18, 19, 20, 21, 22, 23
    fsd f\n, 8 * \n(a1)
    .endr
    frflags a2
    sd a2, (a1)
    sd a3, 8(a1)
1:  .irp n, 8, 9, 18, 19, 20, 21, 22, 23
    fld f\n, 8 * \n(sp)
    .endr
    addi sp, sp, 256
    ret
