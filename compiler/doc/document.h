/* A manual laid out as pages of blocks. A format only has to spell these. */
#pragma once

#include "compiler/doc/manual.h"

/* Both are letters, digits, `_` and `-`. Ids differ by more than case. */
typedef struct Anchor {
    const char *page, *id;
} Anchor;

typedef enum SpanKind {
    SPAN_PLAIN,
    SPAN_CODE,
    SPAN_COMMENT,
} SpanKind;

/* Its text has no control character, but for line feeds in a listing. */
typedef struct Span {
    SpanKind kind;
    const char *text;
    const Anchor *link; /* or NULL */
    struct Span *next;
} Span;

typedef struct Text {
    Span *first, *last;
} Text;

typedef enum PartKind {
    PART_HEADING,   /* text, anchor or NULL, and level: 1 is below the title */
    PART_LABEL,     /* text: a heading too small for the contents */
    PART_PARAGRAPH, /* text */
    PART_LISTING,   /* text */
    PART_TABLE,     /* cells by rows, the first of headings */
    PART_BITS,      /* a table of bit numbers over fields */
    PART_PICTURE,   /* map */
} PartKind;

/* A block of a page. Its kind says which members it uses. */
typedef struct Part {
    PartKind kind;
    unsigned level, columns;
    Text text;
    const Anchor *anchor;
    GPtrArray *cells; /* of Span, the first of each cell or NULL */
    const LaneMap *map;
} Part;

/* One file of the manual, or in LaTeX one chapter. */
typedef struct Page {
    const Anchor *anchor;
    const char *title;
    GPtrArray *parts;
} Page;

/* Something to search for. */
typedef struct Entry {
    const char *name, *detail;
    const Anchor *anchor;
} Entry;

typedef struct Document {
    Manual *manual;
    Arena *arena;
    GPtrArray *pages;     /* the index first */
    unsigned first_group; /* the index of a page; the last follows the groups */
    GArray *entries;
    GHashTable *anchors; /* by declaration, and by its name */
    GHashTable *ids; /* from an id in lower case to how often it was wanted */
    GHashTable *cursors;   /* by source: where its last listing began */
    GHashTable *case_rows; /* by case: each way that it is written */
    Page *page;            /* being written */
} Document;

/* pages.c */

Document *document_new(Arena *arena, const Isa *isa);

/* family.c */

void add_family(Document *d, const InsnFamily *family);

/* cases.c */

/* For a family that has decoders, in place of its diagrams. */
void add_outlines(Document *d, const InsnFamily *family);
GHashTable *find_case_rows(Document *d);
/* The syntax and bits of each case that some instruction has. */
void add_cases(Document *d, const Ast *decoder);

/* document.c: these add to the page being written. */

void text_add(Document *d, Text *text, SpanKind kind, const char *string,
              const Anchor *link);
Text text_of(Document *d, SpanKind kind, const char *string,
             const Anchor *link);
/* A declaration's name, linked to it. */
void text_add_name(Document *d, Text *text, const char *name);
Part *add_part(Document *d, PartKind kind, Text text);
void add_heading(Document *d, unsigned level, const char *title,
                 const Anchor *anchor);
/* Paragraphs, with `code` between backquotes. `prose` may be NULL. */
void add_prose(Document *d, const char *prose);
Text first_sentence(Document *d, const char *prose);
/* Its source, with the names that it uses linked. */
void add_declaration(Document *d, const Ast *node);
void add_listing(Document *d, const char *lines);
/* `headings` ends in NULL. */
Part *add_table(Document *d, PartKind kind, const char *const *headings);
#define ADD_TABLE(d, ...)                                                      \
    add_table(d, PART_TABLE, (const char *[]){ __VA_ARGS__, NULL })
void add_cell(Part *table, Text text);
/* A cell of one span, with no link. */
void add_text_cell(Document *d, Part *table, SpanKind kind, const char *string);

/* picture.c */

enum {
    PICTURE_WIDTH = 720,
    PICTURE_HEIGHT = 170,
};

typedef enum ShapeKind {
    SHAPE_LINE,  /* from one corner to the other */
    SHAPE_BOX,   /* with `text` in its middle, if there is room */
    SHAPE_LABEL, /* `text`, likewise but with no box */
} ShapeKind;

/* y grows downwards. */
typedef struct Shape {
    ShapeKind kind;
    double x1, y1, x2, y2;
    const char *colour; /* as RRGGBB */
    const char *text;
} Shape;

/* Spells one shape in some format. */
typedef void Pen(GString *out, const Shape *shape);

void picture_draw(const LaneMap *map, Pen *pen, GString *out);
void picture_append_svg(const LaneMap *map, GString *out);
