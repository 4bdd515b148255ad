/* The deliberate differences from stock QEMU, from differences.ini. */
#pragma once

#include "compiler/test/predict.h"

/* A condition that compares an operand with a number. */
typedef struct Bound {
    char *operand; /* NULL if there is no condition */
    uint64_t number;
} Bound;

/* A value that a flag, a mode or a control field has. */
typedef struct Control {
    const Region *region;
    uint64_t value;
    bool is_above; /* it is any greater one instead */
} Control;

/*
 * One group of the file. It covers a case that meets all its conditions. Those
 * on a step must all be met by the same step.
 */
typedef struct Difference {
    char *name;
    const struct Difference *next; /* in the file */

    /* Conditions on a step; NULL where there is none. */
    char **forms, **producers; /* patterns */
    char *wrapping_operand;
    Bound field, below, unaligned, nan;

    /* Conditions on the whole case. */
    GRegex *syntax;
    GArray *controls, *results; /* of Control: before the case, and after it */
    EndingKind ending;          /* unless ENDING_NORMAL */
    bool is_for_refused; /* it is about words that a form's `when` refuses */
    bool is_for_sequences;

    /* What stock may get wrong. If none is set, it does not run the case. */
    char **ignored;      /* names of regions and of operands */
    const Region *kept;  /* it may leave these registers as they were */
    bool excuses_faults; /* it may fault where the interpreter does not */
} Difference;

/* Lists those of the target's frontend and CPU. Exits if one is wrong. */
const Difference *differences_load(const Target *target);

/* What the conditions are about. */
typedef struct Situation {
    const Target *target;
    const Program *program;
    const Image *input;
    EndingKind ending;
    const Image *expected;
} Situation;

/* The first that covers the case. One that skips stock is preferred. */
const Difference *differences_find(const Difference *list, const Situation *s);
bool difference_covers(const Difference *difference, const Situation *s);
bool difference_covers_step(const Difference *difference, const Situation *s,
                            const Step *step);
/*
 * Whether stock is not to run the case. That is also so for a sequence, if
 * later instructions could spread the difference to any register.
 */
bool difference_skips_stock(const Difference *difference,
                            const Program *program);
/* Whether stock may run this word, which is undefined on the target. */
bool differences_excuse_word(const Difference *list, const Target *target,
                             uint64_t word);
