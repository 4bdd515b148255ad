/* The A32 and T32 part of the block runner. */
#include "blocks.h"

/* r0 is a base that is never written back. The block's return needs lr. */
enum {
    FIXED_BASE = 0,
    FIRST_BASE = 1,
    FIRST_INDEX = 8,
    INDEX_COUNT = 4,
    STEP_BY_SIZE = 13,
    NO_STEP = 15,
};

enum {
    CONTEXT_PC = 92,
    CPSR_IT = 0x0600fc00,
    /* FZ16, RMode, FZ, DN and AHP. */
    FPSCR_BITS = 0x07c80000,
    IT = 0xbf00,
    ALWAYS = 14,
    THUMB_RETURN = 0x4770,
};

static const uint32_t arm_return = 0xe12fff1e;

void enter(State *state, uintptr_t code);

size_t vector_file_bytes(void)
{
    return 32 * 8;
}

void prepare_memory(uint8_t *middle)
{
    (void)middle;
}

void fill_scalars(State *state, uintptr_t middle)
{
    for (int i = 0; i < FIRST_INDEX + INDEX_COUNT; i++) {
        uint32_t alignment = options & OPTION_UNALIGNED ? random_below(6) : 5;
        uint32_t offset = random_below(256) >> alignment << alignment;

        state->general[i] = i < FIRST_INDEX ? middle + offset : offset - 128;
    }
    state->flags = random_word() & 0xf0000000;
    state->float_control = random_word() & FPSCR_BITS;
}

static bool is_access(uint32_t word)
{
    return word >> 24 == 0xf4;
}

uint32_t confine(uint32_t word)
{
    uint32_t steps[] = { NO_STEP, STEP_BY_SIZE,
                         FIRST_INDEX + random_below(INDEX_COUNT) };
    uint32_t step = steps[random_below(3)];
    uint32_t base = FIRST_BASE + random_below(FIRST_INDEX - FIRST_BASE);

    if (!is_access(word)) {
        return word;
    }
    return (word & 0xfff0fff0) | (step == NO_STEP ? FIXED_BASE : base) << 16 |
           step;
}

/* Keeps the lowest bit, which a quadword needs clear, and a list within d31. */
uint32_t feed(uint32_t word, uint32_t reader)
{
    static const struct {
        unsigned high, low;
    } fields[] = { { 22, 12 }, { 7, 16 }, { 5, 0 } };
    uint32_t choice = random_below(3);
    uint32_t high = reader >> fields[choice].high & 1;
    uint32_t low = reader >> fields[choice].low & 14;

    if (is_access(word) && high && low >= 8) {
        return word;
    }
    return (word & ~0x0040e000U) | high << 22 | low << 12;
}

static uint32_t as_thumb(uint32_t word)
{
    uint32_t top = word >> 24;
    uint32_t thumb_top = top == 0xf2   ? 0xef
                         : top == 0xf3 ? 0xff
                         : top == 0xf4 ? 0xf9
                                       : top;

    return thumb_top << 24 | (word & 0x00ffffff);
}

static void *assemble_thumb(uint16_t *next, const uint32_t *words, size_t count)
{
    size_t it_end = 0;

    for (size_t i = 0; i < count; i++) {
        uint32_t length = 1 + random_below(4);

        if (i >= it_end && i + length <= count && random_below(2)) {
            uint32_t mask = (random_word() << 1 | 1) << (4 - length) & 15;

            *next++ = (uint16_t)(IT | random_below(ALWAYS) << 4 | mask);
            it_end = i + length;
        }
        *next++ = (uint16_t)(as_thumb(words[i]) >> 16);
        *next++ = (uint16_t)words[i];
    }
    *next = THUMB_RETURN;
    return next;
}

void *assemble(void *code, const uint32_t *words, size_t count)
{
    uint32_t *next = code;

    if (options & OPTION_THUMB) {
        return assemble_thumb(code, words, count);
    }
    if (options & OPTION_LOOP) {
        *next++ = 0xe3a0c000 | TURNS; /* mov r12, #TURNS */
        *next++ = 0xeaffffff;         /* b, which starts a block */
    }
    for (size_t i = 0; i < count; i++) {
        *next++ = words[i];
    }
    if (options & OPTION_LOOP) {
        *next++ = 0xe25cc001; /* subs r12, r12, #1 */
        *next++ = 0x1a000000 | (-(count + 3) & 0xffffff); /* bne */
    }
    *next = arm_return;
    return next;
}

void run_block(State *state, void *code)
{
    enter(state, (uintptr_t)code | (options & OPTION_THUMB ? 1 : 0));
}

uint32_t redirect(void *context, void *target)
{
    uint32_t *pc = (uint32_t *)((char *)context + CONTEXT_PC);
    uint32_t *cpsr = pc + 1;
    uint32_t origin = *pc ^ *cpsr << 3;

    *pc = (uintptr_t)target;
    *cpsr &= ~(uint32_t)CPSR_IT;
    return origin;
}

bool is_consistent(const State *before, const State *after)
{
    return options & OPTION_LOOP || before->flags == after->flags;
}
