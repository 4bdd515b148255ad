/* `sum(i in a..b: x)` and the like: one expression if short, else a loop. */
#include "lang/check/checker.h"

enum {
    MOST_UNROLLED = 16
};

typedef struct Reduction {
    const char *name;
    Op op;
    bool is_logical; /* each term counts as 0 or 1 */
} Reduction;

static const Reduction reductions[] = {
    { "sum", OP_ADD, false }, { "min", OP_MIN, false },
    { "max", OP_MAX, false }, { "xor", OP_XOR, false },
    { "or", OP_OR, false },   { "any", OP_OR, true },
    { "all", OP_AND, true },
};

static const Reduction *find_reduction(Checker *c, const Ast *callee)
{
    FOR_TABLE (row, reductions) {
        if (callee->kind == AST_NAME &&
            g_str_equal(callee->name->text, row->name)) {
            return row;
        }
    }
    fail(c, callee->at, "a reduction is sum, min, max, xor, or, any or all");
}

static const Expr *evaluate_term(Checker *c, const Ast *node,
                                 const Reduction *reduction)
{
    const Expr *term = evaluate_int(c, node->d);

    return reduction->is_logical ? term_truth(c, term) : term;
}

static const Expr *reduce_unrolled(Checker *c, const Ast *node,
                                   const Reduction *reduction, const List *rows)
{
    const Binding *scope = c->now.scope;
    const Expr *total = NULL;

    if (rows->count == 0 &&
        (reduction->op == OP_MIN || reduction->op == OP_MAX)) {
        fail(c, node->at, "there is no %s of no values", reduction->name);
    }
    for (unsigned i = 0; i < rows->count; i++) {
        total = total ? bind_before(c, total, node->d) : NULL;
        declare_pattern(c, node->b, rows->items[i]);

        const Expr *term = evaluate_term(c, node, reduction);
        total = total ? term_op(c, node->at, reduction->op, total, term) : term;
        c->now.scope = scope;
    }
    return total ? total : term_small(c, node->at, reduction->op == OP_AND);
}

static Range total_range(Checker *c, Op op, Range term, unsigned count)
{
    Int times = int_of(c->arena, count);

    if (op == OP_ADD) {
        return op_range(c->arena, OP_MUL, term, (Range){ times, times });
    }
    if (op == OP_XOR || op == OP_OR) {
        return range_of_type(c->arena, range_bits(term), mpz_sgn(term.lo) < 0);
    }
    return term;
}

static const Expr *reduce_in_loop(Checker *c, const Ast *node,
                                  const Reduction *reduction, Range bounds,
                                  unsigned count)
{
    Location at = node->at;
    const Op op = reduction->op;
    Arm loop;
    const Expr *counter = loop_begin(c, &loop, node->b, bounds);
    const Expr *term = evaluate_term(c, node, reduction);
    /* Combined with any term, this gives that term. */
    Int start = op == OP_MIN   ? term->range.hi
                : op == OP_MAX ? term->range.lo
                               : int_of(c->arena, op == OP_AND);
    Range total = total_range(c, op, term->range, count);
    Range partial = range_union(total, (Range){ start, start });

    Value sum =
        new_temporary(c, at, reduction->name, type_holding(c, at, partial));
    cell_of(sum.place)->is_fixed = false;
    const Expr *so_far = term_read(c, at, sum.place, partial);
    assign(c, at, sum, value_int(term_op(c, at, op, so_far, term), NULL));

    /* The start goes before the loop, but is known only from the body. */
    c->now = loop.outer;
    assign(c, at, sum, value_int(term_constant(c, at, start), NULL));
    loop_end(c, at, &loop, counter);
    cell_of(sum.place)->is_fixed = true;
    return term_read(c, at, sum.place, total);
}

Value evaluate_reduction(Checker *c, const Ast *node)
{
    const Reduction *reduction = find_reduction(c, node->a);

    if (node->c->kind == AST_RANGE && c->now.is_body &&
        !must_unroll(c, node->b)) {
        Range bounds;
        unsigned count = evaluate_bounds(c, node->c, &bounds);

        if (count > MOST_UNROLLED) {
            return value_int(reduce_in_loop(c, node, reduction, bounds, count),
                             NULL);
        }
    }
    const List *rows =
        as_kind(c, node->c->at, evaluate(c, node->c), VALUE_LIST).list;
    return value_int(reduce_unrolled(c, node, reduction, rows), NULL);
}
