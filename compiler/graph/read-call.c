/* Calls: LLVM's intrinsics, and the functions of llvm/interface.h. */
#include "compiler/graph/reader.h"

/* The runtime's limit for one call. */
#define FLOAT_LANES 64

typedef struct Callee {
    const char *name;
    const Node *(*read)(Reader *r, LLVMValueRef call);
    /* Of arithmetic that saturates or reports overflow. */
    Op op;
    bool is_signed;
} Callee;

static const Callee *find_callee(LLVMValueRef call);

static const Node *read_saturating(Reader *r, LLVMValueRef call)
{
    const Callee *callee = find_callee(call);

    return node_clamp(
        r->graph, read_exact(r, call, callee->op, callee->is_signed),
        range_of_type(r->graph->arena, type_bits(call), callee->is_signed));
}

static const Node *read_three_way(Reader *r, LLVMValueRef call)
{
    const bool is_signed = is_call_to(call, "llvm.scmp");
    const Node *a = signed_operand(r, call, 0, is_signed);
    const Node *b = signed_operand(r, call, 1, is_signed);

    return node_op(r->graph, OP_SUB, node_op(r->graph, OP_LT, a, b),
                   node_op(r->graph, OP_LT, b, a));
}

static const Node *read_trailing_zeros(Reader *r, LLVMValueRef call)
{
    Graph *graph = r->graph;
    const Node *a = operand(r, call, 0);
    const Node *below =
        node_op(graph, OP_AND, node_op_number(graph, OP_ADD, a, -1),
                node_not(graph, a));

    return node_op(graph, OP_POPCOUNT,
                   node_wrap(graph, below, type_bits(call), false), NULL);
}

static const Node *read_byte_swap(Reader *r, LLVMValueRef call)
{
    const unsigned width = lane_bytes(call);
    const unsigned lanes = type_lanes(r, call);
    Byte *bytes = ARENA_NEW(r->graph->arena, Byte, lanes * width);

    for (unsigned i = 0; i < lanes * width; i++) {
        bytes[i] =
            node_byte(operand(r, call, 0), i / width, width - 1 - i % width);
    }
    return node_view(r->graph, bytes, lanes, width, false);
}

static const Node *read_bit_reverse(Reader *r, LLVMValueRef call)
{
    static const uint8_t low_halves[] = { 0x55, 0x33, 0x0f };
    Graph *graph = r->graph;
    const unsigned width = lane_bytes(call);
    const Node *value = read_byte_swap(r, call);

    for (unsigned step = 0; step < G_N_ELEMENTS(low_halves); step++) {
        const Node *byte = node_int(graph, low_halves[step]);
        const Node *mask = byte;

        for (unsigned i = 1; i < width; i++) {
            mask = node_op(graph, OP_OR, node_op_number(graph, OP_SHL, mask, 8),
                           byte);
        }
        value = node_op(
            graph, OP_OR,
            node_op_number(graph, OP_SHL, node_op(graph, OP_AND, value, mask),
                           1 << step),
            node_op(graph, OP_AND,
                    node_op_number(graph, OP_SHR, value, 1 << step), mask));
    }
    return node_op_number(graph, OP_SHR, value, width * 8 - type_bits(call));
}

static const Node *read_funnel_shift(Reader *r, LLVMValueRef call)
{
    Graph *graph = r->graph;
    const unsigned bits = type_bits(call);
    const bool is_left = is_call_to(call, "llvm.fshl");
    const Node *count = signed_operand(r, call, 2, false);
    const Node *rest;

    if (count->kind == NODE_CONSTANT) {
        count = node_op_number(graph, OP_MOD, count, bits);
    } else if (bits & (bits - 1)) {
        return refuse(r, call, "a rotation of this width");
    } else {
        count = node_op_number(graph, OP_AND, count, bits - 1);
    }
    rest = node_op(graph, OP_SUB, node_int(graph, bits), count);
    return node_op(
        graph, OP_OR,
        node_op(graph, OP_SHL, operand(r, call, 0), is_left ? count : rest),
        node_op(graph, OP_SHR, signed_operand(r, call, 1, false),
                is_left ? rest : count));
}

static const Node *read_nothing(Reader *r G_GNUC_UNUSED,
                                LLVMValueRef call G_GNUC_UNUSED)
{
    return NULL;
}

static const Node *read_pc(Reader *r, LLVMValueRef call G_GNUC_UNUSED)
{
    return node_input(r->graph, NODE_PC, 0,
                      range_of_type(r->graph->arena, 64, false));
}

static const Node *read_field(Reader *r, LLVMValueRef call)
{
    const Range range = { operand(r, call, 1)->range.lo,
                          operand(r, call, 2)->range.lo };

    return node_input(r->graph, NODE_FIELD, number_operand(r, call, 0),
                      mpz_cmp(range.lo, range.hi) <= 0
                          ? range
                          : range_of_type(r->graph->arena, 64, false));
}

static const Node *read_jump(Reader *r, LLVMValueRef call)
{
    ADD_ACTION(
        r, ACTION_JUMP,
        .jump = { signed_operand(r, call, 0, true), operand(r, call, 1) });
    return NULL;
}

