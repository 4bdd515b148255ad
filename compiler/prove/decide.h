/* Decides whether two formulas can differ. solver.c tries the other ways. */
#pragma once

#include "compiler/smt/formula.h"

typedef enum Answer {
    ANSWER_EQUAL,
    ANSWER_DIFFERENT,
    ANSWER_UNKNOWN,
} Answer;

/* A value of a variable that makes them differ. */
typedef struct Witness {
    const Formula *variable;
    uint64_t value;
} Witness;

typedef struct SmtSolver {
    char **argv;
    unsigned cpu_seconds; /* for each question */
} SmtSolver;

/* solver.c: threads may share a Solver, which remembers its answers. */
typedef struct Solver {
    Arena *arena; /* used only under the lock */
    SmtSolver smt;
    bool is_smt_only;
    GMutex lock;
    GCond has_answer;
    GHashTable *entries; /* one for each shape of formula that needed a proof */
} Solver;

/*
 * The command is an SMT solver. If `is_smt_only` it gets every question, and
 * otherwise those that circuits leave open. Exits if the command does not work.
 */
Solver *solver_new(Arena *arena, const char *command, unsigned cpu_seconds,
                   bool is_smt_only);
/*
 * Formulas that differ only in their variables' names are asked about once.
 * Appends to `witnesses`, unless that is NULL, for ANSWER_DIFFERENT.
 */
Answer solver_compare(Solver *solver, const Formula *a, const Formula *b,
                      GArray *witnesses);

/* algebra.c: whether they are the same polynomial. False proves nothing. */
bool algebra_shows_equal(const Formula *a, const Formula *b);

/*
 * bits.c: whether the bit `differ` can be 1, if a circuit shows that within
 * `seconds`. It appends to `witnesses` as solver_compare() does.
 */
Answer bits_decide(const Formula *differ, double seconds, GArray *witnesses);
/* With the other variables zero. False if it cannot be worked out. */
bool bits_evaluate(const Formula *term, const GArray *witnesses,
                   uint64_t *value);

/* products.c */

typedef enum Hiding {
    HIDING_WHOLE,  /* products of the same bits share an unknown */
    HIDING_LINKED, /* so do those whose operands turn out equal */
    HIDING_LIMBS,  /* long products are sums of short ones first */
} Hiding;

/*
 * Replaces products and quotients by unknowns. The result can take every value
 * that the formula can, and others too. NULL if that way has nothing to offer.
 */
const Formula *hide_products(const Formula *formula, Hiding hiding);

/* smt-solver.c */

/* The command reads SMT-LIB on standard input. It is tried out. */
SmtSolver smt_solver_open(Arena *arena, const char *command, unsigned seconds);
/* As bits_decide(). */
Answer smt_solver_decide(const SmtSolver *solver, const Formula *differ,
                         GArray *witnesses);
