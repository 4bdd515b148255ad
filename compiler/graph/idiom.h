/* Shapes in the lane graph that back ends have better ways to compute. */
#pragma once

#include "compiler/graph/graph.h"

/* x, if `sum >> count` is (x + 2^n / 2) >> n; or NULL. */
const Node *rounded_operand(Graph *graph, const Node *sum, const Node *count);
/* That shift, from the last bit of x that goes out; or NULL. */
const Node *round_without_carry(Graph *graph, const Node *sum,
                                const Node *count);

/* Whether a node's largest value, alone, is above a constant. */
bool exceeds_by_one(const Node *node, const Node *bound);
/* The minimum of such a pair with no ordered comparison; or NULL. */
const Node *min_by_equality(Graph *graph, const Node *min);

/* A carry-less product from simpler operations. */
const Node *expand_carryless(Graph *graph, const Node *product);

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
