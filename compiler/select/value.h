/*
 * Values: expressions in the lane operations of lib/abi/lane-ops.h, each a
 * 64-bit scalar or a vector of fixed lanes. Selection builds several for a node
 * and keeps the cheapest.
 */
#pragma once

#include "compiler/graph/graph.h"
#include "lib/abi/lane-ops.h"

/* The cost model's host vector, and the longest vector of one loop. */
#define CHUNK_BYTES 32
#define VECTOR_MAX 128

typedef enum ValueKind {
    VALUE_IMPOSSIBLE,
    VALUE_CONSTANT, /* `number` in every word, or else `table` */
    VALUE_FIELD,    /* of operand `number` */
    VALUE_SCALAR,   /* operand `number` */
    VALUE_PC,
    VALUE_VARIABLE,   /* `number` */
    VALUE_GUEST_READ, /* `size` bytes at operand 0; `number` tells them apart */
    VALUE_GET,        /* likewise, by tv_helper_get(size, element, alignment) */
    VALUE_OP,
    VALUE_DUP,
    VALUE_LOAD,   /* from `place` */
    VALUE_GATHER, /* from `place`, in units of `size`, by `table` */
    VALUE_READ,   /* `size` bytes of `place` */
    VALUE_LOOKUP, /* `number` lanes; elements of `size`; `place` or `table` */
    VALUE_WINDOW,
} ValueKind;

/* Bytes of one version of an area, from `offset` on. */
typedef struct Span {
    const Area *area;
    unsigned version, offset, bytes;
} Span;

typedef struct Value Value;
struct Value {
    ValueKind kind;
    TinselLaneOp op;
    unsigned bits;  /* of a lane */
    unsigned bytes; /* of the vector; 0 for a scalar, and for `number` */
    unsigned size, element, alignment;
    bool is_signed;
    uint64_t number;
    Span place;
    const void *table;
    unsigned table_bytes;
    Value *operands[3];

    /* These follow from the rest. */
    unsigned id;
    unsigned cost;    /* of this alone, for each chunk */
    uint64_t zeros;   /* bits that are zero in every word */
    bool is_known;    /* at translation time */
    bool takes_lanes; /* from vectors, into general registers */
    bool repeats;     /* every 8 bytes */

    /* For counting costs. `seen` and `paid` have a bit for each chunk. */
    unsigned visit; /* the last count that reached it */
    unsigned seen;  /* by that count */
    unsigned paid;  /* the plan has these already, so they cost no more */
};

/* A store of one value. */
typedef struct Piece {
    const Area *area; /* NULL to set the flag that is operand `offset` */
    unsigned offset, bytes;
    bool is_scalar;
    Value *value;
} Piece;

/* Scratch that exists to hold these pieces, and is filled when first needed. */
typedef struct Spill {
    Piece *pieces;
    unsigned count;
    unsigned visit;
    bool is_paid;
} Spill;

typedef struct Values {
    Arena *arena;
    GHashTable *table;
    GHashTable *spills; /* by area */
    Value *impossible;
    unsigned count, visit;
    unsigned spent;  /* the sum of all that was paid */
    uint64_t effort; /* steps taken, each about as slow as costing a value */
} Values;

/* The lanes that operations work in. */
typedef struct Lanes {
    Values *values;
    unsigned bytes; /* 0 for a scalar, which has one lane of 64 bits */
    unsigned bits;
    /* These are set only for limb() and the functions that it calls. */
    struct Selection *selection;
    Graph *graph;
    const struct Layout *layout;
} Lanes;

/* value.c */
Values values_new(Arena *arena);
Value *value_intern(Values *values, Value shape);
Value *value_number(Values *values, uint64_t word);

Value *value_words(Values *values, const uint64_t *words, unsigned bytes);
Lanes word_lanes(Values *values, unsigned bytes);
Value *each_lane(Lanes l, uint64_t lane);
Value *value_dup(Lanes l, Value *scalar);
/* `b` is NULL for an operation with one operand. */
Value *op2(Lanes l, TinselLaneOp op, Value *a, Value *b);
Value *op_by(Lanes l, TinselLaneOp shift, Value *a, unsigned count);
Value *op_not(Lanes l, Value *a);
Value *op_select(Lanes l, Value *mask, Value *a, Value *b);
bool value_is(const Value *value, uint64_t word);
bool value_is_op(const Value *value, TinselLaneOp op);
/* What `value` is the complement of, or NULL. */
Value *complement_of(const Value *value);

/* The rows of lib/abi/lane-ops.h. lane_figure() picks from the lists. */
extern const struct LaneOpRow {
    const char *name;
    unsigned operands;
    uint8_t costs[5], most_ops[5];
} lane_op_rows[];

/*
 * cost.c. Costs are in host instructions. A value is paid for once the plan is
 * sure to compute it, and from then on using it again costs nothing.
 */
#define COST_IMPOSSIBLE 100000000U
unsigned lane_op_cost(TinselLaneOp op, unsigned bits, bool is_scalar);
unsigned gather_cost(const int *map, unsigned bytes);
unsigned value_cost(Values *values, Value *value);
void value_pay(Values *values, Value *value);
void pay_pieces(Values *values, const Piece *pieces, unsigned count);
/* `a` wins a tie. Either may be NULL. */
Value *value_cheaper(Values *values, Value *a, Value *b);
