/* The checker's values: making, describing, comparing and converting them. */
#include "lang/check/member.h"

enum {
    MAX_LIST_DEPTH = 16
};

Value value_int(const Expr *expr, const Type *type)
{
    return (Value){ .kind = VALUE_INT, .type = type, .expr = expr };
}

Value value_small(Checker *c, Location at, int64_t number)
{
    return value_int(term_small(c, at, number), NULL);
}

Value value_type(const Type *type)
{
    return (Value){ .kind = VALUE_TYPE, .type = type };
}

bool has_items(Value value)
{
    return value.kind == VALUE_LIST || value.kind == VALUE_TUPLE;
}

Value value_list(Checker *c, Location at, ValueKind kind, const Value *items,
                 unsigned count)
{
    List *list = NEW(c, List, .items = items, .count = count);

    FOR_EACH (const Value, item, items, count) {
        if (has_items(*item)) {
            list->depth = MAX(list->depth, item->list->depth + 1);
        }
    }
    if (list->depth >= MAX_LIST_DEPTH) {
        fail(c, at, "lists and tuples nest more than %d deep", MAX_LIST_DEPTH);
    }
    if (count > MAX_LIST_LENGTH) {
        fail(c, at, "a list has at most %d items, not %u", MAX_LIST_LENGTH,
             count);
    }
    return (Value){ .kind = kind, .list = list };
}

bool value_is_int(Value value)
{
    return value.kind == VALUE_INT || value.kind == VALUE_PC ||
           (value.kind == VALUE_PLACE && value.type->kind == TYPE_INT);
}

bool value_is_constant(Value value)
{
    return value.kind == VALUE_INT && value.expr->kind == EXPR_CONSTANT;
}

static const char *const kind_names[] = {
    [VALUE_NONE] = "a call that gives no value",
    [VALUE_NEVER] = "a call that always raises",
    [VALUE_BROKEN] = "a faulty value",
    [VALUE_LATER] = "a value that depends on an operand",
    [VALUE_ABSENT] = "an operand that this member leaves out",
    [VALUE_INT] = "an integer",
    [VALUE_PLACE] = "a place",
    [VALUE_PC] = "pc",
    [VALUE_TYPE] = "a type",
    [VALUE_STRING] = "a string",
    [VALUE_TUPLE] = "a tuple",
    [VALUE_LIST] = "a list",
    [VALUE_FUNCTION] = "a function",
    [VALUE_BUILTIN] = "a function",
    [VALUE_FILE] = "a register file",
    [VALUE_REGISTER] = "a register",
    [VALUE_FIELD] = "a field of the frontend",
    [VALUE_DECODER] = "an operand decoder",
    [VALUE_CASE] = "a decoded operand",
    [VALUE_MEMORY] = "a place in memory",
    [VALUE_NAMED_MEMORY] = "a memory",
    [VALUE_ADDRESS] = "an address in a named memory",
    [VALUE_CPU] = "a CPU model",
    [VALUE_FEATURE] = "a feature",
    [VALUE_EXCEPTION] = "an exception",
    [VALUE_CHECK] = "a check",
    [VALUE_ENVIRONMENT] = "an environment",
};

const char *describe(Checker *c, Value value)
{
    switch (value.kind) {
    case VALUE_NONE:
        return value.member
                   ? arena_printf(c->arena,
                                  "the case '%s', which lacks a 'return'",
                                  value.member->name)
                   : kind_names[value.kind];
    case VALUE_PLACE:
        return arena_printf(c->arena, "a value of type %s", value.type->name);
    case VALUE_TYPE:
        return arena_printf(c->arena, "the type %s", value.type->name);
    case VALUE_TUPLE:
    case VALUE_LIST:
        return arena_printf(c->arena, "%s of %u", kind_names[value.kind],
                            value.list->count);
    default:
        return is_flag(value) ? "a sticky flag" : kind_names[value.kind];
    }
}

static const char *describe_int(Checker *c, Int value)
{
    size_t bits = mpz_sizeinbase(value, 2);

    return bits <= 64 ? int_text(c->arena, value)
                      : arena_printf(c->arena, "about %s2^%zu",
                                     mpz_sgn(value) < 0 ? "-" : "",
                                     bits - !mpz_tstbit(value, bits - 2));
}

const char *describe_range(Checker *c, Range range)
{
    if (range_is_constant(range)) {
        return arena_printf(c->arena, "is %s", describe_int(c, range.lo));
    }
    return arena_printf(c->arena, "can be %s to %s", describe_int(c, range.lo),
                        describe_int(c, range.hi));
}

