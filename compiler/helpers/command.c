/* `tinsel gen` on LLVM IR: finds the helpers and translates those it can. */
#include "compiler/helpers/command.h"

#include "compiler/command.h"
#include "compiler/graph/read.h"
#include "compiler/helpers/helpers.h"
#include "compiler/output.h"

#include <stdio.h>
#include <string.h>

static bool is_wanted(char *const *patterns, const char *name)
{
    for (char *const *pattern = patterns; pattern && *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, name)) {
            return true;
        }
    }
    return !patterns;
}

static void find_helpers(const Translation *t, LLVMModuleRef module,
                         char *const *patterns, const char *path)
{
    static const char identifier[] =
        G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_";

    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        const char *name = name_of(function);

        if (LLVMIsDeclaration(function) ||
            LLVMGetLinkage(function) != LLVMExternalLinkage ||
            !g_str_has_prefix(name, HELPER_PREFIX) ||
            name[strspn(name, identifier)] ||
            !is_wanted(patterns, name + strlen(HELPER_PREFIX))) {
            continue;
        }
        Helper *helper = ARENA_NEW(t->arena, Helper, 1);
        const char *place = place_of(t->arena, function);

        helper->name =
            arena_printf(t->arena, "%s", name + strlen(HELPER_PREFIX));
        helper->place = place ? place : path;
        map_describe(t, helper, function);
        g_ptr_array_add(t->helpers, helper);
    }
}

static void compile_wrapper(const Translation *t, Wrapper *wrapper)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(Graph) graph = graph_new(arena);
    g_auto(Plan) plan = { 0 };
    const Emitter *emitter = NULL;

    wrapper_describe_parameters(t, wrapper);
    const char *refusal = graph_read(graph, wrapper->function);

    if (!refusal) {
        plan = plan_graph(graph, NULL);
        refusal = plan.refusal;
    }
    if (!refusal) {
        emitter = print_plan(t->arena, &plan);
        refusal = emitter->refusal;
    }
    if (refusal) {
        wrapper_refuse(t, wrapper, NULL, "%s", refusal);
    } else {
        wrapper->emitter = emitter;
    }
}

/* Leaves in `wrappers` those that this strategy cannot compile. */
static void try_strategy(const Translation *t, LLVMModuleRef original,
                         Strategy strategy, GPtrArray *wrappers)
{
    LLVMModuleRef module = LLVMCloneModule(original);

    for (unsigned i = 0; i < wrappers->len; i++) {
        wrapper_build(t, module, wrappers->pdata[i]);
    }
    optimize_wrappers(t->builder, module, strategy);
    for (unsigned i = 0; i < wrappers->len; i++) {
        rewrite_calls(t, wrappers->pdata[i]);
        rewrite_state(t, wrappers->pdata[i]);
    }
    finish_wrappers(t->builder, module);
    for (unsigned i = wrappers->len; i-- > 0;) {
        Wrapper *wrapper = wrappers->pdata[i];

        if (!wrapper->refusal) {
            compile_wrapper(t, wrapper);
        }
        if (wrapper->emitter) {
            g_ptr_array_remove_index(wrappers, i);
        }
    }
    LLVMDisposeModule(module);
}

static void translate(const Translation *t, LLVMModuleRef module)
{
    g_autoptr(GPtrArray) wrappers = g_ptr_array_new();

    for (unsigned i = 0; i < t->helpers->len; i++) {
        Helper *helper = t->helpers->pdata[i];

        for (unsigned k = 0; k < helper->wrapper_count; k++) {
            g_ptr_array_add(wrappers, &helper->wrappers[k]);
        }
    }
    prepare_for_inlining(t, module);
    for (Strategy s = 0; s < STRATEGY_COUNT && wrappers->len; s++) {
        try_strategy(t, module, s, wrappers);
    }
    for (unsigned i = 0; i < wrappers->len; i++) {
        const Wrapper *wrapper = wrappers->pdata[i];

        if (!wrapper->helper->refusal) {
            wrapper->helper->refusal = wrapper->refusal;
            if (wrapper->refusal_place) {
                wrapper->helper->place = wrapper->refusal_place;
            }
        }
    }
}

static unsigned report_refusals(const Translation *t, const char *severity)
{
    unsigned count = 0;

    for (unsigned i = 0; i < t->helpers->len; i++) {
        const Helper *helper = t->helpers->pdata[i];

        if (helper->refusal) {
            fprintf(stderr,
                    "%s: %s: cannot translate " HELPER_PREFIX "%s: %s\n",
                    helper->place, severity, helper->name, helper->refusal);
            count++;
        }
    }
    return count;
}

static int generate(Translation *t, const HelperOptions *options,
                    char *const *paths, const char *folder)
{
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GError) error = NULL;
    LLVMModuleRef module = map_read(t, options->map, &error)
                               ? load_modules(t->context, paths, &error)
                               : NULL;

    if (!module) {
        return command_bad_input("%s", error->message);
    }
    find_helpers(t, module, options->only, paths[0]);
    if (t->helpers->len == 0) {
        return command_bad_input("%s defines no " HELPER_PREFIX "* function%s",
                                 paths[0],
                                 options->only ? " that --only matches" : "");
    }
    translate(t, module);

    const unsigned refused =
        report_refusals(t, options->keeps_going ? "warning" : "error");
    g_autofree char *own = g_strconcat(t->name, "-emit-*.c", NULL);

    if (refused && !options->keeps_going) {
        return EXIT_BAD_INPUT;
    }
    write_helpers(t, files);
    if (!output_replace(folder, files, own, &error)) {
        return command_bad_input("%s", error->message);
    }
    printf("translated %u of %u helpers\n", t->helpers->len - refused,
           t->helpers->len);
    return EXIT_SUCCESS;
}

int generate_helpers(const HelperOptions *options, char *const *paths,
                     const char *folder)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GKeyFile) map = g_key_file_new();
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    Translation t = { arena, map, .context = LLVMContextCreate(),
                      .helpers = helpers };

    t.builder = LLVMCreateBuilderInContext(t.context);
    const int status = generate(&t, options, paths, folder);

    LLVMDisposeBuilder(t.builder);
    LLVMContextDispose(t.context);
    return status;
}
