/*
 * Scalable operands and loops. Only the runtime knows their lengths, so they
 * become the steps of lib/abi/scalable.h.
 */
#include "compiler/llvm/lowering.h"

static LLVMValueRef get(const Lowering *l, TinselScalableStep step,
                        unsigned count, unsigned base, LLVMValueRef a)
{
    return call_interface(l->builder, CALL_GET, MEMORY_EFFECT, 0,
                          int_type(l, 64),
                          ARGUMENTS(number(l, 32, step), number(l, 32, count),
                                    number(l, 32, base), a));
}

static void put(const Lowering *l, TinselScalableStep step, unsigned count,
                unsigned base, LLVMValueRef a, LLVMValueRef b)
{
    call_interface(l->builder, CALL_PUT, MEMORY_EFFECT, 0,
                   LLVMVoidTypeInContext(l->context),
                   ARGUMENTS(number(l, 32, step), number(l, 32, count),
                             number(l, 32, base), a, b));
}

static LLVMValueRef word(const Lowering *l, int64_t value)
{
    return number(l, 64, value);
}

static LLVMValueRef word_of(Lowering *l, const Expr *expr)
{
    return value_of(l, lower_expression(l, expr), 64);
}

/* A lane is some bits of one byte, or whole bytes that move 8 at a time. */
typedef struct Lane {
    unsigned operand, bits, piece_bytes;
    LLVMValueRef offset, shift; /* in bytes, and in bits from there */
} Lane;

static Lane find_lane(Lowering *l, const Place *place)
{
    const unsigned bits = place->type->bits;
    /* An arm that is not taken may have made it poison. */
    LLVMValueRef index =
        LLVMBuildFreeze(l->builder, word_of(l, place->index), "");
    LLVMValueRef first = LLVMBuildMul(l->builder, index, word(l, bits), "");

    if (l->loop) {
        stay_scalar(l, "it uses %s, which is scalable", place->storage->name);
    }
    return (Lane){ place->storage->operand->index, bits, CLAMP(bits / 8, 1, 8),
                   bits < 8
                       ? LLVMBuildAShr(l->builder, first, word(l, 3), "")
                       : LLVMBuildMul(l->builder, index, word(l, bits / 8), ""),
                   LLVMBuildAnd(l->builder, first, word(l, 7), "") };
}

static LLVMValueRef piece_offset(const Lowering *l, const Lane *lane,
                                 unsigned bit)
{
    return LLVMBuildAdd(l->builder, lane->offset, word(l, bit / 8), "");
}

static LLVMValueRef get_piece(const Lowering *l, const Lane *lane, unsigned bit)
{
    return get(l, SCALABLE_LANE, lane->piece_bytes, lane->operand,
               piece_offset(l, lane, bit));
}

static LLVMValueRef unsigned_as(const Lowering *l, LLVMValueRef value,
                                unsigned bits)
{
    return LLVMBuildIntCast2(l->builder, value, int_type(l, bits), false, "");
}

LLVMValueRef read_scalable(Lowering *l, const Place *place)
{
    const Lane lane = find_lane(l, place);
    LLVMValueRef value = get_piece(l, &lane, 0);

    if (lane.bits < 8) {
        value = LLVMBuildLShr(l->builder, value, lane.shift, "");
    }
    value = unsigned_as(l, value, lane.bits);
    for (unsigned bit = 64; bit < lane.bits; bit += 64) {
        value = LLVMBuildOr(
            l->builder, value,
            LLVMBuildShl(l->builder,
                         unsigned_as(l, get_piece(l, &lane, bit), lane.bits),
                         number(l, lane.bits, bit), ""),
            "");
    }
    return value;
}

/* A strip has no plan of its own: its instruction has prepared its results. */
static void prepare(const Lowering *l, const Operand *result, OperandSet reads,
                    bool reads_anywhere)
{
    const Strips *strips = l->variant->strips;

    if (strips) {
        const OperandSet others = reads & ~OPERAND_BIT(result->index);
        const OperandSet needed = needed_after(strips, l->statement, result) |
                                  (reads_anywhere ? others : 0);

        put(l, SCALABLE_PREPARE, 0, result->index, word(l, (int64_t)needed),
            word(l, (int64_t)others));
    }
}

void write_scalable(Lowering *l, const Place *place, LLVMValueRef value)
{
    LLVMBuilderRef builder = l->builder;
    const Lane lane = find_lane(l, place);

    prepare(l, place->storage->operand, 0, false);
    if (lane.bits < 8) {
        LLVMValueRef field = LLVMBuildShl(
            builder, word(l, (1 << lane.bits) - 1), lane.shift, "");

        value = LLVMBuildOr(
            builder,
            LLVMBuildAnd(builder, get_piece(l, &lane, 0),
                         LLVMBuildNot(builder, field, ""), ""),
            LLVMBuildShl(builder, unsigned_as(l, value, 64), lane.shift, ""),
            "");
    }
    for (unsigned bit = 0; bit < lane.bits; bit += 64) {
        LLVMValueRef offset = piece_offset(l, &lane, bit);
        LLVMValueRef piece =
            bit ? LLVMBuildLShr(builder, value, number(l, lane.bits, bit), "")
                : value;

        /* A write outside the operand does nothing. */
        put(l, SCALABLE_LANE, lane.piece_bytes, lane.operand,
            l->active
                ? LLVMBuildSelect(builder, l->active, offset, word(l, -8), "")
                : offset,
            unsigned_as(l, piece, 64));
    }
}

