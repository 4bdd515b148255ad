/* Copies a formula, with unknowns for its products. */
#include "compiler/prove/products.h"

#include <gmp.h>

/* The least and the greatest value of a factor, read as signed. */
static void bound_factor(const Formula *factor, mpz_t ends[2])
{
    unsigned as_signed = formula_significant_bits(factor, true);
    unsigned as_unsigned = formula_significant_bits(factor, false);

    mpz_inits(ends[0], ends[1], NULL);
    mpz_setbit(ends[1], as_signed - 1);
    if (as_unsigned >= as_signed) {
        mpz_neg(ends[0], ends[1]);
    }
    mpz_sub_ui(ends[1], ends[1], 1);
}

/* False unless every product fits the node as a signed number. */
static bool bound_product(const Formula *node, int64_t *least, int64_t *most)
{
    mpz_t a[2], b[2], corner;
    bool fits = node->bits <= 64;

    bound_factor(node->a, a);
    bound_factor(node->b, b);
    mpz_init(corner);
    *least = *most = 0;
    for (unsigned i = 0; i < 4 && fits; i++) {
        mpz_mul(corner, a[i / 2], b[i % 2]);
        fits = mpz_sizeinbase(corner, 2) < node->bits;
        *least = MIN(*least, mpz_get_si(corner));
        *most = MAX(*most, mpz_get_si(corner));
    }
    mpz_clears(a[0], a[1], b[0], b[1], corner, NULL);
    return fits;
}

static const Formula *stand_in(const Formula *node)
{
    const Formula *unknown = formula_unspecified(node->owner, node->bits);
    int64_t least, most;

    if (!bound_product(node, &least, &most)) {
        return unknown;
    }
    const Formula *is_outside = formula_binary(
        FORMULA_OR,
        formula_binary(FORMULA_SLT, unknown,
                       formula_constant(node->owner, node->bits, least)),
        formula_binary(FORMULA_SLT,
                       formula_constant(node->owner, node->bits, most),
                       unknown));
    return formula_make(node->owner, (Formula){ .kind = FORMULA_ITE,
                                                .bits = node->bits,
                                                .a = is_outside,
                                                .b = formula_constant(
                                                    node->owner, node->bits, 0),
                                                .c = unknown });
}

static const Formula *copy(const Formula *node, GHashTable *copies)
{
    if (!node || !node->a) {
        return node;
    }
    const Formula *result = g_hash_table_lookup(copies, node);
    if (result) {
        return result;
    }
    if (node->kind == FORMULA_MUL && node->b->kind != FORMULA_CONSTANT) {
        result = stand_in(node);
    } else {
        Formula shape = *node;
        shape.a = copy(node->a, copies);
        shape.b = copy(node->b, copies);
        shape.c = copy(node->c, copies);
        result = formula_make(node->owner, shape);
    }
    g_hash_table_insert(copies, (void *)node, (void *)result);
    return result;
}

const Formula *hide_products(const Formula *formula)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    return copy(formula, copies);
}
