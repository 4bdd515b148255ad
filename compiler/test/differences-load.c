/* Reads differences.ini, whose keys doc/testing.md explains. */
#include "compiler/test/differences.h"

typedef struct Entry {
    const Target *target;
    GKeyFile *file;
    const char *group;
} Entry;

/* What these read lasts as long as the target. */
static char *get_text(const Entry *entry, const char *key)
{
    return heap_own(entry->target->heap,
                    g_key_file_get_value(entry->file, entry->group, key, NULL),
                    g_free);
}

static char **get_list(const Entry *entry, const char *key)
{
    return HEAP_OWN(
        entry->target->heap,
        g_key_file_get_string_list(entry->file, entry->group, key, NULL, NULL),
        g_strfreev);
}

static bool get_flag(const Entry *entry, const char *key)
{
    return g_key_file_get_boolean(entry->file, entry->group, key, NULL);
}

/* A misspelt condition would otherwise excuse more than was meant. */
static bool check_keys(const Entry *entry, GError **error)
{
    static const char *const known[] = {
        "below",    "controls", "cpus",   "faults",     "field",  "forms",
        "frontend", "ignore",   "keeps",  "reads_from", "reason", "refused",
        "sequence", "signal",   "syntax", "unaligned",  "wraps",  NULL,
    };
    g_auto(GStrv) keys =
        g_key_file_get_keys(entry->file, entry->group, NULL, NULL);

    for (char **key = keys; *key; key++) {
        if (!g_strv_contains(known, *key)) {
            return settings_error(error, entry->group, "%s is no key", *key);
        }
    }
    return g_strv_contains((const char *const *)keys, "reason") ||
           settings_error(error, entry->group, "it gives no reason");
}

static bool read_bound(const Entry *entry, const char *key, uint64_t least,
                       Bound *bound, GError **error)
{
    char **items = get_list(entry, key);
    if (!items) {
        return true;
    }
    bound->operand = items[0];
    return (g_strv_length(items) == 2 &&
            parse_number(items[1], &bound->number) && bound->number >= least) ||
           settings_error(error, entry->group, "%s is not OPERAND;NUMBER", key);
}

static bool read_controls(const Entry *entry, GArray *controls, GError **error)
{
    for (char **item = get_list(entry, "controls"); item && *item; item++) {
        g_auto(GStrv) pair = g_strsplit(*item, "=", 2);
        Control control = { target_find_region(entry->target, pair[0]), 0 };

        if (!control.region || !region_is_control(control.region) || !pair[1] ||
            !parse_number(pair[1], &control.value)) {
            return settings_error(error, entry->group,
                                  "'%s' is not CONTROL=NUMBER", *item);
        }
        g_array_append_val(controls, control);
    }
    return true;
}

static bool read_ending(const Entry *entry, EndingKind *ending, GError **error)
{
    const char *name = get_text(entry, "signal");

    *ending = g_strcmp0(name, "SIGBUS") == 0    ? ENDING_MISALIGNED
              : g_strcmp0(name, "SIGILL") == 0  ? ENDING_UNDEFINED
              : g_strcmp0(name, "SIGSEGV") == 0 ? ENDING_PAGE_FAULT
                                                : ENDING_NORMAL;
    return !name || *ending != ENDING_NORMAL ||
           settings_error(error, entry->group,
                          "signal is not SIGBUS, SIGILL or SIGSEGV");
}

static bool read_difference(const Entry *entry, Difference *difference,
                            GError **error)
{
    Heap *heap = entry->target->heap;
    const char *kept = get_text(entry, "keeps");
    const char *syntax = get_text(entry, "syntax");

    *difference = (Difference){
        .name = heap_text(heap, entry->group),
        .forms = get_list(entry, "forms"),
        .producers = get_list(entry, "reads_from"),
        .wrapping_operand = get_text(entry, "wraps"),
        .controls = HEAP_ARRAY(heap, Control),
        .kept = target_find_region(entry->target, kept),
        .is_for_refused = get_flag(entry, "refused"),
        .is_for_sequences = get_flag(entry, "sequence"),
        .ignored = get_list(entry, "ignore"),
        .excuses_faults = get_flag(entry, "faults"),
    };
    return check_keys(entry, error) &&
           read_bound(entry, "field", 0, &difference->field, error) &&
           read_bound(entry, "below", 1, &difference->below, error) &&
           read_bound(entry, "unaligned", 1, &difference->unaligned, error) &&
           read_controls(entry, difference->controls, error) &&
           read_ending(entry, &difference->ending, error) &&
           (!kept || difference->kept ||
            settings_error(error, entry->group, "[state] has no %s", kept)) &&
           (!syntax || (difference->syntax =
                            HEAP_OWN(heap, g_regex_new(syntax, 0, 0, error),
                                     g_regex_unref)));
}

static bool is_for_target(const Entry *entry)
{
    char **cpus = get_list(entry, "cpus");

    return g_strcmp0(get_text(entry, "frontend"),
                     entry->target->isa->frontend) == 0 &&
           (!cpus || matches_any(cpus, entry->target->cpu));
}

bool differences_load(const Target *target, const Difference **list,
                      GError **error)
{
    *list = NULL;
    if (target->is_own_runner) {
        return true;
    }
    g_autofree char *folder = g_path_get_dirname(target->path);
    g_autofree char *path =
        g_canonicalize_filename("../differences.ini", folder);
    g_autoptr(GKeyFile) file = g_key_file_new();
    bool is_valid = g_key_file_load_from_file(file, path, 0, error);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);

    for (char **group = groups; is_valid && *group; group++) {
        const Entry entry = { target, file, *group };

        if (is_for_target(&entry)) {
            Difference *difference = HEAP_NEW(target->heap, Difference, 1);

            is_valid = read_difference(&entry, difference, error);
            *list = difference;
            list = &difference->next;
        }
    }
    if (!is_valid) {
        g_prefix_error(error, "%s: ", path);
    }
    return is_valid;
}
