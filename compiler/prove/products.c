/*
 * Multipliers are slow for a solver, which seldom needs to see inside them. So
 * this copies a formula with unknowns for its products. An unknown stands for
 * the exact product of two factors, and also serves any product that is derived
 * from that one: its low bits, or the same bits read with other signs.
 */
#include "compiler/prove/decide.h"

#include "compiler/smt/cases.h"

#define LIMB_BITS 16
#define MAX_LINKED 4

typedef struct Factor {
    const Formula *bits;
    bool is_signed;
} Factor;

typedef struct Product {
    Factor factors[2];
    const Formula *value;
} Product;

typedef struct Hider {
    Hiding hiding;
    GHashTable *demands; /* by node: how many of its low bits matter */
    GHashTable *copies;
    GArray *products, *quotients; /* of Product */
    bool is_of_use; /* this way of hiding has found something to do */
} Hider;

static const Formula *sized(Factor factor, unsigned bits)
{
    return formula_resize(factor.bits, bits, factor.is_signed);
}

/* The shortest factor that has the same lowest `bits` bits. */
static Factor shortened(Factor factor, unsigned bits)
{
    const Formula *low = sized(factor, bits);
    unsigned as_signed = formula_significant_bits(low, true);
    unsigned as_unsigned = formula_significant_bits(low, false);

    return (Factor){ formula_extract(low, 0, MIN(as_signed, as_unsigned)),
                     as_signed < as_unsigned };
}

static const Formula *shifted(const Formula *term, unsigned count)
{
    return formula_binary(
        FORMULA_SHL, term,
        formula_constant(term->owner, term->bits, MIN(count, term->bits)));
}

/* The largest magnitude among its negative values, or among the others. */
static uint64_t magnitude(Factor factor, bool is_negative)
{
    const uint64_t limit = UINT64_C(1)
                           << (factor.bits->bits - factor.is_signed);

    return !is_negative ? limit - 1 : factor.is_signed ? limit : 0;
}

/* The same for the product, which must fit 64 bits. */
static uint64_t product_magnitude(const Factor *factors, bool is_negative)
{
    return MAX(
        magnitude(factors[0], false) * magnitude(factors[1], is_negative),
        magnitude(factors[0], true) * magnitude(factors[1], !is_negative));
}

static Factor value_of(const Product *product)
{
    return (Factor){ product->value, product->factors[0].is_signed ||
                                         product->factors[1].is_signed };
}

/* An unknown within the product's bounds. */
static const Formula *stand_in(const Factor *factors)
{
    Formulas *terms = factors[0].bits->owner;
    unsigned bits = factors[0].bits->bits + factors[1].bits->bits;
    const Formula *unknown = formula_unspecified(terms, bits);
    FormulaKind less = factors[0].is_signed || factors[1].is_signed
                           ? FORMULA_SLT
                           : FORMULA_ULT;

    if (bits > 64) {
        return unknown;
    }
    const uint64_t least = -product_magnitude(factors, true);
    const uint64_t most = product_magnitude(factors, false);
    const Formula *is_outside = formula_binary(
        FORMULA_OR,
        formula_binary(less, unknown, formula_constant(terms, bits, least)),
        formula_binary(less, formula_constant(terms, bits, most), unknown));
    return formula_ite(is_outside, formula_constant(terms, bits, 0), unknown);
}

static bool agree(Factor a, Factor b, unsigned bits)
{
    return a.bits == b.bits || sized(a, bits) == sized(b, bits);
}

/* Turns `old * other` into `new * other`. Old and new differ only in sign. */
static const Formula *change_sign(const Formula *product, Factor old,
                                  Factor new, Factor other)
{
    unsigned bits = product->bits, length = new.bits->bits;

    if (sized(old, bits) == sized(new, bits)) {
        return product;
    }
    const Formula *top =
        formula_repeat(formula_extract(new.bits, length - 1, 1), bits);
    return formula_binary(
        new.is_signed ? FORMULA_SUB : FORMULA_ADD, product,
        shifted(formula_binary(FORMULA_AND, top, sized(other, bits)), length));
}

/* The low bits of a * b from a product that is already hidden, or NULL. */
static const Formula *derive(const Hider *hider, Factor a, Factor b,
                             unsigned bits)
{
    for (unsigned i = 0; i < 2 * hider->products->len; i++) {
        const Product *known = &g_array_index(hider->products, Product, i / 2);
        Factor x = known->factors[i % 2], y = known->factors[1 - i % 2];
        if (agree(a, x, bits) && agree(b, y, bits)) {
            const Formula *product = sized(value_of(known), bits);
            return change_sign(change_sign(product, x, a, y), y, b, a);
        }
    }
    return NULL;
}

static const Formula *are_equal(Factor a, Factor b, unsigned bits)
{
    return formula_binary(FORMULA_EQ, sized(a, bits), sized(b, bits));
}

/* A term that is `value`, or an earlier result if its operands equal these. */
static const Formula *link_to(Hider *hider, const GArray *earlier,
                              const Factor *operands, unsigned operand_bits,
                              const Formula *value)
{
    if (hider->hiding != HIDING_LINKED || earlier->len >= MAX_LINKED) {
        return value;
    }
    for (unsigned i = 2 * earlier->len; i--;) {
        const Product *known = &g_array_index(earlier, Product, i / 2);
        if (i % 2 && earlier != hider->products) {
            continue;
        }
        const Formula *is_same = formula_binary(
            FORMULA_AND,
            are_equal(operands[0], known->factors[i % 2], operand_bits),
            are_equal(operands[1], known->factors[1 - i % 2], operand_bits));
        value =
            formula_ite(is_same, sized(value_of(known), value->bits), value);
        hider->is_of_use = true;
    }
    return value;
}

