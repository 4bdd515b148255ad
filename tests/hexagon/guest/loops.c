/* Loops too long for one translation block, entered at several places. */
#include "tests/hexagon/guest/harness.h"

#define BODY_PACKETS 400

/*
 * Each packet of the body counts in v0. The loop runs three times and starts
 * again r2 packets in, which sooner or later is where a block starts.
 */
void run_tests(void)
{
    for (unsigned skipped = 0; skipped < BODY_PACKETS; skipped++) {
        randomize();
        before.r[2] = skipped * 7 % BODY_PACKETS;
        expect_no_change();
        for (unsigned i = 0; i < 32; i++) {
            want.v[0].uw[i] +=
                before.v[1].uw[i] * (3 * BODY_PACKETS - 2 * before.r[2]);
        }
        RUN("r4 = ##1f\n r4 += asl(r2,#2)\n sa0 = r4\n r4 = #3\n lc0 = r4\n"
            "jump 1f\n .p2align 12\n"
            "1: .rept 399\n v0.w = vadd(v0.w,v1.w)\n .endr\n"
            "{ v0.w = vadd(v0.w,v1.w); nop }:endloop0");
    }
}
