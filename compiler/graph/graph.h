/*
 * The lane graph: what an instruction computes, as pure nodes over lanes of
 * exact integers, and what it does, as ordered actions in basic blocks.
 *
 * Nodes have no width. LLVM's wrapping appears as NODE_WRAP only where a range
 * does not rule it out, so the back end is free to choose the lanes it works
 * in.
 */
#pragma once

#include "lang/model/integer.h"
#include "lib/abi/atomic-ops.h"
#include "lib/abi/helper-operand.h"

typedef struct Node Node;

typedef enum AreaKind {
    AREA_SCRATCH,
    AREA_REGISTER, /* an operand: reads see it as it was */
    AREA_FILE,
} AreaKind;

/*
 * Bytes of the CPU state. Actions may change them, so a node that reads an area
 * has a version number, and reads of different versions are never merged.
 */
typedef struct Area {
    AreaKind kind;
    unsigned index; /* of the operand or file; else a serial number */
    unsigned bytes, part_bytes;
    bool is_mask;
    /* Selection made it to hold one value, so bytes past that do not matter. */
    bool is_spill;
} Area;

/* Byte `byte` of the two's complement of a lane; zero without a node. */
typedef struct Byte {
    const Node *node;
    unsigned lane, byte;
} Byte;

typedef struct Bytes {
    const Byte *at;
    unsigned count;
} Bytes;

typedef enum NodeKind {
    NODE_CONSTANT, /* values */
    NODE_FIELD,    /* of operand `index` */
    NODE_SCALAR,   /* the value of operand `index` */
    NODE_PC,
    NODE_VARIABLE, /* `index`, 64 bits set by an action */
    NODE_AREA,     /* a lane for each byte of `area`, in version `index` */
    NODE_VIEW,     /* lanes of `bits` bits, made of `bytes`: any permutation */
    NODE_OP,       /* op of a and b; OP_EQ and OP_LT give 0 or -1 */
    NODE_WRAP,     /* a, to `bits` bits */
    NODE_SELECT,   /* a ? b : c, where a is 0 or -1 */
    NODE_LOOKUP,   /* element b, of `bits` bits, of the `index` bytes of a */
    NODE_WINDOW,   /* the `index` bytes of a, from offset b on */
} NodeKind;

/* Equal nodes are one node. One with a single lane stands for any number. */
struct Node {
    NodeKind kind;
    Op op;
    unsigned lanes, bits, index;
    bool is_signed;
    const Node *a, *b, *c;
    const Area *area;
    const Int *values;
    const Byte *bytes;

    /* These follow from the rest. */
    unsigned id;
    Range range;
    unsigned widest;    /* range_bits() of any vector it is computed from */
    unsigned shuffles;  /* the longest chain of views of computed vectors */
    unsigned low_zeros; /* bits that are always zero */
    unsigned depth;     /* the longest chain of nodes that it ends */
    bool reads_area;
    bool is_known; /* at translation time */
};

/* Each kind uses the member of Action that it names. */
typedef enum ActionKind {
    ACTION_SET,          /* set */
    ACTION_WRITE,        /* write */
    ACTION_WRITE_AT,     /* write_at */
    ACTION_RESULT,       /* result */
    ACTION_FLAG,         /* flag */
    ACTION_GUEST_READ,   /* guest: 1, 2, 4 or 8 bytes, into `variable` */
    ACTION_GUEST_LOAD,   /* guest: any other size, into `area` */
    ACTION_GUEST_STORE,  /* guest: from `data` */
    ACTION_GUEST_MASKED, /* guest: from `data`, where `mask` is set */
    ACTION_FLOAT,        /* floating */
    ACTION_JUMP,         /* jump */
    ACTION_CHECK,        /* check */
    ACTION_ARGUMENT,     /* check: an argument of the raise that follows */
    ACTION_RAISE,        /* exception */
    ACTION_ATOMIC,       /* atomic */
    ACTION_FENCE,        /* fence_orders */
    ACTION_HELPER_GET,   /* helper: sets `variable` */
    ACTION_HELPER_PUT,   /* helper: takes `value` */
} ActionKind;

typedef struct WriteAction {
    const Area *area;
    unsigned offset;
    Bytes data;
} WriteAction;

/* An access to the guest's memory. */
typedef struct GuestAction {
    unsigned bytes, element_bytes, alignment;
    const Node *address;
    unsigned variable;
    const Area *area;
    Bytes data, mask;
} GuestAction;

#define FLOAT_ARGUMENTS 4

typedef struct FloatAction {
    unsigned environment, lanes;
    uint32_t descriptor;
    const Area *result;
    Bytes active; /* a byte for each lane; empty if all are active */
    Bytes arguments[FLOAT_ARGUMENTS];
} FloatAction;

