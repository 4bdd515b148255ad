/*
 * A description's CPU models, and the reading of `MODEL,NAME=VALUE,...`. A
 * generated emulator and tinsel's own commands take the same text.
 */
#ifndef TINSEL_CPU_MODELS_H
#define TINSEL_CPU_MODELS_H

#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>

/* A parameter, or a feature, whose values are 0 and 1. */
typedef struct CpuProperty {
    const char *name;
    int feature, mode; /* each is an index, or -1 */
    /* Its values are those in `list`, or else so many from `least` up. */
    const int64_t *list;
    int64_t least, count;
    int64_t usual; /* the position of the default among them */
} CpuProperty;

typedef struct CpuModel {
    const char *name;
    const int64_t *values; /* by property */
} CpuModel;

typedef struct CpuCatalog {
    const CpuProperty *properties;
    const CpuModel *models; /* the default first */
    unsigned property_count, model_count;
} CpuCatalog;

static inline int64_t cpu_value_at(const CpuProperty *property,
                                   int64_t position)
{
    return property->list ? property->list[position]
                          : property->least + position;
}

/*
 * Code sees a property through a mode, which counts round its values from the
 * default. So 0 is the default, and no value of the mode is out of range. This
 * gives -1 if the property cannot have the value.
 */
static inline int64_t cpu_mode_for(const CpuProperty *property, int64_t value)
{
    uint64_t position = (uint64_t)value - (uint64_t)property->least;

    if (property->list) {
        for (position = 0; position < (uint64_t)property->count &&
                           property->list[position] != value;) {
            position++;
        }
    }
    return position < (uint64_t)property->count
               ? ((int64_t)position + property->count - property->usual) %
                     property->count
               : -1;
}

/* The reverse. */
static inline int64_t cpu_value_for(const CpuProperty *property, int64_t mode)
{
    return cpu_value_at(property, (mode + property->usual) % property->count);
}

/* That value, as it is written after NAME=. */
static inline char *cpu_describe_mode(const CpuProperty *property, int64_t mode)
{
    const int64_t value = cpu_value_for(property, mode);

    return property->feature >= 0 ? g_strdup(value ? "on" : "off")
                                  : g_strdup_printf("%" PRId64, value);
}

/* As in "2 to 32" or "128, 256 or 512". */
static inline char *cpu_describe_values(const CpuProperty *property)
{
    if (property->feature >= 0) {
        return g_strdup("on or off");
    }
    if (!property->list) {
        return g_strdup_printf("%" PRId64 " to %" PRId64, property->least,
                               cpu_value_at(property, property->count - 1));
    }
    GString *text = g_string_new(NULL);

    for (int64_t i = 0; i < property->count; i++) {
        const char *before = i == property->count - 1 ? " or " : ", ";

        g_string_append_printf(text, "%s%" PRId64, i ? before : "",
                               property->list[i]);
    }
    return g_string_free(text, false);
}

/* These give an error for the caller to free, or NULL. */

static inline char *cpu_read_value(const CpuProperty *property,
                                   const char *text, int64_t *value)
{
    const bool is_hex = g_str_has_prefix(text, "0x");
    gint64 number = g_str_equal(text, "on") || g_str_equal(text, "true");
    const bool is_switch =
        number || g_str_equal(text, "off") || g_str_equal(text, "false");
    /* A parameter that is 0 or 1 can be switched too. */
    const bool is_read =
        is_switch ? property->count <= 2 &&
                        cpu_value_at(property, property->count - 1) <= 1
                  : property->feature < 0 &&
                        g_ascii_string_to_signed(is_hex ? text + 2 : text,
                                                 is_hex ? 16 : 10, G_MININT64,
                                                 G_MAXINT64, &number, NULL);

    if (is_read && cpu_mode_for(property, number) >= 0) {
        *value = number;
        return NULL;
    }
    g_autofree char *values = cpu_describe_values(property);

    return g_strdup_printf("%s is %s, not '%s'", property->name, values, text);
}

/* A name may be written in either case, unless that would make it another. */
static inline char *cpu_set_property(const CpuCatalog *catalog, int64_t *values,
                                     const char *setting)
{
    g_auto(GStrv) pair = g_strsplit(setting, "=", 2);
    const CpuProperty *found = NULL;

    if (g_strv_length(pair) != 2) {
        return g_strdup_printf("expected NAME=VALUE, not '%s'", setting);
    }
    for (unsigned i = 0; i < catalog->property_count; i++) {
        const char *name = catalog->properties[i].name;

        if (found ? g_str_equal(name, pair[0])
                  : g_ascii_strcasecmp(name, pair[0]) == 0) {
            found = &catalog->properties[i];
        }
    }
    return found ? cpu_read_value(found, pair[1],
                                  &values[found - catalog->properties])
                 : g_strdup_printf("there is no feature or parameter '%s'",
                                   pair[0]);
}

/* `settings` is what follows the model's name and its comma, or NULL. */
static inline char *cpu_set_properties(const CpuCatalog *catalog,
                                       int64_t *values, const char *settings)
{
    g_auto(GStrv) items = g_strsplit(settings ? settings : "", ",", 0);
    char *error = NULL;

    for (char **item = items; *item && !error; item++) {
        error = cpu_set_property(catalog, values, *item);
    }
    return error;
}

static inline const CpuModel *cpu_find_model(const CpuCatalog *catalog,
                                             const char *name)
{
    for (unsigned i = 0; i < catalog->model_count; i++) {
        if (g_str_equal(catalog->models[i].name, name)) {
            return &catalog->models[i];
        }
    }
    return NULL;
}

/* Gives a bit for each feature that is on, and sets the properties' modes. */
static inline uint64_t cpu_resolve(const CpuCatalog *catalog,
                                   const int64_t *values, int64_t *modes)
{
    uint64_t features = 0;

    for (unsigned i = 0; i < catalog->property_count; i++) {
        const CpuProperty *property = &catalog->properties[i];

        if (property->feature >= 0) {
            features |= (uint64_t)values[i] << property->feature;
        }
        if (property->mode >= 0) {
            modes[property->mode] = cpu_mode_for(property, values[i]);
        }
    }
    return features;
}

#endif
