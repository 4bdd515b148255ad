/*
 * Runs the machine code of each path on edge values, beside QEMU's softfloat as
 * the runtime calls it. If a path does not refuse, the results must agree, and
 * softfloat must raise no new flag.
 *
 * Usage: edges ROUNDS. The first round has the plain operations, and each
 * further one draws a rounding, options and lanes for all of them.
 */
#include "compiler/harness/values.h"
#include "compiler/native/native.h"
#include "tests/float/operations.h"

#include <inttypes.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define CASES 60000
#define CODE_BYTES 0x10000
#define PLACE_BYTES 64
/* The settings of a float_status that paths need not read. */
#define STATUS_TININESS (UINT64_C(3) << 26)
#define STATUS_QUIET_FIRST (UINT64_C(2) << 32)
#define STATUS_SIGNALLING_FIRST (UINT64_C(1) << 46)
#define STATUS_INVALID_HIDES_NAN (UINT64_C(3) << 48)
#define STATUS_NAN_HIDES_INVALID (UINT64_C(5) << 48)

/* It also turns the default NaN's fraction over. */
#define TO_LEGACY_NANS (STATUS_LEGACY_NANS | UINT64_C(0x7f) << 56)

TinselFloatRoutine tinsel_float_soft;

typedef struct State {
    uint64_t status;
    uint8_t result[PLACE_BYTES], active[PLACE_BYTES];
    uint8_t arguments[FLOAT_ARGUMENTS][PLACE_BYTES];
    bool is_refused;
} State;

static void note_refusal(void *state, uint64_t places G_GNUC_UNUSED,
                         uint64_t ab G_GNUC_UNUSED, uint64_t cd G_GNUC_UNUSED,
                         int64_t active G_GNUC_UNUSED,
                         const TinselFloat *operation G_GNUC_UNUSED)
{
    ((State *)state)->is_refused = true;
}

/* A definition lists the bytes of the code in quotes. */
static TinselFloatRoutine *load(uint8_t *memory, const Machine *machine)
{
    char *next = strchr(machine->definition, '"');

    for (uint8_t *byte = memory; *next != ')' && next[1] != ')';) {
        *byte++ = (uint8_t)g_ascii_strtoull(next + 1, &next, 10);
    }
    return (TinselFloatRoutine *)(void *)memory;
}

static State run(TinselFloatRoutine *routine, const FloatAction *action,
                 State state)
{
    const uint64_t first = offsetof(State, arguments);
    const uint64_t ab = first | (first + PLACE_BYTES) << 32;

    routine(&state, (uint64_t)offsetof(State, result) << 32, ab,
            ab + UINT64_C(0x100000001) * 2 * PLACE_BYTES,
            action->active.count ? (int64_t)offsetof(State, active) : -1,
            &(TinselFloat){ NULL, note_refusal, note_refusal, NULL,
                            action->descriptor, action->lanes });
    return state;
}

static uint64_t edge_bits(GRand *rand, unsigned bits)
{
    const uint64_t bit = UINT64_C(1) << random_below(rand, bits);
    const uint64_t choices[] = { 0,
                                 1,
                                 UINT64_MAX,
                                 bit,
                                 bit - 1,
                                 -bit,
                                 random_bits(rand),
                                 bit + 1,
                                 random_bits(rand) & -bit };

    return choices[random_below(rand, G_N_ELEMENTS(choices))] &
           (UINT64_MAX >> (64 - bits));
}

/* Exponents lie around those at which some guard or some format changes. */
static uint64_t edge_number(GRand *rand, FloatFormat format)
{
    if (format_is_integer(format)) {
        return edge_bits(rand, format_bits(format));
    }
    const int fraction = (int)format_fraction_bits(format);
    const int bias = format_bias(format);
    const int edges[] = { 0,
                          0,
                          bias,
                          bias,
                          bias / 2,
                          bias - fraction,
                          fraction,
                          15,
                          24,
                          31,
                          63,
                          127,
                          149,
                          (bias - fraction) / 2,
                          (bias + fraction) / 2,
                          (int)random_below(rand, bias) };
    const int exponent = edges[random_below(rand, G_N_ELEMENTS(edges))] *
                             (one_in(rand, 2) ? 1 : -1) +
                         g_rand_int_range(rand, -2, 3);

    return (one_in(rand, 2) ? format_sign(format) : 0) |
           (uint64_t)CLAMP(exponent + bias, 0, 2 * bias + 1) << fraction |
           edge_bits(rand, fraction);
}

