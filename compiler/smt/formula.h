/*
 * Bit-vector formulas. Equal terms are one object, and each is kept as a row of
 * pieces (constants, repeated bits and slices), so that shifting, masking and
 * extending vanish and lanes that share a word come apart.
 */
#pragma once

#include "lang/model/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum FormulaKind {
    FORMULA_CONSTANT,    /* value; at most 64 bits */
    FORMULA_VARIABLE,    /* value tells which */
    FORMULA_UNSPECIFIED, /* a variable that stands for no input */
    FORMULA_EXTRACT,     /* of a, from bit `value` up */
    FORMULA_REPEAT,      /* of the bit a */
    FORMULA_CONCAT,      /* one piece, a, below the rest, b */
    FORMULA_ITE,         /* the bit a ? b : c */
    FORMULA_LOAD,        /* the byte of memory a at b */
    FORMULA_STORE,       /* memory a, with c at b */
    FORMULA_APPLY,       /* function number `value`, of a and b */
    /* The operands of the rest are equally wide. */
    FORMULA_AND,
    FORMULA_OR,
    FORMULA_XOR,
    FORMULA_ADD,
    FORMULA_SUB,
    FORMULA_MUL,
    FORMULA_UDIV,
    FORMULA_SDIV,
    FORMULA_SMOD,
    FORMULA_SHL,
    FORMULA_LSHR,
    FORMULA_ASHR,
    FORMULA_EQ, /* these give one bit */
    FORMULA_ULT,
    FORMULA_SLT,
} FormulaKind;

static inline bool formula_is_bitwise(FormulaKind kind)
{
    return kind == FORMULA_AND || kind == FORMULA_OR || kind == FORMULA_XOR;
}

/* Sums and products, whose carries only move up. */
static inline bool formula_is_arithmetic(FormulaKind kind)
{
    return kind == FORMULA_ADD || kind == FORMULA_SUB || kind == FORMULA_MUL;
}

/* Owns terms. One thread uses it at a time. */
typedef struct Formulas Formulas;

typedef struct Formula {
    FormulaKind kind;
    unsigned bits; /* 0 for a memory */
    const struct Formula *a, *b, *c;
    uint64_t value;
    Formulas *owner;
    unsigned id;    /* below formulas_count() */
    unsigned depth; /* the longest chain of terms that it ends */
} Formula;

Formulas *formulas_new(void);
void formulas_free(Formulas *terms);
unsigned formulas_count(const Formulas *terms);
/* Of the deepest. */
unsigned formulas_depth(const Formulas *terms);

/* formula.c: pieces. */

/* Exactly this node, with no simplifying. */
const Formula *formula_make(Formulas *terms, Formula shape);
#define FORMULA(terms, KIND, BITS, ...)                                        \
    formula_make(terms,                                                        \
                 (Formula){ .kind = (KIND), .bits = (BITS), __VA_ARGS__ })
/* Zero-extends `value`. */
const Formula *formula_constant(Formulas *terms, unsigned bits, uint64_t value);
const Formula *formula_variable(Formulas *terms, unsigned bits, uint64_t key);
const Formula *formula_unspecified(Formulas *terms, unsigned bits);
bool formula_is(const Formula *term, uint64_t value);

const Formula *formula_extract(const Formula *term, unsigned first_bit,
                               unsigned bits);
const Formula *formula_repeat(const Formula *bit, unsigned bits);
/* The first is least significant. */
const Formula *formula_join(const Formula *const *parts, unsigned count);
/* `high` may be NULL. */
const Formula *formula_concat(const Formula *low, const Formula *high);
const Formula *formula_resize(const Formula *term, unsigned bits,
                              bool is_signed);
const Formula *formula_lowest_piece(const Formula *term);
/* The fewest low bits of which it is plainly an extension. At least 1. */
unsigned formula_significant_bits(const Formula *term, bool is_signed);

/* operate.c: operations. */

const Formula *formula_binary(FormulaKind kind, const Formula *a,
                              const Formula *b);
const Formula *formula_not(const Formula *term);
const Formula *formula_ite(const Formula *bit, const Formula *a,
                           const Formula *b);
/* The node's own operation, on other operands. */
const Formula *formula_rebuild(const Formula *node, const Formula *a,
                               const Formula *b, const Formula *c);
/* Whether any bit is set. */
const Formula *formula_any(const Formula *term);
const Formula *formula_popcount(const Formula *term);
/* The number of bits up to the highest set one. */
const Formula *formula_bitlen(const Formula *term);

static inline const Formula *top_bit(const Formula *term)
{
    return formula_extract(term, term->bits - 1, 1);
}

/* A constant as wide as the term. */
static inline const Formula *like(const Formula *term, int64_t value)
{
    return formula_constant(term->owner, term->bits, value);
}

/* print.c: SMT-LIB. */

/* Appends the name of a variable, an unspecified value or a function. */
typedef void FormulaNamer(void *context, const Formula *variable,
                          GString *text);

/* Equal structure gives equal text, whatever the terms' ids. */
void formula_print(const Formula *term, bool avoids_ite, FormulaNamer *namer,
                   void *context, GString *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Formulas, formulas_free)
