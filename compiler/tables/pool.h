/* Definitions in generated C, each written once however often it is needed. */
#ifndef TINSEL_COMPILER_TABLES_POOL_H
#define TINSEL_COMPILER_TABLES_POOL_H

#include "lang/model.h"

typedef struct Pool {
    GString *out;
    Arena *arena;
    GHashTable *names; /* by the text after the name */
} Pool;

/* Gives the name of `TYPE PREFIX_n REST`, writing that if it is new. */
const char *pool_define(Pool *pool, const char *type, const char *prefix,
                        const char *rest);

/* Writes `decode`, which refers to `forms` and ISA_isa. */
void decoder_write(const Isa *isa, Pool *pool);

#endif
