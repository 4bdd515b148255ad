/* Takes a question through the ways to settle it, cheapest first. */
#include "compiler/prove/decide.h"

#include "compiler/smt/cases.h"

#define LONG_SHIFT_BITS 64
/* The share of the time limit that is spent on looking for a counterexample. */
#define GLANCE 0.1

typedef struct Entry {
    bool is_answered;
    Answer answer;
} Entry;

Solver *solver_new(Arena *arena, const char *command, unsigned cpu_seconds,
                   bool is_smt_only)
{
    Solver *solver = ARENA_MAKE(
        arena, Solver, arena, smt_solver_open(arena, command, cpu_seconds),
        .is_smt_only = is_smt_only, .entries = arena_text_table(arena));

    g_mutex_init(ARENA_OWN(arena, &solver->lock, g_mutex_clear));
    g_cond_init(ARENA_OWN(arena, &solver->has_answer, g_cond_clear));
    return solver;
}

/* Lists each node once, with its operands as places in the list, from 1. */
static uint32_t list_nodes(const Formula *term, GHashTable *places,
                           GArray *list)
{
    uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(places, term));
    if (!term || place) {
        return place;
    }
    uint32_t words[4] = { term->kind | term->bits << 8 };
    if (term->kind == FORMULA_CONSTANT || term->kind == FORMULA_EXTRACT) {
        words[2] = term->value;
        words[3] = term->value >> 32;
    }
    const Formula *operands[] = { term->a, term->b, term->c };
    for (size_t i = 0; i < G_N_ELEMENTS(operands) && operands[i]; i++) {
        words[i + 1] = list_nodes(operands[i], places, list);
    }
    g_array_append_vals(list, words, G_N_ELEMENTS(words));
    g_hash_table_insert(places, (void *)term, GUINT_TO_POINTER(list->len));
    return list->len;
}

/* A digest of all but the names of the variables. */
static char *shape_of(const Formula *term)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(uint32_t));

    list_nodes(term, places, list);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA1, (guchar *)list->data,
                                       list->len * sizeof(uint32_t));
}

/* Finds the formula's entry, waiting if another thread is at work on it. */
static Entry *claim(Solver *solver, const Formula *differ, bool *is_new)
{
    g_autofree char *shape = shape_of(differ);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&solver->lock);
    Entry *entry = g_hash_table_lookup(solver->entries, shape);

    *is_new = !entry;
    if (*is_new) {
        entry = ARENA_NEW(solver->arena, Entry, 1);
        g_hash_table_insert(solver->entries, g_steal_pointer(&shape), entry);
    }
    while (!*is_new && !entry->is_answered) {
        g_cond_wait(&solver->has_answer, &solver->lock);
    }
    return entry;
}

static Answer ask(const Solver *solver, const Formula *differ,
                  GArray *witnesses)
{
    return solver->is_smt_only
               ? smt_solver_decide(&solver->smt, differ, witnesses)
               : bits_decide(differ, solver->smt.cpu_seconds, witnesses);
}

/* The inputs that the counts of long shifts depend on, if they are few. */
static bool find_shift_cases(const Formula *differ, Cases *cases)
{
    g_autoptr(GHashTable) all = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) of_counts = g_hash_table_new(NULL, NULL);
    GHashTableIter nodes;
    void *key;

    formula_demand(all, differ, 1);
    g_hash_table_iter_init(&nodes, all);
    while (g_hash_table_iter_next(&nodes, &key, NULL)) {
        const Formula *node = key;
        if ((node->kind == FORMULA_SHL || node->kind == FORMULA_LSHR ||
             node->kind == FORMULA_ASHR) &&
            node->bits >= LONG_SHIFT_BITS) {
            formula_demand(of_counts, node->b, node->bits);
        }
    }
    return cases_find(cases, of_counts) && cases->bits > 0;
}

static bool equal_for_each_count(const Solver *solver, const Formula *differ)
{
    Cases cases;
    bool is_equal = find_shift_cases(differ, &cases);

    for (unsigned n = 0; is_equal && n < 1U << cases.bits; n++) {
        is_equal = ask(solver, formula_in_case(differ, &cases, n), NULL) ==
                   ANSWER_EQUAL;
    }
    return is_equal;
}

/*
 * A formula with its products hidden is vaguer: it can show that the two are
 * equal, but only the formula itself can show that they differ.
 */
static Answer work_out(const Solver *solver, const Formula *a, const Formula *b,
                       const Formula *differ, GArray *witnesses)
{
    static const Hiding hidings[] = { HIDING_WHOLE, HIDING_LINKED,
                                      HIDING_LIMBS };
    bool is_hopeless = false;

    if (algebra_shows_equal(a, b) ||
        (!solver->is_smt_only && equal_for_each_count(solver, differ))) {
        return ANSWER_EQUAL;
    }
    FOR_TABLE (hiding, hidings) {
        const Formula *vaguer = hide_products(differ, *hiding);
        Answer answer = vaguer ? ask(solver, vaguer, NULL) : ANSWER_DIFFERENT;
        if (answer == ANSWER_EQUAL) {
            return answer;
        }
        is_hopeless |= answer == ANSWER_UNKNOWN;
    }
    if (solver->is_smt_only) {
        return ask(solver, differ, witnesses);
    }
    /* If a vaguer one was too hard, there is hope only of a counterexample. */
    Answer answer = bits_decide(
        differ, solver->smt.cpu_seconds * (is_hopeless ? GLANCE : 1),
        witnesses);
    return answer == ANSWER_UNKNOWN && !is_hopeless
               ? smt_solver_decide(&solver->smt, differ, witnesses)
               : answer;
}

Answer solver_compare(Solver *solver, const Formula *a, const Formula *b,
                      GArray *witnesses)
{
    const Formula *differ = formula_not(formula_binary(FORMULA_EQ, a, b));
    bool is_new;

    if (differ->kind == FORMULA_CONSTANT) {
        return differ->value ? ANSWER_DIFFERENT : ANSWER_EQUAL;
    }
    Entry *entry = claim(solver, differ, &is_new);
    /* Witnesses are not kept, so each refutation finds its own. */
    if (!is_new && (entry->answer != ANSWER_DIFFERENT || !witnesses)) {
        return entry->answer;
    }
    Answer answer = work_out(solver, a, b, differ, witnesses);
    if (is_new) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&solver->lock);

        *entry = (Entry){ true, answer };
        g_cond_broadcast(&solver->has_answer);
    }
    return answer;
}
