/*
 * Setting sticky flags. Any lane may set one, so the order of lanes does not
 * matter. The cheapest layout is often one that the results already use.
 */
#include "compiler/select/selector.h"

#include <string.h>

static void collect_operands(GHashTable *nodes, const Node *node)
{
    if (node && (node->lanes > 1 || node->reads_area) &&
        g_hash_table_add(nodes, (gpointer)node)) {
        collect_operands(nodes, node->a);
        collect_operands(nodes, node->b);
        collect_operands(nodes, node->c);
    }
}

static void add_layout(GPtrArray *layouts, const Layout *layout)
{
    if (!g_ptr_array_find(layouts, layout, NULL)) {
        g_ptr_array_add(layouts, (gpointer)layout);
    }
}

/* A layout of a one-lane node may name lanes that the node does not have. */
static bool stays_within(const Layout *layout, const Node *node)
{
    for (unsigned i = 0; i < layout->count; i++) {
        if (layout->lanes[i] >= (int)node->lanes) {
            return false;
        }
    }
    return true;
}

/*
 * The layouts in which the results have computed some of the condition's nodes.
 */
static void add_paid_layouts(const Selection *selection, const Node *condition,
                             GPtrArray *layouts)
{
    g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);

    collect_operands(nodes, condition);
    FOR_LIST (const Limb, limb, selection->limb_order) {
        if (limb->value->paid && limb->value->kind != VALUE_CONSTANT &&
            limb->node->lanes == condition->lanes &&
            stays_within(limb->layout, condition) &&
            g_hash_table_contains(nodes, limb->node)) {
            add_layout(layouts, limb->layout);
        }
    }
}

/* In order from lane `first`, in every width; and that lane as a scalar. */
static void add_plain_layouts(Selection *selection, const Node *condition,
                              unsigned first, GPtrArray *layouts)
{
    for (unsigned bits = 8; bits <= 64 && condition->lanes > 1; bits *= 2) {
        const unsigned bytes = vector_extent(condition->lanes * bits / 8);
        int16_t lanes[VECTOR_MAX];

        for (unsigned i = 0; i < bytes * 8 / bits; i++) {
            lanes[i] =
                (int16_t)(first + i < condition->lanes ? (int)(first + i) : -1);
        }
        add_layout(layouts, lanes_of(selection, bytes, bits, lanes).layout);
    }
    add_layout(layouts, scalar_lanes(selection, first).layout);
}

static unsigned newly_covered(const Layout *layout, bool *is_covered,
                              bool covers)
{
    unsigned count = 0;

    for (unsigned i = 0; i < layout->count; i++) {
        if (layout->lanes[i] >= 0) {
            count += !is_covered[layout->lanes[i]];
            is_covered[layout->lanes[i]] |= covers;
        }
    }
    return count;
}

/* A flag takes any lane that is not zero as set, so a != b can be a ^ b. */
static Value *nonzero_where(Lanes l, Value *mask)
{
    const Value *inverse = complement_of(mask);

    if (value_is_op(mask, LANE_OR)) {
        Value *a = nonzero_where(l, mask->operands[0]);

        return op2(l, LANE_OR, a, nonzero_where(l, mask->operands[1]));
    }
    if (inverse && value_is_op(inverse, LANE_OR)) {
        const bool is_first = value_is_op(inverse->operands[0], LANE_EQ);

        return op2(l, LANE_ANDC,
                   nonzero_where(l, op_not(l, inverse->operands[!is_first])),
                   inverse->operands[is_first]);
    }
    return inverse && value_is_op(inverse, LANE_EQ) && inverse->bits == l.bits
               ? op2(l, LANE_XOR, inverse->operands[0], inverse->operands[1])
               : mask;
}

static Value *in_layout(Selection *selection, const Node *condition,
                        const Layout *layout)
{
    const Lanes l =
        lanes_of(selection, layout->bytes, layout->bits, layout->lanes);
    Value *mask = whole_limb(l, condition, 0);
    Value *any = op2(l, LANE_AND, nonzero_where(l, mask), lanes_in_use(l));

    return cheaper(l, any, op2(l, LANE_AND, mask, lanes_in_use(l)));
}

static const Layout *best_layout(Selection *selection, const Node *condition,
                                 const GPtrArray *layouts, bool *is_covered)
{
    const Layout *best = NULL;
    double least = 0;

    FOR_LIST (const Layout, layout, layouts) {
        const unsigned count = newly_covered(layout, is_covered, false);

        if (count) {
            const double cost =
                (value_cost(&selection->values,
                            in_layout(selection, condition, layout)) +
                 1.0) /
                count;

            best = !best || cost < least ? layout : best;
            least = best == layout ? cost : least;
        }
    }
    return best;
}

static void add_piece(Selection *selection, GArray *pieces, Piece piece)
{
    FOR_ARRAY (Piece, other, pieces) {
        if (!other->area && other->offset == piece.offset &&
            other->bytes == piece.bytes &&
            other->is_scalar == piece.is_scalar) {
            other->value = op2(word_lanes(&selection->values,
                                          other->is_scalar ? 0 : other->bytes),
                               LANE_OR, other->value, piece.value);
            return;
        }
    }
    g_array_append_val(pieces, piece);
}

void choose_flag(Selection *selection, unsigned operand, const Node *condition,
                 GArray *pieces)
{
    g_autoptr(GPtrArray) layouts = g_ptr_array_new();
    g_autofree bool *is_covered = g_new0(bool, condition->lanes);

    add_paid_layouts(selection, condition, layouts);
    for (unsigned first = 0; first < condition->lanes;) {
        if (is_covered[first]) {
            first++;
            continue;
        }
        const Layout *layout =
            best_layout(selection, condition, layouts, is_covered);

        if (!layout ||
            in_layout(selection, condition, layout)->kind == VALUE_IMPOSSIBLE) {
            add_plain_layouts(selection, condition, first, layouts);
            layout = best_layout(selection, condition, layouts, is_covered);
        }
        Value *value = in_layout(selection, condition, layout);

        newly_covered(layout, is_covered, true);
        value_pay(&selection->values, value);
        add_piece(selection, pieces,
                  (Piece){ NULL, operand, MAX(layout->bytes, 8), !layout->bytes,
                           value });
    }
}
