/* A fragment's function: its results, and for a whole graph its blocks. */
#include "compiler/native/builder.h"

/* Passing its parameters, the call, and the vectors that TCG then reloads. */
#define CALL_COST 10
#define WHOLE_GRAPH_PASSES                                                     \
    "function(mem2reg,simplifycfg,early-cse,"                                  \
    "instcombine<no-verify-fixpoint>,loop(indvars))"

static LLVMTypeRef register_type(const Builder *b)
{
    return lanes_type(b, b->host->port_bytes / 8, 64);
}

static void open_builder(Builder *b, LLVMTypeRef result)
{
    const unsigned count = b->is_inline ? register_count(b->host->inputs)
                                        : 1 + TINSEL_CALLED_WORDS;
    LLVMTypeRef types[TINSEL_FRAGMENT_INPUTS];

    for (unsigned i = 0; i < count; i++) {
        types[i] = b->is_inline ? register_type(b)
                   : i          ? lanes_type(b, 1, 64)
                                : LLVMPointerTypeInContext(b->context, 0);
    }
    open_function(b, LLVMFunctionType(result, types, count, false));
    b->ports = ARENA_ARRAY(b->graph->arena, Port);
    b->port_values = arena_list(b->graph->arena);
    b->built = arena_table(b->graph->arena);
    b->locals = arena_table(b->graph->arena);
}

/* An inline fragment lists its inputs first, one for each slot. */
static Registers registers_of_ports(const Builder *b)
{
    Registers r = { .input_count = 0 };

    for (unsigned i = 0; b->is_inline && !b->has_failed && i < b->ports->len;
         i++) {
        if (i < b->slots) {
            r.inputs[r.input_count++] = register_at(b->host->inputs, i);
        } else {
            r.outputs[r.output_count++] =
                register_at(b->host->outputs, i - b->slots);
        }
    }
    return r;
}

static const Fragment *close_builder(Builder *b, Native *native)
{
    const Registers registers = registers_of_ports(b);
    const Machine *machine = close_function(
        native, b, b->is_whole ? WHOLE_GRAPH_PASSES : NULL, &registers);
    const unsigned overhead = b->is_inline ? b->ports->len : CALL_COST;

    return machine ? ARENA_MAKE(b->graph->arena, Fragment, b->is_inline,
                                (const Port *)(const void *)b->ports->data,
                                b->ports->len, machine,
                                machine->instructions + overhead)
                   : NULL;
}

/* The lanes of a flag's condition, folded into one register. */
static LLVMValueRef build_flag(Builder *b, const Node *condition)
{
    const unsigned lanes = condition->lanes;
    const unsigned share = 8 * b->host->port_bytes / lanes;
    const unsigned bits = CLAMP(share & -share, 8, 64);
    const unsigned step = 8 * b->host->port_bytes / bits;
    LLVMValueRef all = ir_as_vector(b, build_node(b, condition, bits), bits);
    LLVMValueRef any = LLVMConstNull(lanes_type(b, step, bits));
    int *picks = ARENA_NEW(b->graph->arena, int, step);

    for (unsigned first = 0; first < lanes; first += step) {
        for (unsigned i = 0; i < step; i++) {
            picks[i] = (int)MIN(first + i, lanes);
        }
        any = LLVMBuildOr(
            b->at,
            ir_shuffle(b, all, LLVMConstNull(LLVMTypeOf(all)), picks, step),
            any, "");
    }
    return LLVMBuildBitCast(b->at, any, register_type(b), "");
}

static LLVMValueRef build_piece(Builder *b, Bytes data, unsigned at,
                                unsigned bytes)
{
    LLVMValueRef piece = ir_as_vector(
        b,
        build_result(b, (Bytes){ data.at + at, MIN(bytes, data.count - at) }),
        8);

    return LLVMBuildBitCast(b->at, ir_slice(b, piece, 0, b->host->port_bytes),
                            register_type(b), "");
}

/* Lists the results as ports. False if they do not suit registers. */
static bool list_results(const Builder *b, const Action *actions,
                         unsigned count, GArray *results)
{
    for (const Action *action = actions; action < actions + count; action++) {
        if (action->kind == ACTION_FLAG) {
            const Port flag = { PORT_FLAG, .offset = action->flag.operand,
                                .bytes = b->host->port_bytes };

            g_array_append_val(results, flag);
            continue;
        }
        const unsigned step = port_step(b, action->write.area);

        if (action->write.offset ||
            (action->write.data.count % step &&
             action->write.area->kind == AREA_REGISTER) ||
            action->write.data.count +
                    (action->write.area->is_spill ? step : 1) <=
                action->write.area->bytes) {
            return false;
        }
        for (unsigned at = 0; at < action->write.data.count; at += step) {
            const Port port = { PORT_WRITE, .area = action->write.area,
                                .offset = at, .bytes = step };

            g_array_append_val(results, port);
        }
    }
    return results->len <= register_count(b->host->outputs);
}

