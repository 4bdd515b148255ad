/* A packet that faults changes no register and no memory. */
#include "tests/hexagon/guest/harness.h"

#define OTHER_WRITES "v5:4.w = vadd(v1:0.w,v3:2.w); r3 = add(r3,#1)"

static void expect_fault(unsigned signal)
{
    expect_no_change();
    want.signal = signal;
}

static void test_loads(void)
{
    randomize();
    before.p0 = 1;
    before.r[0] = inaccessible_page();
    expect_fault(SIGSEGV);
    RUN("{ " OTHER_WRITES "; v6 = vmem(r0++#1) }");
    RUN("{ " OTHER_WRITES "; v1.cur = vmem(r0++m0) }");
    RUN("{ " OTHER_WRITES "; if (p0) v6 = vmem(r0++#1):nt }");
    RUN("{ " OTHER_WRITES "; if (p0) v1.tmp = vmem(r0+#0):nt }");
    RUN("{ q0 = not(q0); v6 = vmem(r0+#0); vmem(r1++#1) = v2 }");
    RUN("{ v6 = vmem(r0+#0); memw(r1++#4) = r2 }");
    RUN("{ r2 = memw(r0+#0); vmem(r1++#1) = v2; v3 = v4 }");
    RUN("{ r2 = memw(r0+#0); v2 = vmem(r1++#1); v3 = v4 }");
    RUN("{ v6.tmp = vmem(r0++#1); vhist }");

    expect_no_change();
    RUN("if (!p0) v6 = vmem(r0++#1)");
    RUN("if (!p0) vmem(r0++#1) = v6");
}

static void test_stores(void)
{
    randomize();
    before.r[1] = address_of(MEMORY_VECTORS);
    expect_fault(SIGSEGV);
    RUN("{ " OTHER_WRITES "; vmem(r1++#1) = v5.new }");
    RUN("{ " OTHER_WRITES "; if (q0) vmem(r1++#1) = v6 }");
    RUN("{ v6 = vmem(r0++#1); vmem(r1++#1) = v2 }");
    RUN("{ v6.cur = vmem(r0++#1); v7 = v6; vmem(r1++#1) = v7.new }");
    RUN("{ memw(r0++#4) = r2; vmem(r1++#1) = v2; v3 = v4 }");
    RUN("{ memw(r0++#4) = r2; if (q0) vmem(r1++#1) = v2 }");
    RUN("{ memw(r1++#4) = r2; vmem(r0++#1) = v2; v3 = v4 }");
    RUN("{ memw(r1++#4) = r2; v2 = vmem(r0++#1); q0 = not(q0) }");
    RUN("{ memw(r1++#4) = r2; v2.tmp = vmem(r0++#1); vwhist256 }");

    before.r[1] = address_of(2) + 1;
    expect_fault(SIGBUS);
    RUN("{ memw(r1+#0) = r2; vmem(r0++#1) = v2; v3 = v4 }");

    before.r[1] = address_of(MEMORY_VECTORS);
    before.q0 = (Vector){ 0 };
    expect_no_change();
    RUN("if (q0) vmem(r1+#0) = v2");
    want.memory[0].uw[0] = before.r[2];
    RUN("{ memw(r0+#0) = r2; if (q0) vmem(r1+#0) = v2 }");
}

static void test_across_pages(void)
{
    for (unsigned beyond = 1; beyond < 128; beyond++) {
        randomize();
        before.r[0] = inaccessible_page() - 128 + beyond;
        before.r[1] = address_of(MEMORY_VECTORS - 1) + beyond;
        expect_fault(SIGSEGV);
        RUN("{ v6 = vmemu(r0++#1); v4 = v1 }");
        RUN("{ vmemu(r1++#1) = v6; v4 = v1 }");

        expect_no_change();
        want.memory[MEMORY_VECTORS - 1] = before.v[6];
        RUN("vmem(r1+#0) = v6");
    }
}

/* Element `bad` alone lies `first_bad` or more bytes into the region. */
static void test_one_bad_element(unsigned bad, unsigned first_bad)
{
    randomize();
    before.r[0] = address_of(MEMORY_VECTORS - 1);
    before.m0 = 0x40000;
    for (unsigned i = 0; i < 32; i++) {
        before.v[0].uw[i] = i == bad ? first_bad : 4 * i;
    }
    before.q0.uw[bad] = 0x01010101;
    expect_fault(SIGSEGV);
    RUN("{ vscatter(r0,m0,v0.w).w = v1; v3 = v4 }");
    RUN("{ if (q0) vscatter(r0,m0,v0.w).w = v1; v3 = v4 }");
    RUN("{ memw(r1+#0) = r2; vscatter(r0,m0,v0.w).w = v1 }");

    before.v[0].uw[bad] = 128;
    expect_fault(SIGSEGV);
    RUN("{ vscatter(r0,m0,v0.w).w += v1; v3 = v4 }");

    before.v[0].uw[bad] = inaccessible_page() - before.r[0] - 1;
    expect_fault(SIGSEGV);
    RUN("{ vtmp.w = vgather(r0,m0,v0.w).w; vmem(r1++#1) = vtmp.new; v3 = v4 }");
}

/* The assembler refuses these, so they are given as words. */
static void test_illegal_packets(void)
{
    randomize();
    expect_fault(SIGILL);
    RUN(".word 0x2821c022 // a .new store alone");
    RUN(".word 0x1e0366e5, 0x2821c020 // .new from no instruction back");
    RUN(".word 0x1e0366e5, 0x2821c024 // .new from before the packet");
    RUN(".word 0x1e0366e5, 0x2821c023 // .new of a missing second result");
    RUN(".word 0x1e034008, 0x2821c022 // .new of a predicate");
    RUN(".word 0x19e26444, 0x7f00c000 // vdeal(v4,v4,r2)");
    RUN(".word 0x1e0366e5, 0x1e03e7e5 // two writes of v5");
    RUN(".word 0x1a004705, 0x1e03e7e5 // one of them predicated");
    RUN(".word 0x1e034008, 0x1e03c108 // two writes of q0");
    RUN(".word 0x1f214023, 0x1f21c024 // two permutes");
    RUN(".word 0x1fa14003, 0x1fa1c004 // two shifts");
    RUN(".word 0x1c0140e2, 0x1c01c0e4 // two multiplies into pairs");
    RUN(".word 0x1e00e080 // vhist alone");
    RUN(".word 0x1e006080, 0x2800c000 // vhist with a plain load");
    RUN(".word 0x2f204001, 0x2821c002 // a scatter and a store");
    RUN(".word 0x282040e1, 0xa0c1c000 // a store and dczeroa");
    RUN(".word 0x00004001, 0x2800c000 // an extended load");
    RUN(".word 0x29004100, 0xa1a1d200 // a scalar .new of a vector");
}

void run_tests(void)
{
    test_loads();
    test_stores();
    test_across_pages();
    for (unsigned bad = 0; bad < 32; bad++) {
        test_one_bad_element(bad, 125 + bad % 4);
    }
    test_illegal_packets();
}
