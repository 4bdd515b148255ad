/*
 * LLVM's arithmetic as exact nodes. Sums, products and logic do not care what
 * lies above an operand's bits; the rest wraps its operands first.
 */
#include "compiler/graph/reader.h"

static bool is_integer(LLVMValueRef value)
{
    return LLVMGetTypeKind(lane_type(value)) == LLVMIntegerTypeKind;
}

unsigned type_bits(LLVMValueRef value)
{
    return is_integer(value) ? LLVMGetIntTypeWidth(lane_type(value)) : 64;
}

unsigned lane_bytes(LLVMValueRef value)
{
    return (type_bits(value) + 7) / 8;
}

unsigned type_lanes(const Reader *r, LLVMValueRef value)
{
    return MAX(vector_size(value) * r->current->widening, 1);
}

static Int read_integer(const Reader *r, LLVMValueRef constant)
{
    Arena *arena = r->graph->arena;
    char *text;
    mpz_t value;

    if (!LLVMIsAConstantInt(constant)) {
        return int_of(arena, 0);
    }
    if (type_bits(constant) <= 64) {
        return int_of(arena, LLVMConstIntGetSExtValue(constant));
    }
    /* The C API has no other way to the bits of a wider one. */
    text = LLVMPrintValueToString(constant);
    mpz_init_set_str(value, strrchr(text, ' ') + 1, 10);
    LLVMDisposeMessage(text);
    return int_keep(arena, value);
}

static const Node *read_constant(Reader *r, LLVMValueRef constant)
{
    const unsigned lanes = vector_size(constant);

    if (!is_integer(constant) || LLVMIsAConstantExpr(constant)) {
        return refuse(r, constant, "this kind of constant");
    }
    if (!lanes) {
        return node_constant(r->graph, read_integer(r, constant));
    }
    Int *values = ARENA_NEW(r->graph->arena, Int, lanes);

    for (unsigned i = 0; i < lanes; i++) {
        values[i] = read_integer(r, LLVMGetAggregateElement(constant, i));
    }
    return node_constants(r->graph, values, lanes);
}

const Node *node_of(Reader *r, LLVMValueRef value)
{
    const Node *node = g_hash_table_lookup(r->values, value);

    if (!node) {
        node = LLVMIsConstant(value)
                   ? read_constant(r, value)
                   : refuse(r, value, "this use of a pointer");
        g_hash_table_insert(r->values, value, (gpointer)node);
    }
    return node;
}

const Node *operand(Reader *r, LLVMValueRef user, unsigned index)
{
    return node_of(r, LLVMGetOperand(user, index));
}

const Node *signed_operand(Reader *r, LLVMValueRef user, unsigned index,
                           bool is_signed)
{
    return node_wrap(r->graph, operand(r, user, index),
                     type_bits(LLVMGetOperand(user, index)), is_signed);
}

unsigned number_operand(Reader *r, LLVMValueRef user, unsigned index)
{
    int64_t number = 0;

    if (!node_is_number(signed_operand(r, user, index, false), &number)) {
        refuse(r, user, "a variable where a constant belongs");
    }
    return (unsigned)number;
}

Bytes bytes_of_value(Reader *r, LLVMValueRef value)
{
    const unsigned width = lane_bytes(value);
    const unsigned lanes = type_lanes(r, value);

    if (lanes > 1 && type_bits(value) % 8) {
        refuse(r, value, "lanes that are not whole bytes");
    }
    return bytes_of_node(r->graph, node_of(r, value), lanes, width);
}

/* A larger count gives poison, so any result will do. */
static const Node *shift_count(Reader *r, LLVMValueRef shift)
{
    const unsigned bits = type_bits(shift);
    const Node *count = signed_operand(r, shift, 1, false);

    return mpz_cmp_ui(count->range.hi, bits) < 0
               ? count
               : node_wrap(r->graph, operand(r, shift, 1),
                           MAX(g_bit_storage(bits - 1), 1), false);
}

const Node *read_exact(Reader *r, LLVMValueRef user, Op op, bool is_signed)
{
    const Node *b = op_arity(op) == 1 ? NULL
                    : op == OP_SHR    ? shift_count(r, user)
                                      : signed_operand(r, user, 1, is_signed);

    return node_op(r->graph, op, signed_operand(r, user, 0, is_signed), b);
}

