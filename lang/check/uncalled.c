/*
 * Functions that nothing calls, and cases of decoders that no instruction has.
 * A body is checked with the values of each use, so with none all that can be
 * checked is that its names are declared.
 */
#include "lang/check/checker.h"

static void check_node(Checker *c, const Ast *node);

/* A name that one node declares is in scope for the nodes after it. */
static void check_nodes(Checker *c, const Ast *nodes)
{
    const Binding *scope = c->now.scope;

    for (; nodes; nodes = nodes->next) {
        check_node(c, nodes);
    }
    c->now.scope = scope;
}

static void check_loop(Checker *c, const Ast *pattern, const Ast *rows,
                       const Ast *body)
{
    const Binding *scope = c->now.scope;

    check_nodes(c, rows);
    declare_unknown(c, pattern, VALUE_NONE);
    check_nodes(c, body);
    c->now.scope = scope;
}

static void check_name(Checker *c, void *node)
{
    look_up(c, node);
}

static void check_node(Checker *c, const Ast *node)
{
    spend(c, node->at);
    switch (node->kind) {
    case AST_NAME:
        attempt(c, check_name, (void *)node);
        break;
    case AST_LET:
    case AST_VAR:
        check_nodes(c, node->b);
        check_nodes(c, node->c);
        declare_unknown(c, node->a, VALUE_NONE);
        break;
    case AST_FOR:
        check_loop(c, node->a, node->b, node->c);
        check_loop(c, node->a, NULL, node->d);
        break;
    case AST_REDUCTION:
        check_loop(c, node->b, node->c, node->d);
        break;
    default:
        check_nodes(c, node->a);
        check_nodes(c, node->b);
        check_nodes(c, node->c);
    }
}

/* The clauses that make members see those above them, and the rest see all. */
static void check_case(Checker *c, const Ast *node)
{
    const Binding *scope = c->now.scope;

    for (const Ast *operand = node->b; operand; operand = operand->next) {
        declare(c, operand->name, (Value){ .kind = VALUE_NONE });
    }
    for (const Ast *clause = node->c; clause; clause = clause->next) {
        if (clause->kind == AST_FOR || clause->kind == AST_LET) {
            check_nodes(c, clause->b);
            declare_unknown(c, clause->a, VALUE_NONE);
        } else if (clause->kind == AST_WHERE || clause->kind == AST_WHEN) {
            check_nodes(c, clause->a);
        }
    }
    check_nodes(c, node->a);
    check_nodes(c, node->b);
    for (const Ast *clause = node->c; clause; clause = clause->next) {
        if (clause->kind != AST_FOR && clause->kind != AST_LET) {
            check_nodes(c, clause->a);
        }
    }
    check_nodes(c, node->d);
    c->now.scope = scope;
}

static void check_declaration(Checker *c, void *data)
{
    const Ast *node = data;

    /* It may be written for an environment, and use the names of one. */
    if (node->kind == AST_FUNCTION) {
        declare_environment_names(c);
    }
    for (const Ast *p = node->a; p; p = p->next) {
        check_nodes(c, p->a);
        declare(c, p->name, (Value){ .kind = VALUE_NONE });
    }
    if (node->kind == AST_FUNCTION) {
        check_nodes(c, node->b);
        return;
    }
    for (const Ast *one = node->b; one; one = one->next) {
        if (!one->is_called) {
            check_case(c, one);
        }
    }
}

void check_uncalled(Checker *c, const GPtrArray *declarations)
{
    FOR_LIST (Ast, node, declarations) {
        if ((node->kind == AST_FUNCTION && !node->is_called) ||
            node->kind == AST_DECODER) {
            c->now = (Context){ 0 };
            renew_budget(c);
            attempt(c, check_declaration, node);
        }
    }
}