static uint64_t edge_scale(GRand *rand, unsigned bits)
{
    const int reach = 2 << random_below(rand, 12);

    return one_in(rand, 8) ? edge_bits(rand, bits)
                           : (uint64_t)g_rand_int_range(rand, -reach, reach);
}

static uint64_t maybe(GRand *rand, unsigned odds, uint64_t bits)
{
    return one_in(rand, odds) ? bits : 0;
}

/* At most one flag is not raised, so that a path is seldom made to refuse. */
static uint64_t random_status(GRand *rand)
{
    return flags_of_events(~(1U << random_below(rand, 10))) |
           (STATUS_USUAL_NAN_RULES ^ maybe(rand, 8, TO_LEGACY_NANS)) |
           maybe(rand, 4, STATUS_EXACT_UNDERFLOW) |
           maybe(rand, 3, random_bits(rand) & STATUS_ROUNDING) |
           maybe(rand, 3, STATUS_FLUSH_INPUTS) |
           maybe(rand, 3, STATUS_FLUSH_OUTPUTS) |
           maybe(rand, 3, STATUS_DEFAULT_NAN) |
           maybe(rand, 2, STATUS_NEGATIVE_NAN) |
           maybe(rand, 2, STATUS_TININESS) |
           (one_in(rand, 2) ? STATUS_QUIET_FIRST : STATUS_SIGNALLING_FIRST) |
           (one_in(rand, 2) ? STATUS_ADDEND_FIRST : STATUS_FACTORS_FIRST) |
           (one_in(rand, 2) ? STATUS_INVALID_HIDES_NAN
                            : STATUS_NAN_HIDES_INVALID);
}

/* An addend that all but cancels the product. */
static uint64_t opposite_of_product(FloatDescriptor d, const uint64_t *x)
{
    State state = { .status = STATUS_USUAL_NAN_RULES };
    uint64_t product = 0;

    d = (FloatDescriptor){ FLOAT_MULTIPLY, d.result, d.source, .options = 0 };
    memcpy(state.arguments[0], &x[0], sizeof(*x));
    memcpy(state.arguments[1], &x[1], sizeof(*x));
    state = run(tinsel_float_soft,
                &(FloatAction){ .descriptor = descriptor_pack(d), .lanes = 1 },
                state);
    memcpy(&product, state.result, sizeof(product));
    return product ^ format_sign(d.result);
}

/* One lane has edge values. The others have ones, or are not active. */
static State random_case(GRand *rand, const FloatAction *action)
{
    const FloatDescriptor d = descriptor_unpack(action->descriptor);
    const unsigned inputs = float_op_info(d.op).inputs;
    const unsigned chosen = random_below(rand, action->lanes);
    const uint64_t one = format_is_integer(d.source)
                             ? 1
                             : (uint64_t)format_bias(d.source)
                                   << format_fraction_bits(d.source);
    State state = { .status = random_status(rand) };

    for (unsigned lane = 0; lane < action->lanes; lane++) {
        const bool is_off = action->active.count && one_in(rand, 4);
        uint64_t x[FLOAT_ARGUMENTS];

        state.active[lane] = is_off ? 0 : UINT8_MAX;
        for (unsigned i = 0, bits; (bits = float_argument_width(d, i)); i++) {
            x[i] =
                lane != chosen && !is_off ? (i < inputs ? one : 0)
                : i == inputs             ? edge_scale(rand, bits)
                : !i || !one_in(rand, 4)
                    ? edge_number(rand, d.source)
                    : (i == 2 ? opposite_of_product(d, x)
                              : x[0] ^ maybe(rand, 2, format_sign(d.source))) +
                          random_below(rand, 3) - 1;
            memcpy(state.arguments[i] + lane * bits / 8, &x[i], bits / 8);
        }
    }
    return state;
}

static bool agrees(const FloatAction *action, const State *given,
                   const State *found)
{
    const State right = run(tinsel_float_soft, action, *given);
    const size_t bytes =
        format_bits(descriptor_unpack(action->descriptor).result) / 8;
    bool is_good = events_of_flags((uint16_t)right.status) ==
                   events_of_flags((uint16_t)given->status);

    for (unsigned lane = 0; lane < action->lanes; lane++) {
        is_good &= !given->active[lane] ||
                   !memcmp(right.result + lane * bytes,
                           found->result + lane * bytes, bytes);
    }
    return is_good;
}

