/* The built-in functions that access memory. */
#include "lang/check/checker.h"

enum {
    MAX_ALIGNMENT = 4096
};

static const Type *memory_type(Checker *c, const Call *call)
{
    const Type *type = as_type(c, call->places[0], call->values[0]);

    if (type->kind == TYPE_MASK || type->bits % 8 != 0) {
        fail(c, call->places[0], "memory holds whole bytes, not %s",
             type->name);
    }
    return type;
}

/* Gives the access its address, for a value of this type. */
static Stmt locate(Checker *c, const Call *call, unsigned argument,
                   const Type *type, Stmt access)
{
    const Location at = call->places[argument];
    const Value given = call->values[argument];

    if (given.kind == VALUE_ADDRESS) {
        access.memory = given.address->memory;
        access.value = given.address->flat;
    } else if (c->isa->memory_count) {
        fail(c, at, "say which memory this is in, as in %s(address)",
             c->isa->memories[c->isa->memory_count - 1]->name);
    } else {
        access.memory = c->small_memory;
        access.value =
            term_wrap(c, int_argument(c, call, argument), c->address_type);
    }
    const Memory *memory = access.memory;

    if (memory && type->bits / 8 % memory->word_bytes != 0) {
        fail(c, at, "%s holds whole words of %u bytes, not %s", memory->name,
             memory->word_bytes, type->name);
    }
    if (memory && type->bits / 8 > memory_bytes(memory)) {
        fail(c, at, "%s is larger than the memory", type->name);
    }
    return access;
}

/* The last argument that a memory function can have is the alignment. */
static Stmt memory_access(Checker *c, const Call *call, StmtKind kind,
                          unsigned address, const Type *type)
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

    return locate(c, call, address, type,
                  (Stmt){ kind, call->at, .alignment = alignment });
}

static void emit_access(Checker *c, Stmt access)
{
    add_effect(c, access.at,
               access.kind == STMT_LOAD ? EFFECT_LOAD : EFFECT_STORE);
    emit_wrapping(c, access);
}

Value load_from(Checker *c, Value memory)
{
    Stmt load = *memory.access;
    const Value result = new_temporary(c, load.at, "loaded", memory.type);

    load.place = result.place;
    emit_access(c, load);
    return result;
}

Value memory_place(Checker *c, Value memory, Direction direction)
{
    const Location at = memory.access->at;
    const Value variable = fresh_variable(c, at, "in_memory", memory.type);

    assign(c, at, variable,
           direction & DIRECTION_IN ? memory : value_small(c, at, 0));
    cell_of(variable.place)->access = memory.access;
    return variable;
}

void write_through(Checker *c, Location at, Cell *cell)
{
    Stmt store = *cell->access;

    store.kind = STMT_STORE;
    store.at = at;
    store.source = whole_place(c, at, cell).place;
    emit_access(c, store);
}

static Value call_load(Checker *c, const Call *call)
{
    const Type *type = memory_type(c, call);
    const Stmt load = memory_access(c, call, STMT_LOAD, 1, type);

    return load_from(c, (Value){ VALUE_MEMORY, .type = type, .access = &load });
}

static Value call_memory(Checker *c, const Call *call)
{
    const Type *type = memory_type(c, call);
    Stmt load = memory_access(c, call, STMT_LOAD, 1, type);

    load.value = bind_local(c, load.value, "address");
    return (Value){ VALUE_MEMORY, .type = type,
                    .access = arena_copy(c->arena, &load, sizeof(load)) };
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
    Stmt store = memory_access(c, call, STMT_STORE, 1, memory_type(c, call));

    store.source = stored(c, call, 2);
    emit_access(c, store);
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
        .place = result.place,
        .atomic = op,
        .alignment = type->bits / 8,
    };

    atomic = locate(c, call, 1, type, atomic);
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
    Stmt store = memory_access(c, call, STMT_STORE, 0, source.type);

    if (store.memory && store.memory->word_bytes > 1) {
        fail(c, call->at,
             "%s is written in whole words: store each under an 'if'",
             store.memory->name);
    }
    store.source = source.place;
    store.mask = mask.place;
    emit_access(c, store);
    return (Value){ .kind = VALUE_NONE };
}

void declare_memory_builtins(Checker *c)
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
        { "fence", 2, 2, call_fence, 0 },
        { "load", 2, 3, call_load, 0 },
        { "memory", 2, 3, call_memory, 0 },
        { "store", 3, 4, call_store, 0 },
        { "store_masked", 3, 4, call_store_masked, 0 },
    };

    declare_builtins(c, builtins, G_N_ELEMENTS(builtins));
}
