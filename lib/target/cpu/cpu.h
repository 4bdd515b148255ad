/* The CPU of every generated target. */
#ifndef TINSEL_CPU_H
#define TINSEL_CPU_H

#include "exec/cpu-common.h"
#include "exec/cpu-defs.h"
#include "exec/cpu-interrupt.h"
#include "hw/core/cpu.h"
#include "fpu/softfloat-types.h"
#include "tinsel/tinsel-state.h"
#include "description.h"

#define TYPE_TINSEL_CPU TARGET_NAME "-cpu"
#define CPU_RESOLVING_TYPE TYPE_TINSEL_CPU

OBJECT_DECLARE_CPU_TYPE(TinselCPU, TinselCPUClass, TINSEL_CPU)

#define TINSEL_BYTE_ORDER (TARGET_BIG_ENDIAN ? MO_BE : MO_LE)

/* It is well above the description's exceptions, which are numbered from 0. */
#define EXCP_NO_INSTRUCTION 0xffff

#define PC_WORD 0
#define MMU_USER_IDX 0

/* What QEMU calls a block's flags. The modes are its cs_base. */
typedef enum BlockKind {
    BLOCK_COUNTS = 1, /* instructions */
    BLOCK_IS_CAREFUL =
        2, /* it has one instruction, which has faulted in haste */
} BlockKind;

/* What TCG notes of each instruction, to restore the state after a fault. */
enum {
    START_PC,
    START_FLAGS,
    START_IS_HASTY,
};

typedef struct CPUArchState {
    uint64_t state[TINSEL_STATE_WORDS] QEMU_ALIGNED(16);
    uint32_t raiser_bytes; /* the length of the instruction that raised */
    uint64_t raised_with[TINSEL_EXCEPTION_ARGUMENTS];

    /* Counting costs time, so it starts when an instruction first asks. */
    bool counts_instructions;
    uint64_t instruction_count;
    bool has_still_counters; /* in tests, they keep the values they are given */
    bool is_careful;         /* the next block is */

    float_status floats[TINSEL_ENVIRONMENTS];
    TinselFloatLog float_logs[TINSEL_ENVIRONMENTS];
    /* The flags in each that its registers show already. */
    FloatExceptionFlags collected[TINSEL_ENVIRONMENTS];
    /* The values that its settings were taken from. */
    uint64_t configured[TINSEL_ENVIRONMENTS][TINSEL_ENVIRONMENT_VALUES];
    bool is_configured[TINSEL_ENVIRONMENTS];
} CPUArchState;

struct ArchCPU {
    CPUState parent_obj;
    CPUArchState env;
    TinselScratch scratch QEMU_ALIGNED(32);
};

struct TinselCPUClass {
    CPUClass parent_class;
    DeviceRealize parent_realize;
    ResettablePhases parent_phases;
};

/* What -cpu has chosen. */
typedef struct CpuChoice {
    uint64_t features;
    int64_t modes[TINSEL_MODES]; /* of those that no instruction assigns */
} CpuChoice;

extern CpuChoice cpu_choice;

static inline uint64_t wrap_pc(uint64_t address)
{
    return extract64(address, 0, TARGET_TINSEL_PC_BITS);
}

/* Where a register starts in the state. */
unsigned first_word(const FileLayout *file, unsigned number);
static inline bool slot_is_vector(const Slot *slot)
{
    return slot->parts[0].kind == PART_BYTES ||
           slot->parts[0].kind == PART_SCALABLE;
}

/* How many of a slot's bytes can exist on this CPU model. */
unsigned slot_bytes(const Slot *slot);
/* A slot of at most 64 bits. */
uint64_t slot_get(const CPUArchState *env, const Slot *slot);
void slot_set(CPUArchState *env, const Slot *slot, uint64_t value);
/* Any slot, as slot_bytes() bytes in the target's order. */
void slot_save(const CPUArchState *env, const Slot *slot, uint8_t *bytes);
void slot_restore(CPUArchState *env, const Slot *slot, const uint8_t *bytes);

/*
 * A block's flags are the modes, and the registers that only steer floating
 * point. They are 64 bits, so QEMU keeps them as the block's cs_base.
 */
void set_block_flags(CPUArchState *env, uint64_t flags);
int64_t mode_in_flags(uint64_t flags, unsigned mode);
/* Fills in TINSEL_MODES values. */
void read_modes(const CPUArchState *env, int64_t *modes);

/* Moves floating-point flags into their registers. Call it before using those.
 */
void collect_floats(CPUArchState *env);
/* The same, for an instruction that both writes them and computes. */
void release_floats(CPUArchState *env);
/* Also takes the settings from their registers: after a write. */
void synchronize_floats(CPUArchState *env);
/* Whether an environment may raise in a block that has these flags. */
bool floats_may_trap(unsigned environment, uint64_t flags);
/*
 * Runs it on the events of an instruction's trial run. Gives -1 and changes no
 * register, or else gives the exception that it raises.
 */
int trap_floats(CPUArchState *env, unsigned environment);

/* The same, after C code that may also have written modes. */
void note_changed_state(CPUArchState *env);

/* Does nothing for NULL. False if it faults. */
bool run_routine(CPUArchState *env, Routine *routine, uint64_t *parameters);

/* Sets the clocks and the instruction counter. Call it before using those. */
void update_counters(CPUArchState *env);

void translate_init(void);
void translate_code(CPUState *cs, TranslationBlock *tb, int *max_insns,
                    vaddr pc, void *host_pc);
void set_disassembler(const CPUState *cs, disassemble_info *info);
void gdbstub_class_init(CPUClass *cc);
void models_class_init(CPUClass *cc);
void gdbstub_realize(CPUState *cs);
void system_class_init(CPUClass *cc, struct TCGCPUOps *ops);

#endif
