/*
 * Follows lang/interpret/interpret.c. An integer is a formula wide enough to be
 * exact. Loops are unrolled, and both arms of a branch run under a guard.
 */
#include "compiler/smt/walk.h"

#define MAX_TERMS 2000000
#define MAX_STATEMENTS 2000000

static void run_block(Walk *walk, const Stmt *stmt);

static void check_limits(Walk *walk)
{
    if (formulas_count(walk->terms) > MAX_TERMS) {
        walk->obstacle =
            "its formula has too many terms, and the limit is " G_STRINGIFY(
                MAX_TERMS);
    } else if (walk->statements > MAX_STATEMENTS) {
        walk->obstacle =
            "it runs too many statements, and the limit is " G_STRINGIFY(
                MAX_STATEMENTS);
    }
}

static Number evaluate_op(Walk *walk, const Expr *expr)
{
    Number a = walk_evaluate(walk, expr->a);
    Number b = expr->b ? walk_evaluate(walk, expr->b) : a;
    Op op = expr->op;
    int64_t x, y, result;

    check_limits(walk);
    if (walk->obstacle) {
        return a;
    }
    if (number_is_known(b, &y) && y > 0) {
        if (number_is_known(a, &x) && op != OP_SHL &&
            op_apply_int64(&result, op, x, y)) {
            return number_of(walk->terms, result);
        }
        if ((op == OP_DIV || op == OP_MOD) && (y & (y - 1)) == 0) {
            b = number_of(walk->terms,
                          op == OP_DIV ? __builtin_ctzll(y) : y - 1);
            op = op == OP_DIV ? OP_SHR : OP_AND;
        }
    }
    return number_operate(op, a, b, expr->range);
}

static const Formula *condition_of(Walk *walk, const Expr *expr)
{
    return number_sized(walk_evaluate(walk, expr), 1);
}

static Number evaluate_select(Walk *walk, const Expr *expr)
{
    const Formula *condition = condition_of(walk, expr->a);
    const Formula *guard = walk->guard;

    if (condition->kind == FORMULA_CONSTANT) {
        return walk_evaluate(walk, condition->value ? expr->b : expr->c);
    }
    walk->guard = both(guard, condition);
    Number b = walk_evaluate(walk, expr->b);
    walk->guard = both(guard, formula_not(condition));
    Number c = walk_evaluate(walk, expr->c);
    walk->guard = guard;
    return number_choose(condition, b, c);
}

Number walk_evaluate(Walk *walk, const Expr *expr)
{
    const Meaning *meaning = walk->meaning;

    /* A block that was given up has left its locals unset. */
    if (walk->obstacle) {
        return number_of(walk->terms, 0);
    }
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return (Number){ formula_of_int(walk->terms, expr->range.lo, 0,
                                        range_bits(expr->range)),
                         mpz_sgn(expr->range.lo) < 0 };
    case EXPR_LOCAL:
        return walk->locals[expr->local->index];
    case EXPR_FIELD:
        return (Number){ meaning->fields[expr->operand->index],
                         mpz_sgn(expr->operand->field_range.lo) < 0 };
    case EXPR_MODE:
        return (Number){ meaning->modes[expr->mode->index],
                         expr->mode->type->is_signed };
    case EXPR_PC:
        return (Number){ meaning->pc, false };
    case EXPR_READ:
        return (Number){ walk_read(walk, expr->place),
                         expr->place->type->is_signed };
    case EXPR_OP:
        return evaluate_op(walk, expr);
    case EXPR_WRAP:
        return (Number){ number_sized(walk_evaluate(walk, expr->a),
                                      expr->type->bits),
                         expr->type->is_signed };
    case EXPR_SELECT:
        return evaluate_select(walk, expr);
    case EXPR_BLOCK:
        run_block(walk, expr->body);
        return walk_evaluate(walk, expr->a);
    case EXPR_FLOAT:
        return walk_float_call(walk, expr->call);
    }
    g_assert_not_reached();
}

static void run_guarded(Walk *walk, const Formula *condition, const Stmt *body)
{
    const Formula *guard = walk->guard;

    walk->guard = both(guard, condition);
    if (!formula_is(walk->guard, 0)) {
        run_block(walk, body);
    }
    walk->guard = guard;
}

static void run_for(Walk *walk, const Stmt *stmt)
{
    int64_t last = mpz_get_si(stmt->local->range.hi);

    for (int64_t i = mpz_get_si(stmt->local->range.lo);
         i <= last && !walk->obstacle; i++) {
        walk->locals[stmt->local->index] = number_of(walk->terms, i);
        run_block(walk, stmt->body);
    }
}

