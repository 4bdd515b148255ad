/*
 * A choice is a tree over the input bits that decide it, where those are few.
 * It is then the same term however its index was worked out.
 */
#include "compiler/smt/cases.h"

#include <stdlib.h>

/* With no limit, each lookup of a chain would search all the earlier ones. */
#define MAX_INDEX_DEPTH 256

void formula_demand(GHashTable *demands, const Formula *term, unsigned bits)
{
    if (!term || MIN(bits, term->bits) <= demand_of(demands, term)) {
        return;
    }
    bits = MIN(bits, term->bits);
    g_hash_table_insert(demands, (void *)term, GUINT_TO_POINTER(bits));
    if (term->kind == FORMULA_EXTRACT) {
        formula_demand(demands, term->a, term->value + bits);
    } else if (term->kind == FORMULA_CONCAT) {
        formula_demand(demands, term->a, bits);
        formula_demand(demands, term->b, bits - MIN(bits, term->a->bits));
    } else {
        bool only_carries_up = term->kind == FORMULA_ITE ||
                               formula_is_bitwise(term->kind) ||
                               formula_is_arithmetic(term->kind);
        bits = only_carries_up ? bits : UINT_MAX;
        formula_demand(demands, term->a, bits);
        formula_demand(demands, term->b, bits);
        formula_demand(demands, term->c, bits);
    }
}

static int by_key(const void *first, const void *second)
{
    uint64_t a = ((const struct CaseVariable *)first)->variable->value;
    uint64_t b = ((const struct CaseVariable *)second)->variable->value;
    return (a > b) - (a < b);
}

bool cases_find(Cases *cases, GHashTable *demands)
{
    GHashTableIter nodes;
    void *key, *bits;

    *cases = (Cases){ 0 };
    g_hash_table_iter_init(&nodes, demands);
    while (g_hash_table_iter_next(&nodes, &key, &bits)) {
        const Formula *node = key;
        if (node->kind != FORMULA_VARIABLE) {
            continue;
        }
        cases->bits += GPOINTER_TO_UINT(bits);
        if (cases->bits > MAX_CASE_BITS) {
            return false;
        }
        cases->parts[cases->part_count++] =
            (struct CaseVariable){ node, GPOINTER_TO_UINT(bits) };
    }
    qsort(cases->parts, cases->part_count, sizeof(*cases->parts), by_key);
    return true;
}

typedef struct Substitution {
    const Cases *cases;
    unsigned number;
    bool clears_the_rest; /* of the variables' bits */
    GHashTable *copies;
} Substitution;

static const Formula *value_in_case(const Substitution *s,
                                    const Formula *variable)
{
    const Formula *rest =
        s->clears_the_rest
            ? formula_constant(variable->owner, variable->bits, 0)
            : variable;
    unsigned number = s->number;

    for (unsigned i = 0; i < s->cases->part_count; i++) {
        unsigned bits = s->cases->parts[i].bits;
        if (s->cases->parts[i].variable == variable) {
            const Formula *low = formula_constant(rest->owner, bits, number);
            return bits == rest->bits
                       ? low
                       : formula_concat(
                             low,
                             formula_extract(rest, bits, rest->bits - bits));
        }
        number >>= bits;
    }
    return rest;
}

static const Formula *substitute(const Substitution *s, const Formula *node)
{
    if (!node || !node->bits || node->kind == FORMULA_CONSTANT) {
        return node;
    }
    const Formula *result = g_hash_table_lookup(s->copies, node);
    if (result) {
        return result;
    }
    if (node->kind == FORMULA_VARIABLE) {
        result = value_in_case(s, node);
    } else {
        const Formula *a = substitute(s, node->a), *b = substitute(s, node->b);
        result = formula_rebuild(node, a, b, substitute(s, node->c));
    }
    g_hash_table_insert(s->copies, (void *)node, (void *)result);
    return result;
}

const Formula *formula_in_case(const Formula *term, const Cases *cases,
                               unsigned number)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    return substitute(&(Substitution){ cases, number, false, copies }, term);
}

typedef struct Choice {
    uint64_t first;
    const Formula *const *choices;
    unsigned count;
    const Formula *otherwise;
} Choice;

static const Formula *chosen(const Choice *choice, uint64_t index)
{
    return index - choice->first < choice->count
               ? choice->choices[index - choice->first]
               : choice->otherwise;
}

/* NULL unless few input bits decide it. */
static const Formula *choose_by_inputs(const Choice *choice,
                                       const Formula *index)
{
    g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
    const Formula *row[1 << MAX_CASE_BITS] = { NULL };
    Cases cases;

    if (index->depth > MAX_INDEX_DEPTH) {
        return NULL;
    }
    formula_demand(table, index, index->bits);
    if (!cases_find(&cases, table)) {
        return NULL;
    }
    unsigned count = 1U << cases.bits;
    for (unsigned n = 0; n < count; n++) {
        g_hash_table_remove_all(table);
        const Formula *known =
            substitute(&(Substitution){ &cases, n, true, table }, index);
        if (known->kind != FORMULA_CONSTANT) {
            return NULL;
        }
        row[n] = chosen(choice, known->value);
    }
    for (unsigned i = 0; i < cases.part_count; i++) {
        for (unsigned j = 0; j < cases.parts[i].bits; j++) {
            const Formula *bit = formula_extract(cases.parts[i].variable, j, 1);
            count /= 2;
            for (size_t n = 0; n < count; n++) {
                row[n] = formula_ite(bit, row[2 * n + 1], row[2 * n]);
            }
        }
    }
    return row[0];
}

/* Among the 2^bits indices from `base`, by the index's lowest bits. */
static const Formula *choose_by_index(const Choice *choice,
                                      const Formula *index, unsigned bits,
                                      uint64_t base)
{
    if (bits == 0 || base >= choice->first + choice->count) {
        return chosen(choice, base);
    }
    const Formula *bit = formula_extract(index, --bits, 1);
    uint64_t upper = base + (UINT64_C(1) << bits);
    if (bit->kind == FORMULA_CONSTANT) {
        return choose_by_index(choice, index, bits, bit->value ? upper : base);
    }
    const Formula *if_clear = choose_by_index(choice, index, bits, base);
    return formula_ite(bit, choose_by_index(choice, index, bits, upper),
                       if_clear);
}

const Formula *formula_choose(const Formula *index, uint64_t first,
                              const Formula *const *choices, unsigned count,
                              const Formula *otherwise)
{
    const Choice choice = { first, choices, count, otherwise };

    index = formula_extract(index, 0, formula_significant_bits(index, false));
    const Formula *tree = choose_by_inputs(&choice, index);
    return tree ? tree : choose_by_index(&choice, index, index->bits, 0);
}
