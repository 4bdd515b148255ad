// Copies text from flash into data, prints that, and exits with 42.
        .equ WRITE, 64
        .equ EXIT, 93

_start: ldi r30, text & 255
        ldi r31, text >> 8
        lpm
        ldi r30, message
        ldi r31, 0
        st Z+, r0
        ldi r30, (text + 1) & 255
        ldi r31, text >> 8
        lpm r1, Z+
        lpm r2, Z
        sts message + 1, r1
        sts message + 2, r2

        // The stack pointer is 0, so the return address straddles the end.
        rcall skips
returned: lds r4, 0
        ldi r17, returned / 2
        cpse r4, r17
        inc r5
        ldi r16, 1
        ldi r17, 0
        ldi r20, message
        ldi r22, 0x80
        ldi r24, 9
        ldi r28, WRITE
        sleep
        sts 0x200, r5
        lds r16, 0x200
        ldi r28, EXIT
        sleep

// The second word of the lds is that of `inc r5`.
skips:  lds r5, forty
        cpse r5, r5
        inc r5
        cpse r5, r5
        lds r5, 0x9453
        cpse r5, r6
        inc r5
        cpse r5, r6
        jmp far
        ret
far:    inc r5
        cpse r5, r5
        cpse r5, r5
        ret

text:   .ascii "avr"

        .memory Data
        .space 16
message: .ascii "??? data\n"
forty:  .byte 40