static const Node *read_fault(Reader *r, LLVMValueRef call)
{
    const unsigned number = number_operand(r, call, 0);

    if (is_call_to(call, CALL_RAISE)) {
        ADD_ACTION(r, ACTION_RAISE, .exception = number);
    } else {
        ADD_ACTION(
            r, is_call_to(call, CALL_CHECK) ? ACTION_CHECK : ACTION_ARGUMENT,
            .check = { number, operand(r, call, 1) });
    }
    return NULL;
}

/* The arguments that loads and stores share. */
static GuestAction guest_access(Reader *r, LLVMValueRef call)
{
    return (GuestAction){ .bytes = number_operand(r, call, 1),
                          .element_bytes = number_operand(r, call, 2),
                          .alignment = number_operand(r, call, 3),
                          .address = operand(r, call, 0) };
}

static const Node *read_load(Reader *r, LLVMValueRef call)
{
    GuestAction load = guest_access(r, call);
    Bytes data = { NULL, load.bytes };

    if (load.bytes <= 8 && !(load.bytes & (load.bytes - 1))) {
        load.variable = r->graph->variable_count++;
        data.at = node_bytes(r->graph,
                             read_variable(r, load.variable, load.bytes * 8), 1,
                             load.bytes);
    } else {
        load.area = graph_scratch(r->graph, load.bytes);
        data = area_bytes(r, load.area);
    }
    ADD_ACTION(r, load.area ? ACTION_GUEST_LOAD : ACTION_GUEST_READ,
               .guest = load);
    return node_view(r->graph, data.at, type_lanes(r, call),
                     type_bits(call) / 8, true);
}

static const Node *read_store(Reader *r, LLVMValueRef call)
{
    const bool is_masked = LLVMGetNumArgOperands(call) > 5;
    GuestAction store = guest_access(r, call);

    if (is_masked) {
        store.mask = bytes_of_value(r, LLVMGetOperand(call, 5));
    }
    store.data = bytes_of_value(r, LLVMGetOperand(call, 4));
    ADD_ACTION(r, is_masked ? ACTION_GUEST_MASKED : ACTION_GUEST_STORE,
               .guest = store);
    return NULL;
}

static const Node *read_atomic(Reader *r, LLVMValueRef call)
{
    const AtomicAction atomic = {
        .variable = r->graph->variable_count++,
        .bytes = number_operand(r, call, 2),
        .op = number_operand(r, call, 0),
        .address = operand(r, call, 1),
        .value = operand(r, call, 3),
        .expected = bytes_of_value(r, LLVMGetOperand(call, 4)),
    };

    ADD_ACTION(r, ACTION_ATOMIC, .atomic = atomic);
    return read_variable(r, atomic.variable, atomic.bytes * 8);
}

static const Node *read_fence(Reader *r, LLVMValueRef call)
{
    ADD_ACTION(r, ACTION_FENCE, .fence_orders = operand(r, call, 0));
    return NULL;
}

static const Node *read_helper_step(Reader *r, LLVMValueRef call)
{
    HelperAction helper = { .step = number_operand(r, call, 0),
                            .number = number_operand(r, call, 1),
                            .base = number_operand(r, call, 2),
                            .offset = signed_operand(r, call, 3, true) };

    if (is_call_to(call, CALL_PUT)) {
        helper.value = operand(r, call, 4);
        ADD_ACTION(r, ACTION_HELPER_PUT, .helper = helper);
        return NULL;
    }
    helper.variable = r->graph->variable_count++;
    ADD_ACTION(r, ACTION_HELPER_GET, .helper = helper);
    return read_variable(r, helper.variable, type_bits(call));
}

static const Node *read_table(Reader *r, LLVMValueRef call)
{
    Bytes table =
        read_memory(r, LLVMGetOperand(call, 0), number_operand(r, call, 1));

    g_ptr_array_add(r->tables,
                    arena_copy(r->graph->arena, &table, sizeof(table)));
    return node_int(r->graph, r->tables->len - 1);
}

static const Node *read_lookup(Reader *r, LLVMValueRef call)
{
    const unsigned name = number_operand(r, call, 0);

    if (r->refusal) {
        return node_int(r->graph, 0);
    }
    const Bytes *table = r->tables->pdata[name];

    return node_lookup(
        r->graph, node_view(r->graph, table->at, table->count, 1, false),
        table->count, type_bits(call) / 8, signed_operand(r, call, 1, false));
}

/* A flag that always runs is put with the results, whose work it may share. */
static const Node *read_flag(Reader *r, LLVMValueRef call)
{
    const Node *condition = signed_operand(r, call, 1, true);
    const Action flag = { ACTION_FLAG,
                          .flag = { number_operand(r, call, 0), condition } };

    if (!node_equals(condition, 0)) {
        g_array_append_val(r->current->runs_once ? r->last_flags : r->actions,
                           flag);
    }
    return NULL;
}

static Bytes some_lanes(Bytes all, unsigned lanes, unsigned first,
                        unsigned count)
{
    const unsigned width = all.count / lanes;

    return (Bytes){ all.at + (size_t)first * width, count * width };
}

