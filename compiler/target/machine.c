/* The tables of a target's CPU models and named memories. */
#include "compiler/target/target.h"

#include <inttypes.h>

static const char *define(TargetWriter *w, const char *type, const char *name,
                          GPtrArray *items)
{
    return items->len ? pool_define_array(&w->pool, type, name, items) : "NULL";
}

static const char *define_values(TargetWriter *w, const int64_t *values,
                                 int64_t count)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    for (int64_t i = 0; values && i < count; i++) {
        pool_add(&w->pool, items, "%" PRId64, values[i]);
    }
    return define(w, "const int64_t", "values", items);
}

const char *target_cpus(TargetWriter *w)
{
    const CpuCatalog *catalog = &w->isa->cpus;
    g_autoptr(GPtrArray) properties = g_ptr_array_new();
    g_autoptr(GPtrArray) models = g_ptr_array_new();

    FOR_EACH (const CpuProperty, p, catalog->properties,
              catalog->property_count) {
        pool_add(&w->pool, properties,
                 "{%s, %d, %d, %s, %" PRId64 ", %" PRId64 ", %" PRId64 "}",
                 target_quote(w, p->name), p->feature, p->mode,
                 define_values(w, p->list, p->count), p->least, p->count,
                 p->usual);
    }
    FOR_EACH (const CpuModel, model, catalog->models, catalog->model_count) {
        pool_add(&w->pool, models, "{%s, %s}", target_quote(w, model->name),
                 define_values(w, model->values, catalog->property_count));
    }
    const char *first =
        define(w, "const CpuProperty", "properties", properties);

    return arena_printf(w->pool.arena, "{%s, %s, %u, %u}", first,
                        define(w, "const CpuModel", "models", models),
                        properties->len, models->len);
}

const char *target_cpu_number(TargetWriter *w, const Expr *number)
{
    const char *value = !number ? "0"
                        : number->kind == EXPR_CONSTANT
                            ? arena_printf(w->pool.arena, "%#" PRIx64,
                                           int_bits(number->range.lo, 0))
                            : pool_expression(&w->pool, number);

    return pool_define(
        &w->pool, "uint64_t", "number",
        arena_printf(w->pool.arena,
                     "(const int64_t *mode)\n{\n    return %s;\n}\n", value));
}

const char *target_memories(TargetWriter *w)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    FOR_POINTERS (const Memory, memory, w->isa->memories,
                  w->isa->memory_count) {
        pool_add(&w->pool, items, "{%s, %#" PRIx64 ", %#" PRIx64 "}",
                 target_quote(w, memory->name), memory->start,
                 memory_bytes(memory));
    }
    return define(w, "const NamedMemory", "memories", items);
}
