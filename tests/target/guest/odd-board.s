// Runs odd.s on the board.
        .equ UART, 0x1000
        .equ EXIT_DEVICE, 0x2000

_start: jsr main
        set r0, 42
        set r1, EXIT_DEVICE
        stb r0, [r1]

put:    ldb r0, [r13]
        set r1, UART
        stb r0, [r1]
        ret
