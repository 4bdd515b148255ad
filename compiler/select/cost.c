/*
 * The cost model: host instructions on x86-64-v3, counting shared values once.
 * A vector is costed chunk by chunk, because a constant mask that drops a whole
 * chunk also drops all the work behind it.
 */
#include "compiler/select/value.h"

/* For the wait between a store and the loads that follow it. */
#define SPILL_COST 3
/* A mask's load, and the select. */
#define MERGE_COST 4

typedef struct Count {
    Values *values;
    bool pays;
    unsigned total;
} Count;

unsigned lane_op_cost(TinselLaneOp op, unsigned bits, bool is_scalar)
{
    return lane_op_rows[op].costs[lane_figure(bits, is_scalar)];
}

/* Picks loads as tv_gather() does: each supplies as many bytes as it can. */
static unsigned gather_chunk_cost(const int *map, unsigned bytes)
{
    uint32_t missing = 0;
    unsigned loads = 0;

    for (unsigned i = 0; i < bytes; i++) {
        missing |= (uint32_t)(map[i] >= 0) << i;
    }
    for (; missing; loads++) {
        const unsigned first = (unsigned)g_bit_nth_lsf(missing, -1);
        uint32_t best = 0;

        for (unsigned size = 1; size <= bytes;
             size = size < 8 ? size * 2 : MAX(bytes, size + 1)) {
            const int start = map[first] - (int)(first % size);
            uint32_t found = 0;

            for (unsigned i = first;
                 i < bytes && start % (int)MIN(size, 16) == 0; i++) {
                found |= (uint32_t)(map[i] == start + (int)(i % size)) << i;
            }
            found &= missing;
            best = __builtin_popcount(found) > __builtin_popcount(best) ? found
                                                                        : best;
            if (size == bytes) {
                break;
            }
        }
        missing &= ~best;
    }
    return loads ? loads + (loads - 1) * MERGE_COST : 0;
}

unsigned gather_cost(const int *map, unsigned bytes)
{
    const unsigned chunk = MIN(bytes, CHUNK_BYTES);
    unsigned most = 0;

    for (unsigned at = 0; at < bytes; at += chunk) {
        most = MAX(most, gather_chunk_cost(map + at, chunk));
    }
    return most;
}

static unsigned all_chunks(const Value *value)
{
    return (1U << MAX(value->bytes / CHUNK_BYTES, 1)) - 1;
}

static unsigned chunks_equal_to(const Value *constant, uint64_t word)
{
    const unsigned words = MIN(constant->bytes, CHUNK_BYTES) / 8;
    unsigned chunks = all_chunks(constant);

    for (unsigned i = 0; i < constant->bytes / 8; i++) {
        if (((const uint64_t *)constant->table)[i] != word) {
            chunks &= ~(1U << i / words);
        }
    }
    return chunks;
}

static void count_value(Count *count, Value *value, unsigned chunks);

static void count_spill(Count *count, Spill *spill)
{
    if (!spill || spill->is_paid || spill->visit == count->values->visit) {
        return;
    }
    spill->visit = count->values->visit;
    spill->is_paid = count->pays;
    count->total += SPILL_COST;
    FOR_EACH (const Piece, piece, spill->pieces, spill->count) {
        count->total += MAX(piece->bytes / CHUNK_BYTES, 1);
        count_value(count, piece->value, all_chunks(piece->value));
    }
}

static void count_value(Count *count, Value *value, unsigned chunks)
{
    unsigned worked;

    if (value->kind == VALUE_IMPOSSIBLE) {
        count->total = COST_IMPOSSIBLE;
        return;
    }
    count->values->effort++;
    if (value->visit != count->values->visit) {
        value->visit = count->values->visit;
        value->seen = value->paid;
    }
    chunks = (value->repeats ? chunks != 0 : chunks & all_chunks(value)) &
             ~value->seen;
    if (!chunks) {
        return;
    }
    value->seen |= chunks;
    value->paid |= count->pays ? chunks : 0;
    worked = chunks;
    if (value->kind == VALUE_CONSTANT && value->table) {
        worked &=
            ~(chunks_equal_to(value, 0) | chunks_equal_to(value, UINT64_MAX));
    } else if (value_is_op(value, LANE_AND) &&
               value->operands[1]->kind == VALUE_CONSTANT &&
               value->operands[1]->table) {
        chunks &= ~chunks_equal_to(value->operands[1], 0);
        worked = chunks & ~chunks_equal_to(value->operands[1], UINT64_MAX);
    }
    count->total += value->cost * (unsigned)__builtin_popcount(worked);
    for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
        count_value(count, value->operands[i], chunks);
    }
    if (value->place.area) {
        count_spill(count, g_hash_table_lookup(count->values->spills,
                                               value->place.area));
    }
}

static unsigned count_from(Values *values, Value *value, bool pays)
{
    Count count = { values, pays, 0 };

    values->visit++;
    count_value(&count, value, all_chunks(value));
    return MIN(count.total, COST_IMPOSSIBLE);
}

unsigned value_cost(Values *values, Value *value)
{
    return count_from(values, value, false);
}

void value_pay(Values *values, Value *value)
{
    values->spent += count_from(values, value, true);
}

void pay_pieces(Values *values, const Piece *pieces, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        value_pay(values, pieces[i].value);
        values->spent += MAX(pieces[i].bytes / CHUNK_BYTES, 1);
    }
}

Value *value_cheaper(Values *values, Value *a, Value *b)
{
    if (!a || !b || a == b) {
        return a ? a : b;
    }
    return value_cost(values, b) < value_cost(values, a) ? b : a;
}
