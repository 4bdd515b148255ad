/* The state of lowering one form, shared by the files that do it. */
#pragma once

#include "compiler/llvm/ir.h"
#include "compiler/llvm/lower.h"
#include "compiler/llvm/survey.h"

/*
 * A lane loop is one that is left to the vectorizer, so each iteration becomes
 * a lane. This says how a value differs between those iterations.
 */
typedef enum Variance {
    VARIES_NEVER,   /* a constant */
    VARIES_OUTSIDE, /* any other value from outside the loop, or with no loop */
    VARIES_BY_LANE, /* a constant for each iteration, as in 2 * i */
    VARIES_AS_WINDOW, /* those plus a value from outside, as in start + i */
    VARIES_FREELY,
} Variance;

/*
 * A lowered expression. In LLVM it is signed and as wide as its range needs, or
 * an i1 for 0 and 1.
 */
typedef struct Term {
    Variance variance;
    Int constant;
    const int64_t *lanes;
    LLVMValueRef value; /* for a window, what is added */
    /* What it depends on. */
    OperandSet fields;
    bool on_run_time, on_counter;
} Term;

/* Whether it is the same in every iteration of the lane loop. */
static inline bool is_invariant(Term term)
{
    return term.variance == VARIES_NEVER || term.variance == VARIES_OUTSIDE;
}

typedef struct LaneLoop LaneLoop;

typedef struct Lowering {
    Arena *arena;
    const Isa *isa;
    const Form *form;
    const Variant *variant;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMValueRef function;
    LLVMBuilderRef entry;   /* where allocas go */
    LLVMBuilderRef builder; /* where control is */
    LLVMBuilderRef outside; /* the same, or ahead of the lane loop */

    LLVMValueRef *storages;
    unsigned *mentions; /* of each storage, in the whole form */
    bool *is_written;   /* likewise */
    Term *locals;
    LLVMValueRef jump_taken, jump_target;
    LLVMBasicBlockRef end; /* where the results are written, or NULL so far */
    /* Under an `if` that has become selects: its condition. Else NULL. */
    LLVMValueRef active;
    LaneLoop *loop;
    /* The value is wanted as QEMU translates: it can use no memory or loop. */
    bool is_translating;

    const Stmt *statement; /* the innermost that is being lowered */
    GPtrArray *scalable_loops;
    /* Modes are values like fields, but for those that choose a type. */
    bool has_many_modes;

    GArray *notes; /* of LoopNote */
    unsigned size; /* operations so far */
    bool must_restart;
    Selector wanted;
} Lowering;

/* Counts operations. Once it is false, what is lowered no longer matters. */
static inline bool has_room(Lowering *l, unsigned operations)
{
    l->size += operations;
    return l->size <= MAX_OPERATIONS;
}

static inline bool is_flag(const Storage *storage)
{
    return storage->kind == STORAGE_OPERAND &&
           storage->operand->file->is_sticky;
}

/* build.c */
LLVMTypeRef int_type(const Lowering *l, unsigned bits);
LLVMValueRef number(const Lowering *l, unsigned bits, int64_t value);
LLVMValueRef exact_number(const Lowering *l, unsigned bits, Int value);
LLVMValueRef resize(const Lowering *l, LLVMBuilderRef builder,
                    LLVMValueRef value, unsigned bits);
LLVMValueRef low_bits(const Lowering *l, LLVMBuilderRef builder,
                      LLVMValueRef value, unsigned bits);
LLVMValueRef new_bytes(const Lowering *l, unsigned bytes, const char *name);
LLVMValueRef new_variable(const Lowering *l, unsigned bits, const char *name);
LLVMValueRef element_at(LLVMBuilderRef builder, LLVMTypeRef type,
                        LLVMValueRef array, LLVMValueRef index);
/*
 * For every load that stays one and can meet another where branches join. LLVM
 * would merge the two into a load through a choice of pointers.
 */
LLVMValueRef keep_apart(const Lowering *l, LLVMValueRef loaded);

/* With `lanes`, the vectorizer is told of a vector form of that width. */
LLVMValueRef call_interface(LLVMBuilderRef builder, const char *name,
                            CallMemory memory, unsigned lanes,
                            LLVMTypeRef result, LLVMValueRef *arguments,
                            unsigned count);
