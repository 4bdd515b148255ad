/* Copies a loop's body into the form of a strip. */
#include "compiler/strips/splitter.h"

/* A truth value of one mode this narrow chooses between emitters. */
#define MAX_CHOOSING_BITS 2
/* A counter is below 2^16. */
#define COUNTER_BITS 16

typedef struct Builder {
    Splitter *s;
    Arena *arena;
    TinselStripKind kind;
    Form *form;
    GPtrArray *storages;
    const Storage *ports[MAX_OPERANDS];
    const Storage **own;   /* by the index in the instruction */
    const Local **locals;  /* likewise */
    const Expr *turn;      /* within the strip, from 0 */
    const Storage *memory; /* holds the strip's run of it */
} Builder;

static const Expr *copy_expression(Builder *b, const Expr *expr);
static const Stmt *copy_block(Builder *b, const Stmt *stmt);

static const Storage *add_storage(const Builder *b, Storage storage)
{
    storage.index = b->storages->len;
    g_ptr_array_add(b->storages,
                    arena_copy(b->arena, &storage, sizeof(storage)));
    return b->storages->pdata[storage.index];
}

static const Local *add_local(const Builder *b, Local local)
{
    local.index = b->form->local_count++;
    return arena_copy(b->arena, &local, sizeof(local));
}

static const Storage *port(Builder *b, unsigned index, const char *name,
                           const Type *type, Direction direction,
                           bool is_sticky)
{
    if (!b->ports[index]) {
        const RegisterFile *file = ARENA_MAKE(
            b->arena, RegisterFile, name, .type = type, .is_sticky = is_sticky);
        const Operand *operand =
            ARENA_MAKE(b->arena, Operand, name, index, direction, .file = file,
                       .type = type);

        b->ports[index] = add_storage(
            b, (Storage){ STORAGE_OPERAND, name, .type = type, operand, file });
    }
    return b->ports[index];
}

static const Place *lane_of(const Builder *b, const Storage *storage,
                            const Type *type, const Expr *index)
{
    return ARENA_MAKE(b->arena, Place, storage, type,
                      index ? index : number_term(b->arena, 0));
}

static const Place *whole(const Builder *b, const Storage *storage)
{
    return lane_of(b, storage, storage->type, NULL);
}

/* Past the limit they share the last port, and strips_of() refuses the form. */
static const Storage *scalar_port(Builder *b, LoopScalar scalar)
{
    const ScalableLoop *loop = b->s->loop;
    const bool is_sticky = scalar.use == SCALAR_FLAG && b->kind != STRIP_STEP;
    unsigned index = 0;

    FOR_ARRAY (const LoopScalar, other, loop->scalars) {
        if (other->storage == scalar.storage &&
            same_value(other->value, scalar.value) &&
            other->type->bits == scalar.type->bits &&
            other->type->is_signed == scalar.type->is_signed) {
            break;
        }
        index++;
    }
    if (index == loop->scalars->len) {
        g_array_append_val(loop->scalars, scalar);
    }
    return port(b,
                STRIP_FIRST_WINDOW + loop->windows->len +
                    MIN(index, TINSEL_MAX_LOOP_SCALARS),
                "scalar", scalar.type,
                is_sticky                    ? DIRECTION_OUT
                : scalar.use == SCALAR_INPUT ? DIRECTION_IN
                                             : DIRECTION_INOUT,
                is_sticky);
}

/* It is worked out once, before the loop. */
static const Expr *hoist(Builder *b, const Expr *expr)
{
    const Type *type = int_type_of(b->arena, MAX(range_bits(expr->range), 1),
                                   mpz_sgn(expr->range.lo) < 0);
    const Place *place = whole(
        b, scalar_port(b, (LoopScalar){ SCALAR_INPUT, type, expr, NULL }));

    return ARENA_MAKE(b->arena, Expr, EXPR_READ, DEPENDS_ON_RUN, .at = expr->at,
                      .range = expr->range, .place = place);
}

static const Expr *first_counter(Builder *b)
{
    const Type *type = int_type_of(b->arena, COUNTER_BITS, false);

    return read_of(b->arena, whole(b, port(b, STRIP_COUNTER, "counter", type,
                                           DIRECTION_IN, false)));
}

