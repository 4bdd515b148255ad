/*
 * Follows lang/interpret.c. An integer is a formula wide enough to be exact.
 * Loops are unrolled, and both arms of a branch run under a guard.
 */
#include "compiler/smt/meaning.h"

#include "compiler/smt/cases.h"

#define MAX_TERMS 2000000
#define MAX_STATEMENTS 2000000

typedef struct Number {
    const Formula *term;
    bool is_signed;
} Number;

typedef struct Walk {
    Meaning *meaning;
    Formulas *terms;
    Arena *arena;
    /* Each storage in cells of cell_bits(), so that a write is cheap. */
    const Formula ***storages;
    Number *locals;
    const Formula *guard, *next_pc;
    const char *obstacle;
    unsigned statements;
} Walk;

static Number evaluate(Walk *walk, const Expr *expr);
static void run_block(Walk *walk, const Stmt *stmt);

static const Formula *sized(Number number, unsigned bits)
{
    return formula_resize(number.term, bits, number.is_signed);
}

/* Drops the bits that only repeat the sign. */
static Number trimmed(const Formula *term, bool is_signed)
{
    unsigned bits = formula_significant_bits(term, is_signed);
    return (Number){ formula_extract(term, 0, bits), is_signed };
}

static Number small_number(const Walk *walk, int64_t value)
{
    return trimmed(formula_constant(walk->terms, 64, value), true);
}

static bool is_known(Number number, int64_t *value)
{
    if (number.term->kind != FORMULA_CONSTANT ||
        number.term->bits + !number.is_signed > 64) {
        return false;
    }
    *value = (int64_t)sized(number, 64)->value;
    return true;
}

static const Formula *constant_bits(const Walk *walk, Int value, unsigned first,
                                    unsigned bits)
{
    const Formula *low =
        formula_constant(walk->terms, MIN(bits, 64), int_bits(value, first));
    return bits > 64 ? formula_concat(low, constant_bits(walk, value,
                                                         first + 64, bits - 64))
                     : low;
}

static unsigned cell_bits(const Storage *storage)
{
    return storage->type->kind == TYPE_BITS ? 8 : 1;
}

static const Formula *read_bits(const Walk *walk, const Storage *storage,
                                unsigned first, unsigned bits)
{
    if (storage->kind == STORAGE_TABLE) {
        return constant_bits(walk, storage->contents, first, bits);
    }
    unsigned cell = cell_bits(storage);
    return formula_extract(
        formula_join(walk->storages[storage->index] + first / cell,
                     (first % cell + bits + cell - 1) / cell),
        first % cell, bits);
}

static void write_bits(Walk *walk, const Storage *storage, unsigned first,
                       const Formula *value)
{
    unsigned cell = cell_bits(storage);

    for (unsigned done = 0; done < value->bits;) {
        const Formula **slot =
            &walk->storages[storage->index][(first + done) / cell];
        unsigned below = (first + done) % cell;
        unsigned bits = MIN(cell - below, value->bits - done);
        const Formula *part = formula_extract(value, done, bits);

        if (below) {
            part = formula_concat(formula_extract(*slot, 0, below), part);
        }
        if (part->bits < cell) {
            part = formula_concat(
                part, formula_extract(*slot, part->bits, cell - part->bits));
        }
        *slot = part;
        done += bits;
    }
}

/* The lanes that a place may be. */
typedef struct Lanes {
    const Formula *index;
    unsigned first, count;
} Lanes;

static Lanes lanes_of(Walk *walk, const Place *place)
{
    Range range = place->index->range;
    int64_t last = place->storage->type->bits / place->type->bits - 1;
    int64_t low = mpz_get_si(range.lo), high = mpz_get_si(range.hi);
    Number index = evaluate(walk, place->index);

    if (is_known(index, &low)) {
        high = low;
    }
    /* Where control cannot reach, an index may be anything. */
    low = CLAMP(low, 0, last);
    high = CLAMP(high, low, last);
    return (Lanes){ sized(index, 64), low, high - low + 1 };
}

static const Formula *read_lane(const Walk *walk, const Place *place,
                                unsigned lane)
{
    unsigned bits = place->type->bits;
    return read_bits(walk, place->storage, lane * bits, bits);
}

static const Formula *read_place(Walk *walk, const Place *place)
{
    Lanes lanes = lanes_of(walk, place);
    if (lanes.count == 1) {
        return read_lane(walk, place, lanes.first);
    }
    g_autofree const Formula **choices = g_new(const Formula *, lanes.count);
    for (unsigned i = 0; i < lanes.count; i++) {
        choices[i] = read_lane(walk, place, lanes.first + i);
    }
    return formula_choose(lanes.index, lanes.first, choices, lanes.count - 1,
                          choices[lanes.count - 1]);
}

