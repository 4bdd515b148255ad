/*
 * Range analysis that follows conditions. Under `if n < 16`, there is a fact
 * that `n` is at most 15. It narrows the range of every expression that is
 * written the same way, until a place that the expression reads is assigned.
 */
#include "lang/check/checker.h"

enum {
    FACTS_CONSULTED = 256, /* the newest ones */
    FORWARD_DEPTH = 3,   /* how far a range is worked out anew from operands */
    BACKWARD_DEPTH = 16, /* how far a condition is followed into them */
};

struct Fact {
    const Expr *expr;
    Range range;
    Int excluded;     /* one more value that it cannot have, or NULL */
    unsigned made_at; /* by the checker's clock */
    const Fact *older;
};

bool same_term(const Expr *a, const Expr *b)
{
    if (a == b || !a || !b) {
        return a == b;
    }
    if (a->kind != b->kind) {
        return false;
    }
    switch (a->kind) {
    case EXPR_CONSTANT:
        return mpz_cmp(a->range.lo, b->range.lo) == 0;
    case EXPR_LOCAL:
        return a->local == b->local;
    case EXPR_FIELD:
        return a->operand == b->operand;
    case EXPR_MODE:
        return a->mode == b->mode;
    case EXPR_READ:
        return a->place->storage == b->place->storage &&
               type_equal(a->place->type, b->place->type) &&
               same_term(a->place->index, b->place->index);
    case EXPR_WRAP:
        return type_equal(a->type, b->type) && same_term(a->a, b->a);
    case EXPR_BLOCK:
    case EXPR_FLOAT:
        return false;
    default:
        return a->op == b->op && same_term(a->a, b->a) &&
               same_term(a->b, b->b) && same_term(a->c, b->c);
    }
}

/* Whether `expr` still has the value it had at that time. */
static bool is_unchanged(const Checker *c, const Expr *expr, unsigned since)
{
    if (!expr || !(expr->depends & DEPENDS_ON_WRITES)) {
        return true;
    }
    /* A write further down the loop comes before the next iteration. */
    if (since < c->now.loop_entered_at) {
        return false;
    }
    if (expr->kind == EXPR_READ) {
        return cell_of(expr->place)->written_at <= since &&
               is_unchanged(c, expr->place->index, since);
    }
    return is_unchanged(c, expr->a, since) && is_unchanged(c, expr->b, since) &&
           is_unchanged(c, expr->c, since);
}

/* What a local was defined as, or NULL if that may have changed since. */
static const Expr *definition(const Checker *c, const Expr *expr)
{
    const Definition *local = (const Definition *)expr->local;

    return is_unchanged(c, local->value, local->made_at) ? local->value : NULL;
}

/* The range without `excluded`, which helps only if that is one of its ends. */
static Range trim_range(Checker *c, Range range, Int excluded)
{
    Int one = int_of(c->arena, 1);

    if (range_is_constant(range)) {
        return range;
    }
    if (mpz_cmp(range.lo, excluded) == 0) {
        range.lo = op_evaluate(c->arena, OP_ADD, range.lo, one);
    } else if (mpz_cmp(range.hi, excluded) == 0) {
        range.hi = op_evaluate(c->arena, OP_SUB, range.hi, one);
    }
    return range;
}

static bool is_about(Checker *c, const Fact *fact, const Expr *expr)
{
    c->work += 2 * (size_t)MIN(fact->expr->size, expr->size);
    return same_term(fact->expr, expr) &&
           is_unchanged(c, fact->expr, fact->made_at);
}

/* Compares pointers, which is enough to see that nothing was narrowed. */
static bool same_ends(Range a, Range b)
{
    return a.lo == b.lo && a.hi == b.hi;
}

static Range range_now(Checker *c, const Expr *expr, unsigned depth)
{
    Range range = expr->range;
    const Fact *fact = c->now.facts;

    if (!fact || expr->kind == EXPR_CONSTANT) {
        return range;
    }
    if (depth > 0 && expr->kind == EXPR_OP) {
        const Expr *second = expr->b ? expr->b : expr->a;
        Range a = range_now(c, expr->a, depth - 1);
        Range b = range_now(c, second, depth - 1);

        if (!same_ends(a, expr->a->range) || !same_ends(b, second->range)) {
            range_intersect(range, term_range(c, expr->op, a, b), &range);
        }
    } else if (depth > 0 && expr->kind == EXPR_LOCAL && definition(c, expr)) {
        range_intersect(range, range_now(c, definition(c, expr), depth - 1),
                        &range);
    }
    for (int i = 0; fact && i < FACTS_CONSULTED; fact = fact->older, i++) {
        if (is_about(c, fact, expr)) {
            range_intersect(range, fact->range, &range);
            range =
                fact->excluded ? trim_range(c, range, fact->excluded) : range;
        }
    }
    return range;
}

Range known_range(Checker *c, const Expr *expr)
{
    return range_now(c, expr, FORWARD_DEPTH);
}

const Expr *term_refresh(Checker *c, const Expr *expr)
{
    return same_ends(known_range(c, expr), expr->range) ? expr
                                                        : term_new(c, *expr);
}

bool may_be_zero(Checker *c, const Expr *expr)
{
    if (mpz_sgn(expr->range.lo) > 0 || mpz_sgn(expr->range.hi) < 0) {
        return false;
    }
    for (const Fact *fact = c->now.facts; fact; fact = fact->older) {
        if (fact->excluded && mpz_sgn(fact->excluded) == 0 &&
            is_about(c, fact, expr)) {
            return false;
        }
    }
    return expr->kind != EXPR_OP || expr->op != OP_ABS ||
           may_be_zero(c, expr->a);
}

