/* A floating-point operation's paths as functions, and its TinselFloat. */
#include "compiler/native/float-path.h"

/* Moves what only a rare case needs into that case. */
#define PASSES "function(instsimplify,adce,sink)"
#define ROUTINE_PARAMETERS 6
/* An integer argument, the status, the way out, an unused vector, the rest. */
#define FIRST_VECTOR 4
#define INLINE_PARAMETERS (FIRST_VECTOR + FLOAT_ARGUMENTS + 1)

typedef struct Site {
    Native *native;
    Graph *graph;
    FloatDescriptor d;
    unsigned lanes;
    bool is_masked;
    bool uses_words; /* its one lane lies in integer registers */
} Site;

/* Gives up by jumping to `next`, with every parameter as it was. */
static void build_refusal(const Path *p, LLVMValueRef next, unsigned unused)
{
    const Builder *b = p->b;
    LLVMValueRef parameters[INLINE_PARAMETERS];
    LLVMTypeRef type = LLVMGlobalGetValueType(b->function);
    const unsigned count = LLVMCountParams(b->function);

    LLVMGetParams(b->function, parameters);
    for (unsigned i = 0; i < count; i++) {
        if (unused >> i & 1) {
            parameters[i] = LLVMGetPoison(LLVMTypeOf(parameters[i]));
        }
    }
    LLVMValueRef call =
        LLVMBuildCall2(b->at, type, next, parameters, count, "");

    LLVMSetTailCallKind(call, LLVMTailCallKindMustTail);
    LLVMBuildRet(b->at, b->is_inline ? call : NULL);
}

static Path open_path(const Site *site, Builder *b, LLVMTypeRef type)
{
    open_function(b, type);

    Path p = { b, site->d, float_native_format(site->d), site->lanes,
               .refusal = LLVMAppendBasicBlockInContext(b->context, b->function,
                                                        "refuse") };

    p.active = p.present = truth(&p, true);
    return p;
}

/* Masks cost less in a whole register than in part of one, or in a word. */
static void fill_register(Path *p)
{
    const unsigned lanes = 8 * p->b->host->port_bytes / format_bits(p->native);
    LLVMValueRef *is_present =
        ARENA_NEW(p->b->graph->arena, LLVMValueRef, lanes);

    if (p->lanes < lanes) {
        for (unsigned i = 0; i < lanes; i++) {
            is_present[i] =
                ir_number(p->b, 1, format_bits(p->native), -(i < p->lanes));
        }
        p->present = LLVMConstVector(is_present, lanes);
        p->lanes = lanes;
    }
}

/*
 * LLVM keeps a lone number in a vector register only if it goes in and out as
 * a floating-point one.
 */
static LLVMTypeRef lone_type(const Path *p, FloatFormat format, unsigned bits)
{
    const Path one = { p->b, .lanes = 1 };

    return (format == FORMAT_SINGLE || format == FORMAT_DOUBLE) &&
                   bits == format_bits(format)
               ? real_type(&one, format)
               : lanes_type(p->b, 1, bits);
}

/* The first lanes of some bytes. */
static Words lanes_of(const Path *p, LLVMValueRef bytes, unsigned bits)
{
    Words all = ir_as_vector(p->b, bytes, bits);
    LLVMTypeRef type =
        LLVMVectorType(lone_type(p, p->d.source, bits), ir_lanes(all));

    if (p->lanes > 1) {
        return ir_slice(p->b, all, 0, p->lanes);
    }
    return LLVMBuildBitCast(
        p->b->at,
        LLVMBuildExtractElement(p->b->at,
                                LLVMBuildBitCast(p->b->at, all, type, ""),
                                ir_number(p->b, 1, 32, 0), ""),
        lanes_type(p->b, 1, bits), "");
}

static Mask active_lanes(const Path *p, LLVMValueRef bytes)
{
    Words lanes = lanes_of(p, bytes, 8);

    return p->lanes > 1 ? mask_words(p, lanes, format_bits(p->native))
                        : compare_words(p, LLVMIntNE, lanes, 0);
}

/* The result, with anything after it up to a whole number of registers. */
static LLVMValueRef padded(const Site *site, const Path *p, Words result)
{
    const unsigned bits = format_bits(p->d.result);
    const unsigned step = 8 * p->b->host->port_bytes / bits;
    LLVMTypeRef lane = lone_type(p, p->d.result, bits);

    if (p->lanes == 1) {
        return LLVMBuildInsertElement(
            p->b->at, LLVMGetPoison(LLVMVectorType(lane, step)),
            LLVMBuildBitCast(p->b->at, result, lane, ""),
            ir_number(p->b, 1, 32, 0), "");
    }
    return ir_slice(p->b, result, 0, (site->lanes + step - 1) / step * step);
}

