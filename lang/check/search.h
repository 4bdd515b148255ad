/* Looks for a word and modes that meet some conditions, by trying values. */
#pragma once

#include "lang/check/checker.h"

enum {
    MAX_KEY_BITS = 64
};

/* Some bits of the window, and of the modes as a Searcher lays them out. */
typedef struct Bits {
    Word word;
    uint64_t modes;
} Bits;

/* What lasts from one search to the next. It starts as zero. */
typedef struct Searcher {
    /* The modes that it has met lie side by side, the first lowest. */
    const Symbol *modes[MAX_KEY_BITS];
    unsigned mode_count;
    bool has_overflowed; /* they have more than MAX_KEY_BITS */
    unsigned effort;     /* in operations evaluated */
} Searcher;

/* A condition on the fields of a form, and on modes. */
typedef struct Demand {
    const Form *form;
    const Expr *expr;
} Demand;

/* For a word that matches both forms, and meets `extra` unless it is NULL. */
Finding search_word(Searcher *searcher, const Form *a, const Form *b,
                    const Demand *extra, Bits *found);
/* Sets the form's `mode_mask` and `mode_match`. */
void search_fixed_modes(Searcher *searcher, Form *form);
/* Sets those of `modes`, by index, that the searcher has met. */
void searcher_unpack(const Searcher *searcher, uint64_t packed, int64_t *modes);
