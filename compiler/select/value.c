/* Building values, with the identities that hold for any lanes. */
#include "compiler/select/value.h"

#include <string.h>

#define DUP_COST 3
#define LOOKUP_COST 5 /* for each lane */

const struct LaneOpRow lane_op_rows[] = {
#define DESCRIBE(NAME, name, operands, cost, ops)                              \
    [LANE_##NAME] = { #name, operands, LANE_FIGURES cost, LANE_FIGURES ops },
    TINSEL_LANE_OPS(DESCRIBE)
};

static guint hash_value(gconstpointer key)
{
    const Value *value = key;
    guint hash = value->kind +
                 17 * (value->op + 37 * (value->bits + value->bytes)) +
                 (guint)(value->number * 0x9e3779b97f4a7c15 >> 32) +
                 value->place.offset * 131 + value->place.version * 7919;

    for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
        hash = hash * 1000003 + value->operands[i]->id;
    }
    for (unsigned i = 0; i < value->table_bytes; i++) {
        hash = hash * 33 + ((const uint8_t *)value->table)[i];
    }
    return hash;
}

static gboolean equal_values(gconstpointer left, gconstpointer right)
{
    const Value *a = left;
    const Value *b = right;

    return a->kind == b->kind && a->op == b->op && a->bits == b->bits &&
           a->bytes == b->bytes && a->size == b->size &&
           a->is_signed == b->is_signed && a->number == b->number &&
           a->place.area == b->place.area &&
           a->place.version == b->place.version &&
           a->place.offset == b->place.offset &&
           a->place.bytes == b->place.bytes &&
           !memcmp(a->operands, b->operands, sizeof(a->operands)) &&
           a->table_bytes == b->table_bytes &&
           (!a->table || !memcmp(a->table, b->table, a->table_bytes));
}

Values values_new(Arena *arena)
{
    GHashTable *table = g_hash_table_new(hash_value, equal_values);

    return (Values){ arena, ARENA_OWN(arena, table, g_hash_table_unref),
                     arena_table(arena),
                     .impossible = ARENA_NEW(arena, Value, 1) };
}

static bool is_number(const Value *value)
{
    return value->kind == VALUE_CONSTANT && !value->table;
}

bool value_is(const Value *value, uint64_t word)
{
    return is_number(value) && value->number == word;
}

static uint64_t word_of(const Value *constant, unsigned index)
{
    if (!constant) {
        return 0;
    }
    return constant->table ? ((const uint64_t *)constant->table)[index]
                           : constant->number;
}

static uint64_t op_zeros(const Value *value)
{
    const Value *a = value->operands[0];
    const Value *b = value->operands[1];

    switch (value->op) {
    case LANE_AND:
        return a->zeros | b->zeros;
    case LANE_ANDC:
        return a->zeros;
    case LANE_OR:
    case LANE_XOR:
        return a->zeros & b->zeros;
    case LANE_SELECT:
        return b->zeros & value->operands[2]->zeros;
    case LANE_SHLS:
    case LANE_SHRS:
        return is_number(b) ? ~lane_op_fold(value->op, value->bits, ~a->zeros,
                                            b->number, 0)
                            : 0;
    case LANE_UMIN:
    case LANE_SMIN:
        /* A value that is not negative and at most 2^n - 1 has n bits. */
        return is_number(b) &&
                       (value->op == LANE_UMIN ||
                        (value_is_op(a, LANE_SMAX) && a->bits == value->bits &&
                         value_is(a->operands[1], 0))) &&
                       !(b->number &
                         (b->number + lane_repeat(value->bits, 1))) &&
                       b->number != UINT64_MAX
                   ? ~b->number
                   : 0;
    default:
        return 0;
    }
}

static uint64_t zeros_of(const Value *value)
{
    uint64_t ones = 0;

    switch (value->kind) {
    case VALUE_CONSTANT:
        for (unsigned i = 0; i < MAX(value->table_bytes / 8, 1); i++) {
            ones |= word_of(value, i);
        }
        return ~ones;
    case VALUE_OP:
        return op_zeros(value);
    case VALUE_DUP:
        return lane_repeat(value->bits, value->operands[0]->zeros);
    case VALUE_LOOKUP:
        return ~lane_repeat(value->bits, lane_ones(value->size * 8));
    case VALUE_READ:
    case VALUE_GUEST_READ:
    case VALUE_SCALAR:
        return value->is_signed ? 0 : ~lane_ones(value->size * 8);
    default:
        return 0;
    }
}

