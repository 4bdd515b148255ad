/* Reads and writes variables, register files and memory, under the guard. */
#include "compiler/smt/cases.h"
#include "compiler/smt/walk.h"
#include "lang/interpret/interpret.h"
#include "lang/model/abi.h"

static unsigned cell_bits(const Storage *storage)
{
    return storage->type->kind == TYPE_BITS ? 8 : 1;
}

bool walk_is_array(const Walk *walk, const Storage *storage)
{
    return storage->kind == STORAGE_FILE &&
           walk->meaning->files[storage->file->index]->bits == 0;
}

static const Formula *read_bits(const Walk *walk, const Storage *storage,
                                unsigned first, unsigned bits)
{
    if (storage->kind == STORAGE_TABLE) {
        return formula_of_int(walk->terms, storage->contents, first, bits);
    }
    unsigned cell = cell_bits(storage);
    return formula_extract(
        formula_join(walk->storages[storage->index] + first / cell,
                     (first % cell + bits + cell - 1) / cell),
        first % cell, bits);
}

static void write_bits(Walk *walk, const Storage *storage, unsigned first,
                       const Formula *value)
{
    unsigned cell = cell_bits(storage);
    const Formula *rest = value;

    for (unsigned done = 0; done < value->bits;) {
        /* Skip the pieces that are done, or this takes quadratic time. */
        while (rest->kind == FORMULA_CONCAT &&
               value->bits - rest->b->bits <= done) {
            rest = rest->b;
        }
        const Formula **slot =
            &walk->storages[storage->index][(first + done) / cell];
        unsigned below = (first + done) % cell;
        unsigned bits = MIN(cell - below, value->bits - done);
        const Formula *part =
            formula_extract(rest, done - (value->bits - rest->bits), bits);

        if (below) {
            part = formula_concat(formula_extract(*slot, 0, below), part);
        }
        if (part->bits < cell) {
            part = formula_concat(
                part, formula_extract(*slot, part->bits, cell - part->bits));
        }
        *slot = part;
        done += bits;
    }
}

const Formula *walk_read_whole(const Walk *walk, const Storage *storage)
{
    return read_bits(walk, storage, 0, storage->type->bits);
}

static const Formula *byte_address(const Formula *start, unsigned offset)
{
    return formula_binary(FORMULA_ADD, start, like(start, offset));
}

static const Formula *load(const Formula *array, const Formula *start,
                           unsigned count)
{
    g_autofree const Formula **bytes = g_new(const Formula *, count);

    for (unsigned i = 0; i < count; i++) {
        bytes[i] = FORMULA(array->owner, FORMULA_LOAD, 8, .a = array,
                           .b = byte_address(start, i));
    }
    return formula_join(bytes, count);
}

/* `mask` has a bit for each byte, or is NULL. */
static void store(const Walk *walk, const Formula **array, const Formula *start,
                  const Formula *data, const Formula *mask)
{
    for (unsigned i = 0; i < data->bits / 8; i++) {
        const Formula *address = byte_address(start, i);
        const Formula *is_stored =
            mask ? both(walk->guard, formula_extract(mask, i, 1)) : walk->guard;
        const Formula *byte =
            formula_ite(is_stored, formula_extract(data, 8 * i, 8),
                        load(*array, address, 1));
        *array = FORMULA(walk->terms, FORMULA_STORE, 0, .a = *array,
                         .b = address, .c = byte);
    }
}

/* The bytes of a register file that hold a place. */
typedef struct Span {
    const Formula *start, *bytes;
    const Formula *shift; /* from their lowest bit to the place's */
} Span;

