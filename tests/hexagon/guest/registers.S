// void run_packet(State *state, void (*packet)(void)): see harness.h.
    .text
    .globl run_packet
run_packet:
    r7 = r0
    r8 = r1
    r9 = r31
    r10 = ##0x01010101
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    v\n = vmem(r7+#\n)
    .endr
    r11 = add(r7, #1024)
    v8 = vmem(r11+#0)
    q0 = vand(v8, r10)
    r1:0 = memd(r11+#128)
    r3:2 = memd(r11+#136)
    r5:4 = memd(r11+#144)
    p0 = r4
    m0 = r5

    callr r8

    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    vmem(r7+#\n) = v\n
    .endr
    v8 = vand(q0, r10)
    vmem(r11+#0) = v8
    r4 = p0
    r5 = m0
    memd(r11+#128) = r1:0
    memd(r11+#136) = r3:2
    memd(r11+#144) = r5:4
    jumpr r9
