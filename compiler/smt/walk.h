/* What the parts of meaning_run() share. */
#pragma once

#include "compiler/smt/logic.h"
#include "compiler/smt/meaning.h"
#include "compiler/smt/number.h"

typedef struct Walk {
    Meaning *meaning;
    Formulas *terms;
    Arena *arena;
    /* In bytes or bits, so that a write is cheap. An array is one piece. */
    const Formula ***storages;
    Number *locals;
    const Formula *guard; /* the bit that says whether control gets here */
    const Formula *next_pc;
    /* By environment, or NULL while it is unused. */
    const Formula **settings, **events;
    const char *obstacle; /* why the form has no formula, or NULL */
    unsigned statements;
} Walk;

/* meaning.c */

Number walk_evaluate(Walk *walk, const Expr *expr);
/* Runs the meaning's form, leaving its storages in the result. */
Walk walk_form(Meaning *meaning, Arena *arena);

/* place.c */

bool walk_is_array(const Walk *walk, const Storage *storage);
void walk_fill_storage(Walk *walk, const Storage *storage);
const Formula *walk_read_whole(const Walk *walk, const Storage *storage);
const Formula *walk_read(Walk *walk, const Place *place);
void walk_write(Walk *walk, const Place *place, const Formula *value);
void walk_set_flag(Walk *walk, const Place *flag, const Formula *condition);
/* A load, a store or an atomic access. */
void walk_access(Walk *walk, const Stmt *stmt);
void walk_fault_if(Walk *walk, const Formula *condition);

/* environment.c */

Number walk_float_call(Walk *walk, const FloatCall *call);
/* Passes the events of all calls to their environments. */
void walk_finish_floats(Walk *walk);
