/*
 * Solvers find it hard to show that two sums of products are equal, so this
 * tries algebra first. It expands a - b, modulo 2^bits, into a polynomial whose
 * unknowns are single bits, and sees whether all terms cancel.
 *
 * The upper bits of a sum or product are unknowns too, and its lowest bit is
 * written as the exact result less those. When all its bits are used they
 * cancel, which leaves its operands, however it was cut up on the way.
 */
#include "compiler/prove/decide.h"

#define MAX_STEPS 400000

/* Names a bit of a formula. Never 0, and below 2^32. */
typedef uint64_t Unknown;

typedef struct Expansion {
    /* Coefficients, scaled so that 2^64 is the modulus, by pair of unknowns. */
    GHashTable *coefficients;
    unsigned steps;
    bool has_failed;
} Expansion;

/* What the value being expanded is multiplied by. */
typedef struct Factor {
    uint64_t coefficient;
    Unknown unknowns[2];
    const struct Pending *pending;
} Factor;

/* A value that has yet to be expanded into the same product. */
typedef struct Pending {
    const Formula *value;
    bool is_signed;
    const struct Pending *next;
} Pending;

static void expand(Expansion *expansion, const Formula *value, bool is_signed,
                   Factor factor);

static Factor times(Factor factor, uint64_t number)
{
    factor.coefficient *= number;
    return factor;
}

static uint64_t power(unsigned exponent)
{
    return exponent < 64 ? UINT64_C(1) << exponent : 0;
}

static void add_factor(Expansion *expansion, Factor factor)
{
    const Pending *pending = factor.pending;

    expansion->has_failed |= ++expansion->steps > MAX_STEPS;
    if (factor.coefficient == 0 || expansion->has_failed) {
        return;
    }
    if (pending) {
        factor.pending = pending->next;
        expand(expansion, pending->value, pending->is_signed, factor);
        return;
    }
    Unknown x = factor.unknowns[0], y = factor.unknowns[1];
    void *key = GSIZE_TO_POINTER(MAX(x, y) << 32 | MIN(x, y));
    uint64_t sum =
        GPOINTER_TO_SIZE(g_hash_table_lookup(expansion->coefficients, key)) +
        factor.coefficient;
    if (sum) {
        g_hash_table_insert(expansion->coefficients, key,
                            GSIZE_TO_POINTER(sum));
    } else {
        g_hash_table_remove(expansion->coefficients, key);
    }
}

/* Bit number `node->bits` stands for how often the node has wrapped. */
static void add_unknown(Expansion *expansion, const Formula *node, unsigned bit,
                        Factor factor)
{
    if (factor.coefficient == 0) {
        return;
    }
    expansion->has_failed |=
        factor.unknowns[1] || bit >= 1 << 9 || node->id >= 1 << 22;
    factor.unknowns[factor.unknowns[0] != 0] = (node->id << 9 | bit) + 1;
    add_factor(expansion, factor);
}

static void expand_product(Expansion *expansion, const Formula *a,
                           const Formula *b, bool is_signed, Factor factor)
{
    const Pending pending = { b, is_signed, factor.pending };

    factor.pending = &pending;
    expand(expansion, a, is_signed, factor);
}

/* Whether the node's exact result plainly fits it, read either way. */
static bool fits(const Formula *node, bool is_signed)
{
    unsigned a = formula_significant_bits(node->a, is_signed);
    unsigned b = formula_significant_bits(node->b, is_signed);
    unsigned plain_a = formula_significant_bits(node->a, false);
    unsigned plain_b = formula_significant_bits(node->b, false);

    switch (node->kind) {
    case FORMULA_ADD:
        return MAX(a, b) < node->bits;
    case FORMULA_SUB:
        return is_signed &&
               (MAX(a, b) < node->bits || MAX(plain_a, plain_b) < node->bits);
    default:
        return MIN(a + b, MIN(a + plain_b, plain_a + b)) <= node->bits;
    }
}

static void expand_lowest_bit(Expansion *expansion, const Formula *node,
                              Factor factor)
{
    bool is_signed = !fits(node, false) && fits(node, true);

    if (node->kind == FORMULA_MUL) {
        expand_product(expansion, node->a, node->b, is_signed, factor);
    } else {
        expand(expansion, node->a, is_signed, factor);
        expand(expansion, node->b, is_signed,
               times(factor, node->kind == FORMULA_SUB ? -1 : 1));
    }
    for (unsigned bit = 1; bit < node->bits + !fits(node, is_signed); bit++) {
        bool is_sign = is_signed && bit == node->bits - 1;
        add_unknown(expansion, node, bit,
                    times(factor, is_sign ? power(bit) : -power(bit)));
    }
}

static void expand_bit(Expansion *expansion, const Formula *node, unsigned bit,
                       Factor factor)
{
    FormulaKind kind = node->kind;

    if (factor.coefficient == 0) {
        return;
    }
    if (bit == 0 && node->bits > 1 &&
        (kind == FORMULA_ADD || kind == FORMULA_SUB || kind == FORMULA_MUL)) {
        expand_lowest_bit(expansion, node, factor);
    } else if (kind == FORMULA_AND || kind == FORMULA_OR ||
               kind == FORMULA_XOR) {
        /* On bits, these are ab, a + b - ab and a + b - 2ab. */
        const Formula *a = formula_extract(node->a, bit, 1);
        const Formula *b = formula_extract(node->b, bit, 1);
        if (kind != FORMULA_AND) {
            expand(expansion, a, false, factor);
            expand(expansion, b, false, factor);
        }
        expand_product(expansion, a, b, false,
                       times(factor, kind == FORMULA_AND  ? 1
                                     : kind == FORMULA_OR ? -1
                                                          : -2));
    } else {
        add_unknown(expansion, node, bit, factor);
    }
}

static void expand(Expansion *expansion, const Formula *value, bool is_signed,
                   Factor factor)
{
    expansion->has_failed |= ++expansion->steps > MAX_STEPS;
    if (factor.coefficient == 0 || expansion->has_failed) {
        return;
    }
    if (is_signed) {
        unsigned bits = formula_significant_bits(value, true);
        expand(expansion, formula_extract(value, 0, bits), false, factor);
        expand(expansion, formula_extract(value, bits - 1, 1), false,
               times(factor, -power(bits)));
    } else if (value->kind == FORMULA_CONSTANT) {
        add_factor(expansion, times(factor, value->value));
    } else if (value->kind == FORMULA_CONCAT) {
        expand(expansion, value->a, false, factor);
        expand(expansion, value->b, false,
               times(factor, power(value->a->bits)));
    } else if (value->kind == FORMULA_REPEAT) {
        expand(expansion, value->a, false,
               times(factor, power(value->bits) - 1));
    } else {
        bool is_slice = value->kind == FORMULA_EXTRACT;
        for (unsigned i = 0; i < value->bits; i++) {
            expand_bit(expansion, is_slice ? value->a : value,
                       is_slice ? value->value + i : i,
                       times(factor, power(i)));
        }
    }
}

static guint hash_pair(const void *key)
{
    return GPOINTER_TO_SIZE(key) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

bool algebra_shows_equal(const Formula *a, const Formula *b)
{
    if (a->bits > 64) {
        return false;
    }
    g_autoptr(GHashTable) coefficients = g_hash_table_new(hash_pair, NULL);
    Expansion expansion = { .coefficients = coefficients };
    const Factor unit = { .coefficient = power(64 - a->bits) };

    expand(&expansion, a, false, unit);
    expand(&expansion, b, false, times(unit, -1));
    return !expansion.has_failed && g_hash_table_size(coefficients) == 0;
}