/* A bit for each turn becomes a lane of zeros or ones. */
static const Place *truth_lane(Builder *b, unsigned index, Direction direction)
{
    const unsigned turns = b->s->loop->turns;
    const Type *lane =
        int_type_of(b->arena, MIN(8 * TINSEL_STRIP_BYTES / turns, 64), true);
    const Type *type =
        array_of(b->arena, lane, 8 * TINSEL_STRIP_BYTES / lane->bits);

    return lane_of(b, port(b, index, "truths", type, direction, false), lane,
                   b->turn);
}

static const Expr *is_set(const Builder *b, const Place *lane)
{
    return operation_of(b->arena, OP_LT, read_of(b->arena, lane),
                        number_term(b->arena, 0));
}

static const Expr *lane_in_turn(Builder *b, unsigned lanes, const Spot *spot)
{
    return operation_of(
        b->arena, OP_ADD,
        operation_of(b->arena, OP_MUL, b->turn, number_term(b->arena, lanes)),
        copy_expression(b, spot->lane));
}

static const Spot *spot_of(const Builder *b, const void *key)
{
    return b->kind == STRIP_STEP ? NULL : g_hash_table_lookup(b->s->spots, key);
}

static bool is_truth_lane(const Builder *b, const Place *place)
{
    return place && place->type->bits == 1 && spot_of(b, place);
}

static const Place *in_window(Builder *b, const Place *place, const Spot *spot)
{
    const ScalableLoop *loop = b->s->loop;
    const Window *window = &g_array_index(loop->windows, Window, spot->window);
    const unsigned index = STRIP_FIRST_WINDOW + spot->window;

    if (window->bits == 1) {
        return truth_lane(b, index, window->direction);
    }
    const Type *type = array_of(b->arena, int_type_of(b->arena, 8, false),
                                loop->turns * window->bits / 8);

    return lane_of(b, port(b, index, "window", type, window->direction, false),
                   place->type,
                   lane_in_turn(b, window->bits / place->type->bits, spot));
}

static const Storage *copy_storage(Builder *b, const Storage *storage)
{
    const Splitter *s = b->s;

    if (is_own(s, storage) || is_scalable(storage)) {
        if (!b->own[storage->index]) {
            b->own[storage->index] = add_storage(b, *storage);
        }
        return b->own[storage->index];
    }
    return scalar_port(
        b, is_loop_flag(s, storage)
               ? (LoopScalar){ SCALAR_FLAG, int_type_of(b->arena, 1, false),
                               NULL, storage }
               : (LoopScalar){ s->is_written[storage->index] ? SCALAR_CARRIED
                                                             : SCALAR_INPUT,
                               storage->type, NULL, storage });
}

static const Place *copy_place(Builder *b, const Place *place)
{
    const Spot *spot = place ? spot_of(b, place) : NULL;

    if (!place || spot) {
        return spot ? in_window(b, place, spot) : NULL;
    }
    const Storage *storage = copy_storage(b, place->storage);

    return lane_of(b, storage, place->type, copy_expression(b, place->index));
}

static void note_mode(const Expr *expr, void *bits)
{
    *(unsigned *)bits += expr->kind == EXPR_MODE ? expr->mode->type->bits : 0;
}

static bool is_worth_hoisting(const Builder *b, const Expr *expr)
{
    unsigned mode_bits = 0;

    if (range_bits(expr->range) > 64 || !is_invariant_in(b->s, expr)) {
        return false;
    }
    if (expr->depends == DEPENDS_ON_MODE && range_fits(expr->range, 1, false)) {
        visit_expression(
            &(Visitor){ .expression = note_mode, .data = &mode_bits }, expr);
    }
    return !mode_bits || mode_bits > MAX_CHOOSING_BITS;
}

static const FloatCall *copy_call(Builder *b, const FloatCall *call)
{
    FloatCall *copy = arena_copy(b->arena, call, sizeof(*call));

    for (unsigned i = 0; i < call->argument_count; i++) {
        copy->arguments[i] = copy_expression(b, call->arguments[i]);
    }
    return copy;
}

