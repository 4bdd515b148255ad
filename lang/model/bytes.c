#include "lang/model/bytes.h"

#include <string.h>

uint64_t bytes_get(const uint8_t *bytes, size_t first_bit, unsigned bits)
{
    unsigned skipped = first_bit % 8;
    const uint8_t *byte = bytes + first_bit / 8;
    uint64_t value = *byte >> skipped;

    for (unsigned done = 8 - skipped; done < bits; done += 8) {
        value |= (uint64_t)*++byte << done;
    }
    return value & UINT64_MAX >> (64 - bits);
}

void bytes_set(uint8_t *bytes, size_t first_bit, unsigned bits, uint64_t value)
{
    while (bits > 0) {
        unsigned skipped = first_bit % 8;
        unsigned count = MIN(bits + skipped, 8) - skipped;
        uint64_t mask = UINT64_MAX >> (64 - count) << skipped;
        uint8_t *byte = bytes + first_bit / 8;

        *byte = (uint8_t)((*byte & ~mask) | (value << skipped & mask));
        value >>= count;
        first_bit += count;
        bits -= count;
    }
}

void bytes_get_int(mpz_ptr value, const uint8_t *bytes, size_t first_bit,
                   const Type *type)
{
    unsigned count = (type->bits + 63) / 64;
    mp_limb_t *limbs = mpz_limbs_write(value, count);

    for (unsigned done = 0; done < type->bits; done += 64) {
        *limbs++ =
            bytes_get(bytes, first_bit + done, MIN(type->bits - done, 64));
    }
    mpz_limbs_finish(value, count);
    if (type->is_signed) {
        int_apply_wrap(value, value, type->bits, true);
    }
}

void bytes_set_int(uint8_t *bytes, size_t first_bit, unsigned bits, Int value)
{
    for (unsigned done = 0; done < bits; done += 64) {
        bytes_set(bytes, first_bit + done, MIN(bits - done, 64),
                  int_bits(value, done));
    }
}

void bytes_copy(uint8_t *to, size_t to_bit, const uint8_t *from,
                size_t from_bit, unsigned bits)
{
    if ((to_bit | from_bit | bits) % 8 == 0) {
        memmove(to + to_bit / 8, from + from_bit / 8, bits / 8);
        return;
    }
    /* Lanes of one size are the same lane or disjoint, so order is free. */
    for (unsigned done = 0; done < bits; done += 64) {
        unsigned count = MIN(bits - done, 64);

        bytes_set(to, to_bit + done, count,
                  bytes_get(from, from_bit + done, count));
    }
}