static Span span_of(Walk *walk, const Place *place)
{
    unsigned bits = place->type->bits,
             address_bits = walk->meaning->isa->flat_bits;
    const Formula *first_bit = formula_binary(
        FORMULA_MUL,
        number_sized(walk_evaluate(walk, place->index), address_bits + 3),
        formula_constant(walk->terms, address_bits + 3, bits));
    Span span = { .start = formula_extract(first_bit, 3, address_bits) };

    span.bytes = load(*walk->storages[place->storage->index], span.start,
                      (bits + 7) / 8);
    span.shift = formula_resize(formula_extract(first_bit, 0, 3),
                                span.bytes->bits, false);
    return span;
}

static const Formula *read_file(Walk *walk, const Place *place)
{
    Span span = span_of(walk, place);
    return formula_extract(formula_binary(FORMULA_LSHR, span.bytes, span.shift),
                           0, place->type->bits);
}

static void write_file(Walk *walk, const Place *place, const Formula *value)
{
    Span span = span_of(walk, place);

    if (value->bits % 8) {
        const Formula *changes =
            formula_binary(FORMULA_XOR, value, read_file(walk, place));
        value = formula_binary(
            FORMULA_XOR, span.bytes,
            formula_binary(FORMULA_SHL,
                           formula_resize(changes, span.bytes->bits, false),
                           span.shift));
    }
    store(walk, walk->storages[place->storage->index], span.start, value, NULL);
}

/* The lanes that a place may be. */
typedef struct Lanes {
    const Formula *index;
    unsigned first, count;
} Lanes;

static Lanes lanes_of(Walk *walk, const Place *place)
{
    Range range = place->index->range;
    int64_t last = place->storage->type->bits / place->type->bits - 1;
    int64_t low = mpz_get_si(range.lo), high = mpz_get_si(range.hi);
    Number index = walk_evaluate(walk, place->index);

    if (number_is_known(index, &low)) {
        high = low;
    }
    /* Where control cannot reach, an index may be anything. */
    low = CLAMP(low, 0, last);
    high = CLAMP(high, low, last);
    return (Lanes){ number_sized(index, 64), low, high - low + 1 };
}

static const Formula *read_lane(const Walk *walk, const Place *place,
                                unsigned lane)
{
    unsigned bits = place->type->bits;
    return read_bits(walk, place->storage, lane * bits, bits);
}

const Formula *walk_read(Walk *walk, const Place *place)
{
    if (walk_is_array(walk, place->storage)) {
        return read_file(walk, place);
    }
    Lanes lanes = lanes_of(walk, place);
    if (lanes.count == 1) {
        return read_lane(walk, place, lanes.first);
    }
    g_autofree const Formula **choices = g_new(const Formula *, lanes.count);
    for (unsigned i = 0; i < lanes.count; i++) {
        choices[i] = read_lane(walk, place, lanes.first + i);
    }
    return formula_choose(lanes.index, lanes.first, choices, lanes.count - 1,
                          choices[lanes.count - 1]);
}

void walk_write(Walk *walk, const Place *place, const Formula *value)
{
    if (walk_is_array(walk, place->storage)) {
        write_file(walk, place, value);
        return;
    }
    Lanes lanes = lanes_of(walk, place);

    for (unsigned lane = lanes.first; lane < lanes.first + lanes.count;
         lane++) {
        const Formula *new = value;
        if (lanes.count > 1 || !formula_is(walk->guard, 1)) {
            const Formula *old = read_lane(walk, place, lane);
            new = lanes.count > 1
                      ? formula_ite(formula_binary(FORMULA_EQ, lanes.index,
                                                   like(lanes.index, lane)),
                                    new, old)
                      : new;
            new = formula_ite(walk->guard, new, old);
        }
        write_bits(walk, place->storage, lane * place->type->bits, new);
    }
}

/* The flag stays one OR of its causes, which a proof can take apart. */
void walk_set_flag(Walk *walk, const Place *flag, const Formula *condition)
{
    condition = both(walk->guard, condition);
    write_bits(walk, flag->storage, 0,
               either(read_lane(walk, flag, 0), condition));
}

