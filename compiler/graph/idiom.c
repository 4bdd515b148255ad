#include "compiler/graph/idiom.h"

#include <string.h>

/* Nodes are compared value by value, if their input has at most this many. */
#define MAX_TRIALS 512
/* A search for a node goes no deeper than this. */
#define MAX_DEPTH 10

/* A factor of up to this many bits is taken bit by bit. */
#define MAX_BITWISE_FACTOR 16

/* `node` with `new` in place of `old`, where that is at most `depth` down. */
static const Node *replace(Graph *graph, const Node *node, const Node *old,
                           const Node *new, unsigned depth)
{
    const Node *operands[3] = { node->a, node->b, node->c };

    if (node == old) {
        return new;
    }
    if (!depth || (node->kind != NODE_OP && node->kind != NODE_WRAP &&
                   node->kind != NODE_SELECT)) {
        return node;
    }
    for (unsigned i = 0; i < 3 && operands[i]; i++) {
        operands[i] = replace(graph, operands[i], old, new, depth - 1);
    }
    if (operands[0] == node->a && operands[1] == node->b &&
        operands[2] == node->c) {
        return node;
    }
    if (node->kind == NODE_WRAP) {
        return node_wrap(graph, operands[0], node->bits, node->is_signed);
    }
    return node->kind == NODE_OP
               ? node_op(graph, node->op, operands[0], operands[1])
               : node_select(graph, operands[0], operands[1], operands[2]);
}

/* Whether two nodes are equal for every value that `leaf` can have. */
static bool agree(Graph *graph, const Node *a, const Node *b, const Node *leaf)
{
    int64_t least;
    int64_t most;

    if (!int_to_int64(leaf->range.lo, &least) ||
        !int_to_int64(leaf->range.hi, &most) ||
        (uint64_t)most - (uint64_t)least >= MAX_TRIALS) {
        return false;
    }
    for (int64_t i = 0; i <= most - least; i++) {
        const Node *trial = node_int(graph, least + i);
        const Node *value = replace(graph, a, leaf, trial, MAX_DEPTH);

        if (!node_is_uniform(value) ||
            replace(graph, b, leaf, trial, MAX_DEPTH) != value) {
            return false;
        }
    }
    return true;
}

/* Whether `addend` is 2^count / 2, however LLVM has rewritten the two. */
static bool is_half(Graph *graph, const Node *addend, const Node *count)
{
    const Node *half = node_op_number(
        graph, OP_SHR, node_op(graph, OP_SHL, node_int(graph, 1), count), 1);
    const Node *leaf = count;

    for (unsigned i = 0; i <= MAX_DEPTH && leaf && leaf->kind != NODE_LOOKUP;
         i++) {
        if (agree(graph, addend, half, leaf)) {
            return true;
        }
        leaf = leaf->a && leaf->a->kind == NODE_CONSTANT ? leaf->b : leaf->a;
    }
    return false;
}

const Node *rounded_operand(Graph *graph, const Node *sum, const Node *count)
{
    return !node_is_op(sum, OP_ADD)        ? NULL
           : is_half(graph, sum->b, count) ? sum->a
           : is_half(graph, sum->a, count) ? sum->b
                                           : NULL;
}

/* A limit stays outside, where a shift can merge it with its own. */
static const Node *less_one(Graph *graph, const Node *count)
{
    return node_is_op(count, OP_MIN)
               ? node_op(graph, OP_MIN, less_one(graph, count->a),
                         less_one(graph, count->b))
               : node_op_number(graph, OP_ADD, count, -1);
}

const Node *round_without_carry(Graph *graph, const Node *sum,
                                const Node *count)
{
    const Node *x = rounded_operand(graph, sum, count);

    if (!x) {
        return NULL;
    }
    const Node *almost =
        node_op(graph, OP_SHR, x,
                less_one(graph, node_op_number(graph, OP_MAX, count, 1)));

    if (mpz_sgn(count->range.lo) > 0) {
        return node_op(graph, OP_SUB, almost,
                       node_op_number(graph, OP_SHR, almost, 1));
    }
    return node_op(graph, OP_ADD, node_op(graph, OP_SHR, x, count),
                   node_op(graph, OP_AND, almost,
                           node_op_number(graph, OP_MIN, count, 1)));
}

/*
 * The n of `n < 0 ? a : b`, where a or b is a left shift and n can be any value
 * of a signed type; or NULL.
 */
static const Node *signed_count(Graph *graph, const Node *select)
{
    if (select->kind != NODE_SELECT || !node_is_op(select->a, OP_LT) ||
        !node_equals(select->a->b, 0) ||
        !(node_is_op(select->b, OP_SHL) || node_is_op(select->c, OP_SHL))) {
        return NULL;
    }
    const Node *n = select->a->a;
    const Range type =
        range_of_type(graph->arena, MAX(range_bits(n->range), 2), true);

    return mpz_cmp(n->range.lo, type.lo) || mpz_cmp(n->range.hi, type.hi) ? NULL
                                                                          : n;
}

