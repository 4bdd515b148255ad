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
    Machine *machine;
    GTree *memory; /* of Byte, by address */
    bool is_hex;
    GString *out;
} Trial;

GHashTable *types_by_name(Arena *arena, const Isa *isa);
Trial *trial_new(Arena *arena, const Isa *isa, GHashTable *types,
                 const Form *form);
/* Memory is all zero until it is set. */
Byte *trial_byte(Trial *s, uint64_t address);

/* Each takes its part of the NAME=VALUE arguments, or reports why it cannot. */
bool trial_set_fields(Trial *s, char **arguments);
bool trial_set_state(Trial *s, char **arguments);

/* Fills in the fields that were not given; false if `when` refuses them all. */
bool trial_choose_fields(Trial *s);

/* Runs the instruction and appends what it did. */
void trial_run(Trial *s, GString *out);
