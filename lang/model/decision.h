/* A tree that sorts instruction words by their fixed bits and their modes. */
#pragma once

#include "lang/model/model.h"

/* The tree tests a key of 64-bit limbs: two for the window, and then this. */
enum {
    MODE_LIMB = 2,
    KEY_LIMBS = 3,
};

struct Decision {
    /*
     * A leaf has no bits. Otherwise they lie in one limb of the key, and choose
     * a child, which may be NULL.
     */
    unsigned limb, first_bit, bits;
    const Decision *const *children;
    /* Every form that a word reaching this node may have, by rising index. */
    const Form *const *forms;
    unsigned form_count;
};

const Decision *decision_build(Arena *arena, const Form *const *forms,
                               unsigned count);
/* The `decoding_modes` side by side, the first lowest. `modes` may be NULL. */
uint64_t mode_key(const Isa *isa, const int64_t *modes);