/* |n| from the bits below its sign, given what that sign is. */
static const Node *magnitude(Graph *graph, const Node *n, bool is_negative)
{
    const unsigned bits = range_bits(n->range) - 1;
    const Node *low = node_wrap(graph, n, bits, false);

    return is_negative ? node_op(graph, OP_SUB,
                                 node_op_number(graph, OP_SHL,
                                                node_int(graph, 1), bits),
                                 low)
                       : low;
}

const Node *with_known_signs(Graph *graph, const Node *select)
{
    const Node *n = signed_count(graph, select);

    if (!n) {
        return select;
    }
    const Node *negated = node_op(graph, OP_SUB, node_int(graph, 0), n);
    const Node *limited = node_op_number(graph, OP_MAX, n, 0);
    const Node *if_negative = replace(graph, select->b, negated,
                                      magnitude(graph, n, true), MAX_DEPTH);
    const Node *otherwise = replace(graph, select->c, limited,
                                    magnitude(graph, n, false), MAX_DEPTH);

    return node_select(graph, select->a, if_negative, otherwise);
}

const Node *as_one_shift(Graph *graph, const Node *select)
{
    const Node *n = signed_count(graph, select);

    if (!n) {
        return NULL;
    }
    const bool negative_is_left = node_is_op(select->b, OP_SHL);
    const Node *left = negative_is_left ? select->b : select->c;
    const Node *right = negative_is_left ? select->c : select->b;

    if (!node_is_op(right, OP_SHR) || left->a != right->a ||
        unlimited_count(left->b, 0) != magnitude(graph, n, negative_is_left) ||
        unlimited_count(right->b, 0) !=
            magnitude(graph, n, !negative_is_left)) {
        return NULL;
    }
    const Node *most = node_constant(graph, left->b->range.hi);
    const Range counts = { int_of(graph->arena, 0),
                           node_op(graph, OP_ADD, most, right->b)->range.hi };
    const Op op = negative_is_left ? OP_ADD : OP_SUB;
    const Node *count = node_op(graph, op, most, n);

    /* If the count fits as many bits as n, n needs no sign extension. */
    if (n->kind == NODE_WRAP && range_fits(count->range, n->bits, false)) {
        count =
            node_wrap(graph, node_op(graph, op, most, n->a), n->bits, false);
    }
    return node_op(graph, OP_SHR, node_op(graph, OP_SHL, left->a, most),
                   node_clamp(graph, count, counts));
}

const Node *unlimited_count(const Node *count, unsigned bits)
{
    return node_is_op(count, OP_MIN) && node_is_uniform(count->b) &&
                   mpz_cmp_ui(count->b->range.lo, bits) >= 0 &&
                   range_fits(count->a->range, 8, false)
               ? count->a
               : count;
}

bool exceeds_by_one(const Node *node, const Node *bound)
{
    mpz_t excess;

    mpz_init(excess);
    mpz_sub(excess, node->range.hi, bound->range.lo);

    const bool is_one = !mpz_cmp_ui(excess, 1);

    mpz_clear(excess);
    return is_one && node_is_uniform(bound);
}

const Node *min_by_equality(Graph *graph, const Node *min)
{
    if (!node_is_op(min, OP_MIN) || !exceeds_by_one(min->a, min->b)) {
        return NULL;
    }
    return node_op(
        graph, OP_ADD, min->a,
        node_op(graph, OP_EQ, min->a, node_constant(graph, min->a->range.hi)));
}

/* The bits of a node at `first`, `first + step` and so on. */
static const Node *comb(Graph *graph, const Node *node, unsigned first,
                        unsigned step)
{
    mpz_t teeth;

    mpz_init(teeth);
    for (unsigned bit = first; bit < range_bits(node->range); bit += step) {
        mpz_setbit(teeth, bit);
    }
    return node_op(graph, OP_AND, node,
                   node_constant(graph, int_keep(graph->arena, teeth)));
}

/* With teeth this far apart, an ordinary product carries only into the gaps. */
static const Node *carryless_by_combs(Graph *graph, const Node *a,
                                      const Node *b)
{
    const Node *product = node_int(graph, 0);
    unsigned step = 1;

    while ((range_bits(b->range) + step - 1) / step >> step) {
        step++;
    }
    for (unsigned k = 0; k < step; k++) {
        const Node *sum = node_int(graph, 0);

        for (unsigned j = 0; j < step; j++) {
            const Node *left = comb(graph, a, j, step);

            sum = node_op(graph, OP_XOR, sum,
                          node_op(graph, OP_MUL, left,
                                  comb(graph, b, (k + step - j) % step, step)));
        }
        product = node_op(graph, OP_OR, product, comb(graph, sum, k, step));
    }
    return product;
}

