/* What the lexer and the parser share. */
#pragma once

#include "lang/syntax/syntax.h"

/* Each of these has tokens of its own. */
typedef enum ScanMode {
    SCAN_CODE,
    SCAN_STRING,
    SCAN_INSN_NAME,
    SCAN_ENCODING,
} ScanMode;

enum {
    MAX_SCAN_MODES = 32
};

typedef struct Scanner {
    Reader *reader;
    const char *cursor, *token;
    int first_token, last_token;
    int declaration_token; /* the keyword of the one that is being read */

    const char *counted; /* how far lines and columns have been counted */
    Location position;   /* of `counted` */
    Location last_end;   /* of the token before */
    bool is_in_file;     /* if not, every token has the same position */

    /* A stack, as a string can hold code, which ends with its last bracket. */
    struct {
        ScanMode mode;
        unsigned brackets;
    } modes[MAX_SCAN_MODES];
    unsigned top;

    /* The last two keywords that began a declaration, and the last ; or }. */
    const char *starts[2], *closed;
    GString *prose; /* the `///` lines since the last token */
    bool is_too_deep;
    bool is_lost; /* a block never closed, so later errors mean nothing */
    Ast *result;
} Scanner;

typedef struct Nodes {
    Ast *first, *last;
} Nodes;

void scanner_error(Scanner *scanner, Location at, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Copies `node` into the arena, and works out what its subtree holds. */
Ast *node_new(Scanner *scanner, Ast node);
Ast *node_number(Scanner *scanner, Location at, Int value);
/* Sets `start` and `end` of the declaration that has just been parsed. */
Ast *node_spanned(const Scanner *scanner, Ast *node);
Nodes nodes_append(Nodes list, Ast *node);
