/* `tinsel run`: one instruction in the interpreter. */
#include "compiler/commands/command.h"
#include "compiler/trial/trial.h"

#include <string.h>

int command_run(int argc, char **argv)
{
    gboolean is_hex = FALSE;
    const GOptionEntry options[] = {
        { "hex", 'x', 0, G_OPTION_ARG_NONE, &is_hex,
          "Print lanes in hexadecimal", NULL },
        G_OPTION_ENTRY_NULL,
    };

    command_parse(&argc, &argv, options, 2, INT_MAX);
    for (int i = 3; i < argc; i++) {
        if (!strchr(argv[i], '=')) {
            return command_bad_usage("'%s' is not NAME=VALUE", argv[i]);
        }
    }
    g_autoptr(Isa) isa = command_load(argv[1]);
    const Form *form = command_find_form(isa, argv[2]);
    Trial *trial =
        trial_new(isa->arena, isa, types_by_name(isa->arena, isa), form);
    g_autoptr(GString) results = g_string_new(NULL);

    trial->is_hex = is_hex;
    if (!trial_set_up(trial, argv + 3)) {
        return EXIT_BAD_INPUT;
    }
    trial_run(trial, results);
    fputs(results->str, stdout);
    return EXIT_SUCCESS;
}
