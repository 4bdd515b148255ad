/*
 * Operations stated by simpler ones, for a back end with no case of its own.
 * An expansion gets a node of its operation and gives one of equal value.
 */
#include "compiler/graph/idiom.h"

const Node *node_expand(Graph *graph, const Node *node)
{
    static const Node *(*const expansions[])(Graph *, const Node *) = {
#define OP(id, name, language, range, llvm, smt, c, expansion)                 \
    [OP_##id] = (expansion),
#include "lang/model/op-table.h"
    };

    if (!expansions[node->op]) {
        g_error("%s has no expansion", op_name(node->op));
    }
    return expansions[node->op](graph, node);
}
