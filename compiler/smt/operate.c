/*
 * Operations on terms. Each works piece by piece where it can, and otherwise in
 * the fewest bits that hold its result, so that the same arithmetic done in
 * lanes of different widths tends to give the same term.
 */
#include "compiler/smt/formula.h"

static const Formula *node(FormulaKind kind, const Formula *a, const Formula *b)
{
    bool commutes = formula_is_bitwise(kind) || kind == FORMULA_ADD ||
                    kind == FORMULA_MUL || kind == FORMULA_EQ;
    bool compares =
        kind == FORMULA_EQ || kind == FORMULA_ULT || kind == FORMULA_SLT;
    bool swaps = commutes && (a->kind == FORMULA_CONSTANT ||
                              (b->kind != FORMULA_CONSTANT && a->id > b->id));

    return FORMULA(a->owner, kind, compares ? 1 : a->bits, .a = swaps ? b : a,
                   .b = swaps ? a : b);
}

static const Formula *bits_from(const Formula *term, unsigned first)
{
    return formula_extract(term, first, term->bits - first);
}

static int64_t signed_value(const Formula *constant)
{
    unsigned unused = 64 - constant->bits;
    return (int64_t)(constant->value << unused) >> unused;
}

static bool is_ones(const Formula *term)
{
    return term->kind == FORMULA_CONSTANT && signed_value(term) == -1;
}

static bool is_inverse(const Formula *term)
{
    return term->kind == FORMULA_XOR && is_ones(term->b);
}

/* The width of the lowest piece; of a constant, of its lowest equal bits. */
static unsigned run_bits(const Formula *term)
{
    const Formula *piece = formula_lowest_piece(term);
    if (piece->kind != FORMULA_CONSTANT) {
        return piece->bits;
    }
    uint64_t others = piece->value ^ -(piece->value & 1);
    return MIN(others ? (unsigned)__builtin_ctzll(others) : 64, piece->bits);
}

/* Both are one piece; a constant is all zeros or all ones. */
static const Formula *combine_runs(FormulaKind kind, const Formula *a,
                                   const Formula *b)
{
    if (a->kind == FORMULA_CONSTANT) {
        const Formula *constant = a;
        a = b;
        b = constant;
    }
    if (formula_is(b, 0)) {
        return kind == FORMULA_AND ? b : a;
    }
    if (a == b) {
        return kind == FORMULA_XOR ? like(a, 0) : a;
    }
    if (is_ones(b) && kind != FORMULA_XOR) {
        return kind == FORMULA_AND ? a : b;
    }
    if (is_ones(b) && (formula_is(a, 0) || is_inverse(a))) {
        return is_inverse(a) ? a->a : b;
    }
    for (unsigned i = 0; kind == FORMULA_XOR && i < 2; i++) {
        const Formula *outer = i ? a : b, *inner = i ? b : a;
        if (inner->kind == FORMULA_XOR &&
            (inner->a == outer || inner->b == outer)) {
            return inner->a == outer ? inner->b : inner->a;
        }
    }
    if (a->kind == FORMULA_REPEAT &&
        (b->kind == FORMULA_REPEAT || is_ones(b))) {
        return formula_repeat(
            combine_runs(kind, a->a, formula_extract(b, 0, 1)), a->bits);
    }
    return node(kind, a, b);
}

static const Formula *bitwise(FormulaKind kind, const Formula *a,
                              const Formula *b)
{
    unsigned bits = MIN(run_bits(a), run_bits(b));
    const Formula *low = combine_runs(kind, formula_extract(a, 0, bits),
                                      formula_extract(b, 0, bits));

    return bits == a->bits
               ? low
               : formula_concat(low, bitwise(kind, bits_from(a, bits),
                                             bits_from(b, bits)));
}

/* The fewest bits that hold both, extended one way or the other. */
static unsigned common_bits(const Formula *a, const Formula *b, bool is_signed)
{
    unsigned first = formula_significant_bits(a, is_signed);
    unsigned second = formula_significant_bits(b, is_signed);
    return MAX(first, second);
}

static bool starts_with(const Formula *term, unsigned bit)
{
    const Formula *piece = formula_lowest_piece(term);
    return piece->kind == FORMULA_CONSTANT && (piece->value & 1) == bit;
}

