/* Reading and writing the lanes of operands and variables. */
#include "compiler/llvm/lowering.h"

/* Up to this size, a lane with a run-time index is written in a register. */
#define INSERT_BYTES 32

/* What holds a lane: whole bytes of memory, and a bit position within them. */
typedef struct Cell {
    const Storage *storage;
    unsigned bytes;
    Term index;
    Range indices;
    bool has_shift;
    Term shift;
} Cell;

unsigned bytes_of(const Type *type, bool is_in_mask)
{
    return is_in_mask ? type->bits : (type->bits + 7) / 8;
}

unsigned storage_bytes(const Storage *storage)
{
    const Type *type = storage->type;

    if (type->kind == TYPE_INT) {
        return 1U << g_bit_storage(MAX(type->bits, 8) - 1) >> 3;
    }
    return bytes_of(type, type->kind == TYPE_MASK);
}

static bool is_in_mask(const Place *place)
{
    return place->storage->type->kind == TYPE_MASK;
}

/* `a op constant`, as if the description had said so. */
static Expr *derive(const Lowering *l, Op op, const Expr *a, unsigned constant)
{
    Expr *exprs = ARENA_NEW(l->arena, Expr, 2);

    exprs[1] = expr_constant(a->at, int_of(l->arena, constant));
    exprs[0] =
        (Expr){ .kind = EXPR_OP,
                .range = op_range(l->arena, op, a->range, exprs[1].range),
                .op = op,
                .a = a,
                .b = &exprs[1] };
    return exprs;
}

static Cell find_cell(Lowering *l, const Place *place, bool is_written)
{
    const Storage *storage = place->storage;
    const unsigned bits = place->type->bits;
    /* The index is evaluated once, into a local past the form's own. */
    const Local local = { .index = l->form->local_count };
    const Expr index = { .kind = EXPR_LOCAL,
                         .range = place->index->range,
                         .local = &local };
    const Term lane = lower_expression(l, place->index);
    const Expr *cell_index = &index;
    Cell cell = { storage, bytes_of(place->type, is_in_mask(place)),
                  .index = lane };

    if (storage->type->kind == TYPE_INT &&
        (is_invariant(lane) || is_written || loop_writes(l, storage))) {
        cell.bytes = storage_bytes(storage);
    }
    l->locals[local.index] = lane;
    if (bits < cell.bytes * 8 && !is_in_mask(place) &&
        bits < storage->type->bits) {
        const unsigned per_cell = cell.bytes * 8 / bits;

        cell_index = derive(l, OP_SHR, &index, g_bit_storage(per_cell) - 1);
        cell.index = lower_expression(l, cell_index);
        cell.has_shift = true;
        cell.shift = lower_expression(
            l,
            derive(l, OP_MUL, derive(l, OP_AND, &index, per_cell - 1), bits));
    }
    cell.indices = cell_index->range;
    if (range_is_constant(cell.indices)) {
        cell.index = constant_term(cell.indices.lo);
    }
    /* Writing an unknown lane of several vectors takes a trip to memory. */
    if (!cell.index.on_run_time &&
        (cell.index.on_counter ||
         (is_written && storage_bytes(storage) > 16))) {
        want_field(l, cell.index.fields, 16);
    }
    return cell;
}

static LLVMValueRef cell_pointer(Lowering *l, const Cell *cell)
{
    LLVMValueRef base = l->storages[cell->storage->index];

    if (cell->index.variance == VARIES_NEVER &&
        !mpz_sgn(cell->index.constant)) {
        return base;
    }
    return element_at(builder_for(l, cell->index),
                      LLVMArrayType2(int_type(l, 8), cell->bytes), base,
                      bounded_value(l, cell->index, cell->indices));
}

/*
 * Where a lane loop's iteration finds the cell, or NULL if it must be looked
 * up. Lanes that control does not reach may have any index.
 */
