/* Draws lanes. Results may have bits above the lane, which are dropped. */
#include "compiler/harness/values.h"
#include "lib/abi/float-descriptor.h"

#include <string.h>

#define PICK(rand, array) (array)[random_below(rand, G_N_ELEMENTS(array))]

uint64_t random_bits(GRand *rand)
{
    uint64_t high = g_rand_int(rand);
    return high << 32 | g_rand_int(rand);
}

unsigned random_below(GRand *rand, unsigned limit)
{
    return (uint64_t)g_rand_int(rand) * limit >> 32;
}

bool one_in(GRand *rand, unsigned count)
{
    return random_below(rand, count) == 0;
}

static int random_within(GRand *rand, unsigned distance)
{
    return (int)random_below(rand, 2 * distance + 1) - (int)distance;
}

static uint64_t integer_edge(GRand *rand, unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);

    switch (random_below(rand, 8)) {
    case 0:
    case 1:
        return sign;
    case 2:
        return sign + random_within(rand, 1);
    case 3:
    case 4:
        return random_within(rand, 1);
    case 5: /* the limits of the narrower lane */
        sign >>= bits / 2 - random_below(rand, 2);
        break;
    default:
        sign >>= random_below(rand, bits);
        break;
    }
    sign = one_in(rand, 2) ? sign : -sign;
    return sign + random_within(rand, 1);
}

static uint64_t small_integer(GRand *rand, unsigned bits)
{
    uint64_t count = random_within(rand, bits + 2);

    switch (random_below(rand, 8)) {
    case 0: /* around the lane's width */
        count = bits + random_within(rand, 1);
        return one_in(rand, 2) ? count : -count;
    case 1: /* where only the low byte counts */
        return random_bits(rand) << 8 | (count & 0xff);
    case 2:
    case 3:
        return random_below(rand, 80);
    default:
        return count;
    }
}

static uint64_t any_magnitude(GRand *rand, unsigned bits)
{
    uint64_t value = random_bits(rand);
    value >>= 63 - random_below(rand, bits);
    return one_in(rand, 2) ? value : ~value;
}

static uint64_t float_fraction(GRand *rand, unsigned bits)
{
    uint64_t ones = (UINT64_C(1) << bits) - 1;
    uint64_t bit = UINT64_C(1) << random_below(rand, bits);
    uint64_t noise = random_bits(rand) & ones;
    const uint64_t fractions[] = {
        0,
        0,
        0,
        1,
        ones,
        noise,
        noise,
        noise,
        bit,
        ones / 2 + 1,
        ones & -bit,
        noise & -bit,
        (noise & -bit) | bit, /* ties */
        noise | (bit - 1),
    };
    return PICK(rand, fractions);
}

static int edge_exponent(GRand *rand, int top, int fraction_bits)
{
    /* Where integers and narrower formats end. */
    static const int limits[] = { 0,   -1,  7,    8,    15,  16,  31,
                                  32,  63,  64,   -6,   -9,  -14, -16,
                                  -24, 127, -126, -133, -149 };
    int bias = top / 2;
    int exponent = random_within(rand, 1);

    switch (random_below(rand, 10)) {
    case 0:
    case 1:
        return 0;
    case 2:
    case 3:
        return top;
    case 4:
        return one_in(rand, 2) ? 2 + exponent : top - 2 + exponent;
    case 5: /* where a product leaves the range */
        exponent += bias / 2 + (one_in(rand, 2) ? bias + 1 : 0);
        break;
    case 6:
        exponent += bias + (one_in(rand, 2) ? fraction_bits : -fraction_bits);
        break;
    case 7:
        return (int)random_below(rand, top);
    default:
        exponent += bias + PICK(rand, limits);
        break;
    }
    return CLAMP(exponent, 1, top - 1);
}

static uint64_t random_float(GRand *rand, Theme theme, bool is_edge)
{
    static const uint8_t exponent_widths[][2] = {
        { 4, 5 }, { 5, 8 }, { 8, 8 }, { 11, 11 }
    };
    unsigned row = g_bit_nth_lsf(theme.lane_bits / 8, -1);
    unsigned exponent_bits = exponent_widths[row][theme.is_wide_range];
    unsigned fraction_bits = theme.lane_bits - 1 - exponent_bits;
    int top = (1 << exponent_bits) - 1;

    uint64_t value = (uint64_t)random_below(rand, 2) << exponent_bits;
    value |= is_edge ? edge_exponent(rand, top, (int)fraction_bits)
                     : top / 2 + random_within(rand, 4);
    return value << fraction_bits | float_fraction(rand, fraction_bits);
}

static uint64_t random_lane(GRand *rand, Theme theme)
{
    static const Flavour mixed[] = { FLAVOUR_NOISE, FLAVOUR_EDGES,
                                     FLAVOUR_SMALL };

    switch (theme.flavour) {
    case FLAVOUR_NOISE:
        return random_bits(rand);
    case FLAVOUR_EDGES:
        return integer_edge(rand, theme.lane_bits);
    case FLAVOUR_SMALL:
        return small_integer(rand, theme.lane_bits);
    case FLAVOUR_INTEGERS:
        if (one_in(rand, 2)) {
            return any_magnitude(rand, theme.lane_bits);
        }
        theme.flavour = PICK(rand, mixed);
        return random_lane(rand, theme);
    case FLAVOUR_FLOATS:
        return random_float(rand, theme, one_in(rand, 3));
    default:
        return random_float(rand, theme, theme.flavour == FLAVOUR_FLOAT_EDGES);
    }
}