/* The graph has only == and <. `left` is 1 if the operands are swapped. */
static const Node *read_compare(Reader *r, LLVMValueRef compare, Op op,
                                bool is_signed, unsigned left)
{
    const bool is_equality = op == OP_EQ || op == OP_NE;

    if (is_equality) {
        /* Whichever reading needs no wrap. */
        is_signed = mpz_sgn(operand(r, compare, 0)->range.lo) < 0 ||
                    (mpz_sgn(operand(r, compare, 1)->range.lo) < 0 &&
                     operand(r, compare, 1)->kind != NODE_CONSTANT);
    }
    const Node *const sides[] = { signed_operand(r, compare, 0, is_signed),
                                  signed_operand(r, compare, 1, is_signed) };
    const unsigned first = op == OP_LE ? !left : left;
    const Node *test = node_op(r->graph, is_equality ? OP_EQ : OP_LT,
                               sides[first], sides[!first]);

    return op == OP_NE || op == OP_LE ? node_not(r->graph, test) : test;
}

/* `magnitude`, negated where `sign` is -1. */
static const Node *with_sign(Graph *graph, const Node *magnitude,
                             const Node *sign)
{
    return node_op(graph, OP_SUB, node_op(graph, OP_XOR, magnitude, sign),
                   sign);
}

/* The graph divides only magnitudes, and never by zero. */
static const Node *read_division(Reader *r, LLVMValueRef division,
                                 bool is_signed, bool is_remainder)
{
    Graph *graph = r->graph;
    const Node *a = signed_operand(r, division, 0, is_signed);
    const Node *b = signed_operand(r, division, 1, is_signed);
    const Node *quotient =
        with_sign(graph,
                  node_op(graph, OP_DIV, node_op(graph, OP_ABS, a, NULL),
                          node_op_number(graph, OP_MAX,
                                         node_op(graph, OP_ABS, b, NULL), 1)),
                  node_op(graph, OP_XOR, node_op_number(graph, OP_LT, a, 0),
                          node_op_number(graph, OP_LT, b, 0)));

    if (!is_remainder) {
        return quotient;
    }
    return node_wrap(
        graph, node_op(graph, OP_SUB, a, node_op(graph, OP_MUL, quotient, b)),
        range_bits(b->range) + is_signed, is_signed);
}

static const Node *read_shuffle(Reader *r, LLVMValueRef shuffle)
{
    const unsigned lanes = LLVMGetNumMaskElements(shuffle);
    int *picks = ARENA_NEW(r->graph->arena, int, lanes);

    for (unsigned i = 0; i < lanes; i++) {
        picks[i] = LLVMGetMaskValue(shuffle, i);
    }
    return node_shuffle(r->graph, signed_operand(r, shuffle, 0, true),
                        signed_operand(r, shuffle, 1, true),
                        type_lanes(r, LLVMGetOperand(shuffle, 0)), picks,
                        lanes);
}

static const Node *read_insert(Reader *r, LLVMValueRef insert)
{
    Graph *graph = r->graph;
    const unsigned lanes = type_lanes(r, insert);
    const Node *index = signed_operand(r, insert, 2, false);
    int *picks = ARENA_NEW(graph->arena, int, lanes);
    Int *numbers = ARENA_NEW(graph->arena, Int, lanes);

    if (LLVMIsUndef(LLVMGetOperand(insert, 0))) {
        return operand(r, insert, 1);
    }
    for (unsigned i = 0; i < lanes; i++) {
        picks[i] = (int)(node_equals(index, i) ? lanes : i);
        numbers[i] = int_of(graph->arena, i);
    }
    if (index->kind == NODE_CONSTANT) {
        return node_shuffle(graph, signed_operand(r, insert, 0, true),
                            signed_operand(r, insert, 1, true), lanes, picks,
                            lanes);
    }
    return node_select(
        graph,
        node_op(graph, OP_EQ, node_constants(graph, numbers, lanes), index),
        operand(r, insert, 1), operand(r, insert, 0));
}

static const Node *read_extract(Reader *r, LLVMValueRef extract)
{
    const Node *index = signed_operand(r, extract, 1, false);
    LLVMValueRef vector = LLVMGetOperand(extract, 0);
    const unsigned lanes = type_lanes(r, vector);
    const Node *lanes_node = signed_operand(r, extract, 0, true);
    const Node *picked = NULL;
    int64_t lane;

    if (node_is_number(index, &lane)) {
        return node_extract(r->graph, lanes_node,
                            (unsigned)MIN(lane, lanes - 1));
    }
    const unsigned width = type_bits(vector) / 8;

    if (type_bits(vector) % 8 == 0 && width <= 8 && !(width & (width - 1))) {
        const Bytes bytes = bytes_of_value(r, vector);

        return node_lookup(r->graph,
                           node_view(r->graph, bytes.at, bytes.count, 1, false),
                           bytes.count, width,
                           node_op_number(r->graph, OP_MIN, index, lanes - 1));
    }
    for (unsigned i = 0; i < lanes; i++) {
        const Node *one = node_extract(r->graph, lanes_node, i);

        picked = picked ? node_select(r->graph,
                                      node_op_number(r->graph, OP_EQ, index, i),
                                      one, picked)
                        : one;
    }
    return picked;
}

