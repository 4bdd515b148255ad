// Moves the state block that guest.ini lays out in and out of the registers.
#define APSR 64
#define FPSCR 72
#define VECTORS 128

    .syntax unified
    .fpu neon

// QEMU takes its fast paths only after an inexact result of its own, so if FPSCR
// has that flag, it is raised again: by VFP and by Neon, in each precision.
.macro repeat_inexact fpscr
    tst \fpscr, #1 << 4
    beq 0f
    vmov.i8 d0, #0x3d
    vmul.f32 s2, s0, s0
    vmul.f32 d1, d0, d0
#ifdef HAS_FEAT_FP16
    .inst 0xee201900 // vmul.f16 s2, s0, s0
    .inst 0xf3101d10 // vmul.f16 d1, d0, d0
#endif
0:
.endm

    .arm
    .text
    .globl _start, guest_syscall, guest_run, guest_leave, guest_variants

guest_run:
    push {r4-r11, lr}
    ldr r1, =caller_stack
    str sp, [r1]
    ldr lr, =guest_state
    ldr r1, [lr, #FPSCR]
    vmsr fpscr, r1
    repeat_inexact r1
    add r1, lr, #VECTORS
    vldmia r1!, {d0-d15}
    vldmia r1, {d16-d31}
    ldr r1, [lr, #APSR]
    msr apsr_nzcvq, r1
    ldr sp, [lr, #4 * 13]
    ldr r1, [lr, #4 * 14]
    ldr r2, =last_registers
    str r1, [r2]
    str r0, [r2, #4]
    ldm lr, {r0-r12}
    ldr lr, =last_registers
    ldm lr, {lr, pc}

guest_leave:
    mcr p15, 0, lr, c13, c0, 2
    ldr lr, =guest_state
    stm lr, {r0-r12}
    str sp, [lr, #4 * 13]
    mrc p15, 0, r0, c13, c0, 2
    str r0, [lr, #4 * 14]
    mrs r0, apsr
    and r0, #0xf8000000
    str r0, [lr, #APSR]
    vmrs r0, fpscr
    str r0, [lr, #FPSCR]
    add r1, lr, #VECTORS
    vstmia r1!, {d0-d15}
    vstmia r1, {d16-d31}
    ldr r1, =caller_stack
    ldr sp, [r1]
    pop {r4-r11, pc}

_start:
    b guest_main

guest_syscall:
    push {r4, r5, r7, lr}
    ldrd r4, r5, [sp, #16]
    mov r7, r5
    mov r5, #0
    svc #0
    pop {r4, r5, r7, pc}
    .ltorg

.macro variant is_thumb, is_big
0:  .if \is_big
    setend be
    .else
    nop
    .endif
    .rept 1 + 2 * \is_thumb
    nop
    .endr
    .if \is_big
    setend le
    .endif
    ldr pc, 1f
    .org 0b + 20
1:  .word guest_leave
    .word \is_thumb, 0
.endm

    .balign 4
guest_variants:
    .irp is_big, 0, 1
    .arm
    variant 0, \is_big
    .thumb
    variant 1, \is_big
    .endr

    .bss
    .balign 4
caller_stack:
    .space 4
last_registers:
    .space 8
