/*
 * Tells output by its contents where no record lists it: programs and make
 * rules, which need none, and all that release 0.1 wrote, which kept none.
 */
#ifndef TINSEL_COMPILER_ORIGIN_H
#define TINSEL_COMPILER_ORIGIN_H

#include <glib.h>
#include <stdbool.h>

/* Whether `bytes` are what `owner` (see output.h) writes at `path`. */
bool origin_shows(const char *owner, const char *path, GBytes *bytes);

#endif
