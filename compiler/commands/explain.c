/* `tinsel explain`: one instruction at each stage of the compiler. */
#include "compiler/commands/command.h"
#include "compiler/pipeline/compile.h"
#include "lang/model/cpu.h"

#include <inttypes.h>
#include <string.h>

static const char *const stage_names[] = { "loops", "llvm", "optimized",
                                           "graph", "tcg",  "x86",
                                           NULL };

/* Prints the title if the stage is wanted, and says whether it is. */
static bool heads(char **wanted, const char *stage, const char *title)
{
    const bool is_wanted =
        !wanted || g_strv_contains((const char *const *)wanted, stage);

    if (is_wanted) {
        printf("== %s\n", title);
    }
    return is_wanted;
}

static void print_variant(const Variant *variant)
{
    for (unsigned i = 0; i < variant->count; i++) {
        const Selector *selector = &variant->selectors[i];

        printf("%s%s = %" PRId64 "%s", i ? ", " : "==== When ",
               selector->mode ? selector->mode->name : selector->field->name,
               selector->mode ? mode_as_written(selector->mode, selector->value)
                              : selector->value,
               i + 1 == variant->count ? "\n" : "");
    }
}

static void print_loops(const Stages *stages)
{
    /* The vectorizer takes its request off a loop that it has vectorized. */
    const bool all_vectorized =
        !strstr(stages->after, "llvm.loop.vectorize.enable");

    FOR_EACH (const LoopNote, note, stages->lowered->loops,
              stages->lowered->loop_count) {
        printf("%s:%u:%u: ", source_path(note->loop->at.source),
               note->loop->at.line, note->loop->at.column);
        if (note->scalar_because) {
            printf("not vectorized: %s\n", note->scalar_because);
        } else {
            puts(all_vectorized ? "vectorized"
                                : "LLVM left this or another loop of the "
                                  "instruction scalar");
        }
    }
    if (!stages->lowered->loop_count) {
        puts("no loop to vectorize");
    }
}

static void print_emitter(const Emitter *emitter)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);

    append_tables(text, emitter, shown);
    append_body(text, emitter, NULL);
    puts(text->str);
}

static void print_stages(const Stages *stages, void *data)
{
    const Emitter *emitter = stages->emitter;

    print_variant(stages->variant);
    if (heads(data, "llvm", "LLVM IR")) {
        puts(stages->before);
    }
    if (heads(data, "optimized", "LLVM IR, optimized")) {
        puts(stages->after);
    }
    if (heads(data, "graph", "Lane graph")) {
        puts(stages->graph);
    }
    if (heads(data, "tcg", "TCG ops")) {
        print_emitter(emitter);
    }
    if (heads(data, "x86", "Fragments tried for x86-64")) {
        puts(stages->fragments);
        if (emitter->native) {
            print_emitter(emitter->native);
        } else {
            puts("none is cheaper than the TCG ops\n");
        }
    }
    if (heads(data, "loops", "Loops")) {
        print_loops(stages);
    }
}

/* An instruction hides a hook of the same name. */
static const Form *find_translated(const Isa *isa, const char *name)
{
    FOR_TRANSLATED (form, isa) {
        if (g_str_equal(form->name, name)) {
            return form;
        }
    }
    return command_find_form(isa, name);
}

int command_explain(int argc, char **argv)
{
    g_auto(GStrv) wanted = NULL;
    const GOptionEntry options[] = {
        { "dump", 0, 0, G_OPTION_ARG_STRING_ARRAY, &wanted,
          "Show only this stage: llvm, optimized, graph, tcg, x86 or loops",
          "STAGE" },
        G_OPTION_ENTRY_NULL,
    };

    command_parse(&argc, &argv, options, 2, 2);
    for (char **stage = wanted; stage && *stage; stage++) {
        if (!g_strv_contains(stage_names, *stage)) {
            return command_bad_usage("there is no stage '%s'", *stage);
        }
    }
    g_autoptr(Isa) isa = command_load(argv[1]);
    const Form *form = find_translated(isa, argv[2]);
    g_auto(Compiler) compiler = compiler_new(isa, true);

    compiler.watch = print_stages;
    compiler.watch_data = wanted;

    const Code code = compile_form(&compiler, form);

    return check_code(form, &code) ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
