/*
 * The checker turns a syntax tree into the typed model by running it at compile
 * time. What it can work out then, such as types, lists and calls, it folds
 * away. The rest it emits as the statements of the form that it is building.
 *
 * load.c reads the files, declaration.c visits each declaration, and family.c
 * expands an instruction into members, of which member.c makes forms. Bodies go
 * through statement.c and expression.c. The sections below name the other
 * files.
 *
 * evaluate_X() takes a syntax tree, as_X() converts a Value, and require_X()
 * only tests. All fail, and do not return, if they find something else.
 */
#pragma once

#include "lang/syntax/syntax.h"

#include <setjmp.h>

enum {
    MAX_TYPE_BITS = 65536,
    MAX_ITERATIONS = 65536,
    MAX_LIST_LENGTH = 4096,
    MAX_REGISTERS = 1024,
    MAX_FILES = 256,
    MAX_CLAUSES = 64,
    /* Of the modes that choose among types, or among an alias's registers. */
    MAX_CHOOSING_BITS = 8,
};

#define NEW(c, ...) ARENA_MAKE((c)->arena, __VA_ARGS__)

typedef struct Binding Binding;
typedef struct Builtin Builtin;
typedef struct Checker Checker;
typedef struct Fact Fact;
typedef struct List List;
typedef struct Member Member;

/* An operand decoder, and the values of its parameters once it has them. */
typedef struct Decoder {
    const Ast *node;
    const Binding *arguments;
} Decoder;

/* A place in a named memory. */
typedef struct Address {
    const Memory *memory;
    const Expr *flat;
} Address;

/* Some registers of a file, or some bits of one. */
typedef struct Selection {
    const RegisterFile *file;
    unsigned first, count;
    unsigned first_bit;
    const Expr *group; /* how many in a row make one operand, or NULL for 1 */
} Selection;

/* The comments name the members of Value that each kind uses. */
typedef enum ValueKind {
    VALUE_NONE,   /* from a function that returns nothing */
    VALUE_NEVER,  /* from code that always raises an exception */
    VALUE_BROKEN, /* from code whose error has been reported */
    VALUE_LATER,  /* depends on operands, and no member is chosen yet */
    VALUE_ABSENT, /* an operand that this member leaves out */
    VALUE_INT,    /* expr, and type if it has one */
    VALUE_PLACE,  /* place, type; with `shift`, bits of an integer place */
    VALUE_PC,
    VALUE_TYPE,         /* type */
    VALUE_STRING,       /* pieces, never empty, and no two texts in a row */
    VALUE_TUPLE,        /* list */
    VALUE_LIST,         /* list */
    VALUE_FUNCTION,     /* function */
    VALUE_BUILTIN,      /* builtin */
    VALUE_FILE,         /* selection */
    VALUE_REGISTER,     /* selection, type */
    VALUE_FIELD,        /* type, and its default in expr */
    VALUE_DECODER,      /* decoder */
    VALUE_CASE,         /* member: the case of a decoder that an operand has */
    VALUE_MEMORY,       /* type, and access: the load that would read it */
    VALUE_NAMED_MEMORY, /* memory */
    VALUE_ADDRESS,      /* address */
    VALUE_CPU,
    VALUE_FEATURE, /* symbol, here and in the kinds below */
    VALUE_EXCEPTION,
    VALUE_CHECK,
    VALUE_ENVIRONMENT,
} ValueKind;

/* What an expression of the source comes to. */
typedef struct Value {
    ValueKind kind;
    bool is_writable;
    bool
        is_derived; /* from a field, mode or the like, even if it is constant */
    const Type *type;
    const Operand *operand; /* if this is the whole of one */
    const Symbol *mode;     /* if this is one, which can be assigned */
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
        const Decoder *decoder;
        Member *member; /* also for the VALUE_NONE that a case gives */
        const Stmt *access;
        const Memory *memory;
        const Address *address;
    };
} Value;

struct List {
    const Value *items;
    unsigned count, depth;
};

