/* Handing parts of a plan to fragments, where those are cheaper. */
#include "compiler/select/scheduler.h"

/* A fragment is no quicker than TCG ops that cost this much for each store. */
#define LEAST_COST_PER_CHUNK 6
/*
 * A called one is no quicker than this in all, since it leaves its result in
 * memory for the next instruction to load.
 */
#define LEAST_COST_TO_CALL 32

/* From integer registers to a word of scratch, the way there and back is as
 * dear. */
static bool has_only_words(const Fragment *fragment)
{
    FOR_EACH (const Port, port, fragment->ports, fragment->port_count) {
        if (port->kind != PORT_SCALAR &&
            (port->kind != PORT_WRITE || port->area->kind != AREA_SCRATCH ||
             port->bytes > 8)) {
            return false;
        }
    }
    return true;
}

static void add_fragment(Scheduler *s, const Fragment *fragment)
{
    /* Scalars first, as they may need steps of their own. */
    FOR_EACH (const Port, port, fragment->ports, fragment->port_count) {
        if (port->kind == PORT_SCALAR) {
            define_value(s, whole_scalar(s, port->scalar));
        }
    }
    FOR_EACH (const Port, port, fragment->ports, fragment->port_count) {
        if (port->kind == PORT_SCALAR) {
            add_step(s, STEP(STEP_PORT_SCALAR, NUMBER(port->bytes * 8),
                             VALUE(whole_scalar(s, port->scalar))));
        } else if (port->kind == PORT_FLAG) {
            add_step(s, STEP(STEP_PORT_FLAG, NUMBER(port->offset)));
        } else if (port->kind == PORT_READ) {
            add_step(s, STEP(STEP_PORT_IN, SOURCE(port->area, port->offset),
                             NUMBER(port->bytes)));
        } else {
            add_step(s, STEP(STEP_PORT_OUT, TARGET(port->area, port->offset),
                             NUMBER(port->bytes)));
        }
    }
    add_step(s, STEP(fragment->is_inline ? STEP_INLINE : STEP_CALL,
                     MACHINE(fragment->machine)));
    s->plan.has_fragment = true;
}

bool offload_actions(Scheduler *s, const Action *actions, unsigned count,
                     unsigned tcg_cost)
{
    const Fragment *fragment;
    unsigned chunks = 0;

    FOR_EACH (const Action, action, actions, count) {
        if (action->kind == ACTION_WRITE) {
            chunks +=
                (action->write.data.count + CHUNK_BYTES - 1) / CHUNK_BYTES;
        }
    }
    if (!s->uses_fragments || !chunks ||
        tcg_cost <= chunks * LEAST_COST_PER_CHUNK) {
        return false;
    }
    fragment = native_actions(s->native, s->selection.graph, actions, count);
    if (!fragment || fragment->cost >= tcg_cost ||
        ((!fragment->is_inline || has_only_words(fragment)) &&
         tcg_cost <= LEAST_COST_TO_CALL)) {
        return false;
    }
    add_fragment(s, fragment);
    return true;
}

/* TCG keeps nothing in registers across a label, so any branch is dear. */
bool offload_graph(Scheduler *s)
{
    Graph *graph = s->selection.graph;
    const Fragment *fragment = NULL;
    bool has_branch = false;

    FOR_ARRAY (const Block, block, graph->blocks) {
        has_branch |= block->edges->len > 1 &&
                      !g_array_index(block->edges, Edge, 0).condition->is_known;
    }
    if (s->uses_fragments && has_branch) {
        fragment = native_graph(s->native, graph);
    }
    if (fragment) {
        add_fragment(s, fragment);
    }
    return fragment;
}
