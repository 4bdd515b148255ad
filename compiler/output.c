#include "compiler/output.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define STAGED_SUFFIX ".new"

static bool fail(GError **error, const char *action, const char *path)
{
    const int number = errno;

    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number),
                "cannot %s %s: %s", action, path, g_strerror(number));
    return false;
}

/* Renaming a file over a device would destroy it, and over a folder fails. */
static bool is_replaceable(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "cannot replace %s: it is not a regular file", path);
        return false;
    }
    return true;
}

/* An interrupt waits, or it could leave work half done. Gives the old mask. */
static sigset_t hold_signals(void)
{
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

bool output_file(const char *path, const void *bytes, size_t size, int mode,
                 GError **error)
{
    /* A link stays a link. */
    g_autofree char *real = realpath(path, NULL);
    const sigset_t before = hold_signals();
    const bool is_good =
        is_replaceable(path, error) &&
        g_file_set_contents_full(real ? real : path, size ? bytes : "",
                                 (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                 mode, error);

    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_good;
}

/* Writes each changed file beside its place, and lists those places. */
static bool stage(const char *folder, GHashTable *files, GPtrArray *changed,
                  GError **error)
{
    GHashTableIter iterator;
    gpointer name;
    gpointer text;

    g_hash_table_iter_init(&iterator, files);
    while (g_hash_table_iter_next(&iterator, &name, &text)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *staged = g_strconcat(path, STAGED_SUFFIX, NULL);
        g_autofree char *old = NULL;

        if (!is_replaceable(path, error)) {
            return false;
        }
        if (g_file_get_contents(path, &old, NULL, NULL) && !strcmp(old, text)) {
            continue;
        }
        g_ptr_array_add(changed, g_steal_pointer(&path));
        if (!g_file_set_contents_full(staged, text, -1,
                                      G_FILE_SET_CONTENTS_NONE, 0666, error)) {
            return false;
        }
    }
    return true;
}

static bool remove_stale(const char *folder, GHashTable *files, const char *own,
                         GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_pattern_match_simple(own, name) &&
            !g_hash_table_contains(files, name) && g_remove(path)) {
            return fail(error, "remove", path);
        }
    }
    return listing;
}

bool output_replace(const char *folder, GHashTable *files, const char *own,
                    GError **error)
{
    g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func(g_free);

    if (g_mkdir_with_parents(folder, 0777)) {
        return fail(error, "create", folder);
    }
    const sigset_t before = hold_signals();
    bool is_good = stage(folder, files, changed, error);

    for (unsigned i = 0; i < changed->len; i++) {
        const char *path = changed->pdata[i];
        g_autofree char *staged = g_strconcat(path, STAGED_SUFFIX, NULL);

        is_good = is_good &&
                  (!g_rename(staged, path) || fail(error, "replace", path));
        if (!is_good) {
            g_remove(staged);
        }
    }
    is_good = is_good && remove_stale(folder, files, own, error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_good;
}
