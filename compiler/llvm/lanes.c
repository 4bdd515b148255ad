/*
 * Loops in the shape that LLVM's vectorizer takes. Each way in which the body
 * indexes a storage becomes a stream: an array with one element per iteration,
 * filled by a shuffle before the loop and shuffled back after it. The loop
 * itself sees only unit strides, no aliasing and no branches.
 */
#include "compiler/llvm/lowering.h"

typedef struct Stream {
    const Storage *storage;
    unsigned bytes;
    int64_t *elements;   /* which one each iteration touches */
    LLVMValueRef window; /* added to them, or NULL */
    LLVMValueRef array, current;
    bool is_written;
} Stream;

struct LaneLoop {
    const Stmt *stmt;
    unsigned lanes;
    Survey body;
    Counted counted;
    LLVMBuilderRef top; /* at the start of an iteration */
    GPtrArray *streams;
    LLVMValueRef *tables; /* by storage */
};

unsigned lane_count(const Lowering *l)
{
    return l->loop->lanes;
}

unsigned vector_width(const Lowering *l)
{
    return l->loop ? MIN(l->loop->lanes & -l->loop->lanes, MAX_VECTOR_WIDTH)
                   : 0;
}

bool loop_writes(const Lowering *l, const Storage *storage)
{
    return l->loop && l->loop->body.is_written[storage->index];
}

bool loop_owns(const Lowering *l, const Storage *storage)
{
    return storage->kind == STORAGE_VARIABLE &&
           l->loop->body.mentions[storage->index] ==
               l->mentions[storage->index];
}

void stay_scalar(Lowering *l, const char *format, ...)
{
    va_list arguments;

    FOR_ARRAY (LoopNote, note, l->notes) {
        if (note->loop == l->loop->stmt && !note->scalar_because) {
            va_start(arguments, format);
            note->scalar_because = arena_vprintf(l->arena, format, arguments);
            va_end(arguments);
        }
    }
    l->must_restart = true;
}

/* Stores a vector ahead of the loop, and loads each iteration's element. */
static LLVMValueRef feed(const Lowering *l, LLVMValueRef vector,
                         const char *name, LLVMValueRef *array)
{
    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(vector));
    LLVMBuilderRef top = l->loop->top;

    *array = new_bytes(l, l->loop->lanes * LLVMGetIntTypeWidth(type) / 8, name);
    store(l->outside, vector, *array);
    return load(top, type,
                element_at(top, type, *array, l->loop->counted.counter));
}

LLVMValueRef lane_constant(Lowering *l, const int64_t *lanes)
{
    LLVMValueRef array;

    return feed(l, constant_vector(int_type(l, 64), lanes, l->loop->lanes),
                "lanes", &array);
}

static void open_stream(Lowering *l, Stream *stream)
{
    const unsigned lanes = l->loop->lanes;
    LLVMTypeRef type = int_type(l, stream->bytes * 8);
    LLVMValueRef first = l->storages[stream->storage->index];
    int64_t *picks = ARENA_NEW(l->arena, int64_t, lanes);
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;

    for (unsigned i = 0; i < lanes; i++) {
        least = MIN(least, stream->elements[i]);
        most = MAX(most, stream->elements[i]);
    }
    for (unsigned i = 0; i < lanes; i++) {
        picks[i] = stream->elements[i] - least;
    }
    first = element_at(l->outside, type, first,
                       stream->window ? LLVMBuildAdd(l->outside, stream->window,
                                                     number(l, 64, least), "")
                                      : number(l, 64, least));
    LLVMValueRef span = load(
        l->outside, LLVMVectorType(type, (unsigned)(most - least + 1)), first);

    stream->current = new_variable(l, stream->bytes * 8, "");
    store(l->loop->top,
          feed(l, shuffle(l->outside, span, NULL, picks, lanes),
               stream->storage->name, &stream->array),
          stream->current);
}

LLVMValueRef lane_stream(Lowering *l, const Storage *storage, unsigned bytes,
                         Term index, bool is_written)
{
    const unsigned lanes = l->loop->lanes;
    const int64_t last = storage_bytes(storage) / bytes - 1;
    Stream wanted = { storage, bytes, ARENA_NEW(l->arena, int64_t, lanes),
                      index.value, .is_written = is_written };

    for (unsigned i = 0; i < lanes; i++) {
        int64_t element =
            index.lanes ? index.lanes[i] : mpz_get_si(index.constant);

        /* It can be out of range where control does not reach. */
        wanted.elements[i] = wanted.window ? element : CLAMP(element, 0, last);
    }
    FOR_LIST (Stream, stream, l->loop->streams) {
        if (stream->storage == storage && stream->bytes == bytes &&
            stream->window == wanted.window &&
            !memcmp(stream->elements, wanted.elements,
                    lanes * sizeof(int64_t))) {
            stream->is_written |= is_written;
            return stream->current;
        }
    }
    open_stream(l, &wanted);
    g_ptr_array_add(l->loop->streams,
                    arena_copy(l->arena, &wanted, sizeof(wanted)));
    return wanted.current;
}