static LLVMValueRef cell_in_loop(Lowering *l, const Cell *cell, bool is_written)
{
    const Storage *storage = cell->storage;
    const Variance variance = cell->index.variance;
    const bool changes = is_written || loop_writes(l, storage);

    if (loop_owns(l, storage) && storage->type->kind == TYPE_INT) {
        return l->storages[storage->index];
    }
    if (changes && (storage->type->kind == TYPE_INT || loop_owns(l, storage))) {
        stay_scalar(l, "%s is carried from one iteration to the next",
                    storage->name);
    } else if (cell->bytes & (cell->bytes - 1) || cell->bytes > 16) {
        stay_scalar(l, "the lanes of %s are too wide", storage->name);
    } else if (variance == VARIES_NEVER || variance == VARIES_BY_LANE ||
               (variance == VARIES_AS_WINDOW && !changes && !l->active &&
                storage->kind != STORAGE_TABLE)) {
        return lane_stream(l, storage, cell->bytes, cell->index, is_written);
    } else if (changes) {
        stay_scalar(l, "it writes %s, and indexes it at run time",
                    storage->name);
    } else if (cell->bytes > 8) {
        stay_scalar(l, "it looks up lanes wider than 64 bits");
    } else {
        return NULL;
    }
    return new_variable(l, cell->bytes * 8, "");
}

static LLVMValueRef shift_of(Lowering *l, const Cell *cell)
{
    Range range = { int_of(l->arena, 0),
                    int_of(l->arena, cell->bytes * 8 - 1) };

    return resize(l, builder_for(l, cell->shift),
                  bounded_value(l, cell->shift, range), cell->bytes * 8);
}

/* The item at `index`, which is from `first` to `last`, by halving. */
static LLVMValueRef search_table(Lowering *l, const Place *place,
                                 LLVMValueRef index, unsigned first,
                                 unsigned last)
{
    const unsigned bits = place->type->bits;
    const unsigned middle = (first + last) / 2;

    if (first == last || !has_room(l, 1)) {
        return number(
            l, bits, (int64_t)int_bits(place->storage->contents, first * bits));
    }
    LLVMValueRef low = search_table(l, place, index, first, middle);
    LLVMValueRef high = search_table(l, place, index, middle + 1, last);

    return LLVMBuildSelect(
        l->builder,
        LLVMBuildICmp(l->builder, LLVMIntULE, index, number(l, 64, middle), ""),
        low, high, "");
}

static Term read_table_early(Lowering *l, const Place *place)
{
    const Range range = place->index->range;
    const Term index = lower_expression(l, place->index);
    LLVMValueRef item = search_table(l, place, value_of(l, index, 64),
                                     (unsigned)mpz_get_ui(range.lo),
                                     (unsigned)mpz_get_ui(range.hi));

    return computed_term(wrapped_value(l, l->builder, item, place->type),
                         &index, 1);
}

Term read_place(Lowering *l, const Place *place)
{
    if (l->is_translating) {
        return read_table_early(l, place);
    }
    if (is_scalable(place->storage)) {
        return run_time_term(
            wrapped_value(l, l->builder, read_scalable(l, place), place->type),
            !l->loop);
    }
    const Cell cell = find_cell(l, place, false);
    LLVMTypeRef type = int_type(l, cell.bytes * 8);
    bool is_outside =
        !l->loop || (is_invariant(cell.index) && !loop_writes(l, cell.storage));
    LLVMValueRef pointer =
        is_outside ? cell_pointer(l, &cell) : cell_in_loop(l, &cell, false);
    LLVMValueRef value =
        pointer ? load(is_outside ? l->outside : l->builder, type, pointer)
                : lane_lookup(l, cell.storage, cell.bytes,
                              bounded_value(l, cell.index, cell.indices));

    if (!l->loop && cell.storage->type->kind != TYPE_INT) {
        value = keep_apart(l, value);
    }
    is_outside &= !cell.has_shift || is_invariant(cell.shift);
    LLVMBuilderRef builder = is_outside ? l->outside : l->builder;

    if (cell.has_shift) {
        value = LLVMBuildLShr(builder, value, shift_of(l, &cell), "");
    }
    value = is_in_mask(place)
                ? LLVMBuildICmp(builder, LLVMIntSLT, value, number(l, 8, 0), "")
                : wrapped_value(l, builder, value, place->type);
    return run_time_term(value, is_outside);
}

