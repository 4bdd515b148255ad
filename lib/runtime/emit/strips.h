/* The state of an instruction that has scalable operands or loops. */
#ifndef TINSEL_STRIPS_H
#define TINSEL_STRIPS_H

#include "tinsel/internal.h"

typedef struct ScalableOperand {
    intptr_t home; /* its registers in the CPU state */
    intptr_t at;   /* there, or a private copy in scratch */
    unsigned bytes;
} ScalableOperand;

/* Turn i has `bits` of the operand, from `offset` bytes plus i times `bits`. */
typedef struct Window {
    unsigned operand, bits, direction;
    TV offset;
} Window;

typedef struct LoopScalar {
    TinselScalarUse use;
    TV value;
} LoopScalar;

/* Its values are constants, globals or temps that outlive labels. */
typedef struct Loop {
    TV start, end;
    TV runs_if[2]; /* by the turn's bit of `guard`; NULL if every turn runs */
    int guard;     /* an operand, or -1 */
    Window windows[TINSEL_MAX_WINDOWS];
    unsigned window_count;
    LoopScalar scalars[TINSEL_MAX_LOOP_SCALARS];
    unsigned scalar_count;
    struct TinselValue values[4 + TINSEL_MAX_WINDOWS + TINSEL_MAX_LOOP_SCALARS];
    unsigned value_count;
    /* For each operand: the others that the loop reads while it writes that. */
    uint64_t read_meanwhile[TINSEL_MAX_OPERANDS];
    uint64_t writes;

    unsigned turns; /* of a strip that is no step */
    unsigned most;  /* the end is no greater */
    bool accesses_memory;
    const TinselChoice *strips[STRIP_KINDS]; /* NULL for one that it lacks */
    TCGv_i64 stop; /* the turn that would have faulted; NULL if none can */
} Loop;

struct Scalable {
    ScalableOperand operands[TINSEL_MAX_OPERANDS];
    uint64_t all, results, prepared; /* sets of those */
    unsigned copy_count;
    const TinselUnit *unit;
    const uint32_t *strips; /* its row of the unit's */
    int first_op,
        last_temp; /* unrolling counts from the one, and ends at the other */
    /* Accesses go unchecked, since a fault has the glue start again. */
    bool is_hasty;
    Loop loop;
};

static inline Scalable *tinsel_scalable(void)
{
    return tinsel_emitter->scalable;
}

/* scalable.c */
bool tinsel_operands_overlap(unsigned a, unsigned b);
/* From now on a result is a copy, which is written back at the end. */
void tinsel_make_private(unsigned index);

/*
 * pieces.c: up to 8 bytes of an operand. What lies outside it reads as zero and
 * ignores writes. All need a scope.
 */
typedef enum PieceKind {
    PIECE_INSIDE,
    PIECE_ALIGNED, /* so it is wholly inside or wholly outside */
    PIECE_ANYWHERE,
} PieceKind;

TV tinsel_read_piece(unsigned index, TV offset, unsigned bytes, PieceKind kind);
/* It must not be PIECE_ANYWHERE. */
void tinsel_write_piece(unsigned index, TV offset, unsigned bytes,
                        PieceKind kind, TV value);
/* The same for whole chunks that are inside and aligned, to or from scratch. */
void tinsel_move_chunks(unsigned index, TV offset, unsigned bytes,
                        TinselPlace scratch, bool is_write);

/* windows.c: these need a scope too. */
/* Whether each turn has its part of the results to itself. */
bool tinsel_windows_are_apart(const Loop *loop);
/* Whether no strip writes what a later one reads of `source`. */
bool tinsel_reads_keep_ahead(const Loop *loop, unsigned result,
                             unsigned source);
/* A bit for each of `turns` turns from `counter`, which is a multiple of that.
 */
TV tinsel_read_bits(unsigned operand, TV counter, unsigned turns);
/* Gives each of those a lane of zeros or ones, in 16 bytes of scratch. */
void tinsel_spread_bits(TV bits, unsigned turns, TinselPlace to);
/* Gives the offset in the CPU state at which a strip finds a window. */
intptr_t tinsel_open_window(const Loop *loop, unsigned index, TV counter);
/* `active` has the bits of the turns that have run. */
void tinsel_close_window(const Loop *loop, unsigned index, TV counter,
                         TV active);

static inline unsigned tinsel_window_bytes(const Loop *loop,
                                           const Window *window)
{
    return window->bits == 1 ? TINSEL_STRIP_BYTES
                             : loop->turns * window->bits / 8;
}

/* strips.c */
void tinsel_run_loop(Loop *loop);

#endif
