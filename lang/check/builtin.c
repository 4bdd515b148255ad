/* The built-in functions. */
#include "lang/check/checker.h"

#include <string.h>

static Value call_int_type(Checker *c, const Call *call)
{
    unsigned bits = as_count(c, call->places[0], call->values[0], 1,
                             MAX_VALUE_BITS, "an integer's width");

    return value_type(type_int(c, bits, call->builtin->variant));
}

static Value call_sized_type(Checker *c, const Call *call)
{
    TypeKind kind = (TypeKind)call->builtin->variant;
    unsigned bits = as_count(c, call->places[0], call->values[0], 1,
                             MAX_TYPE_BITS, "the width");

    if (kind == TYPE_BITS && bits % 8 != 0) {
        fail(c, call->places[0], "bits(%u) is not whole bytes", bits);
    }
    return value_type(type_sized(c, kind, bits));
}

static Value call_operator(Checker *c, const Call *call)
{
    Op op = (Op)call->builtin->variant;
    const Expr *result = int_argument(c, call, 0);

    if (op_arity(op) == 1) {
        result = apply_operator(c, call->at, op, result, NULL);
    }
    for (unsigned i = 1; i < call->count; i++) {
        result =
            apply_operator(c, call->at, op, result, int_argument(c, call, i));
    }
    return value_int(result, NULL);
}

static Value call_sat(Checker *c, const Call *call)
{
    unsigned first = call->values[0].kind == VALUE_TYPE;
    const Type *type =
        first ? as_int_type(c, call->places[0], call->values[0]) : call->hint;
    bool has_flag = call->count == first + 2;

    if (call->count != first + 1 && !has_flag) {
        fail(c, call->at, "sat takes a value, after a type and before a flag");
    }
    if (!type || type->kind != TYPE_INT) {
        fail(c, call->at,
             "no integer place gives sat a type here; write sat(T, x)");
    }
    Range range = type_range(c, type);
    const Expr *value = int_argument(c, call, first);
    value = has_flag ? bind_local(c, value, "exact") : value;

    const Expr *floored = term_op(c, call->at, OP_MAX, value,
                                  term_constant(c, call->at, range.lo));
    const Expr *clamped = term_op(c, call->at, OP_MIN, floored,
                                  term_constant(c, call->at, range.hi));
    if (has_flag) {
        bool always_fits =
            range_fits(value->range, type->bits, type->is_signed);

        clamped = bind_local(c, clamped, "clamped");
        set_flag(c, call->places[first + 1], call->values[first + 1],
                 always_fits ? term_small(c, call->at, 0)
                             : term_op(c, call->at, OP_NE, clamped, value));
    }
    return value_int(clamped, type);
}

static unsigned common_divisor(unsigned a, unsigned b)
{
    return b == 0 ? a : common_divisor(b, a % b);
}

static Value call_concat(Checker *c, const Call *call)
{
    const Type *first = as_lanes(c, call->places[0], call->values[0]).type;
    const Type *lane = first->lane;
    unsigned total = 0;
    unsigned unit = 0;

    for (unsigned i = 0; i < call->count; i++) {
        const Type *type = as_lanes(c, call->places[i], call->values[i]).type;

        if (type->kind != first->kind) {
            fail(c, call->places[i], "cannot join %s to %s", type->name,
                 first->name);
        }
        lane = type_equal(lane, type->lane) ? lane : NULL;
        total += type->bits;
        unit = common_divisor(unit, type->bits);
    }
    if (total > MAX_TYPE_BITS) {
        fail(c, call->at, "a value has at most %d bits", MAX_TYPE_BITS);
    }
    g_assert(unit > 0);

    const Type *piece = type_sized(c, first->kind, unit);
    Value result = new_temporary(c, call->at, "joined",
                                 lane ? type_array(c, lane, total / lane->bits)
                                      : type_sized(c, first->kind, total));
    unsigned done = 0;
    for (unsigned i = 0; i < call->count; i++) {
        for (unsigned j = 0; j < call->values[i].type->bits / unit; j++) {
            spend(c, call->at);
            assign(c, call->at,
                   select_lane(c, call->at, result, piece,
                               term_small(c, call->at, done++)),
                   select_lane(c, call->at, call->values[i], piece,
                               term_small(c, call->at, j)));
        }
    }
    return result;
}

static Value call_hex(Checker *c, const Call *call)
{
    SyntaxPiece piece = { .kind = SYNTAX_HEX,
                          .value = int_argument(c, call, 0) };

    if (piece.value->kind == EXPR_CONSTANT) {
        const char *text = piece_text(c, &piece, piece.value->range.lo);

        piece = (SyntaxPiece){ .kind = SYNTAX_TEXT, .text = text };
    }
    return value_piece(c, piece);
}

static Value call_relative(Checker *c, const Call *call)
{
    return value_piece(c, (SyntaxPiece){ .kind = SYNTAX_DECIMAL,
                                         .is_relative = true,
                                         .value = int_argument(c, call, 0) });
}

void declare_builtin(Checker *c, const char *name, Value value)
{
    name_intern(c->reader, name, strlen(name))->standard =
        NEW(c, Global, .is_done = true, .value = value);
}

void declare_builtins(Checker *c, const Builtin *table, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        declare_builtin(c, table[i].name,
                        (Value){ .kind = VALUE_BUILTIN, .builtin = &table[i] });
    }
}

void declare_standard_builtins(Checker *c)
{
    static const Builtin builtins[] = {
        { "bits", 1, 1, call_sized_type, TYPE_BITS },
        { "concat", 1, MAX_ARGUMENTS, call_concat, 0 },
        { "hex", 1, 1, call_hex, 0 },
        { "mask", 1, 1, call_sized_type, TYPE_MASK },
        { "relative", 1, 1, call_relative, 0 },
        { "sat", 1, 3, call_sat, 0 },
        { "sint", 1, 1, call_int_type, true },
        { "uint", 1, 1, call_int_type, false },
    };

    declare_builtins(c, builtins, G_N_ELEMENTS(builtins));
    declare_scalable_builtins(c);
    for (Op op = 0; op != OP_COUNT; op++) {
        const unsigned most =
            op_has(op, TRAIT_CHAINS) ? MAX_ARGUMENTS : op_arity(op);

        if (!op_sign(op)) {
            declare_builtins(c,
                             NEW(c, Builtin, op_name(op), op_arity(op), most,
                                 call_operator, (int)op),
                             1);
        }
    }
    declare_builtin(c, "pc", (Value){ .kind = VALUE_PC });
}
