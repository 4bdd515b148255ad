/* The syntax tree, as the parser leaves it. */
#pragma once

#include "lang/syntax/source.h"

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

/*
 * The comments show which members of Ast hold which part of the source. Where
 * the part is a plural, the member is the first of a list through `next`.
 */
typedef enum AstKind {
    AST_NUMBER,      /* constant */
    AST_NAME,        /* name */
    AST_TEXT,        /* text, within a string */
    AST_STRING,      /* a: parts */
    AST_TUPLE,       /* a: items; also a pattern */
    AST_LIST,        /* a: items */
    AST_RANGE,       /* a..b */
    AST_BINARY,      /* a op b; -x is 0 - x, and likewise ~ and ! */
    AST_AND,         /* a && b */
    AST_OR,          /* a || b */
    AST_CONDITIONAL, /* a ? b : c */
    AST_CALL,        /* a(b: arguments) */
    AST_REDUCTION,   /* a(b in c: d) */
    AST_INDEX,       /* a[b] */
    AST_SLICE,       /* a[b:c] */
    AST_MEMBER,      /* a.name */

    AST_LET,    /* a: pattern = b; also a clause */
    AST_VAR,    /* a: pattern, b: type, c: value */
    AST_ASSIGN, /* a = b */
    AST_UPDATE, /* a op= b */
    AST_IF,     /* a, b: statements, c: statements */
    AST_FOR, /* a: pattern, b: rows, c: statements, d: `on fault`; or a clause
              */
    AST_EVALUATE,   /* a */
    AST_RETURN,     /* a */
    AST_RAISE,      /* a, or nothing; with a direction, `return raise a` */
    AST_CHECK_CALL, /* check a(b) */

    AST_WHERE,    /* a */
    AST_REQUIRES, /* a: features */
    AST_WHEN,     /* a */
    AST_SYNTAX,   /* a */
    AST_ENCODING, /* a: items */

    AST_PATTERN,    /* text, of 0, 1 and - */
    AST_LOW_BITS,   /* a:b */
    AST_SOME_BITS,  /* a[b:c] */
    AST_MORE_ITEMS, /* {a} */
    AST_NEXT_PIECE, /* a comma */
    AST_LOW_FIRST,  /* <a> */

    AST_PROPERTY,  /* name a */
    AST_PARAMETER, /* direction name: a */
    AST_OPERAND,   /* direction(c) name: a if b */

    AST_IMPORT,      /* text */
    AST_ISA,         /* name, a: properties */
    AST_ABI,         /* a: properties */
    AST_TYPE,        /* name = a */
    AST_CONST,       /* name = a */
    AST_FUNCTION,    /* name, a: parameters, b: statements */
    AST_REGISTER,    /* name[a: AST_FOR] : b = c: parts named d */
    AST_MODE,        /* name: a; a parameter also has = b in c */
    AST_MEMORY,      /* name, a: properties */
    AST_CPU,         /* name, a: properties */
    AST_FEATURE,     /* name */
    AST_EXCEPTION,   /* name, a: parameters */
    AST_CHECK,       /* name */
    AST_ENVIRONMENT, /* name, a: statements */
    AST_FIELD,       /* name: a = b */
    AST_INSN,        /* a: string, b: operands, c: clauses, d: statements */
    AST_DECODER,     /* name, a: parameters, b: cases, c: names of pieces */
    AST_CASE,        /* as AST_INSN */
    AST_HOOK,        /* name, a: statements */
    AST_OCCASION,    /* on name, a: statements */

    AST_KIND_COUNT
} AstKind;

struct Ast {
    AstKind kind;
    Location at;
    struct Ast *next;
    struct Ast *a, *b, *c, *d;
    Name *name;
    const char *text; /* of a declaration, its prose */
    const Expr *constant;
    Op op;
    bool is_swapped; /* it means b op a, though a is evaluated first */
    Direction direction;
    const char *start, *end; /* of a declaration, in its source's text */

    /* The checker fills these in. */
    const struct Ast *meant; /* the declaration that a name refers to */
    bool is_called;          /* of a function or a case */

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
unsigned ast_count(const Ast *list);
/* Where an expression begins. Its `at` may be an operator in the middle. */
Location ast_start(const Ast *node);

/* Each reports errors and counts them in the reader. */
Ast *parse_file(Reader *reader, const Source *source);
/* The encoding items in a string, all placed `at`. */
Ast *parse_encoding(Reader *reader, const char *text, Location at);
