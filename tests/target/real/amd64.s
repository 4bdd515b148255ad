// Adds to each of three quadwords of text, prints them, and exits with 42.
        .equ WRITE, 64
        .equ EXIT, 93

_start: leaq text - first(%rip), %r13
first:  movabsq $0xfefefefefefefeff, %r9
        movabsq $2, %r12
        addq %r9, 0(%r13)
        addq $0x01020304, -8(%r13,%r12,8)
        addq $0x20, text + 16
        addq $-0x20000000, text + 16 - second(%rip)
second: leaq -4000(%r13), %rsp
        movabsq $0x0100000000, %rbx
        addq %rbx, 4016(%rsp)

        movabsq $1, %rdi
        leaq text - 8(,%r12,4), %rsi
        movabsq $24, %rdx
        movabsq $WRITE, %rax
        syscall

        movabsq $0xffffffffffffffff, %rdi
        leaq 24(%r13), %r12
        addq (%r12), %rdi
        addq %r9, %rdi
        movabsq $EXIT, %rax
        syscall

        .balign 4096
text:   .ascii "bcdefghi11111111AAAaAAA\n"
        .quad 0x0101010101010101 + 43
