/* The lexer, for re2c. It has one scan_ function for each ScanMode. */
#include "lang/syntax/parser.h"

#include <string.h>

/*!re2c
    re2c:api:style = free-form;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = s->cursor;
    re2c:define:YYMARKER = marker;
    re2c:define:YYCTXMARKER = context;
    re2c:yyfill:enable = 0;

    end = "\x00";
    blank = [ \t\f];
    rest = [^\n\x00]*;
    word = [A-Za-z_][A-Za-z0-9_]*;
    number = [0-9][A-Za-z0-9_]*;
    comment = "/*" ([^*\x00] | "*"+ [^*/\x00])* "*"+ "/";
*/

/* Not a token: scan on. */
enum { SKIP = -1 };

static Location locate(Scanner *s, const char *place)
{
    for (; s->is_in_file && s->counted < place; s->counted++) {
        if (*s->counted == '\n') {
            s->position.line++;
            s->position.column = 1;
        } else if ((*s->counted & 0xc0) != 0x80) { /* it starts a character */
            s->position.column++;
        }
    }
    return s->position;
}

static size_t token_length(const Scanner *s)
{
    return (size_t)(s->cursor - s->token);
}

static char *token_text(const Scanner *s)
{
    return arena_strndup(s->reader->arena, s->token, token_length(s));
}

static int refuse(Scanner *s, const char *message)
{
    scanner_error(s, locate(s, s->token), "%s", message);
    return TOKEN_ISA_error;
}

static int refuse_character(Scanner *s)
{
    gunichar letter = g_utf8_get_char(s->token);
    Arena *arena = s->reader->arena;

    s->cursor = g_utf8_next_char(s->token);
    return refuse(s, letter < 0x80 && g_ascii_isgraph(letter)
                         ? arena_printf(arena, "stray '%c'", (char)letter)
                         : arena_printf(arena, "stray character U+%04X", letter));
}

static int enter(Scanner *s, ScanMode mode, int token)
{
    if (s->top + 1 == MAX_SCAN_MODES) {
        s->top = 0;
        return refuse(s, "strings nest too deep");
    }
    s->top++;
    s->modes[s->top].mode = mode;
    s->modes[s->top].brackets = 1;
    return token;
}

/* Ends a mode, and leaves the text just matched for the mode below. */
static int leave_before(Scanner *s, int token)
{
    s->cursor = s->token;
    s->top--;
    return token;
}

static int close_bracket(Scanner *s)
{
    unsigned *brackets = &s->modes[s->top].brackets;

    if (*brackets > 0 && --*brackets == 0 && s->top > 0) {
        s->top--;
    }
    return *s->token;
}

static int refuse_line_end(Scanner *s)
{
    s->cursor = s->token;
    s->top = 0;
    return refuse(s, "the line ends inside a string or a bracket");
}

static int scan_number(Scanner *s, ISA_STYPE *value)
{
    Int number = int_parse(s->reader->arena, token_text(s));

    if (!number) {
        return refuse(s, "this is not a number");
    }
    if (mpz_sizeinbase(number, 2) > MAX_VALUE_BITS) {
        return refuse(s, "this number has more than 4096 bits");
    }
    value->TOKEN_NUMBER = node_number(s, locate(s, s->token), number);
    return TOKEN_NUMBER;
}

static int scan_name(Scanner *s, ISA_STYPE *value)
{
    value->TOKEN_NAME = name_intern(s->reader, s->token, token_length(s));
    return TOKEN_NAME;
}

static int scan_text(Scanner *s, ISA_STYPE *value, size_t skipped)
{
    value->TOKEN_TEXT = token_text(s) + skipped;
    return TOKEN_TEXT;
}

static void add_prose(Scanner *s)
{
    char *line = g_strchomp(token_text(s) + strlen("///"));

    if (s->prose->len > 0) {
        g_string_append_c(s->prose, '\n');
    }
    g_string_append(s->prose, line + (*line == ' ' || *line == '\t'));
}

static int with_prose(Scanner *s, ISA_STYPE *value, int token)
{
    value->TOKEN_INSN =
        s->prose->len > 0
            ? arena_strndup(s->reader->arena, s->prose->str, s->prose->len)
            : NULL;
    return token;
}

/*
 * The keyword that starts a declaration. It forgets the open brackets, so that
 * one that was never closed causes only one error.
 */
static int declaration(Scanner *s, ISA_STYPE *value, int token)
{
    s->top = 0;
    s->modes[0].brackets = 0;
    s->starts[1] = s->starts[0];
    s->starts[0] = s->token;
    s->declaration_token = token;
    return with_prose(s, value, token);
}

/* A keyword where a declaration can start, and a name elsewhere. */
static int declaration_or_name(Scanner *s, ISA_STYPE *value, int token)
{
    bool can_start = s->last_token == TOKEN_START_FILE ||
                     s->last_token == ';' || s->last_token == '}';

    return can_start && s->top == 0 && s->modes[0].brackets == 0
               ? declaration(s, value, token)
               : scan_name(s, value);
}

