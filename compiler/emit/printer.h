/* The state of printing one plan, shared by the files that do it. */
#pragma once

#include "compiler/emit/emitter.h"
#include "lib/abi/emitter-limits.h"

typedef struct Printer {
    Arena *arena;  /* for the work */
    Arena *result; /* for the emitter */
    GString *body; /* each constant is between two HOLEs */
    GArray *tables;
    Demand usage;

    GHashTable *scalars; /* to Use */
    GHashTable *vectors; /* likewise, in the current loop */
    GHashTable *stored;  /* vectors that an earlier loop has spilled, to Step */
    GHashTable *offsets; /* of scratch areas */
    /* What TCG will see as constants: words, and values from fields. */
    GHashTable *words, *known;
    GPtrArray *variables;
    bool is_placed[TINSEL_MAX_LABELS];
    const Step *loop;
    bool is_in_body;
    unsigned names, live_bytes, live_values;
} Printer;

/* bound.c. The most TCG ops for a value or a step, without its operands. */
unsigned value_ops(const Value *value);
unsigned step_ops(const Step *step, const Step *loop);
/* Why `runs` uses of these amounts in one block might abort QEMU, or NULL. */
const char *check_usage(Arena *arena, const Demand *usage, unsigned runs);

/* call.c */
void put(GString *to, const char *text);
void put_number(GString *to, const char *before, uint64_t number);
void put_size(GString *to, uint64_t bytes, bool is_signed);
void put_place(Printer *p, GString *to, const Area *area, uint64_t offset);
void put_variable(Printer *p, GString *to, uint64_t variable);
/* The call that gives a value, up to its operands. */
void put_call(Printer *p, GString *to, const Value *value);
