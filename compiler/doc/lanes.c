/*
 * Finds which lane goes where, for the pictures. It runs the form's body with
 * vectors left unknown, and every byte carries the set of input bytes that it
 * depends on, its sources.
 */
#include "compiler/doc/manual.h"

#include "compiler/trial/trial.h"
#include "lang/model/bytes.h"
#include "lang/interpret/float-evaluate.h"

enum {
    MOST_STEPS = 1 << 17,
    MOST_EDGES = 256,
    MOST_LANES = 256,
    MOST_BYTES = 512,
};

/* What an expression gives. */
typedef struct Traced {
    Int value;   /* NULL if it is not known */
    Int sources; /* a bit for each scalar operand, then each input byte */
} Traced;

/* What a storage holds. */
typedef struct Tracked {
    Int *sources;           /* for each byte */
    uint8_t *bytes;         /* of a scalar that is known */
    const Type *written_as; /* the narrowest lane assigned or copied in */
    bool is_written;
} Tracked;

/* A vector operand, or memory. */
typedef struct Port {
    const char *name;
    const Operand *operand;
    unsigned first, bytes; /* among the input bytes */
    const Type *read_as;
    const Tracked *result;
} Port;

typedef struct Tracer {
    Arena *arena;
    const Instruction *instruction;
    Tracked *storages;
    Traced *locals;
    Port inputs[MAX_OPERANDS + 1], outputs[MAX_OPERANDS + 1];
    unsigned input_count, output_count, input_bytes;
    unsigned steps, accesses;
    Int none;       /* zero: no sources */
    Int control;    /* the sources of the conditions that it is under */
    bool is_unsure; /* under an unknown condition */
    bool is_lost;   /* the picture would mislead */
    Trace trace;
} Tracer;

static void trace_block(Tracer *t, const Stmt *stmt);
static Traced trace_expr(Tracer *t, const Expr *expr);

static Int either(Tracer *t, Int a, Int b)
{
    if (a == b || mpz_sgn(a) == 0 || mpz_sgn(b) == 0) {
        return mpz_sgn(a) == 0 ? b : a;
    }
    return op_evaluate(t->arena, OP_OR, a, b);
}

static size_t first_bit(Tracer *t, const Place *place)
{
    Int index = trace_expr(t, place->index).value;
    unsigned count = place->storage->type->bits / place->type->bits;

    /* An index may be out of range in an arm that would not really be taken. */
    if (!index || mpz_sgn(index) < 0 || mpz_cmp_ui(index, count) >= 0) {
        t->is_lost = true;
        return 0;
    }
    return mpz_get_ui(index) * place->type->bits;
}

static void keep_narrowest(const Type **kept, const Type *type)
{
    if (!*kept || type->bits < (*kept)->bits) {
        *kept = type;
    }
}

static void note_use(Tracer *t, const Place *place)
{
    const Storage *storage = place->storage;

    t->trace.reads |=
        storage->operand ? OPERAND_BIT(storage->operand->index) : 0;
    t->is_lost |=
        storage->kind == STORAGE_FILE && storage->file->type->kind == TYPE_BITS;
}

static void note_any_use(const Expr *expr, void *tracer)
{
    if (expr->kind == EXPR_READ) {
        note_use(tracer, expr->place);
    }
}

static void note_read(Tracer *t, const Place *place, Int sources)
{
    const Operand *operand = place->storage->operand;

    if (operand && operand->type->kind == TYPE_INT &&
        place->type->bits < operand->type->bits) {
        keep_narrowest(&t->trace.read_as[operand->index], place->type);
    }
    FOR_EACH (Port, port, t->inputs, t->input_count) {
        if (mpz_scan1(sources, port->first) < port->first + port->bytes &&
            mpz_popcount(sources) == type_bytes(place->type) &&
            (!operand || operand == port->operand)) {
            keep_narrowest(&port->read_as, place->type);
        }
    }
}

/* The lane of that type which the low bits hold. */
static Int lane_value(Tracer *t, const Type *type, uint64_t bits)
{
    return int_wrap(t->arena, int_of_unsigned(t->arena, bits), type->bits,
                    type->is_signed);
}

