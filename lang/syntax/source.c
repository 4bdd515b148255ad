#include "lang/syntax/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    SHOWN_COLUMNS = 160,
    LONGEST_SUGGESTION = 64,
};

const char *source_path(const Source *source)
{
    return source->path;
}

/* Drops a byte order mark, and turns each kind of line end into a line feed. */
static void set_text(Arena *arena, Source *source, const char *raw, size_t size)
{
    static const char bom[] = "\xef\xbb\xbf";
    char *text = arena_alloc(arena, size + 1);

    for (size_t i = g_str_has_prefix(raw, bom) ? strlen(bom) : 0; i < size;
         i++) {
        if (raw[i] != '\r') {
            text[source->length++] = raw[i];
        } else if (raw[i + 1] != '\n') {
            text[source->length++] = '\n';
        }
    }
    source->text = text;
}

Source *source_read_up_to(Arena *arena, const char *path, unsigned mebibytes,
                          const char **problem)
{
    const size_t most = (size_t)mebibytes << 20;
    FILE *file = fopen(path, "rb");

    if (!file) {
        *problem = g_strerror(errno);
        return NULL;
    }
    g_autofree char *raw = g_malloc(most + 2);
    size_t size = fread(raw, 1, most + 1, file);
    *problem = ferror(file) ? g_strerror(errno)
               : size > most
                   ? arena_printf(arena, "It is larger than %u MiB", mebibytes)
                   : NULL;
    fclose(file);
    if (*problem) {
        return NULL;
    }
    raw[size] = '\0';

    Source *source = ARENA_NEW(arena, Source, 1);
    source->path = arena_printf(arena, "%s", path);
    set_text(arena, source, raw, size);
    return source;
}

bool source_validate(const Source *source)
{
    Location at = { source, 1, 1 };
    const char *end = NULL;

    if (g_utf8_validate_len(source->text, source->length, &end)) {
        return true;
    }
    for (const char *p = source->text; p < end; p = g_utf8_next_char(p)) {
        at.line += *p == '\n';
        at.column = *p == '\n' ? 1 : at.column + 1;
    }
    report_error(at,
                 "the byte 0x%02x is not UTF-8 text; save the file as UTF-8",
                 (unsigned char)*end);
    return false;
}

static const char *colour(const char *code)
{
    return g_log_writer_supports_color(fileno(stderr)) && !g_getenv("NO_COLOR")
               ? code
               : "";
}

const char *source_line(Location at)
{
    const char *start = at.source->text;

    for (unsigned line = 1; line < at.line; line++) {
        start = strchr(start, '\n') + 1;
    }
    return start;
}

/* The line, or some of a long one, with a caret under the column. */
static void append_excerpt(GString *out, Location at)
{
    const char *start = source_line(at);
    g_autofree char *line =
        g_utf8_make_valid(start, (gssize)strcspn(start, "\n"));
    g_autoptr(GString) indent = g_string_new(NULL);
    unsigned first =
        at.column > SHOWN_COLUMNS ? at.column - SHOWN_COLUMNS / 2 : 1;
    unsigned column = 1;

    for (const char *p = line; *p && column < first + SHOWN_COLUMNS;
         p = g_utf8_next_char(p), column++) {
        gunichar letter = g_utf8_get_char(p);
        bool is_tab = letter == '\t';

        if (column < first) {
            continue;
        }
        g_string_append_unichar(
            out, g_unichar_iscntrl(letter) && !is_tab ? '?' : letter);
        if (column < at.column) {
            g_string_append_c(indent, is_tab ? '\t' : ' ');
        }
    }
    g_string_append_printf(out, "\n%s%s^%s\n", indent->str,
                           colour("\033[1;32m"), colour("\033[0m"));
}

void report_at(Location at, bool is_error, const char *format, ...)
{
    va_list arguments;
    g_autoptr(GString) out = g_string_new(colour("\033[1m"));

    g_string_append_printf(out, "%s:%u:%u: %s%s:%s ", at.source->path, at.line,
                           at.column,
                           colour(is_error ? "\033[31m" : "\033[36m"),
                           is_error ? "error" : "note", colour("\033[0m"));
    va_start(arguments, format);
    g_string_append_vprintf(out, format, arguments);
    va_end(arguments);
    g_string_append_c(out, '\n');
    if (is_error) {
        append_excerpt(out, at);
    }
    fputs(out->str, stderr);
}

/* An edit costs 2, as does swapping neighbours. A change of case costs 1. */
static unsigned edit_distance(const char *a, size_t m, const char *b, size_t n)
{
    unsigned cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];

    for (size_t i = 0; i <= m; i++) {
        for (size_t j = 0; j <= n; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = 2 * (unsigned)(i + j);
                continue;
            }
            unsigned change =
                (a[i - 1] != b[j - 1]) +
                (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            unsigned best = MIN(cost[i - 1][j], cost[i][j - 1]) + 2;

            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] &&
                a[i - 2] == b[j - 1]) {
                best = MIN(best, cost[i - 2][j - 2] + 2);
            }
            cost[i][j] = MIN(best, cost[i - 1][j - 1] + change);
        }
    }
    return cost[m][n];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t wanted = strlen(suggestion->wanted);
    size_t length = strlen(candidate);

    if (MAX(wanted, length) > LONGEST_SUGGESTION) {
        return;
    }
    unsigned distance =
        edit_distance(suggestion->wanted, wanted, candidate, length);
    bool is_close = distance <= MAX(MIN(wanted, 2), wanted * 2 / 3) ||
                    g_ascii_strcasecmp(suggestion->wanted, candidate) == 0;

    if (is_close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(const Suggestion *suggestion, Arena *arena)
{
    return suggestion->best
               ? arena_printf(arena, "; did you mean '%s'?", suggestion->best)
               : "";
}
