/* What the header generated from C helpers calls. */
#ifndef TINSEL_HELPER_EMIT_H
#define TINSEL_HELPER_EMIT_H

#include "tinsel/helper-operand.h"
#include "tinsel/tinsel.h"

/* A helper, for one choice of its immediates. */
typedef struct TinselHelperVariant {
    int mmu_index;
    const TinselHelperOperand *operands;
} TinselHelperVariant;

#define TINSEL_HELPER_VARIANT(mmu_index, ...)                                  \
    {                                                                          \
        mmu_index, (const TinselHelperOperand[])                               \
        {                                                                      \
            __VA_ARGS__{ 0 }                                                   \
        }                                                                      \
    }

typedef struct TinselHelpers {
    intptr_t scratch;
    const TinselHelperVariant *variants;
    const TinselCode *code; /* for each variant */
} TinselHelpers;

/*
 * Emits the first of these variants that suits the call. `temps` are its
 * result, or NULL, and its arguments. False if none does: then call the helper.
 */
bool tinsel_helper_emit(const TinselHelpers *helpers, unsigned first,
                        unsigned count, TCGTemp *const *temps);

#endif
