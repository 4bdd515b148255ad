/* A walk over the statements and expressions of the model. */
#pragma once

#include "lang/model/model.h"

/* Each is called, unless it is NULL, before the parts of its node. */
typedef struct Visitor {
    /* False passes over the statements that follow it in its block. */
    bool (*statement)(const Stmt *stmt, void *data);
    void (*expression)(const Expr *expr, void *data);
    void *data;
    void (*place)(const Place *place, bool is_written, void *data);
} Visitor;

/* They visit all that the node holds, however deep it lies. */
void visit_block(const Visitor *visitor, const Stmt *stmt);
void visit_expression(const Visitor *visitor, const Expr *expr);

/* Whether each mode in it is a parameter, and so never changes. */
bool is_of_parameters(const Expr *expr);
/* Whether it is like the branch that the checker makes for a mode that chooses
 * a type. */
bool splits_mode(const Stmt *stmt);
