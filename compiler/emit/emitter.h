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

/* The most that an emitter needs of each thing that TCG has a limit on. */
typedef struct Demand {
    unsigned ops, live_bytes, live_values, variables, scratch_bytes,
        result_bytes, constants;
    unsigned scalar_reads[MAX_OPERANDS]; /* of each operand */
} Demand;

/* Emitters with equal text differ only in constants, and share a function. */
typedef struct Emitter {
    const char *text;
    const char *const *holes; /* C constants */
    unsigned hole_count;
    const Table *tables;
    unsigned table_count;
    Demand demand;
    bool faults_after_store, is_idle;
    unsigned runs;                /* as given to print_plan() */
    const struct Emitter *native; /* one with fragments, for hosts that can */
    const char *refusal;          /* why there is none, or NULL */
} Emitter;

typedef struct LoopCode LoopCode;

/* An emitter, or a choice among several by a mode or a field. */
typedef struct Code {
    const Emitter *emitter;
    Selector selector;
    const struct Code *choices;
    const LoopCode *loops; /* the scalable ones that the emitter runs */
    unsigned loop_count;
    unsigned spare_ops; /* in which the runtime may unroll those */
} Code;

struct LoopCode {
    const Code *strips[STRIP_KINDS]; /* NULL for one that it lacks */
    unsigned window_ops;             /* see window_ops() */
};

/* print.c. The runtime may emit as much as `runs` times the plan's ops. */
Emitter *print_plan(Arena *arena, const Plan *plan, unsigned runs);

/*
 * bound.c. Gives NULL, or why the form does not fit TCG together with the parts
 * of its registers and the hooks. `codes` has all forms', by index.
 */
const char *check_whole_instruction(Arena *arena, const Isa *isa,
                                    const Form *form, const Code *codes);

/* What it leaves of the TCG ops that an instruction may have: 1 or more if it
 * fits. */
unsigned spare_ops(const Code *code);
/* The most TCG ops that the runtime adds to each of a loop's strips. */
unsigned window_ops(const ScalableLoop *loop, bool by_windows);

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
