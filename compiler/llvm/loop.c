/* Choosing, for each loop, between the vectorizer, unrolling and a TCG loop. */
#include "compiler/llvm/lowering.h"

#define MAX_LANES 512
/* Sizes, in nodes of the model, up to which a scalar loop is unrolled. */
#define UNROLL_SIZE 600
#define UNROLL_PURE_SIZE 6000
#define UNROLL_PURE_TRIPS 16
#define LANE_BODY_SIZE 20000

static const char *obstacle(const Stmt *loop, const Survey *body)
{
    const uint64_t trips = loop_trips(loop);

    if (body->may_fault || body->jumps) {
        return "it accesses memory, faults or jumps";
    }
    if (trips % 2) {
        return trips == 1 ? "it runs once" : "it runs an odd number of times";
    }
    if (body->longest_loop > trips && (trips < 4 || body->longest_loop > 16)) {
        return "a loop inside it is longer";
    }
    if (trips > MAX_LANES || body->size > LANE_BODY_SIZE) {
        return "it is too long";
    }
    return NULL;
}

/* Whether to try the vectorizer. A note from an earlier try may rule it out. */
static bool may_vectorize(Lowering *l, const Stmt *loop, const Survey *body)
{
    FOR_ARRAY (const LoopNote, earlier, l->notes) {
        if (earlier->loop == loop) {
            return !earlier->scalar_because;
        }
    }
    const LoopNote note = { loop, l->variant->rolls_loops
                                      ? "the instruction would outgrow TCG"
                                      : obstacle(loop, body) };

    g_array_append_val(l->notes, note);
    return !note.scalar_because;
}

static void unroll(Lowering *l, const Stmt *loop)
{
    for (uint64_t i = 0; i < loop_trips(loop); i++) {
        l->locals[loop->local->index] =
            constant_term(op_evaluate(l->arena, OP_ADD, loop->local->range.lo,
                                      int_of_unsigned(l->arena, i)));
        lower_statements(l, loop->body);
    }
}

static void keep_rolled(Lowering *l, const Stmt *loop)
{
    const Range range = loop->local->range;
    const unsigned bits = MAX(width_for(range), 64);
    const Counted counted = begin_counted(l);
    Term counter = run_time_term(counted.counter, true);
    Range steps = { int_of(l->arena, 0),
                    int_of_unsigned(l->arena, loop_trips(loop) - 1) };

    counter.value = LLVMBuildAdd(
        l->builder,
        resize(l, l->builder, bounded_value(l, counter, steps), bits),
        exact_number(l, bits, range.lo), "");
    l->locals[loop->local->index] = counter;
    lower_statements(l, loop->body);
    end_counted(l, &counted, loop_trips(loop));
}

/* An inner loop that is left to the vectorizer appears only once. */
static bool suits_unrolling(const Survey *body, uint64_t trips)
{
    const double size = body->size * (double)trips;

    return size <= UNROLL_SIZE ||
           (!body->may_fault && !body->indexes_file &&
            trips <= UNROLL_PURE_TRIPS &&
            size / (double)MAX(body->longest_loop, 1) <= UNROLL_PURE_SIZE);
}

void lower_loop(Lowering *l, const Stmt *loop)
{
    Survey body = { 0 };

    if (l->loop) {
        unroll(l, loop);
        return;
    }
    survey_statements(&body, loop->body);
    if (may_vectorize(l, loop, &body)) {
        lower_lane_loop(l, loop);
    } else if (!l->variant->rolls_loops &&
               suits_unrolling(&body, loop_trips(loop))) {
        unroll(l, loop);
    } else {
        keep_rolled(l, loop);
    }
}
