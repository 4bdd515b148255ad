/* The manual as one LaTeX file. lib/doc/preamble.tex defines its macros. */
#include "compiler/doc/document.h"

enum {
    /* In characters of a table's font. */
    LINE_LENGTH = 112,
    COLUMN_GAP = 2,
    NARROWEST_WRAPPED = 12,
};

static const char *const spellings[128] = {
    ['\\'] = "\\textbackslash{}",
    ['{'] = "\\{",
    ['}'] = "\\}",
    ['$'] = "\\$",
    ['&'] = "\\&",
    ['#'] = "\\#",
    ['%'] = "\\%",
    ['_'] = "\\_",
    ['^'] = "\\textasciicircum{}",
    ['~'] = "\\textasciitilde{}",
    ['"'] = "\\textquotedbl{}",
    ['\''] = "\\textquotesingle{}",
    ['`'] = "\\textasciigrave{}",
    ['['] = "{[}",
    ['*'] = "{*}",
    /* These would join in ligatures. */
    ['-'] = "-{}",
    ['<'] = "<{}",
    ['>'] = ">{}",
    [','] = ",\\allowbreak{}",
};

static void append_escaped(GString *out, const char *text, bool is_listing)
{
    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        gunichar letter = g_utf8_get_char(p);

        if (letter >= G_N_ELEMENTS(spellings)) {
            g_string_append_printf(out, "\\unicode{%04X}{%.*s}", letter,
                                   (int)(g_utf8_next_char(p) - p), p);
        } else if (spellings[letter]) {
            g_string_append(out, spellings[letter]);
        } else if (is_listing && (letter == ' ' || letter == '\n')) {
            g_string_append(out, letter == ' ' ? "\\ " : "\\nextline%\n");
        } else {
            g_string_append_c(out, *p);
        }
    }
}

static void append_spans(GString *out, const Span *span, bool is_listing)
{
    for (; span; span = span->next) {
        const char *font = span->kind == SPAN_COMMENT ? "\\textit{"
                           : span->kind == SPAN_CODE && !is_listing
                               ? "\\texttt{"
                               : NULL;

        if (span->link) {
            g_string_append_printf(out, "\\hyperref[%s]{", span->link->id);
        }
        g_string_append(out, font ? font : "");
        append_escaped(out, span->text, is_listing);
        g_string_append(out, font ? "}" : "");
        g_string_append(out, span->link ? "}" : "");
    }
}

/* Shares the line out by what the columns hold, narrowing the widest. */
static void append_columns(GString *out, const Part *table)
{
    g_autofree unsigned *widths = g_new0(unsigned, table->columns);
    unsigned cap = LINE_LENGTH;
    unsigned total = 0;

    for (unsigned i = 0; i < table->cells->len; i++) {
        unsigned width = 0;

        for (const Span *span = table->cells->pdata[i]; span;
             span = span->next) {
            width += (unsigned)g_utf8_strlen(span->text, -1);
        }
        widths[i % table->columns] = MAX(widths[i % table->columns], width + 1);
    }
    do {
        cap--;
        total = 0;
        for (unsigned i = 0; i < table->columns; i++) {
            total += MIN(widths[i], cap) + COLUMN_GAP;
        }
    } while (total > LINE_LENGTH && cap > NARROWEST_WRAPPED);
    for (unsigned i = 0; i < table->columns; i++) {
        g_string_append_printf(out, "L{%.3f}",
                               (double)MIN(widths[i], cap) /
                                   MAX(total, LINE_LENGTH));
    }
}

