/* The state of reading one function, shared by the files that do it. */
#pragma once

#include "compiler/graph/read.h"
#include "compiler/llvm/ir.h"

typedef struct SourceBlock {
    LLVMBasicBlockRef block;
    unsigned index;
    bool runs_once; /* it is under no condition and in no loop */
    bool is_in_loop;
    /* Numbers a run: blocks that always execute one after the other. */
    unsigned run;
    /* A vector loop is read as one pass that is this many times as wide. */
    unsigned widening;
} SourceBlock;

typedef struct Reader {
    Graph *graph;
    LLVMValueRef function;
    LLVMTargetDataRef layout;
    const char *refusal;

    GPtrArray *order;   /* of SourceBlock; edges go forward except in loops */
    GHashTable *blocks; /* LLVM's, to those */
    const SourceBlock *current;
    unsigned position; /* of the current instruction, in that order */

    /* A node equals its LLVM value in that value's bits, and no further. */
    GHashTable *values;
    GHashTable *phis, *objects;
    GPtrArray *object_order;
    GPtrArray *tables; /* of Bytes, by the value of CALL_TABLE */
    GArray *actions;   /* where they go now */
    GArray *last_flags;
    unsigned versions; /* of areas, so far */
} Reader;

/* Takes the kind, and then the member that it names. */
#define ADD_ACTION(r, ...)                                                     \
    g_array_append_vals((r)->actions, &(Action){ __VA_ARGS__ }, 1)

static inline Bytes bytes_of_node(Graph *graph, const Node *node,
                                  unsigned lanes, unsigned width)
{
    return (Bytes){ node_bytes(graph, node, lanes, width), lanes * width };
}

/* read.c */
const Node *refuse(Reader *r, LLVMValueRef value, const char *what);

/* read-order.c */
void order_blocks(Reader *r);
/* Where edge `index` of a block's last instruction leads. */
SourceBlock *successor(const Reader *r, LLVMValueRef end, unsigned index);

/* read-value.c */
unsigned type_bits(LLVMValueRef value);
/* The bytes that one lane takes in memory. */
unsigned lane_bytes(LLVMValueRef value);
unsigned type_lanes(const Reader *r, LLVMValueRef value);
const Node *node_of(Reader *r, LLVMValueRef value);
const Node *operand(Reader *r, LLVMValueRef user, unsigned index);
const Node *signed_operand(Reader *r, LLVMValueRef user, unsigned index,
                           bool is_signed);
unsigned number_operand(Reader *r, LLVMValueRef user, unsigned index);
Bytes bytes_of_value(Reader *r, LLVMValueRef value);
/* The operation on the first operands of `user`, with no wrapping after it. */
const Node *read_exact(Reader *r, LLVMValueRef user, Op op, bool is_signed);
/* One that the table of operations names. Any other is refused as `what`. */
const Node *read_op(Reader *r, LLVMValueRef instruction, const char *what);
const Node *read_arithmetic(Reader *r, LLVMValueRef instruction);

/* read-call.c */
const Node *read_call(Reader *r, LLVMValueRef call);
const Node *read_overflow(Reader *r, LLVMValueRef extract);

/* read-memory.c */
void find_objects(Reader *r);
void open_parameters(Reader *r);
void close_parameters(Reader *r);
/* Writes cached bytes back to their storage, as other code may run next. */
void end_run(Reader *r, bool is_last);
Bytes read_memory(Reader *r, LLVMValueRef pointer, unsigned count);
void write_memory(Reader *r, LLVMValueRef pointer, Bytes data);
Bytes area_bytes(Reader *r, const Area *area);
/* Copies bytes to new scratch, and gives them as they are read from there. */
Bytes copy_to_scratch(Reader *r, Bytes data);
const Node *read_variable(Reader *r, unsigned variable, unsigned bits);
