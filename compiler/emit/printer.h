/* The state of printing one plan, shared by the files that do it. */
#pragma once

#include "compiler/emit/emitter.h"

typedef struct Text {
    GString *text;
    GPtrArray *holes; /* owns their texts */
} Text;

typedef struct Printer {
    Arena *arena;
    Text body;
    GArray *tables;
    Usage usage;

    GHashTable *scalars; /* to Use */
    GHashTable *vectors; /* likewise, in the current loop */
    GHashTable *stored;  /* vectors that an earlier loop has spilled, to Step */
    GHashTable *offsets; /* of scratch areas, plus one */
    /* What TCG will see as constants: words, and values from fields. */
    GHashTable *words, *known;
    GPtrArray *variables;
    const Step *loop;
    bool is_in_body;
    unsigned names, live_bytes, live_values;
} Printer;

/* call.c */
Text new_text(void);
void put(const Text *to, const char *text);
/* These two consume their last argument. */
void put_hole(const Text *to, const char *before, char *constant);
void put_text(const Text *to, Text from);
void put_number(const Text *to, const char *before, uint64_t number);
void put_size(const Text *to, uint64_t bytes, bool is_signed);
void put_place(Printer *p, const Text *to, const Area *area, uint64_t offset);
void put_variable(Printer *p, const Text *to, uint64_t variable);
/* The call that gives a value, up to its operands. */
void put_call(Printer *p, const Text *to, const Value *value);
