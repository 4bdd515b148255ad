/* Addresses, and words of 1 to 8 bytes, in either byte order. */
#ifndef TINSEL_ASM_ORDER_H
#define TINSEL_ASM_ORDER_H

#include "lang/model/abi.h"

static inline bool is_big_endian(const Isa *isa)
{
    return isa->abi && isa->abi->big_endian;
}

static inline uint64_t last_address(const Isa *isa)
{
    return UINT64_MAX >> (64 - isa->address_bits);
}

static inline uint64_t word_get(const uint8_t *bytes, size_t size, bool is_big)
{
    uint64_t word = 0;

    for (size_t i = 0; i < size; i++) {
        word = word << 8 | bytes[is_big ? i : size - 1 - i];
    }
    return word;
}

static inline void word_set(uint8_t *bytes, size_t size, bool is_big,
                            uint64_t word)
{
    for (size_t i = 0; i < size; i++, word >>= 8) {
        bytes[is_big ? size - 1 - i : i] = (uint8_t)word;
    }
}

#endif
