/* What one instruction of a packet sees of another's result. */
#include "tests/hexagon/guest/harness.h"

typedef enum Kind {
    PLAIN,
    CUR,
    TMP,
} Kind;

/* A load into v4 that steps r0 by `step`, beside v5 = v4 + v1. */
static void expect_load(Kind kind, bool runs, unsigned step)
{
    const Vector *loaded = runs ? &before.memory[0] : &before.v[4];

    expect_no_change();
    want.v[5] = add_words(kind == PLAIN ? &before.v[4] : loaded, &before.v[1]);
    want.v[4] = kind == TMP ? before.v[4] : *loaded;
    want.r[0] += runs ? step : 0;
}

#define READER "; v5.w = vadd(v4.w,v1.w) }"
#define LOAD_BOTH_SENSES(kind, load, step)                                     \
    expect_load(kind, before.p0 & 1, step);                                    \
    RUN("{ if (p0) v4" load READER);                                           \
    expect_load(kind, !(before.p0 & 1), step);                                 \
    RUN("{ if (!p0) v4" load READER)
#define LOAD_EVERY_ADDRESS(kind, view, hint)                                   \
    LOAD_BOTH_SENSES(kind, view " = vmem(r0+#0)" hint, 0);                     \
    LOAD_BOTH_SENSES(kind, view " = vmem(r0++#1)" hint, 128);                  \
    LOAD_BOTH_SENSES(kind, view " = vmem(r0++m0)" hint, 128)
#define LOAD_EVERY_WAY(kind, view)                                             \
    LOAD_EVERY_ADDRESS(kind, view, "");                                        \
    LOAD_EVERY_ADDRESS(kind, view, ":nt")

static void test_predicated_loads(void)
{
    LOAD_EVERY_WAY(PLAIN, "");
    LOAD_EVERY_WAY(CUR, ".cur");
    LOAD_EVERY_WAY(TMP, ".tmp");
}

static void test_complementary_writes(void)
{
    bool p0 = before.p0 & 1;

    expect_no_change();
    want.v[4] = before.v[p0 ? 1 : 2];
    want.v[6] = before.v[4];
    RUN("{ if (p0) v4 = v1; if (!p0) v4 = v2; v6 = v4 }");

    expect_no_change();
    want.v[4] = p0 ? before.memory[0] : before.v[2];
    want.v[5] = before.v[p0 ? 5 : 3];
    RUN("{ if (p0) v4 = vmem(r0+#0); if (!p0) v5:4 = vcombine(v3,v2) }");

    expect_no_change();
    want.v[4] = p0 ? before.memory[0] : before.v[4];
    want.r[0] = p0 ? address_of(1) : before.r[2];
    RUN("{ if (p0) v4 = vmem(r0++#1); if (!p0) r0 = r2 }");

    expect_no_change();
    want.v[4] = before.v[p0 ? 1 : 2];
    want.memory[2] = p0 ? before.v[1] : before.memory[2];
    RUN("{ if (p0) v4 = v1; if (!p0) v4 = v2; if (p0) vmem(r1+#0) = v4.new }");

    expect_no_change();
    want.v[4] = before.v[p0 ? 1 : 4];
    want.v[5] = before.memory[0];
    RUN("{ v4.tmp = vmem(r0+#0); if (p0) v4 = v1; v5 = v4 }");
}

/* With 64 in r2, both vdeal and vshuff swap halves of their two vectors. */
static void expect_swap(unsigned x, unsigned y, unsigned stored)
{
    expect_no_change();
    for (unsigned i = 0; i < 64; i++) {
        want.v[x].ub[64 + i] = before.v[y].ub[i];
        want.v[y].ub[i] = before.v[x].ub[64 + i];
    }
    want.memory[2] = want.v[stored];
}

static void expect_pair(unsigned low, unsigned stored)
{
    expect_no_change();
    want.v[low] = before.v[2];
    want.v[low ^ 1] = before.v[1];
    want.memory[2] = want.v[stored];
}

