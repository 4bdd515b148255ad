/*
 * Loads and stores. Most memory in the LLVM IR only carries lanes from one loop
 * to the next, so the reader notes which node each byte holds and makes no
 * action. An object needs real storage, in the CPU state, only if a store to it
 * has a run-time address or does not run exactly once.
 */
#include "compiler/graph/reader.h"

/* A parameter, a local or a constant of the function. */
typedef struct Object {
    unsigned bytes;
    Byte *contents;
    /* Its storage, or NULL. `contents` caches that for one run of blocks. */
    const Area *area;
    bool *is_cached, *is_dirty;
    const Node *latest; /* the area since its last store, or NULL */

    const SourceBlock *first_block; /* that accesses it */
    bool spans_runs;
    bool starts_whole;       /* its first access is a store to all of it */
    bool has_branched_store; /* under a condition, or in a loop */
    bool has_dynamic_store;  /* to a run-time address */
    unsigned last_store;     /* a position, or 0 */
} Object;

typedef struct Address {
    Object *object;
    const Node *offset;
} Address;

static unsigned size_of(const Reader *r, LLVMTypeRef type)
{
    return (unsigned)LLVMABISizeOfType(r->layout, type);
}

static Object *new_object(Reader *r, LLVMValueRef root, unsigned bytes)
{
    Object *object = ARENA_NEW(r->graph->arena, Object, 1);

    object->bytes = bytes;
    object->contents = ARENA_NEW(r->graph->arena, Byte, bytes);
    object->is_cached = ARENA_NEW(r->graph->arena, bool, bytes);
    object->is_dirty = ARENA_NEW(r->graph->arena, bool, bytes);
    g_hash_table_insert(r->objects, root, object);
    g_ptr_array_add(r->object_order, object);
    return object;
}

static void fill_constant(Reader *r, Byte *bytes, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMValueRef element;

    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind &&
        LLVMGetTypeKind(type) != LLVMStructTypeKind) {
        const Bytes value = bytes_of_value(r, constant);

        memcpy(bytes, value.at,
               MIN(value.count, size_of(r, type)) * sizeof(Byte));
        return;
    }
    for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i));
         i++) {
        fill_constant(r,
                      bytes +
                          (LLVMGetTypeKind(type) == LLVMStructTypeKind
                               ? LLVMOffsetOfElement(r->layout, type, i)
                               : (size_t)i * size_of(r, LLVMTypeOf(element))),
                      element);
    }
}

static Object *object_of(Reader *r, LLVMValueRef pointer)
{
    pointer = root_of(pointer);

    Object *object = g_hash_table_lookup(r->objects, pointer);

    if (object) {
        return object;
    }
    if (LLVMIsAAllocaInst(pointer)) {
        return new_object(r, pointer,
                          size_of(r, LLVMGetAllocatedType(pointer)));
    }
    if (LLVMIsAGlobalVariable(pointer) && LLVMGetInitializer(pointer)) {
        object =
            new_object(r, pointer, size_of(r, LLVMGlobalGetValueType(pointer)));
        fill_constant(r, object->contents, LLVMGetInitializer(pointer));
        return object;
    }
    refuse(r, pointer, "a pointer of unknown origin");
    return new_object(r, pointer, 1);
}

static bool is_dynamic(LLVMValueRef pointer)
{
    for (; is_op(pointer, LLVMGetElementPtr);
         pointer = LLVMGetOperand(pointer, 0)) {
        for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
            if (!LLVMIsConstant(LLVMGetOperand(pointer, (unsigned)i))) {
                return true;
            }
        }
    }
    return false;
}

static void note_access(Reader *r, LLVMValueRef pointer, unsigned stored_bytes)
{
    Object *object = object_of(r, pointer);

    if (!object->first_block) {
        object->first_block = r->current;
        object->starts_whole = stored_bytes == object->bytes;
    }
    object->spans_runs |= object->first_block->run != r->current->run;
    if (stored_bytes) {
        object->last_store = r->position;
        object->has_branched_store |= !r->current->runs_once;
        object->has_dynamic_store |=
            is_dynamic(pointer) && r->current->widening == 1;
    }
}

static void note_instruction(Reader *r, LLVMValueRef instruction)
{
    LLVMValueRef stored =
        LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;

    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef pointer = LLVMGetOperand(instruction, (unsigned)i);

        if (is_pointer(pointer) && !LLVMIsAFunction(pointer) &&
            !is_op(instruction, LLVMGetElementPtr)) {
            note_access(r, pointer,
                        stored ? type_lanes(r, stored) * lane_bytes(stored)
                               : 0);
        }
    }
}

void find_objects(Reader *r)
{
    for (unsigned i = 0; i < LLVMCountParams(r->function); i++) {
        const ParameterUse use = parameter_use(r->function, i);
        const unsigned bytes = use.kind == PARAMETER_SCALAR ? 8 : use.bits / 8;

        /* It is read on entry and on exit. */
        new_object(r, LLVMGetParam(r->function, i), bytes)->spans_runs = true;
    }
    FOR_LIST (const SourceBlock, source, r->order) {
        r->current = source;
        for (LLVMValueRef instruction = LLVMGetFirstInstruction(source->block);
             instruction; instruction = LLVMGetNextInstruction(instruction)) {
            r->position++;
            note_instruction(r, instruction);
        }
    }
    r->position = 0;
}

