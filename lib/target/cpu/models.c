/* The option -cpu. All the CPUs of a run are alike, as they share their code.
 */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/qemu-print.h"
#include "cpu.h"

CpuChoice cpu_choice;

/* QEMU looks the name up, and then has the rest of the option read. */
static const CpuModel *model;

static ObjectClass *class_by_name(const char *name)
{
    model = cpu_find_model(&description.cpus, name);
    return model ? object_class_by_name(TYPE_TINSEL_CPU) : NULL;
}

static void parse_features(const char *type G_GNUC_UNUSED, char *settings,
                           Error **errp)
{
    const CpuCatalog *catalog = &description.cpus;
    g_autofree int64_t *values =
        g_memdup2(model->values, catalog->property_count * sizeof(int64_t));
    g_autofree char *error = cpu_set_properties(catalog, values, settings);

    if (error) {
        error_setg(errp, "%s; see -cpu help", error);
    } else {
        cpu_choice.features = cpu_resolve(catalog, values, cpu_choice.modes);
    }
}

static void print_model(const CpuModel *each)
{
    const CpuCatalog *catalog = &description.cpus;

    qemu_printf("  %s%s", each->name,
                each == catalog->models ? " (default)" : "");
    for (unsigned i = 0, shown = 0; i < catalog->property_count; i++) {
        const CpuProperty *property = &catalog->properties[i];

        if (property->feature < 0 || each->values[i]) {
            qemu_printf("%s %s", shown++ ? "" : ":", property->name);
        }
        if (property->feature < 0) {
            qemu_printf("=%" PRId64, each->values[i]);
        }
    }
    qemu_printf("\n");
}

static void list_models(void)
{
    const CpuCatalog *catalog = &description.cpus;

    qemu_printf("Available CPUs:\n");
    for (unsigned i = 0; i < catalog->model_count; i++) {
        print_model(&catalog->models[i]);
    }
    if (catalog->property_count) {
        qemu_printf("\nProperties, as in -cpu MODEL,NAME=VALUE:\n");
    }
    for (unsigned i = 0; i < catalog->property_count; i++) {
        g_autofree char *values = cpu_describe_values(&catalog->properties[i]);

        qemu_printf("  %s: %s\n", catalog->properties[i].name, values);
    }
}

void models_class_init(CPUClass *cc)
{
    cc->class_by_name = class_by_name;
    cc->parse_features = parse_features;
    cc->list_cpus = list_models;
    model = description.cpus.models;
    parse_features(NULL, NULL, &error_abort);
}
