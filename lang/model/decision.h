/* A tree that sorts instruction words by their fixed bits. */
#pragma once

#include "lang/model/model.h"

struct Decision {
    /* A leaf has no bits. Otherwise they choose a child, which may be NULL. */
    unsigned first_bit, bits;
    const Decision *const *children;
    /* Every form that a word reaching this node may have, by rising index. */
    const Form *const *forms;
    unsigned form_count;
};

const Decision *decision_build(Arena *arena, const Form *const *forms,
                               unsigned count);
