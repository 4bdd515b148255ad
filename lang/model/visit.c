#include "lang/model/visit.h"

static void visit_place(const Visitor *visitor, const Place *place,
                        bool is_written)
{
    if (!place) {
        return;
    }
    if (visitor->place) {
        visitor->place(place, is_written, visitor->data);
    }
    visit_expression(visitor, place->index);
}

void visit_expression(const Visitor *visitor, const Expr *expr)
{
    if (!expr) {
        return;
    }
    if (visitor->expression) {
        visitor->expression(expr, visitor->data);
    }
    if (expr->kind == EXPR_READ) {
        visit_place(visitor, expr->place, false);
    } else if (expr->kind == EXPR_BLOCK) {
        visit_block(visitor, expr->body);
    } else if (expr->kind == EXPR_FLOAT) {
        for (unsigned i = 0; i < expr->call->argument_count; i++) {
            visit_expression(visitor, expr->call->arguments[i]);
        }
    }
    visit_expression(visitor, expr->a);
    visit_expression(visitor, expr->b);
    visit_expression(visitor, expr->c);
}

void visit_block(const Visitor *visitor, const Stmt *stmt)
{
    for (bool goes_on = true; stmt && goes_on; stmt = stmt->next) {
        goes_on =
            !visitor->statement || visitor->statement(stmt, visitor->data);
        visit_expression(visitor, stmt->value);
        visit_place(visitor, stmt->place, true);
        visit_place(visitor, stmt->source, false);
        visit_place(visitor, stmt->mask, false);
        visit_block(visitor, stmt->body);
        visit_block(visitor, stmt->otherwise);
    }
}

static void note_parameter(const Expr *expr, void *all_are)
{
    *(bool *)all_are &= expr->kind != EXPR_MODE || expr->mode->property;
}

bool is_of_parameters(const Expr *expr)
{
    bool all_are = true;

    visit_expression(
        &(Visitor){ .expression = note_parameter, .data = &all_are }, expr);
    return all_are;
}

bool splits_mode(const Stmt *stmt)
{
    const Expr *test = stmt->value;

    return stmt->kind == STMT_IF && stmt->otherwise && test->kind == EXPR_OP &&
           test->op == OP_LE && test->a->kind == EXPR_MODE &&
           test->b->kind == EXPR_CONSTANT;
}
