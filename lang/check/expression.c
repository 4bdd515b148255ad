/* Expressions: operators, conditions and lists. */
#include "lang/check/checker.h"

#include <string.h>

enum {
    MAX_EVALUATION_DEPTH = 2 * MAX_NESTING
};

const Expr *evaluate_int(Checker *c, const Ast *node)
{
    return as_int(c, node->at, evaluate(c, node));
}

const Expr *evaluate_condition(Checker *c, const Ast *node, const Ast *owner)
{
    return bind_before(c, term_truth(c, evaluate_int(c, node)), owner);
}

bool evaluate_choice(Checker *c, const Ast *node)
{
    return mpz_sgn(as_constant(c, node->at, evaluate(c, node))) != 0;
}

const Type *evaluate_type(Checker *c, const Ast *node)
{
    return as_type(c, node->at, evaluate(c, node));
}

unsigned evaluate_bounds(Checker *c, const Ast *node, Range *range)
{
    Int first = as_constant(c, node->a->at, evaluate(c, node->a));
    Int end = as_constant(c, node->b->at, evaluate(c, node->b));
    Int count = op_evaluate(c->arena, OP_SUB, end, first);

    if (!mpz_fits_sint_p(first) || !mpz_fits_sint_p(end)) {
        fail(c, node->at, "the ends of a range must fit 32 bits");
    }
    if (mpz_sgn(count) < 0) {
        fail(c, node->at, "the range %s..%s runs backwards",
             int_text(c->arena, first), int_text(c->arena, end));
    }
    *range = (Range){ first, int_of(c->arena, mpz_get_si(end) - 1) };
    return as_count(c, node->at,
                    value_int(term_constant(c, node->at, count), NULL), 0,
                    MAX_ITERATIONS, "the length of a range");
}

static Value evaluate_range(Checker *c, const Ast *node)
{
    Range range;
    unsigned count = evaluate_bounds(c, node, &range);
    Value *items = ARENA_NEW(c->arena, Value, count);

    for (unsigned i = 0; i < count; i++) {
        spend(c, node->at);
        items[i] = value_small(c, node->at, mpz_get_si(range.lo) + i);
    }
    return value_list(c, node->at, VALUE_LIST, items, count);
}

static Value evaluate_items(Checker *c, Location at, ValueKind kind,
                            const Ast *nodes)
{
    Value *items = ARENA_NEW(c->arena, Value, ast_count(nodes));
    unsigned count = 0;

    for (const Ast *node = nodes; node; node = node->next) {
        if (node->kind == AST_RANGE && nodes->next) {
            fail(c, node->at, "a range cannot stand among other rows");
        }
        items[count++] = snapshot(c, node->at, evaluate(c, node), "item");
    }
    return nodes && nodes->kind == AST_RANGE
               ? items[0]
               : value_list(c, at, kind, items, count);
}

const List *evaluate_rows(Checker *c, const Ast *rows)
{
    const List *list = evaluate_items(c, rows->at, VALUE_LIST, rows).list;

    return list->count == 1 && list->items[0].kind == VALUE_LIST
               ? list->items[0].list
               : list;
}

const Expr *apply_operator(Checker *c, Location at, Op op, const Expr *a,
                           const Expr *b)
{
    const Range last = (b ? b : a)->range;
    const Range negative = mpz_sgn(last.lo) < 0 ? last : a->range;

    if (op_has(op, TRAIT_SHIFTS) && mpz_sgn(last.lo) < 0) {
        fail(c, at, "the shift count %s, but must not be negative",
             describe_range(c, last));
    }
    if (op == OP_SHL && mpz_cmp_ui(last.hi, MAX_VALUE_BITS) > 0) {
        fail(c, at, "the shift count %s, but a value has at most %d bits",
             describe_range(c, last), MAX_VALUE_BITS);
    }
    if (op_has(op, TRAIT_DIVIDES) && may_be_zero(c, b)) {
        fail(c, at, "the divisor %s, but must not be zero",
             describe_range(c, last));
    }
    if (op_has(op, TRAIT_NATURAL) && mpz_sgn(negative.lo) < 0) {
        fail(c, at, "the argument of %s %s, but must not be negative",
             op_name(op), describe_range(c, negative));
    }
    return term_op(c, at, op, a, b);
}

