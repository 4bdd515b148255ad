/* Writing output, so that a failure or an interrupt leaves the old whole. */
#ifndef TINSEL_COMPILER_OUTPUT_H
#define TINSEL_COMPILER_OUTPUT_H

#include <glib.h>
#include <stdbool.h>

/* `mode` is for a new file. */
bool output_file(const char *path, const void *bytes, size_t size, int mode,
                 GError **error);

/*
 * Makes `folder` hold `files`, which maps names to texts, and no other file
 * that matches the pattern `own`. Unchanged files are not touched, and none is
 * replaced until all the new ones have been written.
 */
bool output_replace(const char *folder, GHashTable *files, const char *own,
                    GError **error);

#endif