static const Expr *copy_expression(Builder *b, const Expr *expr)
{
    if (!expr || expr->kind == EXPR_CONSTANT) {
        return expr;
    }
    if (is_worth_hoisting(b, expr)) {
        return hoist(b, expr);
    }
    if (expr->depends == DEPENDS_ON_MODE && range_fits(expr->range, 1, false) &&
        expr->size <= 3 && expr->kind != EXPR_READ) {
        return expr;
    }
    if (expr->kind == EXPR_READ && is_truth_lane(b, expr->place)) {
        const Expr *bit = is_set(b, copy_place(b, expr->place));

        return wrap_of(b->arena, bit, expr->place->type);
    }
    if (expr->kind == EXPR_LOCAL && expr->local == b->s->loop->stmt->local) {
        Expr *sum = arena_copy(
            b->arena, operation_of(b->arena, OP_ADD, first_counter(b), b->turn),
            sizeof(*sum));

        sum->range = expr->range;
        return sum;
    }
    Expr *copy = arena_copy(b->arena, expr, sizeof(*expr));

    if (expr->kind == EXPR_LOCAL) {
        copy->local = b->locals[expr->local->index];
    } else if (expr->kind == EXPR_READ) {
        copy->place = copy_place(b, expr->place);
    } else if (expr->kind == EXPR_BLOCK) {
        copy->body = copy_block(b, expr->body);
    } else if (expr->kind == EXPR_FLOAT) {
        copy->call = copy_call(b, expr->call);
    }
    copy->a = copy_expression(b, expr->a);
    copy->b = copy_expression(b, expr->b);
    copy->c = copy_expression(b, expr->c);
    return copy;
}

static Stmt set_flag(Builder *b, const Stmt *stmt)
{
    const Expr *condition = copy_expression(b, flag_condition(stmt));
    const Place *flag = whole(b, copy_storage(b, stmt->place->storage));

    return b->kind == STRIP_STEP
               ? (Stmt){ STMT_ASSIGN, stmt->at, .place = flag,
                         .value = operation_of(b->arena, OP_OR, condition,
                                               read_of(b->arena, flag)) }
               : (Stmt){ STMT_SET_FLAG, stmt->at, .place = flag,
                         .value = condition };
}

/* The strip moves all its memory at once, and a turn only its lane of that. */
static Stmt move_lane(Builder *b, const Stmt *access, const Spot *spot)
{
    const bool is_load = access->kind == STMT_LOAD;
    const Place *own = copy_place(b, is_load ? access->place : access->source);
    const unsigned lanes = 8 * b->s->memory.bytes / own->type->bits;
    const Place *lane =
        lane_of(b, b->memory, own->type, lane_in_turn(b, lanes, spot));

    return (Stmt){ STMT_ASSIGN, access->at, .place = is_load ? own : lane,
                   .value = read_of(b->arena, is_load ? lane : own) };
}

static Stmt copy_statement(Builder *b, const Stmt *stmt)
{
    Stmt copy = *stmt;

    if (flag_condition(stmt) && is_loop_flag(b->s, stmt->place->storage)) {
        return set_flag(b, stmt);
    }
    if (spot_of(b, stmt)) {
        return move_lane(b, stmt, spot_of(b, stmt));
    }
    copy.value = copy_expression(b, stmt->value);
    if (stmt->local) {
        copy.local = b->locals[stmt->local->index] = add_local(b, *stmt->local);
    }
    if (is_truth_lane(b, stmt->place)) {
        copy.value =
            wrap_of(b->arena, copy.value, int_type_of(b->arena, 1, true));
    }
    copy.place = copy_place(b, stmt->place);
    copy.source = copy_place(b, stmt->source);
    copy.mask = copy_place(b, stmt->mask);
    copy.body = copy_block(b, stmt->body);
    copy.otherwise = copy_block(b, stmt->otherwise);
    return copy;
}

static Stmt *keep(const Builder *b, Stmt stmt)
{
    stmt.next = NULL;
    return arena_copy(b->arena, &stmt, sizeof(stmt));
}

