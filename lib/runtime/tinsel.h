/* What a frontend's glue calls, and what it supplies, to run generated code. */
#ifndef TINSEL_H
#define TINSEL_H

#include "tcg/tcg.h"
#include "tinsel/tinsel-state.h"

struct float_status;

#define TINSEL_MAX_OPERANDS 64
#define TINSEL_MAX_PARTS 16
#define TINSEL_MAX_BYTES 16 /* of an instruction */

/* A register of a storing file, or some bytes of it. */
typedef struct TinselRegister {
    uint8_t file; /* of the generated NAME_FILE_* */
    uint8_t first_byte;
    uint16_t number;
} TinselRegister;

typedef enum TinselFileKind {
    TINSEL_FILE_SCALAR, /* an integer, passed as a TCG value */
    TINSEL_FILE_VECTOR, /* bytes in the CPU state, aligned to 8 at least */
    TINSEL_FILE_MASK,   /* like a vector: 0x00 or 0xff for each bit */
    TINSEL_FILE_STICKY, /* 16 aligned bytes, set if any is not zero */
} TinselFileKind;

/* One register of a file as an operand sees it. */
typedef struct TinselRegisterParts {
    uint8_t count; /* 0 for a constant register */
    TinselRegister part[TINSEL_MAX_PARTS];
    uint64_t constant;
} TinselRegisterParts;

typedef struct TinselFile {
    TinselFileKind kind;
    uint16_t count;
    uint16_t bytes; /* of one register, all parts together */
    /* If it depends on modes, `count` of them for each value of those. */
    const TinselRegisterParts *registers;
    uint32_t bits; /* of one register, as the description has it */
} TinselFile;

enum {
    TINSEL_IN = 1,
    TINSEL_OUT = 2,
};

typedef int64_t TinselNumber(const int64_t *field, const int64_t *mode);

typedef struct TinselOperand {
    const TinselFile *file; /* NULL for an immediate */
    uint8_t direction;
    /* Its place in `file->registers`. If this is NULL, that is its field. */
    TinselNumber *number;
    /* If it is scalable, its bits, which may span several registers. Else NULL.
     */
    TinselNumber *length;
} TinselOperand;

enum {
    TINSEL_LOADS = 1,
    TINSEL_STORES = 2,
    TINSEL_JUMPS = 4,
    TINSEL_RAISES = 8,
    TINSEL_FLOATS = 16,
    TINSEL_INDEXES_FILE = 32,
    TINSEL_FAULTS_AFTER_FLOATS = 64,
    TINSEL_SCALABLE = 128,
};

typedef struct TinselForm {
    const char *name;
    uint64_t features; /* 1 << NAME_FEATURE_* for each one it requires */
    const TinselOperand *operands;
    uint8_t operand_count;
    uint8_t effects;
    uint8_t bytes;
} TinselForm;

typedef struct TinselCode TinselCode;
typedef struct TinselIsa TinselIsa;

typedef struct TinselInsn {
    const TinselIsa *isa;
    const TinselForm *form;
    /* Each operand's immediate or register number. */
    int64_t field[TINSEL_MAX_OPERANDS];
} TinselInsn;

/* The generated NAME_isa. */
struct TinselIsa {
    /*
     * Fills in `insn`; false if no form has this encoding. It finds no form
     * that has more than 8 bytes, or whose `when` reads a mode.
     */
    bool (*decode)(TinselInsn *insn, uint64_t word);
    const TinselFile *files;
    const TinselForm *forms; /* each is filled in when it is first decoded */
    const TinselCode *code;
    bool has_whole_stores;
    unsigned mode_count;
    const TinselForm *before, *after; /* its hooks, or NULL */
    /*
     * The same as `decode` for any form, from TINSEL_MAX_BYTES as they lie in
     * memory, and the modes by their numbers.
     */
    bool (*decode_bytes)(TinselInsn *insn, const uint8_t *bytes,
                         const int64_t *modes);
};

/* One load or store of a description. The glue fills in the second half. */
typedef struct TinselAccess {
    unsigned bytes, element_bytes, alignment;
    bool is_store;

    TCGv_i64 address; /* may be replaced, as by removing a tag */
    MemOp flags;      /* byte order of elements, and atomicity */
    MemOp align;      /* of the first byte; preset from `alignment` */
    int mmu_index;
} TinselAccess;

