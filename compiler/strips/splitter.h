/* The state of taking one loop apart, shared by the files that do it. */
#pragma once

#include "compiler/strips/strips.h"
#include "lang/model/visit.h"

/* `scale * counter + outside + inside + constant`. A part may be NULL. */
typedef struct Linear {
    int64_t scale, constant;
    const Expr *outside; /* the same in every turn */
    const Expr *inside;  /* anything else */
} Linear;

/* Where an access lies within its turn's part of a window or of memory. */
typedef struct Spot {
    unsigned window;
    const Expr *lane;
} Spot;

/* The loads, or the stores, of a loop that moves one run of memory. */
typedef struct MemoryRun {
    const Stmt *first;
    const Expr *address; /* of turn 0 */
    unsigned bytes;      /* of each turn */
} MemoryRun;

typedef struct Splitter {
    Arena *arena;
    const Isa *isa;
    const Form *form;
    ScalableLoop *loop;
    const Stmt *body; /* without the guard's `if` */

    /* By the index of a storage. */
    const unsigned *form_mentions;
    unsigned *mentions, *flag_mentions;
    bool *is_written;
    /* By that of a local. NULL for one that is the same in every turn. */
    const Linear **locals;

    GHashTable *spots; /* by Place, or by the Stmt of a load or a store */
    MemoryRun memory;
} Splitter;

/* term.c */
const Type *int_type_of(Arena *arena, unsigned bits, bool is_signed);
const Type *array_of(Arena *arena, const Type *lane, unsigned count);
/* For a sum, either may be NULL, which stands for 0. */
const Expr *operation_of(Arena *arena, Op op, const Expr *a, const Expr *b);
const Expr *wrap_of(Arena *arena, const Expr *a, const Type *type);
const Expr *read_of(Arena *arena, const Place *place);
bool same_value(const Expr *a, const Expr *b);

/* shape.c */
/* Whether nothing outside the loop mentions it. */
bool is_own(const Splitter *s, const Storage *storage);
bool is_invariant_in(const Splitter *s, const Expr *expr);
/* What the statement sets a flag by, or NULL if it does something else. */
const Expr *flag_condition(const Stmt *stmt);
bool is_loop_flag(const Splitter *s, const Storage *storage);
Linear linear_of(const Splitter *s, const Expr *expr);
/* Finds the prologue, the guard and the rest of the body. */
void find_shape(Splitter *s);

/* windows.c: false if the loop can only go a step at a time. */
bool find_windows(Splitter *s);

/* build.c */
const Form *build_strip(Splitter *s, TinselStripKind kind);

/* order.c: fills in what needed_after() looks up. */
void note_order(Arena *arena, const Form *form, GHashTable *needed);
