/* The `tinsel` command: finds the subcommand and parses its options. */
#include "compiler/commands/command.h"

#include "compiler/output/output.h"
#include "compiler/support/query.h"
#include "lang/syntax/source.h"

#include <locale.h>

typedef struct Command {
    const char *name, *arguments, *summary;
    int (*run)(int argc, char **argv);
    const char *examples;
} Command;

static const Command commands[] = {
    { "check", "FILE", "Report the errors in a description", command_check,
      "  tinsel check isa/hvx/hvx.isa\n"
      "  tinsel check --list isa/neon/a64.isa" },
    { "run", "FILE INSN [NAME=VALUE...]",
      "Run one instruction in the reference interpreter", command_run,
      "  tinsel run isa/neon/a64.isa sqadd_4s Vn.s32=1,2,... Vm.s32=-3,...\n"
      "  tinsel run isa/riscv/rv64gc.isa lw rs1=0x100 @0x100=1,2,3,4" },
    { "gen", "FILE -o DIR", "Write the decoder and the TCG emitters",
      command_gen, "  tinsel gen isa/hvx/hvx.isa -o generated" },
    { "target", "FILE --qemu DIR", "Add a whole architecture to a QEMU tree",
      command_target, "  tinsel target isa/riscv/rv64gc.isa --qemu ~/qemu" },
    { "explain", "FILE INSN",
      "Show one instruction at each stage of the compiler", command_explain,
      "  tinsel explain isa/hvx/hvx.isa V6_vdmpyhvsat\n"
      "  tinsel explain --dump=tcg isa/neon/a64.isa sqadd_4s" },
    { "doc", "FILE -o DIR", "Write the reference manual, or export the model",
      command_doc,
      "  tinsel doc isa/riscv/rv64gc.isa -o manual\n"
      "  tinsel doc --format=json isa/hvx/hvx.isa -o model" },
    { "test", "FILE [PATTERN...]",
      "Compare emulators with the interpreter on every instruction",
      command_test,
      "  tinsel test isa/neon/a64.isa --qemu ./qemu-aarch64 'sqadd*'" },
    { "asm", "FILE SOURCE -o PROGRAM", "Assemble a program", command_asm,
      "  tinsel asm isa/riscv/rv64gc.isa hello.s -o hello" },
    { "disasm", "FILE PROGRAM", "Disassemble a program", command_disasm,
      "  tinsel disasm isa/riscv/rv64gc.isa hello" },
    { "prove", "FILE [PATTERN...]",
      "Prove that an emulator's TCG ops equal the description", command_prove,
      "  tinsel prove isa/neon/a64.isa --qemu ./qemu-aarch64 'sqadd*'" },
};

/* Only tinsel's own scripts run it, so the help leaves it out. */
static const Command place = { "place", "FROM TO PLAN",
                               "Put files in place for a script", command_place,
                               "  tinsel place work/overlay qemu work/plan" };

static const Command *current;

void command_parse(int *argc, char ***argv, const GOptionEntry *options,
                   int least, int most)
{
    g_autoptr(GOptionContext) context =
        g_option_context_new(current->arguments);
    g_autofree char *examples =
        g_strconcat("Examples:\n", current->examples, NULL);
    g_autoptr(GError) error = NULL;

    g_option_context_set_summary(context, current->summary);
    g_option_context_set_description(context, examples);
    if (options) {
        g_option_context_add_main_entries(context, options, NULL);
    }
    if (!g_option_context_parse(context, argc, argv, &error)) {
        exit(command_bad_usage("%s", error->message));
    }
    /* GLib keeps the `--` if a later argument starts with a dash. */
    for (int i = 1; i < *argc; i++) {
        if (g_str_equal((*argv)[i], "--")) {
            memmove(*argv + i, *argv + i + 1,
                    (size_t)((*argc)-- - i) * sizeof(char *));
            break;
        }
    }
    if (*argc - 1 < least || *argc - 1 > most) {
        exit(command_bad_usage("usage: %s %s", g_get_prgname(),
                               current->arguments));
    }
}

void command_check_range(const char *option, int value, int least, int most)
{
    if (value < least || value > most) {
        command_exit(
            most == G_MAXINT
                ? command_bad_usage("--%s takes %d or more", option, least)
                : command_bad_usage("--%s takes %d to %d", option, least,
                                    most));
    }
}

Isa *command_load(const char *path)
{
    char *prelude = g_build_filename(command_library(), "prelude.isa", NULL);
    Isa *isa = isa_load(path, prelude);

    g_free(prelude);
    if (!isa) {
        exit(EXIT_BAD_INPUT);
    }
    for (unsigned i = 0; i < isa->source_count; i++) {
        output_protect(source_path(isa->sources[i]));
    }
    return isa;
}

const Form *command_find_form(const Isa *isa, const char *name)
{
    const Form *form = form_named(isa, name);
    Suggestion suggestion = { .wanted = name };

    for (unsigned i = 0; !form && i < isa->form_count; i++) {
        suggestion_offer(&suggestion, isa->forms[i]->name);
    }
    NEED(form, "%s has no instruction '%s'%s", isa->name, name,
         suggestion_text(&suggestion, isa->arena));
    return form;
}

static void print_help(void)
{
    puts("Usage: tinsel COMMAND [OPTION...] ARGUMENT...\n\n"
         "Compiles instruction set descriptions for QEMU.\n\nCommands:");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        printf("  %-9s%s\n", commands[i].name, commands[i].summary);
    }
    puts("\nOptions:\n  --help     Show this, or after a command its own help\n"
         "  --version  Show the version\n");

    g_autofree char *library = g_canonicalize_filename(command_library(), NULL);
    g_autofree char *top = g_canonicalize_filename("..", library);
    printf("The examples in each command's help name descriptions in %s.\n",
           top);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        return command_bad_usage("a command is missing");
    }
    if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h")) {
        print_help();
        return EXIT_SUCCESS;
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("tinsel " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    g_autoptr(Arena) arena = arena_new();
    Suggestion suggestion = { .wanted = argv[1] };

    current = g_str_equal(argv[1], place.name) ? &place : NULL;
    FOR_TABLE (command, commands) {
        current = g_str_equal(argv[1], command->name) ? command : current;
        suggestion_offer(&suggestion, command->name);
    }
    if (!current) {
        return command_bad_usage("'%s' is not a command%s", argv[1],
                                 suggestion_text(&suggestion, arena));
    }
    g_set_prgname(arena_printf(arena, "tinsel %s", current->name));
    return current->run(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    g_set_prgname("tinsel");

    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return command_bad_input("cannot write the output");
    }
    return status;
}
