/*
 * Loads and stores. Most memory in the LLVM IR only carries lanes from one loop
 * to the next, so the reader notes which node each byte holds and makes no
 * action. An object needs real storage, in the CPU state, only if a store to it
 * has a run-time address or does not run exactly once.
 */
#include "compiler/graph/reader.h"

#include "lang/model/model.h"

#include <llvm-c/Target.h>
#include <string.h>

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

static unsigned attribute(const Reader *r, unsigned parameter, const char *key)
{
    unsigned length;
    const char *text = LLVMGetStringAttributeValue(
        LLVMGetStringAttributeAtIndex(r->function, parameter + 1, key,
                                      (unsigned)strlen(key)),
        &length);

    return (unsigned)g_ascii_strtoull(text, NULL, 10);
}

static LLVMTargetDataRef layout_of(const Reader *r)
{
    return LLVMGetModuleDataLayout(LLVMGetGlobalParent(r->function));
}

static unsigned size_of(const Reader *r, LLVMTypeRef type)
{
    return (unsigned)LLVMABISizeOfType(layout_of(r), type);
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
                               ? LLVMOffsetOfElement(layout_of(r), type, i)
                               : (size_t)i * size_of(r, LLVMTypeOf(element))),
                      element);
    }
}

static Object *new_constant(Reader *r, LLVMValueRef global)
{
    LLVMValueRef contents = LLVMGetInitializer(global);
    Object *object = new_object(r, global, size_of(r, LLVMTypeOf(contents)));

    fill_constant(r, object->contents, contents);
    return object;
}

OffsetStep offset_step(LLVMTargetDataRef layout, LLVMTypeRef *type,
                       LLVMValueRef pointer, unsigned index)
{
    LLVMTypeRef outer = *type;

    if (index > 1 && LLVMGetTypeKind(outer) == LLVMStructTypeKind) {
        const unsigned member =
            (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, index));

        *type = LLVMStructGetTypeAtIndex(outer, member);
        return (OffsetStep){
            (int64_t)LLVMOffsetOfElement(layout, outer, member), 0
        };
    }
    *type = index > 1 ? LLVMGetElementType(outer) : outer;
    return (OffsetStep){ 0, (int64_t)LLVMABISizeOfType(layout, *type) };
}

bool is_offset(LLVMValueRef pointer)
{
    return LLVMIsAGetElementPtrInst(pointer) ||
           (LLVMIsAConstantExpr(pointer) &&
            LLVMGetConstOpcode(pointer) == LLVMGetElementPtr);
}

static Object *object_of(Reader *r, LLVMValueRef pointer)
{
    Object *object;

    while (is_offset(pointer)) {
        pointer = LLVMGetOperand(pointer, 0);
    }
    object = g_hash_table_lookup(r->objects, pointer);
    if (object) {
        return object;
    }
    if (LLVMIsAAllocaInst(pointer)) {
        return new_object(r, pointer,
                          size_of(r, LLVMGetAllocatedType(pointer)));
    }
    if (LLVMIsAGlobalVariable(pointer) && LLVMGetInitializer(pointer)) {
        return new_constant(r, pointer);
    }
    refuse(r, pointer, "a pointer of unknown origin");
    return new_object(r, pointer, 1);
}

static bool is_dynamic(LLVMValueRef pointer)
{
    for (; is_offset(pointer); pointer = LLVMGetOperand(pointer, 0)) {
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
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef pointer = LLVMGetOperand(instruction, (unsigned)i);
        unsigned stored = 0;

        if (LLVMGetTypeKind(LLVMTypeOf(pointer)) != LLVMPointerTypeKind ||
            LLVMIsAFunction(pointer) || is_offset(instruction)) {
            continue;
        }
        if (LLVMIsAStoreInst(instruction)) {
            LLVMValueRef value = LLVMGetOperand(instruction, 0);

            stored = type_lanes(r, value) * ((type_bits(value) + 7) / 8);
        } else if (is_call_to(instruction, CALL_LOAD)) {
            stored = number_operand(r, instruction, 2);
        }
        note_access(r, pointer, stored);
    }
}

