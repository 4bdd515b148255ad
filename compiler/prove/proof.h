/* Proves that the ops for one word equal its description. */
#ifndef TINSEL_PROVE_PROOF_H
#define TINSEL_PROVE_PROOF_H

#include "compiler/prove/solver.h"
#include "compiler/test/program.h"

/* Where a vector, mask or sticky register lies in the CPU state. */
typedef struct Home {
    const RegisterFile *file;
    unsigned number;
    uint64_t address;
} Home;

/* What an emulator's log says about its host memory. */
typedef struct Layout {
    GArray *homes;
    GHashTable *constants; /* 8-byte words, by address */
} Layout;

Layout layout_read(const Isa *isa, const GPtrArray *notes);
void layout_clear(Layout *layout);

typedef enum Verdict {
    VERDICT_PROVED,
    VERDICT_UNKNOWN,
    VERDICT_REFUTED,
} Verdict;

/* The description's side of a word, to be held against several emulators. */
typedef struct Proof Proof;

Proof *proof_new(const Target *target, Solver *solver, const Step *step);
void proof_free(Proof *proof);

/*
 * Unless it is proved, appends a line that says why. A refutation adds a line
 * of arguments for `tinsel run`.
 */
Verdict proof_check(Proof *proof, const Layout *layout, const GPtrArray *ops,
                    GString *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proof, proof_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

#endif
