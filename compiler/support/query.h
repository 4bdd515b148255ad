/* Small questions about the model, which several commands ask. */
#pragma once

#include "lang/model/abi.h"
#include "lang/model/visit.h"

/* How the environments use a file: a Direction, or 0 if none does. */
unsigned environment_use(const Isa *isa, const RegisterFile *file);

/* A set of lengths: bit N stands for N bytes. */
typedef uint64_t Lengths;

Lengths lengths_of(const Form *const *forms, unsigned count);

/* In bytes, and 1 at least. */
static inline unsigned longest_of(Lengths lengths)
{
    return g_bit_storage(lengths | 2) - 1;
}
/* NULL if there is none. */
const Form *form_named(const Isa *isa, const char *name);
/* Whether any of the glob patterns matches. */
bool matches_any(char *const *patterns, const char *name);
/* Has a bit for each operand whose field `expr` reads. It may be NULL. */
OperandSet fields_read_by(const Expr *expr);

/* Whether one of these statements, not counting those inside them, raises. */
bool always_raises(const Stmt *stmt);
