/* Proves that the ops for one word equal its description. */
#ifndef TINSEL_PROVE_PROOF_H
#define TINSEL_PROVE_PROOF_H

#include "compiler/prove/layout.h"
#include "compiler/prove/solver.h"
#include "compiler/harness/program.h"

typedef enum Verdict {
    VERDICT_PROVED,
    VERDICT_UNKNOWN,
    VERDICT_REFUTED,
} Verdict;

/* The description's side of a word, to be held against several emulators. */
typedef struct Proof Proof;

Proof *proof_new(const Target *target, Solver *solver, const Step *step,
                 uint64_t pc, const Layout *layout);
void proof_free(Proof *proof);

/*
 * `ops` is NULL if the emulator did not run the word. Unless it is proved,
 * appends a line that says why. A refutation adds a line of arguments for
 * `tinsel run`.
 */
Verdict proof_check(Proof *proof, const Layout *layout, const GPtrArray *ops,
                    GString *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proof, proof_free)

#endif
