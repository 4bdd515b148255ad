/*
 * `tinsel place FROM TO PLAN` lets the scripts in lib/ write files as safely as
 * output.h does. It copies from the folder FROM to the folder TO. Each line of
 * PLAN is an owner, a tab and a path inside those folders:
 *
 *   OWNER  FOLDER/  Copies its files, except those that an earlier line took or
 *                   that its record gives to another owner. Removes the owner's
 *                   other files from that folder of TO.
 *   OWNER  FILE     Copies it, as the owner's only file in that folder.
 *   edit   FILE     Replaces TO's file by the patched copy in FROM, or removes
 *                   it if FROM has none.
 */
#include "compiler/commands/command.h"
#include "compiler/output/output.h"
#include "compiler/output/record.h"

static void read_file(const char *path, GHashTable *files)
{
    g_hash_table_insert(files, g_path_get_basename(path),
                        read_needed_file(path, NULL));
}

static void read_folder(const char *folder, const char *owner,
                        GHashTable *taken, GHashTable *files)
{
    GError *error = NULL;
    g_autoptr(Arena) arena = arena_new();
    Record *record = record_new(arena, folder);
    g_autoptr(GDir) listing =
        record_open(record, &error) ? g_dir_open(folder, 0, &error) : NULL;

    NEED(listing, "%s", error->message);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const char *listed = record_owner(record, name);

        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            !g_str_equal(name, RECORD_NAME) &&
            !g_hash_table_contains(taken, path) &&
            (!listed || g_str_equal(listed, owner))) {
            read_file(path, files);
        }
    }
}

static void add_edit(Output *output, const char *from, const char *to)
{
    GError *error = NULL;
    g_autoptr(GBytes) bytes =
        g_file_test(from, G_FILE_TEST_EXISTS) ? map_file(from, &error) : NULL;

    NEED(!error, "%s", error->message);
    output_add_file(output, to, NULL, bytes, 0666, NULL);
}

static void add_owned(Output *output, const char *owner, GHashTable *taken,
                      const char *from, const char *to)
{
    g_autofree char *folder = g_path_get_dirname(to);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    if (!g_str_has_suffix(from, "/")) {
        read_file(from, files);
    } else if (g_file_test(from, G_FILE_TEST_EXISTS)) {
        read_folder(from, owner, taken, files);
    }
    if (g_hash_table_size(files) || g_file_test(folder, G_FILE_TEST_EXISTS)) {
        output_add_folder(output, folder, owner, files);
    }
}

int command_place(int argc, char **argv)
{
    g_autoptr(Output) output = output_new();
    g_autoptr(GHashTable) taken =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    command_parse(&argc, &argv, NULL, 3, 3);
    g_autofree char *plan = read_needed_file(argv[3], NULL);
    g_auto(GStrv) lines = g_strsplit(plan, "\n", -1);

    for (unsigned i = 0; lines[i] && *lines[i]; i++) {
        g_auto(GStrv) fields = g_strsplit(lines[i], "\t", 2);

        NEED(fields[1], "%s:%u: a path is missing", argv[3], i + 1);
        g_autofree char *from = g_build_filename(argv[1], fields[1], NULL);
        g_autofree char *to = g_build_filename(argv[2], fields[1], NULL);

        if (g_str_equal(fields[0], "edit")) {
            add_edit(output, from, to);
        } else {
            add_owned(output, fields[0], taken, from, to);
        }
        g_hash_table_add(taken, g_steal_pointer(&from));
    }
    return output_commit(output);
}
