/* Texts and names. */
#include "tests/random/author.h"

const char *pick(Author *a, const char *words)
{
    g_auto(GStrv) items = g_strsplit(words, " ", -1);

    return g_string_chunk_insert(a->texts,
                                 items[below(a, g_strv_length(items))]);
}

const char *text(Author *a, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *made = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(a->texts, made);
}

void line(Author *a, const char *format, ...)
{
    va_list arguments;

    a->indent -= format[0] == '}';
    g_string_append_printf(a->body, "%*s", (int)a->indent * 4, "");
    va_start(arguments, format);
    g_string_append_vprintf(a->body, format, arguments);
    va_end(arguments);
    a->indent += g_str_has_suffix(format, "{");
    g_string_append_c(a->body, '\n');
}

const char *fresh_name(Author *a, const char *stem)
{
    return text(a, "%s%u_%u", stem, a->number, a->serial++);
}

void add_name(Author *a, Name name)
{
    if (a->name_count < MAX_NAMES) {
        a->names[a->name_count++] = name;
    }
}

const Name *choose_name(Author *a, NameKind kind, bool needs_place)
{
    bool takes_results = needs_place || one_in(a, 16);
    const Name *chosen = NULL;
    unsigned seen = 0;

    for (const Name *name = a->names; name < a->names + a->name_count; name++) {
        if (name->kind == kind && (name->is_place || !needs_place) &&
            (takes_results || !name->is_result) && one_in(a, ++seen)) {
            chosen = name;
        }
    }
    return chosen;
}