static bool needs_storage(Reader *r, Object *object)
{
    const bool stays_in_run =
        object->first_block && !object->spans_runs &&
        (!object->first_block->is_in_loop || object->starts_whole);

    if (!object->area && (object->has_dynamic_store ||
                          (object->has_branched_store && !stays_in_run))) {
        object->area = graph_scratch(r->graph, object->bytes);
    }
    return object->area;
}

Bytes area_bytes(Reader *r, const Area *area)
{
    return bytes_of_node(r->graph, node_area(r->graph, area, r->versions++),
                         area->bytes, 1);
}

Bytes copy_to_scratch(Reader *r, Bytes data)
{
    const Area *copy = graph_scratch(r->graph, data.count);

    ADD_ACTION(r, ACTION_WRITE, .write = { copy, 0, data });
    return area_bytes(r, copy);
}

const Node *read_variable(Reader *r, unsigned variable, unsigned bits)
{
    return node_input(r->graph, NODE_VARIABLE, variable,
                      range_of_type(r->graph->arena, bits, false));
}

/* What these bytes are now, safe from later stores to where they lie. */
static Bytes snapshot(Reader *r, Bytes data)
{
    if (data.count <= 8) {
        const unsigned variable = r->graph->variable_count++;
        const Node *value = node_view(r->graph, data.at, 1, data.count, false);

        ADD_ACTION(r, ACTION_SET, .set = { variable, value });
        return bytes_of_node(
            r->graph,
            node_input(r->graph, NODE_VARIABLE, variable, value->range), 1,
            data.count);
    }
    return copy_to_scratch(r, data);
}

static Address address_of(Reader *r, LLVMValueRef pointer)
{
    Address address = { object_of(r, pointer), node_int(r->graph, 0) };

    for (; is_op(pointer, LLVMGetElementPtr);
         pointer = LLVMGetOperand(pointer, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);

        for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
            const OffsetStep step =
                offset_step(r->layout, &type, pointer, (unsigned)i);

            address.offset = node_op(
                r->graph, OP_ADD,
                node_op_number(r->graph, OP_ADD, address.offset, step.fixed),
                node_op_number(r->graph, OP_MUL,
                               signed_operand(r, pointer, (unsigned)i, true),
                               step.scale));
        }
    }
    return address;
}

static void flush(Reader *r, Object *object)
{
    for (unsigned at = 0, end; at < object->bytes; at = end + 1) {
        for (end = at; end < object->bytes && object->is_dirty[end]; end++) {
            object->is_dirty[end] = false;
        }
        if (end > at) {
            const Bytes data = { arena_copy(r->graph->arena,
                                            &object->contents[at],
                                            (end - at) * sizeof(Byte)),
                                 end - at };

            ADD_ACTION(r, ACTION_WRITE, .write = { object->area, at, data });
            object->latest = NULL;
        }
    }
}

static void forget(Object *object)
{
    memset(object->is_cached, false, object->bytes);
    object->latest = NULL;
}

static const Node *whole_object(Reader *r, Object *object)
{
    if (!needs_storage(r, object)) {
        return node_view(r->graph, object->contents, object->bytes, 1, false);
    }
    if (!object->latest) {
        object->latest = node_area(r->graph, object->area, r->versions++);
    }
    return object->latest;
}

/* Copies what was read from storage if a later store could change it. */
static Bytes preserve(Reader *r, Object *object, Bytes data)
{
    const bool is_stored_later =
        r->position < object->last_store ||
        (object->last_store && r->current->is_in_loop) ||
        memchr(object->is_dirty, true, object->bytes);

    return needs_storage(r, object) && is_stored_later ? snapshot(r, data)
                                                       : data;
}

static void fill_cache(Reader *r, Object *object, unsigned first, unsigned end)
{
    if (!memchr(&object->is_cached[first], false, end - first)) {
        return;
    }
    const Byte *all =
        node_bytes(r->graph, whole_object(r, object), object->bytes, 1);
    const Bytes data = preserve(r, object, (Bytes){ all + first, end - first });

    for (unsigned i = first; i < end; i++) {
        if (!object->is_cached[i]) {
            object->contents[i] = data.at[i - first];
            object->is_cached[i] = true;
        }
    }
}

