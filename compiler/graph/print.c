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
    static const char *const areas[] = { "scratch", "operand", "file" };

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
        "constant", "field", "scalar", "pc",     "variable", "area",
        "view",     NULL,    "wrap",   "select", "lookup",   "window",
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
    } else if (node->kind >= NODE_FIELD && node->kind <= NODE_VARIABLE) {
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
    static const char *const kinds[] = {
        "set",        "write",      "write-at",    "result",       "flag",
        "guest-read", "guest-load", "guest-store", "guest-masked", "float",
        "jump",       "check",      "raise",       "atomic",       "fence",
        "get",        "put",
    };

    for (unsigned i = 0; i < actions->len; i++) {
        const Action *action = &g_array_index(actions, Action, i);

        print_node(p, action->a);
        print_node(p, action->b);
        for (unsigned k = 0; k < ACTION_DATA; k++) {
            print_sources(p, action->data[k]);
        }
        g_string_append_printf(p->text, "    %s %u", kinds[action->kind],
                               action->index);
        print_operands(p, action->area,
                       (const Node *[]){ action->a, action->b }, 2);
        for (unsigned k = 0; k < ACTION_DATA; k++) {
            print_bytes(p, action->data[k]);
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
        for (unsigned k = 0; k < block->edges->len; k++) {
            const Edge *edge = &g_array_index(block->edges, Edge, k);

            print_node(&p, edge->condition);
            g_string_append_printf(text, "  to block%u%s", edge->target,
                                   edge->condition ? " if" : "");
            print_operands(&p, NULL, &edge->condition, 1);
            g_string_append_c(text, '\n');
            print_actions(&p, edge->moves);
        }
    }
}
