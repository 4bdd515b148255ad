/* Control flow that is not decided at compile time: branches and loops. */
#include "lang/check/checker.h"

enum {
    MAX_REPEATS = 1 << 20
};

/* Until arm_end(), statements go to the arm. `condition` may be NULL. */
static void arm_begin(Checker *c, Arm *arm, const Expr *condition, bool truth)
{
    *arm = (Arm){ .outer = c->now,
                  .first_deeds = c->now.draft ? c->now.draft->deeds : 0 };
    c->now.block = &arm->block;
    if (condition) {
        assume(c, condition, truth);
    }
}

static void arm_end(Checker *c, Location at, Arm *arm, Value value)
{
    value = resolve(c, at, value);
    arm->value = value_is_int(value) && value.kind != VALUE_INT
                     ? value_int(as_int(c, at, value), value.type)
                     : value;
    arm->facts = c->now.facts;
    c->now = arm->outer;
    if (c->now.draft) {
        arm->last_deeds = c->now.draft->deeds;
        c->now.draft->deeds = arm->first_deeds;
    }
}

/* Leaves out an empty arm, by negating the condition if need be. */
static void emit_if(Checker *c, Location at, const Expr *condition, Block yes,
                    Block no)
{
    if (yes.first) {
        EMIT(c, STMT_IF, at, .value = condition, .body = yes.first,
             .otherwise = no.first);
    } else if (no.first) {
        emit_if(c, at, term_op_small(c, OP_EQ, condition, 0), no, yes);
    }
}

static const Type *common_type(Value a, Value b)
{
    return type_equal(a.type, b.type) ? a.type : NULL;
}

/* The two arms of one condition, whose values are to become one. */
typedef struct Join {
    Location at;
    const Expr *condition;
    Arm *yes, *no;
    bool is_pure; /* neither arm has a statement */
} Join;

/* Has each arm assign its value to a new variable, and gives that. */
static Value join_in_variable(Checker *c, const Join *join, const Type *type,
                              Value a, Value b)
{
    Value result = new_temporary(c, join->at, "chosen", type);
    Block *outer = c->now.block;

    c->now.block = &join->yes->block;
    assign(c, join->at, result, a);
    c->now.block = &join->no->block;
    assign(c, join->at, result, b);
    c->now.block = outer;
    return result;
}

static Value join_ints(Checker *c, const Join *join, Value a, Value b)
{
    const Expr *yes = as_int(c, join->at, a);
    const Expr *no = as_int(c, join->at, b);
    Range range = range_union(yes->range, no->range);

    if (join->is_pure || range_is_constant(range)) {
        return value_int(term_select(c, join->condition, yes, no),
                         common_type(a, b));
    }
    Value result =
        join_in_variable(c, join, type_holding(c, join->at, range), a, b);
    return value_int(term_read(c, join->at, result.place, range),
                     common_type(a, b));
}

static Value join_values(Checker *c, const Join *join, Value a, Value b)
{
    spend(c, join->at);
    if (value_is_int(a) && value_is_int(b)) {
        return join_ints(c, join, a, b);
    }
    if (a.kind == VALUE_PLACE && b.kind == VALUE_PLACE &&
        a.type->kind == b.type->kind && a.type->bits == b.type->bits) {
        return join_in_variable(c, join, a.type, a, b);
    }
    if (a.kind == b.kind && has_items(a) && a.list->count == b.list->count) {
        Value *items = ARENA_NEW(c->arena, Value, a.list->count);

        for (unsigned i = 0; i < a.list->count; i++) {
            items[i] = join_values(c, join, a.list->items[i], b.list->items[i]);
        }
        return value_list(c, join->at, a.kind, items, a.list->count);
    }
    if (values_equal(c, join->at, a, b)) {
        return a;
    }
    if (a.kind == VALUE_STRING && b.kind == VALUE_STRING) {
        return choose_text(c, join->at, join->condition, a, b);
    }
    ask_for_constant(c, join->at, join->condition);
    if (a.kind == VALUE_NONE || b.kind == VALUE_NONE) {
        fail(c, join->at, "one path gives a value and the other does not");
    }
    if (a.kind == VALUE_ADDRESS && b.kind == VALUE_ADDRESS) {
        fail(c, join->at,
             "each access names one memory; choose within its parentheses, or "
             "between two accesses");
    }
    fail(c, join->at,
         "only a condition known at compile time can choose between %s and %s",
         describe(c, a), describe(c, b));
}