/* A keyword directly inside an operand decoder, and a name elsewhere. */
static int case_or_name(Scanner *s, ISA_STYPE *value)
{
    if (s->declaration_token != TOKEN_OPERAND || s->top != 0 ||
        s->modes[0].brackets != 1 ||
        (s->last_token != '{' && s->last_token != '}')) {
        return scan_name(s, value);
    }
    s->cursor += strspn(s->cursor, " \t");
    return enter(s, SCAN_INSN_NAME, with_prose(s, value, TOKEN_CASE));
}

/* An assignment such as `+=`. */
static int update(ISA_STYPE *value, Op op)
{
    value->TOKEN_UPDATE = op;
    return TOKEN_UPDATE;
}

static int scan_code(Scanner *s, ISA_STYPE *value)
{
    const char *marker = NULL;
    const char *context = NULL;

    /*!re2c
        end          {
            s->cursor--;
            return s->top ? refuse_line_end(s) : TOKEN_END;
        }
        "\n"         { return s->top ? refuse_line_end(s) : SKIP; }
        blank+       { return SKIP; }
        "///" rest   { add_prose(s); return SKIP; }
        "//" rest    { return SKIP; }
        comment      { return SKIP; }
        "/*"         {
            s->cursor += strlen(s->cursor);
            return refuse(s, "this comment never ends");
        }

        "const"      { return declaration(s, value, TOKEN_CONST); }
        "fn"         { return declaration(s, value, TOKEN_FN); }
        "insn" blank* {
            return enter(s, SCAN_INSN_NAME, declaration(s, value, TOKEN_INSN));
        }
        "environment" {
            return declaration_or_name(s, value, TOKEN_ENVIRONMENT);
        }
        "exception"  { return declaration_or_name(s, value, TOKEN_EXCEPTION); }
        "abi"        { return declaration_or_name(s, value, TOKEN_ABI); }
        "after"      { return declaration_or_name(s, value, TOKEN_AFTER); }
        "before"     { return declaration_or_name(s, value, TOKEN_BEFORE); }
        "case"       { return case_or_name(s, value); }
        "feature"    { return declaration_or_name(s, value, TOKEN_FEATURE); }
        "field"      { return declaration_or_name(s, value, TOKEN_FIELD); }
        "import"     { return declaration_or_name(s, value, TOKEN_IMPORT); }
        "isa"        { return declaration_or_name(s, value, TOKEN_ISA); }
        "mode"       { return declaration_or_name(s, value, TOKEN_MODE); }
        "on"         { return declaration_or_name(s, value, TOKEN_ON); }
        "on" [ \t]+ "fault" / [ \t\r\n]* "{" { return TOKEN_ON_FAULT; }
        "operand"    { return declaration_or_name(s, value, TOKEN_OPERAND); }
        "cpu"        { return declaration_or_name(s, value, TOKEN_CPU); }
        "memory"     { return declaration_or_name(s, value, TOKEN_MEMORY); }
        "parameter"  { return declaration_or_name(s, value, TOKEN_PARAMETER); }
        "register"   { return declaration_or_name(s, value, TOKEN_REGISTER); }
        "type"       { return declaration_or_name(s, value, TOKEN_TYPE); }
        "check"      {
            int token = declaration_or_name(s, value, TOKEN_CHECK);
            return token == TOKEN_NAME ? TOKEN_CHECK_CALL : token;
        }

        "else"       { return TOKEN_ELSE; }
        "encoding"   { return enter(s, SCAN_ENCODING, TOKEN_ENCODING); }
        "for"        { return TOKEN_FOR; }
        "if"         { return TOKEN_IF; }
        "in"         { return TOKEN_IN; }
        "inout"      { return TOKEN_INOUT; }
        "let"        { return TOKEN_LET; }
        "named"      { return TOKEN_NAMED; }
        "out"        { return TOKEN_OUT; }
        "raise"      { return TOKEN_RAISE; }
        "requires"   { return TOKEN_REQUIRES; }
        "return"     { return TOKEN_RETURN; }
        "syntax"     { return TOKEN_SYNTAX; }
        "var"        { return TOKEN_VAR; }
        "when"       { return TOKEN_WHEN; }
        "where"      { return TOKEN_WHERE; }
        word         { return scan_name(s, value); }
        number       { return scan_number(s, value); }
        ["]          { return enter(s, SCAN_STRING, '"'); }

        "+="         { return update(value, OP_ADD); }
        "-="         { return update(value, OP_SUB); }
        "*="         { return update(value, OP_MUL); }
        "&="         { return update(value, OP_AND); }
        "|="         { return update(value, OP_OR); }
        "^="         { return update(value, OP_XOR); }
        "<<="        { return update(value, OP_SHL); }
        ">>="        { return update(value, OP_SHR); }
        "<<"         { return TOKEN_SHL; }
        ">>"         { return TOKEN_SHR; }
        "=="         { return TOKEN_EQ; }
        "!="         { return TOKEN_NE; }
        "<="         { return TOKEN_LE; }
        ">="         { return TOKEN_GE; }
        "&&"         { return TOKEN_AND; }
        "||"         { return TOKEN_OR; }
        ".."         { return TOKEN_DOTS; }
        [([{]        { s->modes[s->top].brackets++; return *s->token; }
        [)\]}]       { return close_bracket(s); }
        [-+*/%&|^~!<>=?:;,.] { return *s->token; }
        *            { return refuse_character(s); }
    */
}