/* A scope is a chain of these, from the innermost name out. */
struct Binding {
    const Name *name;
    Value value;
    const Binding *outer;
};

/* A declared name. It gets its value when it is first used. */
struct Global {
    const Ast *node; /* NULL if built in */
    unsigned index;  /* among its kind */
    bool is_started, is_done;
    Value value;
};

/* Which other copies of a register see what is assigned to this one. */
typedef enum Sharing {
    SHARED_NEVER,
    SHARED_IF_INDEXING, /* it is named outright, and none is indexed so far */
    SHARED_ALWAYS, /* its form indexes registers, or has operand decoders */
} Sharing;

/* A Storage of the model, with what only the checker needs to know of it. */
typedef struct Cell {
    Storage storage;
    bool is_fixed;                /* nothing changes it once it can be read */
    unsigned written_at, read_at; /* by the checker's clock */
    const void *origin; /* a List, Register or RegisterFile that it holds */
    Sharing sharing;
    const Expr *index;  /* of a register, within its bank */
    const Stmt *access; /* the memory that each assignment writes through to */
} Cell;

/* Likewise for a Local. */
typedef struct Definition {
    Local local;
    const Expr *value; /* NULL for a loop counter */
    const Ast *counter;
    unsigned made_at; /* by the checker's clock */
} Definition;

typedef struct Block {
    Stmt *first, *last;
} Block;

/* A call that is being inlined. */
typedef struct Frame {
    const Ast *function;
    Location called_at;
    const Type *hint; /* for its result; see evaluate_for() */
    const struct Frame *caller;
} Frame;

/* The row that a family's `for` clause has reached. */
typedef struct Row {
    const Ast *clause;
    unsigned index;
    const struct Row *outer;
} Row;

/* The form that is being built. */
/* What an instruction does that matters to a fault, as bits. */
typedef enum Deed {
    DEED_FAULT = 1, /* a load, a store, a raise or a check */
    DEED_STORE = 2,
    DEED_WRITE_FILE =
        4, /* at a run-time index, which changes the CPU at once */
    DEED_FLOAT = 8,
    DEED_TRAP = 16, /* floating point under an environment that raises */
    DEED_SCALABLE_FLOAT = 32, /* floating point in a scalable loop */
} Deed;

typedef struct Draft {
    Form *form;
    Operand *operands[MAX_OPERANDS];
    GPtrArray *cells;
    GPtrArray *shared_writes; /* see sharing.c */
    bool has_decoders;
    bool returns_by_jump; /* it is HOOK_BEFORE */
    bool is_routine;      /* it is no instruction, and C can index any file */
    unsigned deeds;       /* on some path to here */
    unsigned loop_deeds;  /* in the latest outermost loop */
    GSList *environments; /* that it computes under, the latest first */
} Draft;

/* What earlier tries at a declaration have shown it to need. See retry.c. */
typedef struct Needs {
    const Symbol *modes[MAX_CHOOSING_BITS]; /* as compile-time values */
    unsigned mode_count, mode_bits;
    GSList *unrolled;    /* the counters of loops to unroll */
    GSList *whole_files; /* those indexed at run time */
    jmp_buf again;
    bool indexes_registers;
} Needs;

/* Where the checker is. An arm or an attempt() saves and restores all of it. */
typedef struct Context {
    const Binding *scope;
    const Binding *ambient; /* the part of it that called functions see too */
    const Fact *facts;
    Block *block; /* where statements go */
    Draft *draft; /* NULL outside an instruction or an environment */
    Needs *needs; /* NULL where there is only one try */
    unsigned loop_entered_at;  /* by the clock, or 0 outside any loop */
    unsigned loops_entered_at; /* the same, for the outermost one */
    bool is_unrolling;         /* a loop, for the registers that it indexes */
    bool is_alias;             /* in the parts of one */
    bool is_scalable;          /* in such a loop */
    bool has_fault;            /* in the arm `on fault` of one */
    uint64_t repeats;          /* of the enclosing loops together, or 0 */
    bool is_body;              /* past the clauses */
    bool forbids_statements;   /* in a clause that must be an expression */
    bool awaits_member; /* in a `let` clause that can still be deferred */
    unsigned depth;     /* of nested expressions, statements and calls */
    jmp_buf *recovery;  /* where fail() goes */

    /* How it got here, for the notes after an error. */
    const Frame *frame;
    const Ast *family;
    const Row *row;
    const char *member;
} Context;