const Node *expand_carryless(Graph *graph, const Node *product)
{
    const bool swaps =
        range_bits(product->a->range) < range_bits(product->b->range);
    const Node *a = swaps ? product->b : product->a;
    const Node *b = swaps ? product->a : product->b;
    const Node *sum = node_int(graph, 0);

    if (range_bits(b->range) > MAX_BITWISE_FACTOR) {
        return carryless_by_combs(graph, a, b);
    }
    for (unsigned k = 0; k < range_bits(b->range); k++) {
        const Node *bit = node_op_number(graph, OP_AND, b, 1 << k);
        /* Hosts multiply 16-bit lanes as quickly as they shift them. */
        const Node *term =
            range_bits(product->range) <= 16
                ? node_op(graph, OP_MUL, a, bit)
                : node_select(graph, node_op_number(graph, OP_EQ, bit, 0),
                              node_int(graph, 0),
                              node_op_number(graph, OP_SHL, a, k));

        sum = node_op(graph, OP_XOR, sum, term);
    }
    return sum;
}

Byte *rejoin_lanes(Graph *graph, Bytes bytes)
{
    Byte *joined =
        arena_copy(graph->arena, bytes.at, bytes.count * sizeof(Byte));

    for (unsigned i = bytes.count; i-- > 1;) {
        const Byte above = joined[i];

        if (!above.node || !above.byte) {
            continue;
        }
        const Byte below = node_byte(above.node, above.lane, above.byte - 1);
        const Byte first = node_byte(above.node, above.lane, 0);

        if (above.node->kind == NODE_VIEW && above.node->bits == 8 &&
            above.node->is_signed && first.node && node_is_mask(first.node)) {
            /* A mask is its own extension. */
            joined[i] = first;
        } else if (below.node &&
                   !memcmp(&below, &joined[i - 1], sizeof(Byte))) {
            joined[i - 1] = (Byte){ above.node, above.lane, above.byte - 1 };
        }
    }
    return joined;
}

bool is_run_of_area(Bytes bytes)
{
    const Byte first = bytes.at[0];
    bool holds = first.node && first.node->kind == NODE_AREA;

    for (unsigned i = 1; i < bytes.count && holds; i++) {
        holds = bytes.at[i].node == first.node &&
                bytes.at[i].lane == first.lane + i;
    }
    return holds;
}

Bytes table_bytes(Graph *graph, const Node *node)
{
    return (Bytes){ node_bytes(graph, node->a, node->index, 1), node->index };
}

const Node *unclamped(const Node *node)
{
    while ((node_is_op(node, OP_MIN) || node_is_op(node, OP_MAX)) &&
           node_is_uniform(node->b)) {
        node = node->a;
    }
    return node;
}

static Int plus(Graph *graph, Int a, int64_t b)
{
    return op_evaluate(graph->arena, OP_ADD, a, int_of(graph->arena, b));
}

/* LLVM tests a range with one unsigned comparison of `x + offset`. */
static bool as_wrapped_test(Graph *graph, const Node *wrap, Int limit,
                            RangeTest *test)
{
    if (wrap->kind != NODE_WRAP || wrap->is_signed ||
        !range_fits(wrap->a->range, wrap->bits, true)) {
        return false;
    }
    Int as_signed = int_wrap(graph->arena, limit, wrap->bits, true);

    test->node = wrap->a;
    test->bounds = (Range){ int_of(graph->arena, 0), plus(graph, limit, -1) };
    if (mpz_sgn(as_signed) < 0) {
        test->bounds = (Range){ as_signed, int_of(graph->arena, -1) };
        test->is_negated = !test->is_negated;
    }
    if (node_is_op(test->node, OP_ADD) && node_is_uniform(test->node->b)) {
        Int offset = test->node->b->range.lo;

        test->bounds =
            (Range){ op_evaluate(graph->arena, OP_SUB, test->bounds.lo, offset),
                     op_evaluate(graph->arena, OP_SUB, test->bounds.hi,
                                 offset) };
        test->node = test->node->a;
    }
    return true;
}

bool as_range_test(Graph *graph, const Node *compare, RangeTest *test)
{
    const Node *a = compare->a;
    const Node *b = compare->b;

    if (compare->op == OP_EQ) {
        *test = (RangeTest){ a, b->range, false, false };
        return a != b && unclamped(b) == a;
    }
    if (!node_is_uniform(a) && !node_is_uniform(b)) {
        return false;
    }
    /* Either way round, it asks whether `node` is below `limit`. */
    const Node *node = node_is_uniform(b) ? a : b;
    Int limit = node_is_uniform(b) ? b->range.lo : plus(graph, a->range.lo, 1);

    *test = (RangeTest){ .is_negated = node_is_uniform(a) };
    if (as_wrapped_test(graph, node, limit, test)) {
        return true;
    }
    *test = (RangeTest){ node, node->range, node_is_uniform(a), true };
    if (mpz_sgn(limit) > 0) {
        test->bounds.hi = plus(graph, limit, -1);
    } else {
        test->bounds.lo = limit;
        test->is_negated = !test->is_negated;
    }
    return true;
}
