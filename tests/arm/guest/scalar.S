// Runs the jumps and the exception of tests/isa/a64.isa. Exits with the number
// of the step that went wrong, else dies of SIGILL after printing "ok".
    .text
    .globl _start

.macro step
    add x28, x28, #1
.endm
.macro countdown n
    .inst 0x00010000 + \n
.endm
.macro expect_equal a, b
    cmp \a, \b
    b.ne wrong
.endm
.macro address register, label      // without ADR
    ldr \register, =\label
.endm

_start:
    mov x28, #0

    step                            // ADR, backwards
    adr x0, _start
    address x1, _start
    expect_equal x0, x1

    step                            // B, forwards and backwards
    b 2f
1:  b 3f
    b.al wrong
2:  b 1b
    b.al wrong

3:  step                            // BL links
    bl 2f
1:  b.al wrong
2:  address x1, 1b
    expect_equal x30, x1

    step                            // BLR reads x30 before it links
    address x30, 2f
    blr x30
1:  b.al wrong
2:  address x1, 1b
    expect_equal x30, x1

    step                            // BR
    address x5, 1f
    br x5
    b.al wrong

1:  step                            // CBZ and CBNZ look at their own width
    mov x0, #1 << 32
    cbz x0, wrong
    cbnz w0, wrong
    cbz w0, 1f
    b.al wrong
1:  cbnz x0, 1f
    b.al wrong

1:  step                            // TBZ and TBNZ
    tbz x0, #32, wrong
    tbnz x0, #0, wrong
    tbnz x0, #32, 1f
    b.al wrong
1:  tbz x0, #63, 1f
    b.al wrong

1:  step                            // an exception that is not raised
    mov x2, #5
    mov x3, #0
1:  countdown 2
    add x3, x3, #1
    cbnz x2, 1b
    expect_equal x3, #5

    mov x0, #1
    address x1, message
    mov x2, #3
    mov x8, #64
    svc #0

    step                            // and one that is
    mov x2, #1
    countdown 2
    countdown 2
wrong:
    mov x0, x28
    mov x8, #93
    svc #0

message:
    .ascii "ok\n"