static void describe(const char *path, const State *state)
{
    printf("# the %s path is wrong under %#" PRIx64 " for", path,
           state->status);
    for (unsigned i = 0; i < FLOAT_ARGUMENTS; i++) {
        printf("\n#   ");
        for (unsigned at = 32; at-- > 0;) {
            printf("%02x", state->arguments[i][at]);
        }
    }
    printf("\n");
}

/* The thorough path must also take a fair share, or it would test nothing. */
static bool check(GRand *rand, const FloatAction *action, uint8_t *memory,
                  const Machine *machine, bool is_plain)
{
    static const char *const names[] = { "quick", "thorough" };
    TinselFloatRoutine *paths[] = {
        load(memory, machine->parts[0]),
        load(memory + CODE_BYTES / 2, machine->parts[1]),
    };
    unsigned taken[] = { 0, 0 };

    for (unsigned n = 0; n < CASES; n++) {
        const State given = random_case(rand, action);

        for (unsigned i = 0; i < G_N_ELEMENTS(paths); i++) {
            const State found = run(paths[i], action, given);

            if (!found.is_refused && !agrees(action, &given, &found)) {
                describe(names[i], &given);
                return false;
            }
            taken[i] += !found.is_refused;
        }
    }
    printf("# took %u and %u of %u\n", taken[0], taken[1], CASES);
    return !is_plain || (taken[0] > CASES / 100 && taken[1] > CASES / 2);
}

static FloatAction draw_action(GRand *rand, FloatDescriptor d, bool is_plain)
{
    static const unsigned options[] = {
        0,
        KEEPS_SUBNORMALS,
        KEEPS_SUBNORMALS,
        OPTION_FLUSH_INPUTS | OPTION_FLUSH_OUTPUTS,
        OPTION_KEEP_INPUTS,
    };
    const unsigned widest = MAX(format_bits(d.source), format_bits(d.result));
    unsigned lanes = 128 / widest;

    if (!is_plain) {
        d.rounding = one_in(rand, 2) ? random_below(rand, ROUND_AS_ENVIRONMENT)
                                     : d.rounding;
        d.options |= options[random_below(rand, G_N_ELEMENTS(options))] |
                     maybe(rand, 5, OPTION_DEFAULT_NAN) |
                     maybe(rand, 8, OPTION_NO_EVENTS) |
                     maybe(rand, 8, OPTION_NO_INEXACT) |
                     maybe(rand, 4, OPTION_ZERO_WINS);
        lanes = one_in(rand, 2) ? 1 : 1 + random_below(rand, lanes);
    }
    return (FloatAction){ .descriptor = descriptor_pack(d),
                          .lanes = lanes,
                          .active.count = !is_plain && one_in(rand, 4) };
}

int main(int argc, char **argv)
{
    static const FloatFormat formats[] = {
        FORMAT_HALF, FORMAT_BFLOAT, FORMAT_SINGLE, FORMAT_DOUBLE,
        FORMAT_S8,   FORMAT_U16,    FORMAT_S16,    FORMAT_U32,
        FORMAT_S32,  FORMAT_U64,    FORMAT_S64,
    };
    const unsigned rounds = argc > 1 ? g_ascii_strtoull(argv[1], NULL, 10) : 1;
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(FloatDescriptor));
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_autoptr(Arena) arena = arena_new();
    Graph *graph = graph_new(arena);
    LLVMContextRef context = LLVMContextCreate();
    Native *native = native_new(context, &hosts[HOST_X86_64_V3]);
    uint8_t *memory = mmap(NULL, CODE_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    unsigned count = 0;

    for (size_t to = 0; to < G_N_ELEMENTS(formats); to++) {
        for (size_t from = 0; from < G_N_ELEMENTS(formats); from++) {
            if (!format_is_integer(formats[to]) ||
                !format_is_integer(formats[from])) {
                add_operations(all, formats[to], formats[from]);
            }
        }
    }
    for (unsigned i = 0; i < rounds * all->len; i++) {
        const FloatDescriptor d =
            g_array_index(all, FloatDescriptor, i % all->len);
        const FloatAction action = draw_action(rand, d, i < all->len);
        const Machine *machine = native_float(native, graph, &action);

        if (machine->parts[0] || d.result == d.source) {
            const bool is_good =
                machine->parts[0] &&
                check(rand, &action, memory, machine, i < all->len);

            printf("%sok %u - %s, %s\n", is_good ? "" : "not ", ++count,
                   operation_name(d.op), machine->name);
        }
    }
    printf("1..%u\n", count);
    native_free(native);
    LLVMContextDispose(context);
    return 0;
}
