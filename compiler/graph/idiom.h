/* Shapes in the lane graph that back ends have better ways to compute. */
#ifndef TINSEL_COMPILER_GRAPH_IDIOM_H
#define TINSEL_COMPILER_GRAPH_IDIOM_H

#include "compiler/graph/graph.h"

/* `sum >> count` if it is (x + 2^n / 2) >> n, from x's last bit out; or NULL.
 */
const Node *round_without_carry(Graph *graph, const Node *sum,
                                const Node *count);

/* What is left of a node without its constant bounds. */
const Node *unclamped(const Node *node);

/* `node` is, or with `is_negated` is not, within `bounds`. */
typedef struct RangeTest {
    const Node *node;
    Range bounds;
    bool is_negated;
    bool is_plain; /* it was one comparison with a bound */
} RangeTest;

bool as_range_test(Graph *graph, const Node *compare, RangeTest *test);

#endif
