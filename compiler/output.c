#include "compiler/output.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

#define STAGED_SUFFIX ".new"

static bool fail(GError **error, const char *action, const char *path)
{
    const int number = errno;

    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number),
                "cannot %s %s: %s", action, path, g_strerror(number));
    return false;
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
    sigset_t all;
    sigset_t before;
    bool is_good;

    if (g_mkdir_with_parents(folder, 0777)) {
        return fail(error, "create", folder);
    }
    /* An interrupt waits, or it could leave old files among new ones. */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    is_good = stage(folder, files, changed, error);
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
