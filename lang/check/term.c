/* Makes the model's expressions, each with its range, folding what it can. */
#include "lang/check/checker.h"

enum {
    MAX_TERM_SIZE = 4096
};

static unsigned own_dependence(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_FIELD:
        return DEPENDS_ON_FIELD;
    case EXPR_MODE:
        return DEPENDS_ON_MODE;
    case EXPR_LOCAL:
    case EXPR_PC:
        return DEPENDS_ON_RUN;
    case EXPR_READ:
        if (expr->place->storage->kind == STORAGE_TABLE) {
            return 0;
        }
        return DEPENDS_ON_RUN |
               (cell_of(expr->place)->is_fixed ? 0 : DEPENDS_ON_WRITES);
    case EXPR_BLOCK:
    case EXPR_FLOAT:
        return DEPENDS_ON_RUN | DEPENDS_ON_EFFECT;
    default:
        return 0;
    }
}

const Expr *term_new(Checker *c, Expr expr)
{
    const Expr *parts[] = {
        expr.kind == EXPR_READ ? expr.place->index : expr.a,
        expr.b,
        expr.c,
    };
    int64_t end;

    expr.depends = (uint8_t)own_dependence(&expr);
    expr.size = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && parts[i]; i++) {
        expr.depends |= parts[i]->depends;
        expr.size += parts[i]->size;
    }
    if (expr.size > MAX_TERM_SIZE) {
        fail(c, expr.at, "this expands to more than %d operations",
             MAX_TERM_SIZE);
    }
    expr.range = known_range(c, &expr);
    if (range_is_constant(expr.range) && !(expr.depends & DEPENDS_ON_EFFECT)) {
        return term_constant(c, expr.at, expr.range.lo);
    }
    expr.is_narrow =
        int_to_int64(expr.range.lo, &end) && int_to_int64(expr.range.hi, &end);
    return arena_copy(c->arena, &expr, sizeof(expr));
}

const Expr *term_constant(Checker *c, Location at, Int value)
{
    Expr *expr = ARENA_NEW(c->arena, Expr, 1);

    *expr = expr_constant(at, value);
    return expr;
}

const Expr *term_small(Checker *c, Location at, int64_t value)
{
    return term_constant(c, at, int_of(c->arena, value));
}

bool term_is(const Expr *expr, long value)
{
    return expr->kind == EXPR_CONSTANT &&
           mpz_cmp_si(expr->range.lo, value) == 0;
}

static bool is_truth(const Expr *expr)
{
    return mpz_sgn(expr->range.lo) >= 0 && mpz_cmp_ui(expr->range.hi, 1) <= 0;
}

/* Whether `a op b` is always `a`. */
static bool keeps_first(Op op, const Expr *a, const Expr *b)
{
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_SHR:
        return term_is(b, 0);
    case OP_MUL:
    case OP_DIV:
        return term_is(b, 1);
    case OP_MOD:
        return mpz_sgn(a->range.lo) >= 0 &&
               mpz_cmp(a->range.hi, b->range.lo) < 0;
    case OP_AND:
        return term_is(b, -1) || (term_is(b, 1) && is_truth(a));
    case OP_MIN:
        return mpz_cmp(a->range.hi, b->range.lo) <= 0;
    case OP_MAX:
        return mpz_cmp(b->range.hi, a->range.lo) <= 0;
    case OP_NE:
        return term_is(b, 0) && is_truth(a);
    case OP_ABS:
        return mpz_sgn(a->range.lo) >= 0;
    default:
        return false;
    }
}

Range term_range(Checker *c, Op op, Range a, Range b)
{
    const size_t limbs =
        mpz_size(a.lo) + mpz_size(a.hi) + mpz_size(b.lo) + mpz_size(b.hi);
    const bool is_bitwise = op == OP_AND || op == OP_OR || op == OP_XOR;

    c->work += limbs * (range_is_constant(a) && range_is_constant(b) ? 1
                        : is_bitwise ? 8 * WORK_OF_STEP
                                     : WORK_OF_STEP / 2);
    return op_range(c->arena, op, a, b);
}

const Expr *term_op(Checker *c, Location at, Op op, const Expr *a,
                    const Expr *b)
{
    if (keeps_first(op, a, b)) {
        return a;
    }
    if (op_has(op, TRAIT_COMMUTES) && keeps_first(op, b, a)) {
        return b;
    }
    Range range = term_range(c, op, a->range, (b ? b : a)->range);
    if ((mpz_size(range.lo) > 1 || mpz_size(range.hi) > 1) &&
        range_bits(range) > MAX_VALUE_BITS) {
        fail(c, at, "this value can need %u bits, and the limit is %d",
             range_bits(range), MAX_VALUE_BITS);
    }
    if (range_is_constant(range)) {
        return term_constant(c, at, range.lo);
    }
    return TERM(c, EXPR_OP, at, range, .op = op, .a = a, .b = b);
}

