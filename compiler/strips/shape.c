/* What stays the same in a loop, what moves with its counter, and its guard. */
#include "compiler/strips/splitter.h"

/* Scales and constants stay below this, so that their products fit. */
#define MAX_FACTOR_BITS 24

bool is_own(const Splitter *s, const Storage *storage)
{
    return storage->kind == STORAGE_TABLE ||
           (storage->kind == STORAGE_VARIABLE &&
            s->mentions[storage->index] == s->form_mentions[storage->index]);
}

bool is_invariant_in(const Splitter *s, const Expr *expr)
{
    if (!expr || !(expr->depends & DEPENDS_ON_RUN)) {
        return true;
    }
    if (expr->depends & DEPENDS_ON_EFFECT) {
        return false;
    }
    if (expr->kind == EXPR_LOCAL) {
        return !s->locals[expr->local->index];
    }
    if (expr->kind == EXPR_READ) {
        return !s->is_written[expr->place->storage->index] &&
               is_invariant_in(s, expr->place->index);
    }
    return is_invariant_in(s, expr->a) && is_invariant_in(s, expr->b) &&
           is_invariant_in(s, expr->c);
}

const Expr *flag_condition(const Stmt *stmt)
{
    const Expr *value = stmt->value;

    if (stmt->kind == STMT_SET_FLAG) {
        return value;
    }
    return stmt->kind == STMT_ASSIGN && value->kind == EXPR_OP &&
                   value->op == OP_OR && value->a->kind == EXPR_READ &&
                   value->a->place->storage == stmt->place->storage &&
                   value->a->place->type == stmt->place->storage->type &&
                   stmt->place->type == stmt->place->storage->type &&
                   range_fits(value->b->range, 1, false)
               ? value->b
               : NULL;
}

bool is_loop_flag(const Splitter *s, const Storage *storage)
{
    return !is_own(s, storage) &&
           s->flag_mentions[storage->index] == s->mentions[storage->index];
}

static bool is_small(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT &&
           range_fits(expr->range, MAX_FACTOR_BITS, true);
}

static Linear scaled(const Splitter *s, Linear x, int64_t factor)
{
    const Expr *by = number_term(s->arena, factor);

    return factor == 1
               ? x
               : (Linear){ x.scale * factor, x.constant * factor,
                           x.outside
                               ? operation_of(s->arena, OP_MUL, x.outside, by)
                               : NULL,
                           x.inside
                               ? operation_of(s->arena, OP_MUL, x.inside, by)
                               : NULL };
}

/* False if the operation is not linear. */
static bool combine(const Splitter *s, const Expr *expr, Linear *result)
{
    const Op op = expr->op;

    if (op == OP_ADD || op == OP_SUB) {
        const Linear a = linear_of(s, expr->a);
        const Linear b =
            scaled(s, linear_of(s, expr->b), op == OP_ADD ? 1 : -1);

        *result =
            (Linear){ a.scale + b.scale, a.constant + b.constant,
                      operation_of(s->arena, OP_ADD, a.outside, b.outside),
                      operation_of(s->arena, OP_ADD, a.inside, b.inside) };
        return true;
    }
    if (op != OP_MUL && op != OP_SHL && op != OP_DIV) {
        return false;
    }
    const bool is_swapped = op == OP_MUL && is_small(expr->a);
    const Expr *number = is_swapped ? expr->a : expr->b;

    if (!is_small(number)) {
        return false;
    }
    const int64_t n = mpz_get_si(number->range.lo);
    const Linear x = linear_of(s, is_swapped ? expr->b : expr->a);

    if (op == OP_DIV) {
        *result = (Linear){ x.scale / n, x.constant / n, NULL, NULL };
        return !x.outside && !x.inside && x.scale % n == 0 &&
               x.constant % n == 0;
    }
    *result = scaled(s, x, op == OP_MUL ? n : 1 << MIN(n, MAX_FACTOR_BITS));
    return op == OP_MUL || n < MAX_FACTOR_BITS;
}