static void append_table(GString *out, const Part *table)
{
    bool is_bits = table->kind == PART_BITS;

    g_assert(table->columns > 0);
    if (is_bits) {
        g_string_append_printf(out, "\\bitdiagram{%u}{%%\n", table->columns);
    } else {
        g_string_append(out, "\\begin{rows}{");
        append_columns(out, table);
        g_string_append(out, "}\n");
    }
    for (unsigned i = 0; i < table->cells->len; i++) {
        bool is_heading = i < table->columns;

        g_string_append(out, !is_heading ? ""
                             : is_bits   ? "\\bitnumbers{"
                                         : "\\textbf{");
        append_spans(out, table->cells->pdata[i], false);
        g_string_append(out, is_heading ? "}" : "");
        g_string_append(out, (i + 1) % table->columns != 0 ? " & "
                             : is_bits                     ? " \\\\ \\hline\n"
                             : is_heading ? " \\\\ \\hline \\endhead\n"
                                          : " \\\\\n");
    }
    g_string_append(out, is_bits ? "}\n" : "\\end{rows}\n");
}

static void draw_in_latex(GString *out, const Shape *s)
{
    double y1 = PICTURE_HEIGHT - s->y1;
    double y2 = PICTURE_HEIGHT - s->y2;

    if (s->kind == SHAPE_LINE) {
        g_string_append_printf(out, "\\laneline{%s}(%.1f,%.0f)(%.1f,%.0f)",
                               s->colour, s->x1, y1, s->x2, y2);
    } else if (s->kind == SHAPE_BOX) {
        g_string_append_printf(out, "\\lanebox{%s}(%.1f,%.0f)(%.1f,%.0f)",
                               s->colour, s->x1, y2, s->x2, y1);
    }
    if (s->text) {
        g_string_append_printf(out, "\\lanetext(%.1f,%.0f){",
                               (s->x1 + s->x2) / 2, (y1 + y2) / 2);
        append_escaped(out, s->text, false);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "%\n");
}

static void append_command(GString *out, const char *command, const Span *text,
                           const Anchor *anchor)
{
    g_string_append_printf(out, "\\%s{", command);
    append_spans(out, text, false);
    g_string_append_c(out, '}');
    if (anchor) {
        g_string_append_printf(out, "\\label{%s}", anchor->id);
    }
    g_string_append_c(out, '\n');
}

static void append_part(GString *out, const Part *part)
{
    g_string_append_c(out, '\n');
    if (part->cells) {
        append_table(out, part);
    } else if (part->map) {
        g_string_append_printf(out, "\\begin{lanes}{%d}{%d}\n", PICTURE_WIDTH,
                               PICTURE_HEIGHT);
        picture_draw(part->map, draw_in_latex, out);
        g_string_append(out, "\\end{lanes}\n");
    } else if (part->kind == PART_HEADING) {
        append_command(out, part->level == 1 ? "section" : "subsection",
                       part->text.first, part->anchor);
    } else if (part->kind == PART_LABEL) {
        append_command(out, "subsubsection*", part->text.first, NULL);
    } else {
        bool is_listing = part->kind == PART_LISTING;

        g_string_append(out, is_listing ? "\\begin{source}%\n" : "");
        append_spans(out, part->text.first, is_listing);
        g_string_append(out, is_listing ? "%\n\\end{source}\n" : "\n");
    }
}

bool latex_write(const Isa *isa, GHashTable *files)
{
    g_autofree char *preamble = read_asset("preamble.tex");
    g_autoptr(Arena) arena = arena_new();
    const Document *d = document_new(arena, isa);
    GString *out = g_string_new(preamble);

    for (unsigned i = 0; i < d->pages->len; i++) {
        const Page *page = d->pages->pdata[i];

        g_string_append_c(out, '\n');
        if (i == 0) {
            append_command(out, "title", &(Span){ .text = page->title }, NULL);
            g_string_append(out, "\\begin{document}\n\\opening\n");
        }
        append_command(out, "chapter",
                       &(Span){ .text = i == 0 ? "Overview" : page->title },
                       page->anchor);
        for (unsigned j = 0; j < page->parts->len; j++) {
            append_part(out, page->parts->pdata[j]);
        }
    }
    g_string_append(out, "\n\\end{document}\n");
    g_hash_table_insert(files, g_strconcat(isa->name, ".tex", NULL),
                        g_string_free(out, FALSE));
    return true;
}
