// Moves the state block that guest.ini lays out in and out of the registers.
#define PREDICATES 128
#define M0 132
#define M1 136
#define USR 140
#define MASKS 256
#define VECTORS 768

#define LOW 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define SAVED 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30

.macro control move
    \move p3:0, PREDICATES
    \move m0, M0
    \move m1, M1
    \move usr, USR
.endm

.macro load_control name, offset
    r0 = memw(r31 + #\offset)
    \name = r0
.endm

.macro save_control name, offset
    r0 = \name
    memw(r31 + #\offset) = r0
.endm

    .text
    .globl _start, guest_syscall, guest_run, guest_leave, guest_variants

guest_run:
    r1 = ##caller_registers
    .irp n, SAVED, 31, 0
    memw(r1++#4) = r\n
    .endr
    r31 = ##guest_state
    r0 = add(r31, #MASKS)
    r1 = ##0x01010101
    .irp n, 0, 1, 2, 3
    v0 = vmem(r0++#1)
    q\n = vand(v0, r1)
    .endr
    .irp n, LOW, SAVED, 31
    v\n = vmem(r0++#1)
    .endr
    control load_control
    r0 = memw(r31 + #4 * 31)
    ugp = r0
    .irp n, LOW, SAVED
    r\n = memw(r31 + #4 * \n)
    .endr
    r31 = memw(##entry_address)
    jumpr r31

guest_leave:
    ugp = r31
guest_exit:
    r31 = ##guest_state
    .irp n, LOW, SAVED
    memw(r31 + #4 * \n) = r\n
    .endr
    r0 = ugp
    memw(r31 + #4 * 31) = r0
    control save_control
    r0 = add(r31, #VECTORS)
    .irp n, LOW, SAVED, 31
    vmem(r0++#1) = v\n
    .endr
    r0 = add(r31, #MASKS)
    r1 = ##0x01010101
    .irp n, 0, 1, 2, 3
    v0 = vand(q\n, r1)
    vmem(r0++#1) = v0
    .endr
    r1 = ##caller_registers
    .irp n, SAVED, 31
    r\n = memw(r1++#4)
    .endr
    jumpr r31

_start:
    jump guest_main

guest_syscall:
    r6 = r5
    r5 = #0
    trap0(#1)
    jumpr r31

    .balign 8
guest_variants:
    nop
    r31 = ugp
    ugp = r31
    r31 = ##guest_exit
    jumpr r31
    .word 0, 0

    .bss
    .balign 4
caller_registers:
    .space 4 * 16
entry_address:
    .space 4
