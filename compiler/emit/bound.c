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

/* To load one piece of a chunk, and merge it with the others by a mask. */
#define MERGE_OPS 6
/* To load one lane's index, then its element, and put that in place. */
#define LOOKUP_OPS 6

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

const char *check_usage(Arena *arena, const Usage *usage, unsigned runs)
{
    const struct {
        unsigned used, limit;
        const char *what;
    } amounts[] = {
        { usage->ops * runs,
          usage->live_values > FEW_LIVE_VALUES ? MAX_OPS / 2 : MAX_OPS,
          "TCG ops" },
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
