/* The state of `tinsel run`. */
#ifndef TINSEL_COMPILER_RUN_SESSION_H
#define TINSEL_COMPILER_RUN_SESSION_H

#include "lang/interpret.h"

typedef struct Byte {
    uint64_t address;
    uint8_t value;
    bool is_written;
} Byte;

typedef struct Session {
    const Isa *isa;
    Arena *arena;
    Instruction instruction;
    bool is_chosen[MAX_OPERANDS]; /* its field was given */
    Machine *machine;
    GTree *memory; /* of Byte, by address */
    bool is_hex;
} Session;

Byte *session_byte(Session *s, uint64_t address);

/* Each takes its part of the NAME=VALUE arguments, or reports why it cannot. */
bool session_set_fields(Session *s, char **arguments);
bool session_set_state(Session *s, char **arguments);

/* Runs the instruction and prints what it did. */
void session_show(Session *s);

#endif
