// For kernel.isa. A wrong `expect` is a SIGILL, and the status counts the right ones.
// The numbers are those of Linux on SPARC.
        .equ EXIT, 1
        .equ FORK, 2
        .equ WAIT4, 7
        .equ GETPID, 20
        .equ KILL, 37
        .equ PIPE, 42
        .equ GETPAGESIZE, 64
        .equ RT_SIGACTION, 102
        .equ EXIT_GROUP, 188
        .equ CLONE, 217
        .equ ENOSYS, 90
        .equ SIGBUS, 10
        .equ SIGUSR1, 30
        .equ SA_SIGINFO, 0x200
        .equ THREAD, 0x50f00

_start: expect r2, 0x34fff968
        expect r3, 1
        add r7, r7, 0xffffffe0
        window 2

        add r1, r0, 9999
        call
        expect r8, ENOSYS
        flags r4
        expect r4, 5
        add r1, r0, GETPAGESIZE
        call
        expect r8, 8192
        flags r4
        expect r4, 4

        add r1, r0, PIPE
        branch r0, piped
        call
        expect r0, 1
piped:  expect r8, 3
        expect r9, 4

        add r1, r0, 1000
        add r9, r0, 17
        branch r0, answered
        call
        expect r0, 1
answered:
        expect r8, 20

        // The fourth argument is a restorer, and the fifth the size of a mask.
        store r0, r7, 4
        add r4, r0, 8
        store r4, r7, 8
        add r1, r0, RT_SIGACTION
        add r8, r0, SIGBUS
        add r9, r0, on_bus
        add r10, r0, 0
        call
        expect r8, 0
        add r8, r0, SIGUSR1
        add r9, r0, on_user
        call

        // The handler mends r8, and the slot runs again.
        add r8, r0, 0x1003
        add r9, r0, 0x80000000
        add r10, r0, 0x11112222
        store r10, r7, 0xffffffc0
        branch r0, mended
        align r8
        expect r0, 1
mended: expect r8, 0
        expect r5, 1
        load r4, r7, 0xffffffc0
        expect r4, 0x11112222
        load r4, r7, 0xfffffffc
        expect r4, 0x22221111

        // The handler moves pc, which ends the slot.
        add r8, r0, 0x1003
        branch r0, _start
        align r8
        add r0, r0, 0
        expect r5, 2

        // The window comes back, though this frame does not show it.
        add r1, r0, GETPID
        call
        add r1, r0, KILL
        add r9, r0, SIGUSR1
        call
        flags r4
        expect r4, 4
        expect r9, SIGUSR1

        add r1, r0, FORK
        call
        branch r9, parent
        add r1, r0, EXIT
        add r8, r9, 6
        call
parent: add r1, r0, WAIT4
        add r9, r0, word
        store r0, r7, 4
        add r10, r0, 0
        call
        load r4, r0, word
        expect r4, 0x700

        store r0, r0, word
        add r1, r0, CLONE
        add r8, r0, THREAD
        add r9, r0, stack
        branch r0, cloned
        call
        expect r0, 1
cloned: branch r9, wait
        add r0, r0, 0
        expect r8, 0
        expect r7, stack
        store r9, r0, word
        add r1, r0, EXIT
        call
wait:   load r4, r0, word
        branch r4, wait
        add r0, r0, 0
        expect r4, 3
        add r1, r0, EXIT_GROUP
        passed r8
        call

bus:    expect r6, bus
        load r4, r7, 4
        expect r4, SIGBUS
        load r3, r7, 8
        load r4, r3, 8
        expect r4, 5                    // si_code
        load r4, r3, 12
        expect r4, 0x1004               // si_addr
        load r3, r7, 12
        load r4, r3, 8
        expect r4, 0xffffffff
        load r4, r3, 16
        expect r4, 0x04123400
        store r0, r3, 4
        branch r5, leave
        load r4, r3, 0
        add r4, r4, 8
        store r4, r3, 0
leave:  window 1
        ret 0

user:   load r4, r7, 4
        expect r4, SIGUSR1
        add r9, r0, 0
        window 3
        ret 4

        .balign 8192
on_bus: .word bus, SA_SIGINFO, 0, 0, 0, 0
on_user: .word user, 0, 0, 0, 0, 0
word:   .word 0
        .space 1024
stack:  .word 0