static unsigned cost_of(const Value *value)
{
    const unsigned chunks = MAX(value->bytes / CHUNK_BYTES, 1);

    switch (value->kind) {
    case VALUE_OP:
        /* The runtime makes a choice itself if it knows the condition. */
        return value->is_known || (value->op == LANE_SELECT && !value->bytes &&
                                   value->operands[0]->is_known)
                   ? 0
                   : lane_op_cost(value->op, value->bits, !value->bytes);
    case VALUE_DUP:
        return value->is_known ? 0 : DUP_COST;
    case VALUE_CONSTANT:
        return value->table != NULL;
    case VALUE_LOAD:
        return 1;
    case VALUE_READ:
        /*
         * TCG does not forward a vector store to it. The host forwards a store
         * more slowly to a load from its middle.
         */
        return value->place.offset % 8 ? 4 : 2;
    case VALUE_LOOKUP:
        return (unsigned)value->number * LOOKUP_COST / chunks +
               MIN(value->bytes, CHUNK_BYTES) / 2;
    case VALUE_WINDOW:
        return value->bytes == 16 ? 10 : 2;
    default:
        return value->cost;
    }
}

Value *value_intern(Values *values, Value shape)
{
    for (unsigned i = 0; i < 3 && shape.operands[i]; i++) {
        if (shape.operands[i]->kind == VALUE_IMPOSSIBLE) {
            return values->impossible;
        }
    }
    Value *value = g_hash_table_lookup(values->table, &shape);

    if (value) {
        return value;
    }
    value = arena_copy(values->arena, &shape, sizeof(shape));
    if (shape.table) {
        value->table =
            arena_copy(values->arena, shape.table, shape.table_bytes);
    }
    value->id = ++values->count;
    value->is_known = is_number(value) || value->kind == VALUE_FIELD ||
                      value->kind == VALUE_OP || value->kind == VALUE_DUP;
    value->repeats |=
        !value->bytes || value->kind == VALUE_OP || value->kind == VALUE_DUP;
    for (unsigned i = 0; i < 3 && shape.operands[i]; i++) {
        value->is_known &= shape.operands[i]->is_known;
        value->repeats &= shape.operands[i]->repeats;
        /* A lane that is only repeated is loaded straight into the vector. */
        value->takes_lanes |=
            shape.operands[i]->takes_lanes ||
            (shape.operands[i]->kind == VALUE_READ && value->kind != VALUE_DUP);
    }
    value->zeros = zeros_of(value);
    value->cost = cost_of(value);
    g_hash_table_add(values->table, value);
    return value;
}

Value *value_number(Values *values, uint64_t word)
{
    return value_intern(values, (Value){ VALUE_CONSTANT, .number = word });
}

Lanes word_lanes(Values *values, unsigned bytes)
{
    return (Lanes){ values, bytes, .bits = 64 };
}

Value *each_lane(Lanes l, uint64_t lane)
{
    return value_number(l.values, lane_repeat(l.bits, lane));
}

Value *value_words(Values *values, const uint64_t *words, unsigned bytes)
{
    if (bytes <= 8 || !memcmp(words, words + 1, bytes - 8)) {
        return value_number(values, words[0]);
    }
    return value_intern(values,
                        (Value){ VALUE_CONSTANT, .bytes = bytes, .table = words,
                                 .table_bytes = bytes });
}

Value *value_dup(Lanes l, Value *scalar)
{
    if (is_number(scalar)) {
        return each_lane(l, scalar->number);
    }
    return value_intern(l.values,
                        (Value){ VALUE_DUP, .bits = l.bits, .bytes = l.bytes,
                                 .operands = { scalar } });
}

bool value_is_op(const Value *value, TinselLaneOp op)
{
    return value->kind == VALUE_OP && value->op == op;
}

