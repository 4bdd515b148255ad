/* The steps for each kind of action. */
#include "compiler/select/scheduler.h"
#include "lib/abi/scalable.h"

Value *whole_scalar(Scheduler *s, const Node *node)
{
    return scalar_of(&s->selection, node, 64);
}

/* The runtime needs it as a number. The lowering has seen to that. */
static Value *known_scalar(Scheduler *s, const Node *node)
{
    Value *value = whole_scalar(s, node);

    if (!value->is_known && value->kind != VALUE_IMPOSSIBLE) {
        s->plan.refusal = "a check or a fence has a run-time argument";
    }
    return value;
}

static Value *word(Scheduler *s, Bytes data)
{
    Byte map[8];

    return fetch_word(&s->selection, request(map, 8, data, 0, 8));
}

/* Where the data is in the CPU state, after the steps that put it there. */
static Argument source(Scheduler *s, Bytes data, unsigned alignment)
{
    const Span span =
        data.count ? find_span(&s->selection, data, alignment) : (Span){ 0 };

    Values *values = &s->selection.values;
    Spill *spill = g_hash_table_lookup(values->spills, span.area);
    const unsigned spent = values->spent;

    if (spill && !g_hash_table_contains(s->ready, span.area)) {
        const Action fill = { ACTION_WRITE, .write = { span.area, 0, data } };

        pay_pieces(values, spill->pieces, spill->count);
        /* The fragment names the area, which must not start the spill. */
        g_hash_table_insert(s->ready, (gpointer)span.area, NULL);
        if (offload_actions(s, &fill, 1, values->spent - spent)) {
            g_hash_table_insert(s->ready, (gpointer)span.area,
                                GUINT_TO_POINTER(s->plan.steps->len));
        } else {
            g_hash_table_remove(s->ready, span.area);
        }
    }
    return (Argument)SOURCE(span.area, span.offset);
}

void define_value(Scheduler *s, Value *value)
{
    add_step(s, STEP(STEP_DEFINE, VALUE(value)));
}

static void set_variable(Scheduler *s, unsigned variable, Value *value)
{
    define_value(s, value);
    add_step(s, STEP(STEP_SET, VARIABLE(variable), VALUE(value)));
    s->selection.variables[variable] = value;
}

static void add_guest_access(Scheduler *s, ActionKind kind,
                             const GuestAction *guest)
{
    Value *address = whole_scalar(s, guest->address);
    const unsigned known = 1U << MIN(guest->address->low_zeros, 12);
    const bool is_word =
        guest->bytes <= 8 && !(guest->bytes & (guest->bytes - 1));

    if (kind == ACTION_GUEST_READ) {
        set_variable(
            s, guest->variable,
            value_intern(&s->selection.values,
                         (Value){ VALUE_GUEST_READ, .size = guest->bytes,
                                  .element = guest->element_bytes,
                                  .alignment = guest->alignment,
                                  .number = guest->variable,
                                  .operands = { address } }));
    } else if (kind == ACTION_GUEST_MASKED) {
        const Argument data = source(s, guest->data, 1);

        add_step(s, STEP(STEP_GUEST_MASKED, data, source(s, guest->mask, 1),
                         NUMBER(guest->bytes), NUMBER(guest->element_bytes),
                         NUMBER(guest->alignment), VALUE(address)));
    } else if (kind == ACTION_GUEST_STORE && is_word) {
        add_step(s, STEP(STEP_GUEST_WRITE, NUMBER(guest->bytes),
                         NUMBER(guest->element_bytes), NUMBER(guest->alignment),
                         VALUE(address), VALUE(word(s, guest->data))));
    } else {
        const bool is_load = kind == ACTION_GUEST_LOAD;

        add_step(s,
                 STEP(is_load ? STEP_GUEST_LOAD : STEP_GUEST_STORE,
                      is_load ? (Argument)TARGET(guest->area, 0)
                              : source(s, guest->data, 1),
                      NUMBER(guest->bytes), NUMBER(guest->element_bytes),
                      NUMBER(guest->alignment), NUMBER(known), VALUE(address)));
    }
}

static void add_float(Scheduler *s, const FloatAction *action, bool is_in_loop)
{
    unsigned span = action->active.count;
    const Argument active = source(s, action->active, 8);
    Argument in[FLOAT_ARGUMENTS];

    for (unsigned i = 0; i < FLOAT_ARGUMENTS; i++) {
        in[i] = source(s, action->arguments[i], 8);
        span = MAX(span, action->arguments[i].count);
    }
    add_step(s,
             STEP(STEP_FLOAT,
                  MACHINE(native_float(s->native, s->selection.graph, action)),
                  NUMBER(action->environment), NUMBER(span),
                  TARGET(action->result, 0), active, in[0], in[1], in[2], in[3],
                  NUMBER(is_in_loop)));
}

