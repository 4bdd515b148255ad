/*
 * Recognises tinsel's output by its contents, where no record lists it. That
 * serves programs and make rules, which show their origin and so get no record,
 * and the output of release 0.1, which kept no records.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether `bytes` are what `owner` (see output.h) writes at `path`. */
bool origin_shows(const char *owner, const char *path, GBytes *bytes);
