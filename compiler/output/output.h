/*
 * Writing output. A command replaces or removes only what it generated and
 * nobody has edited since; otherwise it is refused and changes nothing. A
 * failure or an interrupt leaves the old output whole, and runs take turns.
 *
 * Each file has an owner: a kind of output, such as "html", followed by a name
 * if one folder can hold several, as in "gen:hvx". record.h keeps track of it.
 */
#ifndef TINSEL_COMPILER_OUTPUT_H
#define TINSEL_COMPILER_OUTPUT_H

#include <glib.h>
#include <stdbool.h>

/* Files that change together, or not at all. */
typedef struct Output Output;

/*
 * From now on nothing replaces or removes this input, under any of its names.
 * command_load() protects a description's files.
 */
void output_protect(const char *input);

Output *output_new(void);
void output_free(Output *output);

/*
 * `files` maps names to texts. They become all that `owner` has in `folder`,
 * which is created if need be. Those that would not change are not touched.
 */
void output_add_folder(Output *output, const char *folder, const char *owner,
                       GHashTable *files);
/*
 * A file that the user named. It may replace an empty one, and is written even
 * if it would not change, for the sake of make. `mode` is as for open().
 */
void output_add_file(Output *output, const char *path, const char *owner,
                     GBytes *bytes, int mode);

/*
 * Release 0.1 listed no files, and bare bytes bear no mark, so only a guess can
 * tell those. As it may be wrong, the file that is replaced is kept.
 */
typedef struct Guess {
    bool (*is_earlier_output)(GBytes *old, const void *data);
    const void *data;
    const char *backup; /* the path to keep it under */
    bool has_kept;      /* set by output_write() */
} Guess;

/* As output_add_file(), with a guess that lasts until output_write(). */
void output_add_bare_file(Output *output, const char *path, const char *owner,
                          GBytes *bytes, Guess *guess);
/* A file that has no owner, as the caller patched it. NULL removes it. */
void output_add_edit(Output *output, const char *path, GBytes *bytes);

bool output_write(const Output *output, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

#endif
