// Derives q2 and v0 from q1, makes a pattern in q3, and exits.
    .text
    .globl _start
_start:
    r0 = #-1
    r1 = ##0x00ff0100
    r2 = #77
    q2 = not(q1)
    v0 = vand(q1, r0)
    v1 = vsplat(r0)
    q0 = vsetq(r2)
    q3 = vand(v1, r1)
    q3 = xor(q3, q0)
    jump leave

    .globl leave
leave:
    r0 = #0
    r6 = #94
    trap0(#1)
