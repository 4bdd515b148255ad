/* What a formula depends on, and what it becomes for each value of that. */
#pragma once

#include "compiler/smt/formula.h"

#define MAX_CASE_BITS 8

/* Notes in `demands`, by node, how many low bits those of `term` depend on. */
void formula_demand(GHashTable *demands, const Formula *term, unsigned bits);

static inline unsigned demand_of(GHashTable *demands, const Formula *node)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(demands, node));
}

/* The low bits of some variables. Side by side, they number a case. */
typedef struct Cases {
    struct CaseVariable {
        const Formula *variable;
        unsigned bits;
    } parts[MAX_CASE_BITS];
    unsigned part_count, bits;
} Cases;

/* Takes the variables in `demands`. False if they have too many bits. */
bool cases_find(Cases *cases, GHashTable *demands);
const Formula *formula_in_case(const Formula *term, const Cases *cases,
                               unsigned number);

/* choices[index - first], or `otherwise`. The index is unsigned. */
const Formula *formula_choose(const Formula *index, uint64_t first,
                              const Formula *const *choices, unsigned count,
                              const Formula *otherwise);
