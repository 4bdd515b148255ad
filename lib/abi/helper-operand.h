/* How a translated C helper's operands come from the arguments of its call. */
#ifndef TINSEL_HELPER_OPERAND_H
#define TINSEL_HELPER_OPERAND_H

#include <stdint.h>

#define TINSEL_MAX_HELPER_OPERANDS 12

typedef enum TinselHelperKind {
    TINSEL_HELPER_END,
    TINSEL_HELPER_RESULT,
    TINSEL_HELPER_SCALAR, /* an argument */
    TINSEL_HELPER_VECTOR, /* what an argument points to, in the CPU state */
    TINSEL_HELPER_FIELD,  /* of the CPU state, at offset `value` */
    /* These follow the operands. They are conditions on an argument. */
    TINSEL_HELPER_ENV,
    TINSEL_HELPER_EQUALS, /* the constant `value` */
} TinselHelperKind;

typedef struct TinselHelperOperand {
    uint8_t kind;
    uint8_t direction;
    uint16_t bytes;
    uint8_t argument;
    int32_t value;
} TinselHelperOperand;

/*
 * What tv_helper_get() and tv_helper_put() do. `base` is a vector operand or
 * TINSEL_HELPER_BASE_ENV, and `a` an offset from it.
 */
typedef enum TinselHelperStep {
    TINSEL_HELPER_ACCESS, /* gets `number` bytes there, or puts `b` */
    TINSEL_HELPER_LOCATE, /* gets that place as an offset in the CPU state */
    /* These put argument `number` of the next call. */
    TINSEL_HELPER_PASS, /* `a` itself */
    TINSEL_HELPER_PASS_POINTER,
    TINSEL_HELPER_PASS_RETURN_ADDRESS,
    TINSEL_HELPER_CALL, /* of the variant's callee `number` */
    /* Comes first. Field `number` is to be stored only if its value changes. */
    TINSEL_HELPER_STORE_IF_CHANGED,
} TinselHelperStep;

/* How near an emitter may come to using up TCG's temps. */
typedef enum TinselHelperSize {
    TINSEL_HELPER_SMALL,
    TINSEL_HELPER_MEDIUM, /* it has no room for 32-bit twins of its values */
    TINSEL_HELPER_LARGE,  /* nor for what a constant argument folds to */
} TinselHelperSize;

#define TINSEL_HELPER_BASE_ENV 255
#define TINSEL_HELPER_MAX_ARGUMENTS 7

#endif
