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

/* Whether registers only gain bits, so that a second run changes nothing. */
static bool only_sets_bits(const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        const Expr *value = stmt->value;

        if (stmt->kind != STMT_SET_FLAG && stmt->place &&
            stmt->place->storage->kind == STORAGE_OPERAND &&
            !(stmt->kind == STMT_ASSIGN && value->kind == EXPR_OP &&
              value->op == OP_OR && value->a->kind == EXPR_READ &&
              value->a->place->storage == stmt->place->storage)) {
            return false;
        }
        if (!only_sets_bits(stmt->body) || !only_sets_bits(stmt->otherwise)) {
            return false;
        }
    }
    return true;
}

static bool minds_subnormals(const Stmt *stmt, const Expr *const *bits);

/* Any use of the events that is not plainly of another one counts. */
static bool value_minds_subnormals(const Expr *expr, const Expr *const *bits)
{
    if (!expr) {
        return false;
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(event_names); i++) {
        if (expr == bits[i]) {
            return 1U << i == EVENT_SUBNORMAL_USED;
        }
    }
    return expr->kind == EXPR_FIELD ||
           (expr->kind == EXPR_BLOCK && minds_subnormals(expr->body, bits)) ||
           value_minds_subnormals(
               expr->kind == EXPR_READ ? expr->place->index : expr->a, bits) ||
           value_minds_subnormals(expr->b, bits) ||
           value_minds_subnormals(expr->c, bits);
}

static bool minds_subnormals(const Stmt *stmt, const Expr *const *bits)
{
    for (; stmt; stmt = stmt->next) {
        const Place *place = stmt->place;

        if ((place &&
             (place->storage->index == SETTING_FLUSH_INPUTS ||
              place->storage->index == SETTING_FLUSH_OUTPUTS) &&
             stmt->kind != STMT_CLEAR) ||
            (place && value_minds_subnormals(place->index, bits)) ||
            (stmt->source &&
             value_minds_subnormals(stmt->source->index, bits)) ||
            value_minds_subnormals(stmt->value, bits) ||
            minds_subnormals(stmt->body, bits) ||
            minds_subnormals(stmt->otherwise, bits)) {
            return true;
        }
    }
    return false;
}

static void check_body(Checker *c, void *data)
{
    const Ast *node = data;
    const Draft *draft = c->now.draft;
    Environment *environment =
        (Environment *)((char *)draft->form - offsetof(Environment, form));
    const Expr *bits[G_N_ELEMENTS(event_names)];

    declare_settings(c, node->at);
    declare_events(c, node->at, bits);
    c->now.ambient = c->now.scope;
    run_statements(c, node->a);
    if (!only_sets_bits(c->now.block->first) || draft->form->effects) {
        fail(c, node->at,
             "an environment only assigns settings and sets flags");
    }
    draft->form->body = c->now.block->first;
    finish_draft(c, draft);
    environment->minds_subnormals = minds_subnormals(draft->form->body, bits);
}

Value check_environment(Checker *c, const Ast *node, const Symbol *symbol)
{
    Environment *environment = ARENA_NEW(c->arena, Environment, 1);
    Draft draft = { .form = &environment->form, .cells = g_ptr_array_new() };
    const Context outside = c->now;
    Block body = { 0 };

    environment->symbol = *symbol;
    environment->form = (Form){ .name = symbol->name, .at = symbol->at };
    c->now.draft = &draft;
    c->now.block = &body;
    c->now.is_body = true;

    bool is_sound = attempt(c, check_body, (void *)node);
    g_ptr_array_unref(draft.cells);
    c->now = outside;
    if (!is_sound) {
        abandon(c);
    }
    return (Value){ .kind = VALUE_ENVIRONMENT, .symbol = &environment->symbol };
}
