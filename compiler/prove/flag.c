/*
 * A sticky flag is an OR over every lane, which is too large a formula to prove
 * at once. But two ORs are equal if each term of one implies the other. For
 * each term, this asks only about those of the other side that read the same
 * inputs.
 */
#include "compiler/prove/proof.h"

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

/* One term of an OR, and the variables that it reads. */
typedef struct Cause {
    const Formula *term;
    GHashTable *variables;
} Cause;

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

static void find_causes(Arena *arena, const Formula *term, GArray *causes)
{
    if (term->kind == FORMULA_OR) {
        find_causes(arena, term->a, causes);
        find_causes(arena, term->b, causes);
        return;
    }
    for (unsigned i = 0; i < causes->len; i++) {
        if (g_array_index(causes, Cause, i).term == term) {
            return;
        }
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Cause cause = { term, arena_table(arena) };
    find_variables(term, seen, cause.variables);
    g_array_append_val(causes, cause);
}

static gboolean is_outside(void *member, G_GNUC_UNUSED void *same, void *set)
{
    return !g_hash_table_contains(set, member);
}

static bool is_subset(GHashTable *part, GHashTable *whole)
{
    return !g_hash_table_find(part, is_outside, whole);
}

static bool imply(Solver *solver, const GArray *causes, const GArray *others)
{
    FOR_ARRAY (const Cause, cause, causes) {
        const Formula *like = formula_constant(cause->term->owner, 1, 0);
        bool is_shared = false;

        FOR_ARRAY (const Cause, other, others) {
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
    g_autoptr(Arena) arena = arena_new();
    GArray *first = ARENA_ARRAY(arena, Cause);
    GArray *second = ARENA_ARRAY(arena, Cause);

    find_causes(arena, a, first);
    find_causes(arena, b, second);
    return imply(solver, first, second) && imply(solver, second, first);
}
