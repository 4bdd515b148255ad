// Runs odd.s, then takes a signal whose handler spoils a register, and exits.
        .equ WRITE, 64
        .equ EXIT, 93
        .equ KILL, 129
        .equ SIGACTION, 134
        .equ GETPID, 172
        .equ SIGUSR1, 10

_start: jsr main
        set r1, action
        set r2, handler
        sta r2, [r1]
        set r0, SIGUSR1
        set r2, 0
        set r3, 8
        set r7, SIGACTION
        sys
        set r7, GETPID
        sys
        set r1, SIGUSR1
        set r180, 42
        set r7, KILL
        sys
        get r10, acc
        jsr print
        mov r0, r180
        set r7, EXIT
        sys

handler: mov r152, r199
        mov r10, r0
        jsr print
        set r180, 0
        set r1, 2
        vmsu r1
        mov r199, r152
        ret

put:    set r0, 1
        mov r1, r13
        set r2, 1
        set r7, WRITE
        sys
        ret

        .align 4096
action: .space 64
