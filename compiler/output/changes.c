/* Writes new files beside their places, and then renames them all. */
#include "compiler/output/changes.h"

#include "compiler/support/interrupt.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Change {
    char *path;
    GBytes *bytes;
    int mode;
    bool keeps_old_mode;
    char *staged; /* the temporary file that holds the new contents */
} Change;

bool fail_with_errno(GError **error, const char *action, const char *path)
{
    return fail(error, "cannot %s %s: %s", action, path, g_strerror(errno));
}

GBytes *map_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);

    return file ? g_mapped_file_get_bytes(file) : NULL;
}

Changes changes_new(Arena *arena, GError **error)
{
    return (Changes){ arena, error, ARENA_ARRAY(arena, Change),
                      arena_list(arena), arena_text_table(arena) };
}

void changes_abandon(Changes *changes)
{
    for (unsigned i = changes->new_folders->len; i-- > 0;) {
        g_rmdir(changes->new_folders->pdata[i]);
    }
}

bool changes_make_folder(Changes *changes, const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);

    if (!g_file_test(parent, G_FILE_TEST_EXISTS) &&
        !g_str_equal(parent, folder) && !changes_make_folder(changes, parent)) {
        return false;
    }
    if (g_mkdir(folder, 0777) == 0) {
        g_ptr_array_add(changes->new_folders,
                        arena_printf(changes->arena, "%s", folder));
        return true;
    }
    return errno == EEXIST ||
           fail_with_errno(changes->error, "write to", folder);
}

bool changes_claim(Changes *changes, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real = realpath(folder, NULL);

    if (!real) {
        return fail_with_errno(changes->error, "write to", folder);
    }
    return g_hash_table_add(changes->claimed,
                            g_build_filename(real, name, NULL)) ||
           fail(changes->error, "cannot write %s: other output has that name",
                path);
}

void changes_add(Changes *changes, const char *path, GBytes *bytes, int mode,
                 bool keeps_old_mode)
{
    const Change change = { arena_printf(changes->arena, "%s", path),
                            ARENA_OWN(changes->arena,
                                      bytes ? g_bytes_ref(bytes) : NULL,
                                      g_bytes_unref),
                            mode, keeps_old_mode, NULL };

    g_array_append_val(changes->list, change);
}

/* Does every step that is likely to fail, while the old file is still whole. */
static bool stage(Arena *arena, Change *change)
{
    g_autofree char *folder = g_path_get_dirname(change->path);
    char *staged = arena_printf(arena, "%s/.tinsel-XXXXXX", folder);
    GStatBuf old;

    if (!change->bytes) {
        return g_access(folder, W_OK) == 0;
    }
    const int descriptor = g_mkstemp_full(staged, O_WRONLY, change->mode);

    if (descriptor < 0) {
        return false;
    }
    FILE *file = fdopen(descriptor, "w");
    size_t size = 0;
    const char *data = g_bytes_get_data(change->bytes, &size);
    const bool is_written =
        file && (size == 0 || fwrite(data, size, 1, file) == 1) &&
        (!change->keeps_old_mode || g_stat(change->path, &old) != 0 ||
         fchmod(descriptor, old.st_mode) == 0);

    change->staged = staged;
    return file && fclose(file) == 0 && is_written;
}

bool changes_apply(Changes *changes)
{
    bool is_good = true;

    interrupt_hold();
    FOR_ARRAY (Change, change, changes->list) {
        is_good =
            is_good && (stage(changes->arena, change) ||
                        fail_with_errno(changes->error, "write", change->path));
    }
    FOR_ARRAY (const Change, change, changes->list) {
        const char *path = change->path, *staged = change->staged;

        if (is_good && (staged ? g_rename(staged, path) : g_unlink(path))) {
            is_good = fail_with_errno(changes->error,
                                      staged ? "replace" : "remove", path);
        }
        if (!is_good && staged) {
            g_unlink(staged);
        }
    }
    if (!is_good) {
        changes_abandon(changes);
    }
    interrupt_release();
    return is_good;
}