static const Formula *multiply(Hider *hider, Factor a, Factor b, unsigned bits);

static const Formula *multiply_limbs(Hider *hider, Factor a, Factor b,
                                     unsigned bits)
{
    Factor low = { formula_extract(a.bits, 0, LIMB_BITS), false };
    Factor high = { formula_extract(a.bits, LIMB_BITS,
                                    a.bits->bits - LIMB_BITS),
                    a.is_signed };
    const Formula *upper = multiply(hider, high, b, bits - LIMB_BITS);

    hider->is_of_use = true;
    return formula_binary(
        FORMULA_ADD, multiply(hider, low, b, bits),
        shifted(formula_resize(upper, bits, false), LIMB_BITS));
}

static const Formula *multiply(Hider *hider, Factor a, Factor b, unsigned bits)
{
    a = shortened(a, bits);
    b = shortened(b, bits);
    if (hider->hiding == HIDING_LIMBS &&
        MAX(a.bits->bits, b.bits->bits) > LIMB_BITS) {
        return a.bits->bits > LIMB_BITS ? multiply_limbs(hider, a, b, bits)
                                        : multiply_limbs(hider, b, a, bits);
    }
    const Formula *value = derive(hider, a, b, bits);
    if (!value) {
        Product product = { { a, b }, NULL };
        product.value = stand_in(product.factors);
        value = link_to(hider, hider->products, product.factors, bits,
                        sized(value_of(&product), bits));
        if (hider->hiding == HIDING_LINKED) {
            value = formula_ite(formula_binary(FORMULA_AND, formula_any(a.bits),
                                               formula_any(b.bits)),
                                value, formula_constant(value->owner, bits, 0));
        }
        g_array_append_val(hider->products, product);
    }
    return value;
}

static const Formula *divide(Hider *hider, const Formula *a, const Formula *b)
{
    Product quotient = { { { a, false }, { b, false } },
                         formula_unspecified(a->owner, a->bits) };
    unsigned bits = a->bits;

    FOR_ARRAY (const Product, earlier, hider->quotients) {
        bits = MAX(bits, earlier->value->bits);
    }
    const Formula *value = link_to(hider, hider->quotients, quotient.factors,
                                   bits, quotient.value);
    g_array_append_val(hider->quotients, quotient);
    return value;
}

static bool is_product(const Formula *node)
{
    return node->kind == FORMULA_MUL && node->b->kind != FORMULA_CONSTANT;
}

/* Only the low bits that `demands` asks for need be right in the copy. */
static const Formula *copy(Hider *hider, const Formula *node)
{
    if (!node || !node->a || !demand_of(hider->demands, node)) {
        return node;
    }
    const Formula *result = g_hash_table_lookup(hider->copies, node);
    if (result) {
        return result;
    }
    Formula shape = *node;
    shape.a = copy(hider, node->a);
    shape.b = copy(hider, node->b);
    shape.c = copy(hider, node->c);
    if (is_product(node)) {
        result = formula_resize(multiply(hider, (Factor){ shape.a, false },
                                         (Factor){ shape.b, false },
                                         demand_of(hider->demands, node)),
                                node->bits, false);
    } else if (node->kind == FORMULA_UDIV) {
        result = divide(hider, shape.a, shape.b);
    } else {
        result = formula_rebuild(node, shape.a, shape.b, shape.c);
    }
    hider->is_of_use |= hider->hiding == HIDING_WHOLE && result != node;
    g_hash_table_insert(hider->copies, (void *)node, (void *)result);
    return result;
}

/* Short products that are used whole go first, as others derive from them. */
static unsigned lateness(const Hider *hider, const Formula *node)
{
    unsigned bits = demand_of(hider->demands, node);
    unsigned a = shortened((Factor){ node->a, false }, bits).bits->bits;
    unsigned b = shortened((Factor){ node->b, false }, bits).bits->bits;

    return MAX(a, b) < bits ? a + b : UINT_MAX - bits;
}

static int by_lateness(const void *first, const void *second, void *hider)
{
    const Formula *x = *(const Formula *const *)first;
    const Formula *y = *(const Formula *const *)second;
    unsigned a = lateness(hider, x), b = lateness(hider, y);

    return a != b ? (a > b) - (a < b) : (x->id > y->id) - (x->id < y->id);
}

const Formula *hide_products(const Formula *formula, Hiding hiding)
{
    g_autoptr(Arena) arena = arena_new();
    GHashTable *demands = arena_table(arena);
    GPtrArray *order = arena_list(arena);
    Hider hider = { hiding, demands, arena_table(arena),
                    ARENA_ARRAY(arena, Product),
                    .quotients = ARENA_ARRAY(arena, Product) };
    GHashTableIter nodes;
    void *node;

    formula_demand(demands, formula, formula->bits);
    g_hash_table_iter_init(&nodes, demands);
    while (g_hash_table_iter_next(&nodes, &node, NULL)) {
        if (is_product(node)) {
            g_ptr_array_add(order, node);
        }
    }
    g_ptr_array_sort_with_data(order, by_lateness, &hider);
    for (unsigned i = 0; i < order->len; i++) {
        copy(&hider, order->pdata[i]);
    }
    const Formula *result = copy(&hider, formula);
    return hider.is_of_use ? result : NULL;
}