LLVMValueRef lane_lookup(Lowering *l, const Storage *storage, unsigned bytes,
                         LLVMValueRef index)
{
    LLVMValueRef *table = &l->loop->tables[storage->index];

    if (!*table) {
        *table = call_interface(
            l->outside, CALL_TABLE, MEMORY_READS_ARGUMENTS, 0, int_type(l, 32),
            ARGUMENTS(l->storages[storage->index],
                      number(l, 32, storage_bytes(storage))));
    }
    return call_interface(l->builder, CALL_LOOKUP, MEMORY_NONE, vector_width(l),
                          int_type(l, bytes * 8),
                          ARGUMENTS(*table, resize(l, l->builder, index, 32)));
}

/* No other stream or iteration may touch a byte that this one writes. */
static void check_independence(Lowering *l, const Stream *written)
{
    bool *is_taken = ARENA_NEW(l->arena, bool, storage_bytes(written->storage));
    bool clashes = false;

    for (unsigned i = 0; i < l->loop->lanes; i++) {
        bool *first = &is_taken[written->elements[i] * written->bytes];

        clashes |= *first;
        memset(first, true, written->bytes);
    }
    FOR_LIST (const Stream, other, l->loop->streams) {
        for (unsigned i = 0;
             other != written && other->storage == written->storage &&
             i < l->loop->lanes;
             i++) {
            clashes |= memchr(&is_taken[other->elements[i] * other->bytes],
                              true, other->bytes) != NULL;
        }
    }
    if (clashes) {
        stay_scalar(
            l, "it reaches a lane of %s that it writes in more than one way",
            written->storage->name);
    }
}

static void close_stream(Lowering *l, const Stream *stream)
{
    const unsigned lanes = l->loop->lanes;
    const unsigned count = storage_bytes(stream->storage) / stream->bytes;
    LLVMTypeRef type = int_type(l, stream->bytes * 8);
    LLVMValueRef whole = l->storages[stream->storage->index];
    int64_t *spread = ARENA_NEW(l->arena, int64_t, count);
    int64_t *blend = ARENA_NEW(l->arena, int64_t, count);
    LLVMValueRef written;

    for (unsigned i = 0; i < count; i++) {
        blend[i] = i;
    }
    for (unsigned i = 0; i < lanes; i++) {
        spread[stream->elements[i]] = i;
        blend[stream->elements[i]] += count;
    }
    written =
        shuffle(l->builder,
                keep_apart(l, load(l->builder, LLVMVectorType(type, lanes),
                                   stream->array)),
                NULL, spread, count);
    store(l->builder,
          shuffle(l->builder,
                  load(l->builder, LLVMVectorType(type, count), whole), written,
                  blend, count),
          whole);
}

static void lower_iteration(Lowering *l, LaneLoop *loop)
{
    const Stmt *stmt = loop->stmt;
    int64_t *counter = ARENA_NEW(l->arena, int64_t, loop->lanes);

    for (unsigned i = 0; i < loop->lanes; i++) {
        counter[i] = mpz_get_si(stmt->local->range.lo) + i;
    }
    if (!range_fits(stmt->local->range, 63, true)) {
        stay_scalar(l, "its counter is too wide");
    }
    l->locals[stmt->local->index] = (Term){ .variance = VARIES_BY_LANE,
                                            .lanes = counter,
                                            .on_counter = true };
    FOR_STORAGES (storage, l->form) {
        /* So that a write under a condition carries nothing over. */
        if (loop->body.mentions[storage->index] && loop_owns(l, storage) &&
            storage->type->kind == TYPE_INT) {
            store(l->builder, number(l, storage_bytes(storage) * 8, 0),
                  l->storages[storage->index]);
        }
    }
    lower_statements(l, stmt->body);
    FOR_LIST (const Stream, stream, loop->streams) {
        LLVMTypeRef type = int_type(l, stream->bytes * 8);

        if (stream->is_written) {
            check_independence(l, stream);
            store(l->builder, load(l->builder, type, stream->current),
                  element_at(l->builder, type, stream->array,
                             loop->counted.counter));
        }
    }
}

void lower_lane_loop(Lowering *l, const Stmt *stmt)
{
    const unsigned storages = l->form->storage_count;
    LaneLoop loop = {
        .stmt = stmt,
        .lanes = (unsigned)loop_trips(stmt),
        .body = { .mentions = ARENA_NEW(l->arena, unsigned, storages),
                  .is_written = ARENA_NEW(l->arena, bool, storages) },
        .counted = begin_counted(l),
        .top = LLVMCreateBuilderInContext(l->context),
        .streams = arena_list(l->arena),
        .tables = ARENA_NEW(l->arena, LLVMValueRef, storages),
    };
    LLVMValueRef marker = LLVMBuildFreeze(l->builder, loop.counted.counter, "");

    survey_statements(&loop.body, stmt->body);
    l->loop = &loop;
    l->outside = LLVMCreateBuilderInContext(l->context);
    LLVMPositionBuilderBefore(l->outside,
                              LLVMGetBasicBlockTerminator(loop.counted.before));
    LLVMPositionBuilderBefore(loop.top, marker);

    lower_iteration(l, &loop);
    hint_vectorizing(end_counted(l, &loop.counted, loop.lanes), true,
                     vector_width(l));
    FOR_LIST (const Stream, stream, loop.streams) {
        if (stream->is_written && !l->must_restart) {
            close_stream(l, stream);
        }
    }

    LLVMInstructionEraseFromParent(marker);
    LLVMDisposeBuilder(loop.top);
    LLVMDisposeBuilder(l->outside);
    l->outside = l->builder;
    l->loop = NULL;
}
