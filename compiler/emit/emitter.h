/* Emitters: plans as C, and the files that hold them. */
#pragma once

#include "compiler/llvm/lower.h"
#include "compiler/select/plan.h"

/* Stands in an emitter's text for its next constant. */
#define HOLE '\1'

typedef struct Table {
    const char *name, *definition;
    bool is_code; /* not for people to read, so on one line */
} Table;

/* Emitters with equal text differ only in constants, and become one function.
 */
typedef struct Emitter {
    const char *text;
    const char *const *holes; /* C constants */
    unsigned hole_count;
    const Table *tables;
    unsigned table_count;
    bool faults_after_store;
    const struct Emitter *native; /* one with fragments, for hosts that can */
    const char *refusal;          /* why there is none, or NULL */
} Emitter;

/* An emitter, or a choice among several by a mode or a field. */
typedef struct Code {
    const Emitter *emitter;
    Selector selector;
    const struct Code *choices;
} Code;

/* print.c */
Emitter *print_plan(Arena *arena, const Plan *plan);

/* bound.c: what a value costs in TCG ops for 8 bytes, on a host with no
 * vectors. */
unsigned word_ops(const Value *value);
/* Why the use of these amounts might abort QEMU, or NULL. */
typedef struct Usage {
    unsigned ops, live_bytes, live_values, variables, scratch_bytes,
        result_bytes, constants;
} Usage;
const char *check_usage(Arena *arena, const Usage *usage);

/* text.c */
void append_number(GString *text, uint64_t number);
/* Breaks after commas what is longer than a line. */
void append_line(GString *text, const char *line);
/* Those whose names are not yet in `written`. */
void append_tables(GString *text, const Emitter *emitter, GHashTable *written);
/* `names` has the text of each hole; without it they show their own. */
void append_body(GString *text, const Emitter *emitter,
                 const char *const *names);

/* files.c: adds to `files`, by name, the text of every file but the tables. */
void write_emitters(const Isa *isa, const Code *codes, GHashTable *files);
