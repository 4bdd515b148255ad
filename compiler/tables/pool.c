#include "compiler/tables/pool.h"

#include <string.h>

enum {
    LINE_WIDTH = 90
};

const char *pool_define(Pool *pool, const char *type, const char *prefix,
                        const char *rest)
{
    char *name = g_hash_table_lookup(pool->names, rest);

    if (!name) {
        name = arena_printf(pool->arena, "%s_%u", prefix,
                            g_hash_table_size(pool->names));
        g_hash_table_insert(pool->names, arena_printf(pool->arena, "%s", rest),
                            name);
        g_string_append_printf(pool->out, "static %s %s%s", type, name, rest);
    }
    return name;
}

const char *pool_define_array(Pool *pool, const char *type, const char *prefix,
                              GPtrArray *items)
{
    g_autoptr(GString) text = g_string_new("[] = {");
    size_t column =
        strlen("static  _000[] = {") + strlen(type) + strlen(prefix);

    for (unsigned i = 0; i < items->len; i++) {
        size_t width = strlen(items->pdata[i]) + strlen(" ,");

        if (column + width > LINE_WIDTH) {
            g_string_append(text, "\n   ");
            column = 3;
        }
        g_string_append_printf(text, " %s%s", (char *)items->pdata[i],
                               i + 1 < items->len ? "," : "");
        column += width;
    }
    g_string_append(text, " };\n");
    return pool_define(pool, type, prefix, text->str);
}

unsigned pool_index(GPtrArray *names, const char *name)
{
    unsigned index = names->len;

    if (!g_ptr_array_find(names, name, &index)) {
        g_ptr_array_add(names, (gpointer)name);
    }
    return index;
}
