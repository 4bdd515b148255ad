/* `tinsel run`: one instruction in the interpreter. */
#include "compiler/commands/command.h"
#include "compiler/trial/trial.h"
#include "lang/model/cpu.h"

#include <string.h>

static void choose_cpu(Trial *trial, const char *model)
{
    const Isa *isa = trial->isa;
    const Form *form = trial->instruction.form;
    Cpu cpu;
    const char *error = cpu_choose(trial->arena, isa, model, &cpu);

    NEED(!error, "--cpu: %s", error);
    const uint64_t lacking = form->features & ~cpu.features;

    NEED(!lacking, "%s requires %s, which this CPU lacks; --cpu max has it",
         form->name, isa->features.items[__builtin_ctzll(lacking)]->name);
    FOR_MODES (mode, isa) {
        machine_set_mode(trial->machine, mode, cpu.modes[mode->index]);
        trial->is_mode_given[mode->index] = mode->property != NULL;
    }
}

int command_run(int argc, char **argv)
{
    gboolean is_hex = FALSE;
    g_autofree char *model = NULL;
    const GOptionEntry options[] = {
        { "hex", 'x', 0, G_OPTION_ARG_NONE, &is_hex,
          "Print lanes in hexadecimal", NULL },
        { "cpu", 0, 0, G_OPTION_ARG_FILENAME, (void *)&model,
          "The CPU model, and any properties", "MODEL" },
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
    choose_cpu(trial, model);
    if (!trial_set_up(trial, argv + 3)) {
        return EXIT_BAD_INPUT;
    }
    trial_run(trial, results);
    fputs(results->str, stdout);
    return EXIT_SUCCESS;
}