Value *complement_of(const Value *value)
{
    if (value_is_op(value, LANE_SUB) &&
        value_is(value->operands[0], UINT64_MAX)) {
        return value->operands[1];
    }
    return value_is_op(value, LANE_XOR) &&
                   value_is(value->operands[1], UINT64_MAX)
               ? value->operands[0]
               : NULL;
}

static Value *fold_bitwise(Lanes l, TinselLaneOp op, Value *a, Value *b)
{
    if (b->kind == VALUE_CONSTANT && value_is_op(a, op) &&
        a->operands[1]->kind == VALUE_CONSTANT) {
        return op2(l, op, a->operands[0], op2(l, op, a->operands[1], b));
    }
    if (op == LANE_XOR && b->kind == VALUE_CONSTANT && complement_of(a)) {
        return op2(l, op, complement_of(a), op_not(l, b));
    }
    /*
     * With AVX-512, TCG's complement of a vector waits for the old value of its
     * destination, which chains unrelated instructions. -1 - a does not.
     */
    if (op == LANE_XOR && l.bytes && value_is(b, UINT64_MAX)) {
        return op2(l, LANE_SUB, b, a);
    }
    if (op == LANE_XOR) {
        return a == b ? each_lane(l, 0) : value_is(b, 0) ? a : NULL;
    }
    /* This way to join two words needs one mask, and none if they are equal. */
    if (op == LANE_OR && !l.bytes && value_is_op(a, LANE_AND) &&
        value_is_op(b, LANE_AND) && is_number(a->operands[1]) &&
        value_is(b->operands[1], ~a->operands[1]->number)) {
        return op2(l, LANE_XOR, b->operands[0],
                   op2(l, LANE_AND,
                       op2(l, LANE_XOR, a->operands[0], b->operands[0]),
                       a->operands[1]));
    }
    if (op == LANE_OR) {
        return a == b || value_is(b, 0)  ? a
               : value_is(b, UINT64_MAX) ? b
                                         : NULL;
    }
    if ((a->zeros | b->zeros) == UINT64_MAX) {
        return each_lane(l, 0);
    }
    if (a == b || (is_number(b) && (a->zeros | b->number) == UINT64_MAX)) {
        return a;
    }
    if (complement_of(b)) {
        return op2(l, LANE_ANDC, a, complement_of(b));
    }
    return complement_of(a) ? op2(l, LANE_ANDC, b, complement_of(a)) : NULL;
}

static Value *fold_select(Lanes l, Value *mask, Value *a, Value *b)
{
    if (a == b || value_is(mask, UINT64_MAX)) {
        return a;
    }
    if (value_is(mask, 0)) {
        return b;
    }
    if (complement_of(mask)) {
        return op_select(l, complement_of(mask), b, a);
    }
    if (value_is(b, 0) || value_is(a, UINT64_MAX)) {
        return value_is(b, 0) ? op2(l, LANE_AND, mask, a)
                              : op2(l, LANE_OR, mask, b);
    }
    return value_is(a, 0) ? op2(l, LANE_ANDC, b, mask) : NULL;
}

static Value *fold_shift(Lanes l, TinselLaneOp op, Value *a, Value *count)
{
    if (value_is(count, 0) || value_is(a, 0)) {
        return a;
    }
    if (!is_number(count) || a->kind != VALUE_OP ||
        (op == LANE_SHLS ? a->bits < l.bits : a->bits != l.bits) ||
        !lane_op_shifts_by_scalar(a->op) || a->operands[1] != count) {
        return NULL;
    }
    /* A shift one way and then as far back only clears bits. */
    if (op == LANE_SHLS ? a->op != LANE_SHLS
                        : op == LANE_SHRS && a->op == LANE_SHLS) {
        return op2(l, LANE_AND, a->operands[0],
                   value_number(l.values, lane_op_fold(op, l.bits, UINT64_MAX,
                                                       count->number, 0)));
    }
    return NULL;
}

