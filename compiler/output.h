/* Writing a folder of generated files. */
#ifndef TINSEL_COMPILER_OUTPUT_H
#define TINSEL_COMPILER_OUTPUT_H

#include <glib.h>
#include <stdbool.h>

/*
 * Makes `folder` hold `files`, which maps names to texts, and no other file
 * that matches the pattern `own`. Unchanged files are not touched, and none is
 * replaced until all the new ones have been written.
 */
bool output_replace(const char *folder, GHashTable *files, const char *own,
                    GError **error);

#endif
