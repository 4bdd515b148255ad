/*
 * The checker runs a description at compile time. What it can work out it
 * folds; the rest it leaves behind as the statements of the model.
 */
#ifndef TINSEL_LANG_CHECKER_H
#define TINSEL_LANG_CHECKER_H

#include "lang/syntax/syntax.h"

#include <setjmp.h>

enum {
    MAX_TYPE_BITS = 65536,
    MAX_ITERATIONS = 65536,
    MAX_LIST_LENGTH = 4096,
    MAX_REGISTERS = 1024,
};

typedef struct Builtin Builtin;
typedef struct Checker Checker;
typedef struct Fact Fact;
typedef struct List List;

/* Some registers of a file, or some bits of one. */
typedef struct Selection {
    const RegisterFile *file;
    unsigned first, count;
    unsigned first_bit;
} Selection;

/* The comments name the members in use. */
typedef enum ValueKind {
    VALUE_NONE,
    VALUE_NEVER,  /* control does not get here */
    VALUE_BROKEN, /* its error has been reported */
    VALUE_LATER,  /* depends on operands, and no member is chosen yet */
    VALUE_ABSENT, /* an operand that this member leaves out */
    VALUE_INT,    /* expr, and type if it has one */
    VALUE_PLACE,  /* place, type; with `shift`, bits of an integer place */
    VALUE_PC,
    VALUE_TYPE,     /* type */
    VALUE_STRING,   /* pieces, never empty, and no two texts in a row */
    VALUE_TUPLE,    /* list */
    VALUE_LIST,     /* list */
    VALUE_FUNCTION, /* function */
    VALUE_BUILTIN,  /* builtin */
    VALUE_FILE,     /* selection */
    VALUE_REGISTER, /* selection, type */
    VALUE_FIELD,    /* type, and its default in expr */
    VALUE_FEATURE,  /* symbol, as for the rest */
    VALUE_EXCEPTION,
    VALUE_CHECK,
    VALUE_ENVIRONMENT,
} ValueKind;

typedef struct Value {
    ValueKind kind;
    bool is_writable;
    const Type *type;
    const Operand *operand; /* if this is the whole of one */
    const Expr *shift;
    union {
        const Expr *expr; /* has no effect */
        const Place *place;
        const SyntaxPiece *pieces;
        const List *list;
        const Ast *function;
        const Builtin *builtin;
        const Selection *selection;
        const Symbol *symbol;
    };
} Value;

struct List {
    const Value *items;
    unsigned count, depth;
};

typedef struct Binding {
    const Name *name;
    Value value;
    const struct Binding *outer;
} Binding;

struct Global {
    const Ast *node; /* NULL if built in */
    unsigned index;  /* among its kind */
    bool is_started, is_done;
    Value value;
};

/* Every Storage of the model is the start of one of these. */
typedef struct Cell {
    Storage storage;
    bool is_fixed;       /* nothing changes it once it can be read */
    unsigned written_at; /* by the checker's clock */
    const List *table;
} Cell;

/* Every Local is the start of one of these. */
typedef struct Definition {
    Local local;
    const Expr *value; /* NULL for a loop counter */
    unsigned made_at;
} Definition;

typedef struct Block {
    Stmt *first, *last;
} Block;

typedef struct Frame {
    const Ast *function;
    Location called_at;
    const Type *hint;
    const struct Frame *caller;
} Frame;

/* The row that a family's `for` clause has reached. */
typedef struct Row {
    const Ast *clause;
    unsigned index;
    const struct Row *outer;
} Row;

/* The form that is being built. */
typedef struct Draft {
    Form *form;
    Operand *operands[MAX_OPERANDS];
    GPtrArray *cells;
    Location file_write;                 /* to a file indexed at run time */
    bool faults_in_loop, floats_in_loop; /* in the latest outermost one */
    bool is_after_float;                 /* on some path to here */
} Draft;

/* Saved and restored as a whole. */
typedef struct Context {
    const Binding *scope;
    const Binding *ambient; /* what the functions that it calls see too */
    const Fact *facts;
    Block *block;
    Draft *draft; /* NULL outside an instruction */
    const Frame *frame;
    const Ast *family;
    const Row *row;
    const char *member;
    unsigned loop_entered_at;
    uint64_t repeats; /* of the enclosing loops together, or 0 */
    bool is_body;
    bool is_static; /* in a clause that must do without statements */
    bool may_wait;  /* for a member, if it meets VALUE_LATER */
    unsigned depth;
    jmp_buf *recovery;
} Context;

