// Prints "aabbccdd1234" and the flags of a sum as a letter, and exits with 42.
        .equ WRITE, 64
        .equ EXIT, 93

_start: move.l #text, %d2
        move.l %d2, -(%a7)
        movem.l (%a7)+, %a0
        lea (0,%a0), %a1

        // One register steps twice.
        move.w (%a0)+, (%a0)+
        move.w #0x6363, (%a0)
        move.w #0x0101, %d4
        add.w %d4, -(%a0)
        lea (16,%a1), %a0
        move.l -(%a0), -(%a0)
        moveq #6, %d3
        move.w (%a1), (0,%a1,%d3)
        move.w #0x0303, %d4
        add.w %d4, (6,%a1)

        // -128 + -128 sets X, Z, V and C, which is 23.
        moveq #-128, %d5
        add.b %d5, %d5
        move.w %ccr, %d6
        moveq #0x40, %d5
        addx.l %d5, %d6
        move.b %d6, (12,%a1)
        move.b #10, (13,%a1)

        // A byte takes two on the stack, and lists keep their order.
        moveq #40, %d7
        move.l %a7, %d4
        move.b %d7, -(%a7)
        moveq #1, %d1
        moveq #14, %d3
        movem.l %d1/%d2/%d3/%d7, -(%a7)
        moveq #0, %d1
        movem.l (%a7), %d1/%d2/%d3
        moveq #WRITE, %d0
        trap #0
        movem.l (%a7)+, %d0/%d2/%d3/%d5
        move.l %d4, -(%a7)
        movem.l (%a7), %a2
        add.b (-2,%a2), %d5
        moveq #-38, %d1
        add.l %d5, %d1
        moveq #EXIT, %d0
        trap #0

        .balign 4096
text:   .ascii "aa..........1234"
