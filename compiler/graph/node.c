/* The graph's table of nodes, and its leaves. */
#include "compiler/graph/graph.h"

#include <string.h>

#define MAX_LOW_ZEROS 64

static unsigned byte_count(const Node *node)
{
    return node->bytes ? node->lanes * node->bits / 8 : 0;
}

static guint hash_node(gconstpointer key)
{
    const Node *node = key;
    guint hash =
        node->kind + 31 * (node->op + 31 * (node->index + 31 * node->bits));
    const Node *const operands[] = { node->a, node->b, node->c };

    for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++) {
        hash = hash * 1000003 + (operands[i] ? operands[i]->id : 0);
    }
    for (unsigned i = 0; node->values && i < node->lanes; i++) {
        hash = hash * 33 + (guint)mpz_getlimbn(node->values[i], 0) +
               (guint)mpz_size(node->values[i]);
    }
    FOR_EACH (const Byte, byte, node->bytes, byte_count(node)) {
        hash = hash * 33 + (byte->node ? byte->node->id * 257 : 0) + byte->lane;
    }
    return hash;
}

static gboolean equal_nodes(gconstpointer left, gconstpointer right)
{
    const Node *a = left;
    const Node *b = right;

    if (a->kind != b->kind || a->op != b->op || a->lanes != b->lanes ||
        a->bits != b->bits || a->index != b->index ||
        a->is_signed != b->is_signed || a->a != b->a || a->b != b->b ||
        a->c != b->c || a->area != b->area) {
        return false;
    }
    for (unsigned i = 0; a->values && i < a->lanes; i++) {
        if (mpz_cmp(a->values[i], b->values[i])) {
            return false;
        }
    }
    return !a->bytes ||
           !memcmp(a->bytes, b->bytes, byte_count(a) * sizeof(Byte));
}

Graph *graph_new(Arena *arena)
{
    GHashTable *nodes = g_hash_table_new(hash_node, equal_nodes);

    return ARENA_MAKE(arena, Graph, arena,
                      ARENA_OWN(arena, nodes, g_hash_table_unref),
                      .blocks = ARENA_ARRAY(arena, Block));
}

Area *graph_scratch(Graph *graph, unsigned bytes)
{
    return ARENA_MAKE(graph->arena, Area, AREA_SCRATCH, graph->scratch_count++,
                      .bytes = bytes);
}

static unsigned low_zeros(const Node *node)
{
    unsigned zeros = MAX_LOW_ZEROS;
    int64_t count;

    switch (node->kind) {
    case NODE_CONSTANT:
        for (unsigned i = 0; i < node->lanes; i++) {
            zeros = (unsigned)MIN(zeros, mpz_scan1(node->values[i], 0));
        }
        return zeros;
    case NODE_WRAP:
        return node->a->low_zeros;
    case NODE_SELECT:
        return MIN(node->b->low_zeros, node->c->low_zeros);
    case NODE_OP:
        break;
    default:
        return 0;
    }
    switch (node->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_OR:
    case OP_XOR:
        return MIN(node->a->low_zeros, node->b->low_zeros);
    case OP_AND:
        return MAX(node->a->low_zeros, node->b->low_zeros);
    case OP_MUL:
        return MIN(zeros, node->a->low_zeros + node->b->low_zeros);
    case OP_SHL:
        int_to_int64(node->b->range.lo, &count);
        return (unsigned)MIN(zeros, node->a->low_zeros + count);
    default:
        return 0;
    }
}

static void inherit(Node *node, const Node *from, bool is_shuffled)
{
    if (from) {
        const bool is_computed = from->lanes > 1 && from->kind != NODE_AREA &&
                                 from->kind != NODE_CONSTANT;

        node->is_known &= from->is_known;
        node->reads_area |= from->reads_area && node->kind != NODE_LOOKUP;
        node->depth = MAX(node->depth, from->depth + 1);
        node->shuffles =
            MAX(node->shuffles, from->shuffles + (is_shuffled && is_computed));
        if ((from->lanes > 1 || (node->lanes == 1 && from->reads_area)) &&
            !is_shuffled) {
            node->widest = MAX(node->widest, from->widest);
        }
    }
}

const Node *node_intern(Graph *graph, Node shape)
{
    Node *node = g_hash_table_lookup(graph->nodes, &shape);

    if (node) {
        return node;
    }
    if (shape.kind != NODE_CONSTANT && range_is_constant(shape.range)) {
        return node_constant(graph, shape.range.lo);
    }
    node = arena_copy(graph->arena, &shape, sizeof(shape));
    node->id = g_hash_table_size(graph->nodes) + 1;
    node->widest = range_bits(node->range);
    node->low_zeros = low_zeros(node);
    node->reads_area = node->kind == NODE_AREA;
    node->is_known = node->kind == NODE_CONSTANT || node->kind == NODE_FIELD ||
                     node->kind == NODE_OP || node->kind == NODE_WRAP ||
                     node->kind == NODE_SELECT || node->kind == NODE_VIEW;
    inherit(node, node->a,
            node->kind == NODE_LOOKUP || node->kind == NODE_WINDOW);
    inherit(node, node->b, false);
    inherit(node, node->c, false);
    for (unsigned i = 0; i < byte_count(node); i++) {
        inherit(node, node->bytes[i].node, true);
    }
    g_hash_table_add(graph->nodes, node);
    return node;
}

const Node *node_constants(Graph *graph, const Int *values, unsigned lanes)
{
    Range range = { values[0], values[0] };

    for (unsigned i = 1; i < lanes; i++) {
        range = range_union(range, (Range){ values[i], values[i] });
    }
    return node_intern(graph,
                       (Node){ NODE_CONSTANT,
                               .lanes = range_is_constant(range) ? 1 : lanes,
                               .values = values, .range = range });
}

const Node *node_constant(Graph *graph, Int value)
{
    return node_constants(graph, ARENA_MAKE(graph->arena, Int, value), 1);
}

const Node *node_int(Graph *graph, int64_t value)
{
    return node_constant(graph, int_of(graph->arena, value));
}

const Node *node_input(Graph *graph, NodeKind kind, unsigned index, Range range)
{
    return node_intern(
        graph, (Node){ kind, .lanes = 1, .index = index, .range = range });
}

const Node *node_area(Graph *graph, const Area *area, unsigned version)
{
    return node_intern(
        graph,
        (Node){ NODE_AREA, .lanes = area->bytes, .index = version, .area = area,
                .range = range_of_type(graph->arena, area->is_mask ? 1 : 8,
                                       area->is_mask) });
}

Int node_lane(const Node *constant, unsigned lane)
{
    return constant->values[constant->lanes > 1 ? lane : 0];
}

bool node_is_uniform(const Node *node)
{
    return node->kind == NODE_CONSTANT && node->lanes == 1;
}

bool node_is_number(const Node *node, int64_t *value)
{
    return node_is_uniform(node) && int_to_int64(node->values[0], value);
}

bool node_equals(const Node *node, int64_t value)
{
    int64_t actual;

    return node_is_number(node, &actual) && actual == value;
}

bool node_is_op(const Node *node, Op op)
{
    return node->kind == NODE_OP && node->op == op;
}

bool node_is_mask(const Node *node)
{
    return mpz_cmp_si(node->range.lo, -1) >= 0 && mpz_sgn(node->range.hi) <= 0;
}