static const Stmt *copy_block(Builder *b, const Stmt *stmt)
{
    const Stmt *first = NULL;
    const Stmt **link = &first;

    for (; stmt; stmt = stmt->next) {
        if (stmt->kind != STMT_LET || b->s->locals[stmt->local->index]) {
            Stmt *copy = keep(b, copy_statement(b, stmt));

            *link = copy;
            link = &copy->next;
        }
    }
    return first;
}

static const Stmt *all_turns(Builder *b)
{
    const ScalableLoop *loop = b->s->loop;
    const Location at = loop->stmt->at;
    const Range turns = { int_of(b->arena, 0),
                          int_of(b->arena, loop->turns - 1) };

    if (b->kind == STRIP_STEP || loop->turns == 1) {
        b->turn = number_term(b->arena, 0);
        return copy_block(b, b->s->body);
    }
    const Local *turn = add_local(b, (Local){ "turn", .range = turns, true });

    b->turn = ARENA_MAKE(b->arena, Expr, EXPR_LOCAL, DEPENDS_ON_RUN,
                         .range = turns, .local = turn);

    const Stmt *body = copy_block(b, b->s->body);

    if (b->kind == STRIP_PARTIAL) {
        body = keep(b, (Stmt){ STMT_IF, at, .body = body,
                               .value = is_set(b, truth_lane(b, STRIP_PREDICATE,
                                                             DIRECTION_IN)) });
    }
    return keep(b, (Stmt){ STMT_FOR, at, .local = turn, .body = body });
}

static const Stmt *turns_with_memory(Builder *b)
{
    const MemoryRun *run = &b->s->memory;
    const bool is_load = run->first->kind == STMT_LOAD;
    const Type *lane = (is_load ? run->first->place : run->first->source)->type;
    const Type *address = int_type_of(b->arena, b->s->isa->flat_bits, false);
    const Type *type = array_of(
        b->arena, lane, b->s->loop->turns * run->bytes * 8 / lane->bits);
    const Expr *start = operation_of(
        b->arena, OP_ADD,
        copy_expression(b, wrap_of(b->arena, run->address, address)),
        operation_of(b->arena, OP_MUL, first_counter(b),
                     number_term(b->arena, run->bytes)));

    b->memory =
        add_storage(b, (Storage){ STORAGE_VARIABLE, "memory", .type = type });

    const Place *all = whole(b, b->memory);
    Stmt *access =
        keep(b, (Stmt){ run->first->kind, run->first->at,
                        .value = wrap_of(b->arena, start, address),
                        .place = is_load ? all : NULL,
                        .source = is_load ? NULL : all, .alignment = 1 });
    Stmt *first = is_load
                      ? access
                      : keep(b, (Stmt){ STMT_CLEAR, access->at, .place = all });
    Stmt *last = first;

    first->next = all_turns(b);
    while (last->next) {
        last = (Stmt *)last->next;
    }
    last->next = is_load ? NULL : access;
    return first;
}

const Form *build_strip(Splitter *s, TinselStripKind kind)
{
    static const char *const names[STRIP_KINDS] = { [STRIP_WHOLE] = "whole",
                                                    [STRIP_PARTIAL] = "partial",
                                                    [STRIP_STEP] = "step" };
    Arena *arena = s->arena;
    Form *form = ARENA_MAKE(
        arena, Form, arena_printf(arena, "%s_%s", s->form->name, names[kind]),
        .at = s->loop->stmt->at);
    Builder b = { s,
                  arena,
                  kind,
                  form,
                  arena_list(arena),
                  .own =
                      ARENA_NEW(arena, const Storage *, s->form->storage_count),
                  .locals =
                      ARENA_NEW(arena, const Local *, s->form->local_count) };

    if (kind == STRIP_STEP && s->loop->stmt->place) {
        s->loop->stopped =
            port(&b, STRIP_STOPPED, "stopped", int_type_of(arena, 1, false),
                 DIRECTION_OUT, false);
    }
    form->body = kind != STRIP_STEP && s->loop->accesses_memory
                     ? turns_with_memory(&b)
                     : all_turns(&b);
    form->storages = (const Storage *const *)b.storages->pdata;
    form->storage_count = b.storages->len;
    return form;
}