static void add_atomic(Scheduler *s, const AtomicAction *atomic)
{
    add_step(s, STEP(STEP_GUEST_ATOMIC, VARIABLE(atomic->variable),
                     NUMBER(atomic->op), NUMBER(atomic->bytes),
                     VALUE(whole_scalar(s, atomic->address)),
                     VALUE(whole_scalar(s, atomic->value)),
                     VALUE(word(s, atomic->expected))));
}

static void add_helper_step(Scheduler *s, ActionKind kind,
                            const HelperAction *helper)
{
    Value *offset = whole_scalar(s, helper->offset);

    if (kind == ACTION_HELPER_PUT) {
        add_step(s, STEP(helper->step & SCALABLE_STEP ? STEP_SCALABLE_PUT
                                                      : STEP_HELPER_PUT,
                         NUMBER(helper->step), NUMBER(helper->number),
                         NUMBER(helper->base), VALUE(offset),
                         VALUE(whole_scalar(s, helper->value))));
        return;
    }
    set_variable(s, helper->variable,
                 value_intern(&s->selection.values,
                              (Value){ VALUE_GET, .size = helper->step,
                                       .element = helper->number,
                                       .alignment = helper->base,
                                       .number = helper->variable,
                                       .operands = { offset } }));
}

static void note_fault(Scheduler *s, const Action *action, bool is_in_loop)
{
    const bool stores = action->kind == ACTION_GUEST_STORE ||
                        action->kind == ACTION_ATOMIC ||
                        action->kind == ACTION_GUEST_MASKED;

    s->plan.faults_after_store |= s->has_stored || (stores && is_in_loop);
    s->has_stored |= stores;
}

void schedule_action(Scheduler *s, const Action *action, bool is_in_loop)
{
    switch (action->kind) {
    case ACTION_SET:
        set_variable(s, action->set.variable,
                     whole_scalar(s, action->set.value));
        break;
    case ACTION_WRITE:
        if (action->write.area->kind == AREA_REGISTER) {
            g_array_append_vals(s->results, action, 1);
        } else {
            add_group(s, action, 1);
        }
        break;
    case ACTION_WRITE_AT:
        add_step(s, STEP(STEP_WRITE_AT, TARGET(action->write_at.area, 0),
                         SIZE(action->write_at.data.count),
                         VALUE(whole_scalar(s, action->write_at.offset)),
                         VALUE(word(s, action->write_at.data))));
        break;
    case ACTION_RESULT:
        add_step(s, STEP(STEP_RESULT, NUMBER(action->result.operand),
                         VALUE(scalar_of(&s->selection, action->result.value,
                                         action->result.bytes * 8))));
        break;
    case ACTION_FLAG:
        add_flag(s, action);
        if (is_in_loop) {
            flush_results(s);
        }
        break;
    case ACTION_FLOAT:
        add_float(s, &action->floating, is_in_loop);
        break;
    case ACTION_JUMP:
        add_step(s,
                 STEP(STEP_JUMP, VALUE(whole_scalar(s, action->jump.condition)),
                      VALUE(whole_scalar(s, action->jump.target))));
        break;
    case ACTION_CHECK:
        note_fault(s, action, is_in_loop);
        add_step(s, STEP(STEP_CHECK, NUMBER(action->check.number),
                         VALUE(known_scalar(s, action->check.argument))));
        break;
    case ACTION_ATOMIC:
        note_fault(s, action, is_in_loop);
        add_atomic(s, &action->atomic);
        break;
    case ACTION_HELPER_GET:
    case ACTION_HELPER_PUT:
        add_helper_step(s, action->kind, &action->helper);
        break;
    case ACTION_FENCE:
        add_step(
            s, STEP(STEP_FENCE, VALUE(known_scalar(s, action->fence_orders))));
        break;
    case ACTION_ARGUMENT:
        add_step(s, STEP(STEP_ARGUMENT, NUMBER(action->check.number),
                         VALUE(whole_scalar(s, action->check.argument))));
        break;
    case ACTION_RAISE:
        note_fault(s, action, is_in_loop);
        add_step(s, STEP(STEP_RAISE, NUMBER(action->exception)));
        break;
    case ACTION_GUEST_READ:
    case ACTION_GUEST_LOAD:
    case ACTION_GUEST_STORE:
    case ACTION_GUEST_MASKED:
        note_fault(s, action, is_in_loop);
        add_guest_access(s, action->kind, &action->guest);
        break;
    }
}
