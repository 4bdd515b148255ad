/* The built-in functions. */
#include "lang/check/checker.h"

#include <string.h>

enum {
    MAX_ALIGNMENT = 4096
};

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

static const Type *memory_type(Checker *c, const Call *call)
{
    const Type *type = as_type(c, call->places[0], call->values[0]);

    if (type->kind == TYPE_MASK || type->bits % 8 != 0) {
        fail(c, call->places[0], "memory holds whole bytes, not %s",
             type->name);
    }
    return type;
}

/* The last argument that a memory function can have is the alignment. */
static Stmt memory_access(Checker *c, const Call *call, StmtKind kind,
                          unsigned address)
{
    unsigned last = call->builtin->most - 1;
    unsigned alignment = 1;

    if (call->count > last) {
        alignment = as_count(c, call->places[last], call->values[last], 1,
                             MAX_ALIGNMENT, "the alignment");
    }
    if ((alignment & (alignment - 1)) != 0) {
        fail(c, call->places[last], "the alignment must be a power of two");
    }
    add_effect(c, call->at, kind == STMT_LOAD ? EFFECT_LOAD : EFFECT_STORE);
    return (Stmt){
        .kind = kind,
        .at = call->at,
        .value = term_wrap(c, int_argument(c, call, address), c->address_type),
        .alignment = alignment,
    };
}

static Value call_load(Checker *c, const Call *call)
{
    Value result = new_temporary(c, call->at, "loaded", memory_type(c, call));
    Stmt load = memory_access(c, call, STMT_LOAD, 1);

    load.place = result.place;
    emit(c, load);
    return result;
}

/* An argument as a place of the type that goes to memory. */
static const Place *stored(Checker *c, const Call *call, unsigned argument)
{
    const Type *type = memory_type(c, call);
    Value source =
        cast(c, call->places[argument], type, call->values[argument]);

    if (source.kind == VALUE_INT) {
        Value number = source;

        source = new_temporary(c, call->at, "stored", type);
        assign(c, call->at, source, number);
    }
    return source.place;
}

static Value call_store(Checker *c, const Call *call)
{
    Stmt store = memory_access(c, call, STMT_STORE, 1);

    store.source = stored(c, call, 2);
    emit(c, store);
    return (Value){ .kind = VALUE_NONE };
}

static Value call_atomic(Checker *c, const Call *call)
{
    const Type *type = memory_type(c, call);
    TinselAtomicOp op = (TinselAtomicOp)call->builtin->variant;

    if (type->kind != TYPE_INT || type->bits > 64 ||
        (type->bits & (type->bits - 1)) != 0) {
        fail(c, call->places[0],
             "an atomic access is to an integer of 8, 16, 32 or 64 bits");
    }
    if (type->is_signed && (op == ATOMIC_UMIN || op == ATOMIC_UMAX)) {
        op = op == ATOMIC_UMIN ? ATOMIC_SMIN : ATOMIC_SMAX;
    }
    Value result = new_temporary(c, call->at, "old", type);
    Stmt atomic = {
        .kind = STMT_ATOMIC,
        .at = call->at,
        .value = term_wrap(c, int_argument(c, call, 1), c->address_type),
        .place = result.place,
        .atomic = op,
        .alignment = type->bits / 8,
    };

    atomic.expected = op == ATOMIC_COMPARE_SWAP ? stored(c, call, 2) : NULL;
    atomic.source = stored(c, call, call->count - 1);
    add_effect(c, call->at, EFFECT_LOAD);
    add_effect(c, call->at, EFFECT_STORE);
    emit(c, atomic);
    return result;
}

static const Expr *fence_side(Checker *c, const Call *call, unsigned argument)
{
    const Expr *side = int_argument(c, call, argument);

    if (side->depends & DEPENDS_ON_RUN ||
        !range_fits(side->range, FENCE_EARLIER_SHIFT, false)) {
        fail(c, call->places[argument],
             "a fence takes LOADS, STORES, both or 0, by translation time");
    }
    return side;
}

static Value call_fence(Checker *c, const Call *call)
{
    const Expr *earlier =
        term_op_small(c, OP_SHL, fence_side(c, call, 0), FENCE_EARLIER_SHIFT);

    require_draft(c, call->at);
    EMIT(c, STMT_FENCE, call->at,
         .value = term_op(c, call->at, OP_OR, earlier, fence_side(c, call, 1)));
    return (Value){ .kind = VALUE_NONE };
}

static Value call_store_masked(Checker *c, const Call *call)
{
    Stmt store = memory_access(c, call, STMT_STORE, 0);
    Value source = as_lanes(c, call->places[1], call->values[1]);
    Value mask = as_lanes(c, call->places[2], call->values[2]);

    if (source.type->kind != TYPE_BITS) {
        fail_expected(c, call->places[1], "a bits value", source);
    }
    if (mask.type->kind != TYPE_MASK ||
        mask.type->bits * 8 != source.type->bits) {
        fail_expected(c, call->places[2],
                      type_sized(c, TYPE_MASK, source.type->bits / 8)->name,
                      mask);
    }
    store.source = source.place;
    store.mask = mask.place;
    emit(c, store);
    return (Value){ .kind = VALUE_NONE };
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
        { "atomic_add", 3, 3, call_atomic, ATOMIC_ADD },
        { "atomic_and", 3, 3, call_atomic, ATOMIC_AND },
        { "atomic_compare_swap", 4, 4, call_atomic, ATOMIC_COMPARE_SWAP },
        { "atomic_max", 3, 3, call_atomic, ATOMIC_UMAX },
        { "atomic_min", 3, 3, call_atomic, ATOMIC_UMIN },
        { "atomic_or", 3, 3, call_atomic, ATOMIC_OR },
        { "atomic_swap", 3, 3, call_atomic, ATOMIC_SWAP },
        { "atomic_xor", 3, 3, call_atomic, ATOMIC_XOR },
        { "bits", 1, 1, call_sized_type, TYPE_BITS },
        { "concat", 1, MAX_ARGUMENTS, call_concat, 0 },
        { "fence", 2, 2, call_fence, 0 },
        { "hex", 1, 1, call_hex, 0 },
        { "load", 2, 3, call_load, 0 },
        { "mask", 1, 1, call_sized_type, TYPE_MASK },
        { "relative", 1, 1, call_relative, 0 },
        { "sat", 1, 3, call_sat, 0 },
        { "sint", 1, 1, call_int_type, true },
        { "store", 3, 4, call_store, 0 },
        { "store_masked", 3, 4, call_store_masked, 0 },
        { "uint", 1, 1, call_int_type, false },
    };

    declare_builtins(c, builtins, G_N_ELEMENTS(builtins));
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
