/* A gate gets its clauses when a question first depends on it. */
#include "compiler/prove/sat.h"

#include <ccadical.h>
#include <time.h>

#define SATISFIABLE 10
#define UNSATISFIABLE 20
#define POLLS_PER_CLOCK_READING 64

struct Sat {
    const Circuit *circuit;
    CCaDiCaL *solver;
    GArray *variables; /* by gate: its number in the solver, or 0 */
    int variable_count;
    double deadline;
    unsigned polls;
    bool is_late;
};

double thread_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int is_late(void *data)
{
    Sat *sat = data;

    if (sat->polls++ % POLLS_PER_CLOCK_READING == 0) {
        sat->is_late = thread_seconds() > sat->deadline;
    }
    return sat->is_late;
}

Sat *sat_new(const Circuit *circuit, double deadline)
{
    Sat *sat = ARENA_MAKE(
        circuit->arena, Sat, .circuit = circuit,
        .solver = ARENA_OWN(circuit->arena, ccadical_init(), ccadical_release),
        .variables = ARENA_ARRAY(circuit->arena, int), .deadline = deadline);

    ccadical_set_option(sat->solver, "quiet", 1);
    /* Its timers would read the clock many times in each small question. */
    ccadical_set_option(sat->solver, "profile", 0);
    ccadical_set_terminate(sat->solver, sat, is_late);
    return sat;
}

/* A literal of 0 is left out. */
static void add_clause(Sat *sat, int a, int b, int c)
{
    const int literals[] = { a, b, c };

    for (size_t i = 0; i < G_N_ELEMENTS(literals) && literals[i]; i++) {
        ccadical_add(sat->solver, literals[i]);
    }
    ccadical_add(sat->solver, 0);
}

static void add_selection(Sat *sat, int out, int select, int a, int b)
{
    add_clause(sat, -select, -a, out);
    add_clause(sat, -select, a, -out);
    add_clause(sat, select, -b, out);
    add_clause(sat, select, b, -out);
}

static int *variable_of(Sat *sat, Wire wire)
{
    if (sat->variables->len < sat->circuit->gates->len) {
        g_array_set_size(sat->variables, sat->circuit->gates->len);
    }
    return &g_array_index(sat->variables, int, wire / 2);
}

static int literal_of(Sat *sat, Wire wire)
{
    int variable = *variable_of(sat, wire);
    return wire & 1 ? -variable : variable;
}

static void define_gate(Sat *sat, const Gate *gate)
{
    int out = *variable_of(sat, gate->out) = ++sat->variable_count;
    int a = literal_of(sat, gate->in[0]), b = literal_of(sat, gate->in[1]);
    int c = literal_of(sat, gate->in[2]);

    switch (gate->kind) {
    case GATE_FALSE:
        add_clause(sat, -out, 0, 0);
        break;
    case GATE_INPUT:
        break;
    case GATE_AND:
        add_clause(sat, -out, a, 0);
        add_clause(sat, -out, b, 0);
        add_clause(sat, out, -a, -b);
        break;
    case GATE_XOR:
        add_selection(sat, out, a, -b, b);
        break;
    case GATE_MUX:
        add_selection(sat, out, a, b, c);
        add_clause(sat, -b, -c, out);
        add_clause(sat, b, c, -out);
        break;
    }
}

/* Gives the wire's literal. A circuit can be too deep for recursion. */
static int encode(Sat *sat, Wire root)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();

    g_ptr_array_add(stack, (void *)circuit_gate(sat->circuit, root));
    while (!*variable_of(sat, root)) {
        unsigned depth = stack->len;
        const Gate *gate = stack->pdata[depth - 1];
        for (size_t i = 0; i < G_N_ELEMENTS(gate->in); i++) {
            if (gate_has_inputs(gate) && !*variable_of(sat, gate->in[i])) {
                g_ptr_array_add(
                    stack, (void *)circuit_gate(sat->circuit, gate->in[i]));
                break;
            }
        }
        if (stack->len == depth) {
            define_gate(sat, g_ptr_array_steal_index(stack, depth - 1));
        }
    }
    return literal_of(sat, root);
}

Answer sat_solve(Sat *sat, Wire differ, int conflicts)
{
    if (is_late(sat)) {
        return ANSWER_UNKNOWN;
    }
    ccadical_assume(sat->solver, encode(sat, differ));
    ccadical_limit(sat->solver, "conflicts", conflicts);
    int result = ccadical_solve(sat->solver);
    return result == UNSATISFIABLE ? ANSWER_EQUAL
           : result == SATISFIABLE ? ANSWER_DIFFERENT
                                   : ANSWER_UNKNOWN;
}

bool sat_value(Sat *sat, Wire input)
{
    int variable = *variable_of(sat, input);
    return variable && ccadical_val(sat->solver, variable) > 0;
}

void sat_learn(Sat *sat, Wire fact)
{
    add_clause(sat, encode(sat, fact), 0, 0);
}
