/* Adding steps to a plan, after the spills that they need. */
#include "compiler/select/scheduler.h"

const StepInfo *step_info(StepKind kind)
{
#define DESCRIBE(NAME, function, ops, per_word, size, ...)                     \
    [STEP_##NAME] = { function, ops, per_word, size, { __VA_ARGS__ } },
    static const StepInfo steps[] = { PLAN_STEPS(DESCRIBE) };

    return &steps[kind];
}

unsigned step_bytes(const Step *step, const Step *loop)
{
    const unsigned size = step_info(step->kind)->size_argument;

    return loop   ? loop->bytes
           : size ? (unsigned)step->arguments[size].number
                  : 8;
}

static void add_pieces(Scheduler *s, const Piece *pieces, unsigned count,
                       unsigned first_loop);

/*
 * Fills the area if it is a spill that is still empty. Gives the number of
 * steps that must come before a read of it.
 */
static unsigned prepare_area(Scheduler *s, const Area *area)
{
    const Spill *spill = g_hash_table_lookup(s->selection.values.spills, area);

    if (spill && !g_hash_table_contains(s->ready, area)) {
        add_pieces(s, spill->pieces, spill->count, UINT_MAX);
        g_hash_table_insert(s->ready, (gpointer)area,
                            GUINT_TO_POINTER(s->plan.steps->len));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(s->ready, area));
}

/* The same for every area that a value reads. */
static unsigned prepare_value(Scheduler *s, Value *value)
{
    gpointer known;
    unsigned after = 0;

    if (g_hash_table_lookup_extended(s->ready, value, NULL, &known)) {
        return GPOINTER_TO_UINT(known);
    }
    if (value->kind == VALUE_IMPOSSIBLE) {
        s->plan.refusal = "it divides or multiplies too wide values, and the "
                          "limit is about 448 bits";
    }
    for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
        const unsigned operand = prepare_value(s, value->operands[i]);

        after = MAX(after, operand);
    }
    const unsigned area = prepare_area(s, value->place.area);

    after = MAX(after, area);
    g_hash_table_insert(s->ready, value, GUINT_TO_POINTER(after));
    return after;
}

void add_step(Scheduler *s, Step step)
{
    FOR_TABLE (argument, step.arguments) {
        if (argument->kind == ARG_VALUE) {
            value_pay(&s->selection.values, argument->value);
            prepare_value(s, argument->value);
        } else if (argument->kind == ARG_SOURCE) {
            prepare_area(s, argument->place.area);
        }
    }
    g_array_append_val(s->plan.steps, step);
}

/* The body of a loop of this size, from step `first` on; a new one if need be.
 */
static GArray *loop_from(Scheduler *s, unsigned first, unsigned bytes)
{
    Step loop = { STEP_LOOP, .bytes = bytes };

    for (unsigned i = first; i < s->plan.steps->len; i++) {
        const Step *step = &g_array_index(s->plan.steps, Step, i);

        if (step->kind == STEP_LOOP && step->bytes == bytes) {
            return step->body;
        }
    }
    loop.body = ARENA_ARRAY(s->plan.graph->arena, Step);
    g_array_append_val(s->plan.steps, loop);
    return loop.body;
}

/*
 * Pieces of one size share a loop, and so their common work. A flag goes in
 * the earliest loop from `first_loop` on that it can.
 */
static void add_pieces(Scheduler *s, const Piece *pieces, unsigned count,
                       unsigned first_loop)
{
    FOR_EACH (const Piece, piece, pieces, count) {
        value_pay(&s->selection.values, piece->value);
        prepare_value(s, piece->value);
    }
    const unsigned prepared = s->plan.steps->len;

    FOR_EACH (const Piece, piece, pieces, count) {
        Step step = STEP(STEP_STORE, TARGET(piece->area, piece->offset),
                         VALUE(piece->value));
        unsigned first = prepared;

        if (!piece->area) {
            step =
                STEP(STEP_SET_FLAG, NUMBER(piece->offset), VALUE(piece->value));
            first = MAX(prepare_value(s, piece->value), first_loop);
        } else if (piece->is_scalar) {
            step = STEP(STEP_WRITE, TARGET(piece->area, piece->offset),
                        SIZE(piece->bytes), VALUE(piece->value));
        }
        if (piece->is_scalar) {
            add_step(s, step);
        } else {
            GArray *body = loop_from(s, first, piece->bytes);

            step.fills_spill =
                g_hash_table_contains(s->selection.values.spills, piece->area);
            g_array_append_val(body, step);
        }
    }
}

/* Writes and flags that read nothing of each other. */
void add_group(Scheduler *s, const Action *actions, unsigned count)
{
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    Values *values = &s->selection.values;
    const unsigned spent = values->spent;

    FOR_EACH (const Action, action, actions, count) {
        if (action->kind == ACTION_FLAG) {
            choose_flag(&s->selection, action->flag.operand,
                        action->flag.condition, pieces);
        } else {
            choose_pieces(&s->selection, action->write.area,
                          action->write.offset, action->write.data, pieces);
        }
    }
    const Piece *chosen = (const Piece *)(const void *)pieces->data;

    pay_pieces(values, chosen, pieces->len);
    if (!offload_actions(s, actions, count, values->spent - spent)) {
        add_pieces(s, chosen, pieces->len, s->plan.steps->len);
    }
}

void flush_results(Scheduler *s)
{
    add_group(s, (const Action *)(const void *)s->results->data,
              s->results->len);
    g_array_set_size(s->results, 0);
}

/* Conditions of one flag become one, if they have the same lanes. */
void add_flag(Scheduler *s, const Action *action)
{
    const Node *condition = action->flag.condition;

    FOR_ARRAY (Action, other, s->results) {
        if (other->kind == ACTION_FLAG &&
            other->flag.operand == action->flag.operand &&
            other->flag.condition->lanes == condition->lanes) {
            other->flag.condition = node_op(s->selection.graph, OP_OR,
                                            other->flag.condition, condition);
            return;
        }
    }
    g_array_append_vals(s->results, action, 1);
}
