/* Exceptions: declaring them, raising them, and the signals that they become.
 */
#include "lang/model/abi.h"
#include "lang/check/checker.h"

enum {
    LAST_SIGNAL = 31
};

Value check_exception(Checker *c, const Ast *node, Symbol *symbol)
{
    TypedName *parameters = ARENA_NEW(c->arena, TypedName, ast_count(node->a));

    for (const Ast *p = node->a; p; p = p->next) {
        const Type *type = p->a ? evaluate_type(c, p->a) : NULL;

        if (symbol->parameter_count == TINSEL_EXCEPTION_ARGUMENTS) {
            fail(c, p->at, "an exception has at most %d parameters",
                 TINSEL_EXCEPTION_ARGUMENTS);
        }
        if (!type || type->kind != TYPE_INT || type->bits > 64 ||
            p->direction != DIRECTION_IN) {
            fail(c, p->at,
                 "an exception's parameter is an integer of up to 64 bits, as "
                 "in '%s: u32'",
                 p->name->text);
        }
        parameters[symbol->parameter_count++] =
            (TypedName){ p->name->text, type };
    }
    symbol->parameters = parameters;
    return (Value){ .kind = VALUE_EXCEPTION, .symbol = symbol };
}

/* Whoever walks a form finds the argument's expression in a `let`. */
static const Expr *bind_argument(Checker *c, const Ast *node,
                                 const TypedName *parameter)
{
    const Value value = evaluate_for(c, node, parameter->type);
    const Expr *wrapped =
        term_wrap(c, as_int(c, node->at, value), parameter->type);

    if (wrapped->kind == EXPR_CONSTANT) {
        return wrapped;
    }
    const Expr *use =
        define_local(c, node->at, parameter->name, wrapped->range, wrapped);

    EMIT(c, STMT_LET, node->at, .local = use->local, .value = wrapped);
    return use;
}

/* A call is the exception's arguments, unless a function gives the exception.
 */
static bool has_arguments(Checker *c, const Ast *node)
{
    if (node->kind != AST_CALL) {
        return false;
    }
    return node->a->kind != AST_NAME ||
           look_up(c, node->a).kind != VALUE_FUNCTION;
}

/* It undoes nothing, so it does not count as a fault among the deeds. */
static void note_last_raise(Checker *c, Location at)
{
    Draft *draft = require_draft(c, at);

    if (draft != &c->draft || draft->is_routine) {
        fail(c, at,
             "only an instruction has results to keep; write 'raise' alone");
    }
    if (draft->deeds & DEED_FLOAT || c->now.repeats) {
        fail(c, at,
             "'return raise' cannot follow floating point or stand in a loop");
    }
    draft->form->effects |= EFFECT_RAISE;
}

void run_raise(Checker *c, const Ast *node)
{
    const bool is_call = has_arguments(c, node->a);
    const Ast *named = is_call ? node->a->a : node->a;
    const Ast *given = is_call ? node->a->b : NULL;
    const Symbol *symbol =
        as_kind(c, named->at, evaluate(c, named), VALUE_EXCEPTION).symbol;
    const unsigned count = symbol->parameter_count;
    const Expr **arguments = ARENA_NEW(c->arena, const Expr *, count);

    if (ast_count(given) != count) {
        GString *names = g_string_new(NULL);

        for (unsigned i = 0; i < count; i++) {
            g_string_append_printf(names, "%s%s%s", i ? ", " : "(",
                                   symbol->parameters[i].name,
                                   i + 1 == count ? ")" : "");
        }
        complain(c, named->at, "'%s' takes %u argument%s: write 'raise %s%s;'",
                 symbol->name, count, count == 1 ? "" : "s", symbol->name,
                 names->str);
        g_string_free(names, true);
        abandon(c);
    }
    for (unsigned i = 0; given; given = given->next, i++) {
        arguments[i] = bind_argument(c, given, &symbol->parameters[i]);
    }
    if (node->direction) {
        note_last_raise(c, node->at);
    } else {
        add_effect(c, node->at, EFFECT_RAISE);
    }
    EMIT(c, STMT_RAISE, node->at, .symbol = symbol, .arguments = arguments,
         .keeps_results = node->direction != 0);
}

typedef struct SignalRow {
    const Ast *node;
    AbiSignal *signal;
    Value results[SIGNAL_PARAMETER_COUNT];
} SignalRow;

static void run_row(Checker *c, void *data)
{
    const SignalRow *row = data;
    const Ast *node = row->node->a->next;

    for (unsigned i = 0; node; node = node->next, i++) {
        const Expr *value = evaluate_int(c, node);

        if (i == SIGNAL_NUMBER &&
            (mpz_sgn(value->range.lo) <= 0 ||
             mpz_cmp_ui(value->range.hi, LAST_SIGNAL) > 0)) {
            fail(c, ast_start(node),
                 "this signal %s: use SIGILL or another of \"linux.isa\"",
                 describe_range(c, value->range));
        }
        assign(c, node->at, row->results[i], value_int(value, NULL));
    }
}

static void try_row(Checker *c, void *data)
{
    SignalRow *row = data;
    const Symbol *exception = row->signal->exception;
    Form *form = NEW(c, Form, exception->name, .at = row->node->at);

    begin_routine(c, form);
    for (unsigned i = 0; i < SIGNAL_PARAMETER_COUNT; i++) {
        row->results[i] =
            fresh_variable(c, form->at, "signal", type_int(c, 64, false));
    }
    form->parameter_count = SIGNAL_PARAMETER_COUNT;
    for (unsigned i = 0; i < exception->parameter_count; i++) {
        declare_parameter(c, exception->parameters[i], false);
    }
    branch_on_modes(c, row->node, run_row, row);
    if (!finish_routine(c, EFFECT_LOAD | EFFECT_INDEX_FILE, false)) {
        fail(c, form->at,
             "a signal only reads the exception's arguments, pc, modes, "
             "integer registers and memory");
    }
    row->signal->form = form;
}

void set_signals(Checker *c, const Ast *value, void *member)
{
    AbiSignal *items =
        ARENA_NEW(c->arena, AbiSignal, ast_count(items_of(value)));
    unsigned count = 0;
    const Context outside = c->now;

    for (const Ast *node = items_of(value); node; node = node->next) {
        const unsigned length =
            node->kind == AST_TUPLE ? ast_count(node->a) : 0;

        if (length != SIGNAL_PARAMETER_COUNT &&
            length != SIGNAL_PARAMETER_COUNT + 1) {
            fail(c, node->at,
                 "a row is (EXCEPTION, SIGNAL, CODE) or (EXCEPTION, SIGNAL, "
                 "CODE, ADDRESS)");
        }
        const Symbol *exception =
            as_kind(c, node->a->at, evaluate(c, node->a), VALUE_EXCEPTION)
                .symbol;

        FOR_EACH (const AbiSignal, earlier, items, count) {
            if (earlier->exception == exception) {
                fail(c, node->a->at,
                     "'%s' has a row already; choose within one with '?:'",
                     exception->name);
            }
        }
        items[count].exception = exception;
        run_with_retries(c, try_row,
                         &(SignalRow){ node, .signal = &items[count++] });
        c->now = outside;
    }
    *(AbiSignals *)member = (AbiSignals){ items, count };
}
