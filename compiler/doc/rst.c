/* The manual as reStructuredText, for Sphinx. */
#include "compiler/doc/document.h"

#include <string.h>

typedef struct Writer {
    const Document *document;
    const Page *page;
    GHashTable *files;
    GString *out;
    unsigned picture_count;
} Writer;

static void append_escaped(GString *out, const char *text, const char *special)
{
    for (const char *p = text; *p; p++) {
        bool is_doubled =
            strchr(":-.", *p) && (p[1] == *p || (p > text && p[-1] == *p));

        if (strchr(special, *p) || is_doubled) {
            g_string_append_c(out, '\\');
        }
        g_string_append_c(out, *p);
        g_string_append(out, *p == '\n' && p[1] != '\n' ? "   " : "");
    }
}

/* It has the ISA's name, so that one project can hold several manuals. */
static const char *label(const Writer *w, const Anchor *anchor)
{
    return arena_printf(w->document->arena, "isa-%s-%s-",
                        w->document->manual->isa->name, anchor->id);
}

/* An escaped space is nothing, but lets markup begin or end inside a word. */
static void append_span(const Writer *w, const Span *span, bool is_listing)
{
    g_autofree char *core = g_strstrip(g_strdup(span->text));
    GString *out = w->out;

    if (!*core || (!span->link && (span->kind != SPAN_CODE || is_listing))) {
        append_escaped(out, span->text, "\\*`_|");
        return;
    }
    g_string_append(out, g_ascii_isspace(out->str[out->len - 1]) ? "" : "\\ ");
    g_string_append(out, span->link ? ":ref:`" : ":literal:`");
    append_escaped(out, core, span->link ? "\\`<" : "\\`'\"");
    if (span->link) {
        g_string_append_printf(out, " <%s>", label(w, span->link));
    }
    g_string_append(
        out, span->next && !g_ascii_isspace(*span->next->text) ? "`\\ " : "`");
}

/* Unless it starts with a word of letters, a line could be read as markup. */
static void append_line(const Writer *w, const Span *span)
{
    const char *text = span ? span->text : "";
    size_t letters = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z);

    if (span && span->kind == SPAN_PLAIN && !span->link &&
        (letters == 0 || text[letters] == '.' || text[letters] == ')')) {
        g_string_append(w->out, "\\ ");
    }
    for (; span; span = span->next) {
        append_span(w, span, false);
    }
    g_string_append_c(w->out, '\n');
}

static void append_title(const Writer *w, const Span *title,
                         const Anchor *anchor, unsigned level)
{
    if (anchor) {
        g_string_append_printf(w->out, ".. _%s:\n\n", label(w, anchor));
    }
    size_t start = w->out->len;
    append_line(w, title);

    g_autofree char *rule =
        g_strnfill(MAX(w->out->len - start - 1, 4), "=-~"[level]);
    g_string_append_printf(w->out, "%s\n", rule);
}

static void append_table(const Writer *w, const Part *table)
{
    g_string_append(w->out, ".. list-table::\n   :header-rows: 1\n\n");
    for (unsigned i = 0; i < table->cells->len; i++) {
        g_string_append(w->out,
                        i % table->columns == 0 ? "   * - " : "     - ");
        append_line(w, table->cells->pdata[i]);
    }
}

static void append_picture(Writer *w, const LaneMap *map)
{
    char *name =
        g_strdup_printf("%s-%u.svg", w->page->anchor->page, ++w->picture_count);
    GString *svg = g_string_new(NULL);

    picture_append_svg(map, svg);
    g_string_append_printf(
        w->out, ".. image:: %s\n   :alt: Which lane goes where\n", name);
    g_hash_table_insert(w->files, name, g_string_free(svg, FALSE));
}

static void append_part(Writer *w, const Part *part)
{
    g_string_append_c(w->out, '\n');
    switch (part->kind) {
    case PART_HEADING:
        append_title(w, part->text.first, part->anchor, part->level);
        break;
    case PART_LABEL:
        g_string_append(w->out, ".. rubric:: ");
        append_line(w, part->text.first);
        break;
    case PART_PARAGRAPH:
        append_line(w, part->text.first);
        break;
    case PART_LISTING:
        g_string_append(w->out, ".. parsed-literal::\n\n   \\ ");
        for (const Span *span = part->text.first; span; span = span->next) {
            append_span(w, span, true);
        }
        g_string_append_c(w->out, '\n');
        break;
    case PART_TABLE:
    case PART_BITS:
        append_table(w, part);
        break;
    case PART_PICTURE:
        append_picture(w, part->map);
        break;
    }
}

static void append_contents(const Writer *w)
{
    const GPtrArray *pages = w->document->pages;

    g_string_append(w->out, "\n.. toctree::\n   :maxdepth: 1\n\n");
    for (unsigned i = 1; i < pages->len; i++) {
        g_string_append_printf(w->out, "   %s\n",
                               ((const Page *)pages->pdata[i])->anchor->page);
    }
}

bool rst_write(const Isa *isa, GHashTable *files)
{
    g_autoptr(Arena) arena = arena_new();
    const Document *d = document_new(arena, isa);

    for (unsigned i = 0; i < d->pages->len; i++) {
        const Page *page = d->pages->pdata[i];
        Writer w = { d, page, files,
                     g_string_new(".. Generated by tinsel. Do not edit.\n\n"),
                     0 };

        append_title(&w, &(Span){ .text = page->title }, page->anchor, 0);
        if (i == 0) {
            append_contents(&w);
        }
        for (unsigned j = 0; j < page->parts->len; j++) {
            append_part(&w, page->parts->pdata[j]);
        }
        g_hash_table_insert(files,
                            g_strconcat(page->anchor->page, ".rst", NULL),
                            g_string_free(w.out, FALSE));
    }
    return true;
}
