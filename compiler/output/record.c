/* After a heading, each line is CHECKSUM, OWNER and NAME, with tabs between. */
#include "compiler/output/record.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADING "# The files that tinsel wrote here, and may replace or remove."

enum {
    CHECKSUM,
    OWNER,
    NAME,
    FIELD_COUNT,
};

struct Record {
    char *folder, *path;
    int lock;
    char *text;                 /* NULL if the folder has no list */
    GHashTable *opened, *saved; /* each name's fields */
    GHashTable *owners;         /* in `opened` */
};

static GHashTable *new_list(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                 (GDestroyNotify)g_strfreev);
}

Record *record_new(const char *folder)
{
    Record *record = g_new(Record, 1);

    *record = (Record){
        g_strdup(folder),    g_build_filename(folder, RECORD_NAME, NULL),
        .lock = -1,          .opened = new_list(),
        .saved = new_list(), .owners = g_hash_table_new(g_str_hash, g_str_equal)
    };
    return record;
}

void record_free(Record *record)
{
    if (record->lock >= 0) {
        close(record->lock);
    }
    g_free(record->folder);
    g_free(record->path);
    g_free(record->text);
    g_hash_table_unref(record->opened);
    g_hash_table_unref(record->saved);
    g_hash_table_unref(record->owners);
    g_free(record);
}

static char **add_entry(GHashTable *list, char **fields)
{
    char **copy = g_strdupv(fields);

    g_hash_table_replace(list, copy[NAME], copy);
    return copy;
}

static bool read_line(Record *record, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);

    if (g_strv_length(fields) != FIELD_COUNT) {
        return false;
    }
    for (unsigned i = 0; i < FIELD_COUNT; i++) {
        g_autofree char *escaped = fields[i];

        fields[i] = g_strcompress(escaped);
    }
    if (g_hash_table_contains(record->opened, fields[NAME])) {
        return false;
    }
    g_hash_table_add(record->owners, add_entry(record->opened, fields)[OWNER]);
    add_entry(record->saved, fields);
    return true;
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

bool record_open(Record *record, GError **error)
{
    struct stat status;

    record->lock = open(record->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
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

    if (line) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "%s:%u: this is not tinsel's list of the files that it "
                    "wrote; move it away first",
                    record->path, line);
    }
    return line == 0;
}

const char *record_owner(const Record *record, const char *name)
{
    char **fields = g_hash_table_lookup(record->opened, name);

    return fields ? fields[OWNER] : NULL;
}

bool record_matches(const Record *record, const char *name, GBytes *bytes)
{
    char **fields = g_hash_table_lookup(record->opened, name);
    g_autofree char *checksum =
        g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);

    return fields && g_str_equal(fields[CHECKSUM], checksum);
}

bool record_knows(const Record *record, const char *owner)
{
    return g_hash_table_contains(record->owners, owner);
}

static gboolean has_owner(G_GNUC_UNUSED void *name, void *fields, void *owner)
{
    return g_str_equal(((char **)fields)[OWNER], owner);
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
    g_autofree char *checksum =
        g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);

    add_entry(record->saved,
              (char *[]){ checksum, (char *)owner, (char *)name, NULL });
}

bool record_save(const Record *record, Changes *changes, GError **error)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(record->saved),
                                         (GCompareFunc)g_strcmp0);
    g_autoptr(GString) text = g_string_new(HEADING "\n");

    for (const GList *name = names; name; name = name->next) {
        char **fields = g_hash_table_lookup(record->saved, name->data);

        for (unsigned i = 0; i < FIELD_COUNT; i++) {
            g_autofree char *escaped = g_strescape(fields[i], NULL);

            g_string_append(text, escaped);
            g_string_append_c(text, i == NAME ? '\n' : '\t');
        }
    }
    if (g_strcmp0(record->text, names ? text->str : NULL) != 0) {
        g_autoptr(GBytes) bytes =
            names ? g_bytes_new(text->str, text->len) : NULL;

        changes_add(changes, record->path, bytes, 0666, false);
    }
    return changes_claim(changes, record->path, error);
}
