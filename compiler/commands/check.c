/* `tinsel check`: loads a description, which reports its errors. */
#include "compiler/commands/command.h"

int command_check(int argc, char **argv)
{
    gboolean is_listing = FALSE;
    const GOptionEntry options[] = {
        { "list", 'l', 0, G_OPTION_ARG_NONE, &is_listing,
          "Print the name of every instruction", NULL },
        G_OPTION_ENTRY_NULL,
    };

    command_parse(&argc, &argv, options, 1, 1);

    g_autoptr(Isa) isa = command_load(argv[1]);
    for (unsigned i = 0; is_listing && i < isa->form_count; i++) {
        puts(isa->forms[i]->name);
    }
    return EXIT_SUCCESS;
}
