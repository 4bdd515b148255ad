/*
 * The syntax of all forms as one tree, in which forms that start alike share a
 * path. Reading a line then takes no longer for there being many forms.
 */
#ifndef TINSEL_ASM_GRAMMAR_H
#define TINSEL_ASM_GRAMMAR_H

#include "lang/model/model.h"

typedef struct Grammar Grammar;
typedef struct Branch Branch;

/* One of the names of a register file or of a choice. */
typedef struct Spelling {
    const struct Spelling *next;
    unsigned fork; /* its place in Branch.forks */
    unsigned value;
} Spelling;

/* A form whose syntax is complete, and the range of one of its values. */
typedef struct Ending {
    const Form *form;
    const Wording *wording;
    int64_t least, most;
    int64_t reach; /* the greatest `most` up to here */
} Ending;

/* The forms that are written alike, by rising `least`. */
typedef struct Endings {
    GArray *items;     /* of Ending */
    unsigned key;      /* which value of the line their ranges are about */
    const Form *first; /* in the description */
    unsigned least_bytes, most_bytes;
} Endings;

struct Branch {
    char letter; /* that leads here */
    bool ends_piece;
    Branch *children, *sibling;

    /* In the tree of forms. Each may be NULL. */
    Branch *after_number;
    GPtrArray *forks; /* of Branch: what follows each set of names */
    Branch *names;    /* a tree of the names in all those sets */
    Endings *endings;

    /* In a tree of names. */
    const Spelling *spellings;
};

Grammar *grammar_new(const Isa *isa);
void grammar_free(Grammar *grammar);
const Branch *grammar_root(const Grammar *grammar);

static inline Branch *branch_child(const Branch *branch, char letter)
{
    Branch *child = branch->children;

    while (child && child->letter != letter) {
        child = child->sibling;
    }
    return child;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grammar, grammar_free)

#endif
