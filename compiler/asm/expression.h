/* Symbols and arithmetic in assembly. Values wrap to 64 bits. */
#pragma once

#include "compiler/asm/token.h"

typedef struct Definition Definition;

/* The value of an expression. */
typedef struct Quantity {
    uint64_t number;
    bool is_known; /* false while it needs a symbol that has no value yet */
    /* Addresses added, less those subtracted: 1 for a label, 0 for a size. */
    uint8_t addresses;
    const char *problem;      /* why it must be refused, or NULL */
    const Definition *symbol; /* the first symbol that it names, or NULL */
} Quantity;

/* A label, or a name from `.equ`. */
struct Definition {
    const char *name; /* in the source, where it is first defined */
    Quantity value;
};

/* What names mean on one line. */
typedef struct Scope {
    GHashTable *symbols;   /* from symbol_table_new */
    Quantity pc;           /* the value of `.` */
    const char *undefined; /* the last name that had no value */
} Scope;

/* From a name to its Definition. A key points into the source, with no NUL. */
GHashTable *symbol_table_new(void);

/* Each gives the end of what it read, or NULL if that is not there. */
const char *read_expression(Scope *scope, const char *at, Quantity *value);
/* An expression with no binary operator outside parentheses. */
const char *read_term(Scope *scope, const char *at, Quantity *value);
