#include "compiler/graph/verify.h"

typedef struct Verifier {
    const Graph *graph;
    const char *problem; /* the first */
    bool *is_set;        /* by variable, on every path to here */
    GHashTable *seen;    /* nodes whose variables are known to be set */
} Verifier;

static bool require(Verifier *v, bool holds, const char *problem)
{
    v->problem = v->problem || holds ? v->problem : problem;
    return holds;
}

static Bytes bytes_of(const Node *node)
{
    return (Bytes){ node->bytes,
                    node->bytes ? node->lanes * node->bits / 8 : 0 };
}

static bool is_within(Range inner, Range outer)
{
    return mpz_cmp(inner.lo, outer.lo) >= 0 && mpz_cmp(inner.hi, outer.hi) <= 0;
}

static void verify_bytes(Verifier *v, Bytes bytes)
{
    FOR_EACH (const Byte, byte, bytes.at, bytes.count) {
        require(v, byte->lane < (byte->node ? byte->node->lanes : 1),
                "a byte is of a lane that does not exist");
    }
}

static unsigned arity(const Node *node)
{
    return node->kind == NODE_OP     ? op_arity(node->op)
           : node->kind == NODE_WRAP ? 1
           : node->kind == NODE_LOOKUP || node->kind == NODE_WINDOW ? 2
           : node->kind == NODE_SELECT                              ? 3
                                                                    : 0;
}

static bool has_sound_range(const Verifier *v, const Node *node)
{
    const Range range = node->range;
    bool holds = mpz_cmp(range.lo, range.hi) <= 0;

    for (unsigned i = 0; node->values && i < node->lanes; i++) {
        holds &= is_within((Range){ node->values[i], node->values[i] }, range);
    }
    if (node_is_op(node, OP_EQ) || node_is_op(node, OP_LT)) {
        return holds && node_is_mask(node);
    }
    if (node->kind == NODE_OP) {
        return holds &&
               is_within(range,
                         op_range(v->graph->arena, node->op, node->a->range,
                                  (node->b ? node->b : node->a)->range));
    }
    if (node->kind == NODE_SELECT) {
        return holds &&
               is_within(range_union(node->b->range, node->c->range), range);
    }
    return holds &&
           (!node->bits || range_fits(range, node->bits, node->is_signed));
}

static void verify_node(Verifier *v, const Node *node)
{
    const Node *const operands[] = { node->a, node->b, node->c };
    const bool has_table =
        node->kind == NODE_LOOKUP || node->kind == NODE_WINDOW;

    for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++) {
        const Node *from = operands[i];

        if (!require(v, !from == (i >= arity(node)),
                     "a node has the wrong number of operands")) {
            return;
        }
        require(v, !from || from->id < node->id,
                "a node comes before its operand");
        require(v,
                !from || from->lanes == 1 ||
                    from->lanes ==
                        (has_table && !i ? node->index : node->lanes),
                "a node and its operand differ in lanes");
    }
    verify_bytes(v, bytes_of(node));
    require(v, has_sound_range(v, node), "a node has a wrong range");
    require(v, node->kind != NODE_SELECT || node_is_mask(node->a),
            "a condition is not a mask");
    require(v,
            !(node_is_op(node, OP_SHL) || node_is_op(node, OP_SHR)) ||
                mpz_sgn(node->b->range.lo) >= 0,
            "a shift count may be negative");
}

static void verify_use(Verifier *v, const Node *node)
{
    if (!node || !g_hash_table_add(v->seen, (gpointer)node)) {
        return;
    }
    require(v, g_hash_table_lookup(v->graph->nodes, node) == node,
            "a node is not the graph's own");
    require(
        v,
        node->kind != NODE_VARIABLE ||
            (node->index < v->graph->variable_count && v->is_set[node->index]),
        "a variable is read before it is set");
    verify_use(v, node->a);
    verify_use(v, node->b);
    verify_use(v, node->c);
    for (unsigned i = 0; i < bytes_of(node).count; i++) {
        verify_use(v, node->bytes[i].node);
    }
}

static void verify_action(Verifier *v, const Action *action)
{
    const ActionParts parts = action_parts(action);

    for (unsigned i = 0; i < G_N_ELEMENTS(parts.nodes) && parts.nodes[i]; i++) {
        verify_use(v, parts.nodes[i]);
        if (action->kind == ACTION_FLAG) {
            require(v, node_is_mask(parts.nodes[i]),
                    "a condition is not a mask");
        } else {
            require(v, parts.nodes[i]->lanes == 1,
                    "a vector stands for a scalar");
        }
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(parts.data); i++) {
        verify_bytes(v, parts.data[i]);
        for (unsigned k = 0; k < parts.data[i].count; k++) {
            verify_use(v, parts.data[i].at[k].node);
        }
    }
    if (action->kind == ACTION_WRITE) {
        require(v,
                action->write.offset + action->write.data.count <=
                    parts.target->bytes,
                "a write goes past its area");
    }
    if (parts.sets_variable &&
        require(v, parts.number < v->graph->variable_count,
                "a variable does not exist")) {
        v->is_set[parts.number] = true;
    }
}

static void verify_actions(Verifier *v, const GArray *actions)
{
    FOR_ARRAY (const Action, action, actions) {
        verify_action(v, action);
    }
    g_hash_table_remove_all(v->seen);
}

/* `entries` has each block's variables that all edges to it so far have set. */
static void verify_block(Verifier *v, unsigned index, bool **entries)
{
    const Graph *graph = v->graph;
    const Block *block = &g_array_index(graph->blocks, Block, index);

    v->is_set = entries[index];
    verify_actions(v, block->actions);
    require(v, !block->edges->len == (index + 1 == graph->blocks->len),
            "the last block is not the one exit");
    for (unsigned i = 0; i < block->edges->len; i++) {
        const Edge *edge = &g_array_index(block->edges, Edge, i);

        require(v, !edge->condition == (i + 1 == block->edges->len),
                "a block's last edge is not its one default");
        v->is_set =
            arena_copy(graph->arena, entries[index], graph->variable_count + 1);
        verify_use(v, edge->condition);
        verify_actions(v, edge->moves);
        if (!require(v, edge->target < graph->blocks->len,
                     "an edge leads nowhere") ||
            edge->target <= index) {
            continue; /* the way round a loop can only set more */
        }
        for (unsigned k = 0; entries[edge->target] && k < graph->variable_count;
             k++) {
            v->is_set[k] &= entries[edge->target][k];
        }
        entries[edge->target] = v->is_set;
    }
}

const char *graph_verify(const Graph *graph)
{
    bool **entries = ARENA_NEW(graph->arena, bool *, graph->blocks->len);
    Verifier v = { graph, .seen = arena_table(graph->arena) };
    GHashTableIter nodes;
    gpointer node;

    g_hash_table_iter_init(&nodes, graph->nodes);
    while (!v.problem && g_hash_table_iter_next(&nodes, &node, NULL)) {
        verify_node(&v, node);
    }
    entries[0] = ARENA_NEW(graph->arena, bool, graph->variable_count + 1);
    for (unsigned i = 0; i < graph->blocks->len && !v.problem; i++) {
        if (require(&v, entries[i], "no earlier block leads to a block")) {
            verify_block(&v, i, entries);
        }
    }
    return v.problem;
}
