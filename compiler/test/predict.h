/* What the interpreter says that a program does to an image. */
#pragma once

#include "compiler/harness/image.h"
#include "compiler/harness/program.h"

typedef enum EndingKind {
    ENDING_NORMAL,
    ENDING_JUMP,  /* to pc, where there is no code */
    ENDING_RAISE, /* at pc, with any signal */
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
    Accessed accessed[MAX_STEPS];
    bool is_stray; /* it touched what may be the runner's own memory */
} Prediction;

/* One thread uses it at a time. */
typedef struct Predictor Predictor;

Predictor *predictor_new(Arena *arena, const Target *target);

/* The result lasts until the next call. */
const Prediction *predict(Predictor *predictor, const Program *program,
                          uint64_t address, const Image *input);
