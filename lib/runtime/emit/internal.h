/* The state of the instruction being emitted, shared by the runtime's files. */
#ifndef TINSEL_INTERNAL_H
#define TINSEL_INTERNAL_H

#include "tcg/tcg-op-common.h"
#include "tcg/tcg-temp-internal.h"
#include "tinsel/emitter.h"

#if HOST_BIG_ENDIAN
#error "tinsel's generated code needs a little-endian host"
#endif

/*
 * On x86, TCG's 256-bit accesses need no alignment, and the host orders memory
 * accesses strongly.
 */
#ifdef __x86_64__
#define HOST_IS_X86 true
#else
#define HOST_IS_X86 false
#endif

/* A chunk is the part of a vector that one TCG temp holds. */
#define CHUNK_MAX 32
#define VALUES_MAX 384
#define SCOPED_MAX 256
#define KEPT_SCRATCH 4
#define PENDING_MAX (TINSEL_MAX_RESULT_BYTES / 8 + 3 * TINSEL_MAX_OPERANDS)

/*
 * Scratch is CPU state that lasts for one instruction. The runtime has its own
 * after the emitter's: a staging area, through which chunks are cut up, and
 * room to copy side by side the parts of an operand that lie apart.
 */
#define STAGING_AT TINSEL_SCRATCH_BYTES
#define JOINED_AT (STAGING_AT + 4 * CHUNK_MAX)

struct TinselValue {
    TCGTemp *temp; /* NULL for a constant */
    uint64_t constant;
    /* The bytes of a register that a scalar was read from, if any. */
    intptr_t origin;
    unsigned origin_bytes;
    unsigned uses; /* 0 once free */
    TV next;       /* in the free list or a list of held values */
};

/*
 * A store to a result register. It must follow every op that reads the old
 * bytes or may fault, of which the last so far is `after`.
 */
typedef struct PendingStore {
    intptr_t offset;
    unsigned bytes, operand;
    TCGTemp *temp;
    TCGOp *after;
} PendingStore;

/* An input or output of a fragment. */
typedef struct Port {
    TV scalar;         /* or NULL */
    TinselPlace place; /* or a flag's operand, or a scalar's lane width */
    unsigned bytes;
    bool is_output, is_flag;
} Port;

typedef struct OperandState {
    const TinselRegisterParts *parts;
    unsigned part_bytes;
    intptr_t read[TINSEL_MAX_PARTS], write[TINSEL_MAX_PARTS];
    TCGv_i64 given; /* a strip's scalar; NULL for a register */
    TCGv_i64 result;
    bool is_unchanged; /* the result is what the register holds already */
} OperandState;

/* Both are NULL if there is none. They outlive labels. */
typedef struct Jump {
    TCGv_i64 taken, target;
} Jump;

/* One form to emit: an instruction or a hook. */
typedef struct Task {
    const TinselFrontend *frontend;
    void *context;
    TinselBlock *block;
    const TinselInsn *insn;
    bool is_probing; /* stores only test their address; results are dropped */
    bool has_probed; /* so that no store can fault any more */
    TCGv_i64 skips;  /* NULL, or not zero where it must do nothing */
    /* For the hook `after`: the instruction that it follows, and its jump. */
    const TinselForm *ended;
    Jump ended_jump;
} Task;

/* What an instruction does about its floating-point events. */
typedef struct FloatEvents {
    intptr_t log;     /* the offset of its TinselFloatLog, or 0 */
    TCGv_i64 summary; /* for that */
    unsigned logged;
    intptr_t held; /* the float_status whose flags are held back, or 0 */
} FloatEvents;

typedef struct Scalable Scalable;

/* Stands for an exception: the fault that ended a scalable loop. */
#define FAULT_AGAIN (-1)

/* An exception that waits for the results. */
typedef struct LastRaise {
    int exception;
    TCGv_i64 is_raised;
} LastRaise;

typedef struct Emitter {
    const Task *task;
    /* Copied from it, as they are used so often. */
    const TinselFrontend *frontend;
    void *context;
    TinselBlock *block;
    const TinselInsn *insn;
    bool is_probing, has_probed;

    OperandState operands[TINSEL_MAX_OPERANDS];
    unsigned operand_count;
    Scalable *scalable; /* or NULL */
    bool is_strip;
    Jump jump;
    TCGOp *start; /* the op before the instruction's own */
    /* Each but one needs a branch, and so a label. */
    LastRaise last_raises[TINSEL_MAX_LABELS + 1];
    unsigned last_raise_count;

    TCGType type; /* of new values */
    unsigned chunk_bytes, vector_bytes, position;
    bool in_loop;

    struct TinselValue values[VALUES_MAX];
    unsigned value_count;
    TV free_values, held_scalars, held_vectors;
    TV scoped[SCOPED_MAX];
    unsigned scoped_count, scope_depth;

    struct TinselValue variables[TINSEL_MAX_VARIABLES];
    TCGLabel *labels[TINSEL_MAX_LABELS];
    uint64_t variables_used;
    uint64_t variables_known; /* those whose `constant` holds */
    unsigned label_count;
    bool is_unreachable; /* no jump has come here since one that is sure */
    bool has_branched;   /* on something that is not known until run time */

    PendingStore pending[PENDING_MAX];
    unsigned pending_count;
    TCGTemp *kept_scratch[KEPT_SCRATCH]; /* the last vectors stored there */
    unsigned next_kept;
    unsigned joined_bytes; /* in use at JOINED_AT */

    Port ports[TINSEL_FRAGMENT_INPUTS + TINSEL_FRAGMENT_OUTPUTS];
    unsigned port_count;

    FloatEvents floats;
    int unbounded_ops; /* that join integers or log floats; see bound.c */
} Emitter;

