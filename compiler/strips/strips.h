/*
 * Takes the scalable loops out of a form. The body of each becomes forms of a
 * fixed size, which the rest of the compiler treats as any other.
 * lib/abi/scalable.h says how they come together again.
 */
#pragma once

#include "lang/model/model.h"
#include "lib/abi/scalable.h"

/* An integer that the instruction hands to a loop. */
typedef struct LoopScalar {
    TinselScalarUse use;
    const Type *type;
    const Expr *value;      /* to work out before the loop, or else */
    const Storage *storage; /* the instruction's own */
} LoopScalar;

/* Turn i has `bits` of the storage, from `offset + i * bits`. */
typedef struct Window {
    const Storage *storage;
    unsigned bits;
    const Expr *offset;
    Direction direction;
} Window;

typedef struct ScalableLoop {
    const Stmt *stmt;
    /* The `let`s in it that are the same in every turn, to run before it. */
    GPtrArray *prologue;
    /*
     * If its body is one `if`: whether that holds where a turn's own bit of
     * `guard` is 0, and where it is 1. It may have no such bit.
     */
    const Expr *runs_if[2];
    const Storage *guard;
    GArray *scalars;          /* of LoopScalar */
    GArray *windows;          /* of Window */
    OperandSet reads, writes; /* of the scalable operands */
    bool accesses_memory;
    bool has_strays; /* a strip reads lanes outside its windows */
    bool needs_step; /* the runtime may find that it cannot go by windows */
    unsigned turns;  /* of a whole or a partial strip */
    const Form *strips[STRIP_KINDS]; /* only the step is never NULL */
    const Storage *stopped;          /* of the step, if faults end the loop */
} ScalableLoop;

typedef struct Strips {
    GPtrArray *loops;
    GHashTable *needed; /* see needed_after() */
    const char *refusal;
} Strips;

Strips strips_of(Arena *arena, const Isa *isa, const Form *form);
const ScalableLoop *loop_for(const Strips *strips, const Stmt *stmt);
/*
 * The operands whose old values are still needed once `stmt` has written
 * `result`. That one is among them if a fault may undo the write.
 */
OperandSet needed_after(const Strips *strips, const Stmt *stmt,
                        const Operand *result);

/* term.c */
const Expr *number_term(Arena *arena, int64_t value);