/*
 * The glue's side. `context` is what it gave to tinsel_emit(). Members that
 * the description never needs may be NULL. Only `raise` and `jump` may place
 * TCG labels.
 */
typedef struct TinselFrontend {
    /* Offset of a TinselScratch in the CPU state, 32-byte aligned in memory. */
    intptr_t scratch;
    /*
     * Where a vector, mask or sticky register is read or written in the CPU
     * state. The two may differ, and may overlap other operands freely.
     * `operand` is -1 for a file indexed at run time, whose registers must
     * follow each other with no gap. If they are integers, each is
     * zero-extended to 64 bits. The registers of a scalable group follow each
     * other too, each as long as it is now, and are written where they are
     * read.
     */
    intptr_t (*locate)(void *context, int operand, TinselRegister reg,
                       bool is_write);
    /* Follows the write of a vector register, to clear what lies beyond it. */
    void (*written)(void *context, TinselRegister reg);
    /* Sets `value`, zero-extended. */
    void (*read_scalar)(void *context, TinselRegister reg, TCGv_i64 value);
    /* Bits of `value` above the register's width are arbitrary. */
    void (*write_scalar)(void *context, TinselRegister reg, TCGv_i64 value);
    /* As it was when the instruction began. */
    int64_t (*mode)(void *context, int mode);
    void (*access)(void *context, TinselAccess *access);
    void (*check)(void *context, int check, int64_t argument);
    /* Emits code that does not return. */
    void (*raise)(void *context, int exception);
    void (*read_pc)(void *context, TCGv_i64 value);
    /* Comes last. Goes to `target` if `taken` is not zero. */
    void (*jump)(void *context, TCGv_i64 taken, TCGv_i64 target);
    /* Offset of an environment's float_status in the CPU state. */
    intptr_t (*environment)(void *context, int environment);
    /*
     * Optional, and quicker to translate than read_scalar and read_pc: a
     * constant, or a global that only write_scalar changes. Or else NULL. With
     * lend_scalar, write_scalar may be given a constant.
     */
    TCGv_i64 (*lend_scalar)(void *context, TinselRegister reg);
    TCGv_i64 (*lend_pc)(void *context);
    /*
     * Optional. Comes just before `raise`, for each argument of the exception.
     * `value` is extended as its type says, and lasts only for this call.
     */
    void (*argument)(void *context, int index, TCGv_i64 value);
    /*
     * Optional: the offset of a TinselFloatLog in the CPU state, which the
     * instruction is to fill in, or else 0. A fault after floating point may
     * spoil what the log held.
     */
    intptr_t (*float_log)(void *context);
    /*
     * Optional, for scalable loops that access memory. True promises that after
     * a fault in this instruction the guest sees nothing, and the instruction
     * is translated and run again, with false from here.
     */
    bool (*hurry)(void *context);
    /*
     * Optional. Comes before the fault of a `raise;`, after the results. It
     * makes the CPU's state whole, so that QEMU need not restore it.
     */
    void (*settle)(void *context);
} TinselFrontend;

#define TINSEL_RECENT_RESULTS 12

/* What lasts for one translation block. Zero it when the block starts. */
typedef struct TinselBlock {
    struct TinselResult {
        TCGTemp *temp;
        intptr_t offset;
        unsigned bytes;
    } recent[TINSEL_RECENT_RESULTS];
    unsigned next_recent;
} TinselBlock;

/*
 * Emits an instruction, between the hooks. Registers are written after all that
 * can fault, and under `has_whole_stores` a fault leaves memory as it was.
 */
void tinsel_emit(const TinselFrontend *frontend, void *context,
                 TinselBlock *block, const TinselInsn *insn);

/* Emits only the faults that tinsel_emit() would raise; writes nothing. Not for
 * a scalable form. */
void tinsel_emit_probe(const TinselFrontend *frontend, void *context,
                       TinselBlock *block, const TinselInsn *insn);

/*
 * Empties a log, and gives the FloatEvents of its instruction. `status` must
 * still have the settings that the instruction ran under.
 */
unsigned tinsel_take_float_events(TinselFloatLog *log,
                                  const struct float_status *status);

/* Copies or clears CPU state with the widest operations, and no call. */
void tinsel_emit_copy(intptr_t to, intptr_t from, unsigned bytes);
void tinsel_emit_clear(intptr_t to, unsigned bytes);

#endif
