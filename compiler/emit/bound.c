/*
 * QEMU aborts if a single instruction needs more than 512 temps, 1024 bytes of
 * spills or 64 KiB of host code. These bounds leave room for the frontend's
 * own.
 */
#include "compiler/emit/emitter.h"

#include "lib/abi/emitter-limits.h"
#include "lib/abi/tinsel-state.h"

/* With its constant, an op can take 10 bytes of x86. */
#define MAX_OPS 6000
/* With more temps than this at once, nearly every op reloads and spills too. */
#define FEW_LIVE_VALUES 24
#define MAX_LIVE_BYTES 768
#define MAX_LIVE_VALUES 160
/* Each different constant takes a temp until the block ends. */
#define MAX_TEMPS 400

/* One that passes 32 bits takes a move of its own. */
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

unsigned word_ops(const Value *value)
{
    const unsigned lanes = value->bytes && value->bits ? 64 / value->bits : 1;

    if (value->is_known || value->kind == VALUE_CONSTANT) {
        return 0;
    }
    if (value->kind == VALUE_LOOKUP) {
        return 6 * lanes;
    }
    if (value->kind == VALUE_GATHER) {
        return value->size == 8 ? 1 : 5 * 8 / value->size;
    }
    if (value->kind != VALUE_OP) {
        return value->kind == VALUE_GUEST_READ ? 10 : 1;
    }
    if (lanes == 1) {
        return lane_op_cost(value->op, 64, true) + long_constants(value);
    }
    switch (value->op) {
    case LANE_MUL:
        return 5 * lanes;
    case LANE_SHL:
    case LANE_SHR:
    case LANE_SAR:
        return 7 * lanes;
    case LANE_SHLS:
    case LANE_SHRS:
        return value->operands[1]->is_known ? 2 : 5;
    case LANE_ADD:
    case LANE_SUB:
    case LANE_SARS:
        return 8;
    case LANE_EQ:
    case LANE_LT:
    case LANE_LTU:
        return 11;
    default:
        return value->op >= LANE_SSADD ? 24 : 14;
    }
}

const char *check_usage(Arena *arena, const Usage *usage)
{
    const struct {
        unsigned used, limit;
        const char *what;
    } amounts[] = {
        { usage->ops,
          usage->live_values > FEW_LIVE_VALUES ? MAX_OPS / 2 : MAX_OPS,
          "TCG ops on a host without vectors" },
        { usage->live_bytes, MAX_LIVE_BYTES, "bytes of temps at once" },
        { usage->live_values, MAX_LIVE_VALUES, "temps at once" },
        { usage->variables, TINSEL_MAX_VARIABLES,
          "values that cross branches" },
        { usage->constants + usage->variables +
              MAX(usage->live_values, usage->live_bytes / 8),
          MAX_TEMPS, "constants and temps" },
        { usage->scratch_bytes, TINSEL_SCRATCH_BYTES, "bytes of scratch" },
        { usage->result_bytes, TINSEL_MAX_RESULT_BYTES, "bytes of results" },
    };

    for (unsigned i = 0; i < G_N_ELEMENTS(amounts); i++) {
        if (amounts[i].used > amounts[i].limit) {
            return arena_printf(arena, "it needs %u %s, and the limit is %u",
                                amounts[i].used, amounts[i].what,
                                amounts[i].limit);
        }
    }
    return NULL;
}
