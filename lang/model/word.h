/* Instruction words, as numbers of up to 128 bits. */
#pragma once

#include "lang/model/arena.h"

#include <stdint.h>

enum {
    MAX_WORD_BITS = 128,
    MAX_WORD_BYTES = MAX_WORD_BITS / 8,
};

/* An arena aligns to no more than 8 bytes. */
typedef unsigned __int128 Word __attribute__((aligned(8)));

/* The lowest `bits` bits set. */
static inline Word word_ones(unsigned bits)
{
    return bits == 0 ? 0 : ~(Word)0 >> (MAX_WORD_BITS - bits);
}

/* Reverses the order of a word's units. With `unit_bits` 0 it has only one. */
Word word_reverse(Word word, unsigned bits, unsigned unit_bits);

/* Where word_reverse() takes a bit. */
static inline unsigned word_reverse_bit(unsigned bit, unsigned bits,
                                        unsigned unit_bits)
{
    return unit_bits ? bits - unit_bits - bit + 2 * (bit % unit_bits) : bit;
}

typedef struct WordText {
    char digits[MAX_WORD_BITS / 4 + 1];
} WordText;

/* In hexadecimal, with a digit at least for every four of `bits`. */
WordText word_text(Word word, unsigned bits);
/* It draws 64 bits, or more if `bits` needs them. */
Word word_random(GRand *random, unsigned bits);
