/*
 * Some things are found out in the middle of a declaration that change how its
 * start must be checked: that a type depends on a mode, that a loop's counter
 * indexes registers, or that a file is indexed at run time. The checker then
 * notes the need and starts the declaration again.
 */
#include "lang/check/checker.h"

void run_with_retries(Checker *c, void (*action)(Checker *c, void *data),
                      void *data)
{
    Needs *needs = &(Needs){ .mode_count = 0 };
    const Context start = c->now;

    setjmp(needs->again);
    c->now = start;
    c->now.needs = needs;
    action(c, data);
    c->now.needs = start.needs;
}

void retry(Checker *c)
{
    longjmp(c->now.needs->again, 1);
}

void note_need(Checker *c, GSList **list, const void *item)
{
    *list = NEW(c, GSList, (void *)item, *list);
}

bool must_unroll(const Checker *c, const Ast *counter)
{
    return c->now.needs && g_slist_find(c->now.needs->unrolled, counter);
}

/* A mode that `expr` reads and that is not needed yet, or NULL. */
static const Symbol *find_new_mode(const Needs *needs, const Expr *expr)
{
    if (!expr || !(expr->depends & DEPENDS_ON_MODE)) {
        return NULL;
    }
    if (expr->kind == EXPR_MODE) {
        FOR_POINTERS (const Symbol, mode, needs->modes, needs->mode_count) {
            if (mode == expr->mode) {
                return NULL;
            }
        }
        return expr->mode;
    }
    const Symbol *mode = find_new_mode(
        needs, expr->kind == EXPR_READ ? expr->place->index : expr->a);

    mode = mode ? mode : find_new_mode(needs, expr->b);
    return mode ? mode : find_new_mode(needs, expr->c);
}

void ask_for_constant(Checker *c, Location at, const Expr *expr)
{
    Needs *needs = c->now.needs;

    if (expr->depends != DEPENDS_ON_MODE) {
        return;
    }
    const Symbol *mode = needs ? find_new_mode(needs, expr) : NULL;

    if (mode) {
        needs->mode_bits += mode->type->bits;
        if (needs->mode_bits > MAX_CHOOSING_BITS) {
            needs->mode_bits -= mode->type->bits;
            fail(c, at,
                 "the modes that choose types or registers have at most %d "
                 "bits together; split '%s' into smaller modes",
                 MAX_CHOOSING_BITS, mode->name);
        }
        needs->modes[needs->mode_count++] = mode;
        retry(c);
    }
    if (c->now.awaits_member) {
        c->is_deferring = true;
        abandon(c);
    }
    if (c->now.is_alias) {
        return;
    }
    mode = find_new_mode(&(Needs){ .mode_count = 0 }, expr);
    if (mode && mode->property) {
        fail(c, at,
             "the CPU model chooses '%s', so it is not known here; declare the "
             "greatest size, and use it in a body, a function or a 'when'",
             mode->name);
    }
    fail(c, at,
         "a mode is not known here; use it in a body or a function, or "
         "give each value a member with 'for' and 'when'");
}

typedef struct ModeAction {
    void (*action)(Checker *c, void *data);
    void *data;
} ModeAction;

/* Halves the values that the first undecided mode can have. */
static Value narrow_modes(Checker *c, const Ast *node, bool truth G_GNUC_UNUSED,
                          const void *data)
{
    const Needs *needs = c->now.needs;
    const ModeAction *leaf = data;

    FOR_POINTERS (const Symbol, mode, needs->modes, needs->mode_count) {
        const Expr *value = term_mode(c, node->at, mode);
        const long least = mpz_get_si(value->range.lo);
        const long middle = least + (mpz_get_si(value->range.hi) - least) / 2;

        if (value->kind != EXPR_CONSTANT) {
            return branch(c, node, term_op_small(c, OP_LE, value, middle),
                          narrow_modes, data);
        }
    }
    leaf->action(c, leaf->data);
    return (Value){ .kind = VALUE_NONE };
}

void branch_on_modes(Checker *c, const Ast *node,
                     void (*action)(Checker *c, void *data), void *data)
{
    narrow_modes(c, node, true, &(ModeAction){ action, data });
}
