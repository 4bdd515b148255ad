/* The deliberate differences from stock QEMU, from differences.ini. */
#ifndef TINSEL_TEST_DIFFERENCES_H
#define TINSEL_TEST_DIFFERENCES_H

#include "compiler/test/image.h"
#include "compiler/test/program.h"

/* It covers the cases in which some step meets all its conditions. */
typedef struct Difference {
    char *name;
    char **forms;   /* patterns, or NULL for all */
    GRegex *syntax; /* or NULL */
    char **below;   /* an operand and a bound on its value, or NULL */
    uint64_t bound;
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
                                   const Image *input);
bool difference_skips_stock(const Difference *difference);
/* Whether stock may accept this word, which the description lacks. */
bool differences_excuse_word(const GPtrArray *differences, const Isa *isa,
                             uint64_t word);

#endif
