/* Two ORs are equal if each term of either implies the other's like terms. */
#include "compiler/prove/flag.h"

const Formula *flag_of(const Formula *bits)
{
    if (bits->kind == FORMULA_CONCAT || bits->kind == FORMULA_OR) {
        return formula_binary(FORMULA_OR, flag_of(bits->a), flag_of(bits->b));
    }
    if (bits->kind == FORMULA_EXTRACT && bits->a->kind == FORMULA_OR) {
        return formula_binary(
            FORMULA_OR,
            flag_of(formula_extract(bits->a->a, bits->value, bits->bits)),
            flag_of(formula_extract(bits->a->b, bits->value, bits->bits)));
    }
    return formula_any(bits);
}

/* One term of an OR. */
typedef struct Cause {
    const Formula *term;
    GHashTable *variables;
} Cause;

static void cause_clear(void *data)
{
    g_hash_table_unref(((Cause *)data)->variables);
}

static void find_variables(const Formula *term, GHashTable *seen,
                           GHashTable *variables)
{
    if (term && g_hash_table_add(seen, (void *)term)) {
        if (term->kind == FORMULA_VARIABLE) {
            g_hash_table_add(variables, (void *)term);
        }
        find_variables(term->a, seen, variables);
        find_variables(term->b, seen, variables);
        find_variables(term->c, seen, variables);
    }
}

static void find_causes(const Formula *term, GArray *causes)
{
    if (term->kind == FORMULA_OR) {
        find_causes(term->a, causes);
        find_causes(term->b, causes);
        return;
    }
    for (unsigned i = 0; i < causes->len; i++) {
        if (g_array_index(causes, Cause, i).term == term) {
            return;
        }
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Cause cause = { term, g_hash_table_new(NULL, NULL) };
    find_variables(term, seen, cause.variables);
    g_array_append_val(causes, cause);
}

static bool is_subset(GHashTable *part, GHashTable *whole)
{
    GHashTableIter members;
    void *member;

    g_hash_table_iter_init(&members, part);
    while (g_hash_table_iter_next(&members, &member, NULL)) {
        if (!g_hash_table_contains(whole, member)) {
            return false;
        }
    }
    return true;
}

static bool imply(Solver *solver, const GArray *causes, const GArray *others)
{
    for (unsigned i = 0; i < causes->len; i++) {
        const Cause *cause = &g_array_index(causes, Cause, i);
        const Formula *like = formula_constant(cause->term->owner, 1, 0);
        bool is_shared = false;

        for (unsigned j = 0; j < others->len; j++) {
            const Cause *other = &g_array_index(others, Cause, j);
            is_shared |= other->term == cause->term;
            if (is_subset(cause->variables, other->variables) ||
                is_subset(other->variables, cause->variables)) {
                like = formula_binary(FORMULA_OR, like, other->term);
            }
        }
        if (!is_shared &&
            solver_compare(solver, like,
                           formula_binary(FORMULA_OR, like, cause->term),
                           NULL) != ANSWER_EQUAL) {
            return false;
        }
    }
    return true;
}

bool flags_agree_by_parts(Solver *solver, const Formula *a, const Formula *b)
{
    g_autoptr(GArray) first = g_array_new(false, false, sizeof(Cause));
    g_autoptr(GArray) second = g_array_new(false, false, sizeof(Cause));

    g_array_set_clear_func(first, cause_clear);
    g_array_set_clear_func(second, cause_clear);
    find_causes(a, first);
    find_causes(b, second);
    return imply(solver, first, second) && imply(solver, second, first);
}
