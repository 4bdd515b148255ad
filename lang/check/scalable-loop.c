/* Loops whose bounds are not known at compile time, and their faults. */
#include "lang/check/checker.h"
#include "lang/model/visit.h"

/* What a local or a block stands for, or NULL if that is not one expression. */
static const Expr *unwrap(const Expr *expr)
{
    while (expr && (expr->kind == EXPR_LOCAL || expr->kind == EXPR_BLOCK)) {
        expr = expr->kind == EXPR_BLOCK
                   ? expr->a
                   : ((const Definition *)expr->local)->value;
    }
    return expr;
}

/* The same value without locals, or NULL if it needs more than fields and
 * modes. */
static const Expr *as_early(Checker *c, const Expr *expr)
{
    expr = unwrap(expr);
    if (!expr || !(expr->depends & DEPENDS_ON_RUN)) {
        return expr;
    }
    if (expr->kind != EXPR_OP && expr->kind != EXPR_WRAP &&
        expr->kind != EXPR_SELECT) {
        return NULL;
    }
    Expr *copy = arena_copy(c->arena, expr, sizeof(*expr));
    const Expr **parts[] = { &copy->a, &copy->b, &copy->c };

    spend(c, expr->at);
    copy->depends = 0;
    FOR_TABLE (part, parts) {
        if (**part && !(**part = as_early(c, **part))) {
            return NULL;
        }
        copy->depends |= **part ? (**part)->depends : 0;
    }
    return copy;
}

/* A value that is known at translation time, and is no less than `given`. */
static const Expr *upper_bound(Checker *c, const Expr *given)
{
    const Location at = given->at;
    const Expr *most = term_constant(c, at, given->range.hi);
    const Expr *early = as_early(c, given);
    const Expr *expr = unwrap(given);

    if (early || !expr) {
        return early ? early : most;
    }
    const Expr *bound = most;
    const Op op = expr->kind == EXPR_OP ? expr->op : OP_COUNT;

    if (expr->kind == EXPR_SELECT && (early = as_early(c, expr->a))) {
        const Expr *yes = upper_bound(c, expr->b);

        bound = term_select(c, early, yes, upper_bound(c, expr->c));
    } else if (op == OP_SUB) {
        early = as_early(c, expr->b);
        bound =
            term_op(c, at, op, upper_bound(c, expr->a),
                    early ? early : term_constant(c, at, expr->b->range.lo));
    } else if (op == OP_ADD || op == OP_MIN || op == OP_MAX) {
        const Expr *first = upper_bound(c, expr->a);

        bound = term_op(c, at, op, first, upper_bound(c, expr->b));
    } else if ((op == OP_DIV || op == OP_SHR) &&
               expr->b->kind == EXPR_CONSTANT &&
               mpz_sgn(expr->b->range.lo) > 0) {
        bound = term_op(c, at, op, upper_bound(c, expr->a), expr->b);
    }
    return term_op(c, at, OP_MIN, bound, most);
}

typedef struct BodyCheck {
    Checker *c;
    const Ast *node;
    unsigned first_cell, first_local; /* the loop's own come from these on */
} BodyCheck;

static bool check_statement(const Stmt *stmt, void *data)
{
    const BodyCheck *check = data;
    const StmtKind kind = stmt->kind;

    if (kind == STMT_JUMP || kind == STMT_RAISE || kind == STMT_CHECK ||
        kind == STMT_ATOMIC || kind == STMT_FENCE || kind == STMT_FAULT_AGAIN) {
        fail(check->c, stmt->at,
             "a scalable loop has no jump, raise, check, fence or atomic "
             "access; move this before or after it");
    }
    if ((kind == STMT_LOAD || kind == STMT_STORE) && check->node->d &&
        (stmt->alignment > 1 || stmt->mask)) {
        fail(check->c, stmt->at,
             "under 'on fault', an access has no alignment and no mask");
    }
    return true;
}

static void check_local(const Expr *expr, void *data)
{
    const BodyCheck *check = data;

    if (expr->kind == EXPR_LOCAL && expr->local->index < check->first_local &&
        range_bits(expr->local->range) > 64) {
        fail(check->c, expr->at,
             "a value from outside a scalable loop has at most 64 bits; wrap "
             "'%s' to a type",
             expr->local->name);
    }
}

static void check_place(const Place *place, bool is_written G_GNUC_UNUSED,
                        void *data)
{
    const BodyCheck *check = data;
    const Storage *storage = place->storage;
    const bool is_own =
        storage->kind == STORAGE_TABLE || (storage->kind == STORAGE_VARIABLE &&
                                           storage->index >= check->first_cell);

    if (!is_own && !is_scalable(storage) &&
        (storage->type->kind != TYPE_INT || storage->type->bits > 64)) {
        fail(check->c, check->node->at,
             "a scalable loop cannot use '%s': of what lies outside, it sees "
             "scalable registers and integers of up to 64 bits",
             storage->name);
    }
}

/* Whoever walks a form finds the expression in a `let`. */
static const Expr *bind_bound(Checker *c, const Expr *bound, const char *name)
{
    if (bound->kind == EXPR_CONSTANT || bound->kind == EXPR_LOCAL) {
        return bound;
    }
    const Expr *use = define_local(c, bound->at, name, bound->range, bound);

    EMIT(c, STMT_LET, bound->at, .local = use->local, .value = bound);
    return use;
}