static Traced trace_read(Tracer *t, const Place *place)
{
    const Tracked *tracked = &t->storages[place->storage->index];
    Traced result = { NULL, t->none };

    if (place->storage->kind == STORAGE_TABLE) {
        Traced index = trace_expr(t, place->index);

        if (index.value && mpz_fits_ushort_p(index.value)) {
            unsigned bit =
                (unsigned)mpz_get_ui(index.value) * place->type->bits;

            result.value = lane_value(t, place->type,
                                      int_bits(place->storage->contents, bit));
        }
        return (Traced){ result.value, index.sources };
    }
    size_t first = first_bit(t, place);
    for (unsigned i = 0; i < type_bytes(place->type); i++) {
        result.sources =
            either(t, result.sources, tracked->sources[first / 8 + i]);
    }
    note_use(t, place);
    note_read(t, place, result.sources);
    if (tracked->bytes) {
        result.value =
            lane_value(t, place->type,
                       bytes_get(tracked->bytes, first, place->type->bits));
    }
    return result;
}

/* Follows the arm that is taken, or both. Each arm has a value or a block. */
static Traced trace_branch(Tracer *t, const Expr *test,
                           const Expr *const values[2],
                           const Stmt *const blocks[2])
{
    Traced condition = trace_expr(t, test);
    Traced result = { NULL, condition.sources };
    Int control = t->control;
    bool was_unsure = t->is_unsure;

    t->control = either(t, control, condition.sources);
    t->is_unsure |= !condition.value;
    for (int arm = 0; arm < 2; arm++) {
        if (condition.value && (mpz_sgn(condition.value) == 0) != arm) {
            continue;
        }
        trace_block(t, blocks[arm]);
        if (values[arm]) {
            Traced value = trace_expr(t, values[arm]);

            result = (Traced){ condition.value ? value.value : NULL,
                               either(t, result.sources, value.sources) };
        }
    }
    t->control = control;
    t->is_unsure = was_unsure;
    return result;
}

static Traced trace_op(Tracer *t, const Expr *expr)
{
    Traced a = trace_expr(t, expr->a);
    Traced b = expr->b ? trace_expr(t, expr->b) : a;
    bool is_known =
        a.value && b.value &&
        (expr->op != OP_SHL || mpz_cmp_ui(b.value, MAX_VALUE_BITS) <= 0);

    return (Traced){ is_known
                         ? op_evaluate(t->arena, expr->op, a.value, b.value)
                         : NULL,
                     either(t, a.sources, b.sources) };
}

static Int trace_float(Tracer *t, const FloatCall *call)
{
    Int all = t->none;

    for (unsigned i = 0; i < call->argument_count; i++) {
        Int sources = trace_expr(t, call->arguments[i]).sources;

        for (unsigned j = 0; j < MAX_OPERANDS; j++) {
            if (mpz_tstbit(sources, j) && !call->argument_types[i]->is_signed) {
                t->trace.formats[j] =
                    descriptor_unpack(call->descriptor).source;
            }
        }
        all = either(t, all, sources);
    }
    return all;
}

static Traced trace_expr(Tracer *t, const Expr *expr)
{
    Traced result = { NULL, t->none };

    t->steps++;
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return (Traced){ expr->range.lo, t->none };
    case EXPR_LOCAL:
        return t->locals[expr->local->index].sources
                   ? t->locals[expr->local->index]
                   : result;
    case EXPR_FIELD:
        return (Traced){ int_of(t->arena, instruction_field(t->instruction,
                                                            expr->operand)),
                         t->none };
    case EXPR_MODE:
        return (Traced){ int_of(t->arena,
                                instruction_evaluate(t->instruction, expr)),
                         t->none };
    case EXPR_READ:
        return trace_read(t, expr->place);
    case EXPR_OP:
        return trace_op(t, expr);
    case EXPR_WRAP:
        result = trace_expr(t, expr->a);
        if (result.value) {
            result.value = int_wrap(t->arena, result.value, expr->type->bits,
                                    expr->type->is_signed);
        }
        return result;
    case EXPR_SELECT:
        return trace_branch(t, expr->a, (const Expr *[]){ expr->b, expr->c },
                            (const Stmt *[]){ NULL, NULL });
    case EXPR_BLOCK:
        trace_block(t, expr->body);
        return trace_expr(t, expr->a);
    case EXPR_FLOAT:
        return (Traced){ NULL, trace_float(t, expr->call) };
    default:
        return result;
    }
}

