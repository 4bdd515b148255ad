/* Interns terms, and cuts and joins their pieces. */
#include "compiler/smt/formula.h"

struct Formulas {
    Arena *arena;
    GHashTable *known;
    unsigned depth;
};

static guint hash_term(const void *data)
{
    const Formula *term = data;
    const uint64_t words[] = { term->kind | (uint64_t)term->bits << 8,
                               term->value, (uintptr_t)term->a,
                               (uintptr_t)term->b, (uintptr_t)term->c };
    uint64_t hash = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        hash = (hash ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

static gboolean are_equal(const void *first, const void *second)
{
    const Formula *x = first, *y = second;
    return x->kind == y->kind && x->bits == y->bits && x->value == y->value &&
           x->a == y->a && x->b == y->b && x->c == y->c;
}

Formulas *formulas_new(void)
{
    Arena *arena = arena_new();

    return ARENA_MAKE(arena, Formulas, arena,
                      ARENA_OWN(arena, g_hash_table_new(hash_term, are_equal),
                                g_hash_table_unref),
                      0);
}

void formulas_free(Formulas *terms)
{
    arena_free(terms->arena);
}

unsigned formulas_count(const Formulas *terms)
{
    return g_hash_table_size(terms->known);
}

unsigned formulas_depth(const Formulas *terms)
{
    return terms->depth;
}

static unsigned depth_of(const Formula *term)
{
    return term ? term->depth : 0;
}

const Formula *formula_make(Formulas *terms, Formula shape)
{
    Formula *term = g_hash_table_lookup(terms->known, &shape);

    if (!term) {
        shape.owner = terms;
        shape.id = formulas_count(terms);
        shape.depth = 1 + MAX(depth_of(shape.a),
                              MAX(depth_of(shape.b), depth_of(shape.c)));
        terms->depth = MAX(terms->depth, shape.depth);
        term = arena_copy(terms->arena, &shape, sizeof(shape));
        g_hash_table_add(terms->known, term);
    }
    return term;
}

const Formula *formula_constant(Formulas *terms, unsigned bits, uint64_t value)
{
    if (bits > 64) {
        return formula_concat(formula_constant(terms, 64, value),
                              formula_constant(terms, bits - 64, 0));
    }
    value &= UINT64_MAX >> (64 - bits);
    return FORMULA(terms, FORMULA_CONSTANT, bits, .value = value);
}

const Formula *formula_variable(Formulas *terms, unsigned bits, uint64_t key)
{
    return FORMULA(terms, FORMULA_VARIABLE, bits, .value = key);
}

const Formula *formula_unspecified(Formulas *terms, unsigned bits)
{
    return FORMULA(terms, FORMULA_UNSPECIFIED, bits,
                   .value = formulas_count(terms));
}

bool formula_is(const Formula *term, uint64_t value)
{
    return term->kind == FORMULA_CONSTANT && term->value == value;
}

const Formula *formula_lowest_piece(const Formula *term)
{
    return term->kind == FORMULA_CONCAT ? term->a : term;
}

static const Formula *higher_pieces(const Formula *term)
{
    return term->kind == FORMULA_CONCAT ? term->b : NULL;
}

const Formula *formula_repeat(const Formula *bit, unsigned bits)
{
    if (bits == 1) {
        return bit;
    }
    if (bit->kind != FORMULA_CONSTANT) {
        return FORMULA(bit->owner, FORMULA_REPEAT, bits, .a = bit);
    }
    const Formula *low =
        formula_constant(bit->owner, MIN(bits, 64), -bit->value);
    return bits > 64 ? formula_concat(low, formula_repeat(bit, bits - 64))
                     : low;
}

static const Formula *extract_piece(const Formula *piece, unsigned first,
                                    unsigned bits)
{
    if (bits == piece->bits) {
        return piece;
    }
    switch (piece->kind) {
    case FORMULA_CONSTANT:
        return formula_constant(piece->owner, bits, piece->value >> first);
    case FORMULA_REPEAT:
        return formula_repeat(piece->a, bits);
    case FORMULA_EXTRACT:
        return extract_piece(piece->a, piece->value + first, bits);
    default:
        return FORMULA(piece->owner, FORMULA_EXTRACT, bits, .a = piece,
                       .value = first);
    }
}

static const Formula *repeated_bit(const Formula *piece)
{
    return piece->kind == FORMULA_REPEAT ? piece->a
           : piece->bits == 1            ? piece
                                         : NULL;
}

/* One piece for the two, or NULL. */
static const Formula *merge(const Formula *low, const Formula *high)
{
    unsigned bits = low->bits + high->bits;

    if (low->kind == FORMULA_CONSTANT) {
        return high->kind == FORMULA_CONSTANT && bits <= 64
                   ? formula_constant(low->owner, bits,
                                      low->value | high->value << low->bits)
                   : NULL;
    }
    if (low->kind == FORMULA_EXTRACT && high->kind == FORMULA_EXTRACT &&
        low->a == high->a && low->value + low->bits == high->value) {
        return extract_piece(low->a, low->value, bits);
    }
    if (repeated_bit(low) && repeated_bit(low) == repeated_bit(high)) {
        return formula_repeat(repeated_bit(low), bits);
    }
    return NULL;
}

const Formula *formula_concat(const Formula *low, const Formula *high)
{
    if (!high) {
        return low;
    }
    if (low->kind == FORMULA_CONCAT) {
        return formula_concat(low->a, formula_concat(low->b, high));
    }
    const Formula *next = formula_lowest_piece(high);
    const Formula *merged = merge(low, next);
    if (merged) {
        return formula_concat(merged, higher_pieces(high));
    }
    /* A slice takes its own next bit back from a run of that bit. */
    if (next->kind == FORMULA_REPEAT && low->kind == FORMULA_EXTRACT &&
        next->a != low && merge(low, next->a)) {
        return formula_concat(
            merge(low, next->a),
            formula_concat(formula_repeat(next->a, next->bits - 1),
                           higher_pieces(high)));
    }
    return FORMULA(low->owner, FORMULA_CONCAT, low->bits + high->bits, .a = low,
                   .b = high);
}

const Formula *formula_join(const Formula *const *parts, unsigned count)
{
    const Formula *whole = NULL;

    while (count--) {
        whole = formula_concat(parts[count], whole);
    }
    return whole;
}

const Formula *formula_extract(const Formula *term, unsigned first_bit,
                               unsigned bits)
{
    g_assert(bits > 0 && first_bit + bits <= term->bits);
    while (first_bit >= formula_lowest_piece(term)->bits) {
        first_bit -= term->a->bits;
        term = term->b;
    }
    if (bits == term->bits) {
        return term;
    }
    const Formula *piece = formula_lowest_piece(term);
    unsigned taken = MIN(bits, piece->bits - first_bit);
    return formula_concat(
        extract_piece(piece, first_bit, taken),
        taken < bits ? formula_extract(term->b, 0, bits - taken) : NULL);
}

const Formula *formula_resize(const Formula *term, unsigned bits,
                              bool is_signed)
{
    if (bits <= term->bits) {
        return formula_extract(term, 0, bits);
    }
    const Formula *fill =
        is_signed ? top_bit(term) : formula_constant(term->owner, 1, 0);
    return formula_concat(term, formula_repeat(fill, bits - term->bits));
}

/* The bits up to the highest that may differ from `fill`. */
static unsigned bits_below_fill(const Formula *term, const Formula *fill)
{
    const Formula *piece = formula_lowest_piece(term);
    const Formula *rest = higher_pieces(term);
    unsigned above = rest ? bits_below_fill(rest, fill) : 0;

    if (above) {
        return piece->bits + above;
    }
    if (piece->kind == FORMULA_CONSTANT && fill->kind == FORMULA_CONSTANT) {
        uint64_t others =
            piece->value ^ formula_repeat(fill, piece->bits)->value;
        return others ? 64 - __builtin_clzll(others) : 0;
    }
    if (repeated_bit(piece) == fill) {
        return 0;
    }
    return piece->bits - (extract_piece(piece, piece->bits - 1, 1) == fill);
}

unsigned formula_significant_bits(const Formula *term, bool is_signed)
{
    if (is_signed) {
        return bits_below_fill(term, top_bit(term)) + 1;
    }
    unsigned bits = bits_below_fill(term, formula_constant(term->owner, 1, 0));
    return MAX(bits, 1);
}
