/* Proves that the ops for one word equal its description. */
#pragma once

#include "compiler/prove/decide.h"
#include "compiler/harness/program.h"

/* layout.c: where an emulator keeps registers and constants. */

/* A register, and where it lies in the CPU state unless it is a TCG global. */
typedef struct Home {
    const RegisterFile *file;
    unsigned number;
    uint64_t address;
} Home;

/* What an emulator's log says about its host memory. */
typedef struct Layout {
    GArray *homes;
    GHashTable *constants; /* 8-byte words, by address */
    /* Files that are constant within a block. All but modes are taken as 0. */
    GHashTable *fixed_files;
} Layout;

Layout layout_read(Arena *arena, const Isa *isa, const GPtrArray *notes);
/* The register that one of TCG's globals holds, if any. */
bool layout_find_global(const Target *target, const char *global, Home *home);

/* flag.c: sticky flags. */

/* Whether any bit is set, as an OR of small terms. */
const Formula *flag_of(const Formula *bits);
/* Tries to prove two ORs equal lane by lane. False proves nothing. */
bool flags_agree_by_parts(Solver *solver, const Formula *a, const Formula *b);

/* modes.c: the modes that a word is proved in. */

/* Gives the instruction random modes, if it can be proved in some. */
void choose_modes(Arena *arena, const Target *target, Instruction *instruction,
                  uint64_t pc, GRand *rand);
/* Sets those that the CPU model fixes. False if `when` then refuses it. */
bool take_cpu_modes(Arena *arena, const Target *target,
                    Instruction *instruction);
bool have_same_modes(const Isa *isa, const Instruction *a,
                     const Instruction *b);
/* The changes from an image of zeros that set them. `modes` may be NULL. */
GBytes *modes_as_input(const Target *target, const int64_t *modes);
/* Appends ` NAME=VALUE` for each that is not zero. */
void append_modes(const Isa *isa, const int64_t *modes, GString *text);

/* proof.c */

typedef enum Verdict {
    VERDICT_PROVED,
    VERDICT_UNKNOWN,
    VERDICT_REFUTED,
    VERDICT_KINDS,
} Verdict;

/* What the description says of a word, to compare with several emulators. */
typedef struct Proof Proof;

/* Why the word cannot be proved in its modes, or NULL. */
const char *proof_obstacle(const Isa *isa, const Instruction *instruction,
                           uint64_t pc);
Proof *proof_new(Arena *arena, const Target *target, Solver *solver,
                 const Step *step, uint64_t pc, const Layout *layout);

/*
 * `ops` is NULL if the emulator did not run the word. Unless it is proved,
 * appends a line that says why. A refutation adds a line of arguments for
 * `tinsel run`.
 */
Verdict proof_check(Proof *proof, const Layout *layout, const GPtrArray *ops,
                    GString *report);