/* Each byte gets its own of `sources`, or with a step of 0 the same one. */
static void write_place(Tracer *t, const Place *place, const Int *sources,
                        size_t step, const Type *lane)
{
    Tracked *tracked = &t->storages[place->storage->index];
    Int *bytes = tracked->sources + first_bit(t, place) / 8;
    bool keeps_old =
        t->is_unsure || (place->type->bits < 8 &&
                         place->storage->type->bits > place->type->bits);

    for (unsigned i = 0; i < type_bytes(place->type); i++) {
        Int added = either(t, sources[i * step], t->control);

        bytes[i] = keeps_old ? either(t, bytes[i], added) : added;
        t->steps++;
    }
    tracked->bytes = NULL;
    tracked->is_written = true;
    if (lane) {
        keep_narrowest(&tracked->written_as, lane);
    }
}

static Int *add_input(Tracer *t, const char *name, const Operand *operand,
                      unsigned bytes)
{
    Int *sources = ARENA_NEW(t->arena, Int, bytes);

    t->inputs[t->input_count++] = (Port){ .name = name,
                                          .operand = operand,
                                          .first = t->input_bytes,
                                          .bytes = bytes };
    for (unsigned i = 0; i < bytes; i++) {
        sources[i] = op_evaluate(t->arena, OP_SHL, int_of(t->arena, 1),
                                 int_of(t->arena, t->input_bytes++));
    }
    return sources;
}

/* One access can be drawn. Several cannot, as addresses decide their order. */
static void trace_access(Tracer *t, const Stmt *stmt)
{
    const Place *place = stmt->kind == STMT_LOAD ? stmt->place : stmt->source;
    unsigned bytes = type_bytes(place->type);

    t->trace.addresses |= int_bits(trace_expr(t, stmt->value).sources, 0);
    if (t->accesses++ > 0 || bytes > MOST_BYTES) {
        t->is_lost = true;
    } else if (stmt->kind == STMT_LOAD) {
        write_place(t, place, add_input(t, "memory", NULL, bytes), 1,
                    place->type->lane);
    } else {
        Tracked *stored = arena_copy(
            t->arena, &t->storages[place->storage->index], sizeof(Tracked));

        stored->sources =
            arena_copy(t->arena, stored->sources + first_bit(t, place) / 8,
                       bytes * sizeof(Int));
        t->outputs[t->output_count++] =
            (Port){ .name = "memory", .bytes = bytes, .result = stored };
    }
}

static void trace_statement(Tracer *t, const Stmt *stmt)
{
    if (stmt->kind == STMT_COPY || stmt->kind == STMT_STORE ||
        stmt->kind == STMT_ATOMIC) {
        note_use(t, stmt->source);
    }
    if (stmt->kind == STMT_LET) {
        t->locals[stmt->local->index] = trace_expr(t, stmt->value);
    } else if (stmt->kind == STMT_ASSIGN) {
        Int sources = trace_expr(t, stmt->value).sources;

        write_place(t, stmt->place, &sources, 0, stmt->place->type);
    } else if (stmt->kind == STMT_CLEAR) {
        write_place(t, stmt->place, &t->none, 0, NULL);
    } else if (stmt->kind == STMT_COPY) {
        const Tracked *from = &t->storages[stmt->source->storage->index];

        write_place(t, stmt->place,
                    from->sources + first_bit(t, stmt->source) / 8, 1,
                    from->written_as);
    } else if (stmt->kind == STMT_IF) {
        trace_branch(t, stmt->value, (const Expr *[]){ NULL, NULL },
                     (const Stmt *[]){ stmt->body, stmt->otherwise });
    } else if (stmt->kind == STMT_FOR) {
        for (long i = mpz_get_si(stmt->local->range.lo);
             i <= mpz_get_si(stmt->local->range.hi); i++) {
            t->locals[stmt->local->index] =
                (Traced){ int_of(t->arena, i), t->none };
            trace_block(t, stmt->body);
        }
    } else if (stmt->kind == STMT_LOAD || stmt->kind == STMT_STORE) {
        trace_access(t, stmt);
    } else if (stmt->kind == STMT_ATOMIC) {
        t->trace.addresses |= int_bits(trace_expr(t, stmt->value).sources, 0);
        t->is_lost = true;
    } else {
        visit_block(&(Visitor){ .expression = note_any_use, .data = t },
                    &(Stmt){ .kind = STMT_EVALUATE, .value = stmt->value });
    }
}

