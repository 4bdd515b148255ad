/* `tinsel target`: a description becomes an architecture in a QEMU tree. */
#include "compiler/command.h"
#include "compiler/output.h"
#include "compiler/target/target.h"

#include <stdlib.h>

static bool tree_has(const char *tree, const char *format, const char *name)
{
    g_autoptr(GString) inside = g_string_new(format);

    g_string_replace(inside, "NAME", name, 0);

    g_autofree char *path = g_build_filename(tree, inside->str, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Whether QEMU, or glue of ours, already has something under this name. */
static bool is_taken(const char *tree, const char *name)
{
    return !tree_has(tree, "tinsel/NAME/NAME-sizes.h", name) &&
           (tree_has(tree, "tinsel/NAME", name) ||
            tree_has(tree, "configs/targets/NAME-linux-user.mak", name) ||
            tree_has(tree, "configs/targets/NAME-softmmu.mak", name));
}

static bool write_files(const char *folder, const char *name, GHashTable *files,
                        GError **error)
{
    g_autofree char *own = g_strconcat(name, "-*", NULL);

    return output_replace(folder, files, own, error);
}

/* The script reports its own failures, and removes the work folder. */
static bool add_to_tree(const char *tree, const char *name, GHashTable *files,
                        bool patches_tcg, GError **error)
{
    g_autofree char *work = g_dir_make_tmp("tinsel-XXXXXX", error);
    if (!work) {
        return false;
    }
    g_autofree char *folder =
        g_build_filename(work, "overlay", "tinsel", name, NULL);
    g_autofree char *script =
        g_build_filename(command_library(), "target", "add.sh", NULL);
    const char *arguments[] = { "sh", script,
                                tree, name,
                                work, patches_tcg ? "tinsel" : "portable",
                                NULL };
    int status;

    return write_files(folder, name, files, error) &&
           g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH,
                        NULL, NULL, NULL, NULL, &status, error) &&
           status == 0;
}

int command_target(int argc, char **argv)
{
    g_autofree char *given_tree = NULL;
    g_autofree char *folder = NULL;
    gboolean patches_tcg = false;
    const GOptionEntry options[] = {
        { "qemu", 0, 0, G_OPTION_ARG_FILENAME, &given_tree,
          "The QEMU source tree to change", "DIR" },
        { "patch-tcg", 0, 0, G_OPTION_ARG_NONE, &patches_tcg,
          "Also patch the tree's TCG, for speed", NULL },
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
          "Only write the generated files, here", "DIR" },
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GError) error = NULL;

    command_parse(&argc, &argv, options, 1, 1);
    if (!given_tree == !folder) {
        return command_bad_usage("target needs either --qemu DIR or -o DIR");
    }
    if (patches_tcg && !given_tree) {
        return command_bad_usage("--patch-tcg needs --qemu DIR");
    }
    g_autofree char *tree =
        given_tree ? g_canonicalize_filename(given_tree, NULL) : NULL;
    g_autoptr(Isa) isa = command_load(argv[1]);

    if (!isa || !target_check_needs(isa)) {
        return EXIT_BAD_INPUT;
    }
    if (tree && !tree_has(tree, "configs/targets", isa->name)) {
        return command_bad_input("%s is not a QEMU source tree", tree);
    }
    if (tree && is_taken(tree, isa->name)) {
        return command_bad_input(
            "%s already has something called %s: rename the isa", tree,
            isa->name);
    }
    if (!command_generate(isa, true, files)) {
        return EXIT_BAD_INPUT;
    }
    target_write_files(isa, files);
    if (tree ? add_to_tree(tree, isa->name, files, patches_tcg, &error)
             : write_files(folder, isa->name, files, &error)) {
        return EXIT_SUCCESS;
    }
    return error ? command_bad_input("%s", error->message) : EXIT_BAD_INPUT;
}
