/* `tinsel doc`: writes the manual, or exports the model, in one format. */
#include "compiler/commands/command.h"
#include "compiler/doc/manual.h"
#include "compiler/output/output.h"
#include "compiler/smt/export.h"

typedef struct Format {
    const char *name;
    bool (*write)(const Isa *isa, GHashTable *files);
    bool shares_folder; /* its files are named for the ISA, so others fit too */
} Format;

static const Format formats[] = {
    { "html", html_write, false },  { "rst", rst_write, false },
    { "latex", latex_write, true }, { "json", json_write, true },
    { "smt2", smt_write, false },
};

static int export(const Format *format, const char *path, const char *folder)
{
    g_autoptr(Isa) isa = command_load(path);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    if (!format->write(isa, files)) {
        return EXIT_BAD_INPUT;
    }
    const char *owner =
        format->shares_folder
            ? arena_printf(isa->arena, "%s:%s", format->name, isa->name)
            : format->name;
    g_autoptr(Output) output = output_new();

    output_add_folder(output, folder, owner, files);
    return output_commit(output);
}

int command_doc(int argc, char **argv)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree char *folder = NULL;
    g_autofree char *wanted = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_string_append_printf(names, "%s%s", i ? "|" : "", formats[i].name);
    }
    const GOptionEntry options[] = {
        { "format", 'f', 0, G_OPTION_ARG_FILENAME, &wanted,
          "The default is html", names->str },
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
          "Write the files here", "DIR" },
        G_OPTION_ENTRY_NULL,
    };

    command_parse(&argc, &argv, options, 1, 1);
    if (!folder) {
        return command_bad_usage("doc needs a folder to write to: -o DIR");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!wanted || g_str_equal(wanted, formats[i].name)) {
            return export(&formats[i], argv[1], folder);
        }
    }
    return command_bad_usage("the format is one of %s, not '%s'", names->str,
                             wanted);
}
