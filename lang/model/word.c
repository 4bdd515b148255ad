#include "lang/model/word.h"

#include <inttypes.h>

Word word_reverse(Word word, unsigned bits, unsigned unit_bits)
{
    Word reversed = 0;

    for (unsigned at = 0; unit_bits && at < bits; at += unit_bits) {
        reversed |= (word >> at & word_ones(unit_bits))
                    << (bits - unit_bits - at);
    }
    return unit_bits ? reversed : word;
}

WordText word_text(Word word, unsigned bits)
{
    const int digits = (int)bits / 4;
    WordText text;

    if (bits > 64 || word >> 64) {
        g_snprintf(text.digits, sizeof(text.digits), "%0*" PRIx64 "%016" PRIx64,
                   MAX(digits - 16, 0), (uint64_t)(word >> 64), (uint64_t)word);
    } else {
        g_snprintf(text.digits, sizeof(text.digits), "%0*" PRIx64, digits,
                   (uint64_t)word);
    }
    return text;
}

Word word_random(GRand *random, unsigned bits)
{
    const unsigned drawn = bits > 64 ? MAX_WORD_BITS : 64;
    Word word = 0;

    for (unsigned at = 0; at < drawn; at += 32) {
        word = word << 32 | g_rand_int(random);
    }
    return word >> (drawn - bits);
}
