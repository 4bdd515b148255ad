/* Each verifier accepts a sound example, and refuses it with one thing broken.
 */
#include "compiler/graph/verify.h"
#include "compiler/pipeline/compile.h"

/*
 * block0: variable 0 = operand 1; to block2 if that is below 5
 * block1: variable 1 = 7
 * block2: operand 0 = (variable 0 < 5 ? x : (x + y) >> 1), in 16 lanes
 */
typedef struct Example {
    Graph *graph;
    Area area;
    Node *x, *sum, *half, *below, *choice;
    Byte *result;
    Plan plan;
} Example;

typedef struct Fault {
    const char *problem;
    void (*plant)(Example *e);
} Fault;

static Block *block(const Example *e, unsigned index)
{
    return &g_array_index(e->graph->blocks, Block, index);
}

static Action *action(const Example *e, unsigned index)
{
    return &g_array_index(block(e, index)->actions, Action, 0);
}

static Edge *edge(const Example *e, unsigned from, unsigned index)
{
    return &g_array_index(block(e, from)->edges, Edge, index);
}

static void add_block(const Example *e, Action only)
{
    const Block added = { ARENA_ARRAY(e->graph->arena, Action),
                          ARENA_ARRAY(e->graph->arena, Edge) };

    g_array_append_val(added.actions, only);
    g_array_append_val(e->graph->blocks, added);
}

static void add_edge(const Example *e, unsigned from, const Node *condition,
                     unsigned to)
{
    const Edge added = { condition, to, ARENA_ARRAY(e->graph->arena, Action) };

    g_array_append_val(block(e, from)->edges, added);
}

static const Node *word(Graph *graph, NodeKind kind, unsigned index)
{
    return node_input(graph, kind, index,
                      range_of_type(graph->arena, 32, false));
}

static void build_example(Example *e, Graph *graph)
{
    *e = (Example){ graph, .area = { AREA_REGISTER, 0, 16, .part_bytes = 16 } };
    e->x = (Node *)node_area(graph, &e->area, 0);
    e->sum =
        (Node *)node_op(graph, OP_ADD, e->x, node_area(graph, &e->area, 1));
    e->half = (Node *)node_op_number(graph, OP_SHR, e->sum, 1);
    e->below =
        (Node *)node_op_number(graph, OP_LT, word(graph, NODE_VARIABLE, 0), 5);
    e->choice = (Node *)node_select(graph, e->below, e->x, e->half);
    e->result = node_bytes(graph, e->choice, 16, 1);
    graph->variable_count = 2;
    add_block(
        e, (Action){ ACTION_SET, .set = { 0, word(graph, NODE_SCALAR, 1) } });
    add_block(e, (Action){ ACTION_SET, .set = { 1, node_int(graph, 7) } });
    add_block(e, (Action){ ACTION_WRITE,
                           .write = { &e->area, 0, { e->result, 16 } } });
    add_edge(e, 0, e->below, 2);
    add_edge(e, 0, NULL, 1);
    add_edge(e, 1, NULL, 2);
}

static Step *find(const GArray *steps, StepKind kind)
{
    for (unsigned i = 0; i < steps->len; i++) {
        if (g_array_index(steps, Step, i).kind == kind) {
            return &g_array_index(steps, Step, i);
        }
    }
    g_assert_not_reached();
}

static Step *step(const Example *e, StepKind kind)
{
    return find(kind == STEP_STORE ? find(e->plan.steps, STEP_LOOP)->body
                                   : e->plan.steps,
                kind);
}

static Value *stored(const Example *e)
{
    return step(e, STEP_STORE)->arguments[1].value;
}

static void append(const Example *e, Step added)
{
    g_array_append_val(e->plan.steps, added);
}

/* Each row names a fault, then has the problem to expect and how to cause it.
 */
#define GRAPH_FAULTS(X)                                                        \
    X(arity, "a node has the wrong number of operands", e->sum->b = NULL)      \
    X(cycle, "a node comes before its operand", e->x->id = 1000)               \
    X(lanes, "a node and its operand differ in lanes", e->half->lanes = 8)     \
    X(range, "a node has a wrong range", e->choice->range = e->below->range)   \
    X(condition, "a condition is not a mask", e->choice->a = e->x)             \
    X(count, "a shift count may be negative",                                  \
      node_op(e->graph, OP_SHR, e->x, e->below))                               \
    X(byte, "a byte is of a lane that does not exist", e->result[3].lane = 16) \
    X(stray, "a node is not the graph's own",                                  \
      g_hash_table_remove(e->graph->nodes, e->sum))                            \
    X(scalar, "a vector stands for a scalar", action(e, 1)->set.value = e->x)  \
    X(write, "a write goes past its area", action(e, 2)->write.offset = 1)     \
    X(variable, "a variable does not exist", action(e, 1)->set.variable = 2)   \
    X(one_path, "a variable is read before it is set",                         \
      e->result[0] = node_byte(word(e->graph, NODE_VARIABLE, 1), 0, 0))        \
    X(edge, "an edge leads nowhere", edge(e, 1, 0)->target = 3)                \
    X(guarded, "a block's last edge is not its one default",                   \
      edge(e, 1, 0)->condition = e->below)                                     \
    X(exit, "the last block is not the one exit", add_edge(e, 2, NULL, 0))     \
    X(unreached, "no earlier block leads to a block", edge(e, 0, 1)->target = 2)