struct Checker {
    GSList *abi_properties; /* of Ast, from the sections so far */
    Arena *arena;
    Reader *reader;
    Isa *isa;
    Context now;
    unsigned derivations; /* uses of names whose values are not written out */
    unsigned clock;       /* ticks at each write and each loop, to date facts */
    const Type *int_types[2][MAX_VALUE_BITS + 1];
    const Type *address_type;
    const Memory *small_memory; /* the only one, if its end needs care */
    bool is_big_endian;

    GPtrArray *forms;
    /* Their indices follow those of the declared files and modes. */
    GPtrArray *mode_files, *implied_modes;
    unsigned declared[AST_KIND_COUNT]; /* how many there are of each kind */
    GHashTable *form_names;            /* to where each is declared */
    GHashTable *encodings; /* strings of encoding items, already parsed */
    Draft draft;           /* kept, to be used for each instruction */

    Location errors[MAX_ERRORS];
    unsigned error_count;    /* those reported */
    unsigned failure_count;  /* with the repeats, which are not */
    size_t work, work_limit; /* see budget.c */
    bool is_stopped;         /* by too many errors, or by a limit */
    bool is_deferring; /* it unwinds to defer a clause, not for an error */
};

/* failure.c: an error unwinds to the nearest attempt(). */

#define fail(c, ...) (complain(c, __VA_ARGS__), abandon(c))
G_NORETURN void fail_expected(Checker *c, Location at, const char *wanted,
                              Value found);
