/* Decides which files may change. changes.c then changes them. */
#include "compiler/output/output.h"

#include "compiler/output/changes.h"
#include "compiler/output/origin.h"
#include "compiler/output/record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum PartKind {
    PART_FOLDER,
    PART_FILE,
    PART_EDIT,
} PartKind;

/* What one call of an output_add function has asked for. */
typedef struct Part {
    PartKind kind;
    char *path, *folder, *owner;
    GHashTable *files; /* of a folder */
    GBytes *bytes;     /* of the others */
    int mode;
    Guess *guess;   /* of a bare file */
    Record *record; /* of its folder, while the output is written */
} Part;

struct Output {
    Arena *arena;
    GArray *parts;
};

/* What is at a path now. */
typedef struct Present {
    bool exists;
    struct stat status; /* of a link, not of what it names */
    GBytes *bytes;      /* NULL unless it leads to a regular file */
} Present;

static GArray *inputs; /* of struct stat */

void output_protect(const char *input)
{
    struct stat status;

    if (!inputs) {
        inputs = g_array_new(false, false, sizeof(status));
    }
    if (stat(input, &status) == 0) {
        g_array_append_val(inputs, status);
    }
}

static bool is_input(const Present *present)
{
    for (unsigned i = 0; inputs && i < inputs->len; i++) {
        const struct stat *input = &g_array_index(inputs, struct stat, i);

        if (input->st_dev == present->status.st_dev &&
            input->st_ino == present->status.st_ino) {
            return true;
        }
    }
    return false;
}

Output *output_new(void)
{
    Arena *arena = arena_new();
    return ARENA_MAKE(arena, Output, arena, ARENA_ARRAY(arena, Part));
}

void output_free(Output *output)
{
    arena_free(output->arena);
}

void output_add_folder(Output *output, const char *folder, const char *owner,
                       GHashTable *files)
{
    Arena *arena = output->arena;
    const Part part = {
        PART_FOLDER, .folder = arena_printf(arena, "%s", folder),
        .owner = arena_printf(arena, "%s", owner),
        .files = ARENA_OWN(arena, g_hash_table_ref(files), g_hash_table_unref)
    };

    g_array_append_val(output->parts, part);
}

void output_add_file(Output *output, const char *path, const char *owner,
                     GBytes *bytes, int mode, Guess *guess)
{
    Arena *arena = output->arena;
    /* The file that a symbolic link names is replaced, and the link stays. */
    g_autofree char *real =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    const Part part = {
        owner ? PART_FILE : PART_EDIT,
        arena_printf(arena, "%s", real ? real : path),
        arena_own(arena, g_path_get_dirname(real ? real : path), g_free),
        arena_own(arena, g_strdup(owner), g_free),
        .bytes =
            ARENA_OWN(arena, bytes ? g_bytes_ref(bytes) : NULL, g_bytes_unref),
        .mode = mode,
        .guess = guess
    };

    g_array_append_val(output->parts, part);
}

static bool holds(const Present *present, GBytes *bytes)
{
    return present->bytes && bytes && g_bytes_equal(present->bytes, bytes);
}

static bool are_same_kind(const char *owner, const char *other)
{
    const size_t length = strcspn(owner, ":");

    return length == strcspn(other, ":") && strncmp(owner, other, length) == 0;
}

/* Why `part` must leave the file as it is, or NULL. */
static const char *obstacle(const Part *part, const char *path,
                            const Present *present)
{
    g_autofree char *name = g_path_get_basename(path);

    if (!present->exists) {
        return NULL;
    }
    if (!S_ISREG(present->status.st_mode)) {
        return "it is not a regular file";
    }
    if (is_input(present)) {
        return "it is an input of this command";
    }
    if (part->kind == PART_EDIT) {
        return access(path, W_OK) == 0 ? NULL : "it is read-only";
    }
    const char *owner = record_owner(part->record, name);

    if (part->kind == PART_FILE &&
        (present->status.st_size == 0 || holds(present, part->bytes) ||
         origin_shows(part->owner, path, present->bytes))) {
        return NULL;
    }
    if (owner && !record_matches(part->record, name, present->bytes)) {
        return "it has changed since tinsel wrote it; move it away first";
    }
    if (owner ? are_same_kind(owner, part->owner)
              : !record_knows(part->record, part->owner) &&
                    origin_shows(part->owner, path, present->bytes)) {
        return NULL;
    }
    return "this command did not write it; move it away first";
}

/* Keeps a copy of a file that only a guess takes for earlier output. */
static bool plan_backup(Changes *changes, const Part *part,
                        const Present *present)
{
    Guess *guess = part->guess;
    g_autofree char *name = guess ? g_path_get_basename(part->path) : NULL;
    struct stat taken;

    if (!guess || !present->bytes || is_input(present) ||
        record_owner(part->record, name) || lstat(guess->backup, &taken) == 0 ||
        !guess->is_earlier_output(present->bytes, guess->data)) {
        return false;
    }
    changes_add(changes, guess->backup, present->bytes,
                (int)(present->status.st_mode & 0777), false);
    guess->has_kept = true;
    return true;
}

