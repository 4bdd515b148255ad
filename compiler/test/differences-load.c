/* Reads differences.ini, whose keys doc/testing.md explains. */
#include "compiler/test/differences.h"

typedef struct Entry {
    const Target *target;
    GKeyFile *file;
    const char *path, *group;
} Entry;

#define ENTRY_NEEDS(entry, holds, format, ...)                                 \
    NEED(holds, "%s: %s: " format, (entry)->path, (entry)->group, ##__VA_ARGS__)

/* What these read lasts as long as the target. */
static char *get_text(const Entry *entry, const char *key)
{
    return arena_own(entry->target->arena,
                     g_key_file_get_value(entry->file, entry->group, key, NULL),
                     g_free);
}

static char **get_list(const Entry *entry, const char *key)
{
    return ARENA_OWN(
        entry->target->arena,
        g_key_file_get_string_list(entry->file, entry->group, key, NULL, NULL),
        g_strfreev);
}

static bool get_flag(const Entry *entry, const char *key)
{
    return g_key_file_get_boolean(entry->file, entry->group, key, NULL);
}

/* A misspelt condition would otherwise excuse more than was meant. */
static void check_keys(const Entry *entry)
{
    static const char *const known[] = {
        "below",     "controls", "cpus",     "faults",  "field",
        "forms",     "frontend", "ignore",   "keeps",   "reads_from",
        "reason",    "refused",  "sequence", "signal",  "syntax",
        "unaligned", "wraps",    "nan",      "results", NULL,
    };
    g_auto(GStrv) keys =
        g_key_file_get_keys(entry->file, entry->group, NULL, NULL);

    for (char **key = keys; *key; key++) {
        ENTRY_NEEDS(entry, g_strv_contains(known, *key), "%s is no key", *key);
    }
    ENTRY_NEEDS(entry, get_text(entry, "reason"), "it gives no reason");
}

static Bound read_bound(const Entry *entry, const char *key, uint64_t least)
{
    char **items = get_list(entry, key);
    Bound bound = { items ? items[0] : NULL, 0 };

    ENTRY_NEEDS(entry,
                !items || (g_strv_length(items) == 2 &&
                           parse_number(items[1], &bound.number) &&
                           bound.number >= least),
                "%s is not OPERAND;NUMBER", key);
    return bound;
}

static void read_controls(const Entry *entry, const char *key, GArray *controls)
{
    for (char **item = get_list(entry, key); item && *item; item++) {
        g_auto(GStrv) pair = g_strsplit_set(*item, "=>", 2);
        Control control = { target_find_region(entry->target, pair[0]), 0,
                            strchr(*item, '>') };

        ENTRY_NEEDS(entry,
                    control.region && region_is_control(control.region) &&
                        pair[1] && parse_number(pair[1], &control.value),
                    "'%s' is not CONTROL=NUMBER", *item);
        g_array_append_val(controls, control);
    }
}

static Difference *read_difference(const Entry *entry)
{
    Arena *arena = entry->target->arena;
    Difference *difference = ARENA_NEW(arena, Difference, 1);
    const char *kept = get_text(entry, "keeps");
    const char *syntax = get_text(entry, "syntax");
    const char *signal = get_text(entry, "signal");
    GError *error = NULL;

    check_keys(entry);
    *difference = (Difference){
        .name = arena_printf(arena, "%s", entry->group),
        .forms = get_list(entry, "forms"),
        .producers = get_list(entry, "reads_from"),
        .wrapping_operand = get_text(entry, "wraps"),
        .controls = ARENA_ARRAY(arena, Control),
        .results = ARENA_ARRAY(arena, Control),
        .ending = g_strcmp0(signal, "SIGBUS") == 0    ? ENDING_MISALIGNED
                  : g_strcmp0(signal, "SIGILL") == 0  ? ENDING_UNDEFINED
                  : g_strcmp0(signal, "SIGSEGV") == 0 ? ENDING_PAGE_FAULT
                                                      : ENDING_NORMAL,
        .kept = target_find_region(entry->target, kept),
        .is_for_refused = get_flag(entry, "refused"),
        .is_for_sequences = get_flag(entry, "sequence"),
        .ignored = get_list(entry, "ignore"),
        .excuses_faults = get_flag(entry, "faults"),
    };
    difference->field = read_bound(entry, "field", 0);
    difference->below = read_bound(entry, "below", 1);
    difference->unaligned = read_bound(entry, "unaligned", 1);
    difference->nan = read_bound(entry, "nan", 32);
    read_controls(entry, "controls", difference->controls);
    read_controls(entry, "results", difference->results);
    ENTRY_NEEDS(entry, !signal || difference->ending != ENDING_NORMAL,
                "signal is not SIGBUS, SIGILL or SIGSEGV");
    ENTRY_NEEDS(entry, !kept || difference->kept, "[state] has no %s", kept);
    difference->syntax =
        ARENA_OWN(arena, syntax ? g_regex_new(syntax, 0, 0, &error) : NULL,
                  g_regex_unref);
    NEED(!error, "%s: %s", entry->path, error->message);
    return difference;
}

static bool is_for_target(const Entry *entry)
{
    char **cpus = get_list(entry, "cpus");

    return g_strcmp0(get_text(entry, "frontend"),
                     entry->target->isa->frontend) == 0 &&
           (!cpus || matches_any(cpus, entry->target->cpu));
}

const Difference *differences_load(const Target *target)
{
    if (target->is_own_runner) {
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(target->path);
    g_autofree char *path =
        g_canonicalize_filename("../differences.ini", folder);
    g_autoptr(GKeyFile) file = g_key_file_new();
    const Difference *list = NULL, **end = &list;
    GError *error = NULL;

    NEED(g_key_file_load_from_file(file, path, 0, &error), "%s: %s", path,
         error->message);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);

    for (char **group = groups; *group; group++) {
        const Entry entry = { target, file, path, *group };

        if (is_for_target(&entry)) {
            Difference *difference = read_difference(&entry);

            *end = difference;
            end = &difference->next;
        }
    }
    return list;
}
