// Prints a line on the UART, then exits with 7, or with -DFAULT faults.
    .globl _start
_start:
    li t0, 0x10000000
    la t1, message
1:  lbu t2, 0(t1)
    beqz t2, 2f
    sb t2, -1(sp)
    lbu t2, -1(sp)
    sb t2, 0(t0)
    addi t1, t1, 1
    j 1b
2:
#ifdef FAULT
    ld t0, 0(zero)
#endif
    li t0, 0x100000
    li t1, 7
    sw t1, 0(t0)
3:  j 3b

message:
    .asciz "hello\n"