static Bytes read_dynamic(Reader *r, Address at, unsigned count)
{
    Graph *graph = r->graph;
    const unsigned shift = g_bit_storage(count) - 1;
    const unsigned size = at.object->bytes;

    flush(r, at.object);

    const Node *table = whole_object(r, at.object);

    if (count <= 8 && count == 1U << shift && at.offset->low_zeros >= shift) {
        const Node *index = node_op_number(graph, OP_SHR, at.offset, shift);

        return bytes_of_node(
            graph, node_lookup(graph, table, size, count, index), 1, count);
    }
    const Node window = {
        NODE_WINDOW,    .lanes = count,
        .index = size,  .a = table,
        .b = at.offset, .range = range_of_type(graph->arena, 8, false)
    };

    return bytes_of_node(graph, node_intern(graph, window), count, 1);
}

/* Control never reaches an access that is not inside its object. */
static bool is_inside(const Object *object, int64_t offset, unsigned count)
{
    return offset >= 0 && offset + count <= object->bytes;
}

Bytes read_memory(Reader *r, LLVMValueRef pointer, unsigned count)
{
    const Address at = address_of(r, pointer);
    Byte *bytes = ARENA_NEW(r->graph->arena, Byte, count);
    int64_t offset;

    if (!node_is_number(at.offset, &offset)) {
        return preserve(r, at.object, read_dynamic(r, at, count));
    }
    if (is_inside(at.object, offset, count)) {
        if (needs_storage(r, at.object)) {
            fill_cache(r, at.object, (unsigned)offset,
                       (unsigned)offset + count);
        }
        memcpy(bytes, &at.object->contents[offset], count * sizeof(Byte));
    }
    return (Bytes){ bytes, count };
}

void write_memory(Reader *r, LLVMValueRef pointer, Bytes data)
{
    const Address at = address_of(r, pointer);
    Object *object = at.object;
    int64_t offset;

    if (!node_is_number(at.offset, &offset)) {
        g_assert(needs_storage(r, object));
        flush(r, object);
        for (unsigned done = 0, size; done < data.count; done += size) {
            size = 1U << (g_bit_storage(MIN(data.count - done, 8)) - 1);
            const Node *start =
                node_op_number(r->graph, OP_ADD, at.offset, done);

            ADD_ACTION(
                r, ACTION_WRITE_AT,
                .write_at = { object->area, start, { data.at + done, size } });
        }
        forget(object);
    } else if (is_inside(object, offset, data.count)) {
        memcpy(&object->contents[offset], data.at, data.count * sizeof(Byte));
        memset(&object->is_cached[offset], true, data.count);
        memset(&object->is_dirty[offset], needs_storage(r, object), data.count);
    }
}

void end_run(Reader *r, bool is_last)
{
    FOR_LIST (Object, object, r->object_order) {
        if (object->area && (!is_last || object->area->kind == AREA_FILE)) {
            flush(r, object);
            forget(object);
        }
    }
}

static const Area *parameter_area(const Reader *r, ParameterUse use)
{
    return ARENA_MAKE(r->graph->arena, Area,
                      use.kind == PARAMETER_FILE ? AREA_FILE : AREA_REGISTER,
                      use.index, use.bits / 8, use.bits / 8 / use.parts,
                      .is_mask = use.kind == PARAMETER_MASK);
}

void open_parameters(Reader *r)
{
    Graph *graph = r->graph;
    bool writes_file = false;

    for (unsigned i = 0; i < LLVMCountParams(r->function); i++) {
        const ParameterUse use = parameter_use(r->function, i);
        Object *object = object_of(r, LLVMGetParam(r->function, i));

        if (use.kind == PARAMETER_FILE) {
            object->area = parameter_area(r, use);
            writes_file |= object->last_store != 0;
        }
    }
    for (unsigned i = 0; i < LLVMCountParams(r->function); i++) {
        const ParameterUse use = parameter_use(r->function, i);
        Bytes data = { NULL, 8 };

        if (use.kind == PARAMETER_FILE || !(use.direction & DIRECTION_IN)) {
            continue;
        }
        if (use.kind == PARAMETER_SCALAR) {
            const Range range = range_of_type(graph->arena, use.bits, false);

            data.at = node_bytes(
                graph, node_input(graph, NODE_SCALAR, use.index, range), 1, 8);
        } else {
            data = area_bytes(r, parameter_area(r, use));
            /* An operand keeps its value even if a write to the file hits it.
             */
            data = writes_file ? snapshot(r, data) : data;
        }
        write_memory(r, LLVMGetParam(r->function, i), data);
    }
}

void close_parameters(Reader *r)
{
    for (unsigned i = 0; i < LLVMCountParams(r->function); i++) {
        const ParameterUse use = parameter_use(r->function, i);
        const unsigned bytes = (use.bits + 7) / 8;

        if (use.kind == PARAMETER_FILE || !(use.direction & DIRECTION_OUT)) {
            continue;
        }
        const Bytes data = read_memory(r, LLVMGetParam(r->function, i), bytes);

        if (use.kind == PARAMETER_SCALAR) {
            const Node *value = node_view(r->graph, data.at, 1, bytes, false);

            ADD_ACTION(r, ACTION_RESULT, .result = { use.index, bytes, value });
        } else {
            ADD_ACTION(r, ACTION_WRITE,
                       .write = { parameter_area(r, use), 0, data });
        }
    }
}
