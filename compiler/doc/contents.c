/* Lists what a form's body mentions. */
#include "compiler/doc/notes.h"

static void note_expression(const Expr *expr, void *data)
{
    Contents *contents = data;

    if (expr->kind == EXPR_CONSTANT) {
        g_ptr_array_add(contents->constants, (void *)expr->range.lo);
    } else if (expr->kind == EXPR_MODE) {
        g_ptr_array_add(contents->modes, (void *)expr->mode);
    } else if (expr->kind == EXPR_FLOAT) {
        g_ptr_array_add(contents->environments,
                        (void *)expr->call->environment);
        g_ptr_array_add(contents->calls, (void *)expr->call);
    }
}

static bool note_statement(const Stmt *stmt, void *data)
{
    Contents *contents = data;
    const Storage *written = stmt->place ? stmt->place->storage : NULL;

    if (stmt->kind == STMT_RAISE || stmt->kind == STMT_CHECK) {
        g_ptr_array_add(stmt->kind == STMT_RAISE ? contents->exceptions
                                                 : contents->checks,
                        (void *)stmt->symbol);
    }
    /* Saturating a value that always fits does not set the flag. */
    if (written && written->operand &&
        (stmt->kind != STMT_SET_FLAG || mpz_sgn(stmt->value->range.hi) > 0)) {
        contents->written |= 1U << written->operand->index;
    }
    if (written && written->kind == STORAGE_FILE) {
        g_ptr_array_add(contents->indexed, (void *)written->file);
    }
    contents->needs_alignment |= stmt->alignment > 1;
    return stmt->kind != STMT_RAISE;
}

Contents find_contents(Heap *heap, const Form *form)
{
    Contents contents = {
        .modes = heap_list(heap),
        .exceptions = heap_list(heap),
        .checks = heap_list(heap),
        .environments = heap_list(heap),
        .calls = heap_list(heap),
        .constants = heap_list(heap),
        .indexed = heap_list(heap),
    };

    visit_block(&(Visitor){ note_statement, note_expression, &contents },
                form->body);
    remove_repeats(contents.modes, NULL, NULL);
    remove_repeats(contents.environments, NULL, NULL);
    return contents;
}
