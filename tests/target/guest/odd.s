// For odd.isa. It prints words in hexadecimal through `put`, which the file
// that follows this one gives, with `_start`.
main:   mov r150, r199
        set r1, bytes
        ldw r10, [r1]           // the byte order
        jsr print
        set r1, samples + 2
        ldh r10, [r1]           // -2
        jsr print

        set r10, 0              // 100 + 99 + ... + 1
        set r140, 100
        set r141, 1
sum:    add r10, r140
        sub r140, r141
        jnz sum
        jsr print

        set r1, samples
        vld v2, [r1]
        vdouble v2
        vst v2, [r1]
        set r1, samples + 22
        ldh r10, [r1]           // 32767
        jsr print
        set r1, 2
        vmsu r1
        get r10, acc            // -(4 + 4 + 9 * 4096 * 4096 + 32767 * 32767) >> 12
        jsr print

        set r10, 0x80ff01
        blend p0, r10
        blend p1, r10
        blend p0, r10           // 0xffff02
        jsr print

        set r1, counter
        set r10, 0x1ff
        xadd r10, [r1]
        ldw r10, [r1]           // 0x201
        jsr print

        set r10, 0x3f800000     // 1 / 3, inexact
        set r1, 0x40400000
        fdiv r10, r1
        jsr print
        set r1, 0               // divided by zero
        fdiv r10, r1
        get r10, events
        jsr print
        control 0
        set r10, 1              // the least number, twice, exact
        fadd r10, r10
        jsr print
        get r10, events
        jsr print
        control 1
        set r10, 1              // flushed
        fadd r10, r10
        jsr print
        mov r199, r150
        ret

print:  mov r151, r199
        set r11, 32
digit:  set r12, 4
        sub r11, r12
        mov r13, r10
        shr r13, r11
        set r12, 15
        and r13, r12
        set r12, digits
        add r13, r12
        jsr put
        add r11, r11
        set r12, 1
        shr r11, r12
        jnz digit
        set r13, digits + 16
        jsr put
        mov r199, r151
        ret

        .align 4096
digits: .ascii "0123456789abcdef\n"
        .align 8
bytes:  .byte 1, 2, 3, 4
counter: .word 2
samples: .half 1, -2, 2048, 2048, 2048, 2048, 2048, 2048, 2048, 2048, 2048, 20000
        .align 4096
