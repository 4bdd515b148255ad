/*
 * Usage: blocks ROUNDS STATES [OPTION]... <WORDS
 *
 * Builds blocks of code from instruction words, one at the start of each line
 * of the input, and runs each on STATES random states. A round has a block for
 * each word, or with `sequences` one block. It prints a line for each block,
 * which is the same on every correct emulator: how many runs faulted, a digest
 * of the results, and the words.
 */
#include "blocks.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))

enum {
    MAX_POOL = 1 << 16,
    MAX_SEQUENCE = 24,
    MAX_LOOP = 8,
    LONG_BLOCK = 400,
    CODE_ADDRESS = 0x20000000,
    CODE_BYTES = 4096,
    MEMORY_ADDRESS = 0x30000000,
    MEMORY_BYTES = 1 << 20,
    /* How far an instruction can move a base, and reach from it. */
    MAX_STEP = 1024,
    MAX_REACH = 2048,
};

unsigned options;

static uint32_t pool[MAX_POOL];
static size_t pool_size;
static uint8_t *middle;
static void *code, *code_return;
static uint32_t digest;
static volatile uint32_t fault_digest, fault_count;

uint32_t random_word(void)
{
    static uint32_t x = 1;

    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    return x;
}

uint32_t random_below(uint32_t limit)
{
    return (uint32_t)((uint64_t)random_word() * limit >> 32);
}

static uint32_t mix(uint32_t hash, uint32_t value)
{
    hash = (hash ^ value) * 0x9e3779b1;
    return hash ^ hash >> 15;
}

static void add_to_digest(const void *data, size_t bytes)
{
    const uint32_t *words = data;

    for (size_t i = 0; i < bytes / sizeof(*words); i++) {
        digest = mix(digest, words[i]);
    }
}

static uint64_t integer_limit(unsigned bits)
{
    uint64_t top = 1ULL << (bits - 1);
    uint64_t limits[] = { 0, 1, top - 1, top, top, top + 1, -1ULL };

    return limits[random_below(COUNT_OF(limits))];
}

/* Near a multiple of the lane's width, with any bits above the low byte. */
static uint64_t shift_count(unsigned bits)
{
    uint8_t count =
        (uint8_t)((random_below(5) - 2) * bits + random_below(3) - 1);

    return random_word() << 8 | count;
}

/* Zeros, subnormals, infinities and both kinds of NaN, with either sign. */
static uint64_t float_special(unsigned bits)
{
    unsigned fraction_bits = bits == 64 ? 52 : bits == 32 ? 23 : bits * 5 / 8;
    uint64_t sign = 1ULL << (bits - 1);
    uint64_t exponent = sign - (1ULL << fraction_bits);
    uint64_t quiet = 1ULL << (fraction_bits - 1);
    uint32_t choice = random_word();

    return (choice & 1 ? sign : 0) | (choice & 6 ? exponent : 0) |
           (choice & 8 ? quiet : 0) | (choice & 48 ? choice >> 29 : 0);
}

static uint64_t any_value(unsigned bits)
{
    uint64_t high = bits > 32 ? random_word() : 0;

    return high << 32 | random_word();
}

static uint64_t zero(unsigned bits)
{
    (void)bits;
    return 0;
}

/* Each doubleword has one kind of lane, so a flag often has just one cause. */
static uint64_t random_doubleword(unsigned bits)
{
    static uint64_t (*const kinds[])(unsigned) = {
        zero,          integer_limit, integer_limit, shift_count,
        float_special, any_value,     any_value,     any_value,
    };
    unsigned kind = options & OPTION_FLOATS     ? 4
                    : options & OPTION_INTEGERS ? random_below(4)
                                                : random_below(COUNT_OF(kinds));
    uint64_t value = 0;

    for (unsigned at = 0; at < 64; at += bits) {
        value |= (kinds[kind](bits) & -1ULL >> (64 - bits)) << at;
    }
    return value;
}

static void on_fault(int number, const SignalInfo *info, void *context)
{
    if (!code_return) {
        die("a fault outside a block");
    }
    fault_digest =
        mix(mix(fault_digest, (uint32_t)number), (uint32_t)info->code);
    fault_digest = mix(fault_digest, (uint32_t)info->address);
    fault_digest = mix(fault_digest, redirect(context, code_return));
    fault_count++;
}

