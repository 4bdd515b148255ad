/* Runs the parts of a description that tinsel has written as C. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "routine.h"

#ifdef CONFIG_USER_ONLY
#include "exec/page-protection.h"
#include "user/guest-host.h"
#include "user/page-protection.h"
#endif

#define WIDE_BITS 128

void note_changed_state(CPUArchState *env)
{
    memset(env->is_configured, false, sizeof(env->is_configured));
    synchronize_floats(env);
}

bool run_routine(CPUArchState *env, Routine *routine, uint64_t *parameters)
{
    int64_t modes[TINSEL_MODES];
    bool has_run;

    if (!routine) {
        return true;
    }
    collect_floats(env);
    read_modes(env, modes);
    has_run = routine(env, modes, parameters);
    note_changed_state(env);
    return has_run;
}

Wide wide_wrap(Wide value, unsigned bits, bool is_signed)
{
    const unsigned spare = WIDE_BITS - MIN(bits, WIDE_BITS);
    const unsigned __int128 raised = (unsigned __int128)value << spare;

    return is_signed ? (Wide)raised >> spare : (Wide)(raised >> spare);
}

/* How many of the bits that are left lie in the word of the first. */
static unsigned in_word(unsigned first, unsigned left)
{
    return MIN(left, 64 - first % 64);
}

Wide read_bits(const uint64_t *words, unsigned first, unsigned bits,
               bool is_signed)
{
    unsigned __int128 value = 0;

    for (unsigned done = 0, count; done < MIN(bits, WIDE_BITS); done += count) {
        const unsigned at = first + done;

        count = in_word(at, bits - done);
        value |= (unsigned __int128)extract64(words[at / 64], at % 64, count)
                 << done;
    }
    return wide_wrap((Wide)value, bits, is_signed);
}

void write_bits(uint64_t *words, unsigned first, unsigned bits, Wide value)
{
    for (unsigned count; bits; first += count, bits -= count, value >>= count) {
        count = in_word(first, bits);
        words[first / 64] =
            deposit64(words[first / 64], first % 64, count, value);
    }
}

/* Lanes of one size are the same or apart. */
void copy_bits(uint64_t *to, unsigned to_first, unsigned bits,
               const uint64_t *from, unsigned from_first, unsigned from_bits)
{
    assert(bits == from_bits);
    for (unsigned at = 0; at < bits; at += 64) {
        const unsigned count = MIN(bits - at, 64);

        write_bits(to, to_first + at, count,
                   read_bits(from, from_first + at, count, false));
    }
}

static bool move_byte(CPUArchState *env, target_ulong address, uint8_t *byte,
                      bool is_store)
{
#ifdef CONFIG_USER_ONLY
    if (!guest_addr_valid_untagged(address) ||
        !page_check_range(address, 1, is_store ? PAGE_WRITE : PAGE_READ)) {
        return false;
    }
    uint8_t *host = g2h(env_cpu(env), address);

    *(is_store ? host : byte) = *(is_store ? byte : host);
    return true;
#else
    return !cpu_memory_rw_debug(env_cpu(env), address, byte, 1, is_store);
#endif
}

/* Where a value's byte lies in memory, from its first address. */
static unsigned memory_offset(unsigned byte, unsigned element_bytes)
{
    return TARGET_BIG_ENDIAN
               ? byte + element_bytes - 1 - 2 * (byte % element_bytes)
               : byte;
}

bool load_bits(CPUArchState *env, uint64_t *words, unsigned first,
               unsigned bits, target_ulong address, unsigned element_bytes,
               unsigned alignment)
{
    for (unsigned i = 0; i < bits / 8; i++) {
        uint8_t byte;

        if (address % alignment ||
            !move_byte(env, address + memory_offset(i, element_bytes), &byte,
                       false)) {
            return false;
        }
        write_bits(words, first + 8 * i, 8, byte);
    }
    return true;
}

bool store_bits(CPUArchState *env, const uint64_t *words, unsigned first,
                unsigned bits, target_ulong address, unsigned element_bytes,
                unsigned alignment)
{
    for (unsigned i = 0; i < bits / 8; i++) {
        uint8_t byte = read_bits(words, first + 8 * i, 8, false);

        if (address % alignment ||
            !move_byte(env, address + memory_offset(i, element_bytes), &byte,
                       true)) {
            return false;
        }
    }
    return true;
}