/* A call with effects that gives nothing, where control is. */
#define CALL_EFFECT(l, name, ...)                                              \
    call_interface((l)->builder, name, MEMORY_EFFECT, vector_width(l),         \
                   LLVMVoidTypeInContext((l)->context),                        \
                   ARGUMENTS(__VA_ARGS__))

/* expression.c */
Term lower_expression(Lowering *l, const Expr *expr);
Term constant_term(Int constant);
/* `value` was computed from run-time state, or else from `from`. */
Term computed_term(LLVMValueRef value, const Term *from, unsigned count);
Term run_time_term(LLVMValueRef value, bool is_outside);
unsigned width_for(Range range);
LLVMBuilderRef builder_for(const Lowering *l, Term term);
LLVMValueRef value_of(Lowering *l, Term term, unsigned bits);
/* An i64 within `range`, even in an arm whose condition is false. */
LLVMValueRef bounded_value(Lowering *l, Term term, Range range);
LLVMValueRef wrapped_value(const Lowering *l, LLVMBuilderRef builder,
                           LLVMValueRef value, const Type *type);
/* Asks for a variant per value of a mode, if there are few. */
void want_mode(Lowering *l, const Symbol *mode);
/* Asks for a variant per value of one of these fields, if there are few. */
void want_field(Lowering *l, OperandSet fields, int64_t most_values);

/* divide.c */
LLVMValueRef build_division(Lowering *l, LLVMBuilderRef builder,
                            const Expr *expr, LLVMValueRef a, LLVMValueRef b);

/* place.c */
unsigned bytes_of(const Type *type, bool is_in_mask);
unsigned storage_bytes(const Storage *storage);
Term read_place(Lowering *l, const Place *place);
void write_place(Lowering *l, const Place *place, Term value);
LLVMValueRef read_bytes(Lowering *l, const Place *place);
void write_bytes(Lowering *l, const Place *place, LLVMValueRef bytes);

/* statement.c */
/* Goes on where the results are written. */
void leave_body(Lowering *l);
void raise_flag(Lowering *l, const Storage *flag, LLVMValueRef condition);
void lower_statements(Lowering *l, const Stmt *first);
/* The arms of an `if` or a `?:`, as branches or under `active`. */
typedef struct Choice {
    LLVMValueRef condition, outer_active;
    LLVMBasicBlockRef otherwise, join, ends[2];
} Choice;
Choice begin_choice(Lowering *l, Term condition, const Survey *arms);
void next_arm(Lowering *l, Choice *choice);
void end_choice(Lowering *l, Choice *choice);

/* scalable.c. A lane is an integer of its own width. */
LLVMValueRef read_scalable(Lowering *l, const Place *place);
void write_scalable(Lowering *l, const Place *place, LLVMValueRef value);
/* Ends a step under `on fault` if this access would fault. */
void stop_at_fault(Lowering *l, LLVMValueRef address, unsigned bytes,
                   bool is_store);
void lower_fault_again(Lowering *l);
void lower_scalable_loop(Lowering *l, const Stmt *stmt);

/* loop.c */
void lower_loop(Lowering *l, const Stmt *loop);

/* lanes.c */
void lower_lane_loop(Lowering *l, const Stmt *stmt);
unsigned lane_count(const Lowering *l);
/* The vectorizer's width, or 0 outside a lane loop. */
unsigned vector_width(const Lowering *l);
bool loop_writes(const Lowering *l, const Storage *storage);
/* Whether each iteration has its own. */
bool loop_owns(const Lowering *l, const Storage *storage);
LLVMValueRef lane_constant(Lowering *l, const int64_t *lanes);
/* A variable that holds, in each iteration, the element that `index` picks. */
LLVMValueRef lane_stream(Lowering *l, const Storage *storage, unsigned bytes,
                         Term index, bool is_written);
LLVMValueRef lane_lookup(Lowering *l, const Storage *storage, unsigned bytes,
                         LLVMValueRef index);
/* Gives up the lane loop: the form is lowered again, with this loop scalar. */
void stay_scalar(Lowering *l, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A counted loop, tested at the bottom, as LLVM's passes like it. */
typedef struct Counted {
    LLVMBasicBlockRef before, head;
    LLVMValueRef counter;
} Counted;
Counted begin_counted(Lowering *l);
LLVMValueRef end_counted(Lowering *l, const Counted *loop, uint64_t trips);
