/*
 * The compiler works out the most TCG ops that each emitter can make, to keep
 * it within TCG's limits. With TINSEL_VERIFY set, a QEMU that was configured
 * with --enable-debug-tcg aborts if an emitter makes more.
 */
#ifndef TINSEL_BOUND_H
#define TINSEL_BOUND_H

#include "tinsel/emitter.h"

#ifdef CONFIG_DEBUG_TCG
typedef struct TinselBound {
    const char *emitter;
    int first_op, most_ops;
} TinselBound;

void tinsel_check_bound(const TinselBound *bound);

/* Stands first in an emitter, and makes the check as it returns. */
#define TV_AT_MOST(ops)                                                        \
    const TinselBound bound __attribute__((cleanup(                            \
        tinsel_check_bound))) = { __func__, tcg_ctx->nb_ops, (int)(ops) }
#else
#define TV_AT_MOST(ops) (void)(ops)
#endif

#endif
