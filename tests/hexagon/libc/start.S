    .text
    .globl _start, linux_call
_start:
    call main
    jump exit

linux_call:
    r6 = r4
    trap0(#1)
    jumpr r31

// What clang calls by itself.
    .globl __hexagon_memcpy_likely_aligned_min32bytes_mult8bytes
__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes:
    jump memcpy

    .globl __hexagon_umodsi3, __hexagon_udivsi3
__hexagon_umodsi3:
    r5 = r31
    call __hexagon_udivsi3
    r0 = r2
    jumpr r5

// Long division, which leaves the remainder in r2. The divisor is below 2^31.
__hexagon_udivsi3:
    r2 = #0
    loop0(1f, #32)
1:  r2 = asl(r2, #1)
    r2 |= lsr(r0, #31)
    r0 = asl(r0, #1)
    p0 = cmp.gtu(r1, r2)
    {
        if (!p0) r2 = sub(r2, r1)
        if (!p0) r0 = add(r0, #1)
    }:endloop0
    jumpr r31