/* The place that one half of a parameter gives. */
static LLVMValueRef place(const Builder *b, unsigned parameter, unsigned half)
{
    LLVMValueRef pair =
        LLVMBuildLShr(b->at, LLVMGetParam(b->function, parameter),
                      ir_number(b, 1, 64, 32 * (int64_t)half), "");

    return ir_offset(b, LLVMGetParam(b->function, 0),
                     ir_resize(b, ir_resize(b, pair, 32, false), 64, true));
}

/* Loads no more than was stored: a wider load would wait for the cache. */
static LLVMValueRef load_lanes(const Site *site, const Path *p,
                               LLVMValueRef from, unsigned bits)
{
    Words lanes = load(p->b->at, lanes_type(p->b, site->lanes, bits), from);

    return site->lanes == 1 ? ir_splat(p->b, lanes, p->lanes)
                            : ir_slice(p->b, lanes, 0, p->lanes);
}

/* A TinselFloatRoutine. */
static const Machine *routine(const Site *site, bool is_thorough)
{
    Builder b = new_builder(site->native, site->graph);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(b.context, 0);
    LLVMTypeRef pair = lanes_type(&b, 1, 64);
    Path p = open_path(site, &b,
                       LLVMFunctionType(LLVMVoidTypeInContext(b.context),
                                        (LLVMTypeRef[]){ pointer, pair, pair,
                                                         pair, pair, pointer },
                                        ROUTINE_PARAMETERS, false));
    /* C code runs slowly while the upper halves of the registers are in use. */
    const bool is_wide =
        p.lanes * format_bits(p.native) > 8 * b.host->port_bytes;

    if (is_thorough || !site->uses_words) {
        fill_register(&p);
    }
    /* A lone lane is repeated, so the others need not be left out. */
    p.present = site->lanes == 1 ? truth(&p, true) : p.present;
    if (is_wide) {
        LLVMAddTargetDependentFunctionAttr(b.function, "target-features",
                                           b.host->features_beside_c);
    }
    if (site->is_masked) {
        p.active = active_lanes(&p, load_lanes(site, &p, place(&b, 4, 0), 8));
    }
    Detour detour = begin_if_any(
        &p, both(&p, p.active, site->is_masked ? p.present : p.active));

    p.is_thorough = is_thorough;
    p.status = load(b.at, pair, place(&b, 1, 0));
    for (unsigned i = 0, bits; (bits = float_argument_width(p.d, i)); i++) {
        p.arguments[i] =
            load_lanes(site, &p, place(&b, 2 + i / 2, i % 2), bits);
    }
    Words result = build_float(&p);

    b.has_failed = !result;
    if (result) {
        store(b.at, padded(site, &p, result), place(&b, 1, 1));
    }
    end_if(&p, &detour);
    LLVMBuildRetVoid(b.at);

    /* The routines are the first members of a TinselFloat. */
    LLVMValueRef index = ir_number(&b, 1, 64, 1 + is_thorough);

    LLVMPositionBuilderAtEnd(b.at, p.refusal);
    build_refusal(&p,
                  load(b.at, pointer,
                       LLVMBuildGEP2(b.at, pointer, LLVMGetParam(b.function, 5),
                                     &index, 1, "")),
                  0);
    return close_function(site->native, &b, PASSES, NULL);
}

/*
 * Converting an integer waits for what its result's register last held. LLVM
 * prevents that only if it sees each vector register but the inputs written.
 */
static void overwrite_vectors(const Builder *b)
{
    g_autoptr(GString) all = g_string_new(NULL);
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(b->context), NULL, 0, false);

    for (unsigned i = 0;
         i < register_count(b->host->may_clobber >> TINSEL_XMM0); i++) {
        g_string_append_printf(all, ",~{xmm%u}", i > b->slots ? i : 0);
    }
    LLVMBuildCall2(b->at, type,
                   LLVMGetInlineAsm(type, "", 0, all->str + 1, all->len - 1,
                                    true, false, LLVMInlineAsmDialectATT,
                                    false),
                   NULL, 0, "");
}

/* Takes an input in the next vector register. */
static LLVMValueRef next_vector(Builder *b, Registers *r, unsigned *unused)
{
    const unsigned parameter = FIRST_VECTOR + b->slots++;

    r->inputs[r->input_count++] = register_at(b->host->inputs, b->slots);
    *unused &= ~(1U << parameter);
    return LLVMGetParam(b->function, parameter);
}

/*
 * The quick path for a block. With words, the result comes out as one too, and
 * an integer goes in as one. Without a path, it finds whether any lane is
 * active.
 */
