/* Each thread's recent results of PACIA. Included by pauth_helper.c. */
#ifdef CONFIG_USER_ONLY
#include "tinsel/aarch64/protection.h"

#define SIGNATURE_BITS 9

/* A pointer below this has no tag and no signature, whatever the CPU. */
#define PLAIN_POINTER_END (1ull << 47)

typedef struct Signature {
    uint64_t plain; /* 0 in an empty entry */
    uint64_t modifier, result;
    ARMPACKey key;
} Signature;

/* Signing leaves the low half of a pointer as it was. */
static Signature *signature_for(uint64_t pointer, uint64_t modifier)
{
    static __thread Signature known[1 << SIGNATURE_BITS];
    const uint32_t hash = (uint32_t)(pointer + 3 * modifier) * 0x9e3779b1u;

    return &known[hash >> (32 - SIGNATURE_BITS)];
}

static bool was_made_with(const Signature *known, uint64_t modifier,
                          const ARMPACKey *key)
{
    return known->plain && known->modifier == modifier &&
           known->key.lo == key->lo && known->key.hi == key->hi;
}

static uint64_t tinsel_sign(CPUARMState *env, uint64_t pointer,
                            uint64_t modifier)
{
    Signature *known = signature_for(pointer, modifier);
    ARMPACKey *key = &env->keys.apia;

    if (known->plain == pointer && was_made_with(known, modifier, key)) {
        return known->result;
    }

    const uint64_t result = pauth_addpac(env, pointer, modifier, key, false);

    if (pointer < PLAIN_POINTER_END && tinsel_keeps_answers()) {
        *known = (Signature){ pointer, modifier, result, *key };
    }
    return result;
}

/* Strips `pointer` if it is known to be rightly signed. */
static bool tinsel_recognise(CPUARMState *env, uint64_t *pointer,
                             uint64_t modifier)
{
    const Signature *known = signature_for(*pointer, modifier);
    const bool is_known = known->result == *pointer &&
                          was_made_with(known, modifier, &env->keys.apia);

    if (is_known) {
        *pointer = known->plain;
    }
    return is_known;
}
#else
#define tinsel_sign(env, pointer, modifier)                                    \
    pauth_addpac(env, pointer, modifier, &(env)->keys.apia, false)
#define tinsel_recognise(env, pointer, modifier) false
#endif
