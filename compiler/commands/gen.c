/* `tinsel gen`: compiles a description or C helpers, and writes the files. */
#include "compiler/commands/command.h"
#include "compiler/pipeline/generate.h"
#include "compiler/helpers/generate.h"
#include "compiler/output/output.h"

static void append_for_make(GString *text, const char *path, const char *after)
{
    for (; *path; path++) {
        g_string_append(text, *path == '$'           ? "$"
                              : strchr(" #:", *path) ? "\\"
                                                     : "");
        g_string_append_c(text, *path);
    }
    g_string_append(text, after);
}

/* Each source is a target too, so that make survives its removal. */
static GBytes *dependencies(const Isa *isa, const char *target)
{
    GString *text = g_string_new(NULL);

    append_for_make(text, target, ":");
    for (unsigned i = 0; i < isa->source_count; i++) {
        g_string_append(text, " \\\n ");
        append_for_make(text, source_path(isa->sources[i]), "");
    }
    g_string_append_c(text, '\n');
    for (unsigned i = 0; i < isa->source_count; i++) {
        append_for_make(text, source_path(isa->sources[i]), ":\n");
    }
    return g_string_free_to_bytes(text);
}

int command_gen(int argc, char **argv)
{
    g_autofree char *folder = NULL;
    g_autofree char *depfile = NULL;
    gboolean makes_fragments = true;
    g_autofree char *map = NULL;
    g_auto(GStrv) only = NULL;
    gboolean keeps_going = false;
    const GOptionEntry options[] = {
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
          "Write the files here", "DIR" },
        { "depfile", 'M', 0, G_OPTION_ARG_FILENAME, &depfile,
          "Write a make rule: FILE depends on all that was read", "FILE" },
        { "no-fragments", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE,
          &makes_fragments, "Write TCG emitters only, which is quicker", NULL },
        { "map", 0, 0, G_OPTION_ARG_FILENAME, &map,
          "Translate the C helpers in LLVM IR files, which this describes",
          "FILE" },
        { "only", 0, 0, G_OPTION_ARG_STRING_ARRAY, &only,
          "Only the helpers that match; may be repeated", "PATTERN" },
        { "keep-going", 'k', 0, G_OPTION_ARG_NONE, &keeps_going,
          "Leave as calls the helpers that cannot be translated", NULL },
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    command_parse(&argc, &argv, options, 1, G_MAXINT);
    if (!folder) {
        return command_bad_usage("gen needs a folder to write to: -o DIR");
    }
    if (map && !depfile) {
        return generate_helpers(
            &(HelperOptions){ map, only, keeps_going, makes_fragments },
            argv + 1, folder);
    }
    if (map || only || keeps_going || argc > 2 ||
        g_str_has_suffix(argv[1], ".ll") || g_str_has_suffix(argv[1], ".bc")) {
        return command_bad_usage("gen takes one description, or LLVM IR with "
                                 "--map and no --depfile");
    }
    g_autoptr(Isa) isa = command_load(argv[1]);
    if (!generate_isa(isa, makes_fragments, files)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *owner = g_strconcat("gen:", isa->name, NULL);
    g_autoptr(Output) output = output_new();

    output_add_folder(output, folder, owner, files);
    if (depfile) {
        g_autoptr(GBytes) rule = dependencies(isa, depfile);

        output_add_file(output, depfile, "rule", rule, 0666, NULL);
    }
    return output_commit(output);
}
