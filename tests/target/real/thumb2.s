// Goes from Arm state to Thumb and back, twice, and exits with 42.
        .equ EXIT, 93

_start: blx count
        add r0, r0, r0
        blx finish

        .mode THUMB, 1
// Gives 3 for each of 1 to 4, and 2 for each of 5 to 7, which is 18.
count:  movw r8, #0x1234
        movt r8, #0x5678
        movs r0, #0
        movs r1, #7
        movs r2, #1
        push.w {r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr}
again:  cmp r1, #5
        itete lo
        movlo r3, #3
        movhs r3, #2
        // These leave the flags alone, and one of them is twice as long.
        addlo r4, r2, r2
        movwhs r4, #2
        adds r0, r0, r3
        subs r1, r1, r2
        bne again
        cmp r4, #2
        it eq
        popeq.w {r1, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, pc}
        svc #0

// Adds the 7 and takes away the 1 that came back from the stack.
finish: adds r0, r0, r1
        subs r0, r0, r2
        movs r7, #EXIT
        svc #0
        .balign 16