/* The bits up to the first that no carry or borrow can pass. */
static unsigned carry_chain_bits(FormulaKind kind, const Formula *a,
                                 const Formula *b)
{
    unsigned at = 0;

    while (at < a->bits) {
        const Formula *x = bits_from(a, at), *y = bits_from(b, at);
        if (starts_with(x, kind == FORMULA_SUB) && starts_with(y, 0)) {
            return at + 1;
        }
        at += MIN(run_bits(x), run_bits(y));
    }
    return at;
}

/* (x << n) - x, for one bit x, is n copies of it. NULL if it is not so. */
static const Formula *subtract_into_mask(const Formula *a, const Formula *b)
{
    unsigned run = run_bits(a);
    const Formula *bit = formula_extract(b, 0, 1);

    if (!starts_with(a, 0) ||
        formula_extract(b, 0, run) != formula_resize(bit, run, false)) {
        return NULL;
    }
    if (run == a->bits) {
        return formula_repeat(bit, run);
    }
    if (formula_extract(a, run, 1) != bit) {
        return NULL;
    }
    const Formula *rest = formula_constant(a->owner, 1, 0);
    if (run + 1 < a->bits) {
        rest = formula_concat(rest, bits_from(a, run + 1));
    }
    return formula_concat(formula_repeat(bit, run),
                          formula_binary(FORMULA_SUB, rest, bits_from(b, run)));
}

static const Formula *add_or_subtract(FormulaKind kind, const Formula *a,
                                      const Formula *b)
{
    if (kind == FORMULA_ADD && starts_with(a, 0) && !starts_with(b, 0)) {
        return add_or_subtract(kind, b, a);
    }
    if (a == b) {
        return kind == FORMULA_SUB ? like(a, 0)
                                   : formula_binary(FORMULA_SHL, a, like(a, 1));
    }
    const Formula *mask = kind == FORMULA_SUB ? subtract_into_mask(a, b) : NULL;
    if (mask) {
        return mask;
    }
    bool keeps_a = starts_with(b, 0);
    unsigned bits = keeps_a ? run_bits(b) : carry_chain_bits(kind, a, b);
    if (bits < a->bits) {
        return formula_concat(
            formula_binary(kind, formula_extract(a, 0, bits),
                           formula_extract(b, 0, bits)),
            formula_binary(kind, bits_from(a, bits), bits_from(b, bits)));
    }
    if (keeps_a) {
        return a;
    }
    bits = common_bits(a, b, true) + 1;
    if (kind == FORMULA_SUB) {
        unsigned unsigned_bits = common_bits(a, b, false) + 1;
        bits = MIN(bits, unsigned_bits);
    }
    bits = MIN(bits, a->bits);
    return formula_resize(
        node(kind, formula_extract(a, 0, bits), formula_extract(b, 0, bits)),
        a->bits, true);
}

static const Formula *shift_by(FormulaKind kind, const Formula *term,
                               uint64_t count)
{
    unsigned bits = term->bits;

    if (count >= bits) {
        return kind == FORMULA_ASHR ? shift_by(kind, term, bits - 1)
                                    : like(term, 0);
    }
    if (kind == FORMULA_SHL && count) {
        return formula_concat(formula_constant(term->owner, count, 0),
                              formula_extract(term, 0, bits - count));
    }
    return formula_resize(bits_from(term, count), bits, kind == FORMULA_ASHR);
}

/* Whether the term is a constant below 2^64, however wide. */
static bool read_constant(const Formula *term, uint64_t *value)
{
    unsigned bits = formula_significant_bits(term, false);
    const Formula *low = formula_extract(term, 0, bits);

    *value = low->value;
    return low->kind == FORMULA_CONSTANT;
}

/* Each bit times 2^run - 1 is a run of itself, if there is room above it. */
static const Formula *spread_bits(const Formula *term, unsigned run)
{
    unsigned bits =
        MIN(starts_with(term, 0) ? run_bits(term) : run, term->bits);
    const Formula *bit = formula_extract(term, 0, 1);

    if (formula_extract(term, 0, bits) != formula_resize(bit, bits, false)) {
        return NULL;
    }
    const Formula *low = formula_repeat(bit, bits);
    if (bits == term->bits) {
        return low;
    }
    const Formula *high = spread_bits(bits_from(term, bits), run);
    return high ? formula_concat(low, high) : NULL;
}

