/* The operations that have paths, for the tests of their guards. */
#ifndef TINSEL_TESTS_FLOAT_OPERATIONS_H
#define TINSEL_TESTS_FLOAT_OPERATIONS_H

#include "lib/abi/float-call.h"

#include <glib.h>

#define KEEPS_SUBNORMALS (OPTION_KEEP_INPUTS | OPTION_KEEP_OUTPUTS)

static inline const char *operation_name(FloatOp op)
{
#define OPERATION_NAME(NAME, number, name, ...) [number] = (name),
    static const char *const names[] = { FLOAT_OPS(OPERATION_NAME) };

    return op < G_N_ELEMENTS(names) ? names[op] : NULL;
}

/* Whether compiler/native/float.c has no case for it. */
static inline bool lacks_paths(FloatOp op)
{
    return op == FLOAT_DOT2;
}

/* Appends each operation from one format to another, with and without scale. */
static inline void add_operations(GArray *all, FloatFormat result,
                                  FloatFormat source)
{
    for (FloatOp op = 0; operation_name(op); op++) {
        const FloatOpInfo info = float_op_info(op);
        FloatDescriptor d = { op, result, source,
                              .rounding = ROUND_AS_ENVIRONMENT };

        if (info.inputs && !lacks_paths(op) &&
            (result == source || op == FLOAT_CONVERT)) {
            g_array_append_val(all, d);
            d.options = OPTION_SCALED;
            g_array_append_vals(all, &d, info.can_be_scaled);
        }
    }
}

#endif