static void write_place(Walk *walk, const Place *place, const Formula *value)
{
    Lanes lanes = lanes_of(walk, place);

    for (unsigned lane = lanes.first; lane < lanes.first + lanes.count;
         lane++) {
        const Formula *new = value;
        if (lanes.count > 1 || !formula_is(walk->guard, 1)) {
            const Formula *old = read_lane(walk, place, lane);
            new = lanes.count > 1
                      ? formula_ite(formula_binary(FORMULA_EQ, lanes.index,
                                                   formula_constant(walk->terms,
                                                                    64, lane)),
                                    new, old)
                      : new;
            new = formula_ite(walk->guard, new, old);
        }
        write_bits(walk, place->storage, lane * place->type->bits, new);
    }
}

/* Enough for both as signed numbers. */
static unsigned joint_bits(Number a, Number b)
{
    return MAX(a.term->bits + !a.is_signed, b.term->bits + !b.is_signed);
}

static const Formula *apply(FormulaKind kind, Number a, Number b, unsigned bits)
{
    return formula_binary(kind, sized(a, bits), sized(b, bits));
}

static const Formula *is_less(Number a, Number b)
{
    return apply(FORMULA_SLT, a, b, joint_bits(a, b));
}

static Number exactly(FormulaKind kind, Number a, Number b, unsigned bits)
{
    return trimmed(apply(kind, a, b, bits), true);
}

static Number truth(const Formula *bit)
{
    return (Number){ bit, false };
}

static Number choose(const Formula *condition, Number a, Number b)
{
    unsigned bits = joint_bits(a, b);
    return trimmed(formula_ite(condition, sized(a, bits), sized(b, bits)),
                   true);
}

static bool is_natural(Number number)
{
    return !number.is_signed ||
           formula_is(formula_extract(number.term, number.term->bits - 1, 1),
                      0);
}

/* A remainder is spelled out, as compiled code has it. */
static Number divide_naturals(Op op, Number a, Number b)
{
    a = trimmed(a.term, false);
    b = trimmed(b.term, false);
    unsigned bits = MAX(a.term->bits, b.term->bits);
    Number quotient = { apply(FORMULA_UDIV, a, b, bits), false };
    if (op == OP_DIV) {
        return quotient;
    }
    Number product = { apply(FORMULA_MUL, quotient, b, bits), false };
    return (Number){ apply(FORMULA_SUB, a, product, bits), false };
}

/* `range` bounds a left shift, whose count may have any number of bits. */
static Number operate(const Walk *walk, Op op, Number a, Number b, Range range)
{
    static const FormulaKind kinds[OP_COUNT] = {
        [OP_ADD] = FORMULA_ADD, [OP_SUB] = FORMULA_SUB, [OP_AND] = FORMULA_AND,
        [OP_OR] = FORMULA_OR,   [OP_XOR] = FORMULA_XOR,
    };
    const Number zero = small_number(walk, 0);
    unsigned wide = joint_bits(a, b) + 1;
    int64_t count;

    switch (op) {
    case OP_MUL:
        return exactly(FORMULA_MUL, a, b, a.term->bits + b.term->bits + 2);
    case OP_MOD:
        return is_natural(a) && is_natural(b)
                   ? divide_naturals(op, a, b)
                   : exactly(FORMULA_SMOD, a, b, wide);
    case OP_DIV:
        if (is_natural(a) && is_natural(b)) {
            return divide_naturals(op, a, b);
        }
        a = exactly(FORMULA_SUB, a, exactly(FORMULA_SMOD, a, b, wide), wide);
        return exactly(FORMULA_SDIV, a, b, wide + 1);
    case OP_SHL:
        return exactly(FORMULA_SHL, a, b,
                       is_known(b, &count) && count >= 0 &&
                               count <= MAX_VALUE_BITS
                           ? wide + (unsigned)count
                           : MAX(wide - 1, range_bits(range) + 1));
    case OP_SHR:
        return trimmed(apply(a.is_signed ? FORMULA_ASHR : FORMULA_LSHR, a, b,
                             MAX(a.term->bits, b.term->bits)),
                       a.is_signed);
    case OP_MIN:
        return choose(is_less(a, b), a, b);
    case OP_MAX:
        return choose(is_less(a, b), b, a);
    case OP_EQ:
        return truth(apply(FORMULA_EQ, a, b, wide));
    case OP_NE:
        return truth(formula_not(apply(FORMULA_EQ, a, b, wide)));
    case OP_LT:
        return truth(is_less(a, b));
    case OP_LE:
        return truth(formula_not(is_less(b, a)));
    case OP_ABS:
        return trimmed(formula_ite(is_less(a, zero),
                                   apply(FORMULA_SUB, zero, a, a.term->bits),
                                   a.term),
                       false);
    case OP_POPCOUNT:
        return trimmed(formula_popcount(a.term), false);
    case OP_BITLEN:
        return trimmed(formula_bitlen(a.term), false);
    default:
        return exactly(kinds[op], a, b, wide);
    }
}