#define PLAN_FAULTS(X)                                                         \
    X(arguments, "a step has the wrong arguments",                             \
      step(e, STEP_SET)->kind = STEP_RESULT)                                   \
    X(store, "a step is on the wrong side of a loop",                          \
      append(e, *step(e, STEP_STORE)))                                         \
    X(loop, "a loop has a size that no vector has",                            \
      step(e, STEP_LOOP)->bytes = 12)                                          \
    X(size, "a value has the wrong size", stored(e)->bytes = 32)               \
    X(operands, "a value has the wrong number of operands",                    \
      stored(e)->operands[1] = NULL)                                           \
    X(width, "an operation has no form for its lanes", stored(e)->bits = 24)   \
    X(impossible, "a value is impossible", stored(e)->kind = VALUE_IMPOSSIBLE) \
    X(extent, "an access goes past its area",                                  \
      step(e, STEP_STORE)->arguments[0].place.offset = 8)                      \
    X(spill, "a spill is read before it is filled", e->area.is_spill = true)   \
    X(unset, "a variable is read before it is set",                            \
      step(e, STEP_SET)->kind = STEP_REMOVED)                                  \
    X(stale, "a value lives past a label", append(e, *step(e, STEP_SET)))      \
    X(twice, "a label is placed twice", append(e, *step(e, STEP_LABEL)))       \
    X(jump, "a jump has no label",                                             \
      step(e, STEP_GOTO_IF)->arguments[1].number = 9)                          \
    X(port, "a port has no fragment",                                          \
      append(e, (Step){ STEP_PORT_FLAG, .arguments[0].kind = ARG_NUMBER }))    \
    X(fragment, "a fragment has no port",                                      \
      append(e, (Step){ STEP_CALL, .arguments[0].kind = ARG_MACHINE }))

#define DEFINE(name, problem, ...)                                             \
    static void plant_##name(Example *e)                                       \
    {                                                                          \
        __VA_ARGS__;                                                           \
    }                                                                          \
    static const Fault fault_##name = { problem, plant_##name };
GRAPH_FAULTS(DEFINE)
PLAN_FAULTS(DEFINE)

static void test_graph(gconstpointer data)
{
    const Fault *fault = data;
    g_autoptr(Arena) arena = arena_new();
    Graph *graph = graph_new(arena);
    Example e;

    build_example(&e, graph);
    g_assert_null(graph_verify(graph));
    fault->plant(&e);
    g_assert_cmpstr(graph_verify(graph), ==, fault->problem);
}

static void test_plan(gconstpointer data)
{
    const Fault *fault = data;
    g_autoptr(Arena) arena = arena_new();
    Graph *graph = graph_new(arena);
    Example e;

    build_example(&e, graph);
    e.plan = plan_graph(graph, NULL, false);
    g_assert_null(plan_verify(&e.plan));
    fault->plant(&e);
    g_assert_cmpstr(plan_verify(&e.plan), ==, fault->problem);
}

/* This fails if the tests' environment does not turn the verifiers on. */
static void test_pipeline(void)
{
    if (g_test_subprocess()) {
        g_autoptr(Arena) arena = arena_new();
        Graph *graph = graph_new(arena);
        g_auto(Compiler) compiler = compiler_new(NULL, false);
        Example e;

        build_example(&e, graph);
        plant_one_path(&e);
        compile_graph(&compiler, graph);
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
    g_test_trap_assert_stderr("*after reading: a variable is read before*");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#define ADD_GRAPH(name, ...)                                                   \
    g_test_add_data_func("/graph/" #name, &fault_##name, test_graph);
#define ADD_PLAN(name, ...)                                                    \
    g_test_add_data_func("/plan/" #name, &fault_##name, test_plan);
    GRAPH_FAULTS(ADD_GRAPH)
    PLAN_FAULTS(ADD_PLAN)
    g_test_add_func("/pipeline", test_pipeline);
    return g_test_run();
}
