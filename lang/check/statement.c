/*
 * Statements. The model has no `return`: an `if` that holds one takes the rest
 * of the function into each of its arms.
 */
#include "lang/check/checker.h"

/* The statements that run after a block, and their scope. */
typedef struct Continuation {
    const Ast *statements;
    const Binding *scope;
    const struct Continuation *after;
} Continuation;

/* The arguments and results of run_statement(), for attempt(). */
typedef struct StatementRun {
    const Ast *node;
    const Continuation *after;
    Value result;
    bool ends_function;
} StatementRun;

static const Value none = { .kind = VALUE_NONE };

static Value run_block(Checker *c, const Ast *node, const Continuation *after);

void run_let(Checker *c, const Ast *node)
{
    const char *name = node->a->name ? node->a->name->text : "value";

    declare_pattern(c, node->a,
                    snapshot(c, node->b->at, evaluate(c, node->b), name));
}

static void run_var(Checker *c, const Ast *node)
{
    const Type *type = node->b ? evaluate_type(c, node->b) : NULL;
    Value initial =
        node->c ? evaluate_for(c, node->c, type) : value_small(c, node->at, 0);

    initial = resolve(c, node->at, initial);
    if (!type && (initial.kind != VALUE_PLACE || value_is_int(initial))) {
        fail(c, node->at, "'%s' needs a type, unless it copies bits or a mask",
             node->a->name->text);
    }
    const Value variable = fresh_variable(c, node->at, node->a->name->text,
                                          type ? type : initial.type);
    assign(c, node->at, variable, initial);
    declare(c, node->a->name, variable);
}

static void run_assignment(Checker *c, const Ast *node)
{
    Location at = ast_start(node->a);
    const Value target = evaluate(c, node->a);
    Value place = as_writable(c, at, target);

    if (place.kind == VALUE_PLACE && node->b->has_call) {
        place = fix_index(c, place);
    }
    if (node->kind == AST_ASSIGN) {
        assign(c, node->at, place, evaluate_for(c, node->b, place.type));
    } else if (is_flag(place) && node->op == OP_OR) {
        set_flag(c, node->at, place, evaluate_int(c, node->b));
    } else {
        const Expr *read = as_int(c, at, target.mode ? target : place);
        const Expr *old = bind_before(c, read, node->b);
        const unsigned start = c->clock;
        const Expr *operand = evaluate_int(c, node->b);

        /* An environment's `X |= f()` must be seen to only set bits of X. */
        if (c->now.ambient && place.kind == VALUE_PLACE &&
            cell_of(place.place)->written_at <= start) {
            old = read;
        }
        assign(c, node->at, place,
               value_int(apply_operator(c, node->at, node->op, old, operand),
                         NULL));
    }
}

static Value run_arm(Checker *c, const Ast *node, bool truth, const void *after)
{
    return run_block(c, truth ? node->b : node->c, after);
}

static void run_if(Checker *c, StatementRun *run)
{
    const Ast *node = run->node;
    const Expr *condition = evaluate_condition(c, node->a, NULL);
    const Continuation rest = { node->next, c->now.scope, run->after };

    run->ends_function = node->has_return;
    run->result =
        branch(c, node, condition, run_arm, node->has_return ? &rest : NULL);
    c->now.scope = rest.scope;
}

static Value run_for(Checker *c, const Ast *node)
{
    const Binding *scope = c->now.scope;
    Value result = none;
    Range bounds;

    if (node->has_return) {
        fail(c, node->at, "a loop cannot hold a 'return'");
    }
    if (run_scalable_loop(c, node, &result)) {
        return result;
    }
    const bool was_unrolling = c->now.is_unrolling;

    if (must_unroll(c, node->a)) {
        c->now.is_unrolling = true;
    } else if (node->b->kind == AST_RANGE && !node->b->next &&
               evaluate_bounds(c, node->b, &bounds) > 1) {
        Arm loop;
        const Expr *counter = loop_begin(c, &loop, node->a, bounds);

        run_block(c, node->c, NULL);
        loop_end(c, node->at, &loop, counter);
        return none;
    }
    const List *rows = evaluate_rows(c, node->b);
    for (unsigned i = 0; i < rows->count && result.kind == VALUE_NONE; i++) {
        Value row = rows->items[i];

        spend(c, node->at);
        row.is_derived |= must_unroll(c, node->a);
        declare_pattern(c, node->a, row);
        result = run_block(c, node->c, NULL);
        c->now.scope = scope;
    }
    c->now.is_unrolling = was_unrolling;
    return result;
}

static void run_check(Checker *c, const Ast *node)
{
    Value symbol = as_kind(c, node->a->at, evaluate(c, node->a), VALUE_CHECK);
    const Expr *value = node->b ? evaluate_int(c, node->b) : NULL;

    if (value && (value->depends & DEPENDS_ON_RUN || !value->is_narrow)) {
        fail(c, node->b->at,
             "a check takes a 64-bit value known at translation time");
    }
    add_effect(c, node->at, EFFECT_RAISE);
    EMIT(c, STMT_CHECK, node->at, .symbol = symbol.symbol, .value = value);
}

static void run_statement(Checker *c, void *data)
{
    StatementRun *run = data;
    const Ast *node = run->node;

    spend(c, node->at);
    c->now.depth++;
    switch (node->kind) {
    case AST_LET:
        run_let(c, node);
        break;
    case AST_VAR:
        run_var(c, node);
        break;
    case AST_IF:
        run_if(c, run);
        break;
    case AST_FOR:
        run->result = run_for(c, node);
        break;
    case AST_EVALUATE:
        if (evaluate(c, node->a).kind == VALUE_NEVER) {
            run->result.kind = VALUE_NEVER;
        }
        if (!node->has_call) {
            fail(c, node->at, "this statement does nothing");
        }
        break;
    case AST_RETURN:
        if (node->a && !c->now.frame) {
            fail(c, node->at, "only a function returns a value");
        }
        if (!c->now.frame && c->now.draft->returns_by_jump) {
            add_effect(c, node->at, EFFECT_JUMP);
            EMIT(c, STMT_JUMP, node->at, .value = term_small(c, node->at, 0));
        }
        run->result =
            node->a ? evaluate_for(c, node->a, c->now.frame->hint) : none;
        run->ends_function = true;
        break;
    case AST_RAISE:
        (node->a ? run_raise : run_fault_again)(c, node);
        run->result.kind = VALUE_NEVER;
        break;
    case AST_CHECK_CALL:
        run_check(c, node);
        break;
    default:
        run_assignment(c, node);
    }
    c->now.depth--;
}

/*
 * Goes on after a statement that fails, to report more errors. The names that
 * it would have declared are marked, so that their uses report nothing.
 */
static Value run_block(Checker *c, const Ast *node, const Continuation *after)
{
    for (; node; node = node->next) {
        StatementRun run = { .node = node, .after = after, .result = none };

        if (attempt(c, run_statement, &run)) {
            if (run.ends_function || run.result.kind != VALUE_NONE) {
                return run.result;
            }
        } else if (node->has_return || c->is_stopped || c->is_deferring) {
            return (Value){ .kind = VALUE_BROKEN };
        } else if (node->kind == AST_LET || node->kind == AST_VAR) {
            declare_unknown(c, node->a, VALUE_BROKEN);
        }
    }
    if (!after) {
        return none;
    }
    c->now.scope = after->scope;
    return run_block(c, after->statements, after->after);
}

Value run_statements(Checker *c, const Ast *statements)
{
    return run_block(c, statements, NULL);
}
