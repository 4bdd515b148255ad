/* What the lexer and the parser share. */
#ifndef TINSEL_LANG_SCANNER_H
#define TINSEL_LANG_SCANNER_H

#include "lang/syntax/syntax.h"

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

    /* `position` is that of `counted`, unless the text is not in a file. */
    const char *counted;
    Location position, last_end;
    bool is_in_file;

    /* Code nests in the other modes, and leaves when its brackets close. */
    struct {
        ScanMode mode;
        unsigned brackets;
    } modes[MAX_SCAN_MODES];
    unsigned top;

    /* The last two keywords that began a declaration, and the last ; or }. */
    const char *starts[2], *closed;
    GString *prose;
    bool is_too_deep;
    bool is_lost; /* a block never closed, so later errors mean nothing */
    Ast *result;
} Scanner;

typedef struct Nodes {
    Ast *first, *last;
} Nodes;

void scanner_error(Scanner *scanner, Location at, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Copies `node` into the arena and sums up its children. */
Ast *node_new(Scanner *scanner, Ast node);
Ast *node_number(Scanner *scanner, Location at, Int value);
/* Gives a declaration that has just ended its text. */
Ast *node_spanned(const Scanner *scanner, Ast *node);
Nodes nodes_append(Nodes list, Ast *node);

#endif
