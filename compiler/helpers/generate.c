/* `tinsel gen` on LLVM IR: finds the helpers and translates those it can. */
#include "compiler/helpers/generate.h"

#include "compiler/support/query.h"
#include "compiler/graph/read.h"
#include "compiler/helpers/helpers.h"
#include "compiler/output/output.h"

#include <stdio.h>

/*
 * Each distinct constant takes one of TCG's 512 temps. Every place in an
 * emitter that holds a constant is a hole. A constant that is worked out from
 * constant arguments takes more than two holes, so the holes bound those as
 * well.
 */
#define MAX_CONSTANTS 280

/* These are tried in turn, each on the wrappers that are still left. */
typedef struct Strategy {
    Loops loops;
    bool is_in_order;
} Strategy;

static const Strategy strategies[] = {
    { LOOPS_VECTORIZE, false }, { LOOPS_UNROLL, false }, { LOOPS_KEEP, false },
    { LOOPS_UNROLL, true },     { LOOPS_KEEP, true },
};

static void find_helpers(const Translation *t, LLVMModuleRef module,
                         char *const *patterns, const char *path)
{
    FOR_FUNCTIONS (function, module) {
        const char *name = name_of(function);

        if (LLVMIsDeclaration(function) ||
            LLVMGetLinkage(function) != LLVMExternalLinkage ||
            !g_str_has_prefix(name, HELPER_PREFIX) || !is_identifier(name) ||
            map_lists(t, "skip", name + strlen(HELPER_PREFIX)) ||
            (patterns &&
             !matches_any(patterns, name + strlen(HELPER_PREFIX)))) {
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

static int32_t clamped(Int offset)
{
    return mpz_cmp_si(offset, INT32_MIN) < 0   ? INT32_MIN
           : mpz_cmp_si(offset, INT32_MAX) > 0 ? INT32_MAX
                                               : (int32_t)mpz_get_si(offset);
}

/* Finds the span of env that accesses at variable offsets can reach. */
static void find_offsets(Wrapper *wrapper, const Graph *graph)
{
    wrapper->least_offset = INT32_MAX;
    wrapper->most_offset = INT32_MIN;
    FOR_ARRAY (const Block, block, graph->blocks) {
        FOR_ARRAY (const Action, action, block->actions) {
            const HelperAction *helper = &action->helper;

            if ((action->kind == ACTION_HELPER_GET ||
                 action->kind == ACTION_HELPER_PUT) &&
                helper->step == TINSEL_HELPER_ACCESS &&
                helper->base == TINSEL_HELPER_BASE_ENV &&
                helper->offset->kind != NODE_CONSTANT) {
                wrapper->least_offset = MIN(wrapper->least_offset,
                                            clamped(helper->offset->range.lo));
                wrapper->most_offset = MAX(wrapper->most_offset,
                                           clamped(helper->offset->range.hi));
            }
        }
    }
}

static unsigned count_constants(const Emitter *emitter)
{
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < emitter->hole_count; i++) {
        g_hash_table_add(distinct, (gpointer)emitter->holes[i]);
    }
    return g_hash_table_size(distinct);
}

static void compile_wrapper(const Translation *t, Wrapper *wrapper)
{
    g_autoptr(Arena) arena = arena_new();
    Graph *graph = graph_new(arena);

    wrapper_describe_parameters(wrapper);
    const char *refusal = graph_read(graph, wrapper->function);
    const Emitter *emitter = refusal ? NULL : compile_graph(t->compiler, graph);

    if (!emitter || emitter->refusal) {
        wrapper_refuse(t, wrapper, NULL, "%s",
                       emitter ? emitter->refusal : refusal);
    } else if (count_constants(emitter) > MAX_CONSTANTS) {
        wrapper_refuse(t, wrapper, NULL, "it needs more than %d constants",
                       MAX_CONSTANTS);
    } else {
        wrapper->emitter = emitter;
        wrapper->size =
            emitter->hole_count > 2 * MAX_CONSTANTS   ? TINSEL_HELPER_LARGE
            : emitter->hole_count > MAX_CONSTANTS / 2 ? TINSEL_HELPER_MEDIUM
                                                      : TINSEL_HELPER_SMALL;
        find_offsets(wrapper, graph);
    }
}

static void rewrite_wrapper(const Translation *t, Wrapper *wrapper)
{
    screen_wrapper(t, wrapper, false);
    expand_reductions(t, wrapper->function);
    rewrite_calls(t, wrapper);
    if (!wrapper->refusal) {
        resolve_pointers(t, wrapper);
    }
    rewrite_state(t, wrapper);
}

static void try_strategy(const Translation *t, LLVMModuleRef original,
                         Strategy strategy, const GPtrArray *all)
{
    g_autoptr(GPtrArray) wrappers = g_ptr_array_new();

    FOR_LIST (Wrapper, wrapper, all) {
        if (!wrapper->emitter &&
            (strategy.is_in_order || !wrapper->needs_order)) {
            wrapper->is_in_order = strategy.is_in_order;
            g_ptr_array_add(wrappers, wrapper);
        }
    }
    if (wrappers->len == 0) {
        return;
    }
    LLVMModuleRef module = LLVMCloneModule(original);

    FOR_LIST (Wrapper, wrapper, wrappers) {
        wrapper_build(t, module, wrapper);
    }
    optimize_wrappers(t, module, wrappers, strategy.loops);
    FOR_LIST (Wrapper, wrapper, wrappers) {
        rewrite_wrapper(t, wrapper);
    }
    finish_wrappers(t->builder, module);
    FOR_LIST (Wrapper, wrapper, wrappers) {
        screen_wrapper(t, wrapper, true);
        if (!wrapper->refusal) {
            compile_wrapper(t, wrapper);
        }
    }
    LLVMDisposeModule(module);
}

static void translate(const Translation *t, LLVMModuleRef module)
{
    g_autoptr(GPtrArray) wrappers = g_ptr_array_new();

    FOR_LIST (Helper, helper, t->helpers) {
        for (unsigned k = 0; k < helper->wrapper_count; k++) {
            g_ptr_array_add(wrappers, &helper->wrappers[k]);
        }
    }
    prepare_for_inlining(t, module);
    for (size_t i = 0; i < G_N_ELEMENTS(strategies); i++) {
        try_strategy(t, module, strategies[i], wrappers);
    }
    /* A helper may fail only for another that it calls, and need not inline. */
    if (stop_inlining_helpers(t, module)) {
        try_strategy(t, module, (Strategy){ LOOPS_KEEP, true }, wrappers);
    }
    FOR_LIST (const Wrapper, wrapper, wrappers) {
        if (!wrapper->emitter && !wrapper->helper->refusal) {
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

    FOR_LIST (const Helper, helper, t->helpers) {
        if (helper->refusal) {
            fprintf(stderr,
                    "%s: %s: cannot translate " HELPER_PREFIX "%s: %s\n",
                    helper->place, severity, helper->name, helper->refusal);
            count++;
        }
    }
    return count;
}

int generate_helpers(const HelperOptions *options, char *const *paths,
                     const char *folder)
{
    g_auto(Compiler) compiler = compiler_new(NULL, options->makes_fragments);
    g_autoptr(Arena) arena = arena_new();
    Translation *t = ARENA_MAKE(
        arena, Translation, arena, options->map,
        ARENA_OWN(arena, g_key_file_new(), g_key_file_unref),
        .compiler = &compiler, .context = compiler.context,
        .builder =
            ARENA_OWN(arena, LLVMCreateBuilderInContext(compiler.context),
                      LLVMDisposeBuilder),
        .helpers = arena_list(arena), .callable = arena_text_table(arena));
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    map_read(t);

    LLVMModuleRef module = load_modules(t->context, paths);
    LLVMTypeRef state = LLVMGetTypeByName2(t->context, "struct.CPUArchState");

    t->layout = LLVMGetModuleDataLayout(module);
    t->state_bytes = state && LLVMTypeIsSized(state)
                         ? LLVMABISizeOfType(t->layout, state)
                         : 0;
    find_helpers(t, module, options->only, paths[0]);
    NEED(t->helpers->len, "%s defines no " HELPER_PREFIX "* function%s",
         paths[0], options->only ? " that --only matches" : "");
    translate(t, module);

    const unsigned refused =
        report_refusals(t, options->keeps_going ? "warning" : "error");
    g_autofree char *owner = g_strconcat("gen:", t->name, NULL);
    g_autoptr(Output) output = output_new();

    if (refused && !options->keeps_going) {
        return EXIT_BAD_INPUT;
    }
    write_helpers(t, files);
    output_protect(options->map);
    for (char *const *path = paths; *path; path++) {
        output_protect(*path);
    }
    output_add_folder(output, folder, owner, files);
    if (output_commit(output) != EXIT_SUCCESS) {
        return EXIT_BAD_INPUT;
    }
    printf("translated %u of %u helpers\n", t->helpers->len - refused,
           t->helpers->len);
    return EXIT_SUCCESS;
}
