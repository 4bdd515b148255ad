/* The A64 part of the block runner. */
#include "blocks.h"

/* x0 to x7 hold data. */
enum {
    FIRST_BASE = 8,
    FIRST_INDEX = 12,
    SP = 31,
};

enum {
    RD = 0,
    RN = 5,
    RM = 16,
};

enum {
    GRANULE = 16,
    TAG_SHIFT = 56,
    TAGGED_REACH = 2048,
    CONTEXT_PC = 440,
    /* FIZ, AH, NEP, EBF, FZ16, RMode, FZ, DN and AHP. */
    FPCR_BITS = 0x07c82007,
};

static const uint32_t ret = 0xd65f03c0;

size_t sve_bytes(bool is_streaming);
void set_tag(uintptr_t address);
void ignore_tags(void);
void enter(State *state, void *code, bool is_sve, bool is_streaming,
           bool checks_tags);

static bool uses_z_registers(void)
{
    return options & (OPTION_SVE | OPTION_STREAMING);
}

size_t vector_file_bytes(void)
{
    return 32 *
           (uses_z_registers() ? sve_bytes(options & OPTION_STREAMING) : 16);
}

/* One granule in four gets tag 1, which no base register has. */
void prepare_memory(uint8_t *middle)
{
    if (options & OPTION_MTE) {
        for (int at = -TAGGED_REACH; at < TAGGED_REACH; at += GRANULE) {
            uintptr_t tag = random_below(4) == 0;

            set_tag((uintptr_t)(middle + at) | tag << TAG_SHIFT);
        }
        ignore_tags();
    }
}

/* The top byte never takes part in addressing. MTE checks its low half. */
static uintptr_t random_base(uintptr_t middle)
{
    uintptr_t top = random_word() & (options & OPTION_MTE ? 0xf0 : 0xff);
    uintptr_t offset =
        random_word() & (options & OPTION_UNALIGNED ? 0xff : 0xf0);

    return (middle + offset) | top << TAG_SHIFT;
}

void fill_scalars(State *state, uintptr_t middle)
{
    for (int i = 0; i < GENERAL_COUNT; i++) {
        state->general[i] = i < FIRST_BASE ? random_word() * 0x9e3779b97f4a7c15
                            : i < FIRST_INDEX ? random_base(middle)
                                              : random_below(32);
    }
    state->stack = random_base(middle);
    state->float_control = random_below(2) ? random_word() & FPCR_BITS : 0;
}

static uint32_t field(uint32_t word, unsigned at)
{
    return word >> at & 31;
}

static uint32_t with_field(uint32_t word, unsigned at, uint32_t value)
{
    return (word & ~(31U << at)) | value << at;
}

static uint32_t confine_access(uint32_t word)
{
    bool is_literal = (word & 0x3f000000) == 0x1c000000;
    bool has_scaled_offset = (word & 0x3f000000) == 0x3d000000;
    bool has_index = (word & 0x3f200000) == 0x3c200000;
    bool has_step = (word & 0x3e800000) == 0x0c800000 && field(word, RM) != 31;
    uint32_t base = FIRST_BASE + random_below(5);

    if (is_literal) {
        return word & 0xff0001ff;
    }
    if (has_scaled_offset) {
        word &= ~0x003f0000U;
    }
    if (has_index || has_step) {
        word = with_field(word, RM, FIRST_INDEX + random_below(4));
    }
    return with_field(word, RN, base == FIRST_INDEX ? SP : base);
}

uint32_t confine(uint32_t word)
{
    bool is_access = (word & 0x0e000000) == 0x0c000000;
    bool reads_general = (word & 0xbfe0ec00) == 0x0e000c00;
    bool writes_general = (word & 0xbfe0ec00) == 0x0e002c00;

    if (reads_general || writes_general) {
        return with_field(word, reads_general ? RN : RD,
                          random_below(FIRST_BASE));
    }
    return is_access ? confine_access(word) : word;
}

uint32_t feed(uint32_t word, uint32_t reader)
{
    static const unsigned fields[] = { RD, RN, RM };

    return with_field(word, RD, field(reader, fields[random_below(3)]));
}

/* An instruction of QEMU's own that writes the register, or reads all of it. */
static uint32_t random_neighbour(uint32_t number)
{
    static const uint32_t neighbours[] = {
        0x2538c020, /* mov z0.b, #1 */
        0x04e00000, /* add z0.d, z0.d, z0.d */
        0x05f83800, /* rev z0.d, z0.d */
        0x1e604000, /* fmov d0, d0 */
    };
    uint32_t word = neighbours[random_below(4)];

    word = with_field(word, RD, random_below(2) ? number : random_below(32));
    return with_field(word, RN, number);
}

void *assemble(void *code, const uint32_t *words, size_t count)
{
    bool mixes = options & OPTION_SVE && options & OPTION_SEQUENCES;
    uint32_t *next = code;

    if (options & OPTION_LOOP) {
        *next++ = 0xd2800010 | TURNS << 5; /* mov x16, #TURNS */
        *next++ = 0x14000001;              /* b, which starts a block */
    }
    const uint32_t *start = next;

    for (size_t i = 0; i < count; i++) {
        *next++ = words[i];
        if (mixes && random_below(3) == 0) {
            *next++ = random_neighbour(field(words[i], RD));
        }
    }
    if (options & OPTION_LOOP) {
        *next++ = 0xd1000610; /* sub x16, x16, #1 */
        const uint32_t back = (uint32_t)(start - next) & 0x7ffff;
        *next++ = 0xb5000010 | back << 5; /* cbnz x16 */
    }
    *next = ret;
    return next;
}

void run_block(State *state, void *code)
{
    enter(state, code, uses_z_registers(), options & OPTION_STREAMING,
          options & OPTION_MTE);
}

uint32_t redirect(void *context, void *target)
{
    uintptr_t *pc = (uintptr_t *)((char *)context + CONTEXT_PC);
    uint32_t origin = (uint32_t)*pc;

    *pc = (uintptr_t)target;
    return origin;
}

/* One instruction leaves a Z register alone, or zero above 128 bits. */
bool is_consistent(const State *before, const State *after)
{
    size_t words = vector_file_bytes() / 32 / 8;

    if (options & OPTION_SEQUENCES) {
        return true;
    }
    for (size_t first = 0; first < 32 * words; first += words) {
        uint64_t changed = 0, high = 0;

        for (size_t i = 0; i < words; i++) {
            changed |= before->vectors[first + i] ^ after->vectors[first + i];
            high |= i < 2 ? 0 : after->vectors[first + i];
        }
        if (changed && high) {
            return false;
        }
    }
    return true;
}
