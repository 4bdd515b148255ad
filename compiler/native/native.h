/* Fragments: parts of the lane graph that LLVM compiles to host code. */
#pragma once

#include "compiler/graph/graph.h"
#include "compiler/native/host.h"

#include <llvm-c/Types.h>

typedef enum PortKind {
    PORT_SCALAR,
    PORT_READ,
    PORT_WRITE,
    PORT_FLAG, /* of operand `offset` */
} PortKind;

/*
 * What a fragment takes or gives. An inline one has each in a vector register.
 * A called one gets scalars and offsets in the CPU state, in this order.
 */
typedef struct Port {
    PortKind kind;
    const Node *scalar;
    const Area *area;
    unsigned version, offset, bytes;
} Port;

/* Machine code, as the C definition of `name`. */
typedef struct Machine {
    const char *name, *definition;
    unsigned instructions;
    const struct Machine *parts[3]; /* those that the definition names */
} Machine;

typedef struct Fragment {
    bool is_inline;
    const Port *ports;
    unsigned port_count;
    const Machine *machine;
    unsigned cost; /* comparable to a value's */
} Fragment;

/* One thread's code generator, and all that it has compiled. */
typedef struct Native Native;

Native *native_new(LLVMContextRef context, const Host *host);
void native_free(Native *native);
/* Has the IR and the instructions of each fragment appended to `text`. */
void native_watch(Native *native, GString *text);

/* These give NULL if there can be none. Actions are writes and flags. */
const Fragment *native_actions(Native *native, Graph *graph,
                               const Action *actions, unsigned count);
const Fragment *native_graph(Native *native, Graph *graph);

/* A TinselFloat. Without `native` it has no host code, only softfloat. */
const Machine *native_float(Native *native, Graph *graph,
                            const FloatAction *action);