bool values_equal(Checker *c, Location at, Value a, Value b)
{
    spend(c, at);
    if (a.kind != b.kind) {
        return false;
    }
    switch (a.kind) {
    case VALUE_INT:
        return value_is_constant(a) && value_is_constant(b) &&
               mpz_cmp(a.expr->range.lo, b.expr->range.lo) == 0;
    case VALUE_PLACE:
    case VALUE_MEMORY:
        return false;
    case VALUE_TYPE:
        return type_equal(a.type, b.type);
    case VALUE_STRING:
        return plain_text(a) && g_strcmp0(plain_text(a), plain_text(b)) == 0;
    case VALUE_TUPLE:
    case VALUE_LIST:
        for (unsigned i = 0; i < MIN(a.list->count, b.list->count); i++) {
            if (!values_equal(c, at, a.list->items[i], b.list->items[i])) {
                return false;
            }
        }
        return a.list->count == b.list->count;
    case VALUE_FILE:
    case VALUE_REGISTER:
        return a.selection->file == b.selection->file &&
               a.selection->first == b.selection->first &&
               a.selection->count == b.selection->count &&
               a.selection->first_bit == b.selection->first_bit &&
               a.selection->group == b.selection->group &&
               type_equal(a.type, b.type);
    default: /* The rest are one pointer each, in the same union. */
        return a.symbol == b.symbol;
    }
}

Value as_kind(Checker *c, Location at, Value value, ValueKind kind)
{
    if (value.kind != kind) {
        fail_expected(c, at, kind_names[kind], value);
    }
    return value;
}

const Type *as_type(Checker *c, Location at, Value value)
{
    return as_kind(c, at, value, VALUE_TYPE).type;
}

const Type *as_int_type(Checker *c, Location at, Value value)
{
    if (value.kind != VALUE_TYPE || value.type->kind != TYPE_INT) {
        fail_expected(c, at, "an integer type", value);
    }
    return value.type;
}

const Expr *as_int(Checker *c, Location at, Value value)
{
    value = register_as_mode(c, at, value);
    if (value.kind == VALUE_INT) {
        return value.expr;
    }
    if (value.kind == VALUE_FEATURE) {
        return term_feature(c, at, value.symbol);
    }
    if (value.kind == VALUE_PC || value.kind == VALUE_REGISTER) {
        require_draft(c, at);
    }
    value = resolve(c, at, value);
    if (value.kind == VALUE_PC) {
        return TERM(c, EXPR_PC, at, type_range(c, c->address_type));
    }
    if (is_flag(value)) {
        fail(c, at, "an instruction can set a sticky flag but not read it");
    }
    if (value.kind == VALUE_PLACE && !value_is_int(value)) {
        fail(c, at, "expected an integer, not %s; take a lane of it",
             describe(c, value));
    }
    if (value.kind != VALUE_PLACE) {
        fail_expected(c, at, "an integer", value);
    }
    const Place *place = value.place;
    const Expr *read = term_read(c, at, place, type_range(c, place->type));
    return value.shift ? term_wrap(c, term_op(c, at, OP_SHR, read, value.shift),
                                   value.type)
                       : read;
}

Int as_constant(Checker *c, Location at, Value value)
{
    const Expr *expr = as_int(c, at, value);

    if (expr->kind != EXPR_CONSTANT) {
        ask_for_constant(c, at, expr);
        fail(c, at, "this must be known at compile time");
    }
    return expr->range.lo;
}

unsigned as_count(Checker *c, Location at, Value value, unsigned least,
                  unsigned most, const char *what)
{
    Int count = as_constant(c, at, value);

    if (mpz_cmp_ui(count, least) < 0 || mpz_cmp_ui(count, most) > 0) {
        fail(c, at, "%s must be %u to %u, not %s", what, least, most,
             describe_int(c, count));
    }
    return (unsigned)mpz_get_ui(count);
}

unsigned evaluate_count(Checker *c, const Ast *node, unsigned least,
                        unsigned most, const char *what)
{
    return as_count(c, node->at, evaluate(c, node), least, most, what);
}

Value as_lanes(Checker *c, Location at, Value value)
{
    value = resolve(c, at, value);
    if (value.kind != VALUE_PLACE || value_is_int(value)) {
        fail_expected(c, at, "a bits or mask value", value);
    }
    require_fixed(c, at, value.type);
    return value;
}

Value snapshot(Checker *c, Location at, Value value, const char *name)
{
    value = resolve(c, at, value);
    if (value.kind == VALUE_NONE || value.kind == VALUE_NEVER) {
        fail_expected(c, at, "a value", value);
    }
    bool is_place = value.kind == VALUE_PLACE;
    Value result = value;

    /* A place that cannot change needs no copy, only an index that cannot. */
    if (is_place && (c->now.forbids_statements ||
                     (cell_of(value.place)->is_fixed &&
                      (value.operand || !value_is_int(value))))) {
        result = fix_index(c, value);
    } else if (value_is_int(value)) {
        result =
            value_int(bind_local(c, as_int(c, at, value), name), value.type);
    } else if (is_place) {
        result = new_temporary(c, at, name, value.type);
        assign(c, at, result, value);
    }
    result.is_writable = false;
    result.operand = value.operand;
    return result;
}
