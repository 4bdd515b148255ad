/* Scatter and gather drop the elements whose offsets are beyond the region. */
#include "tests/hexagon/guest/harness.h"

typedef struct Shape {
    unsigned size;  /* of an element */
    bool has_pair;  /* of word offsets, in v1:0 */
    bool is_masked; /* by q0 */
} Shape;

static uint32_t offset_of(Shape shape, unsigned i)
{
    if (shape.has_pair) {
        return before.v[i % 2].uw[i / 2];
    }
    return shape.size == 2 ? before.v[0].uh[i] : before.v[0].uw[i];
}

/* Offsets around the end of the region, and some that would fault. */
static void prepare(Shape shape, int32_t last)
{
    randomize();
    before.r[0] += random_word() % shape.size;
    before.m0 = last;
    for (unsigned i = 0; i < 128 / shape.size; i++) {
        uint32_t offset =
            random_word() % 4 ? random_word() % 200 : random_word() | 0x200;

        if (shape.has_pair) {
            before.v[i % 2].uw[i / 2] = offset;
        } else if (shape.size == 2) {
            before.v[0].uh[i] = offset;
        } else {
            before.v[0].uw[i] = offset;
        }
    }
    expect_no_change();
}

static bool is_reached(Shape shape, unsigned byte)
{
    uint32_t element = offset_of(shape, byte / shape.size) / shape.size;

    return (int32_t)before.m0 >= 0 && element <= before.m0 / shape.size &&
           (!shape.is_masked || before.q0.ub[byte]);
}

static void expect_scatter(Shape shape, int32_t last, bool adds)
{
    uint8_t *region = (uint8_t *)want.memory;
    unsigned carry = 0;

    prepare(shape, last);
    for (unsigned byte = 0; byte < 128; byte++) {
        uint32_t offset = offset_of(shape, byte / shape.size);
        unsigned within = byte % shape.size;

        if (is_reached(shape, byte) && adds) {
            uint8_t *place = &region[offset - offset % shape.size + within];
            unsigned sum = *place + before.v[2].ub[byte] + (within ? carry : 0);

            *place = sum;
            carry = sum >> 8;
        } else if (is_reached(shape, byte)) {
            region[offset + within] = before.v[2].ub[byte];
        }
    }
}

static void expect_gather(Shape shape, int32_t last)
{
    const uint8_t *region = (const uint8_t *)before.memory;

    prepare(shape, last);
    for (unsigned byte = 0; byte < 128; byte++) {
        if (is_reached(shape, byte)) {
            want.memory[2].ub[byte] =
                region[offset_of(shape, byte / shape.size) + byte % shape.size];
        }
    }
}

#define SCATTER(offsets, view) "vscatter(r0,m0," offsets ")" view
#define GATHER(offsets, view)                                                  \
    "vtmp" view " = vgather(r0,m0," offsets ")" view                           \
    "; vmem(r1+#0) = vtmp.new }"
#define EVERY_FORM(size, has_pair, offsets, view)                              \
    expect_scatter((Shape){ size, has_pair, false }, last, false);             \
    RUN(SCATTER(offsets, view) " = v2");                                       \
    expect_scatter((Shape){ size, has_pair, false }, last, true);              \
    RUN(SCATTER(offsets, view) " += v2");                                      \
    expect_scatter((Shape){ size, has_pair, true }, last, false);              \
    RUN("if (q0) " SCATTER(offsets, view) " = v2");                            \
    expect_gather((Shape){ size, has_pair, false }, last);                     \
    RUN("{ " GATHER(offsets, view));                                           \
    expect_gather((Shape){ size, has_pair, true }, last);                      \
    RUN("{ if (q0) " GATHER(offsets, view))

void run_tests(void)
{
    for (int32_t last = -3; last < 210; last += 3) {
        EVERY_FORM(4, false, "v0.w", ".w");
        EVERY_FORM(2, false, "v0.h", ".h");
        EVERY_FORM(2, true, "v1:0.w", ".h");
    }
}
