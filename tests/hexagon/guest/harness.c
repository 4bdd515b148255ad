#include "tests/hexagon/guest/harness.h"

#include "tests/hexagon/libc/stdio.h"
#include "tests/hexagon/libc/string.h"
#include "tests/hexagon/libc/syscall.h"

#define PAGE_BYTES 0x10000
#define SA_SIGINFO 4
#define PROT_NONE 0
#define PROT_READ 1

typedef struct SignalContext {
    uint32_t header[6];
    uint32_t r[32];
    uint32_t controls[10];
    uint32_t pc;
} SignalContext;

void run_packet(State *state, void (*packet)(void));

State before, want;

static State got;
static uint8_t pages[3][PAGE_BYTES] __attribute__((aligned(PAGE_BYTES)));
static uint32_t signal_pc;
static unsigned checks, failures;

uint32_t address_of(unsigned index)
{
    return (uint32_t)pages[1] - (MEMORY_VECTORS - index) * sizeof(Vector);
}

uint32_t inaccessible_page(void)
{
    return (uint32_t)pages[2];
}

uint32_t random_word(void)
{
    static uint32_t seed = 1;

    seed ^= seed << 13;
    seed ^= seed >> 17;
    seed ^= seed << 5;
    return seed;
}

static void randomize_vectors(Vector *vectors, unsigned count, uint32_t mask)
{
    for (unsigned i = 0; i < 32 * count; i++) {
        vectors[i / 32].uw[i % 32] = random_word() & mask;
    }
}

void randomize(void)
{
    randomize_vectors(before.v, 8, UINT32_MAX);
    randomize_vectors(&before.q0, 1, 0x01010101);
    randomize_vectors(before.memory, MEMORY_VECTORS, UINT32_MAX);
    before.r[0] = address_of(0);
    before.r[1] = address_of(2);
    before.r[2] = random_word();
    before.r[3] = random_word();
    before.p0 = random_word() & 0xff;
    before.m0 = sizeof(Vector);
}

void expect_no_change(void)
{
    want = before;
}

Vector add_words(const Vector *a, const Vector *b)
{
    Vector sum;

    for (unsigned i = 0; i < 32; i++) {
        sum.uw[i] = a->uw[i] + b->uw[i];
    }
    return sum;
}

/* Returns from the packet's function. It must leave the vectors alone. */
static void on_signal(int signal, void *information, SignalContext *context)
{
    (void)information;
    got.signal = signal;
    signal_pc = context->pc;
    context->pc = context->r[31];
}

static bool same(const char *what, const void *a, const void *b, unsigned size)
{
    for (unsigned i = 0; i < size / 4; i++) {
        uint32_t x = ((const uint32_t *)a)[i], y = ((const uint32_t *)b)[i];

        if (x != y) {
            printf("word %d of %s is 0x%x, not 0x%x\n", i, what, x, y);
            return false;
        }
    }
    return true;
}

#define SAME(member) same(#member, &got.member, &want.member, sizeof got.member)

void run_and_compare(void (*packet)(void), const char *text, int line)
{
    uint8_t *memory = pages[0] + PAGE_BYTES - sizeof got.memory;

    got = before;
    memcpy(memory, before.memory, sizeof got.memory);
    run_packet(&got, packet);
    memcpy(got.memory, memory, sizeof got.memory);

    checks++;
    if (!(SAME(signal) && SAME(v) && SAME(q0) && SAME(r) && SAME(p0) &&
          SAME(m0) && SAME(memory) &&
          (got.signal != SIGSEGV || same("pc", &signal_pc, &packet, 4)))) {
        printf("  at line %d, after %s\n", line, text);
        failures++;
    }
}

int main(void)
{
    static const int signals[] = { SIGILL, SIGBUS, SIGSEGV };
    const long action[5] = { (long)on_signal, SA_SIGINFO };

    for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++) {
        linux_call(signals[i], (long)action, 0, 8, SYS_RT_SIGACTION);
    }
    linux_call((long)pages[1], PAGE_BYTES, PROT_READ, 0, SYS_MPROTECT);
    linux_call((long)pages[2], PAGE_BYTES, PROT_NONE, 0, SYS_MPROTECT);
    run_tests();
    printf("%d of %d packets went wrong\n", failures, checks);
    return failures > 0 || checks == 0;
}
