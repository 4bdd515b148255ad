/* `tinsel target`: a description becomes an architecture in a QEMU tree. */
#include "compiler/commands/command.h"
#include "compiler/support/interrupt.h"
#include "compiler/output/output.h"
#include "compiler/pipeline/generate.h"
#include "compiler/target/target.h"

#include <stdlib.h>

static char *in_tree(const char *tree, const char *format, const char *name)
{
    g_autoptr(GString) inside = g_string_new(format);

    g_string_replace(inside, "NAME", name, 0);
    return g_build_filename(tree, inside->str, NULL);
}

static bool tree_has(const char *tree, const char *format, const char *name)
{
    g_autofree char *path = in_tree(tree, format, name);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* What QEMU, the user or glue of ours has under this name, or NULL. */
static char *find_namesake(const char *tree, const char *name)
{
    static const char *const places[] = {
        "tinsel/NAME",
        "configs/targets/NAME-linux-user.mak",
        "configs/targets/NAME-softmmu.mak",
    };

    if (tree_has(tree, "tinsel/NAME/NAME-sizes.h", name)) {
        return NULL;
    }
    FOR_TABLE (place, places) {
        if (tree_has(tree, *place, name)) {
            return in_tree(tree, *place, name);
        }
    }
    return NULL;
}

/* `code` is what `tinsel gen` writes too, and may later update. */
static bool write_files(const char *folder, const Isa *isa, GHashTable *code,
                        GError **error)
{
    g_autofree char *code_owner = g_strconcat("gen:", isa->name, NULL);
    g_autofree char *owner = g_strconcat("target:", isa->name, NULL);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(Output) output = output_new();

    target_write_files(isa, files);
    output_add_folder(output, folder, code_owner, code);
    output_add_folder(output, folder, owner, files);
    return output_write(output, error);
}

/* The script reports its own failures. */
static bool add_to_tree(const char *tree, const Isa *isa, GHashTable *code,
                        bool patch_tcg, bool no_control_flow, GError **error)
{
    g_autoptr(TemporaryFolder) folder = temporary_folder_new(error);
    g_autofree char *self =
        folder ? g_file_read_link("/proc/self/exe", error) : NULL;

    if (!self || !write_files(folder, isa, code, error)) {
        return false;
    }
    g_autofree char *script =
        g_build_filename(command_library(), "target", "add.sh", NULL);
    const char *arguments[] = { "sh",
                                script,
                                self,
                                tree,
                                isa->name,
                                folder,
                                patch_tcg ? "true" : "false",
                                no_control_flow ? "true" : "false",
                                NULL };
    int status = 0;

    interrupt_hold();

    const bool has_run =
        g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_SEARCH_PATH, NULL,
                     NULL, NULL, NULL, &status, error);

    interrupt_release();
    return has_run && status == 0;
}

int command_target(int argc, char **argv)
{
    g_autofree char *given_tree = NULL;
    g_autofree char *folder = NULL;
    gboolean patch_tcg = false;
    gboolean no_control_flow = false;
    const GOptionEntry options[] = {
        { "qemu", 0, 0, G_OPTION_ARG_FILENAME, &given_tree,
          "The QEMU source tree to change", "DIR" },
        { "patch-tcg", 0, 0, G_OPTION_ARG_NONE, &patch_tcg,
          "Also patch the tree's TCG, for speed", NULL },
        { "no-control-flow", 0, 0, G_OPTION_ARG_NONE, &no_control_flow,
          "Leave out the patches that speed up branches and calls", NULL },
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
    if ((patch_tcg || no_control_flow) && !given_tree) {
        return command_bad_usage("%s needs --qemu DIR",
                                 patch_tcg ? "--patch-tcg"
                                           : "--no-control-flow");
    }
    g_autofree char *tree =
        given_tree ? g_canonicalize_filename(given_tree, NULL) : NULL;
    g_autoptr(Isa) isa = command_load(argv[1]);

    if (!target_check_needs(isa)) {
        return EXIT_BAD_INPUT;
    }
    if (tree && !tree_has(tree, "configs/targets", isa->name)) {
        return command_bad_input("%s is not a QEMU source tree", tree);
    }
    g_autofree char *namesake = tree ? find_namesake(tree, isa->name) : NULL;

    if (namesake) {
        return command_bad_input("the name of %s is taken: rename the isa",
                                 namesake);
    }
    if (!generate_isa(isa, true, files)) {
        return EXIT_BAD_INPUT;
    }
    if (tree ? add_to_tree(tree, isa, files, patch_tcg, no_control_flow, &error)
             : write_files(folder, isa, files, &error)) {
        return EXIT_SUCCESS;
    }
    return error ? command_bad_input("%s", error->message) : EXIT_BAD_INPUT;
}
