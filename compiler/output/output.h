/*
 * Writing output. A command replaces or removes only what it generated and
 * nobody has edited since; otherwise it is refused and changes nothing. A
 * failure or an interrupt leaves the old output whole. Runs that write to one
 * folder wait for each other.
 *
 * Each file has an owner: a kind of output, such as "html", followed by a name
 * if one folder can hold several, as in "gen:hvx". record.h keeps track of it.
 */
#pragma once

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
 * Release 0.1 kept no records, and a file of bare bytes has no mark to know it
 * by. So only a guess can tell whether 0.1 wrote such a file. As the guess may
 * be wrong, the file that is replaced is kept under another name.
 */
typedef struct Guess {
    bool (*is_earlier_output)(GBytes *old, const void *data);
    const void *data;
    const char *backup; /* the path to keep it under */
    bool has_kept;      /* set by output_write() */
} Guess;

/*
 * A file that the user named. It may replace an empty one, and is written even
 * if it would not change, so that make sees it as new. `mode` is as for open().
 * `guess` is NULL, or lasts until output_write(). With no owner it is a file
 * that the caller has patched, and NULL `bytes` remove it.
 */
void output_add_file(Output *output, const char *path, const char *owner,
                     GBytes *bytes, int mode, Guess *guess);

bool output_write(const Output *output, GError **error);
/* The same, but it reports the error and gives an exit status. */
int output_commit(const Output *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)
