/* Definitions in generated C, each written once however often it is needed. */
#pragma once

#include "lang/model/model.h"

typedef struct Pool {
    GString *out;
    Arena *arena;
    GHashTable *names; /* by the text after the name */
} Pool;

/* Gives the name of `TYPE PREFIX_n REST`, writing that if it is new. */
const char *pool_define(Pool *pool, const char *type, const char *prefix,
                        const char *rest);

/* The same for an array of `items`, several to a line. */
const char *pool_define_array(Pool *pool, const char *type, const char *prefix,
                              GPtrArray *items);
/* Adds an item to an array of them that the arena owns. */
#define pool_add(pool, items, ...)                                             \
    g_ptr_array_add(items, arena_printf((pool)->arena, __VA_ARGS__))
/* The index of a definition's name in `names`, to which it is added if new. */
unsigned pool_index(GPtrArray *names, const char *name);

/*
 * C for an expression without effects, in int64_t. It refers to `field[]`,
 * `mode[]`, `pc`, `local_N`, and `value[]` for whole storages.
 */
const char *pool_expression(Pool *pool, const Expr *expr);
/* The same for an EXPR_OP, given C for its operands. */
const char *pool_operation(Pool *pool, const Expr *expr, const char *a,
                           const char *b);

/* What mode_key() gives, as a C expression of `mode`. */
const char *pool_mode_key(Pool *pool, const Isa *isa);
/* Writes `decode` and `decode_bytes`, which refer to `form_at` and ISA_isa. */
void decoder_write(const Isa *isa, Pool *pool);