static Number evaluate_op(Walk *walk, const Expr *expr)
{
    Number a = evaluate(walk, expr->a);
    Number b = expr->b ? evaluate(walk, expr->b) : a;
    Op op = expr->op;
    int64_t x, y, result;

    if (is_known(b, &y) && y > 0) {
        if (is_known(a, &x) && op != OP_SHL &&
            op_apply_int64(&result, op, x, y)) {
            return small_number(walk, result);
        }
        if ((op == OP_DIV || op == OP_MOD) && (y & (y - 1)) == 0) {
            b = small_number(walk, op == OP_DIV ? __builtin_ctzll(y) : y - 1);
            op = op == OP_DIV ? OP_SHR : OP_AND;
        }
    }
    return operate(walk, op, a, b, expr->range);
}

static const Formula *condition_of(Walk *walk, const Expr *expr)
{
    return sized(evaluate(walk, expr), 1);
}

static Number evaluate_select(Walk *walk, const Expr *expr)
{
    const Formula *condition = condition_of(walk, expr->a);
    const Formula *guard = walk->guard;

    if (condition->kind == FORMULA_CONSTANT) {
        return evaluate(walk, condition->value ? expr->b : expr->c);
    }
    walk->guard = formula_binary(FORMULA_AND, guard, condition);
    Number b = evaluate(walk, expr->b);
    walk->guard = formula_binary(FORMULA_AND, guard, formula_not(condition));
    Number c = evaluate(walk, expr->c);
    walk->guard = guard;
    return choose(condition, b, c);
}

static Number evaluate(Walk *walk, const Expr *expr)
{
    const Meaning *meaning = walk->meaning;

    /* A block that was given up has left its locals unset. */
    if (walk->obstacle) {
        return small_number(walk, 0);
    }
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return (Number){ constant_bits(walk, expr->range.lo, 0,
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
        return (Number){ read_place(walk, expr->place),
                         expr->place->type->is_signed };
    case EXPR_OP:
        return evaluate_op(walk, expr);
    case EXPR_WRAP:
        return (Number){ sized(evaluate(walk, expr->a), expr->type->bits),
                         expr->type->is_signed };
    case EXPR_SELECT:
        return evaluate_select(walk, expr);
    case EXPR_BLOCK:
        run_block(walk, expr->body);
        return evaluate(walk, expr->a);
    case EXPR_FLOAT:
        break;
    }
    g_assert_not_reached();
}

static void fault_if(Walk *walk, const Formula *condition)
{
    walk->meaning->faults =
        formula_binary(FORMULA_OR, walk->meaning->faults,
                       formula_binary(FORMULA_AND, walk->guard, condition));
}

static const Formula *load_byte(const Formula *memory, const Formula *address)
{
    return formula_make(memory->owner, (Formula){ .kind = FORMULA_LOAD,
                                                  .bits = 8,
                                                  .a = memory,
                                                  .b = address });
}

static void run_access(Walk *walk, const Stmt *stmt)
{
    Meaning *meaning = walk->meaning;
    unsigned address_bits = meaning->isa->address_bits;
    const Formula *start = sized(evaluate(walk, stmt->value), address_bits);
    const Formula *data = stmt->source ? read_place(walk, stmt->source) : NULL;
    const Formula *mask = stmt->mask ? read_place(walk, stmt->mask) : NULL;
    unsigned count = (data ? data->bits : stmt->place->type->bits) / 8;
    g_autofree const Formula **bytes = g_new(const Formula *, count);

    if (stmt->alignment > 1) {
        fault_if(walk, formula_any(formula_extract(
                           start, 0, __builtin_ctz(stmt->alignment))));
    }
    for (unsigned i = 0; i < count; i++) {
        const Formula *address = formula_binary(
            FORMULA_ADD, start, formula_constant(walk->terms, address_bits, i));
        bytes[i] = load_byte(meaning->memory, address);
        if (data) {
            const Formula *is_stored =
                mask ? formula_binary(FORMULA_AND, walk->guard,
                                      formula_extract(mask, i, 1))
                     : walk->guard;
            meaning->memory = formula_make(
                walk->terms,
                (Formula){ .kind = FORMULA_STORE,
                           .a = meaning->memory,
                           .b = address,
                           .c = formula_ite(is_stored,
                                            formula_extract(data, 8 * i, 8),
                                            bytes[i]) });
        }
    }
    if (!data) {
        write_place(walk, stmt->place, formula_join(bytes, count));
    }
}

static void run_guarded(Walk *walk, const Formula *condition, const Stmt *body)
{
    const Formula *guard = walk->guard;

    walk->guard = formula_binary(FORMULA_AND, guard, condition);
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
        walk->locals[stmt->local->index] = small_number(walk, i);
        run_block(walk, stmt->body);
    }
}

