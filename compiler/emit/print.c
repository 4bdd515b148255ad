/*
 * A plan as the body of an emitter. The runtime frees a value when its uses run
 * out, so a first pass counts them. A value with one use stays nested in its
 * user. One that is made before a loop and used inside it is held instead of
 * counted, since the number of turns depends on the host.
 */
#include "compiler/emit/printer.h"

#include <string.h>

/* A nested expression longer than this gets a name. */
#define NESTED_LENGTH 100

typedef struct Use {
    unsigned count;
    bool is_held;
    const char *name;
} Use;

static void put_statement(Printer *p, const char *before, const GString *text,
                          const char *after)
{
    g_string_append_printf(p->body, "%*s%s%s%s", p->is_in_body ? 8 : 4, "",
                           before, text->str, after);
}

/* Each constant counts as one, so that constants never change the layout. */
static size_t shape_length(const GString *text)
{
    size_t length = 0;
    bool is_in_hole = false;

    for (const char *at = text->str; *at; at++) {
        is_in_hole ^= *at == HOLE;
        length += !is_in_hole;
    }
    return length;
}

/* It takes no temp, so it is written out wherever it is used. */
static bool is_trivial(const Value *value)
{
    return value->kind == VALUE_FIELD ||
           (value->kind == VALUE_CONSTANT && !value->table);
}

static Use *use_of(Printer *p, const Value *value)
{
    GHashTable *uses = value->bytes ? p->vectors : p->scalars;
    Use *use = g_hash_table_lookup(uses, value);

    if (!use) {
        use = ARENA_NEW(p->arena, Use, 1);
        g_hash_table_insert(uses, (gpointer)value, use);
    }
    return use;
}

/* It is the same in every chunk, so it is made once, before the loop. */
static bool is_hoisted(const Value *value)
{
    return value->bytes > 16 && value->repeats;
}

/* An earlier loop has put it in scratch, from where it can be loaded. */
static bool is_stored(const Printer *p, const Value *value)
{
    return value->kind != VALUE_LOAD && !is_hoisted(value) &&
           g_hash_table_contains(p->stored, value);
}

static void note_constant(Printer *p, const Value *value)
{
    const uint64_t *words = value->table;

    if (value->kind == VALUE_CONSTANT && words) {
        for (unsigned i = 0; i < value->bytes / 8; i++) {
            g_hash_table_add(p->words, (gpointer)&words[i]);
        }
    } else if (value->kind == VALUE_CONSTANT) {
        g_hash_table_add(p->words, (gpointer)&value->number);
    } else if (value->is_known) {
        g_hash_table_add(p->known, (gpointer)value);
    }
}

static void count_uses(Printer *p, const Value *value, const Value *user)
{
    const bool is_used_in_loop = user ? user->bytes : p->loop != NULL;

    if (value && !(user && user->is_known)) {
        note_constant(p, value);
    }
    if (!value || is_trivial(value)) {
        return;
    }
    Use *use = use_of(p, value);

    use->is_held |= value->bytes
                        ? is_hoisted(value) && !(user && is_hoisted(user))
                        : is_used_in_loop;
    if (use->count++ == 0) {
        for (unsigned i = 0; i < 3 && !is_stored(p, value); i++) {
            count_uses(p, value->operands[i], value);
        }
    }
}

static void put_value(Printer *p, GString *to, const Value *value);

static GString *expression(Printer *p, const Value *value)
{
    GString *text = g_string_new(NULL);

    if (is_stored(p, value)) {
        const Step *store = g_hash_table_lookup(p->stored, value);
        const StatePlace place = store->arguments[0].place;

        put(text, "tv_load(");
        put_place(p, text, place.area, place.offset);
        p->usage.ops += value->bytes / 8;
    } else {
        put_call(p, text, value);
        for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
            put(text, ", ");
            put_value(p, text, value->operands[i]);
        }
        p->usage.ops += value_ops(value);
        if (value->kind == VALUE_SCALAR && value->number < MAX_OPERANDS) {
            p->usage.scalar_reads[value->number]++;
        }
    }
    put(text, ")");
    return text;
}

static void change_live(Printer *p, const Value *value, bool is_born)
{
    const unsigned bytes =
        value->is_known ? 0 : CLAMP(value->bytes, 8, CHUNK_BYTES);

    p->live_bytes += is_born ? bytes : -bytes;
    p->live_values += is_born ? 1 : -1U;
    p->usage.live_bytes = MAX(p->usage.live_bytes, p->live_bytes);
    p->usage.live_values = MAX(p->usage.live_values, p->live_values);
}

