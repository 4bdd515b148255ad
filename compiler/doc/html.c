/* The manual as static pages, which need no server and fetch nothing. */
#include "compiler/doc/document.h"

#include <jansson.h>

#define MOST_GROUPS_IN_CONTENTS 48

static void append_escaped(GString *out, const char *text)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);

    g_string_append(out, escaped);
}

static const char *address(const Document *d, const Anchor *anchor)
{
    return arena_printf(d->arena, "%s.html#%s", anchor->page, anchor->id);
}

static void append_spans(const Document *d, GString *out, const Span *span,
                         bool is_listing)
{
    for (; span; span = span->next) {
        const char *tag = span->kind == SPAN_COMMENT               ? "i"
                          : span->kind == SPAN_CODE && !is_listing ? "code"
                                                                   : NULL;

        if (span->link) {
            g_string_append_printf(out, "<a href=\"%s\">",
                                   address(d, span->link));
        }
        if (tag) {
            g_string_append_printf(out, "<%s>", tag);
        }
        append_escaped(out, span->text);
        if (tag) {
            g_string_append_printf(out, "</%s>", tag);
        }
        g_string_append(out, span->link ? "</a>" : "");
    }
}

static void append_table(const Document *d, GString *out, const Part *table)
{
    g_string_append_printf(out, "<div class=\"%s\" tabindex=\"0\"><table>\n",
                           table->kind == PART_BITS ? "bits" : "table");
    for (unsigned i = 0; i < table->cells->len; i++) {
        g_string_append(out, i % table->columns == 0 ? "<tr>" : "");
        g_string_append(out, i < table->columns ? "<th>" : "<td>");
        append_spans(d, out, table->cells->pdata[i], false);
        g_string_append(out, (i + 1) % table->columns == 0 ? "\n" : "");
    }
    g_string_append(out, "</table></div>\n");
}

static void append_part(const Document *d, GString *out, const Part *part)
{
    const char *tag = part->kind == PART_LISTING                       ? "pre"
                      : part->kind == PART_PARAGRAPH                   ? "p"
                      : part->kind == PART_HEADING && part->level == 1 ? "h2"
                                                                       : "h3";

    if (part->cells) {
        append_table(d, out, part);
    } else if (part->map) {
        g_string_append(out, "<figure>");
        picture_append_svg(part->map, out);
        g_string_append(out, "</figure>\n");
    } else {
        g_string_append_printf(out, "<%s", tag);
        if (part->anchor) {
            g_string_append_printf(out, " id=\"%s\"", part->anchor->id);
        }
        g_string_append_c(out, '>');
        append_spans(d, out, part->text.first, part->kind == PART_LISTING);
        g_string_append_printf(out, "</%s>\n", tag);
    }
}

static void append_links(const Document *d, GString *out, unsigned first,
                         unsigned end, unsigned current)
{
    for (unsigned i = first; i < end; i++) {
        const Page *page = d->pages->pdata[i];

        g_string_append_printf(out, "<a href=\"%s.html\"%s>",
                               page->anchor->page,
                               i == current ? " aria-current=\"page\"" : "");
        append_escaped(out, i == 0 ? "Overview" : page->title);
        g_string_append(out, "</a>\n");
    }
}

/* If there are very many groups, a page lists only those near it. */
static void append_contents(const Document *d, GString *out, unsigned current)
{
    const unsigned last = d->pages->len - 1;
    const unsigned shown = MIN(last - d->first_group, MOST_GROUPS_IN_CONTENTS);
    const unsigned first =
        MIN(MAX(current, d->first_group + shown / 2) - shown / 2, last - shown);

    g_string_append(out, "<nav id=\"contents\" aria-label=\"Contents\">\n");
    append_links(d, out, 0, d->first_group, current);
    append_links(d, out, first, first + shown, current);
    if (shown < last - d->first_group) {
        g_string_append(out, "<a href=\"index.html\">All groups</a>\n");
    }
    append_links(d, out, last, last + 1, current);
    g_string_append(out, "</nav>\n");
}

static char *page_text(const Document *d, unsigned number)
{
    const Page *page = d->pages->pdata[number];
    g_autofree char *head = g_markup_printf_escaped(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, "
        "initial-scale=1\">\n"
        "<title>%s - %s</title>\n<link rel=\"icon\" href=\"data:,\">\n"
        "<link rel=\"stylesheet\" href=\"manual.css\">\n"
        "<script src=\"entries.js\" defer></script>\n<script src=\"manual.js\" "
        "defer></script>\n"
        "<header><a href=\"index.html\">%s</a>\n"
        "<input id=\"search\" type=\"search\" placeholder=\"Search\" "
        "aria-label=\"Search\" autocomplete=\"off\" autocapitalize=\"off\">\n"
        "<div id=\"results\" aria-live=\"polite\" hidden></div></header>\n"
        "<main>\n<h1 id=\"%s\">%s</h1>\n",
        page->title, d->manual->isa->name, d->manual->isa->name,
        page->anchor->id, page->title);
    GString *out = g_string_new(head);

    FOR_LIST (const Part, part, page->parts) {
        append_part(d, out, part);
    }
    g_string_append(out, "</main>\n");
    append_contents(d, out, number);
    g_string_append(out, "<a id=\"to-contents\" "
                         "href=\"#contents\">Contents</a>\n</html>\n");
    return g_string_free(out, FALSE);
}

/* What the search looks through: a script, as a local page cannot fetch. */
static char *entries_text(const Document *d)
{
    json_t *entries = json_array();

    FOR_ARRAY (const Entry, entry, d->entries) {
        json_array_append_new(entries,
                              json_pack("[sss]", entry->name, entry->detail,
                                        address(d, entry->anchor)));
    }
    g_autofree char *text =
        json_dumps(entries, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(entries);
    return g_strdup_printf("const ENTRIES = %s;\n", text);
}

bool html_write(const Isa *isa, GHashTable *files)
{
    g_autoptr(Arena) arena = arena_new();
    const Document *d = document_new(arena, isa);

    g_hash_table_insert(files, g_strdup("manual.css"),
                        read_asset("manual.css"));
    g_hash_table_insert(files, g_strdup("manual.js"), read_asset("manual.js"));
    for (unsigned i = 0; i < d->pages->len; i++) {
        const Page *page = d->pages->pdata[i];

        g_hash_table_insert(files,
                            g_strconcat(page->anchor->page, ".html", NULL),
                            page_text(d, i));
    }
    g_hash_table_insert(files, g_strdup("entries.js"), entries_text(d));
    return true;
}
