/* Reading a function's blocks, their phis and their branches. */
#include "compiler/graph/reader.h"

#include <llvm/Config/llvm-config.h>

/* Where the edges into a block leave one of its phis. */
typedef struct Phi {
    unsigned first_variable;
    const Area *area; /* for a vector */
} Phi;

const Node *refuse(Reader *r, LLVMValueRef value, const char *what)
{
    if (!r->refusal) {
        char *text = LLVMPrintValueToString(value);

        r->refusal =
            arena_printf(r->graph->arena, "TCG has no form of %s: %.200s", what,
                         g_strchug(text));
        LLVMDisposeMessage(text);
    }
    return node_int(r->graph, 0);
}

static unsigned word_count(LLVMValueRef value)
{
    return (type_bits(value) + 63) / 64;
}

static const Phi *phi_of(Reader *r, LLVMValueRef value)
{
    Phi *phi = g_hash_table_lookup(r->phis, value);

    if (!phi) {
        phi = ARENA_NEW(r->graph->arena, Phi, 1);
        if (vector_size(value)) {
            phi->area =
                graph_scratch(r->graph, vector_size(value) * lane_bytes(value));
        } else {
            phi->first_variable = r->graph->variable_count;
            r->graph->variable_count += word_count(value);
        }
        g_hash_table_insert(r->phis, value, phi);
    }
    return phi;
}

static const Node *read_phi(Reader *r, LLVMValueRef value)
{
    const Phi *phi;
    Byte *bytes;

    if (r->current->widening > 1) {
        return node_int(r->graph, 0);
    }
    phi = phi_of(r, value);
    if (phi->area) {
        return node_view(r->graph, area_bytes(r, phi->area).at,
                         type_lanes(r, value), lane_bytes(value), true);
    }
    bytes = ARENA_NEW(r->graph->arena, Byte, word_count(value) * 8);
    for (unsigned i = 0; i < word_count(value) * 8; i++) {
        bytes[i] = node_byte(read_variable(r, phi->first_variable + i / 8, 64),
                             0, i % 8);
    }
    return node_view(r->graph, bytes, 1, word_count(value) * 8, false);
}

/* On a loop's edge one phi may read another, so vectors go through a copy. */
static void add_moves(Reader *r, LLVMValueRef value, Edge *edge)
{
    const Phi *phi = phi_of(r, value);
    unsigned incoming = 0;
    const Node *node;

    while (LLVMGetIncomingBlock(value, incoming) != r->current->block) {
        incoming++;
    }
    node = node_of(r, LLVMGetIncomingValue(value, incoming));
    if (phi->area) {
        const Bytes data = bytes_of_node(r->graph, node, vector_size(value),
                                         lane_bytes(value));
        Action move = { ACTION_WRITE, .write = { phi->area, 0, data } };

        if (edge->target <= r->current->index) {
            move.write.data = copy_to_scratch(r, data);
        }
        g_array_append_val(edge->moves, move);
        return;
    }
    for (unsigned i = 0; i < word_count(value); i++) {
        const Node *word =
            node_op_number(r->graph, OP_SHR, node, 64 * (int64_t)i);
        const Action move = { ACTION_SET,
                              .set = { phi->first_variable + i, word } };

        g_array_prepend_val(edge->moves, move);
    }
}

static void add_edge(Reader *r, const Block *block, const Node *condition,
                     const SourceBlock *target)
{
    Edge edge = { condition, target->index,
                  ARENA_ARRAY(r->graph->arena, Action) };

    for (LLVMValueRef value = LLVMGetFirstInstruction(target->block);
         LLVMIsAPHINode(value) && target->widening == 1;
         value = LLVMGetNextInstruction(value)) {
        add_moves(r, value, &edge);
    }
    g_array_append_val(block->edges, edge);
}

static LLVMValueRef case_value(LLVMValueRef choice, unsigned successor)
{
#if LLVM_VERSION_MAJOR >= 22
    return LLVMGetSwitchCaseValue(choice, successor);
#else
    return LLVMGetOperand(choice, 2 * successor);
#endif
}

