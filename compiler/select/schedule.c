/* A graph's blocks and edges as a plan. */
#include "compiler/select/scheduler.h"

#include "lib/abi/emitter-limits.h"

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

static GHashTable *table_by_bytes(Arena *arena)
{
    return ARENA_OWN(arena,
                     g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                           (GDestroyNotify)g_bytes_unref, NULL),
                     g_hash_table_unref);
}

/* No temp lives past a label, so every value that was chosen is forgotten. */
static void place_label(Scheduler *s, unsigned label)
{
    Selection *selection = &s->selection;

    add_step(s, STEP(STEP_LABEL, LABEL(label)));
    g_hash_table_remove_all(selection->values.table);
    g_hash_table_remove_all(selection->limbs);
    g_hash_table_remove_all(selection->fetched);
    g_hash_table_remove_all(selection->spilled);
    g_hash_table_remove_all(selection->images);
    g_ptr_array_set_size(selection->limb_order, 0);
    memset(selection->variables, 0,
           selection->graph->variable_count * sizeof(Value *));
}

/* Scalars are read first, then vectors move, and only then are scalars set. */
static void add_moves(Scheduler *s, const GArray *moves)
{
    for (unsigned pass = 0; pass < 2; pass++) {
        FOR_ARRAY (const Action, move, moves) {
            if (move->kind == ACTION_SET && pass == 0) {
                define_value(s, whole_scalar(s, move->set.value));
            } else if (move->kind == ACTION_SET) {
                add_step(s, STEP(STEP_SET, VARIABLE(move->set.variable),
                                 VALUE(whole_scalar(s, move->set.value))));
            } else if (pass == 0) {
                schedule_action(s, move, false);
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
        const Node *test = is_guarded
                               ? node_not(s->selection.graph, edge->condition)
                               : edge->condition;

        add_step(s, STEP(STEP_GOTO_IF, VALUE(whole_scalar(s, test)),
                         LABEL(is_guarded ? skip : s->labels[edge->target])));
    }
    add_moves(s, edge->moves);
    if (is_guarded || (!edge->condition && !falls_through(edge, from))) {
        add_step(s, STEP(STEP_GOTO, LABEL(s->labels[edge->target])));
    }
    if (is_guarded) {
        place_label(s, skip);
    }
}

/* Makes any limit that was passed the refusal. False once there is one. */
static bool check_limits(Scheduler *s)
{
    if (s->plan.label_count > TINSEL_MAX_LABELS) {
        s->plan.refusal =
            "it has too many branches, and the limit is " G_STRINGIFY(
                TINSEL_MAX_LABELS) " labels";
    }
    if (s->selection.refusal) {
        s->plan.refusal = s->selection.refusal;
    }
    return !s->plan.refusal;
}

static void add_blocks(Scheduler *s, const GArray *blocks)
{
    g_autofree bool *has_label = g_new0(bool, blocks->len);
    g_autofree bool *starts_loop = g_new0(bool, blocks->len);
    g_autofree bool *is_in_loop = g_new0(bool, blocks->len);

    for (unsigned i = 0; i < blocks->len; i++) {
        FOR_ARRAY (const Edge, edge, g_array_index(blocks, Block, i).edges) {
            has_label[edge->target] |= !falls_through(edge, i);
            starts_loop[edge->target] |= edge->target <= i;
            for (unsigned inside = edge->target; inside <= i; inside++) {
                is_in_loop[inside] = true;
            }
        }
    }
    for (unsigned i = 0; i < blocks->len; i++) {
        s->labels[i] = s->plan.label_count;
        s->plan.label_count += has_label[i];
    }
    for (unsigned i = 0; i < blocks->len && check_limits(s); i++) {
        const Block *block = &g_array_index(blocks, Block, i);

        if (starts_loop[i]) {
            add_step(s, STEP(STEP_ENTER_LOOP, LABEL(s->labels[i])));
        }
        if (has_label[i]) {
            place_label(s, s->labels[i]);
        }
        for (unsigned k = 0; k < block->actions->len && check_limits(s); k++) {
            schedule_action(s, &g_array_index(block->actions, Action, k),
                            is_in_loop[i]);
        }
        flush_results(s);
        for (unsigned k = 0; k < block->edges->len && check_limits(s); k++) {
            add_edge(s, &g_array_index(block->edges, Edge, k), i);
        }
    }
}

Plan plan_graph(Graph *graph, Native *native, bool uses_fragments)
{
    Arena *arena = graph->arena;
    Scheduler s = {
        .selection = { graph, values_new(arena),
                       .layouts = table_by_bytes(arena),
                       .limbs = ARENA_OWN(
                           arena, g_hash_table_new(hash_limb, equal_limbs),
                           g_hash_table_unref),
                       .fetched = table_by_bytes(arena),
                       .spilled = table_by_bytes(arena),
                       .images = table_by_bytes(arena),
                       .limb_order = arena_list(arena),
                       .variables =
                           ARENA_NEW(arena, Value *, graph->variable_count) },
        .plan = { graph, .steps = ARENA_ARRAY(arena, Step) },
        .labels = ARENA_NEW(arena, unsigned, graph->blocks->len),
        .ready = arena_table(arena),
        .results = ARENA_ARRAY(arena, Action),
        .native = native,
        .uses_fragments = uses_fragments,
    };

    if (!offload_graph(&s)) {
        add_blocks(&s, graph->blocks);
    }
    check_limits(&s);
    return s.plan;
}