static void run_statement(Walk *walk, const Stmt *stmt)
{
    const Place *place = stmt->place;
    const Formula *value;

    switch (stmt->kind) {
    case STMT_LET:
        walk->locals[stmt->local->index] = evaluate(walk, stmt->value);
        break;
    case STMT_EVALUATE:
        evaluate(walk, stmt->value);
        break;
    case STMT_ASSIGN:
        write_place(walk, place,
                    sized(evaluate(walk, stmt->value), place->type->bits));
        break;
    case STMT_COPY:
        write_place(walk, place, read_place(walk, stmt->source));
        break;
    case STMT_CLEAR:
        write_place(walk, place,
                    formula_constant(walk->terms, place->type->bits, 0));
        break;
    case STMT_SET_FLAG:
        value = condition_of(walk, stmt->value);
        value = formula_binary(FORMULA_AND, walk->guard, value);
        write_bits(
            walk, place->storage, 0,
            formula_binary(FORMULA_OR, read_lane(walk, place, 0), value));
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
        run_access(walk, stmt);
        break;
    case STMT_JUMP:
        value = sized(evaluate(walk, stmt->value),
                      walk->meaning->isa->address_bits);
        walk->next_pc = formula_ite(walk->guard, value, walk->next_pc);
        break;
    case STMT_RAISE:
        fault_if(walk, walk->guard);
        break;
    case STMT_ATOMIC:
        walk->obstacle = "it is atomic";
        break;
    case STMT_CHECK:
    case STMT_FENCE:
        break;
    }
}

static void run_block(Walk *walk, const Stmt *stmt)
{
    for (; stmt && !walk->obstacle; stmt = stmt->next) {
        run_statement(walk, stmt);
        if (formulas_count(walk->terms) > MAX_TERMS ||
            ++walk->statements > MAX_STATEMENTS) {
            walk->obstacle = "its formula is too large";
        }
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
        .guard = formula_constant(meaning->terms, 1, 1),
    };
}

static void fill_storage(Walk *walk, const Storage *storage)
{
    const Operand *operand = storage->operand;
    unsigned bits = storage->type->bits;

    if (storage->kind == STORAGE_TABLE) {
        return;
    }
    bool is_input =
        storage->kind == STORAGE_OPERAND && operand->direction & DIRECTION_IN;
    walk->storages[storage->index] =
        ARENA_NEW(walk->arena, const Formula *, bits / cell_bits(storage));
    write_bits(walk, storage, 0,
               is_input ? walk->meaning->values[operand->index]
                        : formula_constant(walk->terms, bits, 0));
}

const char *meaning_run(Meaning *meaning)
{
    const Form *form = meaning->form;

    if (form->effects & EFFECT_FLOAT) {
        return "it uses floating point";
    }
    if (form->effects & EFFECT_INDEX_FILE) {
        return "it indexes a register file at run time";
    }
    g_autoptr(Arena) arena = arena_new();
    Walk walk = start_walk(meaning, arena);

    meaning->faults = formula_constant(walk.terms, 1, 0);
    walk.next_pc =
        formula_binary(FORMULA_ADD, meaning->pc,
                       formula_constant(walk.terms, meaning->pc->bits,
                                        form->encoding.bits / 8));
    for (unsigned i = 0; i < form->storage_count; i++) {
        fill_storage(&walk, form->storages[i]);
    }
    run_block(&walk, form->body);
    for (unsigned i = 0; i < form->storage_count; i++) {
        const Storage *storage = form->storages[i];
        if (storage->kind == STORAGE_OPERAND &&
            storage->operand->direction & DIRECTION_OUT) {
            meaning->values[storage->operand->index] =
                read_bits(&walk, storage, 0, storage->type->bits);
        }
    }
    meaning->pc = walk.next_pc;
    return walk.obstacle;
}

const Formula *meaning_of_fields(Meaning *meaning, const Expr *expr)
{
    g_autoptr(Arena) arena = arena_new();
    Walk walk = start_walk(meaning, arena);

    return sized(evaluate(&walk, expr), range_bits(expr->range));
}
