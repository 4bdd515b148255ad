/* Making and comparing expressions of the model, without the checker. */
#include "compiler/strips/splitter.h"

const Type *int_type_of(Arena *arena, unsigned bits, bool is_signed)
{
    return ARENA_MAKE(arena, Type, TYPE_INT, bits, is_signed,
                      .name = "integer");
}

const Type *array_of(Arena *arena, const Type *lane, unsigned count)
{
    return ARENA_MAKE(arena, Type, TYPE_BITS, lane->bits * count, .lane = lane,
                      .name = "lanes");
}

const Expr *number_term(Arena *arena, int64_t value)
{
    Expr *expr = ARENA_NEW(arena, Expr, 1);

    *expr = expr_constant((Location){ NULL, 0, 0 }, int_of(arena, value));
    return expr;
}

static const Expr *keep(Arena *arena, Expr expr)
{
    if (range_is_constant(expr.range)) {
        expr = expr_constant(expr.at, expr.range.lo);
    } else {
        expr.depends = DEPENDS_ON_RUN;
    }
    return arena_copy(arena, &expr, sizeof(expr));
}

const Expr *operation_of(Arena *arena, Op op, const Expr *a, const Expr *b)
{
    if (!a || !b) {
        return a ? a : b;
    }
    return keep(arena,
                (Expr){ EXPR_OP, .op = op, .a = a, .b = b,
                        .range = op_range(arena, op, a->range, b->range) });
}

const Expr *wrap_of(Arena *arena, const Expr *a, const Type *type)
{
    return range_fits(a->range, type->bits, type->is_signed)
               ? a
               : keep(arena, (Expr){ EXPR_WRAP, .a = a, .type = type,
                                     .range = range_of_type(arena, type->bits,
                                                            type->is_signed) });
}

const Expr *read_of(Arena *arena, const Place *place)
{
    return keep(arena,
                (Expr){ EXPR_READ, .place = place,
                        .range = range_of_type(arena, place->type->bits,
                                               place->type->is_signed) });
}

static bool same_type(const Type *a, const Type *b)
{
    return a->bits == b->bits && a->is_signed == b->is_signed;
}

bool same_value(const Expr *a, const Expr *b)
{
    if (a == b || !a || !b || a->kind != b->kind) {
        return a == b;
    }
    switch (a->kind) {
    case EXPR_CONSTANT:
        return mpz_cmp(a->range.lo, b->range.lo) == 0;
    case EXPR_LOCAL:
        return a->local == b->local;
    case EXPR_FIELD:
        return a->operand == b->operand;
    case EXPR_MODE:
        return a->mode == b->mode;
    case EXPR_PC:
        return true;
    case EXPR_READ:
        return a->place->storage == b->place->storage &&
               same_type(a->place->type, b->place->type) &&
               same_value(a->place->index, b->place->index);
    case EXPR_WRAP:
        return same_type(a->type, b->type) && same_value(a->a, b->a);
    case EXPR_OP:
    case EXPR_SELECT:
        return a->op == b->op && same_value(a->a, b->a) &&
               same_value(a->b, b->b) && same_value(a->c, b->c);
    case EXPR_BLOCK:
    case EXPR_FLOAT:
        break;
    }
    return false;
}
