/* One CPU, chosen among a description's models. */
#pragma once

#include "lang/model/model.h"

typedef struct Cpu {
    uint64_t features;    /* a bit for each that it has */
    const int64_t *modes; /* by index; 0 but for those that have a `property` */
} Cpu;

/*
 * Reads `MODEL,NAME=VALUE,...`, as QEMU's -cpu does. NULL is the default model.
 * Gives an error, or NULL.
 */
const char *cpu_choose(Arena *arena, const Isa *isa, const char *text,
                       Cpu *cpu);

/* What a description reads for the mode, which differs for a CPU's property. */
static inline int64_t mode_as_written(const Symbol *mode, int64_t value)
{
    return mode->property ? cpu_value_for(mode->property, value) : value;
}
