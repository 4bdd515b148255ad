/*
 * QEMU aborts if a single instruction needs more than 512 temps, 1024 bytes of
 * spills or 64 KiB of host code. The limits here leave room for the frontend's
 * own use.
 *
 * Host code is bounded by counting TCG ops. The figures come from the tables of
 * lane operations and of steps, and lib/runtime/emit/bound.h checks their sum.
 */
#include "compiler/emit/printer.h"

#include "lib/abi/tinsel-state.h"

/* With its constant, an op can take 10 bytes of x86. */
#define MAX_OPS 6000
/* With more temps than this at once, nearly every op reloads and spills too. */
#define FEW_LIVE_VALUES 24
#define MAX_LIVE_BYTES 768
#define MAX_LIVE_VALUES 160
/* Each different constant takes a temp until the block ends. */
#define MAX_TEMPS 400

/* What unrolling a scalable loop leaves for the hooks, and takes at most. */
#define HOOK_OPS 500
#define MAX_SPARE_OPS 2000

/* Around each strip: its TCG loop, its predicate, and each scalar and word of a
 * window. */
#define STRIP_OPS 50
#define SCALAR_OPS 6
#define WINDOW_WORD_OPS 20

/* To load one piece of a chunk, and merge it with the others by a mask. */
#define MERGE_OPS 6
/* To load one lane's index, then its element, and put that in place. */
#define LOOKUP_OPS 6

/* To read one part of an integer and join it to the rest, or the reverse. */
#define PART_OPS 4
/* Writing one can take two constants and a temp. */
#define PART_TEMPS 3
/* The room that the limits leave is enough for so many results and parts. */
#define FREE_RESULTS 12
#define FREE_PARTS 48

/* A constant that passes 32 bits takes a host instruction of its own. */
static unsigned long_constants(const Value *value)
{
    unsigned count = 0;

    for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
        const int64_t number = (int64_t)value->operands[i]->number;

        count += value->operands[i]->kind == VALUE_CONSTANT &&
                 (number < INT32_MIN || number > UINT32_MAX);
    }
    return count;
}

/* An op that is several host instructions, such as a division, counts more. */
static unsigned lane_op_ops(const Value *value)
{
    const unsigned ops = lane_op_rows[value->op]
                             .most_ops[lane_figure(value->bits, !value->bytes)];
    const unsigned instructions =
        lane_op_cost(value->op, 64, true) + long_constants(value);
    const bool has_constant =
        value->operands[1] && value->operands[1]->is_known;

    return value->bits == 64
               ? MAX(ops, instructions)
               : ops - (has_constant
                            ? lane_op_constant_saving(value->op, value->bits)
                            : 0);
}

/* How many loads move these bytes, if each lies in one word and one part. */
static unsigned pieces(unsigned bytes, unsigned part_bytes)
{
    const unsigned piece = 1U << g_bit_nth_lsf(part_bytes | 8, -1);

    return (bytes + piece - 1) / piece;
}

/* The extra ops if an operand is several registers, and a chunk spans some. */
static unsigned split_ops(const Area *area, unsigned bytes)
{
    return area && area->kind == AREA_REGISTER &&
                   area->part_bytes < area->bytes &&
                   area->part_bytes % CHUNK_BYTES
               ? MERGE_OPS * pieces(bytes, area->part_bytes)
               : 0;
}

/* A table that is several registers is copied together for each lookup. */
static unsigned join_ops(Span table)
{
    const Area *area = table.area;

    return area && area->kind == AREA_REGISTER && area->part_bytes < area->bytes
               ? 2 * pieces(table.bytes, area->part_bytes)
               : 0;
}

static unsigned gather_ops(const Value *gather, unsigned bytes)
{
    const int16_t *map = gather->table;
    unsigned loads = 0;

    for (unsigned i = 0; i < bytes / gather->size; i++) {
        loads += map[i] < 0
                     ? 0
                     : pieces(gather->size, gather->place.area->part_bytes);
    }
    return MERGE_OPS * loads;
}

