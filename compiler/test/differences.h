/* The deliberate differences from stock QEMU, from differences.ini. */
#ifndef TINSEL_TEST_DIFFERENCES_H
#define TINSEL_TEST_DIFFERENCES_H

#include "compiler/test/predict.h"

/* A condition on the value of a register operand. */
typedef struct Bound {
    char *operand; /* NULL if there is no condition */
    uint64_t number;
} Bound;

/* It covers the cases that meet all its conditions, those on a step in one. */
typedef struct Difference {
    char *name;
    char **forms;   /* patterns, or NULL for all */
    GRegex *syntax; /* of the whole program, or NULL */
    Bound below, unaligned;
    EndingKind ending;   /* unless ENDING_NORMAL */
    bool is_for_refused; /* it is about words that a form's `when` refuses */
    /* With one of these, stock still runs the case. */
    char *ignored_region;
    bool excuses_faults; /* that stock takes where the interpreter does not */
} Difference;

/* Those of the target's frontend, as an array of Difference pointers. */
GPtrArray *differences_load(const Target *target, GError **error);

/* The difference that covers the case, or NULL. One that skips stock wins. */
const Difference *differences_find(const GPtrArray *differences,
                                   const Target *target, const Program *program,
                                   const Image *input, EndingKind ending);
/* In a later packet a difference may spread, so that nothing is comparable. */
bool difference_skips_stock(const Difference *difference,
                            const Program *program);
/* Whether stock may accept this word, which the description lacks. */
bool differences_excuse_word(const GPtrArray *differences, const Isa *isa,
                             uint64_t word);

#endif
