/* After a heading, each line is CHECKSUM, OWNER and NAME, with tabs between. */
#include "compiler/output/record.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADING "# The files that tinsel wrote here, and may replace or remove."

typedef struct Entry {
    const char *checksum, *owner;
} Entry;

struct Record {
    Arena *arena;
    const char *folder, *path;
    int lock;                   /* the folder, opened */
    char *text;                 /* NULL if the folder has no list */
    GHashTable *opened, *saved; /* from a file's name to its Entry */
    GHashTable *owners;         /* those in `opened` */
};

Record *record_new(Arena *arena, const char *folder)
{
    return ARENA_MAKE(
        arena, Record, arena, arena_printf(arena, "%s", folder),
        arena_own(arena, g_build_filename(folder, RECORD_NAME, NULL), g_free),
        .opened = arena_text_table(arena), .saved = arena_text_table(arena),
        .owners = arena_text_table(arena));
}

static bool read_line(Record *record, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);

    if (g_strv_length(fields) != 3) {
        return false;
    }
    Entry *entry =
        ARENA_MAKE(record->arena, Entry,
                   arena_own(record->arena, g_strcompress(fields[0]), g_free),
                   arena_own(record->arena, g_strcompress(fields[1]), g_free));

    g_hash_table_add(record->owners, g_strdup(entry->owner));
    g_hash_table_insert(record->saved, g_strcompress(fields[2]), entry);
    /* A name may not be listed twice. */
    return g_hash_table_insert(record->opened, g_strcompress(fields[2]), entry);
}

/* Gives the number of the first line that is wrong, or 0. */
static unsigned read_lines(Record *record)
{
    g_auto(GStrv) lines = g_regex_split_simple(
        "\r?\n", record->text ? record->text : "", G_REGEX_RAW, 0);

    if (g_strcmp0(lines[0], HEADING) != 0) {
        return 1;
    }
    for (unsigned i = 1; lines[i]; i++) {
        if (*lines[i] && !read_line(record, lines[i])) {
            return i + 1;
        }
    }
    return 0;
}

static void close_folder(void *record)
{
    close(((Record *)record)->lock);
}

bool record_open(Record *record, GError **error)
{
    struct stat status;

    record->lock = open(record->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    arena_own(record->arena, record->lock < 0 ? NULL : record, close_folder);
    if (record->lock < 0 || flock(record->lock, LOCK_EX) != 0) {
        return fail_with_errno(error, "write to", record->folder);
    }
    if (lstat(record->path, &status) != 0) {
        return true;
    }
    if (g_file_test(record->path, G_FILE_TEST_IS_REGULAR) &&
        !g_file_get_contents(record->path, &record->text, NULL, error)) {
        return false;
    }
    const unsigned line = read_lines(record);

    arena_own(record->arena, record->text, g_free);
    return line == 0 ||
           fail(error,
                "%s:%u: this is not tinsel's list of the files that it "
                "wrote; move it away first",
                record->path, line);
}

const char *record_owner(const Record *record, const char *name)
{
    const Entry *entry = g_hash_table_lookup(record->opened, name);

    return entry ? entry->owner : NULL;
}

bool record_matches(const Record *record, const char *name, GBytes *bytes)
{
    const Entry *entry = g_hash_table_lookup(record->opened, name);
    g_autofree char *checksum =
        g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);

    return entry && g_str_equal(entry->checksum, checksum);
}

bool record_knows(const Record *record, const char *owner)
{
    return g_hash_table_contains(record->owners, owner);
}

static gboolean has_owner(G_GNUC_UNUSED void *name, void *entry, void *owner)
{
    return g_str_equal(((Entry *)entry)->owner, owner);
}

void record_forget_owner(Record *record, const char *owner)
{
    g_hash_table_foreach_remove(record->saved, has_owner, (void *)owner);
}

void record_set(Record *record, const char *name, const char *owner,
                GBytes *bytes)
{
    if (!bytes) {
        g_hash_table_remove(record->saved, name);
        return;
    }
    char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);

    g_hash_table_insert(record->saved, g_strdup(name),
                        ARENA_MAKE(record->arena, Entry,
                                   arena_own(record->arena, checksum, g_free),
                                   owner));
}

bool record_save(const Record *record, Changes *changes)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(record->saved),
                                         (GCompareFunc)g_strcmp0);
    g_autoptr(GString) text = g_string_new(HEADING "\n");

    for (const GList *name = names; name; name = name->next) {
        const Entry *entry = g_hash_table_lookup(record->saved, name->data);
        g_autofree char *checksum = g_strescape(entry->checksum, NULL);
        g_autofree char *owner = g_strescape(entry->owner, NULL);
        g_autofree char *file = g_strescape(name->data, NULL);

        g_string_append_printf(text, "%s\t%s\t%s\n", checksum, owner, file);
    }
    if (g_strcmp0(record->text, names ? text->str : NULL) != 0) {
        g_autoptr(GBytes) bytes =
            names ? g_bytes_new(text->str, text->len) : NULL;

        changes_add(changes, record->path, bytes, 0666, false);
    }
    return changes_claim(changes, record->path);
}
