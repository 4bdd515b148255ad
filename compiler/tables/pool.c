#include "compiler/tables/pool.h"

const char *pool_define(Pool *pool, const char *type, const char *prefix,
                        const char *rest)
{
    char *name = g_hash_table_lookup(pool->names, rest);

    if (!name) {
        name = arena_printf(pool->arena, "%s_%u", prefix,
                            g_hash_table_size(pool->names));
        g_hash_table_insert(pool->names, arena_printf(pool->arena, "%s", rest),
                            name);
        g_string_append_printf(pool->out, "\nstatic %s %s%s", type, name, rest);
    }
    return name;
}
