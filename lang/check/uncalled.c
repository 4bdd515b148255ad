/*
 * Functions that nothing calls. A body is checked with the values of each call,
 * so with no call all that can be checked is that its names are declared.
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

static void check_function(Checker *c, void *data)
{
    const Ast *function = data;

    /* It may be written for an environment, and use the names of one. */
    declare_environment_names(c);
    for (const Ast *p = function->a; p; p = p->next) {
        check_nodes(c, p->a);
        declare(c, p->name, (Value){ .kind = VALUE_NONE });
    }
    check_nodes(c, function->b);
}

void check_uncalled(Checker *c, const GPtrArray *declarations)
{
    FOR_LIST (Ast, node, declarations) {
        if (node->kind == AST_FUNCTION && !node->is_called) {
            c->now = (Context){ 0 };
            renew_budget(c);
            attempt(c, check_function, node);
        }
    }
}
