/* Random values that favour the edges of integers and floats. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A kind of value for lanes. */
typedef enum Flavour {
    FLAVOUR_NOISE,
    FLAVOUR_EDGES,    /* of integers */
    FLAVOUR_SMALL,    /* shift counts and indices, negative ones too */
    FLAVOUR_INTEGERS, /* a mixture of the above */
    FLAVOUR_FLOAT_EDGES,
    FLAVOUR_FLOAT_ORDINARY, /* near 1, so that sums cancel and round */
    FLAVOUR_FLOATS,         /* a mixture of those two */
} Flavour;

/* How to fill a value. */
typedef struct Theme {
    Flavour flavour;
    unsigned lane_bits; /* 8, 16, 32 or 64 */
    bool is_wide_range; /* take the float format that has more exponent bits */
} Theme;

uint64_t random_bits(GRand *rand);
unsigned random_below(GRand *rand, unsigned limit);
bool one_in(GRand *rand, unsigned count);

/*
 * Numbers of 15 exponent bits, one in every 16 bytes. A shorter value gets the
 * low or the high bytes of one, as a register of a pair does.
 */
void fill_wide_floats(GRand *rand, unsigned fraction_bits, uint8_t *value,
                      unsigned bytes);
/* `lane_widths` are the widths to favour, ORed together. */
Theme random_theme(GRand *rand, unsigned lane_widths, bool favours_floats);
void fill_lanes(GRand *rand, Theme theme, uint8_t *value, unsigned bytes);
/* Makes lanes of `value` equal, opposite or next to those of `model`. */
void echo_lanes(GRand *rand, Theme theme, uint8_t *value, const uint8_t *model,
                unsigned bytes);
/* Lanes that are all below 4096, for offsets from an address. */
void fill_offsets(GRand *rand, unsigned lane_bits, uint8_t *value,
                  unsigned bytes);
void fill_mask(GRand *rand, uint8_t *value, unsigned bytes);
