/*
 * Makes gates, and simplifies as it goes. In particular, the usual ways to
 * spell a selection all become GATE_MUX, so that the two sides of a proof look
 * alike.
 */
#include "compiler/prove/circuit.h"

#include <string.h>

static guint hash_gate(const void *data)
{
    const Gate *gate = data;
    uint64_t hash = gate->kind;

    for (size_t i = 0; i < G_N_ELEMENTS(gate->in); i++) {
        hash = (hash + gate->in[i]) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash >> 32;
}

static gboolean are_equal(const void *first, const void *second)
{
    const Gate *x = first, *y = second;
    return x->kind == y->kind && !memcmp(x->in, y->in, sizeof(x->in));
}

static Gate *add_gate(Circuit *circuit, Gate shape)
{
    shape.out = 2 * circuit->gates->len;
    Gate *gate = arena_copy(circuit->arena, &shape, sizeof(shape));
    g_ptr_array_add(circuit->gates, gate);
    return gate;
}

static Wire intern(Circuit *circuit, GateKind kind, Wire a, Wire b, Wire c)
{
    const Gate shape = { .kind = kind, .in = { a, b, c } };
    Gate *gate = g_hash_table_lookup(circuit->known, &shape);

    if (!gate) {
        gate = add_gate(circuit, shape);
        g_hash_table_add(circuit->known, gate);
    }
    return gate->out;
}

Circuit *circuit_new(Arena *arena)
{
    Circuit *circuit =
        ARENA_MAKE(arena, Circuit, arena, arena_list(arena),
                   ARENA_OWN(arena, g_hash_table_new(hash_gate, are_equal),
                             g_hash_table_unref));

    add_gate(circuit, (Gate){ .kind = GATE_FALSE });
    return circuit;
}

Wire circuit_input(Circuit *circuit)
{
    return add_gate(circuit, (Gate){ .kind = GATE_INPUT })->out;
}

/* The gate of that kind whose output, not inverted, is the wire; or NULL. */
static const Gate *driver(const Circuit *circuit, Wire wire, GateKind kind)
{
    const Gate *gate = circuit_gate(circuit, wire);
    return gate->kind == kind && gate->out == wire ? gate : NULL;
}

/* Whether the two are `s & x` and `!s & y`. If so, gives their OR. */
static bool join_arms(Circuit *circuit, Wire a, Wire b, Wire *joined)
{
    const Gate *x = driver(circuit, a, GATE_AND);
    const Gate *y = driver(circuit, b, GATE_AND);

    for (unsigned i = 0; x && y && i < 4; i++) {
        if (x->in[i / 2] == wire_not(y->in[i % 2])) {
            *joined = circuit_mux(circuit, x->in[i / 2], x->in[1 - i / 2],
                                  y->in[1 - i % 2]);
            return true;
        }
    }
    return false;
}

Wire circuit_and(Circuit *circuit, Wire a, Wire b)
{
    Wire low = MIN(a, b), high = MAX(a, b), joined;

    if (low == WIRE_FALSE || low == wire_not(high)) {
        return WIRE_FALSE;
    }
    if (low == WIRE_TRUE || low == high) {
        return high;
    }
    return join_arms(circuit, wire_not(a), wire_not(b), &joined)
               ? wire_not(joined)
               : intern(circuit, GATE_AND, low, high, WIRE_FALSE);
}

Wire circuit_or(Circuit *circuit, Wire a, Wire b)
{
    return wire_not(circuit_and(circuit, wire_not(a), wire_not(b)));
}

/* Whether `whole` is plainly `part ^ rest`. If so, gives the rest. */
static bool remove_part(const Circuit *circuit, Wire whole, Wire part,
                        Wire *rest)
{
    const Gate *gate = circuit_gate(circuit, whole);

    for (unsigned i = 0; gate->kind == GATE_XOR && i < 2; i++) {
        if (gate->in[i] / 2 == part / 2) {
            *rest = gate->in[1 - i] ^ ((whole ^ part) & 1);
            return true;
        }
    }
    return false;
}

/* Neither is inverted. */
static Wire xor_of_gates(Circuit *circuit, Wire low, Wire high)
{
    const Gate *masked = driver(circuit, high, GATE_AND);
    Wire other;

    if (low == WIRE_FALSE || low == high) {
        return low == high ? WIRE_FALSE : high;
    }
    if (remove_part(circuit, high, low, &other) ||
        join_arms(circuit, low, high, &other)) {
        return other;
    }
    /* x ^ (s & (x ^ y)) is s ? y : x. */
    for (unsigned i = 0; masked && i < 2; i++) {
        if (remove_part(circuit, masked->in[i], low, &other)) {
            return circuit_mux(circuit, masked->in[1 - i], other, low);
        }
    }
    return intern(circuit, GATE_XOR, low, high, WIRE_FALSE);
}

Wire circuit_xor(Circuit *circuit, Wire a, Wire b)
{
    return xor_of_gates(circuit, MIN(a, b) & ~1U, MAX(a, b) & ~1U) ^
           ((a ^ b) & 1);
}

Wire circuit_mux(Circuit *circuit, Wire select, Wire a, Wire b)
{
    if (select == WIRE_FALSE || a == b) {
        return b;
    }
    if (select & 1) {
        return circuit_mux(circuit, wire_not(select), b, a);
    }
    if (a & 1) {
        return wire_not(circuit_mux(circuit, select, wire_not(a), wire_not(b)));
    }
    if (a == WIRE_FALSE) {
        return circuit_and(circuit, wire_not(select), b);
    }
    if (a == select) {
        return circuit_or(circuit, select, b);
    }
    if (b == WIRE_FALSE || b == select) {
        return circuit_and(circuit, select, a);
    }
    if (b == WIRE_TRUE || b == wire_not(select)) {
        return circuit_or(circuit, wire_not(select), a);
    }
    return a == wire_not(b) ? circuit_xor(circuit, select, b)
                            : intern(circuit, GATE_MUX, select, a, b);
}

void circuit_simulate(const Circuit *circuit, uint64_t *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const Gate *gate = circuit->gates->pdata[i];
        uint64_t a = wire_value(values, gate->in[0]);
        uint64_t b = wire_value(values, gate->in[1]);

        if (gate->kind == GATE_MUX) {
            values[i] = (a & b) | (~a & wire_value(values, gate->in[2]));
        } else if (gate_has_inputs(gate)) {
            values[i] = gate->kind == GATE_AND ? a & b : a ^ b;
        }
    }
}
