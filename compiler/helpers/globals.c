/* Turns the map's [globals] into C that creates TCG globals for CPU fields. */
#include "compiler/helpers/helpers.h"

#define GROUP "globals"
#define NAME "[A-Za-z_]\\w*"
#define MEMBERS "(?:\\." NAME "|\\[\\d+\\])*"
/* FIELD, or HEAD[FIRST..]TAIL with an optional array of names. */
#define ENTRY                                                                  \
    "^(" NAME MEMBERS ")(?:(\\[)(?:([1-9]\\d{0,3}|0)\\.\\.)?\\](" MEMBERS      \
    ")(?: +(" NAME "))?)? *\\z"

/* The groups of that expression. */
enum {
    HEAD = 1,
    BRACKET,
    FIRST,
    TAIL,
    NAMES,
    PART_COUNT,
};

static void write_global(GString *text, const char *variable,
                         const GMatchInfo *match)
{
    g_auto(GStrv) found = g_match_info_fetch_all(match);
    const char *parts[PART_COUNT];

    for (unsigned i = 0; i < PART_COUNT; i++) {
        parts[i] = i < g_strv_length(found) ? found[i] : "";
    }
    if (!*parts[BRACKET]) {
        g_string_append_printf(text, "    TINSEL_GLOBAL(%s, %s, \"%s\");\n",
                               variable, parts[HEAD], parts[HEAD]);
        return;
    }
    g_string_append_printf(
        text,
        "    QEMU_BUILD_BUG_ON(sizeof(%s) / sizeof(*%s) >\n"
        "                      TINSEL_FIELD_LENGTH(%s));\n"
        "    for (unsigned i = %s; i < ARRAY_SIZE(%s); i++) {\n"
        "        TINSEL_GLOBAL(%s[i], %s[i]%s, ",
        variable, variable, parts[HEAD], *parts[FIRST] ? parts[FIRST] : "0",
        variable, variable, parts[HEAD], parts[TAIL]);
    if (*parts[NAMES]) {
        g_string_append_printf(text, "%s[i]);\n    }\n", parts[NAMES]);
    } else {
        g_string_append_printf(
            text, "g_strdup_printf(\"%s_%%u\", i));\n    }\n", variable);
    }
}

void globals_read(Translation *t)
{
    g_auto(GStrv) keys = g_key_file_get_keys(t->map, GROUP, NULL, NULL);
    g_autoptr(GRegex) entry = g_regex_new(ENTRY, G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    for (char **key = keys; key && *key; key++) {
        g_autofree char *value =
            g_key_file_get_value(t->map, GROUP, *key, NULL);
        g_autoptr(GMatchInfo) match = NULL;

        NEED_IN_MAP(
            t, is_identifier(*key) && g_regex_match(entry, value, 0, &match),
            "[" GROUP "] %s must tie a C variable to a field, as "
            "in cpu_pc=pc or cpu_r=r[] names",
            *key);
        write_global(text, *key, match);
    }
    t->globals = arena_printf(t->arena, "%s", text->str);
}