/* NULL unless it takes only a few shifts. */
static const Formula *multiply_by(const Formula *term, uint64_t factor)
{
    enum {
        MAX_SHIFTS = 8
    };
    unsigned shifts = __builtin_popcountll(factor);
    const Formula *sum = like(term, 0);

    if (shifts > 1 && (factor & (factor + 1)) == 0) {
        return spread_bits(term, shifts);
    }
    if (shifts > MAX_SHIFTS) {
        return NULL;
    }
    for (; factor; factor &= factor - 1) {
        sum = formula_binary(
            FORMULA_ADD, sum,
            shift_by(FORMULA_SHL, term, __builtin_ctzll(factor)));
    }
    return sum;
}

static const Formula *multiply(const Formula *a, const Formula *b)
{
    const Formula *factors[] = { a, b };
    unsigned bits = 0;
    bool are_signed[2], are_short = true;

    for (unsigned i = 0; i < 2; i++) {
        const Formula *factor = factors[i], *other = factors[!i];
        uint64_t value;
        const Formula *product =
            read_constant(factor, &value) ? multiply_by(other, value) : NULL;
        if (product) {
            return product;
        }
        unsigned zeros = starts_with(factor, 0) ? run_bits(factor) : 0;
        if (zeros) {
            return formula_concat(
                formula_extract(factor, 0, zeros),
                formula_binary(FORMULA_MUL, bits_from(factor, zeros),
                               formula_extract(other, 0, a->bits - zeros)));
        }
        unsigned as_signed = formula_significant_bits(factor, true);
        unsigned as_unsigned = formula_significant_bits(factor, false);
        are_signed[i] = as_signed < as_unsigned;
        are_short &= MIN(as_signed, as_unsigned) < a->bits;
        bits += MIN(as_signed, as_unsigned);
    }
    /* The whole product is one node, however much of it is used. */
    bits = are_short ? bits : MIN(bits, a->bits);
    return formula_resize(node(FORMULA_MUL,
                               formula_resize(a, bits, are_signed[0]),
                               formula_resize(b, bits, are_signed[1])),
                          a->bits, are_signed[0] || are_signed[1]);
}

static const Formula *compare(FormulaKind kind, const Formula *a,
                              const Formula *b)
{
    if (a == b) {
        return formula_constant(a->owner, 1, kind == FORMULA_EQ);
    }
    if (kind == FORMULA_SLT && formula_significant_bits(b, false) == 1 &&
        starts_with(b, 0)) {
        return bits_from(a, a->bits - 1);
    }
    unsigned bits = common_bits(a, b, true);
    unsigned unsigned_bits = common_bits(a, b, false);
    if (unsigned_bits < bits) {
        bits = unsigned_bits;
        kind = kind == FORMULA_SLT ? FORMULA_ULT : kind;
    }
    a = formula_extract(a, 0, bits);
    b = formula_extract(b, 0, bits);
    return kind == FORMULA_EQ && bits == 1
               ? formula_not(bitwise(FORMULA_XOR, a, b))
               : node(kind, a, b);
}

/* NULL for what is better done piece by piece, or left to the solver. */
static const Formula *fold(FormulaKind kind, const Formula *a, const Formula *b)
{
    switch (kind) {
    case FORMULA_AND:
        return like(a, a->value & b->value);
    case FORMULA_OR:
        return like(a, a->value | b->value);
    case FORMULA_XOR:
        return like(a, a->value ^ b->value);
    case FORMULA_ADD:
        return like(a, a->value + b->value);
    case FORMULA_SUB:
        return like(a, a->value - b->value);
    case FORMULA_MUL:
        return like(a, a->value * b->value);
    case FORMULA_EQ:
        return formula_constant(a->owner, 1, a == b);
    case FORMULA_ULT:
        return formula_constant(a->owner, 1, a->value < b->value);
    case FORMULA_SLT:
        return formula_constant(a->owner, 1, signed_value(a) < signed_value(b));
    default:
        return NULL;
    }
}