Linear linear_of(const Splitter *s, const Expr *expr)
{
    Linear result;

    if (is_small(expr)) {
        return (Linear){ .constant = mpz_get_si(expr->range.lo) };
    }
    if (expr->kind == EXPR_LOCAL && s->locals[expr->local->index] &&
        s->locals[expr->local->index]->scale) {
        return *s->locals[expr->local->index];
    }
    if (expr->kind == EXPR_OP && combine(s, expr, &result) &&
        MAX(ABS(result.scale), ABS(result.constant)) < 1 << MAX_FACTOR_BITS) {
        return result;
    }
    return is_invariant_in(s, expr) ? (Linear){ .outside = expr }
                                    : (Linear){ .inside = expr };
}

static void note_place(const Place *place, bool is_written, void *data)
{
    const Splitter *s = data;
    const Storage *storage = place->storage;

    s->mentions[storage->index]++;
    s->is_written[storage->index] |= is_written;
}

static bool note_statement(const Stmt *stmt, void *data)
{
    static const Linear varying = { 0, 0, NULL, NULL };
    const Splitter *s = data;

    if (stmt->local) {
        s->locals[stmt->local->index] = &varying;
    }
    if (flag_condition(stmt)) {
        s->flag_mentions[stmt->place->storage->index] +=
            1 + (stmt->kind == STMT_ASSIGN);
    }
    s->loop->accesses_memory |=
        stmt->kind == STMT_LOAD || stmt->kind == STMT_STORE;
    return true;
}

static bool note_let(const Stmt *stmt, void *data)
{
    const Splitter *s = data;

    if (stmt->kind != STMT_LET) {
        return true;
    }
    if (is_invariant_in(s, stmt->value) &&
        range_bits(stmt->local->range) <= 64) {
        s->locals[stmt->local->index] = NULL;
        g_ptr_array_add(s->loop->prologue, (void *)stmt);
        return true;
    }
    const Linear value = linear_of(s, stmt->value);

    /* Anything more could have changed by the time that the local is used. */
    if (!value.inside) {
        s->locals[stmt->local->index] =
            arena_copy(s->arena, &value, sizeof(value));
    }
    return true;
}

static bool is_own_bit(const Splitter *s, const Expr *expr)
{
    const Place *place = expr->kind == EXPR_READ ? expr->place : NULL;

    return place && is_scalable(place->storage) && place->type->bits == 1 &&
           !place->type->is_signed && place->index->kind == EXPR_LOCAL &&
           place->index->local == s->loop->stmt->local;
}

/*
 * The condition with the turn's bit of one operand replaced by `bit`, or NULL
 * if anything else in it varies.
 */
static const Expr *given_bit(const Splitter *s, const Expr *expr, bool bit)
{
    if (is_invariant_in(s, expr)) {
        return expr;
    }
    if (is_own_bit(s, expr)) {
        const Storage *other = s->loop->guard;

        s->loop->guard = expr->place->storage;
        return other && other != s->loop->guard ? NULL
                                                : number_term(s->arena, bit);
    }
    if (expr->kind != EXPR_OP && expr->kind != EXPR_SELECT &&
        expr->kind != EXPR_WRAP) {
        return NULL;
    }
    Expr *copy = arena_copy(s->arena, expr, sizeof(*expr));
    const Expr **parts[] = { &copy->a, &copy->b, &copy->c };

    FOR_TABLE (part, parts) {
        if (**part && !(**part = given_bit(s, **part, bit))) {
            return NULL;
        }
    }
    return copy;
}

static void find_guard(Splitter *s)
{
    ScalableLoop *loop = s->loop;
    const Stmt *only = s->body;

    while (only && only->kind == STMT_LET && !s->locals[only->local->index]) {
        only = only->next;
    }
    if (!only || only->kind != STMT_IF || only->otherwise || only->next) {
        return;
    }
    loop->runs_if[0] = given_bit(s, only->value, false);
    loop->runs_if[1] = given_bit(s, only->value, true);
    if (loop->runs_if[0] &&
        !(loop->guard && s->is_written[loop->guard->index])) {
        s->body = only->body;
    } else {
        loop->runs_if[0] = loop->runs_if[1] = NULL;
        loop->guard = NULL;
    }
}

void find_shape(Splitter *s)
{
    static const Linear counter = { .scale = 1 };
    const Stmt *stmt = s->loop->stmt;

    s->body = stmt->body;
    s->locals[stmt->local->index] = &counter;
    visit_block(&(Visitor){ note_statement, NULL, s, note_place }, s->body);
    visit_block(&(Visitor){ note_let, .data = s }, s->body);
    find_guard(s);
}
