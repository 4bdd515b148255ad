/* Description files, and messages that point into them. */
#pragma once

#include "lang/model/model.h"

struct Source {
    const char *path;
    const char *text; /* without a BOM; every line ends in a line feed */
    size_t length;
    bool is_prelude;
};

/* On failure gives NULL and sets `problem`. */
Source *source_read_up_to(Arena *arena, const char *path, unsigned mebibytes,
                          const char **problem);
/* Reports the first byte that is not UTF-8 text, if there is one. */
bool source_validate(const Source *source);
/* The text from the start of that line on. */
const char *source_line(Location at);

/* Follows an error with advice, if its line looks like another language. */
void report_hint(Location at);

/* Finds the name that a misspelt one most likely meant. */
typedef struct Suggestion {
    const char *wanted;
    const char *best;
    unsigned distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);
/* "; did you mean 'BEST'?", or nothing. */
const char *suggestion_text(const Suggestion *suggestion, Arena *arena);