void find_objects(Reader *r)
{
    for (unsigned i = 0; i < LLVMCountParams(r->function); i++) {
        const unsigned bytes =
            attribute(r, i, ATTRIBUTE_KIND) == PARAMETER_SCALAR
                ? 8
                : attribute(r, i, ATTRIBUTE_BITS) / 8;

        /* It is read on entry and on exit. */
        new_object(r, LLVMGetParam(r->function, i), bytes)->spans_runs = true;
    }
    for (unsigned i = 0; i < r->order->len; i++) {
        r->current = r->order->pdata[i];
        for (LLVMValueRef instruction =
                 LLVMGetFirstInstruction(r->current->block);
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
    return (Bytes){ node_bytes(r->graph,
                               node_area(r->graph, area, r->versions++),
                               area->bytes, 1),
                    area->bytes };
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

        add_action(r, (Action){ ACTION_SET, .set = { variable, value } });
        data.at = node_bytes(
            r->graph,
            node_input(r->graph, NODE_VARIABLE, variable, value->range), 1,
            data.count);
        return data;
    }
    const Area *copy = graph_scratch(r->graph, data.count);

    add_action(r, (Action){ ACTION_WRITE, .write = { copy, 0, data } });
    return area_bytes(r, copy);
}

static Address address_of(Reader *r, LLVMValueRef pointer)
{
    Address address = { object_of(r, pointer), node_int(r->graph, 0) };

    for (; is_offset(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);

        for (int i = 1; i < LLVMGetNumOperands(pointer); i++) {
            const OffsetStep step =
                offset_step(layout_of(r), &type, pointer, (unsigned)i);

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

            add_action(r, (Action){ ACTION_WRITE,
                                    .write = { object->area, at, data } });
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
    const Node *table;

    flush(r, at.object);
    table = whole_object(r, at.object);
    if (count <= 8 && count == 1U << shift && at.offset->low_zeros >= shift) {
        const Node *index = node_op_number(graph, OP_SHR, at.offset, shift);

        return (Bytes){
            node_bytes(graph, node_lookup(graph, table, size, count, index), 1,
                       count),
            count
        };
    }
    return (Bytes){
        node_bytes(graph, node_window(graph, table, size, at.offset, count),
                   count, 1),
        count
    };
}

/* Control never reaches an access that is not inside its object. */
static bool is_inside(const Object *object, int64_t offset, unsigned count)
{
    return offset >= 0 && offset + count <= object->bytes;
}

static Bytes read_at(Reader *r, Address at, unsigned count)
{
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

Bytes read_memory(Reader *r, LLVMValueRef pointer, unsigned bytes)
{
    return read_at(r, address_of(r, pointer), bytes);
}

static void write_at(Reader *r, Address at, Bytes data)
{
    Object *object = at.object;
    int64_t offset;

    if (!node_is_number(at.offset, &offset)) {
        g_assert(needs_storage(r, object));
        flush(r, object);
        for (unsigned done = 0, size; done < data.count; done += size) {
            size = 1U << (g_bit_storage(MIN(data.count - done, 8)) - 1);
            const Node *start =
                node_op_number(r->graph, OP_ADD, at.offset, done);

            add_action(r, (Action){ ACTION_WRITE_AT,
                                    .write_at = { object->area,
                                                  start,
                                                  { data.at + done, size } } });
        }
        forget(object);
    } else if (is_inside(object, offset, data.count)) {
        memcpy(&object->contents[offset], data.at, data.count * sizeof(Byte));
        memset(&object->is_cached[offset], true, data.count);
        memset(&object->is_dirty[offset], needs_storage(r, object), data.count);
    }
}

void write_memory(Reader *r, LLVMValueRef pointer, Bytes data)
{
    write_at(r, address_of(r, pointer), data);
}

void end_run(Reader *r, bool is_last)
{
    for (unsigned i = 0; i < r->object_order->len; i++) {
        Object *object = r->object_order->pdata[i];

        if (object->area && (!is_last || object->area->kind == AREA_FILE)) {
            flush(r, object);
            forget(object);
        }
    }
}

static const Area *parameter_area(const Reader *r, unsigned i)
{
    const ParameterKind kind = attribute(r, i, ATTRIBUTE_KIND);
    const unsigned bytes = attribute(r, i, ATTRIBUTE_BITS) / 8;
    const Area area = { kind == PARAMETER_FILE ? AREA_FILE : AREA_REGISTER,
                        attribute(r, i, ATTRIBUTE_INDEX), bytes,
                        bytes / attribute(r, i, ATTRIBUTE_PARTS),
                        .is_mask = kind == PARAMETER_MASK };

    return arena_copy(r->graph->arena, &area, sizeof(area));
}

static Address parameter_start(Reader *r, unsigned i)
{
    return address_of(r, LLVMGetParam(r->function, i));
}

void open_parameters(Reader *r)
{
    Graph *graph = r->graph;
    bool writes_file = false;

    for (unsigned i = 0; i < LLVMCountParams(r->function); i++) {
        if (attribute(r, i, ATTRIBUTE_KIND) == PARAMETER_FILE) {
            parameter_start(r, i).object->area = parameter_area(r, i);
            writes_file |= parameter_start(r, i).object->last_store != 0;
        }
    }
    for (unsigned i = 0; i < LLVMCountParams(r->function); i++) {
        const ParameterKind kind = attribute(r, i, ATTRIBUTE_KIND);
        Bytes data = { NULL, 8 };

        if (kind == PARAMETER_FILE ||
            !(attribute(r, i, ATTRIBUTE_DIRECTION) & DIRECTION_IN)) {
            continue;
        }
        if (kind == PARAMETER_SCALAR) {
            const Range range = range_of_type(
                graph->arena, attribute(r, i, ATTRIBUTE_BITS), false);

            data.at =
                node_bytes(graph,
                           node_input(graph, NODE_SCALAR,
                                      attribute(r, i, ATTRIBUTE_INDEX), range),
                           1, 8);
        } else {
            data = area_bytes(r, parameter_area(r, i));
        }
        /* An operand keeps its value even if a write to the file hits it. */
        write_at(r, parameter_start(r, i),
                 writes_file && kind != PARAMETER_SCALAR ? snapshot(r, data)
                                                         : data);
    }
}

void close_parameters(Reader *r)
{
    for (unsigned i = 0; i < LLVMCountParams(r->function); i++) {
        const ParameterKind kind = attribute(r, i, ATTRIBUTE_KIND);
        const Address start = parameter_start(r, i);

        if (kind == PARAMETER_FILE ||
            !(attribute(r, i, ATTRIBUTE_DIRECTION) & DIRECTION_OUT)) {
            continue;
        }
        if (kind == PARAMETER_SCALAR) {
            const unsigned bytes = (attribute(r, i, ATTRIBUTE_BITS) + 7) / 8;
            const Node *value = node_view(r->graph, read_at(r, start, bytes).at,
                                          1, bytes, false);

            add_action(r,
                       (Action){ ACTION_RESULT,
                                 .result = { attribute(r, i, ATTRIBUTE_INDEX),
                                             bytes, value } });
        } else {
            add_action(
                r, (Action){
                       ACTION_WRITE,
                       .write = { parameter_area(r, i), 0,
                                  read_at(r, start, start.object->bytes) } });
        }
    }
}
