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

static GHashTable *table_by_bytes(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                 (GDestroyNotify)g_bytes_unref, NULL);
}

/* No temp lives past a label, so every value that was chosen is forgotten. */
static void place_label(Scheduler *s, unsigned label)
{
    Selection *selection = &s->selection;
    const Step step = STEP(STEP_LABEL, LABEL(label));

    g_array_append_val(s->plan.steps, step);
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
        for (unsigned i = 0; i < moves->len; i++) {
            const Action *move = &g_array_index(moves, Action, i);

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
        add_step(
            s,
            STEP(STEP_GOTO_IF,
                 VALUE(whole_scalar(s, is_guarded ? node_not(s->selection.graph,
                                                             edge->condition)
                                                  : edge->condition)),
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
        s->labels[i] = s->plan.label_count;
        s->plan.label_count += has_label[i];
    }
    for (unsigned i = 0; i < blocks->len && check_limits(s); i++) {
        const Block *block = &g_array_index(blocks, Block, i);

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
        .selection = { graph,
                       { graph->arena, values, spills, .count = 0 },
                       layouts,
                       limbs,
                       fetched,
                       spilled,
                       images,
                       limb_order,
                       ARENA_NEW(graph->arena, Value *, graph->variable_count),
                       .nesting = 0 },
        .plan = { g_array_new(false, false, sizeof(Step)), .label_count = 0 },
        .labels = ARENA_NEW(graph->arena, unsigned, graph->blocks->len),
        .ready = ready,
        .results = results,
        .native = native,
        .uses_fragments = uses_fragments,
    };
    if (!offload_graph(s)) {
        add_blocks(s, graph->blocks);
    }
    check_limits(s);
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