unsigned value_ops(const Value *value)
{
    /* A vector that repeats is worked out for one chunk. */
    const unsigned bytes =
        value->repeats ? MIN(value->bytes, CHUNK_BYTES) : value->bytes;
    const unsigned words = MAX(bytes / 8, 1);

    if (value->is_known) {
        return 0;
    }
    switch (value->kind) {
    case VALUE_OP:
        return words * lane_op_ops(value);
    case VALUE_CONSTANT:
    case VALUE_VARIABLE:
        return words;
    case VALUE_DUP:
        /* A long vector's is made once, before the loop. */
        return bytes > 16 ? 2 : 2 * words;
    case VALUE_LOAD:
        /* 16 bytes of a register may come as two halves. */
        return (bytes == 16 && value->place.area->kind != AREA_SCRATCH
                    ? MERGE_OPS
                    : words) +
               split_ops(value->place.area, bytes);
    case VALUE_READ:
        /* It may be cut out of a word, by two shifts. */
        return 3 + split_ops(value->place.area, value->size);
    case VALUE_GATHER:
        return gather_ops(value, bytes);
    case VALUE_LOOKUP:
        return words * (1 + MERGE_OPS + join_ops(value->place)) +
               LOOKUP_OPS * (unsigned)value->number;
    case VALUE_WINDOW:
        return words * (1 + MERGE_OPS + join_ops(value->place));
    case VALUE_PC:
    case VALUE_SCALAR:
    case VALUE_GET:
        return GLUE_OPS;
    case VALUE_GUEST_READ:
        /* It is the mirror image of a write. */
        return step_info(STEP_GUEST_WRITE)->ops;
    case VALUE_FIELD:
    case VALUE_IMPOSSIBLE:
        break;
    }
    g_assert_not_reached();
}

unsigned step_ops(const Step *step, const Step *loop)
{
    const StepInfo *info = step_info(step->kind);
    const unsigned bytes = step_bytes(step, loop);
    const bool is_block =
        step->kind == STEP_GUEST_LOAD || step->kind == STEP_GUEST_STORE;
    /* Elements of an odd size may have to be moved in smaller pieces. */
    const unsigned element = is_block ? (unsigned)step->arguments[2].number : 0;
    const bool is_odd = element & (element - 1);
    unsigned ops =
        info->ops + info->ops_per_word * pieces(bytes, is_odd ? element : 0);

    FOR_TABLE (argument, step->arguments) {
        ops += split_ops(argument->place.area, bytes);
    }
    return ops;
}

static unsigned excess(unsigned used, unsigned free)
{
    return used > free ? used - free : 0;
}

static unsigned op_limit(const Demand *usage)
{
    return usage->live_values > FEW_LIVE_VALUES ? MAX_OPS / 2 : MAX_OPS;
}

const char *check_usage(Arena *arena, const Demand *usage, unsigned runs)
{
    const struct {
        unsigned used, limit;
        const char *what;
    } amounts[] = {
        { usage->ops * runs, op_limit(usage), "TCG ops" },
        { usage->live_bytes, MAX_LIVE_BYTES, "bytes of temps at once" },
        { usage->live_values, MAX_LIVE_VALUES, "temps at once" },
        { usage->variables, TINSEL_MAX_VARIABLES,
          "values that cross branches" },
        { usage->constants + usage->variables * runs +
              MAX(usage->live_values, usage->live_bytes / 8),
          MAX_TEMPS, "constants and temps" },
        { usage->scratch_bytes, TINSEL_SCRATCH_BYTES, "bytes of scratch" },
        { usage->result_bytes, TINSEL_MAX_RESULT_BYTES, "bytes of results" },
    };

    FOR_TABLE (amount, amounts) {
        if (amount->used > amount->limit) {
            return arena_printf(arena, "it needs %u %s, and the limit is %u",
                                amount->used, amount->what, amount->limit);
        }
    }
    return NULL;
}

unsigned window_ops(const ScalableLoop *loop, bool by_windows)
{
    unsigned ops = STRIP_OPS + SCALAR_OPS * loop->scalars->len;

    FOR_ARRAY (const Window, window, loop->windows) {
        ops += by_windows * WINDOW_WORD_OPS *
               MAX(window->bits / 64, TINSEL_STRIP_BYTES / 8);
    }
    return ops;
}

static void take_largest(Demand *most, const Code *code);

/* What an emitter's loops add to it at least: a TCG loop each, and one more of
 * steps. */
static Demand demand_of_loops(const Code *code)
{
    Demand sum = { 0 };
    unsigned largest = 0;

    FOR_EACH (const LoopCode, loop, code->loops, code->loop_count) {
        Demand own = { 0 }, step = { 0 };

        FOR_TABLE (strip, loop->strips) {
            if (*strip) {
                take_largest(&own, *strip);
            }
        }
        if (loop->strips[STRIP_STEP]) {
            take_largest(&step, loop->strips[STRIP_STEP]);
        }
        largest = MAX(largest, (loop->strips[STRIP_WHOLE] ? step.ops : 0) +
                                   loop->window_ops);
        sum.ops += own.ops + loop->window_ops;
        sum.live_bytes = MAX(sum.live_bytes, own.live_bytes);
        sum.live_values = MAX(sum.live_values, own.live_values);
        sum.constants = MAX(sum.constants, own.constants + own.variables);
    }
    sum.ops += largest;
    return sum;
}

