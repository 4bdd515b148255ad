// Moves the state block that guest.ini lays out in and out of the registers.
#define SP 248
#define NZCV 256
#define FPCR 264
#define FPSR 272
#define FPMR 280
#define PREDICATES 384
#define VECTORS 512

#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define MIDDLE 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29

    .arch armv8.2-a+fp16+sve

// The state block is at x30 in these three.
.macro general op
    .irp n, LOW, MIDDLE
    \op x\n, [x30, #8 * \n]
    .endr
.endm

.macro vectors op
    add x0, x30, #VECTORS
#ifdef HAS_FEAT_SVE
    .irp n, LOW, MIDDLE, 30, 31
    \op z\n, [x0, #\n, mul vl]
    .endr
    add x0, x30, #PREDICATES
    .irp n, LOW
    \op p\n, [x0, #\n, mul vl]
    .endr
#else
    .irp n, LOW, MIDDLE, 30, 31
    \op q\n, [x0, #64 * \n]
    .endr
#endif
.endm

.macro system move
    \move nzcv, NZCV
    \move fpcr, FPCR
    \move fpsr, FPSR
#ifdef HAS_FEAT_FPMR
    \move s3_3_c4_c4_2, FPMR
#endif
.endm

.macro load_system name, offset
    ldr x0, [x30, #\offset]
    msr \name, x0
.endm

.macro save_system name, offset
    mrs x0, \name
    str x0, [x30, #\offset]
.endm

// QEMU takes its fast paths only after an inexact result of its own, so if FPSR
// has that flag, it is raised again in each precision.
.macro repeat_inexact
    ldr x0, [x30, #FPSR]
    tbz x0, #4, 0f
    fmov s0, #3.0
    fsqrt s0, s0
#ifdef HAS_FEAT_FP16
    fmov h0, #3.0
    fsqrt h0, h0
#endif
0:
.endm

.macro caller op
    adr x1, caller_registers
    .irp n, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 2
    \op x\n, [x1], #8
    .endr
.endm

    .text
    .globl _start, guest_syscall, guest_run, guest_leave, guest_variants

guest_exit:
    mrs x30, tpidr_el0
guest_leave:
    msr tpidr_el0, x30
    adr x30, guest_state
    general str
    mrs x0, tpidr_el0
    mov x1, sp
    stp x0, x1, [x30, #SP - 8]
    system save_system
    vectors str
    caller ldr
    mov sp, x2
    ret

guest_run:
    mov x2, sp
    caller str
    str x0, [x1]
    adr x30, guest_state
    system load_system
    repeat_inexact
    vectors ldr
    ldp x0, x1, [x30, #SP - 8]
    msr tpidr_el0, x0
    mov sp, x1
    general ldr
    ldr x30, entry_address
    br x30

_start:
#ifdef HAS_FEAT_SVE
    mov x0, #50 // PR_SVE_SET_VL
    mov x1, #64
    mov x2, #0
    mov x3, #0
    mov x4, #0
    mov x5, #167 // prctl
    bl guest_syscall
#endif
    b guest_main

guest_syscall:
    mov x8, x5
    mov x5, #0
    svc #0
    ret

    .balign 8
guest_variants:
    nop
    mrs x30, tpidr_el0
    msr tpidr_el0, x30
    movz x30, #:abs_g1:guest_exit
    movk x30, #:abs_g0_nc:guest_exit
    br x30
    .word 0, 0

    .bss
    .balign 8
caller_registers:
    .space 8 * 14
entry_address:
    .space 8