typedef struct AtomicAction {
    unsigned variable; /* gets what was in memory */
    unsigned bytes;
    TinselAtomicOp op;
    const Node *address, *value;
    Bytes expected;
} AtomicAction;

/* One thing that a C helper does in order. TinselHelperStep explains these. */
typedef struct HelperAction {
    TinselHelperStep step;
    unsigned number, base;
    const Node *offset, *value;
    unsigned variable;
} HelperAction;

typedef struct Action {
    ActionKind kind;
    union {
        struct {
            unsigned variable;
            const Node *value;
        } set;
        WriteAction write;
        /* A write of 1, 2, 4 or 8 bytes at a run-time offset. */
        struct {
            const Area *area;
            const Node *offset;
            Bytes data;
        } write_at;
        /* The new value of a scalar operand. */
        struct {
            unsigned operand, bytes;
            const Node *value;
        } result;
        /* Sets a sticky flag if any lane of the condition is set. */
        struct {
            unsigned operand;
            const Node *condition;
        } flag;
        GuestAction guest;
        FloatAction floating;
        /* The guest jumps if the condition is not zero. */
        struct {
            const Node *condition, *target;
        } jump;
        /* One of the description's checks, which the glue carries out. */
        struct {
            unsigned number;
            const Node *argument;
        } check;
        unsigned exception;
        AtomicAction atomic;
        const Node *fence_orders;
        HelperAction helper;
    };
} Action;

/* What an action reads and writes, for code that treats all kinds alike. */
typedef struct ActionParts {
    const char *name;
    unsigned number; /* its variable, operand or offset, or the like */
    bool sets_variable;
    const Area *target;
    const Node *nodes[2];
    Bytes data[1 + FLOAT_ARGUMENTS];
} ActionParts;

ActionParts action_parts(const Action *action);

/* A block leaves by its first edge whose condition is not zero, or is NULL. */
typedef struct Edge {
    const Node *condition;
    unsigned target;
    GArray *moves; /* of Action; all read before any is done */
} Edge;

typedef struct Block {
    GArray *actions; /* of Action */
    GArray *edges;   /* of Edge; none in the last block */
} Block;

typedef struct Graph {
    Arena *arena;
    GHashTable *nodes;
    GArray *blocks; /* of Block */
    unsigned variable_count, scratch_count;
} Graph;

/* The arena owns all of it, the arrays of its blocks and edges too. */
Graph *graph_new(Arena *arena);
Area *graph_scratch(Graph *graph, unsigned bytes);
void graph_print(const Graph *graph, GString *text);

/* node.c. `shape` has everything but what follows from it, save its range. */
const Node *node_intern(Graph *graph, Node shape);
const Node *node_constants(Graph *graph, const Int *values, unsigned lanes);
const Node *node_constant(Graph *graph, Int value);
const Node *node_int(Graph *graph, int64_t value);
const Node *node_input(Graph *graph, NodeKind kind, unsigned index,
                       Range range);
const Node *node_area(Graph *graph, const Area *area, unsigned version);
Int node_lane(const Node *constant, unsigned lane);
/* Whether it is one constant; and one that fits. */
bool node_is_uniform(const Node *node);
bool node_is_number(const Node *node, int64_t *value);
bool node_equals(const Node *node, int64_t value);
bool node_is_op(const Node *node, Op op);
bool node_is_mask(const Node *node);

/* fold.c: these simplify as they build. Shift counts are not negative. */
const Node *node_op(Graph *graph, Op op, const Node *a, const Node *b);
const Node *node_op_number(Graph *graph, Op op, const Node *a, int64_t b);
const Node *node_not(Graph *graph, const Node *a);
const Node *node_wrap(Graph *graph, const Node *a, unsigned bits,
                      bool is_signed);
const Node *node_clamp(Graph *graph, const Node *a, Range bounds);
const Node *node_select(Graph *graph, const Node *condition, const Node *a,
                        const Node *b);

/* expand.c: an operation stated by simpler ones, as its row says. */
const Node *node_expand(Graph *graph, const Node *node);

/* view.c */
const Node *node_view(Graph *graph, const Byte *bytes, unsigned lanes,
                      unsigned lane_bytes, bool is_signed);
/* Followed through views to where they come from. */
Byte node_byte(const Node *node, unsigned lane, unsigned byte);
Byte *node_bytes(Graph *graph, const Node *node, unsigned lanes,
                 unsigned lane_bytes);
/* Lane i is lane picks[i] of `a`, or of `b` from `a_lanes` on, or 0 for -1. */
const Node *node_shuffle(Graph *graph, const Node *a, const Node *b,
                         unsigned a_lanes, const int *picks, unsigned lanes);
const Node *node_extract(Graph *graph, const Node *a, unsigned lane);
const Node *node_lookup(Graph *graph, const Node *table, unsigned table_bytes,
                        unsigned element_bytes, const Node *index);
