// See forms.S. x12 counts and x13 holds the address for register 0.
#define POINTER .quad
#define POINTER_BYTES 8
#define VECTOR_BYTES 16

.macro enter inputs
    ldr x14, =\inputs
    ldr x13, =(output + MIDDLE)
    mov x15, x30
    bl load_registers
    mov x0, x13
.endm

.macro repeat
    mov x0, x13
    subs w12, w12, #1
    b.ne 1b
    go_to leave
.endm

.macro go_to label
    b \label
    .ltorg
.endm

.macro each_vector op
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    \op q\n, [x14], #16
    .endr
.endm

    .text
load_registers:
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    str d\n, [sp, #-16]!
    .endr
    mov w12, w0
    mov x1, #STRIDE
    ldp x2, x3, [x14]
    .irp n, 4, 5, 6, 7, 8, 9, 10, 11
    mov x\n, #0
    .endr
    each_vector ldr
    msr fpsr, xzr
    ret

leave:
    ldr x14, =is_checking
    ldrb w1, [x14]
    cbz w1, 1f
    ldr x14, =output
    each_vector str
    mrs x1, fpsr
    .irp n, 0, 1, 4, 5, 6, 7, 8, 9, 10, 11
    str x\n, [x14], #8
    .endr
1:  .irp n, 15, 14, 13, 12, 11, 10, 9, 8
    ldr d\n, [sp], #16
    .endr
    ret x15
    .ltorg
