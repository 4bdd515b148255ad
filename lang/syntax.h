/* The syntax tree, as the parser leaves it. */
#ifndef TINSEL_LANG_SYNTAX_H
#define TINSEL_LANG_SYNTAX_H

#include "lang/source.h"

enum {
    MAX_NESTING = 256,
    MAX_ERRORS = 20,
};

typedef struct Global Global;

/* Interned, so equal names are one pointer. */
typedef struct Name {
    const char *text;
    Global *declared; /* by the description */
    Global *standard; /* by the prelude, or built in */
} Name;

/* The comments name the members in use. A plural is a list through `next`. */
typedef enum NodeKind {
    NODE_NUMBER,      /* constant */
    NODE_NAME,        /* name */
    NODE_TEXT,        /* text, within a string */
    NODE_STRING,      /* a: parts */
    NODE_TUPLE,       /* a: items; also a pattern */
    NODE_LIST,        /* a: items */
    NODE_RANGE,       /* a..b */
    NODE_BINARY,      /* a op b; unary operators are spelt with these */
    NODE_AND,         /* a && b */
    NODE_OR,          /* a || b */
    NODE_CONDITIONAL, /* a ? b : c */
    NODE_CALL,        /* a(b: arguments) */
    NODE_REDUCTION,   /* a(b in c: d) */
    NODE_INDEX,       /* a[b] */
    NODE_SLICE,       /* a[b:c] */
    NODE_MEMBER,      /* a.name */

    NODE_LET,      /* a: pattern = b; also a clause */
    NODE_VAR,      /* a: pattern, b: type, c: value */
    NODE_ASSIGN,   /* a = b */
    NODE_UPDATE,   /* a op= b */
    NODE_IF,       /* a, b: statements, c: statements */
    NODE_FOR,      /* a: pattern, b: rows, c: statements; also a clause */
    NODE_EVALUATE, /* a */
    NODE_RETURN,   /* a */
    NODE_RAISE,    /* a */
    NODE_TEST,     /* check a(b) */

    NODE_WHERE,    /* a */
    NODE_REQUIRES, /* a: features */
    NODE_WHEN,     /* a */
    NODE_SYNTAX,   /* a */
    NODE_ENCODING, /* a: items */

    NODE_PATTERN,    /* text, of 0, 1 and - */
    NODE_LOW_BITS,   /* a:b */
    NODE_SOME_BITS,  /* a[b:c] */
    NODE_MORE_ITEMS, /* {a} */

    NODE_PROPERTY,  /* name a */
    NODE_PARAMETER, /* direction name: a */
    NODE_OPERAND,   /* direction(c) name: a if b */

    NODE_IMPORT,      /* text */
    NODE_ISA,         /* name, a: properties */
    NODE_ABI,         /* a: properties */
    NODE_TYPE,        /* name = a */
    NODE_CONST,       /* name = a */
    NODE_FUNCTION,    /* name, a: parameters, b: statements */
    NODE_REGISTER,    /* name[a: NODE_FOR] : b = c: parts named d */
    NODE_MODE,        /* name: a */
    NODE_FEATURE,     /* name */
    NODE_EXCEPTION,   /* name */
    NODE_CHECK,       /* name */
    NODE_ENVIRONMENT, /* name, a: statements */
    NODE_FIELD,       /* name: a = b */
    NODE_INSN,        /* a: string, b: operands, c: clauses, d: statements */
} NodeKind;

struct Node {
    NodeKind kind;
    Location at;
    struct Node *next;
    struct Node *a, *b, *c, *d;
    Name *name;
    const char *text; /* of a declaration, its prose */
    const Expr *constant;
    Op op;
    bool is_swapped; /* b op a */
    Direction direction;
    const char *start, *end;  /* of a declaration, in its source's text */
    const struct Node *meant; /* the declaration that a name proved to be */
    bool is_called;           /* of a function */

    /* Of the whole subtree. */
    unsigned depth;
    bool has_call, has_return;
};

/* What all the files of a description share while they are read. */
typedef struct Reader {
    Arena *arena;
    GHashTable *names;    /* text to Name */
    GPtrArray *name_list; /* in order of first use */
    unsigned error_count;
} Reader;

Name *name_intern(Reader *reader, const char *text, size_t length);
unsigned node_count(const Node *list);
/* Where its text begins; `at` is an operator's own place. */
Location node_start(const Node *node);

/* Each reports errors and counts them in the reader. */
Node *parse_file(Reader *reader, const Source *source);
/* The encoding items in a string, all placed `at`. */
Node *parse_encoding(Reader *reader, const char *text, Location at);

#endif
