/* What a manual says about an ISA, in no particular format. */
#pragma once

#include "compiler/support/fatal.h"
#include "compiler/support/query.h"
#include "lang/interpret/interpret.h"
#include "lang/syntax/syntax.h"
#include "lib/abi/float-descriptor.h"

typedef enum BitKind {
    BIT_FIXED,
    BIT_IGNORED,
    BIT_FRONTEND,
    BIT_OPERAND,
} BitKind;

/* Neighbouring bits of an encoding that have one meaning. */
typedef struct BitRun {
    BitKind kind;
    unsigned word_bit, bits;
    const char *name;   /* of an operand or a frontend's field */
    unsigned field_bit; /* of an operand */
    const char *label;  /* such as 0110, Vd or imm[6:4] */
} BitRun;

/* A vector, or memory, as a row of lanes. */
typedef struct LaneRow {
    const char *name;
    unsigned lanes, lane_bits;
} LaneRow;

typedef struct LaneEdge {
    unsigned input, input_lane, output, output_lane;
} LaneEdge;

/* Which lanes of the inputs reach which lanes of the results. */
typedef struct LaneMap {
    LaneRow inputs[MAX_OPERANDS + 1], outputs[MAX_OPERANDS + 1];
    unsigned input_count, output_count;
    const LaneEdge *edges;
    unsigned edge_count;
} LaneMap;

/* What following the lanes through an instruction has shown. */
typedef struct Trace {
    const Type *read_as[MAX_OPERANDS]; /* each operand's lanes, if it has any */
    unsigned formats[MAX_OPERANDS];    /* of a scalar that is used as a float */
    OperandSet reads;                  /* the operands that it comes to read */
    OperandSet addresses;   /* those from which it makes an address */
    const Type *written_as; /* the lanes of the first vector result */
    unsigned result_lanes;  /* how many of those depend on a register */
    const LaneMap *map; /* NULL if no lane moves, or if data decides where */
} Trace;

typedef struct Example {
    const Form *form;
    char **arguments;   /* of `tinsel run`, after the instruction's name */
    const char *output; /* what that prints */
    bool completes;     /* it neither faults nor is passed over */
    const LaneMap *map;
} Example;

/* One form of a family. */
typedef struct Member {
    const Form *form;
    const char *mnemonic, *syntax;
} Member;

/* The members that differ only in their cases, which the manual shows once. */
typedef struct Outline {
    const char *name, *syntax;
    const char *encoding; /* NULL in a family that has no decoders */
    GPtrArray *forms;
} Outline;

typedef struct InsnFamily {
    const Ast *node;
    const char *title;
    const Member *members;
    unsigned member_count;
    GPtrArray *mnemonics, *outlines;
    GArray *examples; /* an Example for each mnemonic */
} InsnFamily;

/* The instructions of one file. */
typedef struct Group {
    const char *name, *title, *prose;
    GPtrArray *families;
} Group;

typedef struct Manual {
    const Isa *isa;
    Arena *arena;
    GPtrArray *groups;
    GHashTable *types;                 /* by name */
    const Type *formats[FORMAT_COUNT]; /* the first type declared of each */
    const bool *is_flag_file;          /* by its index */
    GHashTable *surveys;               /* by environment */
} Manual;

/* How a kind of declaration is listed, in the order of the manual. */
typedef struct Category {
    AstKind kind;
    const char *keyword;
    const char *state_title; /* NULL if it goes with the definitions */
} Category;

/* manual.c */

extern const Category categories[]; /* a NULL keyword ends it */
/* NULL for an instruction, and for what the manual does not list. */
const Category *category_of(const Ast *declaration);

Manual *manual_new(Arena *arena, const Isa *isa);
/* Each keeps the first of those that are equal. */
void remove_repeats(GPtrArray *items, GHashFunc hash, GEqualFunc equal);
void remove_repeated_names(GPtrArray *names);
/* The list that a table has for that key. It is made when first needed. */
GPtrArray *list_at(Arena *arena, GHashTable *table, const void *key);
/* Adds to the count of a text in an arena_text_table(), and gives the sum. */
unsigned count_text(GHashTable *counts, const char *text, unsigned added);
/* Adds the modes that `expr` reads, but for those there. It may be NULL. */
void find_modes(const Expr *expr, GPtrArray *modes);
/* The first `most` of the texts, with `separator` between them. */
const char *join(Arena *arena, const GPtrArray *texts, const char *separator,
                 unsigned most);
/* The names in a declaration that mean other declarations, in source order. */
GPtrArray *find_mentions(Manual *manual, const Ast *declaration);
/* The file's name without its folder and `.isa`. */
const char *source_stem(Arena *arena, const Source *source);

/* notation.c */

/* An expression of fields and modes, in the language. NULL gives NULL. */
const char *expr_text(Arena *arena, const Expr *expr);
/* It leaves `prefix` off the names of the operands. */
const char *syntax_text(Arena *arena, const Wording *wording,
                        const char *prefix, bool names_files);
/* Its name without those of its cases, or with <OPERAND> in their place. */
const char *outline_name(Arena *arena, const Form *form, bool names_operands);
/* Appends the mnemonic of each wording to `mnemonics`. */
Member describe_member(Arena *arena, const Form *form, GPtrArray *mnemonics);
/* Fills `runs` from bit `end - 1` down to `first`, and gives their number. */
unsigned find_bit_runs(Arena *arena, const Form *form, unsigned first,
                       unsigned end, BitRun runs[MAX_WORD_BITS]);

/* outline.c */

GPtrArray *find_outlines(Arena *arena, const InsnFamily *family);
/* Its items, with the pieces of other cases by name. */
const char *piece_encoding(Arena *arena, const Form *form,
                           const CasePiece *piece);

/* lanes.c and example.c */

/* The machine gives scalars their values. */
Trace trace_lanes(Arena *arena, const Instruction *instruction,
                  const Machine *machine);
void add_examples(Manual *manual, InsnFamily *family);

/* semantics.c: JSON Lines, which the caller frees. */

char *semantics_text(const Isa *isa);

/* Each format adds names and texts, which `files` frees. */
bool html_write(const Isa *isa, GHashTable *files);
bool rst_write(const Isa *isa, GHashTable *files);
bool latex_write(const Isa *isa, GHashTable *files);
bool json_write(const Isa *isa, GHashTable *files);

/* A file of lib/doc/, which the caller frees. */
char *read_asset(const char *name);
