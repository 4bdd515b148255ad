/*
 * The lane graph: what an instruction computes, as pure nodes over lanes of
 * exact integers, and what it does, as ordered actions in basic blocks.
 *
 * Nodes have no width. LLVM's wrapping appears as NODE_WRAP only where a range
 * does not rule it out, so the back end is free to choose the lanes it works
 * in.
 */
#ifndef TINSEL_COMPILER_GRAPH_GRAPH_H
#define TINSEL_COMPILER_GRAPH_GRAPH_H

#include "lang/model/integer.h"

typedef struct Node Node;

typedef enum AreaKind {
    AREA_SCRATCH,
    AREA_REGISTER, /* an operand: reads see it as it was */
    AREA_FILE,
} AreaKind;

/* Bytes of the CPU state. */
typedef struct Area {
    AreaKind kind;
    unsigned index; /* of the operand or file; else a serial number */
    unsigned bytes, part_bytes;
    bool is_mask;
    bool is_spill; /* written once: bytes past the data do not matter */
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
    NODE_AREA,     /* a lane for each byte of `area`, at moment `index` */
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

typedef enum EffectKind {
    ACTION_SET,      /* variable `index` = a */
    ACTION_WRITE,    /* area, from `index` on = data[0] */
    ACTION_WRITE_AT, /* area, from a on = data[0]: 1, 2, 4 or 8 bytes */
    ACTION_RESULT,   /* scalar operand `index` = a */
    ACTION_FLAG,     /* sets operand `index` if any of `count` lanes of a is */
    ACTION_GUEST_READ,   /* variable `index` = `count` bytes at a */
    ACTION_GUEST_LOAD,   /* area = `count` bytes at a */
    ACTION_GUEST_STORE,  /* memory at a = data[0] */
    ACTION_GUEST_MASKED, /* the same, where data[1] is set */
    ACTION_FLOAT,        /* area = `count` lanes of data[1...], where data[0] */
    ACTION_JUMP,         /* the guest jumps to b if a is not zero */
    ACTION_CHECK,        /* check `index` of a */
    ACTION_RAISE,        /* exception `index` */
    ACTION_ATOMIC, /* variable `index` = memory at a, updated by b; data[0] is
                      what it expects and `descriptor` the operation */
    ACTION_FENCE,  /* of the orders a */
    /* Step `descriptor` of a C helper, with `count`, `element`, a and b. */
    ACTION_GET, /* sets variable `index` */
    ACTION_PUT,
} ActionKind;

#define ACTION_DATA 5

typedef struct Action {
    ActionKind kind;
    unsigned index, count;
    unsigned element, alignment; /* of a guest access, in bytes */
    uint32_t descriptor;         /* of a float; `index` is its environment */
    const Area *area;
    const Node *a, *b;
    Bytes data[ACTION_DATA];
} Action;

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

Graph *graph_new(Arena *arena);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)
Area *graph_scratch(Graph *graph, unsigned bytes);
void graph_print(const Graph *graph, GString *text);

/* node.c. `shape` has everything but what follows from it, save its range. */
const Node *node_intern(Graph *graph, Node shape);
const Node *node_constants(Graph *graph, const Int *values, unsigned lanes);
const Node *node_constant(Graph *graph, Int value);
const Node *node_int(Graph *graph, int64_t value);
const Node *node_input(Graph *graph, NodeKind kind, unsigned index,
                       Range range);
const Node *node_area(Graph *graph, const Area *area, unsigned moment);
const Node *node_window(Graph *graph, const Node *table, unsigned table_bytes,
                        const Node *offset, unsigned bytes);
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

#endif
