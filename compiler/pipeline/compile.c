#include "compiler/pipeline/compile.h"

#include "compiler/graph/read.h"
#include "compiler/graph/verify.h"
#include "compiler/llvm/interface.h"
#include "compiler/support/stack.h"
#include "lib/abi/tinsel-state.h"

#include <llvm-c/Core.h>

#define MAX_VARIANTS 256

/* LLVM would warn of each loop that it leaves scalar, as `explain` does. */
static void keep_to_errors(LLVMDiagnosticInfoRef info, void *data G_GNUC_UNUSED)
{
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError) {
        g_error("%s", LLVMGetDiagInfoDescription(info));
    }
}

Compiler compiler_new(const Isa *isa, bool makes_fragments)
{
    Arena *arena = arena_new();
    LLVMContextRef context =
        ARENA_OWN(arena, LLVMContextCreate(), LLVMContextDispose);
    Native *native =
        makes_fragments ? native_new(context, &hosts[HOST_X86_64_V3]) : NULL;

    LLVMContextSetDiagnosticHandler(context, keep_to_errors, NULL);
    return (Compiler){ isa,
                       arena,
                       context,
                       ARENA_OWN(arena, native, native_free),
                       arena_text_table(arena),
                       .verifies = g_getenv("TINSEL_VERIFY") != NULL };
}

void compiler_clear(Compiler *compiler)
{
    arena_free(compiler->arena);
}

static Emitter *refuse(const Compiler *compiler, const char *why)
{
    return ARENA_MAKE(compiler->arena, Emitter, "",
                      .refusal = arena_printf(compiler->arena, "%s", why));
}

static char *module_text(Arena *arena, LLVMModuleRef module)
{
    return ARENA_OWN(arena, LLVMPrintModuleToString(module),
                     LLVMDisposeMessage);
}

/* A problem that a verifier finds is a fault of the compiler's own. */
static void require_sound(const Compiler *compiler, const char *pass,
                          const char *problem)
{
    if (problem) {
        g_error("%s, after %s: %s",
                compiler->form ? compiler->form->name : "a C helper", pass,
                problem);
    }
}

/*
 * Trial runs come first where a store may fault or floating point may trap.
 * Logging an operation takes about as many ops again as it has itself.
 */
static unsigned count_runs(const Compiler *compiler, const Plan *plan)
{
    const Form *form = compiler->form;

    if (!form) {
        return 1;
    }
    return (1 + (compiler->isa->has_whole_stores && plan->faults_after_store) +
            form_may_trap(form)) *
           (form->reports_to ? 2 : 1);
}

#define VERIFY(pass, verifier)                                                 \
    require_sound(compiler, pass, compiler->verifies ? (verifier) : NULL)

/* With fragments, it gives NULL if no fragment is worth having. */
static Emitter *run_passes(const Compiler *compiler, Graph *graph,
                           bool uses_fragments)
{
    const Plan plan = plan_graph(graph, compiler->native, uses_fragments);

    if (plan.refusal) {
        return refuse(compiler, plan.refusal);
    }
    if (uses_fragments && !plan.has_fragment) {
        return NULL;
    }
    /* Selection adds nodes of its own. */
    VERIFY("selection", graph_verify(graph));
    VERIFY("selection", plan_verify(&plan));
    plan_tidy(&plan);
    VERIFY("tidying", plan_verify(&plan));
    return print_plan(compiler->arena, &plan, count_runs(compiler, &plan));
}

static const Emitter *emit_graph(const Compiler *compiler, Graph *graph)
{
    VERIFY("reading", graph_verify(graph));

    Emitter *emitter = run_passes(compiler, graph, false);

    if (compiler->native && !emitter->refusal) {
        const Emitter *native = run_passes(compiler, graph, true);

        emitter->native = native && !native->refusal ? native : NULL;
    }
    return emitter;
}

