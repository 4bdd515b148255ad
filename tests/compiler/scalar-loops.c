/* Prints each form of a description that has a loop left scalar, and why. */
#include "compiler/pipeline/compile.h"

#include <stdio.h>
#include <string.h>

/* Whether this text of a graph has an edge to a block that it has begun. */
static bool jumps_back(const char *graph)
{
    return g_regex_match_simple("^(block\\d+):.* to \\1\\b", graph,
                                G_REGEX_MULTILINE | G_REGEX_DOTALL, 0);
}

static void print_loops(const Stages *stages, void *data)
{
    const Compiler *compiler = data;
    const Lowered *lowered = stages->lowered;
    unsigned scalar = 0;

    for (unsigned i = 0; i < lowered->loop_count; i++) {
        if (lowered->loops[i].scalar_because) {
            printf("%s: %s\n", compiler->form->name,
                   lowered->loops[i].scalar_because);
            scalar++;
        }
    }
    /* The vectorizer takes its request off a loop that it has done. */
    if (strstr(stages->after, "llvm.loop.vectorize.enable")) {
        printf("%s: LLVM left it scalar\n", compiler->form->name);
    } else if (!scalar && lowered->loop_count && jumps_back(stages->graph)) {
        printf("%s: the graph keeps it as a loop\n", compiler->form->name);
    }
}

int main(int argc, char **argv)
{
    g_autoptr(Isa) isa =
        argc == 2 ? isa_load(argv[1], TINSEL_LIBDIR "/prelude.isa") : NULL;

    if (!isa) {
        return 2;
    }
    g_auto(Compiler) compiler = compiler_new(isa, false);

    compiler.watch = print_loops;
    compiler.watch_data = &compiler;
    for (unsigned i = 0; i < isa->form_count; i++) {
        compile_form(&compiler, isa->forms[i]);
    }
    return 0;
}
