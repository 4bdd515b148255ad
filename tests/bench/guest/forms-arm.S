// See forms.S. r12 counts and lr holds the address for register 0.
#define POINTER .long
#define POINTER_BYTES 4
#define VECTOR_BYTES 16

.macro enter inputs
    push {r4-r11, lr}
    ldr r1, =\inputs
    bl load_registers
    ldr lr, =(output + MIDDLE)
    mov r0, lr
.endm

.macro repeat
    mov r0, lr
    subs r12, r12, #1
    bne 1b
    go_to leave
.endm

.macro go_to label
    b \label
    .ltorg
.endm

    .text
    .arm
load_registers:
    vpush {d8-d15}
    mov r12, r0
    ldm r1, {r2, r3}
    vldmia r1!, {d0-d15}
    vldmia r1, {d16-d31}
    mov r1, #STRIDE
    .irp n, 4, 5, 6, 7, 8, 9, 10, 11
    mov r\n, #0
    .endr
    vmsr fpscr, r4
    bx lr

leave:
    ldr r12, =is_checking
    ldrb r1, [r12]
    cmp r1, #0
    beq 1f
    ldr r12, =output
    vstmia r12!, {d0-d15}
    vstmia r12!, {d16-d31}
    vmrs r1, fpscr
    stm r12, {r0-r11}
1:  vpop {d8-d15}
    pop {r4-r11, pc}
    .ltorg
