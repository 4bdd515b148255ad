/*
 * Decides a formula as a circuit. A short try with the SAT solver settles most.
 * For the rest, it first merges equal gates, and then tries for longer.
 */
#include "compiler/prove/blast.h"
#include "compiler/prove/sat.h"

#define FIRST_CONFLICTS 500

static void read_witnesses(Blast *blast, Sat *sat, GArray *witnesses)
{
    for (unsigned i = 0; i < blast->variables->len; i++) {
        Witness witness = { blast->variables->pdata[i], 0 };
        const Wire *wires = blast_term(blast, witness.variable);
        for (unsigned bit = 0; bit < witness.variable->bits; bit++) {
            witness.value |= (uint64_t)sat_value(sat, wires[bit]) << bit;
        }
        g_array_append_val(witnesses, witness);
    }
}

Answer bits_decide(const Formula *differ, double seconds, GArray *witnesses)
{
    g_auto(Blast) blast = blast_new();
    Wire root = *blast_term(&blast, differ);

    if (root == WIRE_FALSE) {
        return ANSWER_EQUAL;
    }
    Sat *sat = sat_new(blast.circuit, thread_seconds() + seconds);
    Answer answer = sat_solve(sat, root, FIRST_CONFLICTS);
    if (answer == ANSWER_UNKNOWN) {
        answer = sat_solve(sat, merge_equal_gates(blast.circuit, sat, root),
                           SAT_NO_LIMIT);
    }
    if (answer == ANSWER_DIFFERENT && blast.is_incomplete) {
        return ANSWER_UNKNOWN;
    }
    if (answer == ANSWER_DIFFERENT && witnesses) {
        read_witnesses(&blast, sat, witnesses);
    }
    return answer;
}

bool bits_evaluate(const Formula *term, const GArray *witnesses,
                   uint64_t *value)
{
    g_auto(Blast) blast = blast_new();
    const Wire *result = blast_term(&blast, term);
    g_autofree uint64_t *values = g_new0(uint64_t, blast.circuit->gates->len);

    FOR_ARRAY (const Witness, witness, witnesses) {
        const Wire *wires = g_hash_table_lookup(blast.wires, witness->variable);
        for (unsigned bit = 0; wires && bit < witness->variable->bits; bit++) {
            values[wires[bit] / 2] = witness->value >> bit;
        }
    }
    circuit_simulate(blast.circuit, values, blast.circuit->gates->len);
    *value = 0;
    for (unsigned bit = 0; bit < MIN(term->bits, 64); bit++) {
        *value |= (wire_value(values, result[bit]) & 1) << bit;
    }
    return term->bits <= 64 && !blast.is_incomplete;
}
