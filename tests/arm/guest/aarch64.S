// What the A64 guest cannot say in C.
    .arch armv9-a+sme+memtag
    .text

    .set STACK, 128
    .set FLOAT_CONTROL, 144
    .set FLOAT_STATUS, 152
    .set VECTORS, 160

#define FIRST 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define REST 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

// Loads or stores the registers of the state at x19: Z if w20 is set, else V.
.macro registers op
    add x16, x19, #VECTORS
    cbz w20, 1f
    .irp n, FIRST, REST
    \op z\n, [x16, #\n, mul vl]
    .endr
    b 2f
1:  .irp n, FIRST, REST
    \op q\n, [x16, #16 * \n]
    .endr
2:  .irp n, FIRST
    \op x\n, [x19, #8 * \n]
    .endr
.endm

    .globl _start, system_call, sve_bytes, set_tag, ignore_tags, enter
_start:
    ldr x0, [sp]
    add x1, sp, #8
    bl guest_main
    b leave

system_call:
    mov x8, x5
    mov x5, #0
    svc #0
    ret

sve_bytes:
    tbnz w0, #0, 1f
    rdvl x0, #1
    ret
1:  rdsvl x0, #1
    ret

set_tag:
    stg x0, [x0]
    ret

ignore_tags:
    msr tco, #1
    ret

// enter(state, code, is_sve, is_streaming, checks_tags)
enter:
    stp x19, x20, [sp, #-48]!
    stp x21, x22, [sp, #16]
    stp x23, x30, [sp, #32]
    mov x19, x0
    mov x17, x1
    and w20, w2, #1
    and w21, w3, #1
    and w22, w4, #1
    mov x23, sp
    cbz w21, 3f
    smstart sm
3:  ldr x16, [x19, #FLOAT_CONTROL]
    msr fpcr, x16
    msr fpsr, xzr
    registers ldr
    ldr x16, [x19, #STACK]
    mov sp, x16
    cbz w22, 3f
    msr tco, #0
3:  blr x17
    cbz w22, 3f
    msr tco, #1
3:  mov x16, sp
    mov sp, x23
    str x16, [x19, #STACK]
    mrs x16, fpsr
    str x16, [x19, #FLOAT_STATUS]
    registers str
    cbz w21, 3f
    smstop sm
3:  ldp x23, x30, [sp, #32]
    ldp x21, x22, [sp, #16]
    ldp x19, x20, [sp], #48
    ret