static LLVMValueRef merge_into_cell(Lowering *l, const Place *place,
                                    const Cell *cell, LLVMValueRef old,
                                    Term value)
{
    const unsigned bits = cell->bytes * 8;
    LLVMValueRef lane =
        LLVMBuildIntCast2(l->builder, value_of(l, value, place->type->bits),
                          int_type(l, bits), is_in_mask(place), "");

    if (cell->has_shift) {
        LLVMValueRef shift = shift_of(l, cell);
        LLVMValueRef field = LLVMBuildShl(
            l->builder,
            exact_number(l, bits,
                         range_of_type(l->arena, place->type->bits, false).hi),
            shift, "");

        lane =
            LLVMBuildOr(l->builder,
                        LLVMBuildAnd(l->builder, old,
                                     LLVMBuildNot(l->builder, field, ""), ""),
                        LLVMBuildShl(l->builder, lane, shift, ""), "");
    }
    return l->active ? LLVMBuildSelect(l->builder, l->active, lane, old, "")
                     : lane;
}

void write_place(Lowering *l, const Place *place, Term value)
{
    if (is_scalable(place->storage)) {
        write_scalable(l, place, value_of(l, value, place->type->bits));
        return;
    }
    const Cell cell = find_cell(l, place, true);
    const unsigned bytes = storage_bytes(cell.storage);
    LLVMTypeRef type = int_type(l, cell.bytes * 8);

    if (!l->loop && cell.index.variance != VARIES_NEVER &&
        bytes <= INSERT_BYTES && cell.storage->kind != STORAGE_FILE) {
        LLVMValueRef pointer = l->storages[cell.storage->index];
        LLVMValueRef index = bounded_value(l, cell.index, cell.indices);
        LLVMValueRef vector =
            load(l->builder, LLVMVectorType(type, bytes / cell.bytes), pointer);
        LLVMValueRef lane = merge_into_cell(
            l, place, &cell,
            LLVMBuildExtractElement(l->builder, vector, index, ""), value);

        store(l->builder,
              LLVMBuildInsertElement(l->builder, vector, lane, index, ""),
              pointer);
        return;
    }
    LLVMValueRef pointer =
        l->loop ? cell_in_loop(l, &cell, true) : cell_pointer(l, &cell);

    store(l->builder,
          merge_into_cell(l, place, &cell, load(l->builder, type, pointer),
                          value),
          pointer);
}

static LLVMValueRef bytes_pointer(Lowering *l, const Place *place,
                                  LLVMTypeRef *type)
{
    Cell cell = { place->storage, bytes_of(place->type, is_in_mask(place)),
                  lower_expression(l, place->index), place->index->range,
                  .has_shift = false };

    if (l->loop) {
        stay_scalar(l, "it copies whole vectors");
    }
    *type = LLVMVectorType(int_type(l, 8), cell.bytes);
    return cell_pointer(l, &cell);
}

LLVMValueRef read_bytes(Lowering *l, const Place *place)
{
    if (is_scalable(place->storage)) {
        return LLVMBuildBitCast(
            l->builder, read_scalable(l, place),
            LLVMVectorType(int_type(l, 8), place->type->bits / 8), "");
    }
    LLVMTypeRef type;
    LLVMValueRef pointer = bytes_pointer(l, place, &type);

    return keep_apart(l, load(l->builder, type, pointer));
}

void write_bytes(Lowering *l, const Place *place, LLVMValueRef bytes)
{
    if (is_scalable(place->storage)) {
        LLVMTypeRef lane = int_type(l, place->type->bits);

        write_scalable(l, place,
                       bytes ? LLVMBuildBitCast(l->builder, bytes, lane, "")
                             : LLVMConstNull(lane));
        return;
    }
    LLVMTypeRef type;
    LLVMValueRef pointer = bytes_pointer(l, place, &type);

    if (!bytes) {
        bytes = LLVMConstNull(type);
    }
    if (l->active) {
        bytes = LLVMBuildSelect(l->builder, l->active, bytes,
                                load(l->builder, type, pointer), "");
    }
    store(l->builder, bytes, pointer);
}