struct Checker {
    Arena *arena;
    Reader *reader;
    Isa *isa;
    Context now;
    unsigned clock; /* ticks at each write and each loop */
    const Type *int_types[2][MAX_VALUE_BITS + 1];
    const Type *address_type;

    GPtrArray *forms;
    GHashTable *form_names;
    GHashTable *encodings; /* strings already parsed */
    Draft draft;

    Location errors[MAX_ERRORS];
    unsigned error_count, failure_count;
    size_t work, work_limit; /* see budget.c */
    bool is_stopped, needs_member;
};

/* failure.c: an error unwinds to the nearest attempt(). */

G_NORETURN void fail(Checker *c, Location at, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
G_NORETURN void fail_expected(Checker *c, Location at, const char *wanted,
                              Value found);
/* Unwinds with no message. */
G_NORETURN void abandon(Checker *c);
/* Reports and goes on. False if that place already has an error. */
bool complain(Checker *c, Location at, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* False if `action` failed, in which case the context is as it was. */
bool attempt(Checker *c, void (*action)(Checker *c, void *data), void *data);
bool is_reported(const Checker *c, Location at);

/* budget.c: whatever takes longer than a step adds to `work` itself. */

/* A unit is about the time to follow a link. */
enum {
    WORK_OF_STEP = 16
};

/* Counts a step, and stops the checker if it has done too much. */
void spend(Checker *c, Location at);
bool is_over_budget(const Checker *c);
/* For the next declaration or member. */
void renew_budget(Checker *c);

/* type.c */

const Type *type_int(Checker *c, unsigned bits, bool is_signed);
const Type *type_bool(Checker *c);
/* Of TYPE_BITS or TYPE_MASK. */
const Type *type_sized(Checker *c, TypeKind kind, unsigned bits);
const Type *type_array(Checker *c, const Type *lane, unsigned count);
/* The narrowest of 8, 16, 32... bits. */
const Type *type_holding(Checker *c, Range range);
bool type_equal(const Type *a, const Type *b);
Range type_range(Checker *c, const Type *type);
void require_lane_type(Checker *c, Location at, const Type *lane);

/* value.c */

Value value_int(const Expr *expr, const Type *type);
Value value_small(Checker *c, Location at, int64_t number);
Value value_type(const Type *type);
Value value_list(Checker *c, Location at, ValueKind kind, const Value *items,
                 unsigned count);
bool value_is_int(Value value);
bool value_is_constant(Value value);
/* As in "a list" or "bits(128)". */
const char *describe(Checker *c, Value value);
const char *describe_range(Checker *c, Range range);
bool values_equal(Checker *c, Location at, Value a, Value b);

/* These fail if the value is something else. */
Value as_kind(Checker *c, Location at, Value value, ValueKind kind);
const Type *as_type(Checker *c, Location at, Value value);
const Type *as_int_type(Checker *c, Location at, Value value);
const Expr *as_int(Checker *c, Location at, Value value);
Int as_constant(Checker *c, Location at, Value value);
unsigned as_count(Checker *c, Location at, Value value, unsigned least,
                  unsigned most, const char *what);
/* A place of TYPE_BITS or TYPE_MASK. */
Value as_lanes(Checker *c, Location at, Value value);
/* What the value is now, whatever is assigned later. */
Value snapshot(Checker *c, Location at, Value value, const char *name);

/* scope.c */

void declare(Checker *c, const Name *name, Value value);
void declare_pattern(Checker *c, const Ast *pattern, Value value);
/* Gives each name of the pattern a value of this kind. */
void declare_unknown(Checker *c, const Ast *pattern, ValueKind kind);
Value look_up(Checker *c, const Ast *node);
/* NULL if no type has the name; other things that hide it do not count. */
const Type *look_up_type(Checker *c, const Ast *node);
/* For an error `at`. */
void offer_names(Checker *c, Location at, Suggestion *suggestion,
                 bool only_types);

/* term.c: expressions of the model, folded as they are made. */

/* Works out what `expr` depends on and narrows its range by the facts. */
const Expr *term_new(Checker *c, Expr expr);
const Expr *term_constant(Checker *c, Location at, Int value);
const Expr *term_small(Checker *c, Location at, int64_t value);
/* op_range(), within the budget. */
Range term_range(Checker *c, Op op, Range a, Range b);
const Expr *term_op(Checker *c, Location at, Op op, const Expr *a,
                    const Expr *b);
const Expr *term_op_small(Checker *c, Op op, const Expr *a, int64_t b);
const Expr *term_wrap(Checker *c, const Expr *a, const Type *type);
const Expr *term_truth(Checker *c, const Expr *a);
const Expr *term_select(Checker *c, const Expr *condition, const Expr *yes,
                        const Expr *no);
const Expr *term_read(Checker *c, Location at, const Place *place, Range range);
const Expr *term_field(Checker *c, Location at, const Operand *operand);
/* The same expression under today's facts. */
const Expr *term_refresh(Checker *c, const Expr *expr);
bool term_is(const Expr *expr, long value);

/* facts.c: what conditions have shown. */

void assume(Checker *c, const Expr *condition, bool truth);
Range known_range(Checker *c, const Expr *expr);
bool may_be_zero(Checker *c, const Expr *expr);

/* draft.c: the storages, locals and statements of a form. */

Draft *require_draft(Checker *c, Location at);
void emit(Checker *c, Stmt stmt);
void emit_block(Checker *c, Block block);
void add_effect(Checker *c, Location at, Effect effect);
Cell *cell_of(const Place *place);
Cell *new_cell(Checker *c, Location at, Storage storage);
Value whole_place(Checker *c, Location at, Cell *cell);
/* A variable that is written once. */
Value new_temporary(Checker *c, Location at, const char *name,
                    const Type *type);
Operand *new_operand(Checker *c, Location at, Operand operand);
Value operand_place(Checker *c, Location at, const Operand *operand);
const Expr *new_counter(Checker *c, Location at, const char *name, Range range);
/* Gives the form its operands and storages. */
void finish_draft(Checker *c, const Draft *draft);
/* Evaluates `expr` here, once. Anything with an effect needs this at once. */
const Expr *bind_local(Checker *c, const Expr *expr, const char *name);
/* Binds it if evaluating `later` could change it. */
const Expr *bind_before(Checker *c, const Expr *expr, const Ast *later);

/* place.c */

/* Turns a file declared without a count into its register; leaves others. */
Value single_register(Value value);
/* Turns a register named outright into its operand; leaves other values. */
Value resolve(Checker *c, Location at, Value value);
Value retype(Checker *c, Value place, const Type *type);
Value select_lane(Checker *c, Location at, Value whole, const Type *lane,
                  const Expr *index);
Value select_bits(Checker *c, Location at, Value whole, const Expr *shift,
                  const Type *type);
Value cast(Checker *c, Location at, const Type *type, Value value);
/* The same place, whatever its index reads. */
Value fix_index(Checker *c, Value place);
Value as_writable(Checker *c, Location at, Value value);
void assign(Checker *c, Location at, Value place, Value value);
bool is_flag(Value value);
void set_flag(Checker *c, Location at, Value flag, const Expr *condition);
void require_index(Checker *c, Location at, const Expr *index, unsigned count,
                   const char *item);

/* branch.c */

typedef struct Arm {
    Block block;
    Value value;
    const Fact *facts;
    Context outer;
    bool starts_after_float, ends_after_float;
} Arm;

/* Between these, statements go to the arm. `condition` may be NULL. */
void arm_begin(Checker *c, Arm *arm, const Expr *condition, bool truth);
void arm_end(Checker *c, Location at, Arm *arm, Value value);
Value join_arms(Checker *c, Location at, const Expr *condition, Arm *yes,
                Arm *no);
/* For values that need no statements. */
Value choose(Checker *c, Location at, const Expr *condition, Value yes,
             Value no);
/* Gives the counter. The loop's statements go to the arm until loop_end(). */
const Expr *loop_begin(Checker *c, Arm *loop, const Ast *counter, Range range);
void loop_end(Checker *c, Location at, Arm *loop, const Expr *counter);

/* text.c */

Value value_text(Checker *c, const char *text);
Value value_piece(Checker *c, SyntaxPiece piece);
Value evaluate_string(Checker *c, const Ast *node);
/* NULL unless it is a string known at compile time. */
const char *plain_text(Value value);
const char *as_text(Checker *c, Location at, Value value);
Value choose_text(Checker *c, Location at, const Expr *condition, Value yes,
                  Value no);
/* A wording for each way through the string's choices. */
const Wording *list_wordings(Checker *c, Location at, Value string);

/* expression.c, index.c and reduction.c */

Value evaluate(Checker *c, const Ast *node);
/* `hint` is the type of the place assigned, for `sat`. */
Value evaluate_for(Checker *c, const Ast *node, const Type *hint);
const Expr *evaluate_int(Checker *c, const Ast *node);
/* Gives 0 or 1, which the evaluation of `owner` does not change. */
const Expr *evaluate_condition(Checker *c, const Ast *node, const Ast *owner);
bool evaluate_choice(Checker *c, const Ast *node);
const Type *evaluate_type(Checker *c, const Ast *node);
/* Of a AST_RANGE: gives the count, which may be 0. */
unsigned evaluate_bounds(Checker *c, const Ast *node, Range *range);
const List *evaluate_rows(Checker *c, const Ast *rows);
/* An operator as the user wrote it, with its checks. */
const Expr *apply_operator(Checker *c, Location at, Op op, const Expr *a,
                           const Expr *b);
Value evaluate_index(Checker *c, const Ast *node);
Value evaluate_slice(Checker *c, const Ast *node);
Value evaluate_member(Checker *c, const Ast *node);
Value evaluate_reduction(Checker *c, const Ast *node);

/* call.c and builtin.c */

enum {
    MAX_ARGUMENTS = 16
};

typedef struct Call {
    const Builtin *builtin;
    Location at;
    const Type *hint;
    unsigned count;
    Value values[MAX_ARGUMENTS];
    Location places[MAX_ARGUMENTS];
} Call;

struct Builtin {
    const char *name;
    unsigned least, most; /* arguments */
    Value (*call)(Checker *c, const Call *call);
    int variant; /* tells apart the rows that share `call` */
};

Value evaluate_call(Checker *c, const Ast *node, const Type *hint);
const Expr *int_argument(Checker *c, const Call *call, unsigned index);
void declare_builtin(Checker *c, const char *name, Value value);
void declare_builtins(Checker *c, const Builtin *table, size_t count);
void declare_standard_builtins(Checker *c);

/* float-builtin.c and float-environment.c */

void declare_float_builtins(Checker *c);
/* `exponent` or `fraction` of a format; VALUE_NONE for anything else. */
Value float_property(Checker *c, Location at, Value base, const char *name);
/* The FloatEvent that a string names. */
unsigned as_event(Checker *c, Location at, Value value);
Value check_environment(Checker *c, const Ast *node, const Symbol *symbol);
/* Its settings and events, with no values. */
void declare_environment_names(Checker *c);

/* statement.c */

/* Gives what they return, VALUE_NONE if they end, VALUE_NEVER if they raise. */
Value run_statements(Checker *c, const Ast *statements);
void run_let(Checker *c, const Ast *node);

/* declaration.c, register.c, family.c, encoding.c, overlap.c and uncalled.c */

void check_declarations(Checker *c, const GPtrArray *declarations,
                        Location start);
Value global_value(Checker *c, Location at, Global *global);
Value check_register_file(Checker *c, const Ast *node, unsigned index);
void check_isa_property(Checker *c, void *data);
void check_abi_property(Checker *c, void *data);
void check_family(Checker *c, const Ast *node);
/* The first of this kind, or NULL. */
const Ast *find_clause(const Ast *clauses, AstKind kind);
/* Gives where it ends. */
Location check_encoding(Checker *c, const Ast *family);

typedef enum Finding {
    FOUND_NONE,
    FOUND_WORD,
    FOUND_TOO_HARD,
} Finding;

/* Looks for a word of the form that meets `condition` too. */
Finding find_word_where(Checker *c, const Form *form, const Expr *condition,
                        uint64_t *word);
void check_overlaps(Checker *c);
void check_uncalled(Checker *c, const GPtrArray *declarations);

#endif