static const Place *whole(const Lowering *l, const Storage *storage)
{
    return ARENA_MAKE(l->arena, Place, storage, storage->type,
                      number_term(l->arena, 0));
}

void stop_at_fault(Lowering *l, LLVMValueRef address, unsigned bytes,
                   bool is_store)
{
    if (!l->variant->stopped) {
        return;
    }
    LLVMValueRef faults =
        get(l, SCALABLE_WOULD_FAULT, bytes, is_store, address);
    Choice choice =
        begin_choice(l, run_time_term(unsigned_as(l, faults, 1), true),
                     &(Survey){ .may_fault = true });

    write_place(l, whole(l, l->variant->stopped),
                constant_term(int_of(l->arena, 1)));
    leave_body(l);
    next_arm(l, &choice);
    end_choice(l, &choice);
}

void lower_fault_again(Lowering *l)
{
    put(l, SCALABLE_FAULT_AGAIN, 0, 0, word(l, 0), word(l, 0));
    leave_body(l);
}

static LLVMValueRef first_value(Lowering *l, const LoopScalar *scalar)
{
    if (scalar->use == SCALAR_FLAG) {
        return word(l, 0);
    }
    const Term term = scalar->value ? lower_expression(l, scalar->value)
                                    : read_place(l, whole(l, scalar->storage));

    return unsigned_as(l, value_of(l, term, scalar->type->bits), 64);
}

static void take_back(Lowering *l, const LoopScalar *scalar, unsigned index)
{
    const Storage *storage = scalar->storage;
    const Place *place = whole(l, storage);
    LLVMValueRef value = unsigned_as(
        l, get(l, SCALABLE_SCALAR, index, 0, word(l, 0)), scalar->type->bits);

    if (scalar->use == SCALAR_FLAG && is_flag(storage)) {
        raise_flag(l, storage, value);
        return;
    }
    if (scalar->use == SCALAR_FLAG) {
        const unsigned bits = storage->type->bits;

        value = LLVMBuildOr(l->builder, unsigned_as(l, value, bits),
                            value_of(l, read_place(l, place), bits), "");
    }
    write_place(l, place,
                run_time_term(
                    wrapped_value(l, l->builder, value, storage->type), true));
}

static void describe_loop(Lowering *l, const ScalableLoop *loop)
{
    const Expr *const *bounds = loop->stmt->arguments;
    unsigned index = 0;
    LLVMValueRef start = word_of(l, bounds[BOUND_START]);

    put(l, SCALABLE_BOUNDS, 0, 0, start, word_of(l, bounds[BOUND_END]));
    if (loop->runs_if[0]) {
        LLVMValueRef if_clear = word_of(l, loop->runs_if[0]);

        put(l, SCALABLE_GUARD, loop->guard != NULL,
            loop->guard ? loop->guard->operand->index : 0, if_clear,
            word_of(l, loop->runs_if[1]));
    }
    FOR_ARRAY (const Window, window, loop->windows) {
        put(l, SCALABLE_WINDOW, window->bits, window->storage->operand->index,
            word_of(l, window->offset), word(l, window->direction));
    }
    FOR_ARRAY (const LoopScalar, scalar, loop->scalars) {
        put(l, SCALABLE_SCALAR, index++, scalar->use, first_value(l, scalar),
            word(l, 0));
    }
}

void lower_scalable_loop(Lowering *l, const Stmt *stmt)
{
    const ScalableLoop *loop = loop_for(l->variant->strips, stmt);
    unsigned index = 0;

    FOR_LIST (const Stmt, let, loop->prologue) {
        l->locals[let->local->index] = lower_expression(l, let->value);
    }
    describe_loop(l, loop);
    FOR_OPERANDS (operand, l->form) {
        if (loop->writes & OPERAND_BIT(operand->index)) {
            prepare(l, operand, loop->reads, loop->has_strays);
        }
    }
    put(l, SCALABLE_RUN, l->scalable_loops->len, loop->turns,
        word_of(l, stmt->arguments[BOUND_MOST]),
        word(l, loop->accesses_memory));
    g_ptr_array_add(l->scalable_loops, (void *)loop);
    FOR_ARRAY (const LoopScalar, scalar, loop->scalars) {
        if (scalar->use != SCALAR_INPUT) {
            take_back(l, scalar, index);
        }
        index++;
    }
    if (stmt->place) {
        write_place(
            l, stmt->place,
            run_time_term(get(l, SCALABLE_STOP, 0, 0, word(l, 0)), true));
    }
}
