/* Turning the graph's actions into steps, with the spills that they need first.
 */
#include "compiler/select/scheduler.h"

#include "lib/runtime/emitter-limits.h"

#include <string.h>

static guint hash_limb(gconstpointer key)
{
    const Limb *limb = key;

    return limb->node->id * 7919 + g_direct_hash(limb->layout) +
           limb->index * 67 + limb->needed;
}

static gboolean equal_limbs(gconstpointer left, gconstpointer right)
{
    const Limb *a = left;
    const Limb *b = right;

    return a->node == b->node && a->layout == b->layout &&
           a->index == b->index && a->needed == b->needed;
}

static GHashTable *table_by_bytes(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                 (GDestroyNotify)g_bytes_unref, NULL);
}

static void place_label(Scheduler *s, unsigned label)
{
    Chooser *chooser = &s->chooser;
    const Step step = CALL("label", NUMBER(label));

    g_array_append_val(s->plan.steps, step);
    g_hash_table_remove_all(chooser->values.table);
    g_hash_table_remove_all(chooser->limbs);
    g_hash_table_remove_all(chooser->fetched);
    g_hash_table_remove_all(chooser->spilled);
    g_hash_table_remove_all(chooser->images);
    g_ptr_array_set_size(chooser->limb_order, 0);
    memset(chooser->variables, 0,
           chooser->graph->variable_count * sizeof(Value *));
}

static void add_pieces(Scheduler *s, const Piece *pieces, unsigned count,
                       unsigned first_loop);

/* Fills the area if it is a spill. Gives the steps that reading it must follow.
 */
