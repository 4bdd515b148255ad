/*
 * Runs one packet from a known state and compares all of the state after it.
 * A test fills `before`, calls expect_no_change(), edits `want` and uses RUN.
 */
#ifndef TINSEL_HEXAGON_HARNESS_H
#define TINSEL_HEXAGON_HARNESS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    SIGILL = 4,
    SIGBUS = 7,
    SIGSEGV = 11,
};

typedef union __attribute__((aligned(128))) Vector {
    uint8_t ub[128];
    uint16_t uh[64];
    uint32_t uw[32];
} Vector;

#define MEMORY_VECTORS 4

/* registers.S knows the layout up to `signal`. */
typedef struct State {
    Vector v[8];
    Vector q0; /* 0 or 1 in each byte */
    uint32_t r[4], p0, m0;
    uint32_t signal;
    /* It ends at a read-only page, and an inaccessible one follows that. */
    Vector memory[MEMORY_VECTORS];
} State;

extern State before, want;

/* The address of memory[index], or with MEMORY_VECTORS the read-only page. */
uint32_t address_of(unsigned index);
uint32_t inaccessible_page(void);

uint32_t random_word(void);
/* Random values, with r0 at memory[0], r1 at memory[2] and m0 = 128. */
void randomize(void);
void expect_no_change(void);
Vector add_words(const Vector *a, const Vector *b);

void run_and_compare(void (*packet)(void), const char *text, int line);

/* Assembles the packet as a function of its own. */
#define RUN(packet) RUN_AS(packet, __COUNTER__)
#define RUN_AS(packet, id) RUN_NAMED(packet, id)
#define RUN_NAMED(packet, id)                                                  \
    do {                                                                       \
        extern void packet_##id(void);                                         \
        __asm__(".pushsection .text.packets, \"ax\"\n"                         \
                ".ifndef packet_" #id "\n .p2align 4\n"                        \
                "packet_" #id ":\n" packet "\n jumpr r31\n"                    \
                ".endif\n .popsection");                                       \
        run_and_compare(packet_##id, packet, __LINE__);                        \
    } while (0)

/* Each test program defines this. */
void run_tests(void);

#endif
