/* Writes random instructions that are well typed by construction. */
#ifndef TINSEL_TESTS_RANDOM_AUTHOR_H
#define TINSEL_TESTS_RANDOM_AUTHOR_H

#include <glib.h>
#include <stdbool.h>

#define MAX_NAMES 48
#define DECODER_BITS 4

/* An integer expression, and a bound on the bits of its value. */
typedef struct Phrase {
    const char *text;
    unsigned bits;
} Phrase;

typedef enum NameKind {
    NAME_INTEGER,
    NAME_VECTOR,
    NAME_MASK,
} NameKind;

/* An operand or a local. */
typedef struct Name {
    const char *text;
    NameKind kind;
    unsigned bits;
    bool is_place;  /* it can be assigned */
    bool is_result; /* it starts as zero, so reading it is seldom of use */
    bool has_lanes; /* an integer of a type that bytes divide */
} Name;

/* The language lets an instruction fault, or do what a fault cannot undo. */
typedef enum Licence {
    LICENCE_NONE,
    LICENCE_FAULT,
    LICENCE_FLOAT,
    LICENCE_FILE,
} Licence;

typedef struct Author {
    GRand *rand;
    GStringChunk *texts;
    GString *declarations, *body;
    unsigned number;      /* of the description, which its names end in */
    unsigned serial;      /* for locals */
    unsigned vector_bits; /* of most vectors */
    unsigned lane_bits;   /* of most lanes */
    Licence licence;
    unsigned family_bits; /* of the type T, if it and the number K exist */
    bool is_modal;        /* it also uses modal.isa */
    bool in_function;
    const char *counter; /* of the innermost lane loop, or NULL */
    unsigned turns, indent;
    unsigned repeats; /* other loops around this point */
    unsigned returns; /* so far; each doubles what follows it */
    Name names[MAX_NAMES];
    unsigned name_count;
} Author;

static inline unsigned below(Author *a, unsigned end)
{
    return (unsigned)g_rand_int_range(a->rand, 0, (gint32)end);
}

static inline bool one_in(Author *a, unsigned count)
{
    return below(a, count) == 0;
}

/* One of the words of a text. */
const char *pick(Author *a, const char *words);
const char *text(Author *a, const char *format, ...) G_GNUC_PRINTF(2, 3);
void line(Author *a, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *fresh_name(Author *a, const char *stem);
void add_name(Author *a, Name name);
/* NULL if there is none. */
const Name *choose_name(Author *a, NameKind kind, bool needs_place);

unsigned choose_lane_bits(Author *a);
const char *lane_type(Author *a, unsigned bits);
const char *lane_index(Author *a, unsigned lanes, unsigned depth);
Phrase integer(Author *a, unsigned depth);
const char *condition(Author *a, unsigned depth);
/* A value for a place of so many bits. */
const char *stored_value(Author *a, unsigned bits);

void write_function(Author *a, const char *name);
void write_statement(Author *a, unsigned depth);
void write_result(Author *a, const Name *place);
void write_float_loop(Author *a, const Name *place);
void write_access(Author *a);
const char *raising(Author *a);
void write_control(Author *a);

/* Modes, and registers that fields and modes index. */
void add_modal_names(Author *a);
void write_modal(Author *a);
/* Gives its name. Its encoding has DECODER_BITS. */
const char *write_decoder(Author *a, unsigned bits, bool is_place);
void write_hooks(Author *a);

#endif