static const Expr *const *bind_bounds(Checker *c, const Ast *range)
{
    const Expr **bounds = ARENA_NEW(c->arena, const Expr *, BOUND_COUNT);
    const Expr *start = bind_bound(c, evaluate_int(c, range->a), "start");
    const Expr *end = bind_bound(c, evaluate_int(c, range->b), "end");

    if (mpz_sgn(start->range.lo) < 0 ||
        mpz_cmp_ui(start->range.hi, MAX_ITERATIONS) > 0 ||
        mpz_cmp_ui(end->range.hi, MAX_ITERATIONS) > 0) {
        const bool is_end = mpz_cmp_ui(end->range.hi, MAX_ITERATIONS) > 0;

        fail(c, ast_start(is_end ? range->b : range->a),
             "a scalable loop runs within 0..%d, but this %s; use min() or "
             "max()",
             MAX_ITERATIONS, describe_range(c, (is_end ? end : start)->range));
    }
    bounds[BOUND_START] = start;
    bounds[BOUND_END] = bind_bound(c, term_op_small(c, OP_MAX, end, 0), "end");
    bounds[BOUND_MOST] =
        bind_bound(c, term_op_small(c, OP_MAX, upper_bound(c, end), 0), "most");
    return bounds;
}

/* Elsewhere modes choose among loops of fixed lengths. */
static bool is_scalable_range(Checker *c, const Ast *range)
{
    Block ignored = { NULL, NULL };
    const Context before = c->now;

    if (range->kind != AST_RANGE || range->next || c->now.draft != &c->draft ||
        c->now.draft->is_routine || !c->now.is_body) {
        return false;
    }
    c->now.block = &ignored;

    const unsigned of_start = evaluate_int(c, range->a)->depends;
    const unsigned depends = of_start | evaluate_int(c, range->b)->depends;

    c->now = before;
    return depends & ~DEPENDS_ON_MODE ||
           (depends && !c->now.is_scalable &&
            c->now.draft->form->effects & EFFECT_SCALABLE);
}

static Value run_fault_arm(Checker *c, const Ast *node, bool truth,
                           const void *turn)
{
    if (!truth) {
        return (Value){ .kind = VALUE_NONE };
    }
    c->now.has_fault = true;
    declare_pattern(
        c, node->a,
        snapshot(c, node->at, value_int(term_refresh(c, turn), NULL), "turn"));
    return run_statements(c, node->d->a);
}

static Value run_loop(Checker *c, const Ast *node)
{
    Draft *draft = c->now.draft;
    const Expr *const *bounds = bind_bounds(c, node->b);
    const Int last = op_evaluate(c->arena, OP_SUB, bounds[BOUND_END]->range.hi,
                                 int_of(c->arena, 1));
    const Range turns = { bounds[BOUND_START]->range.lo, last };
    const Range stops = { int_of(c->arena, -1), last };
    Arm loop;

    if (mpz_cmp(turns.lo, turns.hi) > 0) {
        return (Value){ .kind = VALUE_NONE };
    }
    const Place *stop =
        node->d
            ? new_temporary(c, node->at, "stop", type_int(c, 32, true)).place
            : NULL;
    BodyCheck check = { c, node, draft->cells->len, draft->form->local_count };
    const Expr *counter = loop_begin(c, &loop, node->a, turns);

    c->now.is_scalable = true;
    c->now.has_fault = false;
    c->now.repeats = 1;
    run_statements(c, node->c);
    c->now = loop.outer;
    visit_block(&(Visitor){ check_statement, check_local, &check, check_place },
                loop.block.first);
    if (draft->loop_deeds & DEED_FLOAT) {
        add_deeds(c, node->at, DEED_SCALABLE_FLOAT);
        add_deeds(c, node->at, draft->loop_deeds);
    }
    add_effect(c, node->at, EFFECT_SCALABLE);
    EMIT(c, STMT_SCALABLE_FOR, node->at, .local = counter->local,
         .body = loop.block.first, .arguments = bounds, .place = stop);
    if (!stop) {
        return (Value){ .kind = VALUE_NONE };
    }
    const Expr *turn =
        bind_local(c, term_read(c, node->at, stop, stops), "stop");

    return branch(c, node,
                  term_op(c, node->at, OP_LE, term_small(c, node->at, 0), turn),
                  run_fault_arm, turn);
}

bool run_scalable_loop(Checker *c, const Ast *node, Value *result)
{
    if (!is_scalable_range(c, node->b)) {
        if (node->d) {
            fail(c, node->d->at,
                 "'on fault' follows only a loop whose bounds are not "
                 "constants");
        }
        return false;
    }
    if (c->now.loop_entered_at) {
        fail(c, node->at,
             "a loop whose bounds are not constants cannot be inside another; "
             "repeat it for a list, as in 'for k in [0..4]'");
    }
    *result = run_loop(c, node);
    return true;
}

void run_fault_again(Checker *c, const Ast *node)
{
    if (!c->now.has_fault) {
        fail(c, node->at,
             "name an exception; 'raise;' alone belongs in 'on fault'");
    }
    EMIT(c, STMT_FAULT_AGAIN, node->at, .value = NULL);
}