/* Unwinds with no message. */
G_NORETURN void abandon(Checker *c);
/* Reports and goes on. False if that place already has an error. */
bool complain(Checker *c, Location at, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Runs `action`. If that fails, restores the context and gives false. */
bool attempt(Checker *c, void (*action)(Checker *c, void *data), void *data);
bool is_reported(const Checker *c, Location at);

/* budget.c: limits the time. Code that is slow adds to `work` itself. */

/* A unit of work takes about as long as following a pointer. */
enum {
    WORK_OF_STEP = 16
};

/* Counts a step, and stops the checker if it has done too much. */
void spend(Checker *c, Location at);
bool is_over_budget(const Checker *c);
/* For the next declaration or member. */
void renew_budget(Checker *c);

/* retry.c: starting a declaration again, knowing more about it. */

/* Runs `action`, with `now.needs` set, until it gets through. */
void run_with_retries(Checker *c, void (*action)(Checker *c, void *data),
                      void *data);
G_NORETURN void retry(Checker *c);
/* Adds an item to one of the lists of Needs. */
void note_need(Checker *c, GSList **list, const void *item);
/* If `expr` is of modes alone, starts again for each of their values. */
void ask_for_constant(Checker *c, Location at, const Expr *expr);
/* Runs `action` in a branch for each value of the modes that are needed. */
void branch_on_modes(Checker *c, const Ast *node,
                     void (*action)(Checker *c, void *data), void *data);
bool must_unroll(const Checker *c, const Ast *counter);

/* mode.c: modes, and the registers that hold them. */

Value check_mode(Checker *c, const Ast *node, Symbol *mode);
void require_room_for_mode(Checker *c, const Symbol *mode);
/* For one that is added to `implied_modes`. */
unsigned next_mode_index(const Checker *c);
const Expr *term_mode(Checker *c, Location at, const Symbol *mode);
/* The register through which it is assigned. */
Value mode_register(Checker *c, const Symbol *mode);
/* In an alias, a single integer register reads as a mode. Leaves the rest. */
Value register_as_mode(Checker *c, Location at, Value value);

/* cpu-model.c: parameters, features as numbers, and `cpu` declarations. */

Value check_parameter(Checker *c, const Ast *node, Symbol *mode);
const Expr *term_feature(Checker *c, Location at, const Symbol *feature);
/* The `set` of a property whose Expr may read features and parameters. */
const Expr *as_cpu_number(Checker *c, Location at, const Expr *number);
void set_cpu_number(Checker *c, const Ast *value, void *member);
/* Call it when the isa's features and modes are listed. */
void check_cpu_models(Checker *c, const GPtrArray *declarations);

/* type.c: making and comparing types. */

const Type *type_int(Checker *c, unsigned bits, bool is_signed);
const Type *type_bool(Checker *c);
/* Of TYPE_BITS or TYPE_MASK. */
const Type *type_sized(Checker *c, TypeKind kind, unsigned bits);
const Type *type_array(Checker *c, const Type *lane, unsigned count);
/* The narrowest integer of 8, 16, 32... bits that holds the range. */
const Type *type_holding(Checker *c, Location at, Range range);
bool type_equal(const Type *a, const Type *b);
Range type_range(Checker *c, const Type *type);
void require_lane_type(Checker *c, Location at, const Type *lane);

/* value.c: making, describing and converting values. */

Value value_int(const Expr *expr, const Type *type);
Value value_small(Checker *c, Location at, int64_t number);
Value value_type(const Type *type);
Value value_list(Checker *c, Location at, ValueKind kind, const Value *items,
                 unsigned count);
bool value_is_int(Value value);
bool value_is_constant(Value value);
/* Whether it is a list or a tuple. */
bool has_items(Value value);
/* As in "a list" or "bits(128)". */
const char *describe(Checker *c, Value value);
/* As in "is 3" or "can be 0 to 7". */
const char *describe_range(Checker *c, Range range);
/* False unless it is known at compile time that they are equal. */
bool values_equal(Checker *c, Location at, Value a, Value b);

Value as_kind(Checker *c, Location at, Value value, ValueKind kind);
const Type *as_type(Checker *c, Location at, Value value);
const Type *as_int_type(Checker *c, Location at, Value value);
const Expr *as_int(Checker *c, Location at, Value value);
Int as_constant(Checker *c, Location at, Value value);
/* A constant from `least` to `most`. `what` names it in the error. */
unsigned as_count(Checker *c, Location at, Value value, unsigned least,
                  unsigned most, const char *what);
unsigned evaluate_count(Checker *c, const Ast *node, unsigned least,
                        unsigned most, const char *what);
/* A place of TYPE_BITS or TYPE_MASK. */
Value as_lanes(Checker *c, Location at, Value value);
/* Keeps the value as it is now, in a copy if an assignment could change it. */
Value snapshot(Checker *c, Location at, Value value, const char *name);

/* scope.c: names. */

void declare(Checker *c, const Name *name, Value value);
void declare_pattern(Checker *c, const Ast *pattern, Value value);
/* Gives each name of the pattern a value of this kind. */
void declare_unknown(Checker *c, const Ast *pattern, ValueKind kind);
Value look_up(Checker *c, const Ast *node);
/* NULL if no type has the name; other things that hide it do not count. */
const Type *look_up_type(Checker *c, const Ast *node);
/* Offers each name in scope as the one that was meant, for an error `at`. */
void offer_names(Checker *c, Location at, Suggestion *suggestion,
                 bool only_types);

/* term.c: a term is an Expr of the model. These fold what they can. */

/* Works out what `expr` depends on and narrows its range by the facts. */
const Expr *term_new(Checker *c, Expr expr);
#define TERM(c, KIND, AT, RANGE, ...)                                          \
    term_new(                                                                  \
        c,                                                                     \
        (Expr){ .kind = (KIND), .at = (AT), .range = (RANGE), __VA_ARGS__ })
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
bool term_is(const Expr *expr, long value);
bool term_is_all_narrow(const Expr *expr);
/*
 * The same value from fields and modes alone, folded under the facts that now
 * hold, and defined whatever they are. NULL if it needs more.
 */
const Expr *term_rebuild(Checker *c, const Expr *expr);

/* facts.c: what the conditions on the way here say about ranges. */

bool same_term(const Expr *a, const Expr *b);
void assume(Checker *c, const Expr *condition, bool truth);
/* `earlier && condition == truth`, not folded. `earlier` may be NULL. */
const Expr *conjoin(Checker *c, const Expr *earlier, const Expr *condition,
                    bool truth);
Range known_range(Checker *c, const Expr *expr);
/* The same expression, narrowed by the facts that hold here. */
const Expr *term_refresh(Checker *c, const Expr *expr);
bool may_be_zero(Checker *c, const Expr *expr);

/* draft.c: the storages, locals and statements of a form. */

/* `draft` is zero, or has been used before. */
void begin_draft(Checker *c, Draft *draft, Form *form);
Draft *require_draft(Checker *c, Location at);
void emit(Checker *c, Stmt stmt);
#define EMIT(c, KIND, AT, ...)                                                 \
    emit(c, (Stmt){ .kind = (KIND), .at = (AT), __VA_ARGS__ })
void emit_block(Checker *c, Block block);
void add_effect(Checker *c, Location at, Effect effect);
void add_deeds(Checker *c, Location at, unsigned deeds);
Cell *cell_of(const Place *place);
Cell *new_cell(Checker *c, Location at, Storage storage);
/* NULL if the form has no cell with that origin. */
Cell *find_cell(Checker *c, Location at, const void *origin);
Value whole_place(Checker *c, Location at, Cell *cell);
Value fresh_variable(Checker *c, Location at, const char *name,
                     const Type *type);
/* One that is written once. */
Value new_temporary(Checker *c, Location at, const char *name,
                    const Type *type);
Operand *new_operand(Checker *c, Location at, Operand operand);
/* The same for one of these registers. Gives the cell with its private copy. */
Cell *new_register_operand(Checker *c, Location at, Operand operand,
                           Selection among);
/* Gives a use of it. `value` is NULL for a loop counter. */
const Expr *define_local(Checker *c, Location at, const char *name, Range range,
                         const Expr *value);
/* Gives the form its body, operands and storages. */
void finish_draft(Checker *c);
/*
 * Emits a `let`, unless `expr` is cheap to repeat, and gives what to use in its
 * place. A term with an effect must be bound as soon as it is made.
 */
const Expr *bind_local(Checker *c, const Expr *expr, const char *name);
/* Binds it if evaluating `later` could change it. */
const Expr *bind_before(Checker *c, const Expr *expr, const Ast *later);

/* place.c: what can be read in lanes or assigned. */

/* Turns a file declared without a count into its register; leaves others. */
Value single_register(Value value);
/* Turns a register such as G[30] into an implicit operand; leaves others. */
Value resolve(Checker *c, Location at, Value value);
/* The same bits, seen as another type of that size. */
Value retype(Checker *c, Value place, const Type *type);
Value select_lane(Checker *c, Location at, Value whole, const Type *lane,
                  const Expr *index);
Value select_bits(Checker *c, Location at, Value whole, const Expr *shift,
                  const Type *type);
Value cast(Checker *c, Location at, const Type *type, Value value);
/* Evaluates the index now, so that later assignments cannot move the place. */
Value fix_index(Checker *c, Value place);
Value as_writable(Checker *c, Location at, Value value);
void assign(Checker *c, Location at, Value place, Value value);
bool is_flag(Value value);
void set_flag(Checker *c, Location at, Value flag, const Expr *condition);
void require_index(Checker *c, Location at, const Expr *index, unsigned count,
                   const char *item);

/* file-index.c: registers that the body names or indexes. */

Value index_file(Checker *c, const Ast *node, const Selection *base);
/* A register that is named outright, as a place. */
Value named_register(Checker *c, Location at, const RegisterFile *file,
                     unsigned number);
/* The place for a register operand that is shared. */
Value shared_register(Checker *c, Location at, Cell *cell);
/* Its place in the file's `registers`. */
const Expr *banked_number(Checker *c, const RegisterFile *file,
                          const Expr *index);

/* sharing.c: copies of registers that may turn out to be one register. */

/* Call it after emitting an assignment to an operand. */
void share_write(Checker *c, const Place *place);
void finish_sharing(Checker *c);

/* memory.c: loads and stores. */

void declare_memory_builtins(Checker *c);
Value load_from(Checker *c, Value memory);
/* A variable that stands for the memory. It loads it if the direction has IN.
 */
Value memory_place(Checker *c, Value memory, Direction direction);
/* Stores such a variable. */
void write_through(Checker *c, Location at, Cell *cell);

/* named-memory.c and straddle.c */

Value check_memory(Checker *c, const Ast *node);
/* Lists them in the isa. Call it before any access is checked. */
void check_memories(Checker *c, const GPtrArray *declarations);
Value address_in(Checker *c, const Memory *memory, const Expr *address);
/* Emits a load or a store, which may pass the end of its memory. */
void emit_wrapping(Checker *c, Stmt access);

/* branch.c: control flow that is not decided at compile time. */

/* One side of a condition, or the body of a loop. */
typedef struct Arm {
    Block block;
    Value value;
    const Fact *facts;
    Context outer;
    unsigned first_deeds, last_deeds;
} Arm;

typedef Value ArmFunction(Checker *c, const Ast *node, bool truth,
                          const void *data);
/* Runs each arm that the condition allows, and gives the value of the whole. */
Value branch(Checker *c, const Ast *node, const Expr *condition,
             ArmFunction *run, const void *data);
/* The same for two values that are already evaluated. */
Value choose(Checker *c, Location at, const Expr *condition, Value yes,
             Value no);
/* Gives the counter. The loop's statements go to the arm until loop_end(). */
const Expr *loop_begin(Checker *c, Arm *loop, const Ast *counter, Range range);
void loop_end(Checker *c, Location at, Arm *loop, const Expr *counter);

/* scalable.c: registers whose length depends on modes, and groups of them. */

void declare_scalable_builtins(Checker *c);
/* Gives an operand of such a file its type and its first register. */
void scale_operand(Checker *c, Location at, Operand *operand,
                   const Expr *group);
/* The index of a lane of a scalable operand, which may be any integer. */
const Expr *scalable_index(Checker *c, Location at, const Type *lane,
                           const Expr *index);
/* Fails if the type is scalable. */
void require_fixed(Checker *c, Location at, const Type *type);
/* Refuses what a finished form may not do, if it has anything scalable. */
void finish_scalable(Checker *c);

/* scalable-loop.c: loops whose bounds are not known at compile time. */

/* False, having done nothing, if the bounds are to be known by then. */
bool run_scalable_loop(Checker *c, const Ast *node, Value *result);
void run_fault_again(Checker *c, const Ast *node);

/* text.c: strings. */

Value value_piece(Checker *c, SyntaxPiece piece);
const char *piece_text(Checker *c, const SyntaxPiece *piece, Int value);
Value evaluate_string(Checker *c, const Ast *node);
/* NULL unless it is a string known at compile time. */
const char *plain_text(Value value);
const char *as_text(Checker *c, Location at, Value value);
const char *evaluate_text(Checker *c, const Ast *node);
Value choose_text(Checker *c, Location at, const Expr *condition, Value yes,
                  Value no);
/* A wording for each way through the string's choices. */
const Wording *list_wordings(Checker *c, Location at, Value string);

/* expression.c, index.c and reduction.c */

Value evaluate(Checker *c, const Ast *node);
/* `hint` is the type of the place assigned, for `sat`. */
Value evaluate_for(Checker *c, const Ast *node, const Type *hint);
const Expr *evaluate_int(Checker *c, const Ast *node);
/* Gives 0 or 1, bound first if the rest of `owner` could change it. */
const Expr *evaluate_condition(Checker *c, const Ast *node, const Ast *owner);
/* A condition that must be known at compile time. */
bool evaluate_choice(Checker *c, const Ast *node);
const Type *evaluate_type(Checker *c, const Ast *node);
/* For an AST_RANGE. Gives how many values it has, which may be 0. */
unsigned evaluate_bounds(Checker *c, const Ast *node, Range *range);
const List *evaluate_rows(Checker *c, const Ast *rows);
/* An operator as the user wrote it, with its checks. */
const Expr *apply_operator(Checker *c, Location at, Op op, const Expr *a,
                           const Expr *b);
Value evaluate_index(Checker *c, const Ast *node);
/* An item of a list of constants. */
const Expr *table_item(Checker *c, Location at, const List *list,
                       const char *name, const Expr *index);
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
    Location places[MAX_ARGUMENTS]; /* of the arguments in the source */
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
/* Notes that the instruction computes under it. */
void use_environment(Checker *c, Location at, const Environment *environment);
/* Refuses what a finished form may not do, given its environments. */
void finish_environments(Checker *c);

/* statement.c */

/* Gives what they return, or VALUE_NEVER. The caller restores the scope. */
Value run_statements(Checker *c, const Ast *statements);
void run_let(Checker *c, const Ast *node);

/* declaration.c, and a file for each of the larger kinds of declaration */

void check_declarations(Checker *c, const GPtrArray *declarations,
                        Location start);
Value global_value(Checker *c, Location at, Global *global);
Value check_register_file(Checker *c, const Ast *node, unsigned index);
void check_isa(Checker *c, const Ast *node);
void check_abi(Checker *c, const Ast *node);
void check_family(Checker *c, const Ast *node);
Value check_decoder(Checker *c, const Ast *node);
void check_uncalled(Checker *c, const GPtrArray *declarations);

/* hook.c: routines, which are forms with no encoding. */

void check_hook(Checker *c, const Ast *node);
void check_occasion(Checker *c, const Ast *node);
void begin_routine(Checker *c, Form *form);
/* Its next storage, which the routine's caller fills in. */
void declare_parameter(Checker *c, TypedName parameter, bool is_result);
/* False if it has other effects, or uses more than integer registers. */
bool finish_routine(Checker *c, unsigned effects, bool may_assign);

/* exception.c */

Value check_exception(Checker *c, const Ast *node, Symbol *symbol);
void run_raise(Checker *c, const Ast *node);
/* The `set` of the property `signals`. */
void set_signals(Checker *c, const Ast *value, void *member);

/* property.c: what `isa { ... }`, `abi { ... }` and the like share. */

/* A table of these ends with a row that has no name. */
typedef struct Property {
    const char *name;
    /* Checks the value, and stores it in `member`. */
    void (*set)(Checker *c, const Ast *value, void *member);
    void *member;
} Property;

/* Checks each property of the declaration. */
void check_properties(Checker *c, const Ast *declaration,
                      const Property *table);
/* The `set` of a property that takes no value. Its member is a bool. */
void set_true(Checker *c, const Ast *value, void *member);

/* The items of `[a, b]`, or a value by itself. */
const Ast *items_of(const Ast *node);
uint64_t evaluate_unsigned(Checker *c, const Ast *node, unsigned bits);
/* A string that matches a regular expression. `rule` is the error if not. */
const char *evaluate_matching(Checker *c, const Ast *node, const char *pattern,
                              const char *rule);

/* search.c and overlap.c: which words match which forms. */

typedef enum Finding {
    FOUND_NONE,
    FOUND_WORD,
    FOUND_TOO_HARD,
} Finding;

/* Looks for a word of the form that meets `condition` too, in any modes. */
Finding find_word_where(Checker *c, const Form *form, const Expr *condition,
                        Word *word);
/* Also builds the decoder. */
void check_overlaps(Checker *c);
