/* Ripple adders, array multipliers and barrel shifters. */
#include "compiler/prove/blast.h"

#include <string.h>

Blast blast_new(void)
{
    Arena *arena = arena_new();

    return (Blast){ circuit_new(arena), arena_table(arena), arena_list(arena),
                    false };
}

void blast_clear(Blast *blast)
{
    arena_free(blast->circuit->arena);
}

/* Gives the sum of the three, and leaves their carry. */
static Wire add_bits(Circuit *circuit, Wire a, Wire b, Wire *carry)
{
    Wire differ = circuit_xor(circuit, a, b);
    Wire sum = circuit_xor(circuit, differ, *carry);

    *carry = circuit_mux(circuit, differ, *carry, MIN(a, b));
    return sum;
}

static void add(Circuit *circuit, const Formula *term, const Wire *a,
                const Wire *b, Wire *out)
{
    Wire invert = term->kind == FORMULA_SUB, carry = invert;

    for (unsigned i = 0; i < term->bits; i++) {
        out[i] = add_bits(circuit, a[i], b[i] ^ invert, &carry);
    }
}

static void multiply(Circuit *circuit, unsigned bits, const Wire *a,
                     const Wire *b, Wire *out)
{
    for (unsigned row = 0; row < bits; row++) {
        Wire carry = WIRE_FALSE;
        for (unsigned i = row; i < bits; i++) {
            out[i] = add_bits(circuit, out[i],
                              circuit_and(circuit, a[i - row], b[row]), &carry);
        }
    }
}

/* Long division. A divisor of zero gives all ones, as in SMT-LIB. */
static void divide(Circuit *circuit, unsigned bits, const Wire *a,
                   const Wire *b, Wire *out)
{
    Wire *rest = arena_copy(circuit->arena, a, bits * sizeof(Wire));
    Wire *less = ARENA_NEW(circuit->arena, Wire, bits);

    for (unsigned place = bits; place--;) {
        Wire fits = WIRE_TRUE;
        for (unsigned i = 0; i < bits; i++) {
            less[i] = add_bits(circuit,
                               place + i < bits ? rest[place + i] : WIRE_FALSE,
                               wire_not(b[i]), &fits);
        }
        for (unsigned i = place; i < bits; i++) {
            rest[i] = circuit_mux(circuit, fits, less[i - place], rest[i]);
        }
        out[place] = fits;
    }
}

static void shift(Circuit *circuit, const Formula *term, const Wire *a,
                  const Wire *count, Wire *out)
{
    const unsigned bits = term->bits;
    const Wire fill = term->kind == FORMULA_ASHR ? a[bits - 1] : WIRE_FALSE;
    const bool is_left = term->kind == FORMULA_SHL;
    Wire is_beyond = WIRE_FALSE;

    memcpy(out, a, bits * sizeof(Wire));
    for (unsigned stage = 0; stage < bits; stage++) {
        unsigned step = 1U << MIN(stage, 31);
        if (step >= bits) {
            is_beyond = circuit_or(circuit, is_beyond, count[stage]);
            continue;
        }
        /* In an order that reads each bit before it is replaced. */
        for (unsigned done = 0; done < bits; done++) {
            unsigned i = is_left ? bits - 1 - done : done;
            Wire moved =
                done + step < bits ? out[is_left ? i - step : i + step] : fill;
            out[i] = circuit_mux(circuit, count[stage], moved, out[i]);
        }
    }
    for (unsigned i = 0; i < bits; i++) {
        out[i] = circuit_mux(circuit, is_beyond, fill, out[i]);
    }
}

static Wire compare(Circuit *circuit, const Formula *term, const Wire *a,
                    const Wire *b)
{
    const unsigned bits = term->a->bits;
    Wire holds = term->kind == FORMULA_EQ;

    for (unsigned i = 0; i < bits; i++) {
        Wire differ = circuit_xor(circuit, a[i], b[i]);
        bool is_sign = term->kind == FORMULA_SLT && i == bits - 1;
        holds = circuit_mux(circuit, differ,
                            term->kind == FORMULA_EQ ? WIRE_FALSE
                            : is_sign                ? a[i]
                                                     : b[i],
                            holds);
    }
    return holds;
}

/* Bit `i` of a term whose bits can be made one at a time. */
static Wire bit_of(Blast *blast, const Formula *term, const Wire *const *in,
                   unsigned i)
{
    Circuit *circuit = blast->circuit;

    g_assert(term->a || term->kind == FORMULA_CONSTANT ||
             term->kind == FORMULA_VARIABLE ||
             term->kind == FORMULA_UNSPECIFIED);
    switch (term->kind) {
    case FORMULA_CONSTANT:
        return term->value >> i & 1;
    case FORMULA_VARIABLE:
    case FORMULA_UNSPECIFIED:
        return circuit_input(circuit);
    case FORMULA_EXTRACT:
        return in[0][term->value + i];
    case FORMULA_REPEAT:
        return in[0][0];
    case FORMULA_CONCAT:
        return i < term->a->bits ? in[0][i] : in[1][i - term->a->bits];
    case FORMULA_ITE:
        return circuit_mux(circuit, in[0][0], in[1][i], in[2][i]);
    case FORMULA_AND:
        return circuit_and(circuit, in[0][i], in[1][i]);
    case FORMULA_OR:
        return circuit_or(circuit, in[0][i], in[1][i]);
    case FORMULA_XOR:
        return circuit_xor(circuit, in[0][i], in[1][i]);
    case FORMULA_EQ:
    case FORMULA_ULT:
    case FORMULA_SLT:
        return compare(circuit, term, in[0], in[1]);
    default:
        blast->is_incomplete = true;
        return circuit_input(circuit);
    }
}

const Wire *blast_term(Blast *blast, const Formula *term)
{
    Wire *out = g_hash_table_lookup(blast->wires, term);
    if (out) {
        return out;
    }
    const Formula *operands[] = { term->a, term->b, term->c };
    const Wire *in[G_N_ELEMENTS(operands)];

    out = ARENA_NEW(blast->circuit->arena, Wire, term->bits);
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++) {
        in[i] = operands[i] ? blast_term(blast, operands[i]) : out;
    }
    if (term->kind == FORMULA_ADD || term->kind == FORMULA_SUB) {
        add(blast->circuit, term, in[0], in[1], out);
    } else if (term->kind == FORMULA_MUL) {
        multiply(blast->circuit, term->bits, in[0], in[1], out);
    } else if (term->kind == FORMULA_UDIV) {
        divide(blast->circuit, term->bits, in[0], in[1], out);
    } else if (term->kind == FORMULA_SHL || term->kind == FORMULA_LSHR ||
               term->kind == FORMULA_ASHR) {
        shift(blast->circuit, term, in[0], in[1], out);
    } else {
        for (unsigned i = 0; i < term->bits; i++) {
            out[i] = bit_of(blast, term, in, i);
        }
    }
    if (term->kind == FORMULA_VARIABLE) {
        g_ptr_array_add(blast->variables, (void *)term);
    }
    g_hash_table_insert(blast->wires, (void *)term, out);
    return out;
}
