/* The part of `tinsel gen` that translates C helpers. */
#pragma once

#include <stdbool.h>

typedef struct HelperOptions {
    const char *map;
    char *const *only; /* globs for the names, or NULL */
    bool keeps_going, makes_fragments;
} HelperOptions;

/* `paths` are files of LLVM IR. Gives the exit status. */
int generate_helpers(const HelperOptions *options, char *const *paths,
                     const char *folder);
