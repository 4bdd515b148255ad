#include "lang/model/cpu.h"

#include <string.h>

static const char *unknown_model(Arena *arena, const CpuCatalog *catalog,
                                 const char *name)
{
    const char *text =
        arena_printf(arena, "there is no CPU model '%s'; there are", name);

    for (unsigned i = 0; catalog->models && i < catalog->model_count; i++) {
        text = arena_printf(arena, "%s%s %s", text, i ? "," : "",
                            catalog->models[i].name);
    }
    return text;
}

const char *cpu_choose(Arena *arena, const Isa *isa, const char *text, Cpu *cpu)
{
    const CpuCatalog *catalog = &isa->cpus;
    const char *comma = text ? strchr(text, ',') : NULL;
    const char *name =
        comma ? arena_strndup(arena, text, (size_t)(comma - text)) : text;
    const CpuModel *model =
        name ? cpu_find_model(catalog, name) : catalog->models;

    if (!model) {
        return unknown_model(arena, catalog, name);
    }
    int64_t *values = arena_copy(arena, model->values,
                                 catalog->property_count * sizeof(int64_t));
    int64_t *modes = ARENA_NEW(arena, int64_t, isa->modes.count);
    g_autofree char *error =
        cpu_set_properties(catalog, values, comma ? comma + 1 : NULL);

    *cpu = (Cpu){ cpu_resolve(catalog, values, modes), modes };
    return error ? arena_printf(arena, "%s", error) : NULL;
}
