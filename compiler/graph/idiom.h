/* Shapes in the lane graph that back ends have better ways to compute. */
#pragma once

#include "compiler/graph/graph.h"

/* x, if `sum >> count` is (x + 2^n / 2) >> n; or NULL. */
const Node *rounded_operand(Graph *graph, const Node *sum, const Node *count);
/* That shift, from the last bit of x that goes out; or NULL. */
const Node *round_without_carry(Graph *graph, const Node *sum,
                                const Node *count);

/*
 * `n < 0 ? x >> -n : x << n`, as with_known_signs() gives it, is also
 * (x << k) >> (k - n), where k is the largest n. Gives that, or NULL.
 */
const Node *as_one_shift(Graph *graph, const Node *select);
/*
 * In `n < 0 ? x >> -n : x << n`, each count is limited so that it is valid for
 * either sign. This takes both from the low bits of n, which is cheaper. Any
 * other node is returned as it is.
 */
const Node *with_known_signs(Graph *graph, const Node *select);
/* A shift's count without a limit that lanes of `bits` make needless. */
const Node *unlimited_count(const Node *count, unsigned bits);

/* Whether a node's largest value, alone, is above a constant. */
bool exceeds_by_one(const Node *node, const Node *bound);
/* The minimum of such a pair with no ordered comparison; or NULL. */
const Node *min_by_equality(Graph *graph, const Node *min);

/* A carry-less product from simpler operations. */
const Node *expand_carryless(Graph *graph, const Node *product);

/*
 * node_byte() traces the low bytes of an extended or masked lane to their
 * source. This names them by that lane again, where the lane is wanted whole.
 */
Byte *rejoin_lanes(Graph *graph, Bytes bytes);

/* Whether they lie side by side, in order, in one area. */
bool is_run_of_area(Bytes bytes);
/* The table of a lookup or a window. */
Bytes table_bytes(Graph *graph, const Node *node);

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
