/* What the C of a routine calls. A place is bits of an array of words. */
#ifndef TINSEL_ROUTINE_H
#define TINSEL_ROUTINE_H

typedef __int128 Wide;

static inline Wide wide_of(uint64_t low, uint64_t high)
{
    return (Wide)((unsigned __int128)high << 64 | low);
}

/* C's division truncates, where the language's floors. */
static inline Wide wide_quotient(Wide a, Wide b)
{
    return a / b - (a % b && (a ^ b) < 0);
}

static inline Wide wide_remainder(Wide a, Wide b)
{
    return b == -1 ? 0 : a - b * wide_quotient(a, b);
}

Wide wide_wrap(Wide value, unsigned bits, bool is_signed);
Wide read_bits(const uint64_t *words, unsigned first, unsigned bits,
               bool is_signed);
void write_bits(uint64_t *words, unsigned first, unsigned bits, Wide value);
void copy_bits(uint64_t *to, unsigned to_first, unsigned bits,
               const uint64_t *from, unsigned from_first, unsigned from_bits);
/* False for a fault. */
bool load_bits(CPUArchState *env, uint64_t *words, unsigned first,
               unsigned bits, target_ulong address, unsigned element_bytes,
               unsigned alignment);
bool store_bits(CPUArchState *env, const uint64_t *words, unsigned first,
                unsigned bits, target_ulong address, unsigned element_bytes,
                unsigned alignment);

#endif
