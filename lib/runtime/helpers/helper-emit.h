/* What the header generated from C helpers calls. */
#ifndef TINSEL_HELPER_EMIT_H
#define TINSEL_HELPER_EMIT_H

#include "exec/helper-head.h.inc"
#include "qemu/atomic.h"
#include "tcg/helper-info.h"
#include "tinsel/helper-operand.h"
#include "tinsel/tinsel.h"

/* A helper, for one choice of its immediates. */
typedef struct TinselHelperVariant {
    const TinselHelperOperand *operands;
    TCGHelperInfo *callees;
    int32_t least_offset, most_offset; /* into env, of those not constant */
    uint8_t mmu_index;
    /* It reads and writes the CPU state where C does, and not as operands. */
    bool is_in_order;
    TinselHelperSize size;
} TinselHelperVariant;

typedef uint64_t TinselCallee(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                              uint64_t, uint64_t);

/*
 * A callee is declared under another name, so that it clashes with no
 * prototype. It is called from a C function, as the helper called it. A GETPC()
 * in the callee then finds no generated code, just as it did before.
 */
#define TINSEL_CALLEE_DECLARE(name)                                            \
    TinselCallee tinsel_callee_##name asm(                                     \
        stringify(__USER_LABEL_PREFIX__) #name);                               \
    static uint64_t tinsel_call_##name(uint64_t a, uint64_t b, uint64_t c,     \
                                       uint64_t d, uint64_t e, uint64_t f,     \
                                       uint64_t g)                             \
    {                                                                          \
        const uint64_t result = tinsel_callee_##name(a, b, c, d, e, f, g);     \
                                                                               \
        barrier(); /* no tail call */                                          \
        return result;                                                         \
    }                                                                          \
    static TinselCallee tinsel_call_##name
/* Each argument, and the result, is passed as 64 bits. */
#define TINSEL_CALLEE(function, has_result, argument_count)                    \
    { .func = tinsel_call_##function,                                          \
      .name = #function,                                                       \
      .typemask = dh_typecode_i64 *                                            \
                  ((has_result) + ((8 << 3 * (argument_count)) - 8) / 7) }

typedef struct TinselHelpers {
    intptr_t scratch;
    const TinselHelperVariant *variants;
    const TinselCode *code; /* in which each variant is a form */
} TinselHelpers;

/*
 * Emits the first of these variants that suits the call. `temps` are its
 * result, or NULL, and its arguments. False if none does: then call the helper.
 */
bool tinsel_helper_emit(const TinselHelpers *helpers, unsigned first,
                        unsigned count, TCGTemp *const *temps);

/* Ends QEMU if the frontend has a global there already. */
TCGTemp *tinsel_helper_global(TCGType type, intptr_t offset, const char *name);

#define TINSEL_FIELD(field) (((CPUArchState *)NULL)->field)
#define TINSEL_FIELD_LENGTH(field)                                             \
    (sizeof(TINSEL_FIELD(field)) / sizeof(*TINSEL_FIELD(field)))
#define TINSEL_GLOBAL_BYTES(variable)                                          \
    _Generic((variable), TCGv_i32: 4, TCGv_i64: 8)
/* A narrower global holds the field's low bytes. */
#define TINSEL_GLOBAL(variable, field, name)                                   \
    do {                                                                       \
        QEMU_BUILD_BUG_ON(sizeof(TINSEL_FIELD(field)) <                        \
                          TINSEL_GLOBAL_BYTES(variable));                      \
        (variable) = (typeof(variable))temp_tcgv_i32(tinsel_helper_global(     \
            TINSEL_GLOBAL_BYTES(variable) == 4 ? TCG_TYPE_I32 : TCG_TYPE_I64,  \
            offsetof(CPUArchState, field), name));                             \
    } while (0)

#endif
