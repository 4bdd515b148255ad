/*
 * Scalable registers and loops: what the compiler and the runtime agree on.
 *
 * The body of a scalable loop is compiled apart from its instruction, as a
 * strip: an ordinary emitter for a fixed number of turns. The instruction's own
 * emitter describes the loop to the runtime, in the steps below, and the
 * runtime runs the strip as often as the loop needs.
 */
#ifndef TINSEL_SCALABLE_H
#define TINSEL_SCALABLE_H

/* Of one instruction, and of one such operand. */
#define TINSEL_SCALABLE_OPERANDS 8
#define TINSEL_SCALABLE_BYTES 1024

/* A strip has as many turns as take this much of its widest operand. */
#define TINSEL_STRIP_BYTES 16
/* A window is the part of an operand that one strip reaches. */
#define TINSEL_MAX_WINDOW_BYTES 128
#define TINSEL_MAX_WINDOWS 16
#define TINSEL_MAX_LOOP_SCALARS 32

/*
 * An instruction with a scalable loop has the scratch below the first of these.
 * Windows that cannot be used in place follow, and then a strip's own scratch.
 */
#define TINSEL_WINDOW_SCRATCH 1024
#define TINSEL_STRIP_SCRATCH 2048

typedef enum TinselStripKind {
    STRIP_WHOLE,   /* all its turns run */
    STRIP_PARTIAL, /* those that its predicate turns on */
    STRIP_STEP,    /* one turn, which finds its own lanes and has no windows */
    STRIP_KINDS
} TinselStripKind;

/* In a table of each loop's strips, by kind. */
#define TINSEL_NO_STRIP 0xffffffff

/* A strip's operands are these, then its windows, then its scalars. */
enum {
    STRIP_COUNTER,   /* of its first turn */
    STRIP_PREDICATE, /* 16 bytes, with a lane of zeros or ones for each turn */
    STRIP_STOPPED = STRIP_PREDICATE, /* a step's result: it would fault */
};
#define STRIP_FIRST_WINDOW 2

typedef enum TinselScalarUse {
    SCALAR_INPUT,
    SCALAR_CARRIED, /* from each turn to the next */
    SCALAR_FLAG,    /* any turn may set it; a step carries it */
} TinselScalarUse;

/* Tells these steps from those of a C helper, which travel the same way. */
#define SCALABLE_STEP 0x100

/* What tv_scalable_get() and tv_scalable_put() do. */
typedef enum TinselScalableStep {
    /* Gets `number` bytes at offset `a` of operand `base`, or puts `b`. */
    SCALABLE_LANE = SCALABLE_STEP,
    /*
     * Comes before operand `base` is written. `a` has a bit for each operand
     * whose old value is still needed afterwards. If it is part of a loop, `b`
     * has one for each other that the loop reads.
     */
    SCALABLE_PREPARE,
    /* Gets whether to access `number` bytes at `a`; `base` says a store. */
    SCALABLE_WOULD_FAULT,
    SCALABLE_FAULT_AGAIN,

    /* These put the parts of a loop, in this order. It runs from `a` to `b`. */
    SCALABLE_BOUNDS,
    /*
     * A turn runs if `a`. But if `number`, a turn whose bit of operand `base`
     * is set runs if `b`.
     */
    SCALABLE_GUARD,
    /* Each turn has `number` bits of operand `base`, from bit `a`. `b` is the
     * direction. */
    SCALABLE_WINDOW,
    /* Scalar `number` is `a`, and `base` its use. After the run, gets it. */
    SCALABLE_SCALAR,
    /*
     * Runs loop `number`, whose strips have `base` turns. It ends by `a`, and
     * `b` says whether it accesses memory.
     */
    SCALABLE_RUN,
    /* Gets the turn that would have faulted, or -1. */
    SCALABLE_STOP,
} TinselScalableStep;

#endif