/* A constant joins one that is already there: (k - x) + c, or c - (k - x). */
static Value *fold_sum(Lanes l, TinselLaneOp op, Value *a, Value *b)
{
    const bool adds = op == LANE_ADD;
    Value *constant = adds ? b : a;
    const Value *inner = adds ? a : b;

    if (value_is(b, 0)) {
        return a;
    }
    if (!is_number(constant) || !value_is_op(inner, LANE_SUB) ||
        inner->bits != l.bits || !is_number(inner->operands[0])) {
        return NULL;
    }
    return op2(l, adds ? LANE_SUB : LANE_ADD,
               op2(l, op, constant, inner->operands[0]), inner->operands[1]);
}

static Value *fold(Lanes l, TinselLaneOp op, Value *a, Value *b)
{
    switch (op) {
    case LANE_AND:
    case LANE_OR:
    case LANE_XOR:
        return fold_bitwise(l, op, a, b);
    case LANE_ANDC:
        return b->kind == VALUE_CONSTANT || complement_of(b)
                   ? op2(l, LANE_AND, a, op_not(l, b))
               : value_is(a, 0) ? a
                                : NULL;
    case LANE_ADD:
    case LANE_SUB:
        return fold_sum(l, op, a, b);
    case LANE_MUL:
        return value_is(b, 0)                        ? b
               : value_is(b, lane_repeat(l.bits, 1)) ? a
                                                     : NULL;
    case LANE_SHLS:
    case LANE_SHRS:
    case LANE_SARS:
        return fold_shift(l, op, a, b);
    case LANE_SHL:
    case LANE_SHR:
    case LANE_SAR:
        return value_is(a, 0) ? a : NULL;
    case LANE_EQ:
    case LANE_LT:
        return a == b ? value_number(l.values, op == LANE_EQ ? UINT64_MAX : 0)
                      : NULL;
    case LANE_LTU:
        return a == b || value_is(b, 0) ? each_lane(l, 0) : NULL;
    default:
        return NULL;
    }
}

static bool commutes(TinselLaneOp op)
{
    return op == LANE_ADD || op == LANE_MUL || op == LANE_AND ||
           op == LANE_OR || op == LANE_XOR || op == LANE_EQ ||
           op == LANE_SMIN || op == LANE_SMAX || op == LANE_UMIN ||
           op == LANE_UMAX;
}

static Value *value_op(Lanes l, TinselLaneOp op, Value *a, Value *b, Value *c)
{
    Value *const operands[] = { a, b, c };
    bool is_constant = true;
    Value *folded;

    for (unsigned i = 0; i < lane_op_rows[op].operands; i++) {
        g_assert(operands[i]);
        if (operands[i]->kind == VALUE_IMPOSSIBLE) {
            return operands[i];
        }
        is_constant &= operands[i]->kind == VALUE_CONSTANT;
    }
    if (is_constant) {
        uint64_t words[VECTOR_MAX / 8];

        for (unsigned i = 0; i < MAX(l.bytes / 8, 1); i++) {
            words[i] = lane_op_fold(op, l.bits, word_of(a, i), word_of(b, i),
                                    word_of(c, i));
        }
        return value_words(l.values, words, l.bytes);
    }
    if (b && commutes(op) && b->kind != VALUE_CONSTANT &&
        (a->kind == VALUE_CONSTANT || a->id > b->id)) {
        return op2(l, op, b, a);
    }
    if (op == LANE_AND || op == LANE_OR || op == LANE_XOR || op == LANE_ANDC ||
        op == LANE_SELECT) {
        l.bits = 64;
    }
    folded = !b ? NULL : c ? fold_select(l, a, b, c) : fold(l, op, a, b);
    return folded
               ? folded
               : value_intern(l.values, (Value){ VALUE_OP, op, l.bits, l.bytes,
                                                 .operands = { a, b, c } });
}

Value *op2(Lanes l, TinselLaneOp op, Value *a, Value *b)
{
    return value_op(l, op, a, b, NULL);
}

Value *op_by(Lanes l, TinselLaneOp shift, Value *a, unsigned count)
{
    return op2(l, shift, a, value_number(l.values, count));
}

Value *op_not(Lanes l, Value *a)
{
    return op2(l, LANE_XOR, a, each_lane(l, UINT64_MAX));
}

Value *op_select(Lanes l, Value *mask, Value *a, Value *b)
{
    return value_op(l, LANE_SELECT, mask, a, b);
}
