/* The lane graph as text, for `tinsel explain`. */
#include "compiler/graph/graph.h"

/* Longer lists of bytes and lanes are cut short. */
#define SHOWN 8

typedef struct Printer {
    const Graph *graph;
    GString *text;
    GHashTable *shown;
} Printer;

static void print_node(Printer *p, const Node *node);

static void print_sources(Printer *p, Bytes bytes)
{
    for (unsigned i = 0; i < bytes.count; i++) {
        print_node(p, bytes.at[i].node);
    }
}

static void print_bytes(const Printer *p, Bytes bytes)
{
    for (unsigned i = 0; i < MIN(bytes.count, SHOWN); i++) {
        const Byte byte = bytes.at[i];

        g_string_append(p->text, i ? " " : " {");
        if (byte.node) {
            g_string_append_printf(p->text, "n%u[%u].%u", byte.node->id,
                                   byte.lane, byte.byte);
        } else {
            g_string_append_c(p->text, '0');
        }
    }
    if (bytes.count) {
        g_string_append(p->text, bytes.count > SHOWN ? " ...}" : "}");
    }
}

static void print_operands(const Printer *p, const Area *area,
                           const Node *const *nodes, unsigned count)
{
    static const char *const areas[] = {
        [AREA_SCRATCH] = "scratch",
        [AREA_REGISTER] = "operand",
        [AREA_FILE] = "file",
    };

    if (area) {
        g_string_append_printf(p->text, " %s%u", areas[area->kind],
                               area->index);
    }
    for (unsigned i = 0; i < count; i++) {
        if (nodes[i]) {
            g_string_append_printf(p->text, " n%u", nodes[i]->id);
        }
    }
}

static void print_node(Printer *p, const Node *node)
{
    static const char *const kinds[] = {
        [NODE_CONSTANT] = "constant", [NODE_FIELD] = "field",
        [NODE_SCALAR] = "scalar",     [NODE_PC] = "pc",
        [NODE_VARIABLE] = "variable", [NODE_AREA] = "area",
        [NODE_VIEW] = "view",         [NODE_WRAP] = "wrap",
        [NODE_SELECT] = "select",     [NODE_LOOKUP] = "lookup",
        [NODE_WINDOW] = "window",
    };

    if (!node || !g_hash_table_add(p->shown, (gpointer)node)) {
        return;
    }
    const Node *const operands[] = { node->a, node->b, node->c };
    const Bytes bytes = { node->bytes,
                          node->bytes ? node->lanes * node->bits / 8 : 0 };

    for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++) {
        print_node(p, operands[i]);
    }
    print_sources(p, bytes);
    g_string_append_printf(p->text, "    n%u = %s", node->id,
                           node->kind == NODE_OP ? op_name(node->op)
                                                 : kinds[node->kind]);
    if (node->bits) {
        g_string_append_printf(p->text, " %c%u", node->is_signed ? 's' : 'u',
                               node->bits);
    } else if (node->kind == NODE_FIELD || node->kind == NODE_SCALAR ||
               node->kind == NODE_VARIABLE) {
        g_string_append_printf(p->text, " %u", node->index);
    }
    print_operands(p, node->area, operands, G_N_ELEMENTS(operands));
    print_bytes(p, bytes);
    g_string_append_printf(p->text, "    ; %u x %s to %s\n", node->lanes,
                           int_text(p->graph->arena, node->range.lo),
                           int_text(p->graph->arena, node->range.hi));
}

static void print_actions(Printer *p, const GArray *actions)
{
    FOR_ARRAY (const Action, action, actions) {
        const ActionParts parts = action_parts(action);

        print_node(p, parts.nodes[0]);
        print_node(p, parts.nodes[1]);
        for (unsigned k = 0; k < G_N_ELEMENTS(parts.data); k++) {
            print_sources(p, parts.data[k]);
        }
        g_string_append_printf(p->text, "    %s %u", parts.name, parts.number);
        print_operands(p, parts.target, parts.nodes, G_N_ELEMENTS(parts.nodes));
        for (unsigned k = 0; k < G_N_ELEMENTS(parts.data); k++) {
            print_bytes(p, parts.data[k]);
        }
        g_string_append_c(p->text, '\n');
    }
}

void graph_print(const Graph *graph, GString *text)
{
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    Printer p = { graph, text, shown };

    for (unsigned i = 0; i < graph->blocks->len; i++) {
        const Block *block = &g_array_index(graph->blocks, Block, i);

        g_string_append_printf(text, "block%u:\n", i);
        print_actions(&p, block->actions);
        FOR_ARRAY (const Edge, edge, block->edges) {
            print_node(&p, edge->condition);
            g_string_append_printf(text, "  to block%u%s", edge->target,
                                   edge->condition ? " if" : "");
            print_operands(&p, NULL, &edge->condition, 1);
            g_string_append_c(text, '\n');
            print_actions(&p, edge->moves);
        }
    }
}