/* Raises each amount to the largest that any of the code's emitters has. */
static void take_largest(Demand *most, const Code *code)
{
    for (int64_t i = 0;
         !code->emitter && i <= code->selector.most - code->selector.least;
         i++) {
        take_largest(most, &code->choices[i]);
    }
    for (const Emitter *emitter = code->emitter; emitter;
         emitter = emitter->native) {
        const Demand *own = &emitter->demand;
        const unsigned runs = emitter->runs;
        const Demand loops = demand_of_loops(code);

        most->ops = MAX(most->ops, own->ops * runs + loops.ops +
                                       excess(code->spare_ops, 1));
        most->live_bytes =
            MAX(most->live_bytes, own->live_bytes + loops.live_bytes);
        most->live_values =
            MAX(most->live_values, own->live_values + loops.live_values);
        most->variables = MAX(most->variables, own->variables);
        most->constants =
            MAX(most->constants,
                own->constants + loops.constants + own->variables * (runs - 1));
        for (unsigned i = 0; i < MAX_OPERANDS; i++) {
            most->scalar_reads[i] =
                MAX(most->scalar_reads[i], own->scalar_reads[i] * runs);
        }
    }
}

static unsigned most_parts(const RegisterFile *file)
{
    unsigned parts = 0;

    FOR_REGISTERS (reg, file) {
        parts = MAX(parts, reg->part_count);
    }
    return parts;
}

/* What the runtime adds to an emitter, as it moves integers in and out. */
typedef struct Traffic {
    unsigned parts_read, parts_written, results, kept_results;
} Traffic;

/* An instruction that may be passed over first copies each result's old value.
 */
static void add_traffic(Traffic *traffic, const Form *form,
                        const Demand *demand, bool may_be_skipped)
{
    FOR_OPERANDS (operand, form) {
        if (!operand->file || operand->type->kind != TYPE_INT ||
            operand->file->is_sticky) {
            continue;
        }
        const unsigned parts =
            operand->file->is_alias ? most_parts(operand->file) : 1;
        const bool is_result = operand->direction & DIRECTION_OUT;

        traffic->parts_read +=
            (parts > 1 ? parts : 0) * demand->scalar_reads[operand->index] +
            (is_result && may_be_skipped ? parts : 0);
        traffic->parts_written += is_result ? parts : 0;
        traffic->results += is_result;
        traffic->kept_results += is_result && may_be_skipped;
    }
}

unsigned spare_ops(const Code *code)
{
    Demand most = { 0 };

    take_largest(&most, code);
    return most.ops > op_limit(&most)
               ? 0
               : CLAMP(excess(op_limit(&most) - HOOK_OPS, most.ops), 1,
                       MAX_SPARE_OPS);
}

const char *check_whole_instruction(Arena *arena, const Isa *isa,
                                    const Form *form, const Code *codes)
{
    const Form *before = isa->hooks[HOOK_BEFORE];
    const Form *forms[] = { form, before, isa->hooks[HOOK_AFTER] };
    Traffic traffic = { 0 };
    Demand sum = { 0 };
    unsigned lasting = 0; /* temps that keep their place in TCG's frame */

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        Demand own = { 0 };

        if (!forms[i]) {
            continue;
        }
        take_largest(&own, &codes[forms[i]->index]);
        add_traffic(&traffic, forms[i], &own,
                    i == 0 && before && before->effects & EFFECT_JUMP);
        sum.ops += own.ops;
        sum.constants += own.constants + own.variables;
        sum.live_bytes = MAX(sum.live_bytes, own.live_bytes);
        sum.live_values = MAX(sum.live_values, own.live_values);
        lasting += i ? own.variables : 0;
    }
    lasting += traffic.kept_results;
    sum.ops += PART_OPS * (excess(traffic.parts_read, FREE_PARTS) +
                           excess(traffic.parts_written, FREE_PARTS));
    sum.constants += PART_TEMPS * excess(traffic.parts_written, FREE_PARTS);
    sum.live_bytes +=
        sizeof(uint64_t) * (lasting + excess(traffic.results, FREE_RESULTS));
    return check_usage(arena, &sum, 1);
}
