/* Calls. Each checks the function's body anew, and so inlines it. */
#include "lang/check/checker.h"

static void require_arguments(Checker *c, const Ast *node, const char *name,
                              unsigned least, unsigned most)
{
    unsigned count = ast_count(node->b);
    unsigned bound = count < least ? least : most;

    if (count < least || count > most) {
        fail(c, node->at, "'%s' takes %s%u argument%s, not %u", name,
             least == most   ? ""
             : count < least ? "at least "
                             : "at most ",
             bound, bound == 1 ? "" : "s", count);
    }
}

/* Whether a later argument holds a call, which might assign what this reads. */
static bool calls_follow(const Ast *argument)
{
    return argument->next &&
           (argument->next->has_call || calls_follow(argument->next));
}

static Value call_builtin(Checker *c, const Ast *node, const Builtin *builtin,
                          const Type *hint)
{
    require_arguments(c, node, builtin->name, builtin->least, builtin->most);

    Call *call = &(Call){ .builtin = builtin, .at = node->at, .hint = hint };
    for (const Ast *argument = node->b; argument; argument = argument->next) {
        Value value = resolve(c, argument->at, evaluate(c, argument));

        call->values[call->count] =
            calls_follow(argument)
                ? snapshot(c, argument->at, value, "argument")
                : value;
        call->places[call->count++] = ast_start(argument);
    }
    return builtin->call(c, call);
}

const Expr *int_argument(Checker *c, const Call *call, unsigned index)
{
    return as_int(c, call->places[index], call->values[index]);
}

/* The argument of an `inout` parameter. `type` is NULL if it declares none. */
static Value pass_place(Checker *c, const Ast *argument, const Type *type)
{
    Location at = ast_start(argument);
    Value place = as_writable(c, at, evaluate(c, argument));

    if (place.kind != VALUE_PLACE) {
        return place;
    }
    if (type && !type_equal(type, place.type)) {
        if (value_is_int(place) || type->kind == TYPE_INT) {
            fail_expected(
                c, at, arena_printf(c->arena, "a place of type %s", type->name),
                place);
        }
        place = cast(c, at, type, place);
    }
    return fix_index(c, place);
}

static Value pass_value(Checker *c, const Ast *argument, const Type *type,
                        const char *name)
{
    Value value = evaluate_for(c, argument, type);

    return snapshot(c, argument->at,
                    type ? cast(c, argument->at, type, value) : value, name);
}

/*
 * Gives the scope of the function's body. An argument is evaluated in the
 * caller's scope, but a parameter's type in the function's, where it sees the
 * earlier parameters.
 */
static const Binding *pass_arguments(Checker *c, const Ast *function,
                                     const Ast *argument)
{
    const Binding *outside = c->now.scope;
    const Binding *inside = c->now.ambient;

    for (const Ast *p = function->a; p; p = p->next) {
        c->now.scope = inside;
        const Type *type = p->a ? evaluate_type(c, p->a) : NULL;

        c->now.scope = outside;
        Value value = p->direction == DIRECTION_INOUT
                          ? pass_place(c, argument, type)
                          : pass_value(c, argument, type, p->name->text);

        c->now.scope = inside;
        declare(c, p->name, value);
        inside = c->now.scope;
        argument = argument->next;
    }
    c->now.scope = outside;
    return inside;
}

static Value call_function(Checker *c, const Ast *node, const Ast *function,
                           const Type *hint)
{
    unsigned count = ast_count(function->a);
    const Binding *outside = c->now.scope;
    const Frame frame = { function, node->at, hint, c->now.frame };

    require_arguments(c, node, function->name->text, count, count);
    for (const Frame *f = c->now.frame; f; f = f->caller) {
        c->work++;
        if (f->function == function) {
            fail(c, node->at, "'%s' calls itself, and functions do not recurse",
                 function->name->text);
        }
    }
    ((Ast *)function)->is_called = true;
    c->now.scope = pass_arguments(c, function, node->b);
    c->now.frame = &frame;

    unsigned first_cell = c->now.draft ? c->now.draft->cells->len : 0;
    Value result = run_statements(c, function->b);
    c->now.frame = frame.caller;
    c->now.scope = outside;

    if (result.kind == VALUE_BROKEN) {
        abandon(c);
    }
    /* Nothing can assign a function's own variable once it has returned. */
    if (result.kind == VALUE_PLACE &&
        result.place->storage->kind == STORAGE_VARIABLE &&
        result.place->storage->index >= first_cell) {
        cell_of(result.place)->is_fixed = true;
    }
    result.is_writable = false;
    return result;
}

Value evaluate_call(Checker *c, const Ast *node, const Type *hint)
{
    Value callee = evaluate(c, node->a);

    switch (callee.kind) {
    case VALUE_BUILTIN:
        return call_builtin(c, node, callee.builtin, hint);
    case VALUE_FUNCTION:
        return call_function(c, node, callee.function, hint);
    case VALUE_DECODER: {
        const Ast *decoder = callee.decoder->node;
        const unsigned count = ast_count(decoder->a);

        require_arguments(c, node, decoder->name->text, count, count);
        callee.decoder =
            NEW(c, Decoder, decoder, pass_arguments(c, decoder, node->b));
        return callee;
    }
    case VALUE_NAMED_MEMORY:
        require_arguments(c, node, callee.memory->name, 1, 1);
        return address_in(c, callee.memory, evaluate_int(c, node->b));
    case VALUE_TYPE:
        require_arguments(c, node, callee.type->name, 1, 1);
        return cast(c, node->b->at, callee.type,
                    evaluate_for(c, node->b, callee.type));
    default:
        fail_expected(c, node->at, "a function or a type", callee);
    }
}