static void add_fact(Checker *c, const Expr *expr, Range range, Int excluded)
{
    c->now.facts = NEW(c, Fact, expr, range, excluded, c->clock, c->now.facts);
}

static void narrow(Checker *c, const Expr *expr, Range range, unsigned depth);

static void narrow_to(Checker *c, const Expr *expr, long value, unsigned depth)
{
    Int only = int_of(c->arena, value);

    narrow(c, expr, (Range){ only, only }, depth);
}

/* Records that b - a is at least `gap`. */
static void assume_order(Checker *c, const Expr *a, const Expr *b, int gap,
                         unsigned depth)
{
    Int least = int_of(c->arena, gap);
    Range x = known_range(c, a);
    Range y = known_range(c, b);

    narrow(c, a, (Range){ x.lo, op_evaluate(c->arena, OP_SUB, y.hi, least) },
           depth);
    narrow(c, b, (Range){ op_evaluate(c->arena, OP_ADD, x.lo, least), y.hi },
           depth);
    if (a->kind != EXPR_CONSTANT && b->kind != EXPR_CONSTANT &&
        !((a->depends | b->depends) & DEPENDS_ON_EFFECT) &&
        a->size + b->size < FACTS_CONSULTED &&
        range_bits(range_union(a->range, b->range)) < MAX_VALUE_BITS) {
        const Expr *difference = term_op(c, a->at, OP_SUB, b, a);

        add_fact(c, difference, (Range){ least, difference->range.hi }, NULL);
    }
}

static void assume_unequal(Checker *c, const Expr *a, const Expr *b,
                           unsigned depth)
{
    if (b->kind == EXPR_CONSTANT) {
        narrow(c, a, trim_range(c, known_range(c, a), b->range.lo), depth);
        add_fact(c, a, a->range, b->range.lo);
    }
}

/* Works back from an operation's range to those of its operands. */
static void narrow_operands(Checker *c, const Expr *expr, Range range,
                            unsigned depth)
{
    const Expr *a = expr->a;
    const Expr *b = expr->b;
    bool is_true = mpz_sgn(range.lo) > 0;
    Int zero = int_of(c->arena, 0);

    switch (expr->op) {
    case OP_LT:
    case OP_LE:
        assume_order(c, is_true ? a : b, is_true ? b : a,
                     is_true == (expr->op == OP_LT), depth);
        break;
    case OP_EQ:
    case OP_NE:
        if (is_true == (expr->op == OP_EQ)) {
            narrow(c, a, b->range, depth);
            narrow(c, b, a->range, depth);
        } else {
            assume_unequal(c, a, b, depth);
            assume_unequal(c, b, a, depth);
        }
        break;
    case OP_ADD:
        narrow(c, a, term_range(c, OP_SUB, range, b->range), depth);
        narrow(c, b, term_range(c, OP_SUB, range, a->range), depth);
        break;
    case OP_SUB:
        narrow(c, a, term_range(c, OP_ADD, range, b->range), depth);
        narrow(c, b, term_range(c, OP_SUB, a->range, range), depth);
        break;
    case OP_ABS:
        range.lo = op_evaluate(c->arena, OP_SUB, zero, range.hi);
        narrow(c, a, range, depth);
        break;
    case OP_AND:
    case OP_OR:
        if (range_fits(range_union(a->range, b->range), 1, false) &&
            is_true == (expr->op == OP_AND)) {
            narrow(c, a, range, depth);
            narrow(c, b, range, depth);
        }
        break;
    default:
        break;
    }
}

/* Records a narrower range, and what follows from it for the operands. */
static void narrow(Checker *c, const Expr *expr, Range range, unsigned depth)
{
    Range common;

    if (depth == 0 || !range_intersect(expr->range, range, &range) ||
        same_ends(range, expr->range)) {
        return;
    }
    spend(c, expr->at);
    add_fact(c, expr, range, NULL);
    depth--;
    if (expr->kind == EXPR_OP) {
        narrow_operands(c, expr, range, depth);
    } else if (expr->kind == EXPR_LOCAL && definition(c, expr)) {
        narrow(c, definition(c, expr), range, depth);
    } else if (expr->kind == EXPR_BLOCK) {
        narrow(c, expr->a, range, depth);
    } else if (expr->kind == EXPR_SELECT) {
        bool can_be_yes = range_intersect(expr->b->range, range, &common);

        if (can_be_yes != range_intersect(expr->c->range, range, &common)) {
            narrow_to(c, expr->a, can_be_yes, depth);
            narrow(c, can_be_yes ? expr->b : expr->c, range, depth);
        }
    }
}

void assume(Checker *c, const Expr *condition, bool truth)
{
    narrow_to(c, condition, truth, BACKWARD_DEPTH);
}

const Expr *conjoin(Checker *c, const Expr *earlier, const Expr *condition,
                    bool truth)
{
    const Fact *facts = c->now.facts;

    /* Under the facts that these conditions gave, they would fold to true. */
    c->now.facts = NULL;
    condition = truth ? condition : term_op_small(c, OP_EQ, condition, 0);
    if (earlier) {
        condition =
            term_select(c, earlier, condition, term_small(c, earlier->at, 0));
    }
    c->now.facts = facts;
    return condition;
}