Theme random_theme(GRand *rand, unsigned lane_widths, bool favours_floats)
{
    static const Flavour integers[] = { FLAVOUR_NOISE,    FLAVOUR_EDGES,
                                        FLAVOUR_EDGES,    FLAVOUR_SMALL,
                                        FLAVOUR_INTEGERS, FLAVOUR_INTEGERS };
    static const Flavour floats[] = { FLAVOUR_FLOAT_EDGES, FLAVOUR_FLOAT_EDGES,
                                      FLAVOUR_FLOAT_ORDINARY, FLAVOUR_FLOATS };
    Theme theme = { .is_wide_range = one_in(rand, 2) };

    theme.flavour = favours_floats != one_in(rand, favours_floats ? 4 : 8)
                        ? PICK(rand, floats)
                        : PICK(rand, integers);
    bool takes_any_width = !lane_widths || one_in(rand, 8);
    do {
        theme.lane_bits = 8U << random_below(rand, 4);
    } while (!takes_any_width && !(theme.lane_bits & lane_widths));
    return theme;
}

void fill_lanes(GRand *rand, Theme theme, uint8_t *value, unsigned bytes)
{
    unsigned step = theme.lane_bits / 8;
    /* A flag that any lane can set hides a wrong lane, unless all are alike. */
    bool is_uniform = one_in(rand, 6);
    uint64_t lane = random_lane(rand, theme);

    for (unsigned i = 0; i < bytes; i += step) {
        memcpy(value + i, &lane, MIN(step, bytes - i));
        lane = is_uniform ? lane : random_lane(rand, theme);
    }
}

static FloatBits random_wide_float(GRand *rand, unsigned fraction_bits)
{
    const int top = 0x7fff;
    /* NaNs must be common for two of different kinds to meet. */
    const int exponent =
        one_in(rand, 5)   ? top
        : one_in(rand, 2) ? edge_exponent(rand, top, (int)fraction_bits)
        : one_in(rand, 8)
            ? top / 2 +
                  (one_in(rand, 2) ? 1023 : -1022 - (int)random_below(rand, 54))
            : top / 2 + random_within(rand, 4);
    const unsigned low_bits = fraction_bits - 48;
    const uint64_t high = float_fraction(rand, 48);
    /* Its end goes on as the start of the fraction left off, or afresh. */
    const uint64_t low = one_in(rand, 2) ? -(high & 1)
                                         : float_fraction(rand, 32) << 32 |
                                               float_fraction(rand, 32);

    return (((FloatBits)random_below(rand, 2) << 15 | (unsigned)exponent)
                << 48 |
            high)
               << low_bits |
           low >> (64 - low_bits);
}

void fill_wide_floats(GRand *rand, unsigned fraction_bits, uint8_t *value,
                      unsigned bytes)
{
    const unsigned used = (fraction_bits + 16 + 7) / 8;

    for (unsigned i = 0; i < bytes; i += sizeof(FloatBits)) {
        const FloatBits number = random_wide_float(rand, fraction_bits);
        const unsigned skipped =
            bytes < used && one_in(rand, 2) ? used - bytes : 0;

        memcpy(value + i, (const uint8_t *)&number + skipped,
               MIN(sizeof(number), bytes - i));
    }
}

void echo_lanes(GRand *rand, Theme theme, uint8_t *value, const uint8_t *model,
                unsigned bytes)
{
    unsigned step = theme.lane_bits / 8;
    bool is_exact = one_in(rand, 3);

    for (unsigned i = 0; i + step <= bytes; i += step) {
        uint64_t lane = 0;
        memcpy(&lane, model + i, step);
        const uint64_t echoes[] = {
            lane,     lane,  lane + 1,
            lane - 1, -lane, lane ^ UINT64_C(1) << (theme.lane_bits - 1),
        };
        lane = is_exact ? lane : PICK(rand, echoes);
        memcpy(value + i, &lane, step);
    }
}

void fill_offsets(GRand *rand, unsigned lane_bits, uint8_t *value,
                  unsigned bytes)
{
    unsigned step = lane_bits / 8;
    unsigned limit = 4096 >> random_below(rand, 6);
    uint64_t alignment = one_in(rand, 4) ? 1 : 4;

    for (unsigned i = 0; i + step <= bytes; i += step) {
        uint64_t lane = random_below(rand, limit) & -alignment;
        memcpy(value + i, &lane, step);
    }
}

void fill_mask(GRand *rand, uint8_t *value, unsigned bytes)
{
    unsigned kind = random_below(rand, 8);
    unsigned boundary = random_below(rand, 8 * bytes);
    uint8_t inversion = one_in(rand, 2) ? 0xff : 0;

    for (unsigned i = 0; i < bytes; i++) {
        uint8_t bit = 1U << boundary % 8;
        uint8_t byte = g_rand_int(rand);
        if (kind == 0) {
            byte = 0;
        } else if (kind == 1) {
            byte = i == boundary / 8 ? bit : 0;
        } else if (kind <= 3) {
            byte = i == boundary / 8 ? bit - 1 : -(i < boundary / 8);
        }
        value[i] = byte ^ inversion;
    }
}