const Expr *term_op_small(Checker *c, Op op, const Expr *a, int64_t b)
{
    return term_op(c, a->at, op, a, term_small(c, a->at, b));
}

const Expr *term_wrap(Checker *c, const Expr *a, const Type *type)
{
    if (range_fits(a->range, type->bits, type->is_signed)) {
        return a;
    }
    Range range = range_wrap(c->arena, a->range, type->bits, type->is_signed);

    return TERM(c, EXPR_WRAP, a->at, range, .a = a, .type = type);
}

const Expr *term_truth(Checker *c, const Expr *a)
{
    return is_truth(a) ? a : term_op_small(c, OP_NE, a, 0);
}

const Expr *term_select(Checker *c, const Expr *condition, const Expr *yes,
                        const Expr *no)
{
    if (condition->kind == EXPR_CONSTANT) {
        return term_is(condition, 0) ? no : yes;
    }
    if (term_is(yes, 1) && term_is(no, 0)) {
        return condition;
    }
    return TERM(c, EXPR_SELECT, condition->at,
                range_union(yes->range, no->range), .a = condition, .b = yes,
                .c = no);
}

const Expr *term_read(Checker *c, Location at, const Place *place, Range range)
{
    cell_of(place)->read_at = c->clock;
    return TERM(c, EXPR_READ, at, range, .place = place);
}

const Expr *term_field(Checker *c, Location at, const Operand *operand)
{
    return TERM(c, EXPR_FIELD, at, operand->field_range, .operand = operand);
}

bool term_is_all_narrow(const Expr *expr)
{
    return !expr ||
           (expr->is_narrow &&
            term_is_all_narrow(expr->kind == EXPR_READ ? expr->place->index
                                                       : expr->a) &&
            term_is_all_narrow(expr->b) && term_is_all_narrow(expr->c));
}

/* Rebuilt, and held to the range that it has where control reaches it. */
static const Expr *rebuild_within(Checker *c, const Expr *expr)
{
    const Location at = expr->at;
    const Expr *free = term_rebuild(c, expr);

    return free ? term_op(c, at, OP_MIN,
                          term_op(c, at, OP_MAX, free,
                                  term_constant(c, at, expr->range.lo)),
                          term_constant(c, at, expr->range.hi))
                : NULL;
}

static const Expr *rebuild_op(Checker *c, const Expr *expr)
{
    const Op op = expr->op;
    const bool is_natural = op_has(op, TRAIT_NATURAL);
    const Expr *a = (is_natural ? rebuild_within : term_rebuild)(c, expr->a);
    const Expr *b = !expr->b || !a ? NULL
                    : is_natural || op_has(op, TRAIT_SHIFTS)
                        ? rebuild_within(c, expr->b)
                        : term_rebuild(c, expr->b);

    if (!a || (expr->b && !b)) {
        return NULL;
    }
    if (op_has(op, TRAIT_DIVIDES) && may_be_zero(c, b)) {
        b = term_select(c, term_truth(c, b), b, term_small(c, b->at, 1));
    }
    return term_op(c, expr->at, op, a, b);
}

static const Expr *rebuild_read(Checker *c, const Expr *expr)
{
    const Storage *table = expr->place->storage;
    const Expr *index = table->kind == STORAGE_TABLE
                            ? rebuild_within(c, expr->place->index)
                            : NULL;
    const List *list = cell_of(expr->place)->origin;

    return !index ? NULL
           : index->kind == EXPR_CONSTANT
               ? list->items[mpz_get_ui(index->range.lo)].expr
               : table_item(c, expr->at, list, table->name, index);
}

const Expr *term_rebuild(Checker *c, const Expr *expr)
{
    const Expr *parts[3];

    spend(c, expr->at);
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return expr;
    case EXPR_FIELD:
        return term_field(c, expr->at, expr->operand);
    case EXPR_MODE:
        return term_mode(c, expr->at, expr->mode);
    case EXPR_LOCAL:
        expr = ((const Definition *)expr->local)->value;
        return expr ? term_rebuild(c, expr) : NULL;
    case EXPR_READ:
        return rebuild_read(c, expr);
    case EXPR_OP:
        return rebuild_op(c, expr);
    case EXPR_WRAP:
        parts[0] = term_rebuild(c, expr->a);
        return parts[0] ? term_wrap(c, parts[0], expr->type) : NULL;
    case EXPR_SELECT:
        parts[0] = term_rebuild(c, expr->a);
        parts[1] = parts[0] ? term_rebuild(c, expr->b) : NULL;
        parts[2] = parts[1] ? term_rebuild(c, expr->c) : NULL;
        return parts[2]
                   ? term_select(c, term_truth(c, parts[0]), parts[1], parts[2])
                   : NULL;
    default:
        return NULL;
    }
}