static const Fragment *as_inline(Native *native, Graph *graph,
                                 const Action *actions, unsigned count)
{
    g_autoptr(GArray) results = g_array_new(false, false, sizeof(Port));
    Builder b = new_builder(native, graph);
    LLVMTypeRef types[TINSEL_FRAGMENT_OUTPUTS];
    LLVMValueRef values[TINSEL_FRAGMENT_OUTPUTS];
    const Action *action = actions;

    b.is_inline = true;
    if (!list_results(&b, actions, count, results)) {
        return NULL;
    }
    for (unsigned i = 0; i < results->len; i++) {
        types[i] = register_type(&b);
    }
    open_builder(
        &b, LLVMStructTypeInContext(b.context, types, results->len, false));
    for (unsigned i = 0; i < results->len; i++) {
        const Port *port = &g_array_index(results, Port, i);

        action += i && (port->kind == PORT_FLAG || !port->offset);
        values[i] = port->kind == PORT_FLAG
                        ? build_flag(&b, action->flag.condition)
                        : build_piece(&b, action->write.data, port->offset,
                                      port->bytes);
    }
    LLVMBuildAggregateRet(b.at, values, results->len);
    g_array_append_vals(b.ports, results->data, results->len);
    return close_builder(&b, native);
}

/* All are worked out before any is stored, and the first is stored last. */
static void build_writes(Builder *b, const Action *actions, unsigned count)
{
    g_autoptr(GPtrArray) stores = g_ptr_array_new();

    FOR_EACH (const Action, action, actions, count) {
        b->has_failed |= action->kind != ACTION_WRITE;
        for (unsigned at = 0, size;
             !b->has_failed && at < action->write.data.count; at += size) {
            const unsigned step = port_step(b, action->write.area);

            size = MIN(step - (action->write.offset + at) % step,
                       action->write.data.count - at);
            g_ptr_array_add(
                stores,
                build_result(b, (Bytes){ action->write.data.at + at, size }));
            g_ptr_array_add(stores,
                            area_pointer(b, action->write.area,
                                         action->write.offset + at, true));
        }
    }
    for (unsigned i = stores->len; i; i -= 2) {
        store(b->at, stores->pdata[i - 2], stores->pdata[i - 1]);
    }
}

const Fragment *native_actions(Native *native, Graph *graph,
                               const Action *actions, unsigned count)
{
    const Fragment *fragment = as_inline(native, graph, actions, count);
    Builder b = new_builder(native, graph);

    if (fragment) {
        return fragment;
    }
    open_builder(&b, LLVMVoidTypeInContext(b.context));
    build_writes(&b, actions, count);
    LLVMBuildRetVoid(b.at);
    return close_builder(&b, native);
}

static void build_actions(Builder *b, const GArray *actions, bool are_moves)
{
    g_autoptr(GArray) results = g_array_new(false, false, sizeof(Action));

    FOR_ARRAY (const Action, action, actions) {
        if (are_moves && action->kind == ACTION_SET) {
            build_node(b, action->set.value, 64);
        }
    }
    for (unsigned i = 0; i < actions->len && !b->has_failed; i++) {
        const Action *action = &g_array_index(actions, Action, i);

        if (action->kind == ACTION_SET) {
            store(b->at, build_node(b, action->set.value, 64),
                  variable_pointer(b, action->set.variable));
        } else if (action->kind == ACTION_WRITE_AT) {
            LLVMValueRef value = build_result(b, action->write_at.data);
            LLVMValueRef start =
                area_pointer(b, action->write_at.area, 0, true);

            store(b->at, value,
                  ir_offset(b, start,
                            build_node(b, action->write_at.offset, 64)));
        } else if (action->kind == ACTION_WRITE &&
                   action->write.area->kind == AREA_REGISTER) {
            g_array_append_vals(results, action, 1);
        } else {
            build_writes(b, action, 1);
        }
    }
    build_writes(b, (const Action *)(const void *)results->data, results->len);
}

static void build_edges(Builder *b, const GArray *edges,
                        const LLVMBasicBlockRef *blocks)
{
    FOR_ARRAY (const Edge, edge, edges) {
        LLVMBasicBlockRef otherwise = NULL;

        if (edge->condition) {
            LLVMBasicBlockRef taken =
                LLVMAppendBasicBlockInContext(b->context, b->function, "edge");

            otherwise =
                LLVMAppendBasicBlockInContext(b->context, b->function, "else");
            LLVMBuildCondBr(b->at, build_test(b, edge->condition, 1), taken,
                            otherwise);
            LLVMPositionBuilderAtEnd(b->at, taken);
        }
        build_actions(b, edge->moves, true);
        LLVMBuildBr(b->at, blocks[edge->target]);
        g_hash_table_remove_all(b->built);
        if (otherwise) {
            LLVMPositionBuilderAtEnd(b->at, otherwise);
        }
    }
}

const Fragment *native_graph(Native *native, Graph *graph)
{
    LLVMBasicBlockRef *blocks =
        ARENA_NEW(graph->arena, LLVMBasicBlockRef, graph->blocks->len);
    Builder b = new_builder(native, graph);

    b.is_whole = true;
    open_builder(&b, LLVMVoidTypeInContext(b.context));
    for (unsigned i = 0; i < graph->blocks->len; i++) {
        blocks[i] =
            LLVMAppendBasicBlockInContext(b.context, b.function, "block");
    }
    LLVMBuildBr(b.at, blocks[0]);
    for (unsigned i = 0; i < graph->blocks->len && !b.has_failed; i++) {
        const Block *block = &g_array_index(graph->blocks, Block, i);

        LLVMPositionBuilderAtEnd(b.at, blocks[i]);
        build_actions(&b, block->actions, false);
        build_edges(&b, block->edges, blocks);
        if (!block->edges->len) {
            LLVMBuildRetVoid(b.at);
        }
    }
    return close_builder(&b, native);
}
