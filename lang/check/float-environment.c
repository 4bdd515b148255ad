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
    [SETTING_LEGACY_NANS] = "legacy_nans",
    [SETTING_EXACT_UNDERFLOW] = "exact_underflow",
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
    OperandSet assigned;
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

static bool only_sets_bits(const Stmt *stmt)
{
    const Expr *value = stmt->value;

    return stmt->kind == STMT_SET_FLAG ||
           (stmt->kind == STMT_ASSIGN && value->kind == EXPR_OP &&
            value->op == OP_OR && value->a->kind == EXPR_READ &&
            value->a->place->storage == stmt->place->storage);
}

static void watch_statements(Conduct *conduct, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        const Storage *target = stmt->place ? stmt->place->storage : NULL;
        const Expr *value = stmt->value;

        conduct->minds_subnormals |= target && stmt->kind != STMT_CLEAR &&
                                     (target->index == SETTING_FLUSH_INPUTS ||
                                      target->index == SETTING_FLUSH_OUTPUTS ||
                                      target->index == SETTING_EXACT_UNDERFLOW);
        if (target && target->operand && !only_sets_bits(stmt)) {
            conduct->assigned |= OPERAND_BIT(target->operand->index);
        }
        watch_value(conduct, target ? stmt->place->index : NULL);
        watch_value(conduct, stmt->source ? stmt->source->index : NULL);
        watch_value(conduct, value);
        watch_statements(conduct, stmt->body);
        watch_statements(conduct, stmt->otherwise);
    }
}

static void check_body(Checker *c, const Ast *node, Environment *environment)
{
    const Form *form = &environment->form;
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
    if (form->effects & ~EFFECT_RAISE) {
        fail(c, node->at,
             "an environment only assigns settings and the registers that it "
             "names, and raises");
    }
    environment->minds_subnormals = conduct.minds_subnormals;
    environment->assigned = conduct.assigned;
    environment->is_per_instruction = conduct.assigned || form->effects;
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
    check_body(c, node, environment);
    c->now = outside;
    return (Value){ .kind = VALUE_ENVIRONMENT, .symbol = &environment->symbol };
}

void use_environment(Checker *c, Location at, const Environment *environment)
{
    Draft *draft = require_draft(c, at);

    add_effect(c, at, EFFECT_FLOAT);
    add_deeds(c, at, DEED_FLOAT | (environment->form.effects ? DEED_TRAP : 0));
    if (!g_slist_find(draft->environments, environment)) {
        note_need(c, &draft->environments, environment);
    }
    if (environment->is_per_instruction) {
        draft->form->reports_to = environment;
    }
}

/* The register of the environment that the operand may overlap, or NULL. */
static const Operand *shared_with(const Form *environment,
                                  const Operand *operand)
{
    const RegisterFile *file = operand->file;
    const bool is_fixed = operand->is_implicit && !operand->number;
    const unsigned first = is_fixed ? (unsigned)operand->bias : 0;
    const unsigned end = is_fixed ? first + 1 : file->count * file->bank_count;

    FOR_OPERANDS (own, environment) {
        for (unsigned n = first; own->file && n < end; n++) {
            if (registers_overlap(&own->file->registers[own->bias],
                                  &file->registers[n], OVERLAP_IN_REGISTER)) {
                return own;
            }
        }
    }
    return NULL;
}

static bool names_part_of(const Form *environment, const RegisterFile *file)
{
    FOR_OPERANDS (own, environment) {
        const Register *reg =
            own->file ? &own->file->registers[own->bias] : NULL;

        for (unsigned i = 0; reg && i < reg->part_count; i++) {
            if (reg->parts[i].file == file) {
                return true;
            }
        }
    }
    return false;
}

/* Such a file is written in place, so the settings would change midway. */
static void refuse_indexed_writes(Checker *c, const Environment *environment)
{
    const Draft *draft = c->now.draft;

    FOR_LIST (const Cell, cell, draft->cells) {
        const Storage *storage = &cell->storage;

        c->work++;
        if (storage->kind == STORAGE_FILE && cell->written_at &&
            storage->file->type->kind == TYPE_INT &&
            names_part_of(&environment->form, storage->file)) {
            fail(c, draft->form->at,
                 "this computes under '%s', which uses '%s', so it may not "
                 "write that file at a run-time index; give the environment "
                 "registers of its own",
                 environment->symbol.name, storage->name);
        }
    }
}

void finish_environments(Checker *c)
{
    const Draft *draft = c->now.draft;
    const Form *form = draft->form;
    const GSList *used = draft->environments;

    for (const GSList *each = used; each; each = each->next) {
        refuse_indexed_writes(c, each->data);
    }
    if (used && used->next &&
        (form->reports_to || form->effects & EFFECT_FAULT_AFTER_FLOAT)) {
        const Environment *first = g_slist_last(draft->environments)->data;
        const Environment *last = used->data;

        fail(c, form->at,
             "this uses '%s' and '%s', but %s; use one, with options such as "
             "(%s, \"up\")",
             first->symbol.name, last->symbol.name,
             form->reports_to
                 ? "an environment that assigns or raises must be the only one"
                 : "an instruction that can fault after floating point has "
                   "only one environment",
             first->symbol.name);
    }
    for (unsigned i = 0; form->reports_to && i < form->operand_count; i++) {
        const Operand *shared =
            form->operands[i]->direction & DIRECTION_OUT
                ? shared_with(&form->reports_to->form, form->operands[i])
                : NULL;

        if (shared) {
            fail(c, form->at,
                 "this computes under '%s', which assigns or raises, so it "
                 "may not write '%s'; keep what it writes in a register of "
                 "its own, and join the two with an alias",
                 form->reports_to->symbol.name, shared->name);
        }
    }
}
