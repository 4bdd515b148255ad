/* Unsigned saturation, on values whose top bit could be taken for a sign. */
#include "tests/hexagon/guest/harness.h"

static const uint32_t edges[] = {
    0,          1,          0x7fffffff, 0x80000000,
    0x80000001, 0xa0000000, 0xfffffffe, 0xffffffff,
};

static uint32_t get(const Vector *vector, unsigned size, unsigned i)
{
    return size == 1   ? vector->ub[i]
           : size == 2 ? vector->uh[i]
                       : vector->uw[i];
}

static void put(Vector *vector, unsigned size, unsigned i, uint32_t value)
{
    for (unsigned k = 0; k < size; k++) {
        vector->ub[size * i + k] = value >> 8 * k;
    }
}

/* Every pair of edges, in v1:0 and v3:2; `vectors` results from v4 on. */
static void expect(unsigned size, int sign, unsigned vectors)
{
    unsigned drop = 32 - 8 * size, lanes = 128 / size;
    int64_t largest = UINT32_MAX >> drop;

    randomize();
    for (unsigned i = 0; i < 64; i++) {
        put(&before.v[i / 32], size, i % 32, edges[i % 8] >> drop);
        put(&before.v[2 + i / 32], size, i % 32, edges[i / 8] >> drop);
    }
    expect_no_change();
    for (unsigned k = 0; k < vectors; k++) {
        for (unsigned i = 0; i < lanes; i++) {
            int64_t exact = get(&before.v[k], size, i) +
                            sign * (int64_t)get(&before.v[2 + k], size, i);

            exact = exact > largest ? largest : exact;
            put(&want.v[4 + k], size, i, exact < 0 ? 0 : exact);
        }
    }
}

#define BOTH_WIDTHS(size, view, name, sign)                                    \
    expect(size, sign, 1);                                                     \
    RUN("v4" view " = " name "(v0" view ",v2" view "):sat");                   \
    expect(size, sign, 2);                                                     \
    RUN("v5:4" view " = " name "(v1:0" view ",v3:2" view "):sat")

void run_tests(void)
{
    BOTH_WIDTHS(1, ".ub", "vadd", 1);
    BOTH_WIDTHS(1, ".ub", "vsub", -1);
    BOTH_WIDTHS(2, ".uh", "vadd", 1);
    BOTH_WIDTHS(2, ".uh", "vsub", -1);
    BOTH_WIDTHS(4, ".uw", "vadd", 1);
    BOTH_WIDTHS(4, ".uw", "vsub", -1);
}
