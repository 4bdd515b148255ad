/* Atomic accesses and fences, as the compiler names them to the runtime. */
#ifndef TINSEL_ATOMIC_OPS_H
#define TINSEL_ATOMIC_OPS_H

typedef enum TinselAtomicOp {
    ATOMIC_SWAP,
    ATOMIC_ADD,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_UMIN,
    ATOMIC_UMAX,
    ATOMIC_SMIN,
    ATOMIC_SMAX,
    ATOMIC_COMPARE_SWAP,
} TinselAtomicOp;

/* A fence orders one set of these, shifted up, before another. */
enum {
    FENCE_STORES = 1,
    FENCE_LOADS = 2,
    FENCE_EARLIER_SHIFT = 2,
};

#endif
