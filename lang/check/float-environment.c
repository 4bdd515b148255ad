/* An environment is checked as the body of an instruction that has no word. */
#include "lang/check/checker.h"
#include "lang/interpret/float-evaluate.h"

#include <string.h>

/* In the order of FloatEvent's bits. */
static const char *const event_names[] = {
    "invalid", "divide_by_zero", "overflow",       "underflow",
    "inexact", "input_flushed",  "output_flushed", "subnormal_used",
};

static const char *const setting_names[SETTING_COUNT] = {
    [SETTING_ROUNDING] = "rounding",
    [SETTING_FLUSH_INPUTS] = "flush_inputs",
    [SETTING_FLUSH_OUTPUTS] = "flush_outputs",
    [SETTING_TINY_BEFORE_ROUNDING] = "tiny_before_rounding",
    [SETTING_DEFAULT_NAN] = "default_nan",
    [SETTING_NEGATIVE_NAN] = "negative_nan",
    [SETTING_SIGNALLING_FIRST] = "signalling_first",
    [SETTING_ADDEND_FIRST] = "addend_first",
    [SETTING_INVALID_HIDES_NAN] = "invalid_hides_nan",
    [SETTING_LONE_NAN_SIGNALS] = "lone_nan_signals",
};

unsigned as_event(Checker *c, Location at, Value value)
{
    Suggestion suggestion = { .wanted = as_text(c, at, value) };

    for (unsigned i = 0; i < G_N_ELEMENTS(event_names); i++) {
        if (strcmp(suggestion.wanted, event_names[i]) == 0) {
            return 1U << i;
        }
        suggestion_offer(&suggestion, event_names[i]);
    }
    fail(c, at, "there is no event '%s'%s", suggestion.wanted,
         suggestion_text(&suggestion, c->arena));
}

static void declare_text(Checker *c, const char *name, Value value)
{
    declare(c, name_intern(c->reader, name, strlen(name)), value);
}

void declare_environment_names(Checker *c)
{
    for (unsigned i = 0; i < SETTING_COUNT; i++) {
        declare_text(c, setting_names[i], (Value){ .kind = VALUE_NONE });
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(event_names); i++) {
        declare_text(c, event_names[i], (Value){ .kind = VALUE_NONE });
    }
}

static void declare_settings(Checker *c, Location at)
{
    for (unsigned i = 0; i < SETTING_COUNT; i++) {
        Storage setting = {
            .kind = STORAGE_VARIABLE,
            .name = setting_names[i],
            .type = type_int(c, i == SETTING_ROUNDING ? 3 : 1, false),
        };

        declare_text(c, setting.name,
                     whole_place(c, at, new_cell(c, at, setting)));
    }
}

/* Sets `bits` to the expression that each event's name stands for. */
static void declare_events(Checker *c, Location at, const Expr **bits)
{
    const Type *type = type_int(c, G_N_ELEMENTS(event_names), false);
    Operand operand = { .name = "events",
                        .direction = DIRECTION_IN,
                        .type = type,
                        .field_range = type_range(c, type) };
    const Expr *events = term_field(c, at, new_operand(c, at, operand));

    for (unsigned i = 0; i < G_N_ELEMENTS(event_names); i++) {
        bits[i] =
            term_op_small(c, OP_AND, term_op_small(c, OP_SHR, events, i), 1);
        declare_text(c, event_names[i], value_int(bits[i], type_bool(c)));
    }
}

/* What an environment's statements do. */
typedef struct Conduct {
    const Expr *events[G_N_ELEMENTS(event_names)]; /* what each name gives */
    bool minds_subnormals;
    bool may_clear_bits; /* of a register, so that a second run would differ */
} Conduct;

static void watch_statements(Conduct *conduct, const Stmt *stmt);

/* Any use of the events that is not plainly of another one may be of any. */
static void watch_value(Conduct *conduct, const Expr *expr)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(event_names); i++) {
        if (!expr || expr == conduct->events[i]) {
            conduct->minds_subnormals |=
                expr && 1U << i == EVENT_SUBNORMAL_USED;
            return;
        }
    }
    conduct->minds_subnormals |= expr->kind == EXPR_FIELD;
    watch_statements(conduct, expr->kind == EXPR_BLOCK ? expr->body : NULL);
    watch_value(conduct,
                expr->kind == EXPR_READ ? expr->place->index : expr->a);
    watch_value(conduct, expr->b);
    watch_value(conduct, expr->c);
}

static void watch_statements(Conduct *conduct, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        const Storage *target = stmt->place ? stmt->place->storage : NULL;
        const Expr *value = stmt->value;

        conduct->minds_subnormals |= target && stmt->kind != STMT_CLEAR &&
                                     (target->index == SETTING_FLUSH_INPUTS ||
                                      target->index == SETTING_FLUSH_OUTPUTS);
        conduct->may_clear_bits |=
            target && target->kind == STORAGE_OPERAND &&
            stmt->kind != STMT_SET_FLAG &&
            !(stmt->kind == STMT_ASSIGN && value->kind == EXPR_OP &&
              value->op == OP_OR && value->a->kind == EXPR_READ &&
              value->a->place->storage == target);
        watch_value(conduct, target ? stmt->place->index : NULL);
        watch_value(conduct, stmt->source ? stmt->source->index : NULL);
        watch_value(conduct, value);
        watch_statements(conduct, stmt->body);
        watch_statements(conduct, stmt->otherwise);
    }
}

static void check_body(Checker *c, const Ast *node)
{
    Form *form = c->now.draft->form;
    Conduct conduct = { .minds_subnormals = false };

    declare_settings(c, node->at);
    declare_events(c, node->at, conduct.events);
    c->now.ambient = c->now.scope;
    run_statements(c, node->a);
    finish_draft(c);
    FOR_OPERANDS (operand, form) {
        if (operand->number) {
            fail(c, node->at,
                 "an environment cannot use '%s', which depends on modes",
                 operand->file->name);
        }
    }
    watch_statements(&conduct, form->body);
    if (conduct.may_clear_bits || form->effects) {
        fail(c, node->at,
             "an environment only assigns settings and sets flags");
    }

    ((Environment *)((char *)form - offsetof(Environment, form)))
        ->minds_subnormals = conduct.minds_subnormals;
}

Value check_environment(Checker *c, const Ast *node, const Symbol *symbol)
{
    Environment *environment = ARENA_NEW(c->arena, Environment, 1);
    Draft draft = { .form = NULL };
    const Context outside = c->now;

    environment->symbol = *symbol;
    environment->form = (Form){ .name = symbol->name, .at = symbol->at };
    begin_draft(c, &draft, &environment->form);
    c->now.is_body = true;
    check_body(c, node);
    c->now = outside;
    return (Value){ .kind = VALUE_ENVIRONMENT, .symbol = &environment->symbol };
}