static void give_name(Printer *p, const Value *value, const GString *text)
{
    Use *use = use_of(p, value);
    const char *keep = use->is_held || !use->count ? "tv_hold("
                       : use->count > 1
                           ? arena_printf(p->arena, "tv_share(%u, ", use->count)
                           : "";

    use->name =
        arena_printf(p->arena, "%c%u", value->bytes ? 'v' : 's', p->names++);
    put_statement(p,
                  use->count
                      ? arena_printf(p->arena, "TV %s = %s", use->name, keep)
                      : keep,
                  text, *keep ? ");\n" : ";\n");
    /* tv_hold() makes a copy. */
    p->usage.ops += (use->is_held || !use->count) && !value->is_known;
    change_live(p, value, true);
}

static void put_value(Printer *p, GString *to, const Value *value)
{
    Use *use = use_of(p, value);

    if (!use->name) {
        g_autoptr(GString) text = expression(p, value);

        if (is_trivial(value) || (use->count == 1 && !use->is_held &&
                                  shape_length(text) <= NESTED_LENGTH)) {
            put(to, text->str);
            return;
        }
        give_name(p, value, text);
    }
    put(to, use->name);
    g_assert(use->count); /* or the runtime would have freed it */
    if (!use->is_held && --use->count == 0) {
        change_live(p, value, false);
    }
}

static void define(Printer *p, const Value *value)
{
    if (!is_trivial(value) && !use_of(p, value)->name) {
        g_autoptr(GString) text = expression(p, value);

        give_name(p, value, text);
    }
}

/* Names the held scalars, or vectors, that a loop's values come from. */
static void define_held(Printer *p, const Value *value, bool are_vectors,
                        GHashTable *seen)
{
    if (!value || is_trivial(value) ||
        !g_hash_table_add(seen, (gpointer)value)) {
        return;
    }
    if (use_of(p, value)->is_held && (value->bytes != 0) == are_vectors) {
        define(p, value);
    } else if (value->bytes && !is_stored(p, value)) {
        for (unsigned i = 0; i < 3; i++) {
            define_held(p, value->operands[i], are_vectors, seen);
        }
    }
}

/* Such a value is worked out once, whether or not it is used. */
static bool has_effect(const Value *value)
{
    return value->kind == VALUE_GUEST_READ || value->kind == VALUE_GET;
}

static void count_step(Printer *p, const Step *step)
{
    if (step->kind == STEP_DEFINE) {
        const Value *value = step->arguments[0].value;

        if (has_effect(value) && !use_of(p, value)->count) {
            count_uses(p, value->operands[0], value);
            use_of(p, value)->count++;
        }
        return;
    }
    FOR_TABLE (argument, step->arguments) {
        count_uses(p, argument->value, NULL);
    }
}

static void put_label(Printer *p, GString *to, const Step *step, uint64_t label)
{
    put_number(to, "", label);
    if (step->kind == STEP_LABEL) {
        p->is_placed[label] = true;
        p->live_bytes = p->live_values = 0;
    } else if (p->is_placed[label]) {
        /* For a jump backwards, the runtime gives each variable a value. */
        p->usage.ops += p->variables->len;
    }
}

static void define_machine(Printer *p, const Machine *machine)
{
    const Table code = { arena_printf(p->result, "%s", machine->name),
                         arena_printf(p->result, "%s", machine->definition),
                         true };

    for (size_t i = 0; i < G_N_ELEMENTS(machine->parts); i++) {
        if (machine->parts[i]) {
            define_machine(p, machine->parts[i]);
        }
    }
    g_array_append_val(p->tables, code);
}

static void print_call(Printer *p, const Step *step)
{
    const Argument *first = step->arguments;
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%s(", step_info(step->kind)->function);
    for (const Argument *argument = first;
         argument < first + STEP_ARGUMENTS && argument->kind; argument++) {
        put(text, argument == first || argument->kind == ARG_SIZE ? "" : ", ");
        if (argument->kind == ARG_VALUE) {
            put_value(p, text, argument->value);
        } else if (argument->kind == ARG_SOURCE ||
                   argument->kind == ARG_TARGET) {
            put_place(p, text, argument->place.area, argument->place.offset);
        } else if (argument->kind == ARG_SIZE) {
            put_size(text, argument->number, false);
        } else if (argument->kind == ARG_MACHINE) {
            define_machine(p, argument->machine);
            g_string_append_printf(text, "%c(uintptr_t)&%s%c", HOLE,
                                   argument->machine->name, HOLE);
        } else if (argument->kind == ARG_VARIABLE) {
            put_variable(p, text, argument->number);
        } else if (argument->kind == ARG_LABEL) {
            put_label(p, text, step, argument->number);
        } else {
            put_number(text, "", argument->number);
        }
    }
    put_statement(p, "", text, ");\n");
    p->usage.ops += step_ops(step, p->loop);
    if (step->kind == STEP_STORE && first->place.area->kind == AREA_REGISTER) {
        p->usage.result_bytes += p->loop->bytes;
    }
}

static void define_all_held(Printer *p, bool are_vectors)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    FOR_ARRAY (const Step, step, p->loop->body) {
        define_held(p, step->arguments[1].value, are_vectors, seen);
    }
}

