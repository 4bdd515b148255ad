/* The interpreter's own state. Its users include interpret.h. */
#ifndef TINSEL_LANG_MACHINE_H
#define TINSEL_LANG_MACHINE_H

#include "lang/interpret.h"

typedef struct LocalValue {
    int64_t narrow;
    mpz_t wide;
} LocalValue;

typedef struct PendingStore {
    uint64_t address;
    uint8_t byte;
} PendingStore;

struct Machine {
    const Isa *isa;
    MachineHooks hooks;
    void *context;
    Arena *arena;
    uint8_t **files; /* NULL for an alias */
    int64_t *modes;
    uint64_t pc;

    /* Of the instruction that is running, with room for the largest. */
    uint8_t **storages;
    uint8_t *copies;
    LocalValue *locals;
    unsigned local_count;
    GArray *stores; /* of PendingStore, kept back under `whole_stores` */
    uint64_t target;
    Outcome outcome;
};

/* `machine` is NULL for an expression of fields alone. */
typedef struct Run {
    Machine *machine;
    const Instruction *instruction;
} Run;

/* At most 64 bits, from any bit of little-endian bytes. */
uint64_t bytes_get(const uint8_t *bytes, size_t first_bit, unsigned bits);
void bytes_set(uint8_t *bytes, size_t first_bit, unsigned bits, uint64_t value);
void bytes_get_int(mpz_ptr value, const uint8_t *bytes, size_t first_bit,
                   const Type *type);
void bytes_set_int(uint8_t *bytes, size_t first_bit, unsigned bits, Int value);
/* The two ranges may overlap. */
void bytes_copy(uint8_t *to, size_t to_bit, const uint8_t *from,
                size_t from_bit, unsigned bits);

/* The low 64 bits of the value. */
int64_t run_low_bits(const Run *run, const Expr *expr);
void run_exactly(const Run *run, const Expr *expr, mpz_ptr result);
/* Does nothing once the instruction has faulted. */
void run_block(const Run *run, const Stmt *stmt);

#endif