static const Node *read_bitcast(Reader *r, LLVMValueRef cast)
{
    if (type_bits(cast) % 8) {
        return refuse(r, cast, "lanes that are not whole bytes");
    }
    return node_view(r->graph, bytes_of_value(r, LLVMGetOperand(cast, 0)).at,
                     type_lanes(r, cast), type_bits(cast) / 8, true);
}

static const Node *read_modular(Reader *r, LLVMValueRef instruction, Op op)
{
    const unsigned bits = type_bits(instruction);
    const Node *b =
        op == OP_SHL ? shift_count(r, instruction) : operand(r, instruction, 1);
    const Node *node = node_op(r->graph, op, operand(r, instruction, 0), b);

    /* Without this, ranges would grow without end in a chain of products. */
    return range_bits(node->range) > 4 * bits
               ? node_wrap(r->graph, node, bits, true)
               : node;
}

/* NULL unless the row of `op` says that this is how LLVM writes it. */
static const Node *read_as(Reader *r, LLVMValueRef instruction, Op op,
                           bool is_signed)
{
    static const LLVMIntPredicate mirrored[] = {
        [LLVMIntULT] = LLVMIntUGT,
        [LLVMIntULE] = LLVMIntUGE,
        [LLVMIntSLT] = LLVMIntSGT,
        [LLVMIntSLE] = LLVMIntSGE,
    };
    const LlvmOp *row = &llvm_ops[op];
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
    const char *callee = row->intrinsics[is_signed];

    if (predicate && (predicate == row->predicates[is_signed] ||
                      predicate == mirrored[row->predicates[is_signed]])) {
        return read_compare(r, instruction, op, is_signed,
                            predicate != row->predicates[is_signed]);
    }
    if (LLVMGetInstructionOpcode(instruction) == row->opcodes[is_signed]) {
        return op_has(op, TRAIT_MODULAR)
                   ? read_modular(r, instruction, op)
                   : read_exact(r, instruction, op, is_signed);
    }
    if (callee && is_call_to(instruction, callee)) {
        const Node *exact = read_exact(r, instruction, op, is_signed);

        return row->is_from_width
                   ? node_op(r->graph, OP_SUB,
                             node_int(r->graph, type_bits(instruction)), exact)
                   : exact;
    }
    return is_call_to(instruction, row->stand_in)
               ? read_exact(r, instruction, op, !op_has(op, TRAIT_NATURAL))
               : NULL;
}

const Node *read_op(Reader *r, LLVMValueRef instruction, const char *what)
{
    const Node *node = NULL;

    for (Op op = 0; op != OP_COUNT && !node; op++) {
        node = read_as(r, instruction, op, false);
        node = node ? node : read_as(r, instruction, op, true);
    }
    return node ? node : refuse(r, instruction, what);
}

const Node *read_arithmetic(Reader *r, LLVMValueRef instruction)
{
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);

    if (!is_integer(instruction)) {
        return refuse(r, instruction, "a value that is not an integer");
    }
    switch (opcode) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return read_division(r, instruction,
                             opcode == LLVMSDiv || opcode == LLVMSRem,
                             opcode == LLVMURem || opcode == LLVMSRem);
    case LLVMTrunc:
    case LLVMFreeze:
        return operand(r, instruction, 0);
    case LLVMZExt:
    case LLVMSExt:
        return signed_operand(r, instruction, 0, opcode == LLVMSExt);
    case LLVMSelect:
        return node_select(r->graph, signed_operand(r, instruction, 0, true),
                           operand(r, instruction, 1),
                           operand(r, instruction, 2));
    case LLVMShuffleVector:
        return read_shuffle(r, instruction);
    case LLVMInsertElement:
        return read_insert(r, instruction);
    case LLVMExtractElement:
        return read_extract(r, instruction);
    case LLVMBitCast:
        return read_bitcast(r, instruction);
    case LLVMExtractValue:
        return read_overflow(r, instruction);
    default:
        return read_op(r, instruction, "this instruction");
    }
}