static unsigned prepare_area(Scheduler *s, const Area *area)
{
    const Spill *spill =
        area ? g_hash_table_lookup(s->chooser.values.spills, area) : NULL;

    if (spill && !g_hash_table_contains(s->ready, area)) {
        add_pieces(s, spill->pieces, spill->count, UINT_MAX);
        g_hash_table_insert(s->ready, (gpointer)area,
                            GUINT_TO_POINTER(s->plan.steps->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(s->ready, area));
}

static unsigned prepare_value(Scheduler *s, Value *value)
{
    gpointer known;
    unsigned after = 0;

    if (g_hash_table_lookup_extended(s->ready, value, NULL, &known)) {
        return GPOINTER_TO_UINT(known);
    }
    if (value->kind == VALUE_IMPOSSIBLE) {
        s->plan.refusal =
            "it divides or multiplies values that are too wide for TCG";
    }
    for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
        const unsigned operand = prepare_value(s, value->operands[i]);

        after = MAX(after, operand);
    }
    const unsigned area = prepare_area(s, value->place.area);

    after = MAX(after, area);
    g_hash_table_insert(s->ready, value, GUINT_TO_POINTER(after));
    return after;
}

void add_step(Scheduler *s, Step step)
{
    for (unsigned i = 0; i < STEP_ARGUMENTS; i++) {
        if (step.arguments[i].value) {
            value_pay(&s->chooser.values, step.arguments[i].value);
            prepare_value(s, step.arguments[i].value);
        }
        if (strcmp(step.function, "write") != 0) {
            prepare_area(s, step.arguments[i].area);
        }
    }
    g_array_append_val(s->plan.steps, step);
}

static GArray *loop_from(Scheduler *s, unsigned first, unsigned bytes)
{
    Step loop = { STEP_LOOP, "begin", .bytes = bytes };

    for (unsigned i = first; i < s->plan.steps->len; i++) {
        const Step *step = &g_array_index(s->plan.steps, Step, i);

        if (step->kind == STEP_LOOP && step->bytes == bytes) {
            return step->body;
        }
    }
    loop.body = g_array_new(false, false, sizeof(Step));
    g_array_append_val(s->plan.steps, loop);
    return loop.body;
}

/*
 * Pieces of one size share a loop, and so their common work. A flag goes in
 * the earliest loop from `first_loop` on that it can.
 */
static void add_pieces(Scheduler *s, const Piece *pieces, unsigned count,
                       unsigned first_loop)
{
    unsigned prepared;

    for (unsigned i = 0; i < count; i++) {
        value_pay(&s->chooser.values, pieces[i].value);
        prepare_value(s, pieces[i].value);
    }
    prepared = s->plan.steps->len;
    for (unsigned i = 0; i < count; i++) {
        const Piece *piece = &pieces[i];
        Step step = CALL("store", PLACE(piece->area, piece->offset),
                         VALUE(piece->value));
        unsigned first = prepared;

        if (!piece->area) {
            step = CALL("set_flag", NUMBER(piece->offset), VALUE(piece->value));
            first = MAX(prepare_value(s, piece->value), first_loop);
        } else if (piece->is_scalar) {
            step = CALL("write", PLACE(piece->area, piece->offset),
                        SIZE(piece->bytes), VALUE(piece->value));
        }
        if (piece->is_scalar) {
            add_step(s, step);
        } else {
            GArray *body = loop_from(s, first, piece->bytes);

            step.fills_spill =
                g_hash_table_contains(s->chooser.values.spills, piece->area);
            g_array_append_val(body, step);
        }
    }
}

/* Writes and flags that read nothing of each other. */
static void add_group(Scheduler *s, const Action *actions, unsigned count)
{
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    Values *values = &s->chooser.values;
    const unsigned spent = values->spent;

    for (const Action *action = actions; action < actions + count; action++) {
        if (action->kind == ACTION_FLAG) {
            choose_flag(&s->chooser, action->index, action->a, pieces);
        } else {
            choose_pieces(&s->chooser, action->area, action->index,
                          action->data[0], pieces);
        }
    }
    const Piece *chosen = (const Piece *)(const void *)pieces->data;

    pay_pieces(values, chosen, pieces->len);
    if (!offload_actions(s, actions, count, values->spent - spent)) {
        add_pieces(s, chosen, pieces->len, s->plan.steps->len);
    }
}

static void flush_results(Scheduler *s)
{
    add_group(s, (const Action *)(const void *)s->results->data,
              s->results->len);
    g_array_set_size(s->results, 0);
}

/* Conditions of one flag become one, if they have the same lanes. */
static void add_flag(Scheduler *s, const Action *flag)
{
    for (unsigned i = 0; i < s->results->len; i++) {
        Action *other = &g_array_index(s->results, Action, i);

        if (other->kind == ACTION_FLAG && other->index == flag->index &&
            other->a->lanes == flag->a->lanes) {
            other->a = node_op(s->chooser.graph, OP_OR, other->a, flag->a);
            return;
        }
    }
    g_array_append_vals(s->results, flag, 1);
}

static Value *scalar(Scheduler *s, const Node *node)
{
    return scalar_of(&s->chooser, node, 64);
}

static Value *word(Scheduler *s, Bytes data)
{
    Byte map[8];

    for (unsigned i = 0; i < 8; i++) {
        map[i] = i < data.count ? data.at[i] : ANY_BYTE;
    }
    return fetch_word(&s->chooser, map);
}

static Argument place(Scheduler *s, Bytes data, unsigned alignment)
{
    const Span span =
        data.count ? find_span(&s->chooser, data, alignment) : (Span){ 0 };

    Values *values = &s->chooser.values;
    Spill *spill = g_hash_table_lookup(values->spills, span.area);
    const unsigned spent = values->spent;

    if (spill && !g_hash_table_contains(s->ready, span.area)) {
        const Action fill = { ACTION_WRITE, .area = span.area,
                              .data = { data } };

        pay_pieces(values, spill->pieces, spill->count);
        /* The fragment names the area, which must not start the spill. */
        g_hash_table_insert(s->ready, (gpointer)span.area, NULL);
        if (offload_actions(s, &fill, 1, values->spent - spent)) {
            g_hash_table_insert(s->ready, (gpointer)span.area,
                                GUINT_TO_POINTER(s->plan.steps->len));
        } else {
            g_hash_table_remove(s->ready, span.area);
        }
    }
    return (Argument)PLACE(span.area, span.offset);
}

static void define(Scheduler *s, Value *value)
{
    add_step(s, (Step){ STEP_DEFINE, "", { VALUE(value) }, .bytes = 0 });
}

static void set_variable(Scheduler *s, unsigned variable, Value *value)
{
    define(s, value);
    add_step(s, CALL("set", VARIABLE(variable), VALUE(value)));
    s->chooser.variables[variable] = value;
}

static void add_guest_access(Scheduler *s, const Action *action)
{
    Value *address = scalar(s, action->a);
    const unsigned known = 1U << MIN(action->a->low_zeros, 12);
    const bool is_word =
        action->count <= 8 && !(action->count & (action->count - 1));

    if (action->kind == ACTION_GUEST_READ) {
        set_variable(
            s, action->index,
            value_intern(&s->chooser.values,
                         (Value){ VALUE_GUEST_READ, .size = action->count,
                                  .element = action->element,
                                  .alignment = action->alignment,
                                  .number = action->index,
                                  .operands = { address } }));
    } else if (action->kind == ACTION_GUEST_MASKED) {
        const Argument data = place(s, action->data[0], 1);

        add_step(s,
                 CALL("guest_store_masked", data, place(s, action->data[1], 1),
                      NUMBER(action->count), NUMBER(action->element),
                      NUMBER(action->alignment), VALUE(address)));
    } else if (action->kind == ACTION_GUEST_STORE && is_word) {
        add_step(s, CALL("guest_write", NUMBER(action->count),
                         NUMBER(action->element), NUMBER(action->alignment),
                         VALUE(address), VALUE(word(s, action->data[0]))));
    } else {
        const bool is_load = action->kind == ACTION_GUEST_LOAD;

        add_step(s, CALL(is_load ? "guest_load" : "guest_store",
                         is_load ? (Argument)PLACE(action->area, 0)
                                 : place(s, action->data[0], 1),
                         NUMBER(action->count), NUMBER(action->element),
                         NUMBER(action->alignment), NUMBER(known),
                         VALUE(address)));
    }
}

static void add_float(Scheduler *s, const Action *action)
{
    Step step = CALL("float", NUMBER(action->descriptor), NUMBER(action->index),
                     NUMBER(action->count), NUMBER(0), PLACE(action->area, 0));

    for (unsigned i = 0; i < ACTION_DATA; i++) {
        step.arguments[5 + i] = place(s, action->data[i], 8);
        step.arguments[3].number =
            MAX(step.arguments[3].number, action->data[i].count);
    }
    add_step(s, step);
}

static void add_write(Scheduler *s, const Action *action)
{
    if (action->area->kind == AREA_REGISTER) {
        g_array_append_vals(s->results, action, 1);
    } else {
        add_group(s, action, 1);
    }
}

static void note_fault(Scheduler *s, const Action *action, bool is_in_loop)
{
    const bool stores = action->kind == ACTION_GUEST_STORE ||
                        action->kind == ACTION_ATOMIC ||
                        action->kind == ACTION_GUEST_MASKED;

    s->plan.faults_after_store |= s->has_stored || (stores && is_in_loop);
    s->has_stored |= stores;
    if (s->has_float) {
        s->plan.refusal = "it can fault after floating point has raised flags";
    }
}

static void add_action(Scheduler *s, const Action *action, bool is_in_loop)
{
    switch (action->kind) {
    case ACTION_SET:
        set_variable(s, action->index, scalar(s, action->a));
        break;
    case ACTION_WRITE:
        add_write(s, action);
        break;
    case ACTION_WRITE_AT:
        add_step(s,
                 CALL("write_at", PLACE(action->area, 0),
                      SIZE(action->data[0].count), VALUE(scalar(s, action->a)),
                      VALUE(word(s, action->data[0]))));
        break;
    case ACTION_RESULT:
        add_step(s, CALL("result", NUMBER(action->index),
                         VALUE(scalar_of(&s->chooser, action->a,
                                         action->count * 8))));
        break;
    case ACTION_FLAG:
        add_flag(s, action);
        if (is_in_loop) {
            flush_results(s);
        }
        break;
    case ACTION_FLOAT:
        add_float(s, action);
        s->has_float = true;
        break;
    case ACTION_JUMP:
        add_step(s, CALL("jump", VALUE(scalar(s, action->a)),
                         VALUE(scalar(s, action->b))));
        break;
    case ACTION_CHECK:
        note_fault(s, action, is_in_loop);
        if (!action->a->is_known) {
            s->plan.refusal =
                "the value of a check is not known at translation time";
        }
        add_step(s, CALL("check", NUMBER(action->index),
                         VALUE(scalar(s, action->a))));
        break;
    case ACTION_ATOMIC:
        note_fault(s, action, is_in_loop);
        add_step(s,
                 CALL("guest_atomic", VARIABLE(action->index),
                      NUMBER(action->descriptor), NUMBER(action->count),
                      VALUE(scalar(s, action->a)), VALUE(scalar(s, action->b)),
                      VALUE(word(s, action->data[0]))));
        break;
    case ACTION_GET:
        set_variable(
            s, action->index,
            value_intern(&s->chooser.values,
                         (Value){ VALUE_GET, .size = action->descriptor,
                                  .element = action->count,
                                  .alignment = action->element,
                                  .number = action->index,
                                  .operands = { scalar(s, action->a) } }));
        break;
    case ACTION_PUT:
        add_step(s, CALL("helper_put", NUMBER(action->descriptor),
                         NUMBER(action->count), NUMBER(action->element),
                         VALUE(scalar(s, action->a)),
                         VALUE(scalar(s, action->b))));
        break;
    case ACTION_FENCE:
        if (!action->a->is_known) {
            s->plan.refusal = "a fence's orders are not known in time";
        }
        add_step(s, CALL("fence", VALUE(scalar(s, action->a))));
        break;
    case ACTION_RAISE:
        note_fault(s, action, is_in_loop);
        add_step(s, CALL("raise", NUMBER(action->index)));
        break;
    default:
        note_fault(s, action, is_in_loop);
        add_guest_access(s, action);
        break;
    }
}

/* Scalars are read first, then vectors move, and only then are scalars set. */
static void add_moves(Scheduler *s, const GArray *moves)
{
    for (unsigned pass = 0; pass < 2; pass++) {
        for (unsigned i = 0; i < moves->len; i++) {
            const Action *move = &g_array_index(moves, Action, i);

            if (move->kind == ACTION_SET && pass == 0) {
                define(s, scalar(s, move->a));
            } else if (move->kind == ACTION_SET) {
                add_step(s, CALL("set", VARIABLE(move->index),
                                 VALUE(scalar(s, move->a))));
            } else if (pass == 0) {
                add_write(s, move);
            }
        }
    }
}

static bool falls_through(const Edge *edge, unsigned from)
{
    return !edge->condition && edge->target == from + 1;
}

static void add_edge(Scheduler *s, const Edge *edge, unsigned from)
{
    const bool is_guarded = edge->condition && edge->moves->len;
    const unsigned skip = is_guarded ? s->plan.label_count++ : 0;

    if (edge->condition) {
        add_step(s, CALL("goto_if",
                         VALUE(scalar(s, is_guarded ? node_not(s->chooser.graph,
                                                               edge->condition)
                                                    : edge->condition)),
                         NUMBER(is_guarded ? skip : edge->target)));
    }
    add_moves(s, edge->moves);
    if (is_guarded || (!edge->condition && !falls_through(edge, from))) {
        add_step(s, CALL("goto", NUMBER(edge->target)));
    }
    if (is_guarded) {
        place_label(s, skip);
    }
}

static void add_blocks(Scheduler *s, const GArray *blocks)
{
    g_autofree bool *has_label = g_new0(bool, blocks->len);
    g_autofree bool *is_in_loop = g_new0(bool, blocks->len);

    for (unsigned i = 0; i < blocks->len; i++) {
        const GArray *edges = g_array_index(blocks, Block, i).edges;

        for (unsigned k = 0; k < edges->len; k++) {
            const Edge *edge = &g_array_index(edges, Edge, k);

            has_label[edge->target] |= !falls_through(edge, i);
            for (unsigned inside = edge->target; inside <= i; inside++) {
                is_in_loop[inside] = true;
            }
        }
    }
    for (unsigned i = 0; i < blocks->len; i++) {
        const Block *block = &g_array_index(blocks, Block, i);

        if (has_label[i]) {
            place_label(s, i);
        }
        for (unsigned k = 0; k < block->actions->len; k++) {
            add_action(s, &g_array_index(block->actions, Action, k),
                       is_in_loop[i]);
        }
        flush_results(s);
        for (unsigned k = 0; k < block->edges->len; k++) {
            add_edge(s, &g_array_index(block->edges, Edge, k), i);
        }
    }
}

Plan plan_graph(Graph *graph, Native *native)
{
    g_autoptr(GHashTable) values = value_table_new();
    g_autoptr(GHashTable) spills = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) ready = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) limbs = g_hash_table_new(hash_limb, equal_limbs);
    g_autoptr(GHashTable) layouts = table_by_bytes();
    g_autoptr(GHashTable) fetched = table_by_bytes();
    g_autoptr(GHashTable) spilled = table_by_bytes();
    g_autoptr(GHashTable) images = table_by_bytes();
    g_autoptr(GPtrArray) limb_order = g_ptr_array_new();
    g_autoptr(GArray) results = g_array_new(false, false, sizeof(Action));
    Scheduler *s = ARENA_NEW(graph->arena, Scheduler, 1);

    *s = (Scheduler){
        .chooser = { graph,
                     { graph->arena, values, spills, .count = 0 },
                     layouts,
                     limbs,
                     fetched,
                     spilled,
                     images,
                     limb_order,
                     ARENA_NEW(graph->arena, Value *, graph->variable_count) },
        .plan = { g_array_new(false, false, sizeof(Step)),
                  .label_count = graph->blocks->len },
        .ready = ready,
        .results = results,
        .native = native,
    };
    if (!offload_graph(s)) {
        add_blocks(s, graph->blocks);
    }
    if (s->plan.label_count > TINSEL_MAX_LABELS) {
        s->plan.refusal = "it has too many branches";
    }
    plan_tidy(&s->plan, graph->variable_count);
    return s->plan;
}

void plan_free(Plan *plan)
{
    for (unsigned i = 0; plan->steps && i < plan->steps->len; i++) {
        g_clear_pointer(&g_array_index(plan->steps, Step, i).body,
                        g_array_unref);
    }
    g_clear_pointer(&plan->steps, g_array_unref);
}
