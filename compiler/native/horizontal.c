/*
 * Reductions and dot products. The graph holds each as a chain of one
 * operation, and x86 does it across lanes. A link is an operand of the chain.
 */
#include "compiler/native/builder.h"

#include <string.h>

#define MAX_LINKS 64
/* Fewer lanes than this are as quick one by one. */
#define LEAST_REDUCED 4

typedef struct Chain {
    const Node *links[MAX_LINKS];
    unsigned count;
} Chain;

static void collect_links(Chain *chain, const Node *node, const Node *root,
                          unsigned *room)
{
    if (node_is_op(node, root->op) && node->lanes == root->lanes && *room) {
        --*room;
        collect_links(chain, node->a, root, room);
        collect_links(chain, node->b, root, room);
    } else {
        chain->links[chain->count++] = node;
    }
}

static gint by_position(gconstpointer left, gconstpointer right,
                        gpointer data G_GNUC_UNUSED)
{
    const Byte *a = (*(const Node *const *)left)->bytes;
    const Byte *b = (*(const Node *const *)right)->bytes;

    return a->lane != b->lane ? (int)a->lane - (int)b->lane
                              : (int)a->byte - (int)b->byte;
}

static bool are_alike(const Node *a, const Node *b)
{
    return a->kind == NODE_VIEW && b->kind == NODE_VIEW && a->bits == b->bits &&
           a->is_signed == b->is_signed && a->lanes == b->lanes;
}

/* Lane 0 of each view, then lane 1 of each, and so on. */
static const Node *interleave(Graph *graph, const Node *const *views,
                              unsigned count)
{
    const unsigned width = views[0]->bits / 8;
    const unsigned lanes = views[0]->lanes * count;
    Byte *bytes = ARENA_NEW(graph->arena, Byte, lanes * width);

    for (size_t i = 0; i < lanes; i++) {
        memcpy(&bytes[i * width], &views[i % count]->bytes[i / count * width],
               width * sizeof(Byte));
    }
    return node_view(graph, bytes, lanes, width, views[0]->is_signed);
}

static LLVMValueRef build_reduction(Builder *b, const Node *node, Chain *chain,
                                    unsigned bits)
{
    const bool has_sign = chain->links[0]->is_signed;
    const char *name =
        node->op == OP_ADD ? "llvm.vector.reduce.add"
        : node->op == OP_MIN
            ? (has_sign ? "llvm.vector.reduce.smin" : "llvm.vector.reduce.umin")
            : (has_sign ? "llvm.vector.reduce.smax"
                        : "llvm.vector.reduce.umax");
    const Node *lanes;

    for (unsigned i = 0; i < chain->count; i++) {
        if (!are_alike(chain->links[0], chain->links[i])) {
            return NULL;
        }
    }
    g_qsort_with_data(chain->links, (gint)chain->count, sizeof(Node *),
                      by_position, NULL);
    lanes = interleave(b->graph, chain->links, chain->count);
    return ir_resize(
        b,
        ir_intrinsic(b, name,
                     build_lanes(b, lanes, chain->count,
                                 node->op == OP_ADD
                                     ? bits
                                     : natural_bits(chain->links[0]->range)),
                     NULL),
        bits, has_sign);
}

static bool is_short_product(const Node *node)
{
    return node_is_op(node, OP_MUL) &&
           (node->a->kind == NODE_VIEW || node->a->lanes == 1) &&
           (node->b->kind == NODE_VIEW || node->b->lanes == 1) &&
           range_fits(node->a->range, 16, true) &&
           range_fits(node->b->range, 16, true);
}

/* A factor from each of two products, side by side in 16-bit lanes; or NULL. */
static const Node *pair_factors(Builder *b, const Node *first,
                                const Node *second, unsigned lanes)
{
    const Node *views[] = { first, second };

    const Byte scalars[] = { node_byte(first, 0, 0), node_byte(first, 0, 1),
                             node_byte(second, 0, 0), node_byte(second, 0, 1) };

    if (!are_alike(first, second) && (first->lanes > 1 || second->lanes > 1)) {
        return NULL;
    }
    const Node *pair = are_alike(first, second)
                           ? interleave(b->graph, views, 2)
                           : node_view(b->graph, scalars, 2, 2, true);
    int *picks = ARENA_NEW(b->graph->arena, int, 2 * lanes);

    for (unsigned i = 0; i < 2 * lanes; i++) {
        picks[i] = (int)(i % pair->lanes);
    }
    return node_shuffle(b->graph, pair, pair, pair->lanes, picks, 2 * lanes);
}

/* How far the second view is from the first in the same source, or 0. */
static int distance(const Node *first, const Node *second)
{
    const Byte *a = first->bytes;
    const Byte *b = second->bytes;

    return a && b && a->node == b->node
               ? (int)(b->lane + b->byte) - (int)(a->lane + a->byte)
               : 0;
}

static const Node *source_of(const Node *factor)
{
    return factor->lanes > 1 ? factor->bytes->node : NULL;
}

/* Two products whose factors lie 16 bits apart are one pmaddwd. */
static LLVMValueRef pair_products(Builder *b, const Node *first,
                                  const Node *second)
{
    const bool is_crossed = source_of(first->a) != source_of(second->a);
    const Node *second_a = is_crossed ? second->b : second->a;
    const Node *second_b = is_crossed ? second->a : second->b;

    if (distance(first->a, second_a) != 2 &&
        distance(first->b, second_b) != 2) {
        return NULL;
    }
    const Node *left = pair_factors(b, first->a, second_a, first->lanes);
    const Node *right = pair_factors(b, first->b, second_b, first->lanes);
    LLVMValueRef value =
        left && right ? build_lanes(b, left, 2 * first->lanes, 16) : NULL;

    return value ? ir_by_registers(b, "llvm.x86.sse2.pmadd.wd",
                                   "llvm.x86.avx2.pmadd.wd", value,
                                   build_lanes(b, right, 2 * first->lanes, 16))
                 : NULL;
}

static LLVMValueRef build_dot_product(Builder *b, const Node *node,
                                      Chain *chain)
{
    LLVMValueRef sum = NULL;

    for (unsigned i = 0; i < chain->count * chain->count; i++) {
        const Node **first = &chain->links[i / chain->count];
        const Node **second = &chain->links[i % chain->count];
        LLVMValueRef pair =
            *first && *second && (*first)->lanes > 1 && (*second)->lanes > 1 &&
                    is_short_product(*first) && is_short_product(*second)
                ? pair_products(b, *first, *second)
                : NULL;

        if (pair) {
            sum = sum ? LLVMBuildAdd(b->at, sum, pair, "") : pair;
            *first = *second = NULL;
        }
    }
    for (unsigned i = 0; sum && i < chain->count; i++) {
        if (chain->links[i]) {
            sum = LLVMBuildAdd(b->at, sum,
                               build_lanes(b, chain->links[i], node->lanes, 32),
                               "");
        }
    }
    return sum;
}

LLVMValueRef build_horizontal(Builder *b, const Node *node, unsigned bits)
{
    Chain chain = { .count = 0 };
    unsigned room = MAX_LINKS - 1;

    if (node->op != OP_ADD && node->op != OP_MIN && node->op != OP_MAX) {
        return NULL;
    }
    collect_links(&chain, node, node, &room);
    if (node->lanes == 1) {
        return chain.count >= LEAST_REDUCED
                   ? build_reduction(b, node, &chain, bits)
                   : NULL;
    }
    return node->op == OP_ADD && bits == 32 ? build_dot_product(b, node, &chain)
                                            : NULL;
}