/* The arm's integer value, as an expression that runs its statements first. */
static const Expr *arm_term(Checker *c, const Arm *arm)
{
    const Expr *value = arm->value.expr;

    return arm->block.first ? TERM(c, EXPR_BLOCK, value->at, value->range,
                                   .a = value, .body = arm->block.first)
                            : value;
}

/* Emits the choice between the arms, and gives the value that it has. */
static Value join_arms(Checker *c, Location at, const Expr *condition, Arm *yes,
                       Arm *no)
{
    Join join = { at, condition, yes, no,
                  !yes->block.first && !no->block.first };
    Value a = yes->value;
    Value b = no->value;

    if (a.kind == VALUE_BROKEN || b.kind == VALUE_BROKEN) {
        abandon(c);
    }
    if (yes->last_deeds || no->last_deeds) {
        c->now.draft->deeds = yes->last_deeds | no->last_deeds;
    }
    if (a.kind == VALUE_NEVER || b.kind == VALUE_NEVER) {
        /* One arm raises, so the other is simply the code after the `if`. */
        Arm *survivor = a.kind == VALUE_NEVER ? no : yes;
        const Block rest = survivor->block;

        survivor->block = (Block){ NULL, NULL };
        emit_if(c, at, condition, yes->block, no->block);
        emit_block(c, rest);
        c->now.facts = survivor->facts;
        return survivor->value;
    }
    if (a.kind == VALUE_INT && b.kind == VALUE_INT) {
        const Expr *chosen =
            term_select(c, condition, arm_term(c, yes), arm_term(c, no));

        return value_int(join.is_pure ? chosen
                                      : bind_local(c, chosen, "chosen"),
                         common_type(a, b));
    }
    if (has_items(a)) {
        join.condition = bind_local(c, condition, "condition");
    }
    Value result = join_values(c, &join, a, b);
    emit_if(c, at, join.condition, yes->block, no->block);
    return result;
}

Value branch(Checker *c, const Ast *node, const Expr *condition,
             ArmFunction *run, const void *data)
{
    Arm arms[2];

    if (condition->kind == EXPR_CONSTANT) {
        return run(c, node, term_is(condition, 1), data);
    }
    for (int i = 0; i < 2; i++) {
        arm_begin(c, &arms[i], condition, i == 0);
        arm_end(c, node->at, &arms[i], run(c, node, i == 0, data));
    }
    return join_arms(c, node->at, condition, &arms[0], &arms[1]);
}

Value choose(Checker *c, Location at, const Expr *condition, Value yes,
             Value no)
{
    Arm arms[2];

    if (condition->kind == EXPR_CONSTANT) {
        return term_is(condition, 0) ? no : yes;
    }
    for (int i = 0; i < 2; i++) {
        arm_begin(c, &arms[i], NULL, false);
        arm_end(c, at, &arms[i], i ? no : yes);
    }
    return join_arms(c, at, condition, &arms[0], &arms[1]);
}

const Expr *loop_begin(Checker *c, Arm *loop, const Ast *counter, Range range)
{
    const Expr *use = define_local(
        c, counter->at, counter->name ? counter->name->text : "i", range, NULL);
    uint64_t repeats =
        MAX(c->now.repeats, 1) *
        (uint64_t)(mpz_get_si(range.hi) - mpz_get_si(range.lo) + 1);

    if (repeats > MAX_REPEATS) {
        fail(c, counter->at, "nested loops repeat at most %d times in all",
             MAX_REPEATS);
    }
    if (!c->now.loop_entered_at) {
        c->now.draft->loop_deeds = 0;
    }
    ((Definition *)use->local)->counter = counter;
    arm_begin(c, loop, NULL, false);
    c->now.repeats = repeats;
    c->now.loop_entered_at = ++c->clock;
    if (!loop->outer.loop_entered_at) {
        c->now.loops_entered_at = c->clock;
    }
    declare_pattern(c, counter, value_int(use, NULL));
    return use;
}

void loop_end(Checker *c, Location at, Arm *loop, const Expr *counter)
{
    c->now = loop->outer;
    if (loop->block.first) {
        EMIT(c, STMT_FOR, at, .local = counter->local,
             .body = loop->block.first);
    }
}