static void run_statement(Walk *walk, const Stmt *stmt)
{
    const Place *place = stmt->place;
    const Formula *value;

    switch (stmt->kind) {
    case STMT_LET:
        walk->locals[stmt->local->index] = walk_evaluate(walk, stmt->value);
        break;
    case STMT_EVALUATE:
        walk_evaluate(walk, stmt->value);
        break;
    case STMT_ASSIGN:
        walk_write(
            walk, place,
            number_sized(walk_evaluate(walk, stmt->value), place->type->bits));
        break;
    case STMT_COPY:
        walk_write(walk, place, walk_read(walk, stmt->source));
        break;
    case STMT_CLEAR:
        walk_write(walk, place,
                   formula_constant(walk->terms, place->type->bits, 0));
        break;
    case STMT_SET_FLAG:
        value = condition_of(walk, stmt->value);
        walk_set_flag(walk, place, value);
        break;
    case STMT_IF:
        value = condition_of(walk, stmt->value);
        run_guarded(walk, value, stmt->body);
        run_guarded(walk, formula_not(value), stmt->otherwise);
        break;
    case STMT_FOR:
        run_for(walk, stmt);
        break;
    case STMT_LOAD:
    case STMT_STORE:
    case STMT_ATOMIC:
        walk_access(walk, stmt);
        break;
    case STMT_JUMP:
        value = number_sized(walk_evaluate(walk, stmt->value),
                             walk->meaning->isa->address_bits);
        walk->next_pc = formula_ite(walk->guard, value, walk->next_pc);
        walk->meaning->jumps = either(walk->meaning->jumps, walk->guard);
        break;
    case STMT_RAISE:
        walk_fault_if(walk, walk->guard);
        break;
    case STMT_SCALABLE_FOR:
    case STMT_FAULT_AGAIN:
        g_assert_not_reached(); /* no caller takes such a form */
    case STMT_CHECK:
    case STMT_FENCE:
        break;
    }
}

static void run_block(Walk *walk, const Stmt *stmt)
{
    for (; stmt && !walk->obstacle; stmt = stmt->next) {
        run_statement(walk, stmt);
        if (walk->meaning->stops_at_fault) {
            walk->guard = both(walk->guard, formula_not(walk->meaning->faults));
        }
        walk->statements++;
        check_limits(walk);
    }
}

static Walk start_walk(Meaning *meaning, Arena *arena)
{
    const Form *form = meaning->form;

    return (Walk){
        .meaning = meaning,
        .terms = meaning->terms,
        .arena = arena,
        .storages = ARENA_NEW(arena, const Formula **, form->storage_count),
        .locals = ARENA_NEW(arena, Number, form->local_count),
        .settings =
            ARENA_NEW(arena, const Formula *, meaning->isa->environments.count),
        .events =
            ARENA_NEW(arena, const Formula *, meaning->isa->environments.count),
        .guard = formula_constant(meaning->terms, 1, 1),
    };
}

Walk walk_form(Meaning *meaning, Arena *arena)
{
    const Form *form = meaning->form;
    Walk walk = start_walk(meaning, arena);

    meaning->faults = meaning->jumps = formula_constant(walk.terms, 1, 0);
    walk.next_pc = formula_binary(FORMULA_ADD, meaning->pc,
                                  like(meaning->pc, form->encoding.bits / 8));
    for (unsigned i = 0; i < form->storage_count; i++) {
        walk_fill_storage(&walk, form->storages[i]);
    }
    run_block(&walk, form->body);
    FOR_STORAGES (storage, form) {
        if (storage->kind == STORAGE_OPERAND &&
            storage->operand->direction & DIRECTION_OUT) {
            meaning->values[storage->operand->index] =
                walk_read_whole(&walk, storage);
        } else if (storage->kind == STORAGE_FILE &&
                   !walk_is_array(&walk, storage)) {
            meaning->files[storage->file->index] =
                walk_read_whole(&walk, storage);
        }
    }
    meaning->pc = walk.next_pc;
    return walk;
}

const char *meaning_run(Meaning *meaning)
{
    g_autoptr(Arena) arena = arena_new();
    Walk walk = walk_form(meaning, arena);

    walk_finish_floats(&walk);
    return walk.obstacle;
}

const Formula *meaning_of_fields(Meaning *meaning, const Expr *expr)
{
    g_autoptr(Arena) arena = arena_new();
    Walk walk = start_walk(meaning, arena);

    return number_sized(walk_evaluate(&walk, expr), range_bits(expr->range));
}
