/*
 * What generated emitters are written in. An emitter is the same for every
 * host: these functions pick 256-bit, 128-bit or 64-bit TCG operations while
 * QEMU translates, and do in plain C whatever is already known by then.
 */
#ifndef TINSEL_EMITTER_H
#define TINSEL_EMITTER_H

#include "tinsel/tinsel.h"
#include "tinsel/atomic-ops.h"
#include "tinsel/emitter-limits.h"

#include "tinsel/float-call.h"
#include "tinsel/lane-ops.h"
#include "tinsel/native.h"
#include "tinsel/scalable.h"

/*
 * These tables find a form's emitter. They hold indices where pointers would be
 * plainer, as the loader must rewrite every pointer each time that QEMU starts.
 */
typedef enum TinselChoiceKind {
    TINSEL_CHOSEN,
    TINSEL_BY_MODE,
    TINSEL_BY_FIELD,
} TinselChoiceKind;

typedef struct TinselChoice {
    /* Once chosen: places in `calls`, or 0 if there is no such emitter. */
    uint32_t tcg, native;
    /*
     * Until then: the next choice is `base` plus that mode's or field's value.
     * Then: the place in `strips` of its first scalable loop.
     */
    int32_t base;
    uint8_t kind, mode_or_field;
    bool faults_after_store;
    bool is_idle; /* it changes nothing, as a hook that its modes turn off */
} TinselChoice;

typedef void TinselEmitter(const uint64_t *parameters);

/* The tables of one file of emitters. */
typedef struct TinselUnit {
    const TinselChoice *choices;
    /* Each call is an index in `emitters`, followed by its parameters. */
    const uint64_t *calls;
    TinselEmitter *const *emitters;
    /* The TCG ops that may go on unrolling, then a choice for each kind of each
     * loop. */
    const uint32_t *strips;
} TinselUnit;

typedef struct TinselFirstChoice {
    uint32_t unit, choice;
} TinselFirstChoice;

struct TinselCode {
    const TinselUnit *const *units;
    const TinselFirstChoice *forms;
};

#define TINSEL_INLINE(name, ...)                                               \
    static const TinselInline name = { __VA_ARGS__ }
#define TINSEL_FLOAT(name, quick, thorough, ...)                               \
    static const TinselFloat name = {                                          \
        (TinselFloatRoutine *)(uintptr_t)(quick),                              \
        (TinselFloatRoutine *)(uintptr_t)(thorough), tinsel_float_soft,        \
        __VA_ARGS__                                                            \
    }
TinselFloatRoutine tinsel_float_soft;
/* Whether float_status is laid out as float-call.h says. */
bool tinsel_float_status_is_known(void);
#ifdef TINSEL_HOST_IS_X86_ELF
/* The constants among the bytes count on their alignment. */
#define TINSEL_CALLED(name, bytes)                                             \
    static __attribute__((naked, aligned(32))) void name(void)                 \
    {                                                                          \
        asm(".balign 32\n.byte " bytes);                                       \
    }                                                                          \
    QEMU_BUILD_BUG_ON(false) /* takes the semicolon */
#else
#define TINSEL_CALLED(name, bytes) static const uint8_t name[1]
#endif

/*
 * A scalar, or one chunk of a vector. Passing a value uses it up, unless
 * tv_share() or tv_hold() says otherwise. No value survives a label.
 */
typedef struct TinselValue *TV;

TV tv_const(uint64_t word);
TV tv_share(unsigned uses, TV value);
/* Keeps a vector until its loop ends, or a scalar until the next label. */
TV tv_hold(TV value);
/* The value of a translation-time scalar. */
uint64_t tv_known(TV value);

/*
 * Between tv_begin() and the end of `while (tv_next())`, values are chunks of
 * vectors of this many bytes. Those made before the first tv_next() must
 * repeat every 8 bytes. Everywhere else values are scalars.
 */
void tv_begin(unsigned bytes);
bool tv_next(void);

TV tv_op(TinselLaneOp op, unsigned bits, TV a, TV b, TV c);

#define TV_DECLARE_1(NAME, name)                                               \
    static inline TV name(unsigned bits, TV a)                                 \
    {                                                                          \
        return tv_op(NAME, bits, a, NULL, NULL);                               \
    }
#define TV_DECLARE_2(NAME, name)                                               \
    static inline TV name(unsigned bits, TV a, TV b)                           \
    {                                                                          \
        return tv_op(NAME, bits, a, b, NULL);                                  \
    }
#define TV_DECLARE_3(NAME, name)                                               \
    static inline TV name(unsigned bits, TV a, TV b, TV c)                     \
    {                                                                          \
        return tv_op(NAME, bits, a, b, c);                                     \
    }
#define TV_DECLARE(NAME, name, operands, ...)                                  \
    TV_DECLARE_##operands(LANE_##NAME, tv_##name)
TINSEL_LANE_OPS(TV_DECLARE)

