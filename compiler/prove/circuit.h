/* Boolean circuits. Asking twice for the same gate gives the same wire. */
#pragma once

#include "lang/model/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Twice the number of a gate, plus 1 for its inverse. */
typedef uint32_t Wire;

#define WIRE_FALSE 0U
#define WIRE_TRUE 1U

typedef enum GateKind {
    GATE_FALSE, /* only gate 0 */
    GATE_INPUT,
    GATE_AND,
    GATE_XOR,
    GATE_MUX, /* in[0] ? in[1] : in[2] */
} GateKind;

/* Its inputs are earlier gates; those that it lacks are WIRE_FALSE. */
typedef struct Gate {
    GateKind kind;
    Wire in[3];
    Wire out;
} Gate;

typedef struct Circuit {
    Arena *arena;
    GPtrArray *gates;
    GHashTable *known; /* the same gates, by kind and inputs */
} Circuit;

Circuit *circuit_new(Arena *arena);

static inline bool gate_has_inputs(const Gate *gate)
{
    return gate->kind != GATE_FALSE && gate->kind != GATE_INPUT;
}

static inline const Gate *circuit_gate(const Circuit *circuit, Wire wire)
{
    return circuit->gates->pdata[wire / 2];
}

static inline Wire wire_not(Wire wire)
{
    return wire ^ 1;
}

Wire circuit_input(Circuit *circuit);
Wire circuit_and(Circuit *circuit, Wire a, Wire b);
Wire circuit_or(Circuit *circuit, Wire a, Wire b);
Wire circuit_xor(Circuit *circuit, Wire a, Wire b);
Wire circuit_mux(Circuit *circuit, Wire select, Wire a, Wire b);

/* `values` has a word for each gate, with a bit for each of 64 trials. */
static inline uint64_t wire_value(const uint64_t *values, Wire wire)
{
    return values[wire / 2] ^ -(uint64_t)(wire & 1);
}

/* Works out the first `count` gates' values from those of the inputs. */
void circuit_simulate(const Circuit *circuit, uint64_t *values, unsigned count);
