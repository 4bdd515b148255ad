/* Emitters: plans as C, and the files that hold them. */
#pragma once

#include "compiler/llvm/lower.h"
#include "compiler/select/plan.h"

/* A hole: it stands in an emitter's text for the next of its constants. */
#define HOLE '\1'

/* A constant array or a fragment, defined outside the function. */
typedef struct Table {
    const char *name, *definition;
    bool is_code; /* not for people to read, so on one line */
} Table;

/* Emitters with equal text differ only in constants, and share a function. */
typedef struct Emitter {
    const char *text;
    const char *const *holes; /* C constants */
    unsigned hole_count;
    const Table *tables;
    unsigned table_count;
    unsigned most_ops; /* of TCG */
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

/* print.c. Under `has_whole_stores` the runtime may run an emitter twice. */
Emitter *print_plan(Arena *arena, const Plan *plan, bool has_whole_stores);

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