const Formula *formula_binary(FormulaKind kind, const Formula *a,
                              const Formula *b)
{
    g_assert(a->bits == b->bits);
    const Formula *folded =
        a->kind == FORMULA_CONSTANT && b->kind == FORMULA_CONSTANT
            ? fold(kind, a, b)
            : NULL;
    uint64_t count;

    if (folded) {
        return folded;
    }
    switch (kind) {
    case FORMULA_AND:
    case FORMULA_OR:
    case FORMULA_XOR:
        return bitwise(kind, a, b);
    case FORMULA_ADD:
    case FORMULA_SUB:
        return add_or_subtract(kind, a, b);
    case FORMULA_MUL:
        return multiply(a, b);
    case FORMULA_SHL:
    case FORMULA_LSHR:
    case FORMULA_ASHR:
        return read_constant(b, &count) ? shift_by(kind, a, count)
                                        : node(kind, a, b);
    case FORMULA_EQ:
    case FORMULA_ULT:
    case FORMULA_SLT:
        return compare(kind, a, b);
    default:
        return node(kind, a, b);
    }
}

const Formula *formula_not(const Formula *term)
{
    return bitwise(
        FORMULA_XOR, term,
        formula_repeat(formula_constant(term->owner, 1, 1), term->bits));
}

static const Formula *ite_by_bytes(const Formula *bit, const Formula *a,
                                   const Formula *b)
{
    if (a->bits == 8) {
        return formula_ite(bit, a, b);
    }
    unsigned half = a->bits / 16 * 8;
    const Formula *low = ite_by_bytes(bit, formula_extract(a, 0, half),
                                      formula_extract(b, 0, half));
    return formula_concat(
        low, ite_by_bytes(bit, bits_from(a, half), bits_from(b, half)));
}

const Formula *formula_ite(const Formula *bit, const Formula *a,
                           const Formula *b)
{
    if (bit->kind == FORMULA_CONSTANT || a == b) {
        return formula_is(bit, 0) ? b : a;
    }
    if (is_inverse(bit)) {
        return formula_ite(bit->a, b, a);
    }
    if (a->kind == FORMULA_ITE && a->a == bit) {
        return formula_ite(bit, a->b, b);
    }
    if (b->kind == FORMULA_ITE && b->a == bit) {
        return formula_ite(bit, a, b->c);
    }
    /* What is this long is a vector, whose lanes will be taken apart. */
    if (a->bits >= 256 && a->bits % 64 == 0) {
        return ite_by_bytes(bit, a, b);
    }
    if (a->bits > 0) {
        bool is_signed = common_bits(a, b, true) <= common_bits(a, b, false);
        unsigned bits = common_bits(a, b, is_signed);
        if (bits < a->bits) {
            return formula_resize(formula_ite(bit, formula_extract(a, 0, bits),
                                              formula_extract(b, 0, bits)),
                                  a->bits, is_signed);
        }
    }
    if (a->bits == 1 && (formula_is(b, 0) || formula_is(a, 1))) {
        return formula_is(b, 0) ? bitwise(FORMULA_AND, bit, a)
                                : bitwise(FORMULA_OR, bit, b);
    }
    return FORMULA(bit->owner, FORMULA_ITE, a->bits, .a = bit, .b = a, .c = b);
}

const Formula *formula_rebuild(const Formula *node, const Formula *a,
                               const Formula *b, const Formula *c)
{
    if (a == node->a && b == node->b && c == node->c) {
        return node;
    }
    switch (node->kind) {
    case FORMULA_EXTRACT:
        return formula_extract(a, node->value, node->bits);
    case FORMULA_REPEAT:
        return formula_repeat(a, node->bits);
    case FORMULA_CONCAT:
        return formula_concat(a, b);
    case FORMULA_ITE:
        return formula_ite(a, b, c);
    case FORMULA_LOAD:
    case FORMULA_APPLY:
        return FORMULA(a->owner, node->kind, node->bits, .a = a, .b = b,
                       .value = node->value);
    default:
        return formula_binary(node->kind, a, b);
    }
}

const Formula *formula_any(const Formula *term)
{
    return formula_not(formula_binary(FORMULA_EQ, term, like(term, 0)));
}

const Formula *formula_popcount(const Formula *term)
{
    if (term->bits == 1) {
        return term;
    }
    const Formula *low =
        formula_popcount(formula_extract(term, 0, term->bits / 2));
    const Formula *high = formula_popcount(bits_from(term, term->bits / 2));
    return formula_binary(FORMULA_ADD, formula_resize(low, term->bits, false),
                          formula_resize(high, term->bits, false));
}

const Formula *formula_bitlen(const Formula *term)
{
    const Formula *length = like(term, 0);

    for (unsigned i = 0; i < term->bits; i++) {
        length =
            formula_ite(formula_extract(term, i, 1), like(term, i + 1), length);
    }
    return length;
}
