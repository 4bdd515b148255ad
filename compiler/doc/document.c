/* Builds the parts of a page from prose, names and source text. */
#include "compiler/doc/document.h"

#include <string.h>

static void add_span(Document *d, Text *text, SpanKind kind, const char *start,
                     size_t length, const Anchor *link, bool keeps_lines)
{
    g_autoptr(GString) clean = g_string_new(NULL);

    for (const char *p = start; p < start + length; p = g_utf8_next_char(p)) {
        gunichar letter = g_utf8_get_char(p);
        bool is_blank = g_unichar_iscntrl(letter) || g_unichar_isspace(letter);

        if (keeps_lines && (letter == '\n' || letter == '\t')) {
            g_string_append(clean, letter == '\n' ? "\n" : "    ");
        } else {
            g_string_append_unichar(clean, is_blank ? ' ' : letter);
        }
    }
    if (clean->len == 0) {
        return;
    }
    Span *span =
        ARENA_MAKE(d->arena, Span, kind,
                   arena_strndup(d->arena, clean->str, clean->len), link, NULL);
    *(text->last ? &text->last->next : &text->first) = span;
    text->last = span;
}

void text_add(Document *d, Text *text, SpanKind kind, const char *string,
              const Anchor *link)
{
    add_span(d, text, kind, string, strlen(string), link, false);
}

Text text_of(Document *d, SpanKind kind, const char *string, const Anchor *link)
{
    Text text = { NULL, NULL };

    text_add(d, &text, kind, string, link);
    return text;
}

void text_add_name(Document *d, Text *text, const char *name)
{
    text_add(d, text, SPAN_CODE, name, g_hash_table_lookup(d->anchors, name));
}

Part *add_part(Document *d, PartKind kind, Text text)
{
    Part *part = ARENA_MAKE(d->arena, Part, .kind = kind, .text = text);

    g_ptr_array_add(d->page->parts, part);
    return part;
}

void add_heading(Document *d, unsigned level, const char *title,
                 const Anchor *anchor)
{
    Part *part = add_part(d, PART_HEADING, text_of(d, SPAN_PLAIN, title, NULL));

    part->level = level;
    part->anchor = anchor;
}

static Text inline_prose(Document *d, const char *start, size_t length)
{
    const char *end = start + length;
    Text text = { NULL, NULL };

    while (start < end) {
        const char *opening = memchr(start, '`', (size_t)(end - start));
        const char *closing =
            opening ? memchr(opening + 1, '`', (size_t)(end - opening - 1))
                    : NULL;

        add_span(d, &text, SPAN_PLAIN, start,
                 (size_t)((closing ? opening : end) - start), NULL, false);
        if (!closing) {
            break;
        }
        add_span(d, &text, SPAN_CODE, opening + 1,
                 (size_t)(closing - opening - 1), NULL, false);
        start = closing + 1;
    }
    return text;
}

void add_prose(Document *d, const char *prose)
{
    g_auto(GStrv) paragraphs = g_strsplit(prose ? prose : "", "\n\n", 0);

    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        if (*g_strstrip(*paragraph)) {
            add_part(d, PART_PARAGRAPH,
                     inline_prose(d, *paragraph, strlen(*paragraph)));
        }
    }
}

Text first_sentence(Document *d, const char *prose)
{
    size_t length = 0;

    while (prose && prose[length] &&
           !(length > 0 && prose[length - 1] == '.' &&
             g_ascii_isspace(prose[length]))) {
        length++;
    }
    return inline_prose(d, prose ? prose : "", length);
}

/* Where a listing has got to. */
typedef struct Cursor {
    const char *next, *pending;
    unsigned line, column;
    bool is_in_string;
} Cursor;

static void advance(Cursor *cursor, const char *to)
{
    for (; cursor->next < to; cursor->next = g_utf8_next_char(cursor->next)) {
        bool ends_line = *cursor->next == '\n';

        cursor->line += ends_line;
        cursor->column = ends_line ? 1 : cursor->column + 1;
        cursor->is_in_string =
            !ends_line && cursor->is_in_string != (*cursor->next == '"');
    }
}

/* Adds the pending plain code, then the link or comment at the cursor. */
static void add_marked(Document *d, Text *text, Cursor *cursor, SpanKind kind,
                       size_t length, const Anchor *link)
{
    add_span(d, text, SPAN_CODE, cursor->pending,
             (size_t)(cursor->next - cursor->pending), NULL, true);
    add_span(d, text, kind, cursor->next, length, link, true);
    advance(cursor, cursor->next + length);
    cursor->pending = cursor->next;
}

/* Goes on from the last listing, so that a file is not read again for each. */
static Cursor cursor_at(Document *d, const Ast *node)
{
    const Source *source = node->at.source;
    Cursor *cursor = g_hash_table_lookup(d->cursors, source);

    if (!cursor || cursor->next > node->start) {
        cursor = ARENA_MAKE(d->arena, Cursor, .next = source->text, .line = 1,
                            .column = 1);
        g_hash_table_insert(d->cursors, (void *)source, cursor);
    }
    advance(cursor, node->start);
    cursor->pending = node->start;
    return *cursor;
}

void add_declaration(Document *d, const Ast *node)
{
    const GPtrArray *mentions = find_mentions(d->manual, node);
    Cursor cursor = cursor_at(d, node);
    Text text = { NULL, NULL };
    unsigned done = 0;

    while (cursor.next < node->end) {
        const Ast *mention =
            done < mentions->len ? mentions->pdata[done] : NULL;
        size_t left = (size_t)(node->end - cursor.next);

        if (mention && (mention->at.line < cursor.line ||
                        (mention->at.line == cursor.line &&
                         mention->at.column < cursor.column))) {
            done++;
        } else if (mention && mention->at.line == cursor.line &&
                   mention->at.column == cursor.column) {
            add_marked(d, &text, &cursor, SPAN_CODE,
                       strlen(mention->name->text),
                       g_hash_table_lookup(d->anchors, mention->meant));
        } else if (!cursor.is_in_string &&
                   g_str_has_prefix(cursor.next, "//")) {
            size_t length = strcspn(cursor.next, "\n");

            add_marked(d, &text, &cursor, SPAN_COMMENT, MIN(length, left),
                       NULL);
        } else {
            advance(&cursor, g_utf8_next_char(cursor.next));
        }
    }
    add_marked(d, &text, &cursor, SPAN_CODE, 0, NULL);
    add_part(d, PART_LISTING, text);
}

void add_listing(Document *d, const char *lines)
{
    Text text = { NULL, NULL };

    add_span(d, &text, SPAN_CODE, lines,
             strlen(lines) - g_str_has_suffix(lines, "\n"), NULL, true);
    add_part(d, PART_LISTING, text);
}

Part *add_table(Document *d, PartKind kind, const char *const *headings)
{
    Part *table = add_part(d, kind, (Text){ NULL, NULL });

    table->cells = arena_list(d->arena);
    for (; headings[table->columns]; table->columns++) {
        add_text_cell(d, table, SPAN_PLAIN, headings[table->columns]);
    }
    return table;
}

void add_cell(Part *table, Text text)
{
    g_ptr_array_add(table->cells, text.first);
}

void add_text_cell(Document *d, Part *table, SpanKind kind, const char *string)
{
    add_cell(table, text_of(d, kind, string, NULL));
}