static void trace_block(Tracer *t, const Stmt *stmt)
{
    for (; stmt && t->steps++ < MOST_STEPS; stmt = stmt->next) {
        trace_statement(t, stmt);
    }
}

static void prepare_storage(Tracer *t, const Storage *storage,
                            const Machine *machine)
{
    const Operand *operand = storage->operand;
    Tracked *tracked = &t->storages[storage->index];
    unsigned bytes = type_bytes(storage->type);
    bool is_vector = operand && storage->type->kind == TYPE_BITS;
    bool is_read = operand && operand->direction & DIRECTION_IN;
    bool is_scalar = is_read && storage->type->kind == TYPE_INT;

    t->is_lost |= is_vector && bytes > MOST_BYTES;
    if (is_vector && operand->direction & DIRECTION_OUT) {
        t->outputs[t->output_count++] =
            (Port){ .name = operand_label(t->instruction, operand),
                    .operand = operand,
                    .bytes = bytes,
                    .result = tracked };
    }
    if (is_vector && is_read) {
        tracked->sources = add_input(t, operand_label(t->instruction, operand),
                                     operand, bytes);
        return;
    }
    tracked->sources = ARENA_NEW(t->arena, Int, bytes);
    for (unsigned i = 0; i < bytes; i++) {
        tracked->sources[i] =
            is_scalar ? int_of_unsigned(t->arena, OPERAND_BIT(operand->index))
                      : t->none;
    }
    if (is_scalar) {
        tracked->bytes = arena_alloc(t->arena, bytes);
        machine_read(machine, operand->file,
                     instruction_number(t->instruction, operand),
                     tracked->bytes);
    }
}

static LaneRow row_of(const Port *port, unsigned lane_bits)
{
    lane_bits = MAX(lane_bits, 8);
    if (lane_bits % 8 != 0 || port->bytes * 8 % lane_bits != 0) {
        lane_bits = 8;
    }
    return (LaneRow){ port->name, port->bytes * 8 / lane_bits, lane_bits };
}

/* Adds the edges from one input. True if any goes to a different lane. */
static bool add_edges(Tracer *t, LaneMap *map, GArray *edges, const Port *input)
{
    LaneRow row = row_of(input, input->read_as ? input->read_as->bits
                                               : map->outputs[0].lane_bits);
    unsigned known = edges->len;
    bool moves = false;
    bool is_own_lane = true;

    for (unsigned o = 0; o < map->output_count; o++) {
        const LaneRow *output = &map->outputs[o];
        unsigned size = output->lane_bits / 8;

        for (unsigned lane = 0; lane < output->lanes; lane++) {
            Int sources = t->none;

            for (unsigned i = 0; i < size; i++) {
                sources = either(
                    t, sources, t->outputs[o].result->sources[lane * size + i]);
            }
            for (mp_bitcnt_t byte = mpz_scan1(sources, input->first);
                 byte < input->first + input->bytes;) {
                unsigned from =
                    (unsigned)(byte - input->first) * row.lanes / input->bytes;
                bool stays =
                    (from + 1) * row.lane_bits > lane * output->lane_bits &&
                    from * row.lane_bits < (lane + 1) * output->lane_bits;

                g_array_append_vals(
                    edges, &(LaneEdge){ map->input_count, from, o, lane }, 1);
                moves |= from != lane || row.lane_bits != output->lane_bits;
                is_own_lane &= stays && input->operand &&
                               input->operand == t->outputs[o].operand;
                byte = mpz_scan1(sources, input->first +
                                              (from + 1) * (row.lane_bits / 8));
            }
        }
    }
    /* An accumulator, or lanes that are kept, would only clutter it. */
    if (is_own_lane) {
        g_array_set_size(edges, known);
        return false;
    }
    map->inputs[map->input_count++] = row;
    t->is_lost |= row.lanes > MOST_LANES;
    return moves;
}

