/* The vector state in signal frames, and accesses that fault part of the way.
 */
#include "bare.h"

#define VECTOR(text, ...)                                                      \
    __asm__ volatile(".option push\n.option arch, +v\n" text                   \
                     "\n.option pop" __VA_ARGS__)

enum {
    VECTOR_MAGIC = 0x53465457,
    E16_M2 = 9,
    COUNT = 13, /* of elements */
    BEFORE_EDGE = 5,
};

/* What Linux puts at the end of a ucontext_t. */
typedef struct VectorContext {
    uint32_t magic, bytes;
    uint64_t vstart, vl, vtype, vcsr, vlenb;
    uint16_t *registers;
} VectorContext;

static _Alignas(PAGE) uint16_t pages[2][PAGE / 2];
static uint16_t *const source = pages[1] - BEFORE_EDGE;
static uint16_t result[COUNT];
static int faults;

static VectorContext *vectors_in(uintptr_t *context)
{
    return (VectorContext *)((uint8_t *)context + 952);
}

static void protect_second_page(long protection)
{
    EXPECT(CALL(SYS_MPROTECT, (long)pages[1], PAGE, protection) == 0);
}

/* It changes an element that has been loaded, and spoils the live state. */
static void mend_fault(int signal, const uintptr_t *info, uintptr_t *context)
{
    const VectorContext *saved = vectors_in(context);
    uint16_t *v8 = saved->registers + 8 * saved->vlenb / sizeof(uint16_t);
    uint64_t vlenb;

    VECTOR("csrr %0, vlenb", : "=r"(vlenb));
    EXPECT(signal == SIGSEGV && info[INFO_ADDRESS] == (uintptr_t)pages[1]);
    EXPECT(saved->magic == VECTOR_MAGIC && saved->vlenb == vlenb);
    EXPECT(saved->bytes == sizeof(*saved) + 32 * vlenb);
    EXPECT(*(const uint64_t *)((const uint8_t *)saved + saved->bytes) == 0);
    EXPECT(saved->vstart == BEFORE_EDGE && saved->vl == COUNT);
    EXPECT(saved->vtype == E16_M2 && saved->vcsr == 4);
    EXPECT(v8[BEFORE_EDGE - 1] == source[BEFORE_EDGE - 1]);
    v8[0] = 1000;
    VECTOR("vsetvli t0, zero, e8, m8, tu, mu\n vmv.v.i v8, 7\n csrwi vxrm, 0", : : : "t0");
    protect_second_page(READ_WRITE);
    faults++;
}

static void resume_load(void)
{
    uint64_t vxrm;

    protect_second_page(0);
    VECTOR("csrwi vxrm, 2\n vsetivli zero, %3, e16, m2, tu, mu\n vle16.v v8, (%1)\n"
           "vse16.v v8, (%2)\n csrr %0, vxrm",
           : "=&r"(vxrm) : "r"(source), "r"(result), "i"(COUNT) : "memory");
    EXPECT(faults == 1 && vxrm == 2 && result[0] == 1000);
    for (int i = 1; i < COUNT; i++) {
        EXPECT(result[i] == source[i]);
    }
}

/* Neither the tail, nor masked elements, nor those after the first, can fault.
 */
static void stop_short(void)
{
    uint64_t vl;

    protect_second_page(0);
    VECTOR("vsetivli zero, %1, e16, m2, tu, mu\n vle16.v v8, (%0)\n vse16.v v8, (%0)",
           : : "r"(source), "i"(BEFORE_EDGE) : "memory");
    VECTOR("vsetivli zero, %1, e16, m2, tu, mu\n vmv.v.i v0, 15\n vle16.v v8, (%0), v0.t",
           : : "r"(source), "i"(COUNT) : "memory");
    VECTOR("vle16ff.v v8, (%1)\n csrr %0, vl", : "=r"(vl) : "r"(
                                                   source) : "memory");
    EXPECT(faults == 1 && vl == BEFORE_EDGE);
}

static void test(void)
{
    for (int i = 0; i < COUNT; i++) {
        source[i] = 100 + i;
    }
    handle(SIGSEGV, mend_fault);
    resume_load();
    stop_short();
}