static void print_loop(Printer *p)
{
    define_all_held(p, false);

    const unsigned live_bytes = p->live_bytes;
    const unsigned live_values = p->live_values;

    /* Only a long loop has vectors that are made before it. */
    if (p->loop->bytes > 16) {
        put_number(p->body, "    tv_begin(", p->loop->bytes);
        put(p->body, ");\n");
        define_all_held(p, true);
        put(p->body, "    while (tv_next()) {\n");
    } else {
        put_number(p->body, "    for (tv_begin(", p->loop->bytes);
        put(p->body, "); tv_next();) {\n");
    }
    p->is_in_body = true;
    FOR_ARRAY (const Step, step, p->loop->body) {
        print_call(p, step);
    }
    p->is_in_body = false;
    put(p->body, "    }\n");
    p->live_bytes = live_bytes;
    p->live_values = live_values;
}

static void print_step(Printer *p, const Step *step)
{
    if (step->kind != STEP_DEFINE) {
        print_call(p, step);
        return;
    }
    const Value *value = step->arguments[0].value;

    /* count_step() added one use, to count its operand only once. */
    if (has_effect(value) && !use_of(p, value)->name) {
        use_of(p, value)->count--;
    }
    if (has_effect(value) || (!is_trivial(value) && use_of(p, value)->count)) {
        define(p, value);
    }
}

/* Scalars are counted over the whole plan, vectors loop by loop. */
static void pass_loop(Printer *p, const Step *loop, bool prints)
{
    g_autoptr(GHashTable) ignored = g_hash_table_new(NULL, NULL);
    GHashTable *scalars = p->scalars;

    p->loop = loop;
    p->scalars = prints ? ignored : scalars;
    g_hash_table_remove_all(p->vectors);
    FOR_ARRAY (const Step, step, loop->body) {
        count_step(p, step);
    }
    p->scalars = scalars;
    if (prints) {
        print_loop(p);
    }
    FOR_ARRAY (Step, step, loop->body) {
        if (step->fills_spill && !is_trivial(step->arguments[1].value)) {
            g_hash_table_insert(p->stored, step->arguments[1].value, step);
        }
    }
    p->loop = NULL;
}

static void run_pass(Printer *p, const GArray *steps, bool prints)
{
    g_hash_table_remove_all(p->stored);
    FOR_ARRAY (const Step, step, steps) {
        if (step->kind == STEP_LOOP) {
            pass_loop(p, step, prints);
        } else {
            (prints ? print_step : count_step)(p, step);
        }
    }
}

static bool changes_nothing(const Action *action)
{
    return action->kind == ACTION_JUMP
               ? node_equals(action->jump.condition, 0)
               : action->kind == ACTION_RESULT &&
                     action->result.value->kind == NODE_SCALAR &&
                     action->result.value->index == action->result.operand;
}

static bool is_idle(const Graph *graph)
{
    FOR_ARRAY (const Block, block, graph->blocks) {
        FOR_ARRAY (const Action, action, block->actions) {
            if (!changes_nothing(action)) {
                return false;
            }
        }
    }
    return true;
}

Emitter *print_plan(Arena *arena, const Plan *plan, unsigned runs)
{
    Arena *work = plan->graph->arena;
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) words = g_hash_table_new(g_int64_hash, g_int64_equal);
    Printer p = { work,
                  arena,
                  body,
                  ARENA_ARRAY(arena, Table),
                  .scalars = arena_table(work),
                  .vectors = arena_table(work),
                  .stored = arena_table(work),
                  .offsets = arena_table(work),
                  .words = words,
                  .known = arena_table(work),
                  .variables = arena_list(work) };
    GPtrArray *holes = arena_list(arena);

    run_pass(&p, plan->steps, false);
    run_pass(&p, plan->steps, true);
    p.usage.variables = p.variables->len;
    p.usage.constants = g_hash_table_size(words) + g_hash_table_size(p.known);
    for (const char *at = body->str; *at; at++) {
        g_string_append_c(text, *at);
        if (*at == HOLE) {
            const char *constant = at + 1;

            at = strchr(constant, HOLE);
            g_ptr_array_add(
                holes, arena_strndup(arena, constant, (size_t)(at - constant)));
        }
    }
    return ARENA_MAKE(
        arena, Emitter, arena_strndup(arena, text->str, text->len),
        (const char *const *)holes->pdata, holes->len,
        (const Table *)(const void *)p.tables->data, p.tables->len, p.usage,
        plan->faults_after_store, is_idle(plan->graph), .runs = runs,
        .refusal = check_usage(arena, &p.usage, runs));
}