#define NEW_SWAP(name, y, x, stored)                                           \
    expect_swap(x, y, stored);                                                 \
    RUN("{ " name "(v" #y ",v" #x ",r2); vmem(r1+#0) = v" #stored ".new }")
#define NEW_PAIR(high, low, stored)                                            \
    expect_pair(low, stored);                                                  \
    RUN("{ v" #high ":" #low " = vcombine(v1,v2);"                             \
        "vmem(r1+#0) = v" #stored ".new }")

static void test_new_after_two_results(void)
{
    before.r[2] = 64;
    NEW_SWAP("vdeal", 7, 4, 4);
    NEW_SWAP("vdeal", 7, 4, 7);
    NEW_SWAP("vdeal", 2, 5, 2);
    NEW_SWAP("vshuff", 7, 4, 4);
    NEW_SWAP("vshuff", 7, 4, 7);
    NEW_SWAP("vshuff", 4, 5, 4);
    NEW_PAIR(5, 4, 4);
    NEW_PAIR(5, 4, 5);
    NEW_PAIR(4, 5, 4);
    NEW_PAIR(4, 5, 5);

    expect_no_change();
    want.v[4] = want.memory[2] = add_words(&before.v[1], &before.v[2]);
    for (unsigned i = 0; i < 32; i++) {
        want.q0.uw[i] = want.v[4].uw[i] < before.v[1].uw[i] ? 0x01010101 : 0;
    }
    RUN("{ v4.w,q0 = vadd(v1.w,v2.w):carry; vmem(r1+#0) = v4.new }");
}

static void test_reversed_pairs(void)
{
    expect_no_change();
    want.v[5] = add_words(&before.v[0], &before.v[3]);
    want.v[4] = add_words(&before.v[1], &before.v[2]);
    RUN("v4:5.w = vadd(v1:0.w,v2:3.w)");

    expect_no_change();
    want.v[1] = add_words(&before.v[0], &before.v[2]);
    want.v[0] = add_words(&before.v[1], &before.v[3]);
    RUN("v0:1.w = vadd(v1:0.w,v3:2.w)");

    expect_no_change();
    for (unsigned i = 0; i < 64; i++) {
        want.v[5 - i % 2].uw[i / 2] += before.v[5].uh[i] + before.v[2].uh[i];
    }
    RUN("v4:5.w += vadd(v5.uh,v2.uh)");

    expect_no_change();
    want.v[6] = add_words(&before.v[1], &before.v[3]);
    RUN("{ v4:5.tmp = vcombine(v1,v2); v6.w = vadd(v4.w,v3.w) }");
}

static void test_old_values(void)
{
    expect_no_change();
    for (unsigned i = 0; i < 4; i++) {
        want.v[i] = before.v[(i + 1) % 4];
    }
    RUN("{ v0 = v1; v1 = v2; v2 = v3; v3 = v0 }");

    expect_no_change();
    want.v[1] = before.memory[0];
    want.memory[0] = before.v[1];
    RUN("{ v1 = vmem(r0+#0); vmem(r0+#0) = v1 }");

    expect_no_change();
    want.r[2] = before.memory[0].uw[0];
    want.r[0] = before.r[3];
    want.memory[0] = before.v[1];
    RUN("{ r0 = r3; r2 = memw(r0+#0); vmem(r0+#0) = v1 }");

    expect_no_change();
    want.v[1] = before.memory[0];
    want.memory[0].uw[0] = before.r[2];
    RUN("{ v1 = vmem(r0+#0); memw(r0+#0) = r2 }");

    expect_no_change();
    want.p0 = 0xff;
    want.v[1] = before.v[before.p0 & 1 ? 2 : 1];
    RUN("{ p0 = cmp.eq(r0,r0); if (p0) v1 = v2 }");

    expect_no_change();
    want.v[5] = before.memory[0];
    want.v[6] = add_words(&before.memory[0], &before.v[1]);
    RUN("{ v4.tmp = v5; v6.w = vadd(v4.w,v1.w); v5.cur = vmem(r0+#0) }");

    expect_no_change();
    want.memory[2] = before.memory[0];
    RUN("{ v4.tmp = vmem(r0+#0); vmem(r1+#0) = v4.new }");
}

void run_tests(void)
{
    for (unsigned p0 = 0xfe; p0 <= 0xff; p0++) {
        randomize();
        before.p0 = p0;
        test_predicated_loads();
        test_complementary_writes();
        test_new_after_two_results();
        test_reversed_pairs();
        test_old_values();
    }
}
