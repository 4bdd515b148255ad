/* Finding the fields that give the values written in assembly. */
#pragma once

#include "lang/interpret/interpret.h"

/* A piece of syntax, and its value, choice or register number as written. */
typedef struct Equation {
    const SyntaxPiece *piece;
    uint64_t value;
} Equation;

/* The values that a piece can have; false if they pass 64 bits. */
bool piece_range(const SyntaxPiece *piece, int64_t *least, int64_t *most);

/* What is remembered from one search to the next. */
typedef struct WordSolver {
    Arena *arena;
    GHashTable *hashes;   /* by SyntaxPiece: see hashes_of() */
    const int64_t *modes; /* in which the line is read */
} WordSolver;

/* False if no word that has this wording meets all the equations. */
bool solve_word(WordSolver *solver, const Form *form, const Wording *wording,
                const Equation *equations, unsigned count, Word *word);
