/* The hosts for which fragments can be compiled. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A bit for each host register, by TCG's numbers. */
typedef uint32_t RegisterSet;

typedef struct Host {
    const char *prefix; /* of its fragments' names in generated code */

    /* For LLVM. */
    void (*start_back_end)(void);
    const char *triple, *cpu, *features;
    const char *features_beside_c; /* for code that goes on to C code */
    unsigned relocation_type;      /* ELF's, of a reference to a constant */

    unsigned port_bytes;   /* in each register that TCG fills or reads */
    unsigned vector_bytes; /* in a whole register, as code inside may use */

    /* Where the calling convention puts vectors, from the lowest bit up. */
    RegisterSet inputs, outputs;
    /* Likewise its first two words, and a word that is returned. */
    uint8_t word_inputs[2], word_output;
    RegisterSet may_clobber; /* what a function need not preserve */
} Host;

typedef enum HostKind {
    HOST_X86_64_V3,
} HostKind;

extern const Host hosts[];

#define register_count(set) ((unsigned)__builtin_popcount(set))
/* The number of the register that has `index` others below it in the set. */
uint8_t register_at(RegisterSet set, unsigned index);
