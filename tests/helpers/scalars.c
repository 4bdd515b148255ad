/*
 * Usage: scalars HVX.ISA ROUNDS EMULATOR STOCK
 * Runs random scalar Hexagon packets in both, and shows where they differ.
 * Each round tries every value of the bits that hold most opcodes.
 */
#include "compiler/harness/runner.h"
#include "compiler/harness/values.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define OPCODES (1U << 15)
#define PARSE_BITS 0xc000U
#define PARSE_MORE 0x4000U
#define MAX_SHOWN 20

/* A bit for each value of bits 31:28. The other classes jump or trap. */
#define MEMORY_CLASSES 0x0618U
#define ARITHMETIC_CLASSES 0xf980U

#define WRITE_PREDICATES 0x62200004U
#define COPY_REGISTER 0x70600000U
#define STORE_WORD 0xa1800000U
#define STORES_NEW 5
#define ONE_BACK 2U

typedef struct Tally {
    unsigned ran, faulted, differed;
} Tally;

/* `opcode` gives bits 31:21, 13 and 7:5. Unused bits are often zero. */
static uint32_t draw_word(unsigned opcode, GRand *rand)
{
    const uint32_t rest =
        g_rand_int(rand) & (one_in(rand, 2) ? g_rand_int(rand) : UINT32_MAX);

    return (opcode >> 4) << 21 | (opcode >> 3 & 1) << 13 | (opcode & 7) << 5 |
           (rest & 0x001f1f1f) | PARSE_BITS;
}

static void append_word(Slot *slot, uint32_t word)
{
    memcpy(slot->code + slot->bytes, &word, sizeof(word));
    slot->bytes += sizeof(word);
}

/* Gives `word` a producer for any .new operand, as stock aborts without. */
static Slot draw_packet(uint32_t word, GRand *rand)
{
    const unsigned class = word >> 28;
    const uint32_t source = random_below(rand, 32) << 16 | PARSE_MORE;
    const bool is_memory = MEMORY_CLASSES >> class & 1;
    Slot slot = { 0 };

    append_word(&slot, WRITE_PREDICATES | source);
    if (is_memory && (word >> 21 & 7) == STORES_NEW) {
        const unsigned shift = class == 3 ? 0 : 8;

        append_word(&slot, COPY_REGISTER | source | random_below(rand, 32));
        word = (word & ~(7U << shift)) | ONE_BACK << shift;
    } else if (is_memory && one_in(rand, 3)) {
        append_word(&slot, STORE_WORD | source | random_below(rand, 32) << 8);
    }
    append_word(&slot, word);
    return slot;
}

static GBytes *draw_input(const Target *target, const Image *baseline,
                          GRand *rand)
{
    Image input = *baseline;
    const bool has_pointers = one_in(rand, 2);

    for (unsigned i = 0; i < target->region_count; i++) {
        const Region *region = &target->regions[i];

        for (unsigned n = 0;
             region->is_present && region->bits <= 32 && n < region->count;
             n++) {
            uint32_t value = GUEST_MEMORY + GUEST_PAGE_BYTES +
                             8 * random_below(rand, GUEST_PAGE_BYTES / 8);

            if (!has_pointers || region->bits < 32 || one_in(rand, 4)) {
                fill_lanes(rand, random_theme(rand, 8 + 16 + 32, false),
                           (uint8_t *)&value, sizeof(value));
            }
            image_set(&input, region, n, (uint8_t *)&value);
        }
    }
    return image_changes(&input, baseline);
}

static void compare(const Slot *slot, const Reply *ours, const Reply *stock,
                    Tally *tally)
{
    uint32_t words[3] = { 0 };

    /* Stock QEMU aborts on some illegal packets. */
    if (!stock->changes || stock->result.signal == GUEST_SIGILL) {
        return;
    }
    tally->ran++;
    tally->faulted += stock->result.signal != 0;
    if (ours->changes && g_bytes_equal(ours->changes, stock->changes) &&
        ours->result.signal == stock->result.signal &&
        ours->result.pc == stock->result.pc &&
        ours->result.address == stock->result.address) {
        return;
    }
    memcpy(words, slot->code, slot->bytes);
    if (tally->differed++ < MAX_SHOWN) {
        printf("%08" PRIx32 " %08" PRIx32 " %08" PRIx32
               " differs: %s, signals %u and %u\n",
               words[0], words[1], words[2],
               ours->changes ? "it ran" : "it died", ours->result.signal,
               stock->result.signal);
    }
}

static void run_batch(Arena *arena, const Runner *runner,
                      const Emulator *emulators, const Batch *batch,
                      Tally *tally)
{
    const Replies *ours = runner_run(arena, runner, &emulators[0], batch);
    const Replies *stock = runner_run(arena, runner, &emulators[1], batch);

    for (unsigned i = 0; i < batch->runs->len; i++) {
        compare(&g_array_index(batch->slots, Slot, i),
                &g_array_index(ours->items, Reply, i),
                &g_array_index(stock->items, Reply, i), tally);
    }
}

static Tally run_rounds(const Target *target, const Runner *runner,
                        const Emulator *emulators, uint64_t rounds)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    Image baseline = { 0 };
    Tally tally = { 0 };

    fill_lanes(rand, (Theme){ FLAVOUR_NOISE, 8, false }, baseline.memory,
               sizeof(baseline.memory));
    for (uint64_t next = 0; next < rounds * OPCODES;) {
        g_autoptr(GPtrArray) inputs =
            g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
        g_autoptr(Arena) arena = arena_new();
        Batch batch = batch_new(arena, &baseline);

        for (; next < rounds * OPCODES && inputs->len < MAX_SLOTS; next++) {
            const uint32_t word = draw_word(next % OPCODES, rand);

            if ((MEMORY_CLASSES | ARITHMETIC_CLASSES) >> (word >> 28) & 1) {
                Slot slot = draw_packet(word, rand);
                Run run = { inputs->len, draw_input(target, &baseline, rand) };

                g_ptr_array_add(inputs, run.input);
                g_array_append_val(batch.slots, slot);
                g_array_append_val(batch.runs, run);
            }
        }
        run_batch(arena, runner, emulators, &batch, &tally);
    }
    return tally;
}

int main(int argc, char **argv)
{
    uint64_t rounds;

    if (argc != 5 || !parse_number(argv[2], &rounds)) {
        fputs("usage: scalars HVX.ISA ROUNDS EMULATOR STOCK\n", stderr);
        return 2;
    }
    const Emulator emulators[] = { { .command = argv[3] },
                                   { .command = argv[4] } };
    g_autoptr(Isa) isa = isa_load(argv[1], TINSEL_LIBDIR "/prelude.isa");
    g_autoptr(GError) error = NULL;
    g_autoptr(Target) target =
        isa ? target_load(isa, TINSEL_LIBDIR, NULL, &error) : NULL;

    if (!target) {
        fprintf(stderr, "scalars: %s\n", error ? error->message : argv[1]);
        return EXIT_FAILURE;
    }
    const Runner *runner = runner_new(target, emulators, 2);
    const Tally tally = run_rounds(target, runner, emulators, rounds);

    printf("%u packets ran, %u of them faulted, %u differed\n", tally.ran,
           tally.faulted, tally.differed);
    return tally.differed || tally.ran == tally.faulted;
}
