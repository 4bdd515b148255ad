/* Writing the tables that make lib/target's generic CPU a particular one. */
#pragma once

#include "compiler/tables/pool.h"
#include "compiler/support/query.h"

#define MAX_FLAG_BITS 64

/* Where a file lies in the CPU's state, in 64-bit words. Word 0 is pc. */
typedef struct FilePlan {
    unsigned word, words_each;
    int flag_bit; /* where it is in a translation block's flags, or -1 */
    bool is_float_control,
        is_float_result; /* an environment reads, writes it */
    bool is_in_slot;     /* a table names it, so code in C may use it */
} FilePlan;

/* When an environment must be run. */
typedef struct EventPlan {
    bool can_wait;       /* once for many instructions will do */
    bool traps_by_flags; /* events and a block's flags decide whether it raises
                          */
} EventPlan;

typedef struct TargetWriter {
    const Isa *isa;
    Pool pool;
    FilePlan *files;
    unsigned state_words;
    bool events_can_wait; /* in every environment */
} TargetWriter;

/* False after reporting everything that the description must add or change. */
bool target_check_needs(const Isa *isa);
bool target_check_routine(const Form *form);
bool target_check_frames(const Isa *isa);
bool target_frame_has(AbiFrame frame, FramePart part);
bool target_has_linux(const Abi *abi);
bool target_has_board(const Abi *abi);
/* Whether pool_expression() can compute it exactly. */
bool target_can_compute(const Expr *expr);

/* lengths.c: an initializer for the Lengths of description.h. */
const char *target_lengths(TargetWriter *w);
/* It needs the plan of the files. */
EventPlan target_plan_events(const TargetWriter *w,
                             const Environment *environment);

/* Whether the two have a bit in common. */
bool target_registers_overlap(const AbiRegister *a, const AbiRegister *b);
/* The first clock that the form may use in that direction, or NULL. */
const AbiRegister *target_used_clock(const Abi *abi, const Form *form,
                                     Direction direction);
/* The same for the instruction counter. */
const AbiRegister *target_used_count(const Abi *abi, const Form *form,
                                     Direction direction);

/* Of the modes that can change. */
unsigned target_mode_bits(const Isa *isa);
void target_plan_state(TargetWriter *w);
/*
 * The bits of a block's flags without one of which nothing can see the
 * register, or 0. Ask once all slots are written.
 */
uint64_t target_transient_guards(const TargetWriter *w,
                                 const RegisterFile *file);
/* pc, and every register that is not an alias. */
AbiRegisters target_all_registers(TargetWriter *w);
unsigned target_register_bytes(const Isa *isa, const AbiRegister *reg);
/* These give initializers for lib/target/cpu/description.h. */
const char *target_slots(TargetWriter *w, AbiRegisters registers);
const char *target_layouts(TargetWriter *w);
const char *target_modes(TargetWriter *w);
const char *target_cpus(TargetWriter *w);
const char *target_cpu_number(TargetWriter *w, const Expr *number);
const char *target_memories(TargetWriter *w);
const char *target_forms(TargetWriter *w);
const char *target_environments(TargetWriter *w);
/* The name of a Routine, or "NULL" for no form. */
const char *target_routine(TargetWriter *w, const Form *form);
/* A frame with no items is Linux's generic one. */
const char *target_frame(TargetWriter *w, AbiFrame frame);
/* The modes and the hooks' registers, or only the modes that `after` assigns.
 */
const char *target_hidden_state(TargetWriter *w, bool is_passing);
/* A C string literal. */
const char *target_quote(TargetWriter *w, const char *text);

/* Adds the texts by name, beside those of `tinsel gen`. */
void target_write_files(const Isa *isa, GHashTable *files);