static void require_comparable(Checker *c, Location at, Value value)
{
    spend(c, at);
    if (has_items(value)) {
        FOR_EACH (const Value, item, value.list->items, value.list->count) {
            require_comparable(c, at, *item);
        }
    } else if (value.kind == VALUE_STRING) {
        as_text(c, at, value);
    } else if (value_is_int(value) || value.kind == VALUE_PLACE ||
               value.kind == VALUE_NONE || value.kind == VALUE_NEVER ||
               value.kind == VALUE_BROKEN || value.kind == VALUE_LATER ||
               value.kind == VALUE_ABSENT) {
        /* This reports whatever is not known at compile time. */
        as_constant(c, at, value);
    }
}

static Value compare_values(Checker *c, const Ast *node, Value a, Value b)
{
    bool are_functions =
        (a.kind == VALUE_FUNCTION || a.kind == VALUE_BUILTIN) &&
        (b.kind == VALUE_FUNCTION || b.kind == VALUE_BUILTIN);

    require_comparable(c, node->a->at, a);
    require_comparable(c, node->b->at, b);
    if (a.kind != b.kind && !are_functions) {
        fail(c, node->at, "cannot compare %s with %s", describe(c, a),
             describe(c, b));
    }
    return value_small(c, node->at,
                       values_equal(c, node->at, a, b) == (node->op == OP_EQ));
}

static Value join_lists(Checker *c, Location at, const List *a, const List *b)
{
    Value *items = ARENA_NEW(c->arena, Value, a->count + b->count);

    memcpy(items, a->items, a->count * sizeof(Value));
    memcpy(items + a->count, b->items, b->count * sizeof(Value));
    return value_list(c, at, VALUE_LIST, items, a->count + b->count);
}

static Value evaluate_binary(Checker *c, const Ast *node)
{
    Value left = register_as_mode(
        c, node->a->at, resolve(c, node->a->at, evaluate(c, node->a)));

    if (!value_is_int(left) && (node->op == OP_EQ || node->op == OP_NE)) {
        return compare_values(c, node, left, evaluate(c, node->b));
    }
    if (left.kind == VALUE_LIST && node->op == OP_ADD) {
        Value right = as_kind(c, node->b->at, evaluate(c, node->b), VALUE_LIST);

        return join_lists(c, node->at, left.list, right.list);
    }
    const Expr *a = bind_before(c, as_int(c, node->a->at, left), node->b);
    const Expr *b = evaluate_int(c, node->b);
    return value_int(apply_operator(c, node->at, node->op,
                                    node->is_swapped ? b : a,
                                    node->is_swapped ? a : b),
                     NULL);
}

/* Of ?:, && and ||. */
static Value evaluate_arm(Checker *c, const Ast *node, bool truth,
                          const void *hint)
{
    if (node->kind == AST_CONDITIONAL) {
        return evaluate_for(c, truth ? node->b : node->c, hint);
    }
    if (truth == (node->kind == AST_OR)) {
        return value_small(c, node->at, truth);
    }
    return value_int(evaluate_condition(c, node->b, NULL), NULL);
}

static Value evaluate_kind(Checker *c, const Ast *node, const Type *hint)
{
    switch (node->kind) {
    case AST_NUMBER:
        return value_int(node->constant, NULL);
    case AST_NAME:
        return look_up(c, node);
    case AST_STRING:
        return evaluate_string(c, node);
    case AST_TUPLE:
        return evaluate_items(c, node->at, VALUE_TUPLE, node->a);
    case AST_LIST:
        return evaluate_items(c, node->at, VALUE_LIST, node->a);
    case AST_RANGE:
        return evaluate_range(c, node);
    case AST_BINARY:
        return evaluate_binary(c, node);
    case AST_AND:
    case AST_OR:
    case AST_CONDITIONAL:
        return branch(c, node, evaluate_condition(c, node->a, node),
                      evaluate_arm, hint);
    case AST_CALL:
        return evaluate_call(c, node, hint);
    case AST_REDUCTION:
        return evaluate_reduction(c, node);
    case AST_INDEX:
        return evaluate_index(c, node);
    case AST_SLICE:
        return evaluate_slice(c, node);
    case AST_MEMBER:
        return evaluate_member(c, node);
    default:
        g_assert_not_reached();
    }
}

Value evaluate_for(Checker *c, const Ast *node, const Type *hint)
{
    spend(c, node->at);
    if (++c->now.depth > MAX_EVALUATION_DEPTH) {
        fail(c, node->at, "expressions and calls nest more than %d deep",
             MAX_EVALUATION_DEPTH);
    }
    const unsigned derivations = c->derivations;
    Value value = evaluate_kind(c, node, hint);

    value.is_derived = c->derivations != derivations;
    c->now.depth--;
    return value;
}

Value evaluate(Checker *c, const Ast *node)
{
    return evaluate_for(c, node, NULL);
}