static void read_terminator(Reader *r, const Block *block, LLVMValueRef end)
{
    Graph *graph = r->graph;
    unsigned last = 0;

    if (LLVMIsAReturnInst(end)) {
        close_parameters(r);
        end_run(r, true);
        g_array_append_vals(r->actions, r->last_flags->data,
                            r->last_flags->len);
        return;
    }
    if (((const SourceBlock *)r->order->pdata[r->current->index + 1])->run !=
        r->current->run) {
        end_run(r, false);
    }
    if (LLVMIsASwitchInst(end)) {
        for (unsigned i = 1; i < LLVMGetNumSuccessors(end); i++) {
            LLVMValueRef value = case_value(end, i);

            if (successor(r, end, i) == successor(r, end, 0)) {
                continue;
            }
            add_edge(r, block,
                     node_op(graph, OP_EQ, signed_operand(r, end, 0, false),
                             node_wrap(graph, node_of(r, value),
                                       type_bits(value), false)),
                     successor(r, end, i));
        }
    } else if (!LLVMIsABranchInst(end)) {
        refuse(r, end, "this way to end a block");
        return;
    } else if (LLVMIsConditional(end) && r->current->widening == 1) {
        const Node *condition =
            node_wrap(graph, node_of(r, LLVMGetCondition(end)), 1, true);

        /* The edge to the next block goes last, and needs no jump. */
        last = successor(r, end, 0)->index != r->current->index + 1;
        add_edge(r, block, last ? condition : node_not(graph, condition),
                 successor(r, end, !last));
    }
    add_edge(r, block, NULL, successor(r, end, last));
}

static const Node *read_instruction(Reader *r, LLVMValueRef instruction)
{
    const unsigned width = lane_bytes(instruction);
    const unsigned lanes = type_lanes(r, instruction);

    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
    case LLVMGetElementPtr:
        return NULL;
    case LLVMPHI:
        return read_phi(r, instruction);
    case LLVMLoad:
        return node_view(
            r->graph,
            read_memory(r, LLVMGetOperand(instruction, 0), lanes * width).at,
            lanes, width, true);
    case LLVMStore:
        write_memory(r, LLVMGetOperand(instruction, 1),
                     bytes_of_value(r, LLVMGetOperand(instruction, 0)));
        return NULL;
    case LLVMCall:
        return read_call(r, instruction);
    default:
        return read_arithmetic(r, instruction);
    }
}

static void read_block(Reader *r)
{
    const Block block = { ARENA_ARRAY(r->graph->arena, Action),
                          ARENA_ARRAY(r->graph->arena, Edge) };
    LLVMValueRef end = LLVMGetBasicBlockTerminator(r->current->block);

    g_array_append_val(r->graph->blocks, block);
    r->actions = block.actions;

    if (r->current->index == 0) {
        open_parameters(r);
    }
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(r->current->block);
         instruction != end && !r->refusal;
         instruction = LLVMGetNextInstruction(instruction)) {
        r->position++;
        g_hash_table_insert(r->values, instruction,
                            (gpointer)read_instruction(r, instruction));
    }
    r->position++;
    if (!r->refusal) {
        read_terminator(r, &block, end);
    }
}

const char *graph_read(Graph *graph, LLVMValueRef function)
{
    Arena *arena = graph->arena;
    Reader r = { graph,
                 function,
                 LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)),
                 .order = arena_list(arena),
                 .blocks = arena_table(arena),
                 .values = arena_table(arena),
                 .phis = arena_table(arena),
                 .objects = arena_table(arena),
                 .object_order = arena_list(arena),
                 .tables = arena_list(arena),
                 .last_flags = ARENA_ARRAY(arena, Action) };

    order_blocks(&r);
    find_objects(&r);
    for (unsigned i = 0; i < r.order->len && !r.refusal; i++) {
        r.current = r.order->pdata[i];
        read_block(&r);
    }
    return r.refusal;
}