static int scan_string(Scanner *s, ISA_STYPE *value)
{
    /*!re2c
        end | "\n"   { return refuse_line_end(s); }
        ["]          { s->top--; return TOKEN_END_STRING; }
        "{{" | "}}" | "\\" ["\\] { return scan_text(s, value, 1); }
        "{"          { return enter(s, SCAN_CODE, '{'); }
        "}"          { return refuse(s, "write '}}' for a brace in a string"); }
        "\\"         { return refuse(s, "only \\\" and \\\\ are escapes"); }
        ([^"{}\\\x00-\x1f\x7f] | "\t")+ { return scan_text(s, value, 0); }
        *            { return refuse_character(s); }
    */
}

static int scan_insn_name(Scanner *s, ISA_STYPE *value)
{
    /*!re2c
        [A-Za-z0-9_]+ { return scan_text(s, value, 0); }
        "{"           { return enter(s, SCAN_CODE, '{'); }
        *             { return leave_before(s, SKIP); }
    */
}

/*
 * Whether what follows a brace in an encoding is a value and not the body. A
 * value ends on its line, and has a `;` or a `{` only inside a string.
 */
static bool starts_item(const char *at)
{
    unsigned depth = 0; /* of strings and their braces: odd in a string */
    bool is_empty = true;

    for (; *at && *at != '\n'; at++) {
        if (depth % 2) {
            const bool is_pair = at[0] == '\\' ? at[1] == '"' || at[1] == '\\'
                                               : at[0] == '{' && at[1] == '{';

            depth += is_pair ? 0 : (*at == '{') - (*at == '"');
            at += is_pair;
        } else if (at[0] == '/' && at[1] == '*') {
            at = strstr(at + 2, "*/");
            if (!at) {
                return false;
            }
            at++;
        } else if (*at == ';' || *at == '{' || (at[0] == '/' && at[1] == '/')) {
            return false;
        } else if (*at == '}' && depth == 0) {
            return !is_empty;
        } else {
            depth += (*at == '"') - (*at == '}');
            is_empty &= g_ascii_isspace(*at);
        }
    }
    return false;
}

static int scan_encoding(Scanner *s, ISA_STYPE *value)
{
    const char *marker = NULL;

    /*!re2c
        end | "\n"   { return leave_before(s, TOKEN_END_ENCODING); }
        "{"          {
            return starts_item(s->cursor) ? enter(s, SCAN_CODE, '{')
                                          : leave_before(s, TOKEN_END_ENCODING);
        }
        blank+ | "//" rest | comment { return SKIP; }
        [01-]+       {
            /* After a colon, 10 is a width and not two bits. */
            if (s->last_token == ':' && !strchr(token_text(s), '-')) {
                return scan_number(s, value);
            }
            value->TOKEN_PATTERN = token_text(s);
            return TOKEN_PATTERN;
        }
        [0-9]+       { return scan_number(s, value); }
        word         { return scan_name(s, value); }
        [:.,<>]      { return *s->token; }
        [([]         { return enter(s, SCAN_CODE, *s->token); }
        *            { return refuse_character(s); }
    */
}

int isa_lex(ISA_STYPE *value, Location *at, Scanner *s)
{
    static int (*const scanners[])(Scanner *, ISA_STYPE *) = {
        [SCAN_CODE] = scan_code,
        [SCAN_STRING] = scan_string,
        [SCAN_INSN_NAME] = scan_insn_name,
        [SCAN_ENCODING] = scan_encoding,
    };
    int token = !s->last_token                         ? s->first_token
                : s->reader->error_count >= MAX_ERRORS ? TOKEN_END
                                                       : SKIP;

    s->last_end = locate(s, s->cursor);
    s->token = s->cursor;
    while (token == SKIP) {
        s->token = s->cursor;
        token = scanners[s->modes[s->top].mode](s, value);
    }
    *at = locate(s, s->token);
    g_string_truncate(s->prose, 0);
    if (token == ';' || token == '}') {
        s->closed = s->cursor;
    }
    if (token != TOKEN_END) {
        s->last_token = token;
    }
    return token;
}