void walk_fill_storage(Walk *walk, const Storage *storage)
{
    const Operand *operand = storage->operand;
    unsigned bits = storage->type->bits;

    if (storage->kind == STORAGE_TABLE) {
        return;
    }
    if (walk_is_array(walk, storage)) {
        walk->storages[storage->index] =
            &walk->meaning->files[storage->file->index];
        return;
    }
    bool is_input =
        storage->kind == STORAGE_OPERAND && operand->direction & DIRECTION_IN;
    walk->storages[storage->index] =
        ARENA_NEW(walk->arena, const Formula *, bits / cell_bits(storage));
    write_bits(walk, storage, 0,
               is_input ? walk->meaning->values[operand->index]
               : storage->kind == STORAGE_FILE
                   ? walk->meaning->files[storage->file->index]
                   : formula_constant(walk->terms, bits, 0));
}

void walk_fault_if(Walk *walk, const Formula *condition)
{
    walk->meaning->faults =
        either(walk->meaning->faults, both(walk->guard, condition));
}

static const Formula *atomic_result(Walk *walk, const Stmt *stmt,
                                    const Formula *old)
{
    static const FormulaKind kinds[] = {
        [ATOMIC_ADD] = FORMULA_ADD,
        [ATOMIC_AND] = FORMULA_AND,
        [ATOMIC_OR] = FORMULA_OR,
        [ATOMIC_XOR] = FORMULA_XOR,
    };
    const Formula *given = walk_read(walk, stmt->source);
    const Formula *is_less = formula_binary(
        stmt->place->type->is_signed ? FORMULA_SLT : FORMULA_ULT, given, old);

    switch (stmt->atomic) {
    case ATOMIC_SWAP:
        return given;
    case ATOMIC_UMIN:
    case ATOMIC_SMIN:
        return formula_ite(is_less, given, old);
    case ATOMIC_UMAX:
    case ATOMIC_SMAX:
        return formula_ite(is_less, old, given);
    case ATOMIC_COMPARE_SWAP:
        return formula_ite(
            formula_binary(FORMULA_EQ, old, walk_read(walk, stmt->expected)),
            given, old);
    default:
        return formula_binary(kinds[stmt->atomic], old, given);
    }
}

/* Takes a value to the order of memory, or back. It has `unit` bits for each
 * byte. */
static const Formula *reordered(const Walk *walk, const Type *type,
                                const Formula *value, unsigned unit)
{
    const unsigned count = type->bits / 8;
    g_autofree const Formula **parts = g_new(const Formula *, count);

    if (!is_big_endian(walk->meaning->isa)) {
        return value;
    }
    for (unsigned i = 0; i < count; i++) {
        parts[i] = formula_extract(
            value, unit * byte_in_value(i, type_element_bytes(type)), unit);
    }
    return formula_join(parts, count);
}

void walk_access(Walk *walk, const Stmt *stmt)
{
    Meaning *meaning = walk->meaning;
    const Type *type =
        (stmt->kind == STMT_STORE ? stmt->source : stmt->place)->type;
    const Formula *start =
        number_sized(walk_evaluate(walk, stmt->value), meaning->isa->flat_bits);

    if (stmt->alignment > 1) {
        walk_fault_if(walk, formula_any(formula_extract(
                                start, 0, __builtin_ctz(stmt->alignment))));
    }
    if (stmt->kind == STMT_STORE) {
        const Formula *data =
            reordered(walk, type, walk_read(walk, stmt->source), 8);
        store(walk, &meaning->memory, start, data,
              stmt->mask ? reordered(walk, type, walk_read(walk, stmt->mask), 1)
                         : NULL);
        return;
    }
    const Formula *old =
        reordered(walk, type, load(meaning->memory, start, type->bits / 8), 8);
    walk_write(walk, stmt->place, old);
    if (stmt->kind == STMT_ATOMIC) {
        store(walk, &meaning->memory, start,
              reordered(walk, type, atomic_result(walk, stmt, old), 8), NULL);
    }
}