static const Machine *inlined(const Site *site, bool has_path)
{
    Builder b = new_builder(site->native, site->graph);
    const Host *host = b.host;
    LLVMTypeRef word_type = lanes_type(&b, 1, 64);
    LLVMTypeRef vector = lanes_type(&b, host->port_bytes / 8, 64);
    LLVMTypeRef types[INLINE_PARAMETERS] = {
        word_type, word_type, LLVMPointerTypeInContext(b.context, 0)
    };
    Registers r = { { host->word_inputs[1] },
                    { register_at(host->outputs, 0), host->word_output },
                    1,
                    site->uses_words ? 2 : 1 };
    unsigned unused = ~6U;

    for (unsigned i = FIRST_VECTOR - 1; i < INLINE_PARAMETERS; i++) {
        types[i] = vector;
    }
    b.is_inline = true;

    Path p = open_path(
        site, &b,
        LLVMFunctionType(LLVMStructTypeInContext(
                             b.context, (LLVMTypeRef[]){ vector, word_type },
                             r.output_count, false),
                         types, INLINE_PARAMETERS, false));

    if (!site->uses_words) {
        fill_register(&p);
    }
    p.status = LLVMGetParam(b.function, 1);
    for (unsigned i = 0, bits; (bits = float_argument_width(p.d, i)); i++) {
        const bool is_word =
            i == 0 && p.lanes == 1 && format_is_integer(p.d.source);

        if (is_word) {
            r.inputs[r.input_count++] = host->word_inputs[0];
            unused &= ~1U;
        }
        p.arguments[i] =
            is_word ? ir_resize(&b, LLVMGetParam(b.function, 0), bits, false)
                    : lanes_of(&p, next_vector(&b, &r, &unused), bits);
    }
    if (site->is_masked) {
        p.active = active_lanes(&p, next_vector(&b, &r, &unused));
    }
    if (format_is_integer(p.d.source)) {
        overwrite_vectors(&b);
    }
    Words result = build_float(&p);

    b.has_failed = !has_path && !site->is_masked;
    LLVMBuildAggregateRet(
        b.at,
        (LLVMValueRef[]){
            result
                ? LLVMBuildBitCast(b.at, padded(site, &p, result), vector, "")
                : LLVMGetPoison(vector),
            result && p.lanes == 1 ? ir_resize(&b, result, 64, false)
                                   : LLVMGetPoison(word_type) },
        r.output_count);
    LLVMPositionBuilderAtEnd(b.at, p.refusal);
    build_refusal(&p, LLVMGetParam(b.function, 2), unused);
    return close_function(site->native, &b, PASSES, &r);
}

static void compile_paths(const Site *site, Machine *machine)
{
    const Host *host = new_builder(site->native, site->graph).host;
    unsigned widest = format_bits(site->d.result);

    for (unsigned i = 0; i < FLOAT_ARGUMENTS; i++) {
        widest = MAX(widest, float_argument_width(site->d, i));
    }
    if (site->lanes * MAX(widest, format_bits(float_native_format(site->d))) <=
        8 * host->vector_bytes) {
        machine->parts[1] = routine(site, true);
        machine->parts[0] = machine->parts[1] ? routine(site, false) : NULL;
    }
    if (site->lanes * widest <= 8 * host->port_bytes &&
        (machine->parts[0] || site->is_masked)) {
        machine->parts[2] = inlined(site, machine->parts[0]);
    }
}

static const Machine *describe(Arena *arena, const Site *site, const char *name)
{
    Machine *machine = ARENA_NEW(arena, Machine, 1);
    const char *names[G_N_ELEMENTS(machine->parts)];

    if (site->native && !float_is_wide(site->d)) {
        compile_paths(site, machine);
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
        names[i] = machine->parts[i]
                       ? arena_printf(arena, "&%s", machine->parts[i]->name)
                       : "NULL";
    }
    machine->name = arena_printf(arena, "%s", name);
    machine->definition = arena_printf(
        arena, "TINSEL_FLOAT(%s, %s, %s, %s, %#x, %u);", name, names[0],
        names[1], names[2], descriptor_pack(site->d), site->lanes);
    return machine;
}

static bool writes_vectors(const Graph *graph)
{
    FOR_ARRAY (const Block, block, graph->blocks) {
        FOR_ARRAY (const Action, action, block->actions) {
            if (action->kind == ACTION_WRITE &&
                action->write.area->kind == AREA_REGISTER) {
                return true;
            }
        }
    }
    return false;
}

const Machine *native_float(Native *native, Graph *graph,
                            const FloatAction *action)
{
    const Site site = { native,
                        graph,
                        descriptor_unpack(action->descriptor),
                        action->lanes,
                        action->active.count != 0,
                        action->lanes == 1 && !writes_vectors(graph) };
    const char *name = arena_printf(
        graph->arena, "float_%x_%u%s%s", action->descriptor, site.lanes,
        site.is_masked ? "_masked" : "", site.uses_words ? "_words" : "");
    bool is_new;

    if (!native) {
        return describe(graph->arena, &site, name);
    }
    const Machine **known = remembered(native, g_strdup(name), &is_new);

    if (is_new) {
        *known = describe(native_arena(native), &site, name);
    }
    return *known;
}