extern __thread Emitter *tinsel_emitter;

/* insn.c */
Jump tinsel_run(const Task *task);
bool tinsel_faults_after_store(const Task *task);
bool tinsel_is_idle(const Task *task);
int64_t tinsel_evaluate(TinselNumber *number);
void tinsel_raise_later(int exception);
/* Follows the modes and fields from choice `first` to an emitter. */
const TinselChoice *tinsel_choose(const Task *task, const TinselUnit *unit,
                                  uint32_t first);
/* Its emitter's index, bound on ops and other parameters, for this host. */
const uint64_t *tinsel_call_of(const TinselUnit *unit,
                               const TinselChoice *choice);
void tinsel_call(const TinselUnit *unit, const TinselChoice *choice);
/* The strips of one loop share an Emitter, whose operands the caller sets. */
void tinsel_begin_strips(Emitter *strip);
void tinsel_run_strip(Emitter *strip, const TinselUnit *unit,
                      const TinselChoice *choice);

/* scalable.c */
void tinsel_call_scalable(const TinselUnit *unit, const TinselChoice *choice);
void tinsel_fault_again(void);

/* float-events.c: these go around an emitter that has floating point. */
void tinsel_begin_floats(void);
void tinsel_end_floats(void);

/* value.c */
TV tinsel_new_value(void);
TV tinsel_new_scalar(void);
/* Of a constant or a global, without a copy. */
TV tinsel_borrow(TCGv_i64 lent);
/* Uses a scalar up, and gives it in a temp for the caller to free. */
TCGv_i64 tinsel_take(TV value);
TCGTemp *tinsel_new_temp(TCGType type);
TCGv_i64 tinsel_i64(TV value);
TCGv_vec tinsel_vec(TV value);
void tinsel_move(TCGTemp *to, TV from);
void tinsel_use(TV value);
void tinsel_release_held(TV *list);
/* Moves a scalar to a temp that outlives labels, unless it does already. */
TV tinsel_lasting(TV value);
/* The same for all, before the runtime places labels of its own. */
void tinsel_outlive_labels(void);
/* Call this before emitting a jump, if it may go backwards. */
void tinsel_prepare_jump(const TCGLabel *to);
/*
 * Removes each jump that only skips ops, with those and its label. TCG does so
 * too, but only after the label has stopped it from forwarding stores.
 */
void tinsel_remove_skipped_ops(void);
/*
 * A scope spares the runtime from counting uses. Inside one no value is used
 * up, and closing it frees all that it made, except the result.
 */
unsigned tinsel_open_scope(void);
TV tinsel_close_scope(unsigned scope, TV result);

/* chunk.c */
TCGType tinsel_chunk_type(unsigned bytes);
TV tinsel_load_chunk(TCGv_ptr base, intptr_t offset);
/* 8 bytes of the CPU state, in a vector if the host has one that small. */
TV tinsel_load_half(intptr_t offset);
/* An element of the CPU state, in every lane of a vector. */
TV tinsel_load_repeated(intptr_t offset, unsigned bytes);
/*
 * A 16-byte chunk of the low halves of two vectors. Unless the host is native,
 * each must hold its half twice. Needs a scope.
 */
TV tinsel_join_halves(TV low, TV high);
void tinsel_store_temp(TCGTemp *temp, TCGv_ptr base, intptr_t offset,
                       unsigned bytes);
void tinsel_store_chunk(TCGv_ptr base, intptr_t offset, TV chunk);
TV tinsel_load_scalar(TCGv_ptr base, intptr_t offset, MemOp size_and_sign);
/* A chunk's words, through staging area `slot`, and back. Need a scope. */
void tinsel_split_chunk(TV chunk, unsigned slot, TV *words);
TV tinsel_join_words(const TV *words);
/* Logs constants in host memory, so that `tinsel prove` knows their values. */
void tinsel_log_constants(const uint64_t *words, unsigned bytes);
TV tinsel_byte_mask(uint32_t bytes);
TV tinsel_scalar_op(TinselLaneOp op, TV a, TV b);

/* expand.c: an operation that the host lacks, from ones that it has. */
TV tinsel_expand(TinselLaneOp op, unsigned bits, TV a, TV b, TV c);

/* state.c */
intptr_t tinsel_locate(TinselPlace place, bool is_write);
bool tinsel_is_aligned(intptr_t offset, unsigned bytes);
unsigned tinsel_part_bytes(TinselPlace place);
/* Where these bytes lie side by side, after copying them if they do not. */
intptr_t tinsel_join_parts(TinselPlace place, unsigned bytes);
/* Call these after emitting a read of the CPU state, or what may fault. */
void tinsel_note_read(intptr_t offset, unsigned bytes);
void tinsel_note_fault(void);
void tinsel_place_pending_stores(void);

/* Whether a plugin may be called from this instruction. */
static inline bool tinsel_is_watched(void)
{
#ifdef CONFIG_PLUGIN
    return tcg_ctx->plugin_insn;
#else
    return false;
#endif
}

static inline bool tinsel_is_constant(TCGv_i64 value)
{
    return tcgv_i64_temp(value)->kind == TEMP_CONST;
}

static inline bool tinsel_is(TV value, uint64_t constant)
{
    return !value->temp && value->constant == constant;
}

#endif