static const Node *read_float(Reader *r, LLVMValueRef call)
{
    Graph *graph = r->graph;
    const unsigned lanes = type_lanes(r, call);
    const unsigned width = type_bits(call) / 8;
    const Node *active = signed_operand(r, call, 2, true);
    Byte *result = ARENA_NEW(graph->arena, Byte, lanes * width);
    const Bytes mask = { node_bytes(graph, active, lanes, 1),
                         node_equals(active, -1) ? 0 : lanes };
    Bytes arguments[FLOAT_ARGUMENTS] = { 0 };

    for (unsigned i = 3; i < LLVMGetNumArgOperands(call); i++) {
        arguments[i - 3] = bytes_of_value(r, LLVMGetOperand(call, i));
    }
    for (unsigned first = 0; first < lanes && !node_equals(active, 0);
         first += FLOAT_LANES) {
        FloatAction part = { .environment = number_operand(r, call, 1),
                             .lanes = MIN(lanes - first, FLOAT_LANES),
                             .descriptor = number_operand(r, call, 0) };

        part.result = graph_scratch(graph, part.lanes * width);
        part.active = some_lanes(mask, lanes, first, part.lanes);
        for (unsigned i = 0; i < FLOAT_ARGUMENTS && arguments[i].at; i++) {
            part.arguments[i] =
                some_lanes(arguments[i], lanes, first, part.lanes);
        }
        ADD_ACTION(r, ACTION_FLOAT, .floating = part);
        memcpy(&result[(size_t)first * width], area_bytes(r, part.result).at,
               part.result->bytes * sizeof(Byte));
    }
    return node_view(graph, result, lanes, width, false);
}

/* Beside those that the table of operations names. */
static const Callee callees[] = {
    { "llvm.sadd.with.overflow", read_nothing, OP_ADD, true },
    { "llvm.uadd.with.overflow", read_nothing, OP_ADD, false },
    { "llvm.ssub.with.overflow", read_nothing, OP_SUB, true },
    { "llvm.usub.with.overflow", read_nothing, OP_SUB, false },
    { "llvm.smul.with.overflow", read_nothing, OP_MUL, true },
    { "llvm.umul.with.overflow", read_nothing, OP_MUL, false },
    { "llvm.sadd.sat", read_saturating, OP_ADD, true },
    { "llvm.uadd.sat", read_saturating, OP_ADD, false },
    { "llvm.ssub.sat", read_saturating, OP_SUB, true },
    { "llvm.usub.sat", read_saturating, OP_SUB, false },
    { .name = "llvm.scmp", .read = read_three_way },
    { .name = "llvm.ucmp", .read = read_three_way },
    { .name = "llvm.fshl", .read = read_funnel_shift },
    { .name = "llvm.fshr", .read = read_funnel_shift },
    { .name = "llvm.cttz", .read = read_trailing_zeros },
    { .name = "llvm.bswap", .read = read_byte_swap },
    { .name = "llvm.bitreverse", .read = read_bit_reverse },
    { .name = "llvm.assume", .read = read_nothing },
    { .name = CALL_FIELD, .read = read_field },
    { .name = CALL_PC, .read = read_pc },
    { .name = CALL_JUMP, .read = read_jump },
    { .name = CALL_RAISE, .read = read_fault },
    { .name = CALL_ARGUMENT, .read = read_fault },
    { .name = CALL_CHECK, .read = read_fault },
    { .name = CALL_READ, .read = read_load },
    { .name = CALL_STORE, .read = read_store },
    { .name = CALL_ATOMIC, .read = read_atomic },
    { .name = CALL_FENCE, .read = read_fence },
    { .name = CALL_GET, .read = read_helper_step },
    { .name = CALL_PUT, .read = read_helper_step },
    { .name = CALL_TABLE, .read = read_table },
    { .name = CALL_LOOKUP, .read = read_lookup },
    { .name = CALL_FLAG, .read = read_flag },
    { .name = CALL_FLOAT, .read = read_float },
};

static const Callee *find_callee(LLVMValueRef call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(callees); i++) {
        if (is_call_to(call, callees[i].name)) {
            return &callees[i];
        }
    }
    return NULL;
}

const Node *read_call(Reader *r, LLVMValueRef call)
{
    const Callee *callee = find_callee(call);

    return callee ? callee->read(r, call) : read_op(r, call, "this call");
}

/* A call that reports overflow is read where its two results are taken out. */
const Node *read_overflow(Reader *r, LLVMValueRef extract)
{
    LLVMValueRef call = LLVMGetOperand(extract, 0);
    const Callee *callee = find_callee(call);

    if (!callee) {
        return refuse(r, extract, "a structure");
    }
    const Node *exact = read_exact(r, call, callee->op, callee->is_signed);
    const Node *wrapped = node_wrap(
        r->graph, exact, type_bits(LLVMGetOperand(call, 0)), callee->is_signed);

    return LLVMGetIndices(extract)[0]
               ? node_not(r->graph, node_op(r->graph, OP_EQ, wrapped, exact))
               : exact;
}
