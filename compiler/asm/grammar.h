/*
 * The syntax of all forms as one tree, in which forms that start alike share a
 * path. The time to read a line then does not grow with the number of forms.
 *
 * A step in the tree is a letter, a number, or a fork: any name from a set,
 * such as the registers of a file or the texts of a choice.
 */
#pragma once

#include "lang/model/model.h"

typedef struct Branch Branch;

/* One of the names of a register file or of a choice. */
typedef struct Spelling {
    const struct Spelling *next;
    unsigned fork; /* its place in Branch.forks */
    unsigned value;
} Spelling;

/* A form whose syntax ends at a branch, and the range of its key value. */
typedef struct Ending {
    const Form *form;
    const Wording *wording;
    int64_t least, most;
    int64_t reach; /* the greatest `most` of this and the endings before it */
} Ending;

/* Forms that are written alike, sorted by `least` for a binary search. */
typedef struct Endings {
    GArray *items;     /* of Ending */
    unsigned key;      /* which value on the line best tells them apart */
    const Form *first; /* the one that is declared first */
    unsigned least_bytes, most_bytes;
} Endings;

struct Branch {
    char letter;     /* that leads here */
    bool ends_piece; /* an error message may point here */
    Branch *children, *sibling;

    /* In the tree of forms. Each may be NULL. */
    Branch *after_number;
    GPtrArray *forks;       /* of Branch: what follows each set of names */
    Branch *names;          /* a tree of the names in all those sets */
    const SyntaxPiece *set; /* whose names lead here, if this is a fork */
    Endings *endings;

    /* In a tree of names. */
    const Spelling *spellings;
};

/* Gives the root. */
const Branch *grammar_new(Arena *arena, const Isa *isa);

static inline Branch *branch_child(const Branch *branch, char letter)
{
    Branch *child = branch->children;

    while (child && child->letter != letter) {
        child = child->sibling;
    }
    return child;
}
