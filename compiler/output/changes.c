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
    char *staged; /* the new contents, beside their place */
} Change;

struct Changes {
    GArray *list;
    GPtrArray *new_folders;
    GHashTable *claimed;
};

bool fail_with_errno(GError **error, const char *action, const char *path)
{
    const int number = errno;

    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number),
                "cannot %s %s: %s", action, path, g_strerror(number));
    return false;
}

GBytes *map_file(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);

    return file ? g_mapped_file_get_bytes(file) : NULL;
}

static void change_clear(void *data)
{
    Change *change = data;

    g_free(change->path);
    g_bytes_unref(change->bytes);
    g_free(change->staged);
}

Changes *changes_new(void)
{
    Changes *changes = g_new(Changes, 1);

    *changes = (Changes){
        g_array_new(false, false, sizeof(Change)),
        g_ptr_array_new_with_free_func(g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_array_set_clear_func(changes->list, change_clear);
    return changes;
}

static void remove_new_folders(Changes *changes)
{
    for (unsigned i = changes->new_folders->len; i-- > 0;) {
        g_rmdir(changes->new_folders->pdata[i]);
    }
    g_ptr_array_set_size(changes->new_folders, 0);
}

void changes_free(Changes *changes)
{
    remove_new_folders(changes);
    g_array_unref(changes->list);
    g_ptr_array_unref(changes->new_folders);
    g_hash_table_unref(changes->claimed);
    g_free(changes);
}

bool changes_make_folder(Changes *changes, const char *folder, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);

    if (!g_file_test(parent, G_FILE_TEST_EXISTS) &&
        !g_str_equal(parent, folder) &&
        !changes_make_folder(changes, parent, error)) {
        return false;
    }
    if (g_mkdir(folder, 0777) == 0) {
        g_ptr_array_add(changes->new_folders, g_strdup(folder));
        return true;
    }
    return errno == EEXIST || fail_with_errno(error, "write to", folder);
}

bool changes_claim(Changes *changes, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real = realpath(folder, NULL);

    if (!real) {
        return fail_with_errno(error, "write to", folder);
    }
    if (!g_hash_table_add(changes->claimed,
                          g_build_filename(real, name, NULL))) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_EXIST,
                    "cannot write %s: other output has that name", path);
        return false;
    }
    return true;
}

void changes_add(Changes *changes, const char *path, GBytes *bytes, int mode,
                 bool keeps_old_mode)
{
    const Change change = { g_strdup(path), bytes ? g_bytes_ref(bytes) : NULL,
                            mode, keeps_old_mode, NULL };

    g_array_append_val(changes->list, change);
}

static bool write_all(int descriptor, GBytes *bytes)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);

    for (size_t done = 0; done < size;) {
        const ssize_t count = write(descriptor, data + done, size - done);

        if (count < 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

/* Does all that can be expected to fail, under a name that no file has. */
static bool stage(Change *change)
{
    g_autofree char *folder = g_path_get_dirname(change->path);
    g_autofree char *staged = g_build_filename(folder, ".tinsel-XXXXXX", NULL);
    GStatBuf old;

    if (!change->bytes) {
        return g_access(folder, W_OK) == 0;
    }
    const int descriptor = g_mkstemp_full(staged, O_WRONLY, change->mode);

    if (descriptor < 0) {
        return false;
    }
    change->staged = g_steal_pointer(&staged);

    const bool is_written =
        write_all(descriptor, change->bytes) &&
        (!change->keeps_old_mode || g_stat(change->path, &old) != 0 ||
         fchmod(descriptor, old.st_mode) == 0);

    return close(descriptor) == 0 && is_written;
}

bool changes_apply(Changes *changes, GError **error)
{
    Change *list = (Change *)changes->list->data;
    bool is_good = true;

    interrupt_hold();
    for (unsigned i = 0; is_good && i < changes->list->len; i++) {
        is_good =
            stage(&list[i]) || fail_with_errno(error, "write", list[i].path);
    }
    for (unsigned i = 0; i < changes->list->len; i++) {
        const char *path = list[i].path;
        const char *staged = list[i].staged;

        if (is_good && (staged ? g_rename(staged, path) : g_unlink(path))) {
            is_good =
                fail_with_errno(error, staged ? "replace" : "remove", path);
        }
        if (!is_good && staged) {
            g_unlink(staged);
        }
    }
    if (is_good) {
        g_ptr_array_set_size(changes->new_folders, 0);
    }
    remove_new_folders(changes);
    interrupt_release();
    return is_good;
}
