/* Laying out generated C. */
#include "compiler/emit/emitter.h"

#include <inttypes.h>
#include <string.h>

#define COLUMNS 80

void append_number(GString *text, uint64_t number)
{
    if (number + 1024 < 2048) {
        g_string_append_printf(text, "%" PRId64, (int64_t)number);
    } else {
        g_string_append_printf(text, "0x%" PRIx64, number);
    }
}

void append_line(GString *text, const char *line)
{
    const int indent = (int)strspn(line, " ") + 4;
    int room = COLUMNS;

    while ((int)strlen(line) > room) {
        const char *comma = g_strrstr_len(line, room + 1, ", ");

        if (!comma) {
            break;
        }
        g_string_append_printf(text, "%.*s,\n%*s", (int)(comma - line), line,
                               indent, "");
        line = comma + 2;
        room = COLUMNS - indent;
    }
    g_string_append_printf(text, "%s\n", line);
}

void append_tables(GString *text, const Emitter *emitter, GHashTable *written)
{
    FOR_EACH (const Table, table, emitter->tables, emitter->table_count) {
        if (!g_hash_table_add(written, (gpointer)table->name)) {
            continue;
        }
        if (table->is_code) {
            g_string_append_printf(text, "%s\n", table->definition);
        } else {
            append_line(text, table->definition);
        }
    }
}

void append_body(GString *text, const Emitter *emitter,
                 const char *const *names)
{
    g_autoptr(GString) line = g_string_new(NULL);
    unsigned hole = 0;

    for (const char *at = emitter->text; *at; at++) {
        if (*at == '\n') {
            append_line(text, line->str);
            g_string_truncate(line, 0);
        } else if (*at != HOLE) {
            g_string_append_c(line, *at);
        } else {
            g_string_append(line, names && names[hole] ? names[hole]
                                                       : emitter->holes[hole]);
            hole++;
        }
    }
}
