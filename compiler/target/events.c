/*
 * Floating-point operations report events, such as overflow, and an environment
 * turns those into flags. It is much faster to run it once on the events of
 * many instructions. That is right only if it sets for the union of events just
 * what it sets for each, which is what this file checks.
 */
#include "compiler/target/target.h"

/* `carriers` are the locals that depend on events. */
static bool sees_events(GHashTable *carriers, const Expr *expr)
{
    return expr &&
           (expr->kind == EXPR_FIELD ||
            (expr->kind == EXPR_LOCAL &&
             g_hash_table_contains(carriers, expr->local)) ||
            (expr->kind == EXPR_READ &&
             sees_events(carriers, expr->place->index)) ||
            sees_events(carriers, expr->a) || sees_events(carriers, expr->b) ||
            sees_events(carriers, expr->c));
}

static bool is_constant(const Expr *expr, long value)
{
    return expr->kind == EXPR_CONSTANT &&
           mpz_cmp_si(expr->range.lo, value) == 0;
}

static bool op_distributes(GHashTable *carriers, const Expr *expr)
{
    const bool a_sees = sees_events(carriers, expr->a);
    const bool b_sees = sees_events(carriers, expr->b);

    switch (expr->op) {
    case OP_OR:
        return true;
    case OP_AND:
        return !a_sees || !b_sees;
    case OP_SHL:
    case OP_SHR:
        return !b_sees;
    case OP_MUL:
        return (!b_sees && range_fits(expr->a->range, 1, false)) ||
               (!a_sees && range_fits(expr->b->range, 1, false));
    case OP_NE:
        return is_constant(expr->b, 0);
    default:
        return false;
    }
}

/* Whether its value for a union of events is the `|` of its values for each. */
static bool distributes(GHashTable *carriers, const Expr *expr)
{
    if (!sees_events(carriers, expr)) {
        return true;
    }
    if (expr->kind == EXPR_READ ||
        (expr->kind == EXPR_OP && !op_distributes(carriers, expr))) {
        return false;
    }
    /* Events may choose only as in `a && other` and `a || b`. */
    if (expr->kind == EXPR_SELECT && sees_events(carriers, expr->a) &&
        !(is_constant(expr->c, 0) && !sees_events(carriers, expr->b)) &&
        !(is_constant(expr->b, 1) && range_fits(expr->c->range, 1, false))) {
        return false;
    }
    return distributes(carriers, expr->a) && distributes(carriers, expr->b) &&
           distributes(carriers, expr->c);
}

/* `is_chosen` says that events decide whether these statements run. */
static bool all_distribute(GHashTable *carriers, const Stmt *stmt,
                           bool is_chosen)
{
    for (; stmt; stmt = stmt->next) {
        const bool sees = sees_events(carriers, stmt->value);
        const bool is_variable =
            stmt->place && stmt->place->storage->kind != STORAGE_OPERAND;

        if (sees && stmt->kind == STMT_LET) {
            g_hash_table_add(carriers, (void *)stmt->local);
        }
        if (!distributes(carriers, stmt->value) ||
            (sees && (is_chosen || stmt->otherwise)) ||
            (is_variable && (sees || is_chosen)) ||
            !all_distribute(carriers, stmt->body, is_chosen || sees) ||
            !all_distribute(carriers, stmt->otherwise, is_chosen)) {
            return false;
        }
    }
    return true;
}

bool target_events_can_wait(const Isa *isa)
{
    g_autoptr(GHashTable) carriers = g_hash_table_new(NULL, NULL);
    bool can_wait = true;

    for (unsigned i = 0; i < isa->environments.count; i++) {
        can_wait &=
            all_distribute(carriers, environment_form(isa, i)->body, false);
    }
    return can_wait;
}