static const Emitter *run_stages(const Compiler *compiler, Arena *arena,
                                 Stages *stages)
{
    LLVMModuleRef module = stages->lowered->module;
    Graph *graph = graph_new(arena);
    g_autoptr(GString) tried = g_string_new(NULL);
    const Emitter *emitter;
    const char *refusal;

    optimize_module(module);
    refusal = graph_read(graph, LLVMGetNamedFunction(module, FUNCTION_NAME));
    if (compiler->watch) {
        g_autoptr(GString) text = g_string_new(NULL);

        graph_print(graph, text);
        stages->after = module_text(arena, module);
        stages->graph = arena_printf(arena, "%s", text->str);
    }
    if (refusal) {
        return refuse(compiler, refusal);
    }
    if (compiler->native) {
        native_watch(compiler->native, compiler->watch ? tried : NULL);
    }
    emitter = emit_graph(compiler, graph);
    if (compiler->native) {
        native_watch(compiler->native, NULL);
    }
    stages->fragments = arena_printf(arena, "%s", tried->str);
    return emitter;
}

static const Emitter *compile_module(const Compiler *compiler, Arena *arena,
                                     const Variant *variant,
                                     const Lowered *lowered)
{
    Stages stages = { variant, lowered, module_text(arena, lowered->module),
                      .fragments = "" };
    char *key =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, stages.before, -1);

    stages.emitter =
        compiler->watch ? NULL : g_hash_table_lookup(compiler->emitters, key);
    if (!stages.emitter) {
        stages.emitter = run_stages(compiler, arena, &stages);
    }
    g_hash_table_insert(compiler->emitters, key, (gpointer)stages.emitter);
    if (compiler->watch) {
        compiler->watch(&stages, compiler->watch_data);
    }
    LLVMDisposeModule(lowered->module);
    return stages.emitter;
}

static bool is_refused(const Code *code)
{
    return code->emitter && code->emitter->refusal;
}

static Code compile_variant(const Compiler *compiler, const Form *form,
                            Variant variant, unsigned siblings);

/* Scratch is shared out between an instruction and its strips. */
static Code within_scratch(const Compiler *compiler, const Emitter *emitter,
                           unsigned bytes)
{
    for (const Emitter *own = emitter; own; own = own->native) {
        if (own->demand.scratch_bytes > bytes) {
            emitter =
                refuse(compiler,
                       "it needs too much scratch for a scalable instruction");
        }
    }
    return (Code){ .emitter = emitter };
}

static const Code *compile_strip(const Compiler *compiler,
                                 const ScalableLoop *loop, TinselStripKind kind)
{
    if (!loop->strips[kind]) {
        return NULL;
    }
    const Code code = compile_variant(
        compiler, loop->strips[kind],
        (Variant){ .stopped = kind == STRIP_STEP ? loop->stopped : NULL }, 1);

    return arena_copy(compiler->arena, &code, sizeof(code));
}

static LoopCode compile_loop(const Compiler *compiler, const ScalableLoop *loop,
                             bool by_windows)
{
    LoopCode code = { .window_ops = window_ops(loop, by_windows) };
    const Code **strips = code.strips;

    if (by_windows) {
        strips[STRIP_WHOLE] = compile_strip(compiler, loop, STRIP_WHOLE);
        strips[STRIP_PARTIAL] = compile_strip(compiler, loop, STRIP_PARTIAL);
    }
    if (loop->needs_step || !by_windows) {
        strips[STRIP_STEP] = compile_strip(compiler, loop, STRIP_STEP);
    }
    return code;
}

/* Gives the code of a strip instead, if that is refused. */
static Code with_loops(const Compiler *compiler, Code code,
                       const GPtrArray *loops, bool by_windows)
{
    LoopCode *codes = ARENA_NEW(compiler->arena, LoopCode, loops->len);

    code.loops = codes;
    FOR_LIST (const ScalableLoop, loop, loops) {
        codes[code.loop_count] = compile_loop(compiler, loop, by_windows);
        FOR_TABLE (strip, codes[code.loop_count].strips) {
            if (*strip && is_refused(*strip)) {
                return **strip;
            }
        }
        code.loop_count++;
    }
    code.spare_ops = spare_ops(&code);
    return code;
}