/* Modes and fields may leave out some of the registers that it indexes. */
static void drop_idle_outputs(Tracer *t)
{
    unsigned kept = 0;

    FOR_EACH (const Port, port, t->outputs, t->output_count) {
        if (!port->operand || !port->operand->is_indexed ||
            port->result->is_written) {
            t->outputs[kept++] = *port;
        }
    }
    t->output_count = kept;
}

static const LaneMap *make_map(Tracer *t, Arena *arena)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(LaneEdge));
    LaneMap map = { .output_count = t->output_count };
    bool moves = false;

    for (unsigned i = 0; i < t->output_count; i++) {
        const Port *port = &t->outputs[i];
        const Type *written_as = port->result->written_as;

        map.outputs[i] = row_of(port, written_as ? written_as->bits : 64);
        t->is_lost |= map.outputs[i].lanes > MOST_LANES;
    }
    if (t->output_count > 0) {
        const Tracked *first = t->outputs[0].result;

        t->trace.written_as = first->written_as;
        for (size_t lane = 0; lane < map.outputs[0].lanes; lane++) {
            Int sources = first->sources[lane * map.outputs[0].lane_bits / 8];

            t->trace.result_lanes += mpz_sgn(sources) != 0;
        }
    }
    for (unsigned i = 0;
         i < t->input_count && !t->is_lost && t->output_count > 0; i++) {
        moves |= add_edges(t, &map, edges, &t->inputs[i]);
    }
    if (t->is_lost || !moves || t->steps >= MOST_STEPS ||
        edges->len > MOST_EDGES) {
        return NULL;
    }
    map.edge_count = edges->len;
    map.edges = arena_copy(arena, edges->data, edges->len * sizeof(LaneEdge));
    return arena_copy(arena, &map, sizeof(map));
}

static void note_lane(const Place *place, bool is_written, void *data)
{
    Trace *trace = data;
    const Operand *operand = place->storage->operand;
    const Type *lane = is_scalable(place->storage) && place->type->bits >= 8
                           ? place->type
                           : NULL;

    if (operand && is_written) {
        trace->written_as = lane ? lane : trace->written_as;
    } else if (operand) {
        trace->reads |= OPERAND_BIT(operand->index);
        trace->read_as[operand->index] = lane;
    }
}

/* A scalable form gets no map, only its lanes. Its first integer may be an
 * address. */
static Trace trace_scalable(const Instruction *instruction)
{
    const Form *form = instruction->form;
    const Stmt *body = form->body;
    Trace trace = { .map = NULL };

    while (body && splits_mode(body)) {
        body = instruction_evaluate(instruction, body->value) ? body->body
                                                              : body->otherwise;
    }
    visit_block(&(Visitor){ .place = note_lane, .data = &trace }, body);
    FOR_OPERANDS (operand, form) {
        if (!trace.addresses && operand->file &&
            operand->type->kind == TYPE_INT &&
            form->effects & (EFFECT_LOAD | EFFECT_STORE)) {
            trace.addresses = OPERAND_BIT(operand->index);
        }
    }
    return trace;
}

Trace trace_lanes(Arena *arena, const Instruction *instruction,
                  const Machine *machine)
{
    if (instruction->form->effects & EFFECT_SCALABLE) {
        return trace_scalable(instruction);
    }
    g_autoptr(Arena) scratch = arena_new();
    const Form *form = instruction->form;
    Tracer t = {
        .arena = scratch,
        .instruction = instruction,
        .input_bytes = MAX_OPERANDS,
        .storages = ARENA_NEW(scratch, Tracked, form->storage_count),
        .locals = ARENA_NEW(scratch, Traced, form->local_count),
        .none = int_of(scratch, 0),
        .control = int_of(scratch, 0),
    };

    for (unsigned i = 0; i < form->storage_count; i++) {
        prepare_storage(&t, form->storages[i], machine);
    }
    trace_block(&t, form->body);
    FOR_EACH (const Port, input, t.inputs, t.input_count) {
        if (input->operand) {
            t.trace.read_as[input->operand->index] = input->read_as;
        }
    }
    drop_idle_outputs(&t);
    t.trace.map = make_map(&t, arena);
    return t.trace;
}
