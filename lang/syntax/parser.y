/* The grammar. It builds the tree of syntax.h and checks nothing else. */
%require "3.8"
%define api.prefix {isa_}
%define api.pure full
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Location}
%define parse.error custom
%define parse.lac full
%locations
%param {Scanner *scanner}
%expect 0

%code requires {
#include "lang/syntax/scanner.h"
}

%code provides {
int isa_lex(ISA_STYPE *value, Location *at, Scanner *scanner);
}

%code {
#define YYMAXDEPTH (8 * MAX_NESTING)
#define YYLLOC_DEFAULT(result, rule, count)                                    \
    ((result) = YYRHSLOC(rule, (count) ? 1 : 0))

#define NODE(KIND, AT, ...)                                                    \
    node_new(scanner, (Ast){ .kind = AST_##KIND, .at = (AT), __VA_ARGS__ })
#define BINARY(OP, AT, A, B) NODE(BINARY, AT, .op = OP_##OP, .a = (A), .b = (B))
#define SWAPPED(OP, AT, A, B)                                                  \
    NODE(BINARY, AT, .op = OP_##OP, .a = (A), .b = (B), .is_swapped = true)
#define SMALL(AT, VALUE)                                                       \
    node_number(scanner, AT, int_of(scanner->reader->arena, VALUE))
#define NAMED(TEXT) name_intern(scanner->reader, TEXT, sizeof(TEXT) - 1)
#define NONE ((Nodes){ NULL, NULL })

/* Bison calls this only when its stack is full. */
static void isa_error(const Location *at, Scanner *scanner, const char *message)
{
    (void)message;
    scanner_error(scanner, *at, "this nests more than %d deep", MAX_NESTING);
}
}

%token END 0 "the end of the file"
/* The lexer sends one of these first, to choose what is parsed. */
%token START_FILE START_ENCODING
%token END_STRING "the end of the string" END_ENCODING "the end of the line"
%token <Name *> NAME "a name"
%token <Ast *> NUMBER "a number"
%token <const char *> TEXT "text" PATTERN "bits"
%token <Op> UPDATE "an assignment"
%token ON_FAULT "'on fault'"

/* The keyword of a declaration carries the prose that stands before it. */
%token <const char *>
    CHECK "a declaration" CONST "'const'" ENVIRONMENT "'environment'"
    EXCEPTION "'exception'" ON "'on'" AFTER "'after'" BEFORE "'before'"
    OPERAND "'operand'" CASE "'case'"
    CPU "'cpu'" MEMORY "'memory'" PARAMETER "'parameter'"
    FEATURE "'feature'" FIELD "'field'" FN "'fn'" IMPORT "'import'"
    ABI "'abi'" INSN "'insn'" ISA "'isa'" MODE "'mode'" REGISTER "'register'" TYPE "'type'"

%token
    ELSE "'else'" ENCODING "'encoding'" FOR "'for'" IF "'if'" IN "'in'"
    INOUT "'inout'" LET "'let'" NAMED "'named'" OUT "'out'" RAISE "'raise'"
    REQUIRES "'requires'" RETURN "'return'" SYNTAX "'syntax'"
    CHECK_CALL "'check'" VAR "'var'" WHEN "'when'" WHERE "'where'"
    SHL "'<<'" SHR "'>>'" EQ "'=='" NE "'!='" LE "'<='" GE "'>='"
    AND "'&&'" OR "'||'" DOTS "'..'"

%type <Nodes> declarations properties parameters parameter_list operands
    operand_list clauses items statements patterns rows values value_list parts
    cases optional_parameters pieces
%type <Ast *> declaration property count named parameter annotation operand
    direction presence clause item width block statement initial if else
    pattern row value optional_value name insn_name part

%right '?' ':'
%left OR
%left AND
%nonassoc EQ NE '<' LE '>' GE
%left '|'
%left '^'
%left '&'
%left SHL SHR
%left '+' '-'
%left '*' '/' '%'
%precedence '!' '~'
%precedence '(' '[' '.'

/* Bison counts errors in a variable that nothing here reads. */
%initial-action { (void)yynerrs; }

%%

start
    : START_FILE declarations           { scanner->result = $2.first; }
    | START_ENCODING items END_ENCODING { scanner->result = $2.first; }
    ;

declarations
    : %empty                   { $$ = NONE; }
    | declarations declaration
        { $$ = nodes_append($1, node_spanned(scanner, $2)); }
    | declarations error       { $$ = $1; }
    ;

declaration
    : IMPORT '"' TEXT END_STRING ';'
        { (void)$1; $$ = NODE(IMPORT, @2, .text = $3); }
    | ISA NAME '{' properties '}'
        { $$ = NODE(ISA, @2, .text = $1, .name = $2, .a = $4.first); }
    | ABI '{' properties '}' { $$ = NODE(ABI, @1, .text = $1, .a = $3.first); }
    | TYPE NAME '=' value ';'
        { $$ = NODE(TYPE, @2, .text = $1, .name = $2, .a = $4); }
    | CONST NAME '=' row ';'
        { $$ = NODE(CONST, @2, .text = $1, .name = $2, .a = $4); }
    | FN NAME '(' parameters ')' '=' value ';'
        { $$ = NODE(FUNCTION, @2, .text = $1, .name = $2, .a = $4.first,
                    .b = NODE(RETURN, @7, .a = $7)); }
    | FN NAME '(' parameters ')' block
        { $$ = NODE(FUNCTION, @2, .text = $1, .name = $2, .a = $4.first,
                    .b = $6); }
    | REGISTER NAME count ':' value named ';'
        { $$ = NODE(REGISTER, @2, .text = $1, .name = $2, .a = $3, .b = $5,
                    .d = $6); }
    | REGISTER NAME count '=' value_list named ';'
        { $$ = NODE(REGISTER, @2, .text = $1, .name = $2, .a = $3,
                    .c = $5.first, .d = $6); }
    | MODE NAME ':' value ';'
        { $$ = NODE(MODE, @2, .text = $1, .name = $2, .a = $4); }
    | PARAMETER NAME ':' value '=' value ';'
        { $$ = NODE(MODE, @2, .text = $1, .name = $2, .a = $4, .b = $6); }
    | PARAMETER NAME ':' value '=' value IN row ';'
        { $$ = NODE(MODE, @2, .text = $1, .name = $2, .a = $4, .b = $6,
                    .c = $8); }
    | CPU NAME '{' properties '}'
        { $$ = NODE(CPU, @2, .text = $1, .name = $2, .a = $4.first); }
    | MEMORY NAME '{' properties '}'
        { $$ = NODE(MEMORY, @2, .text = $1, .name = $2, .a = $4.first); }
    | FEATURE NAME ';'   { $$ = NODE(FEATURE, @2, .text = $1, .name = $2); }
    | EXCEPTION NAME optional_parameters ';'
        { $$ = NODE(EXCEPTION, @2, .text = $1, .name = $2, .a = $3.first); }
    | CHECK NAME ';'     { $$ = NODE(CHECK, @2, .text = $1, .name = $2); }
    | ENVIRONMENT NAME block
        { $$ = NODE(ENVIRONMENT, @2, .text = $1, .name = $2, .a = $3); }
    | FIELD NAME ':' value '=' value ';'
        { $$ = NODE(FIELD, @2, .text = $1, .name = $2, .a = $4, .b = $6); }
    | INSN insn_name '(' operands ')' clauses block
        { $$ = NODE(INSN, @2, .text = $1, .a = $2, .b = $4.first,
                    .c = $6.first, .d = $7); }
    | OPERAND NAME optional_parameters pieces '{' cases '}'
        { $$ = NODE(DECODER, @2, .text = $1, .name = $2, .a = $3.first,
                    .b = $6.first, .c = $4.first); }
    | BEFORE block
        { $$ = NODE(HOOK, @1, .text = $1, .name = NAMED("before"), .a = $2); }
    | ON NAME block
        { $$ = NODE(OCCASION, @2, .text = $1, .name = $2, .a = $3); }
    | AFTER block
        { $$ = NODE(HOOK, @1, .text = $1, .name = NAMED("after"), .a = $2); }
    ;

optional_parameters
    : %empty             { $$ = NONE; }
    | '(' parameters ')' { $$ = $2; }
    ;

pieces
    : %empty                         { $$ = NONE; }
    | ENCODING patterns END_ENCODING { $$ = $2; }
    ;

cases
    : %empty { $$ = NONE; }
    | cases CASE insn_name '(' operands ')' clauses block
        { $$ = nodes_append($1, NODE(CASE, @3, .text = $2, .a = $3,
                                     .b = $5.first, .c = $7.first, .d = $8)); }
    ;

properties
    : %empty              { $$ = NONE; }
    | properties property { $$ = nodes_append($1, $2); }
    ;

property
    : NAME optional_value ';' { $$ = NODE(PROPERTY, @1, .name = $1, .a = $2); }
    ;

count
    : %empty              { $$ = NULL; }
    | '[' name IN row ']' { $$ = NODE(FOR, @2, .a = $2, .b = $4); }
    ;

named
    : %empty      { $$ = NULL; }
    | NAMED value { $$ = $2; }
    ;

comma: %empty | ',' ;

parameters
    : %empty               { $$ = NONE; }
    | parameter_list comma
    ;

parameter_list
    : parameter                    { $$ = nodes_append(NONE, $1); }
    | parameter_list ',' parameter { $$ = nodes_append($1, $3); }
    ;

parameter
    : NAME annotation
        { $$ = NODE(PARAMETER, @1, .name = $1, .a = $2,
                    .direction = DIRECTION_IN); }
    | INOUT NAME annotation
        { $$ = NODE(PARAMETER, @2, .name = $2, .a = $3,
                    .direction = DIRECTION_INOUT); }
    ;

annotation
    : %empty    { $$ = NULL; }
    | ':' value { $$ = $2; }
    ;

insn_name
    : part parts { $1->next = $2.first; $$ = NODE(STRING, @1, .a = $1); }
    ;

operands
    : %empty             { $$ = NONE; }
    | operand_list comma
    ;

operand_list
    : operand                  { $$ = nodes_append(NONE, $1); }
    | operand_list ',' operand { $$ = nodes_append($1, $3); }
    ;

operand
    : direction NAME ':' value presence
        { $$ = NODE(OPERAND, @2, .name = $2, .a = $4, .b = $5, .c = $1->c,
                    .direction = $1->direction); }
    ;

direction
    : %empty { $$ = NODE(OPERAND, @$, .direction = DIRECTION_IN); }
    | IN     { $$ = NODE(OPERAND, @$, .direction = DIRECTION_IN); }
    | OUT    { $$ = NODE(OPERAND, @$, .direction = DIRECTION_OUT); }
    | INOUT  { $$ = NODE(OPERAND, @$, .direction = DIRECTION_INOUT); }
    | INOUT '(' value ')'
        { $$ = NODE(OPERAND, @$, .direction = DIRECTION_INOUT, .c = $3); }
    ;

presence
    : %empty   { $$ = NULL; }
    | IF value { $$ = $2; }
    ;

clauses
    : %empty         { $$ = NONE; }
    | clauses clause { $$ = nodes_append($1, $2); }
    ;

clause
    : FOR pattern IN rows comma   { $$ = NODE(FOR, @1, .a = $2, .b = $4.first); }
    | LET pattern '=' value       { $$ = NODE(LET, @1, .a = $2, .b = $4); }
    | WHERE value                 { $$ = NODE(WHERE, @1, .a = $2); }
    | REQUIRES value_list         { $$ = NODE(REQUIRES, @1, .a = $2.first); }
    | WHEN value                  { $$ = NODE(WHEN, @1, .a = $2); }
    | SYNTAX value                { $$ = NODE(SYNTAX, @1, .a = $2); }
    | ENCODING items END_ENCODING { $$ = NODE(ENCODING, @1, .a = $2.first); }
    ;

items
    : %empty     { $$ = NONE; }
    | items item { $$ = nodes_append($1, $2); }
    ;

item
    : PATTERN                 { $$ = NODE(PATTERN, @1, .text = $1); }
    | name                    { $$ = NODE(LOW_BITS, @1, .a = $1); }
    | name ':' width          { $$ = NODE(LOW_BITS, @1, .a = $1, .b = $3); }
    | '(' value ')'           { $$ = NODE(LOW_BITS, @1, .a = $2); }
    | '(' value ')' ':' width { $$ = NODE(LOW_BITS, @1, .a = $2, .b = $5); }
    | name '[' value ']'      { $$ = NODE(SOME_BITS, @1, .a = $1, .b = $3); }
    | name '[' value ':' value ']'
        { $$ = NODE(SOME_BITS, @1, .a = $1, .b = $3, .c = $5); }
    | '{' value '}'           { $$ = NODE(MORE_ITEMS, @1, .a = $2); }
    | name '.' NAME           { $$ = NODE(MEMBER, @3, .a = $1, .name = $3); }
    | ','                     { $$ = NODE(NEXT_PIECE, @1, .a = NULL); }
    | '<' item '>'            { $$ = NODE(LOW_FIRST, @1, .a = $2); }
    ;

width
    : NUMBER
    | name
    | '(' value ')' { $$ = $2; }
    ;

block
    : '{' statements '}'       { $$ = $2.first; }
    | '{' statements error '}' { $$ = $2.first; }
    ;

statements
    : %empty                 { $$ = NONE; }
    | statements statement   { $$ = nodes_append($1, $2); }
    | statements error ';'   { $$ = $1; }
    | statements error block else { $$ = $1; (void)$3; (void)$4; }
    ;

statement
    : LET pattern '=' value ';' { $$ = NODE(LET, @1, .a = $2, .b = $4); }
    | VAR name annotation initial ';'
        { $$ = NODE(VAR, @2, .a = $2, .b = $3, .c = $4); }
    | value '=' value ';'       { $$ = NODE(ASSIGN, @2, .a = $1, .b = $3); }
    | value UPDATE value ';'
        { $$ = NODE(UPDATE, @2, .op = $2, .a = $1, .b = $3); }
    | value ';'                 { $$ = NODE(EVALUATE, @1, .a = $1); }
    | if
    | FOR pattern IN rows block
        { $$ = NODE(FOR, @1, .a = $2, .b = $4.first, .c = $5); }
    | FOR pattern IN rows block ON_FAULT block
        { $$ = NODE(FOR, @1, .a = $2, .b = $4.first, .c = $5,
                    .d = NODE(OCCASION, @6, .a = $7)); }
    | RETURN optional_value ';' { $$ = NODE(RETURN, @1, .a = $2); }
    | RAISE optional_value ';'  { $$ = NODE(RAISE, @1, .a = $2); }
    | RETURN RAISE value ';'
        { $$ = NODE(RAISE, @2, .a = $3, .direction = DIRECTION_OUT); }
    | CHECK_CALL name ';'       { $$ = NODE(CHECK_CALL, @1, .a = $2); }
    | CHECK_CALL name '(' value ')' ';'
        { $$ = NODE(CHECK_CALL, @1, .a = $2, .b = $4); }
    ;

initial
    : %empty    { $$ = NULL; }
    | '=' value { $$ = $2; }
    ;

if
    : IF value block else { $$ = NODE(IF, @1, .a = $2, .b = $3, .c = $4); }
    ;

else
    : %empty     { $$ = NULL; }
    | ELSE block { $$ = $2; }
    | ELSE if    { $$ = $2; }
    ;

pattern
    : name
    | '(' patterns comma ')' { $$ = NODE(TUPLE, @1, .a = $2.first); }
    ;

patterns
    : pattern              { $$ = nodes_append(NONE, $1); }
    | patterns ',' pattern { $$ = nodes_append($1, $3); }
    ;

rows
    : row          { $$ = nodes_append(NONE, $1); }
    | rows ',' row { $$ = nodes_append($1, $3); }
    ;

row
    : value
    | value DOTS value { $$ = NODE(RANGE, @2, .a = $1, .b = $3); }
    ;

values
    : %empty           { $$ = NONE; }
    | value_list comma
    ;

value_list
    : value                { $$ = nodes_append(NONE, $1); }
    | value_list ',' value { $$ = nodes_append($1, $3); }
    ;

optional_value
    : %empty { $$ = NULL; }
    | value
    ;

name
    : NAME { $$ = NODE(NAME, @1, .name = $1); }
    ;

value
    : NUMBER
    | name
    | '"' parts END_STRING { $$ = NODE(STRING, @1, .a = $2.first); }
    | '(' value ')'        { $$ = $2; }
    | '(' value ',' values ')'
        { $2->next = $4.first; $$ = NODE(TUPLE, @1, .a = $2); }
    | '[' values ']'       { $$ = NODE(LIST, @1, .a = $2.first); }
    | '[' value DOTS value ']'
        { $$ = NODE(LIST, @1, .a = NODE(RANGE, @3, .a = $2, .b = $4)); }
    | value '(' values ')' { $$ = NODE(CALL, @1, .a = $1, .b = $3.first); }
    | value '(' name IN row ':' value ')'
        { $$ = NODE(REDUCTION, @1, .a = $1, .b = $3, .c = $5, .d = $7); }
    | value '[' row ']'    { $$ = NODE(INDEX, @2, .a = $1, .b = $3); }
    | value '[' value ':' value ']'
        { $$ = NODE(SLICE, @2, .a = $1, .b = $3, .c = $5); }
    | value '.' NAME       { $$ = NODE(MEMBER, @3, .a = $1, .name = $3); }
    | '-' value %prec '!'  { $$ = BINARY(SUB, @1, SMALL(@1, 0), $2); }
    | '~' value            { $$ = SWAPPED(XOR, @1, SMALL(@1, -1), $2); }
    | '!' value            { $$ = SWAPPED(EQ, @1, SMALL(@1, 0), $2); }
    | value '*' value      { $$ = BINARY(MUL, @2, $1, $3); }
    | value '/' value      { $$ = BINARY(DIV, @2, $1, $3); }
    | value '%' value      { $$ = BINARY(MOD, @2, $1, $3); }
    | value '+' value      { $$ = BINARY(ADD, @2, $1, $3); }
    | value '-' value      { $$ = BINARY(SUB, @2, $1, $3); }
    | value SHL value      { $$ = BINARY(SHL, @2, $1, $3); }
    | value SHR value      { $$ = BINARY(SHR, @2, $1, $3); }
    | value '&' value      { $$ = BINARY(AND, @2, $1, $3); }
    | value '^' value      { $$ = BINARY(XOR, @2, $1, $3); }
    | value '|' value      { $$ = BINARY(OR, @2, $1, $3); }
    | value EQ value       { $$ = BINARY(EQ, @2, $1, $3); }
    | value NE value       { $$ = BINARY(NE, @2, $1, $3); }
    | value '<' value      { $$ = BINARY(LT, @2, $1, $3); }
    | value LE value       { $$ = BINARY(LE, @2, $1, $3); }
    | value '>' value      { $$ = SWAPPED(LT, @2, $1, $3); }
    | value GE value       { $$ = SWAPPED(LE, @2, $1, $3); }
    | value AND value      { $$ = NODE(AND, @2, .a = $1, .b = $3); }
    | value OR value       { $$ = NODE(OR, @2, .a = $1, .b = $3); }
    | value '?' value ':' value
        { $$ = NODE(CONDITIONAL, @2, .a = $1, .b = $3, .c = $5); }
    ;

parts
    : %empty     { $$ = NONE; }
    | parts part { $$ = nodes_append($1, $2); }
    ;

part
    : TEXT          { $$ = NODE(TEXT, @1, .text = $1); }
    | '{' value '}' { $$ = $2; }
    ;

%%

#define EXPECTS(token) is_expected[YYTRANSLATE((int)(token))]

/*
 * Says what could come next. A token such as `return` stands for a whole class,
 * and after a value the operators go without saying.
 */
static void append_expected(GString *text, const bool *is_expected)
{
    static const struct {
        int token;
        const char *summary;
    } summaries[] = {
        { TOKEN_IMPORT, "a declaration" },
        { TOKEN_SYNTAX, "a clause or '{'" },
        { TOKEN_RETURN, "a statement or '}'" },
        { TOKEN_PATTERN, "an encoding item" },
        { '~', "a value" },
        { TOKEN_OUT, "an operand" },
    };
    static const char after_value[] = ";=,:)]}{";
    bool follows_value = EXPECTS('*');
    const char *separator = "";

    FOR_TABLE (row, summaries) {
        if (EXPECTS(row->token)) {
            g_string_append(text, row->summary);
            return;
        }
    }
    for (const char *p = after_value; follows_value && *p; p++) {
        if (EXPECTS(*p)) {
            g_string_append_printf(text, "%s'%c'", separator, *p);
            separator = " or ";
        }
    }
    for (int i = 0; !follows_value && i < YYNTOKENS; i++) {
        if (is_expected[i]) {
            g_string_append_printf(text, "%s%s", separator, yysymbol_name(i));
            separator = " or ";
        }
    }
}

static int yyreport_syntax_error(const yypcontext_t *context, Scanner *scanner)
{
    g_autoptr(GString) text = g_string_new(NULL);
    yysymbol_kind_t found = yypcontext_token(context);
    Location at = *yypcontext_location(context);
    int length = (int)MIN(scanner->cursor - scanner->token, 40);
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    bool is_expected[YYNTOKENS] = { false };

    FOR_EACH (yysymbol_kind_t, symbol, &symbols[0], MAX(count, 0)) {
        is_expected[*symbol] = true;
    }
    append_expected(text, is_expected);
    if (EXPECTS('*') &&
        (found == YYSYMBOL_EQ || found == YYSYMBOL_NE || found == YYSYMBOL_LE ||
         found == YYSYMBOL_GE || found == YYTRANSLATE('<') ||
         found == YYTRANSLATE('>'))) {
        scanner_error(scanner, at, "comparisons do not chain; use '&&'");
    } else if (EXPECTS(';') && at.line > scanner->last_end.line) {
        scanner_error(scanner, scanner->last_end, "expected ';'");
    } else if (EXPECTS(TOKEN_RETURN) &&
               (found == YYSYMBOL_INSN || found == YYSYMBOL_FN ||
                found == YYSYMBOL_CONST || found == YYSYMBOL_YYEOF)) {
        scanner_error(scanner, at, "a '}' is missing before this");
        scanner->is_lost = true;
    } else if (found == YYSYMBOL_NAME || found == YYSYMBOL_NUMBER) {
        scanner_error(scanner, at, "expected %s, not '%.*s'", text->str, length,
                      scanner->token);
    } else {
        scanner_error(scanner, at, "expected %s, not %s", text->str,
                      yysymbol_name(found));
    }
    return 0;
}