/* NULL `bytes` remove the file. */
static bool plan_change(Changes *changes, const Part *part, const char *path,
                        GBytes *bytes)
{
    Present present = { 0 };

    present.exists = lstat(path, &present.status) == 0;
    if (!present.exists && errno != ENOENT) {
        return fail_with_errno(changes->error, "write", path);
    }
    const bool is_regular = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GBytes) old = is_regular ? map_file(path, changes->error) : NULL;

    if ((is_regular && !old) || !changes_claim(changes, path)) {
        return false;
    }
    present.bytes = old;
    if (bytes ? part->kind != PART_FILE && holds(&present, bytes)
              : !present.exists) {
        return true;
    }
    const char *reason = obstacle(part, path, &present);

    if (reason && !plan_backup(changes, part, &present)) {
        return fail(changes->error, "cannot %s %s: %s",
                    bytes ? "replace" : "remove", path, reason);
    }
    changes_add(changes, path, bytes,
                part->kind == PART_FILE ? part->mode : 0666,
                part->kind == PART_EDIT);
    return true;
}

/* Whether the owner wrote this file earlier, and does not write it now. */
static bool is_stale(const Part *part, bool is_recorded, const char *name,
                     const char *path)
{
    const char *owner = record_owner(part->record, name);

    if (g_hash_table_contains(part->files, name) ||
        (owner ? !g_str_equal(owner, part->owner) : is_recorded) ||
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return false;
    }
    g_autoptr(GBytes) bytes = owner ? NULL : map_file(path, NULL);

    return owner || (bytes && origin_shows(part->owner, path, bytes));
}

static bool plan_removals(Changes *changes, const Part *part)
{
    g_autoptr(GDir) listing = g_dir_open(part->folder, 0, changes->error);
    const bool is_recorded = record_knows(part->record, part->owner);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(part->folder, name, NULL);

        if (is_stale(part, is_recorded, name, path) &&
            !plan_change(changes, part, path, NULL)) {
            return false;
        }
    }
    return listing != NULL;
}

static bool plan_folder(Changes *changes, const Part *part)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(part->files),
                                         (GCompareFunc)g_strcmp0);

    record_forget_owner(part->record, part->owner);
    for (const GList *name = names; name; name = name->next) {
        const char *text = g_hash_table_lookup(part->files, name->data);
        g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
        g_autofree char *path =
            g_build_filename(part->folder, name->data, NULL);

        if (!plan_change(changes, part, path, bytes)) {
            return false;
        }
        record_set(part->record, name->data, part->owner, bytes);
    }
    return plan_removals(changes, part);
}

static bool plan_part(Changes *changes, const Part *part)
{
    if (part->kind == PART_FOLDER) {
        return plan_folder(changes, part);
    }
    if (part->kind == PART_FILE) {
        g_autofree char *name = g_path_get_basename(part->path);

        /* A file that shows where it came from needs no record beside it. */
        record_set(part->record, name, part->owner,
                   origin_shows(part->owner, part->path, part->bytes)
                       ? NULL
                       : part->bytes);
    }
    return plan_change(changes, part, part->path, part->bytes);
}

/*
 * Gives each part that has an owner its folder's record. `records` is sorted by
 * real path, so that all runs lock folders in one order and none can deadlock.
 */
static bool open_records(Changes *changes, GArray *parts, GTree *records)
{
    FOR_ARRAY (Part, part, parts) {
        if (part->kind != PART_FILE &&
            !changes_make_folder(changes, part->folder)) {
            return false;
        }
        if (part->kind == PART_EDIT) {
            continue;
        }
        char *real =
            arena_own(changes->arena, realpath(part->folder, NULL), free);

        if (!real) {
            return fail_with_errno(changes->error, "write to", part->folder);
        }
        if (!g_tree_lookup(records, real)) {
            g_tree_insert(records, real,
                          record_new(changes->arena, part->folder));
        }
        part->record = g_tree_lookup(records, real);
    }
    for (GTreeNode *node = g_tree_node_first(records); node;
         node = g_tree_node_next(node)) {
        if (!record_open(g_tree_node_value(node), changes->error)) {
            return false;
        }
    }
    return true;
}

bool output_write(const Output *output, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GTree) records = g_tree_new((GCompareFunc)g_strcmp0);
    Changes changes = changes_new(arena, error);
    bool is_good = open_records(&changes, output->parts, records);

    FOR_ARRAY (const Part, part, output->parts) {
        is_good = is_good && plan_part(&changes, part);
    }
    for (GTreeNode *node = g_tree_node_first(records); is_good && node;
         node = g_tree_node_next(node)) {
        is_good = record_save(g_tree_node_value(node), &changes);
    }
    if (!is_good) {
        changes_abandon(&changes);
    }
    return is_good && changes_apply(&changes);
}

int output_commit(const Output *output)
{
    g_autoptr(GError) error = NULL;

    return output_write(output, &error)
               ? EXIT_SUCCESS
               : command_bad_input("%s", error->message);
}