/* The low bits of a scalar, in every lane. */
TV tv_dup(unsigned bits, TV scalar);
/* A vector of constants. */
TV tv_words(const uint64_t *words);

/* The file of the operand `jumped`, which the hook `after` may have. */
extern const TinselFile tinsel_jumped;

/*
 * Scalar operands and the rest of what the frontend knows. Among fields, modes
 * are numbered from TINSEL_MAX_OPERANDS.
 */
TV tv_field(unsigned operand);

TV tv_pc(void);
TV tv_scalar(unsigned index);
void tv_result(unsigned index, TV value);
void tv_set_flag(unsigned operand, TV any);
void tv_jump(TV taken, TV target);
void tv_check(unsigned check, TV argument);
void tv_argument(unsigned index, TV value);
void tv_raise(unsigned exception);

/* Scalars that cross labels. */
TV tv_get(unsigned index);
void tv_set(unsigned index, TV value);
/* Comes before a label that a later jump goes back to. */
void tv_enter_loop(unsigned index);
void tv_label(unsigned index);
void tv_goto(unsigned index);
void tv_goto_if(TV condition, unsigned index);

/*
 * A byte of the CPU state: one of these plus an offset. A register operand
 * reads as it was before the instruction, whatever has been stored to it.
 */
typedef uint32_t TinselPlace;
#define TV_SCRATCH 0x100000u
#define TV_REG(operand) (TV_SCRATCH * (2 + (operand)))
#define TV_FILE(file) TV_REG(TINSEL_MAX_OPERANDS + (file))
#define TV_NOWHERE 0u

TV tv_load(TinselPlace place);
void tv_store(TinselPlace place, TV vector);
/* Unit i of the vector is unit map[i] of the place, or arbitrary for -1. */
TV tv_gather(TinselPlace place, unsigned unit_bytes, const int16_t *map);
TV tv_read(TinselPlace place, MemOp size_and_sign);
void tv_write(TinselPlace place, MemOp size, TV scalar);

/*
 * Run-time indices into a table of `bytes` bytes. A lookup replaces each of the
 * first `lanes` lanes by the element it numbers, zero-extended. A window is the
 * vector that starts `offset` bytes in.
 */
TV tv_lookup(unsigned bits, unsigned lanes, MemOp element, TinselPlace table,
             unsigned bytes, TV index);
TV tv_lookup_constant(unsigned bits, unsigned lanes, MemOp element,
                      const uint64_t *table, unsigned bytes, TV index);
TV tv_window(TinselPlace table, unsigned bytes, TV offset);
void tv_write_at(TinselPlace table, MemOp size, TV offset, TV scalar);

/*
 * Guest memory. `alignment` is what the access demands, `known_alignment` what
 * the address is sure to have.
 */
TV tv_guest_read(unsigned bytes, unsigned element_bytes, unsigned alignment,
                 TV address);
void tv_guest_write(unsigned bytes, unsigned element_bytes, unsigned alignment,
                    TV address, TV scalar);
void tv_guest_load(TinselPlace to, unsigned bytes, unsigned element_bytes,
                   unsigned alignment, unsigned known_alignment, TV address);
void tv_guest_store(TinselPlace from, unsigned bytes, unsigned element_bytes,
                    unsigned alignment, unsigned known_alignment, TV address);
void tv_guest_store_masked(TinselPlace from, TinselPlace mask, unsigned bytes,
                           unsigned element_bytes, unsigned alignment,
                           TV address);
/* Sets a variable to the old value, zero-extended. */
void tv_guest_atomic(unsigned variable, TinselAtomicOp op, unsigned bytes,
                     TV address, TV value, TV expected);
void tv_fence(TV orders);

/* What a C helper does in order. See TinselHelperStep. */
TV tv_helper_get(unsigned step, unsigned number, unsigned base, TV a);
void tv_helper_put(unsigned step, unsigned number, unsigned base, TV a, TV b);

/* Likewise for scalable operands and loops. See TinselScalableStep. */
TV tv_scalable_get(unsigned step, unsigned number, unsigned base, TV a);
void tv_scalable_put(unsigned step, unsigned number, unsigned base, TV a, TV b);

/*
 * Fragments. Ports are listed first, in the order of compiler/native/ports.c;
 * then comes the address of a TinselInline, or of code to call.
 */
void tv_port_in(TinselPlace place, unsigned bytes);
void tv_port_out(TinselPlace place, unsigned bytes);
void tv_port_flag(unsigned operand);
void tv_port_scalar(unsigned lane_bits, TV scalar);
void tv_inline(uintptr_t fragment);
void tv_call(uintptr_t code);

/*
 * Takes the address of a TinselFloat. An argument in a register lies within
 * `span` bytes. The result overlaps nothing.
 */
void tv_float(uintptr_t operation, unsigned environment, unsigned span,
              TinselPlace result, TinselPlace active, TinselPlace a,
              TinselPlace b, TinselPlace c, TinselPlace d, bool is_in_loop);

#endif
