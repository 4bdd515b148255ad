// See forms.S. vector-forms.c sets VTYPE and LEFT_OUT, by which vl is short of
// the most. a1 is the address, a2 a stride or an input, and a0 counts. Scalar
// results go to x28-x31 or f28-f31.
#define POINTER .quad
#define POINTER_BYTES 8
#define VECTOR_BYTES 128

.macro enter inputs
    lla a1, \inputs
    jal t0, load_registers
    li a4, VTYPE
    vsetvl a5, zero, a4
    addi a5, a5, -LEFT_OUT
    vsetvl zero, a5, a4
.endm

.macro repeat
    addiw a0, a0, -1
    bnez a0, 1b
    tail leave
.endm

    .text
load_registers:
    csrr a2, vlenb
    slli a2, a2, 3
    flw f12, (a1)
    .irp n, 8, 16, 24
    vl8re8.v v\n, (a1)
    add a1, a1, a2
    .endr
    lla a1, integers
    vl1re8.v v0, (a1)
    lla a1, output + MIDDLE
    li a2, 24
    li x28, 0
    fmv.d.x f28, zero
    fsflags zero
    csrw vcsr, zero
    jr t0

leave:
    lbu a1, is_checking
    beqz a1, 1f
    lla a1, output
    sd x28, (a1)
    fsd f28, 8(a1)
    frflags a2
    sw a2, 16(a1)
    csrr a2, vcsr
    sw a2, 20(a1)
    addi a1, a1, 32
    vs8r.v v8, (a1)
1:  ret