static Code finish_variant(const Compiler *compiler, const Form *form,
                           const Lowered *lowered, const Emitter *emitter)
{
    if (emitter->refusal || !(compiler->form->effects & EFFECT_SCALABLE)) {
        return (Code){ .emitter = emitter };
    }
    if (form != compiler->form) {
        return within_scratch(compiler, emitter,
                              TINSEL_SCRATCH_BYTES - TINSEL_STRIP_SCRATCH);
    }
    const Code bare = within_scratch(compiler, emitter, TINSEL_WINDOW_SCRATCH);
    const Code code = with_loops(compiler, bare, lowered->scalable_loops, true);

    /* Where strips would outgrow TCG, the loops go a step at a time. */
    return code.spare_ops
               ? code
               : with_loops(compiler, bare, lowered->scalable_loops, false);
}

static Code compile_variant(const Compiler *compiler, const Form *form,
                            Variant variant, unsigned siblings)
{
    g_autoptr(Arena) arena = arena_new();
    const Lowered lowered =
        lower_form(arena, compiler->context, compiler->isa, form, &variant);
    const unsigned count =
        (unsigned)(lowered.wanted.most - lowered.wanted.least + 1);
    Code *choices;

    if (lowered.module || lowered.is_too_long) {
        const Emitter *emitter =
            lowered.module
                ? compile_module(compiler, arena, &variant, &lowered)
                : refuse(compiler, "it has too many operations, and the limit "
                                   "is " G_STRINGIFY(MAX_OPERATIONS));

        if (!emitter->refusal || variant.rolls_loops || !lowered.loop_count) {
            return finish_variant(compiler, form, &lowered, emitter);
        }
        variant.rolls_loops = true;
        return compile_variant(compiler, form, variant, siblings);
    }
    if (variant.count == MAX_SELECTORS || siblings * count > MAX_VARIANTS) {
        return (Code){ .emitter =
                           refuse(compiler,
                                  "its modes have too many combinations, and "
                                  "the limit is " G_STRINGIFY(MAX_VARIANTS)) };
    }
    choices = ARENA_NEW(compiler->arena, Code, count);
    variant.selectors[variant.count++] = lowered.wanted;
    for (unsigned i = 0; i < count; i++) {
        variant.selectors[variant.count - 1].value = lowered.wanted.least + i;
        choices[i] = compile_variant(compiler, form, variant, siblings * count);
        if (is_refused(&choices[i])) {
            return choices[i];
        }
    }
    return (Code){ .selector = lowered.wanted, choices };
}

static Code compile_instruction(const Compiler *compiler, const Form *form)
{
    if (!(form->effects & EFFECT_SCALABLE)) {
        return compile_variant(compiler, form, (Variant){ .count = 0 }, 1);
    }
    g_autoptr(Arena) arena = arena_new();
    const Strips strips = strips_of(arena, compiler->isa, form);

    return strips.refusal
               ? (Code){ .emitter = refuse(compiler, strips.refusal) }
               : compile_variant(compiler, form, (Variant){ .strips = &strips },
                                 1);
}

/* A graph, or else the compiler's form, and the code for it. */
typedef struct Job {
    const Compiler *compiler;
    Graph *graph;
    Code code;
} Job;

static void *run_job(void *data)
{
    Job *job = data;

    job->code = job->graph
                    ? (Code){ .emitter = emit_graph(job->compiler, job->graph) }
                    : compile_instruction(job->compiler, job->compiler->form);
    return &job->code;
}

const Emitter *compile_graph(const Compiler *compiler, Graph *graph)
{
    Job job = { compiler, .graph = graph };

    return ((Code *)call_on_deep_stack(run_job, &job))->emitter;
}

Code compile_form(Compiler *compiler, const Form *form)
{
    compiler->form = form;
    return *(Code *)call_on_deep_stack(run_job, &(Job){ .compiler = compiler });
}

bool check_code(const Form *form, const Code *code)
{
    if (is_refused(code)) {
        report_error(form->at, "cannot compile '%s': %s", form->name,
                     code->emitter->refusal);
    }
    return !is_refused(code);
}
