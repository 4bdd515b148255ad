// What the A32 guest cannot say in C.
    .syntax unified
    .arm
    .fpu neon
    .text

    .set FLAGS, 68
    .set FLOAT_CONTROL, 72
    .set FLOAT_STATUS, 76
    .set VECTORS, 80

    .globl _start, system_call, enter
    .type system_call, %function
    .type enter, %function
_start:
    ldr r0, [sp]
    add r1, sp, #4
    bl guest_main
    b leave

system_call:
    push {r4, r5, r7, lr}
    ldr r4, [sp, #16]
    ldr r7, [sp, #20]
    mov r5, #0
    svc #0
    pop {r4, r5, r7, pc}

// enter(state, code)
enter:
    push {r0, r4-r11, lr}
    mov r12, r1
    add r1, r0, #VECTORS
    vldm r1!, {d0-d15}
    vldm r1, {d16-d31}
    ldr r1, [r0, #FLOAT_CONTROL]
    vmsr fpscr, r1
    ldr r1, [r0, #FLAGS]
    msr apsr_nzcvq, r1
    ldm r0, {r0-r11}
    blx r12
    ldr r12, [sp]
    stm r12, {r0-r11}
    mrs r1, apsr
    and r1, r1, #0xf0000000
    str r1, [r12, #FLAGS]
    vmrs r1, fpscr
    str r1, [r12, #FLOAT_STATUS]
    add r1, r12, #VECTORS
    vstm r1!, {d0-d15}
    vstm r1, {d16-d31}
    pop {r0, r4-r11, pc}
