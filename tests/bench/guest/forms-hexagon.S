// See forms.S. The loop is a hardware one, and r13 holds the address for register 0.
// Two scalar predicates are true and two false; the modifiers hold REGION.
#define POINTER .long
#define POINTER_BYTES 4
#define VECTOR_BYTES 128
#define VECTORS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, \
                18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

.macro enter inputs
    r14 = ##\inputs
    r13 = ##(output + MIDDLE)
    r15 = r31
    call load_registers
    loop0(1f, r0)
    r0 = r13
.endm

.macro repeat
    { r0 = r13; nop }:endloop0
    jump leave
.endm

    .text
load_registers:
    r3:2 = memd(r14 + #0)
    .irp n, VECTORS
    v\n = vmem(r14++#1)
    .endr
    r1 = ##0x01010101
    .irp n, 0, 1, 2, 3
    q\n = vand(v\n, r1)
    .endr
    r1 = ##0x00ff00ff
    p3:0 = r1
    r1 = #REGION
    m0 = r1
    m1 = r1
    r1 = #STRIDE
    .irp n, 4, 5, 6, 7, 8, 9, 10, 11
    r\n = #0
    .endr
    jumpr r31

leave:
    r1 = memub(##is_checking)
    p0 = cmp.eq(r1, #0)
    if (p0) jumpr r15
    r14 = ##output
    .irp n, VECTORS
    vmem(r14++#1) = v\n
    .endr
    r1 = ##0x01010101
    .irp n, 0, 1, 2, 3
    v0 = vand(q\n, r1)
    vmem(r14++#1) = v0
    .endr
    .irp n, 4, 5, 6, 7, 8, 9, 10, 11
    memw(r14++#4) = r\n
    .endr
    jumpr r15
