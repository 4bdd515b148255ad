/*
 * What the description says of a word between its hooks, as formulas of the
 * registers before it. There is a variable for each cell of a register. A cell
 * is what takes a byte of the CPU state: 8 bits, or one bit of a mask.
 */
#pragma once

#include "compiler/prove/proof.h"

/* A sticky flag is set if any of these is not zero. */
#define FLAG_BYTES 16

typedef struct Expected {
    const Isa *isa;
    Formulas *terms;
    const Instruction *instruction; /* with the modes that it begins in */
    GHashTable *fixed_files;        /* see Layout; it may be NULL */
    GHashTable *results; /* the registers that it changes, whole, by key_of() */
} Expected;

static inline uint64_t key_of(const RegisterFile *file, unsigned number,
                              unsigned cell)
{
    return (uint64_t)file->index << 40 | (uint64_t)number << 20 | cell;
}

static inline unsigned cell_bits(const RegisterFile *file)
{
    return file->type->kind == TYPE_MASK || file->type->bits % 8 ? 1 : 8;
}

static inline unsigned cell_count(const RegisterFile *file)
{
    return file->is_sticky ? FLAG_BYTES : file->type->bits / cell_bits(file);
}

/* Fills in `results`. Gives NULL, or why the word cannot be proved. */
const char *expected_run(Arena *arena, Expected *expected, uint64_t pc);

const Formula *initial_cell(const Expected *expected, const RegisterFile *file,
                            unsigned number, unsigned cell);
const Formula *initial_register(const Expected *expected,
                                const RegisterFile *file, unsigned number);
/* NULL if nothing changes the register. */
const Formula *result_in(const Expected *expected, const RegisterFile *file,
                         unsigned number);
const Formula *final_register(const Expected *expected,
                              const RegisterFile *file, unsigned number);
