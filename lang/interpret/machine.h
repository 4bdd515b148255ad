/* The interpreter's own state. Its users include interpret.h. */
#pragma once

#include "lang/model/bytes.h"
#include "lang/interpret/float-evaluate.h"
#include "lang/interpret/interpret.h"
#include "lib/abi/scalable.h"

typedef struct LocalValue {
    int64_t narrow;
    mpz_t wide;
} LocalValue;

typedef struct PendingStore {
    uint64_t address;
    uint8_t byte;
} PendingStore;

/* What an instruction has done with an environment so far. */
typedef struct EnvironmentUse {
    bool has_settings;
    FloatSettings settings;
    unsigned events;
} EnvironmentUse;

struct Machine {
    const Isa *isa;
    MachineHooks hooks;
    void *context;
    Arena *arena;
    uint8_t **files; /* NULL for an alias */
    int64_t *modes;
    uint64_t pc;
    bool is_big_endian, verifies_ranges;

    /* Of the instruction that is running, with room for the largest yet. */
    uint8_t **storages;
    uint8_t *copies;
    LocalValue *locals;
    size_t copy_bytes;
    unsigned storage_count, local_count;
    uint8_t *operands[MAX_OPERANDS]; /* their private copies */
    unsigned lengths[MAX_OPERANDS];  /* in bytes, of those that are scalable */
    GArray *stores; /* of PendingStore, kept back until nothing can fault */
    uint64_t target;
    bool has_jumped; /* for HOOK_AFTER */
    Outcome outcome;
    Outcome caught; /* the fault that ended the latest scalable loop */
    EnvironmentUse *uses;

    /* Runs environments on the same registers, during an instruction. */
    Machine *inner;
};

typedef struct Run {
    Machine *machine;
    const Instruction *instruction;
} Run;

/* A scalable operand is followed by zeros, enough for any lane. */
static inline unsigned copy_bytes(const Type *type)
{
    return type_bytes(type) + (type->length ? TINSEL_MAX_WINDOW_BYTES : 0);
}

/* Runs one form alone. If it jumps it sets `target`, and it leaves pc as is. */
Outcome run_form(Machine *machine, const Instruction *instruction);
/* Its two halves: the first works on private copies, and sets `outcome`. */
void run_on_copies(Machine *machine, const Instruction *instruction);
void write_results(Machine *machine, const Instruction *instruction);
/* The low 64 bits of the value. */
int64_t run_low_bits(const Run *run, const Expr *expr);
void run_exactly(const Run *run, const Expr *expr, mpz_ptr result);
FloatBits run_float(const Run *run, const FloatCall *call);
/* Runs a form's `reports_to`, which may make the outcome a fault. */
void report_floats(Machine *machine, const Environment *environment);
/* Lets each other environment record its events, unless there was a fault. */
void finish_floats(Machine *machine);
/* Does nothing once the instruction has faulted. */
void run_block(const Run *run, const Stmt *stmt);