/* False if a result is not consistent. */
static bool run_once(void)
{
    static State before, after;
    size_t bytes = offsetof(State, vectors) + vector_file_bytes();
    unsigned lane_bits = 8U << random_below(4);

    fill_scalars(&before, (uintptr_t)middle);
    for (size_t i = 0; i < vector_file_bytes() / 8; i++) {
        before.vectors[i] = random_doubleword(lane_bits);
    }
    for (size_t i = 0; i < bytes / sizeof(uint32_t); i++) {
        ((uint32_t *)&after)[i] = ((uint32_t *)&before)[i];
    }
    run_block(&after, code);
    add_to_digest(&after, bytes);
    return is_consistent(&before, &after);
}

static void try_block(const uint32_t *words, size_t count, unsigned states)
{
    size_t reach =
        count * (options & OPTION_LOOP ? TURNS : 1) * MAX_STEP + MAX_REACH;
    bool consistent = true;

    digest = fault_digest = fault_count = 0;
    code_return = assemble(code, words, count);
    for (unsigned i = 0; i < states; i++) {
        consistent &= run_once();
    }
    code_return = NULL;
    add_to_digest(middle - reach, 2 * reach);

    print_hex(fault_count);
    print_hex(mix(digest, fault_digest));
    for (size_t i = 0; i < count && i < MAX_SEQUENCE; i++) {
        print_hex(words[i]);
    }
    print(consistent ? "\n" : "inconsistent\n");
}

/* Most results go to an instruction that follows soon, or to their own. */
static void try_words(uint32_t *words, size_t count, unsigned states)
{
    for (size_t i = count; i-- > 0;) {
        size_t reader = i + random_below(4);

        words[i] =
            confine(reader < count ? feed(words[i], words[reader]) : words[i]);
    }
    try_block(words, count, states);
}

static void try_round(unsigned states)
{
    static uint32_t words[LONG_BLOCK];

    if (options & OPTION_SEQUENCES) {
        size_t count = options & OPTION_LOOP
                           ? 1 + random_below(MAX_LOOP)
                           : 2 + random_below(MAX_SEQUENCE - 1);

        for (size_t i = 0; i < count; i++) {
            words[i] = pool[random_below((uint32_t)pool_size)];
        }
        try_words(words, count, states);
        return;
    }
    for (size_t form = 0; form < pool_size; form++) {
        size_t count = options & OPTION_LONG ? LONG_BLOCK : 1;

        for (size_t i = 0; i < count; i++) {
            words[i] = pool[form];
        }
        try_words(words, count, states);
    }
}

static uint32_t parse_number(const char *text, uint32_t base)
{
    uint32_t value = 0;

    for (; *text > ' '; text++) {
        value =
            value * base + (uint32_t)(*text - (*text > '9' ? 'a' - 10 : '0'));
    }
    return value;
}

static void read_pool(void)
{
    static char input[1 << 22];
    size_t length = read_input(input, sizeof(input));

    for (size_t i = 0; i < length; i++) {
        if (i == 0 || input[i - 1] == '\n') {
            if (pool_size == MAX_POOL) {
                die("too many words");
            }
            pool[pool_size++] = parse_number(&input[i], 16);
        }
    }
    if (!pool_size) {
        die("no words");
    }
}

static Option parse_option(const char *argument)
{
    /* In the order of their bits. */
    static const char *const names[] = {
        "sequences", "long",  "integers",  "floats",   "sve",  "streaming",
        "mte",       "thumb", "unaligned", "parallel", "loop",
    };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (size_t at = 0; argument[at] == names[i][at]; at++) {
            if (!argument[at]) {
                return 1U << i;
            }
        }
    }
    die("unknown option");
}

int guest_main(int argc, char **argv)
{
    uint32_t *memory;

    if (argc < 3) {
        die("usage: blocks ROUNDS STATES [OPTION]... <WORDS");
    }
    for (int i = 3; i < argc; i++) {
        options |= parse_option(argv[i]);
    }
    if (options & OPTION_PARALLEL) {
        share_memory();
    }
    read_pool();
    code = map_memory(CODE_ADDRESS, CODE_BYTES, false);
    memory = map_memory(MEMORY_ADDRESS, MEMORY_BYTES, options & OPTION_MTE);
    for (size_t i = 0; i < MEMORY_BYTES / sizeof(*memory); i++) {
        memory[i] = random_word();
    }
    middle = (uint8_t *)memory + MEMORY_BYTES / 2;
    prepare_memory(middle);
    catch_faults(on_fault);
    for (uint32_t left = parse_number(argv[1], 10); left > 0; left--) {
        try_round(parse_number(argv[2], 10));
    }
    return 0;
}
