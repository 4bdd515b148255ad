/* One instruction run in the interpreter, for `tinsel run` and the manual. */
#pragma once

#include "lang/interpret/interpret.h"

typedef struct Byte {
    uint64_t address;
    uint8_t value;
    bool is_written;
} Byte;

/* The instruction, and the machine and memory that it runs on. */
typedef struct Trial {
    const Isa *isa;
    GHashTable *types; /* from types_by_name() */
    Arena *arena;
    Instruction instruction;
    bool is_chosen[MAX_OPERANDS]; /* its field was given */
    bool is_mode_given[MAX_MODES];
    Machine *machine;
    Machine *shown; /* the registers as the arguments and results give them */
    GTree *memory;  /* of Byte, by address */
    bool is_hex;
    GString *out;
} Trial;

GHashTable *types_by_name(Arena *arena, const Isa *isa);
Trial *trial_new(Arena *arena, const Isa *isa, GHashTable *types,
                 const Form *form);
/* Memory is all zero until it is set. */
Byte *trial_byte(Trial *s, uint64_t address);
/* As in `@0x100`, or `Data@0x10` for a flat address in a named memory. */
const char *address_text(Arena *arena, const Isa *isa, uint64_t address);

/* The name of one of a file's `registers`, in whichever bank. */
static inline const char *assembly_name(const RegisterFile *file,
                                        unsigned number)
{
    return file->registers[number % file->count].name;
}

/*
 * Whether release 0.1 could describe it, and so has fixed what `run` prints for
 * it and what its examples are.
 */
bool is_of_first_release(const Isa *isa, const Form *form);
/* What to call an operand's register in an argument or a picture. */
const char *operand_label(const Instruction *instruction,
                          const Operand *operand);

/*
 * Applies the NAME=VALUE arguments, and fills in the fields that they leave
 * out. False if it has reported why it cannot.
 */
bool trial_set_up(Trial *s, char **arguments);
/* Reads registers side by side. `bytes` has room for each at its longest. */
void trial_read(const Trial *s, const RegisterFile *file, unsigned number,
                unsigned registers, uint8_t *bytes);
/*
 * Fills in the fields that were not given, and if need be the modes; false if
 * `when` refuses them all.
 */
bool trial_choose_fields(Trial *s);

/* Runs the instruction and appends what it did. */
Outcome trial_run(Trial *s, GString *out);
