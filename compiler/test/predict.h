/* What the interpreter says that a program does to an image. */
#pragma once

#include "compiler/harness/image.h"
#include "compiler/harness/program.h"

typedef enum EndingKind {
    ENDING_NORMAL,
    ENDING_JUMP,  /* to pc, where there is no code */
    ENDING_RAISE, /* at pc, with any signal; address is guest_raise_digest() */
    ENDING_UNDEFINED,
    ENDING_MISALIGNED, /* at pc, for address */
    ENDING_PAGE_FAULT, /* likewise */
} EndingKind;

/* How a program ends. */
typedef struct Ending {
    EndingKind kind;
    uint64_t pc, address;
} Ending;

/* The addresses that a step accessed or jumped to. */
typedef struct Accessed {
    bool exists;
    uint64_t lowest, highest;
} Accessed;

/* A byte of the test memory, and a value that it was given. */
typedef struct Store {
    uint16_t offset;
    uint8_t value;
} Store;

typedef struct Prediction {
    Ending ending;
    Image image;
    GArray *stores; /* of Store: all that the last packet tried */
    Accessed accessed[MAX_STEPS + 1]; /* the last is a hook's own jump */
    /* The first address that is far from the test memory, and its turn, from 1.
     */
    uint64_t far_address;
    unsigned far_turn, far_step;
    int64_t *modes; /* see program_set_modes() */
    /* It touched what may be the runner's own memory, or would derail it. */
    bool is_stray;
} Prediction;

/*
 * Where the address would be if its test memory lay at GUEST_MEMORY. `accessed`
 * and `far_address` are such addresses.
 */
uint64_t in_usual_map(const Target *target, uint64_t address);

static inline bool is_far(uint64_t address)
{
    return address - (GUEST_MEMORY - GUEST_PAGE_BYTES) >
           GUEST_MEMORY_BYTES + 2 * GUEST_PAGE_BYTES;
}

/* One thread uses it at a time. */
typedef struct Predictor Predictor;

Predictor *predictor_new(Arena *arena, const Target *target);

/* Makes the registers agree with each other, as `on restore` does. */
void predict_restoring(Predictor *predictor, Image *image);

/* Each call overwrites the one result. */
const Prediction *predict(Predictor *predictor, const Program *program,
                          uint64_t address, const Image *input);
