/* What `tinsel target` tells the generic CPU about one description. */
#ifndef TINSEL_DESCRIPTION_H
#define TINSEL_DESCRIPTION_H

#include "tinsel/cpu-models.h"
#include "tinsel/linux-abi.h"

#define MAX_SLOT_PARTS 32

typedef enum PartKind {
    PART_INTEGER,  /* a word of the state, zero-extended */
    PART_BYTES,    /* `bits` / 8 bytes of it */
    PART_SCALABLE, /* register `word` of the file whose index is `bits` */
    PART_STICKY,   /* two words, set if either is not zero */
    PART_CONSTANT, /* `word` is the value */
} PartKind;

/* A piece of a slot, and how the CPU's state holds it. */
typedef struct Part {
    PartKind kind;
    uint16_t bits;
    uint64_t word; /* the first in the state */
} Part;

/* A register as the ABI or a debugger sees it. */
typedef struct Slot {
    const char *name;
    unsigned bytes; /* at most */
    unsigned part_count;
    Part parts[MAX_SLOT_PARTS]; /* least significant first */
    /* If it depends on modes, it is the one of `banks` that `bank` gives. */
    const struct Slot *banks;
    int64_t (*bank)(const int64_t *mode);
} Slot;

typedef struct Slots {
    const Slot *items;
    unsigned count;
} Slots;

/* Where a register file is in the state. An alias has no name. */
typedef struct FileLayout {
    const char *name;
    unsigned word, words_each, bits;
    /* Its one register is part of a block's flags, from this bit; else -1. */
    int flag_bit;
    bool is_in_memory; /* it is indexed at run time, so it has no globals */
    uint64_t guards;   /* if it is transient, their bits in a block's flags */
    /* If the CPU model fixes a scalable length: the bits that each register
     * takes. */
    int64_t (*length)(const int64_t *mode);
} FileLayout;

/* Where a mode is in a block's flags. One that has no bits there is fixed. */
typedef struct ModeLayout {
    unsigned flag_bit, bits;
    bool is_signed;
} ModeLayout;

enum {
    FLOATS_BEFORE = 1, /* it has an operand that an environment writes */
    FLOATS_AFTER = 2,  /* it writes one that it uses, or flags cannot wait */
    FLOATS_FLAGS = 4,  /* that, for a register in a block's flags */
};

enum {
    READS_CLOCK = 1,
    READS_COUNT = 2, /* the instruction counter */
};

typedef struct TargetForm {
    uint8_t unit_bytes; /* a listing reverses the bytes of each */
    uint8_t floats;
    bool always_raises;
    void (*print)(GString *text, const int64_t *field, const int64_t *mode,
                  uint64_t pc);
    /* Where its one jump goes, or NULL if that depends on more than pc. */
    uint64_t (*destination)(uint64_t pc);
    uint8_t traits;
    int reports_to; /* its environment, if that `is_per_instruction`; else -1 */
} TargetForm;

/* The bits that a form fixes in its first 8 bytes, the first byte lowest. */
typedef struct Shape {
    uint64_t mask, match;
    bool (*allows)(const int64_t *mode); /* NULL for any modes */
    uint8_t bytes;
} Shape;

typedef struct Lengths {
    unsigned longest;
    /* The `length` rule, or NULL. Its one field is the first `start_bytes`. */
    unsigned (*rule)(const int64_t *field, const int64_t *mode);
    unsigned start_bytes;
    const Shape *shapes; /* for a guess, where the rule gives 0 */
    unsigned shape_count;
} Lengths;

/* When an environment may raise an exception. */
typedef enum Traps {
    TRAPS_NEVER,
    TRAPS_BY_FLAGS, /* a block's flags tell whether any events can make it */
    TRAPS_ANY_TIME,
} Traps;

typedef struct TargetEnvironment {
    /* The one field is the events. Gives the exception that it raises, or -1.
     */
    int (*run)(int64_t *value, const int64_t *field, const int64_t *mode,
               int64_t *raised_with);
    Slots values;            /* those that are not registers have no parts */
    bool is_per_instruction; /* it needs the last instruction's own events */
    bool can_wait;           /* it need not run after each instruction */
    Traps traps;
} TargetEnvironment;

typedef struct GdbGroup {
    const char *xml;
    Slots registers;
} GdbGroup;

typedef struct ClockRegister {
    Slots slot;
    uint32_t hertz;
} ClockRegister;

/* A number that may depend on the CPU model. Give it `cpu_choice.modes`. */
typedef uint64_t CpuNumber(const int64_t *mode);

typedef struct ProbeAnswer {
    uint64_t key;
    CpuNumber *value;
    bool is_set; /* each bit of the value is something that the CPU has */
} ProbeAnswer;

typedef struct InfoText {
    const char *text; /* NULL after the last */
    CpuNumber *when;  /* NULL for always */
} InfoText;

typedef struct InfoLine {
    const char *name;
    const InfoText *parts; /* with none it shows the CPU's number */
} InfoLine;

/* A hook, or a row of `signals`, as C. False if it faults. */
typedef bool Routine(CPUArchState *env, const int64_t *mode,
                     uint64_t *parameter);

typedef struct SignalRow {
    int exception;
    Routine *choose;
} SignalRow;

typedef struct FrameItem {
    FramePart part;
    unsigned bytes; /* or 0 for the size that Linux gives the part */
    bool is_signed;
    CpuNumber *number; /* NULL for 0 */
    Slots slot;
} FrameItem;

typedef struct Frame {
    const FrameItem *items;
    unsigned count;
} Frame;

typedef struct NamedMemory {
    const char *name;
    uint32_t start, bytes;
} NamedMemory;

typedef struct Description {
    const struct TinselIsa *isa;
    const FileLayout *files;
    const ModeLayout *modes;
    const TargetForm *forms;
    const TargetEnvironment *environments;
    const char *const *exceptions;
    unsigned file_count, environment_count, exceptions_count;
    Lengths lengths;

    CpuCatalog cpus;
    const NamedMemory *memories;
    unsigned memories_count;

    const char *gdb_architecture;
    const GdbGroup *gdb_groups;
    unsigned gdb_groups_count;

    /* The properties of `abi`. An absent register has no items. */
    Slots stack_pointer, thread_pointer, return_address, system_call_number;
    Slots arguments, result, second_result, error_flag, handler_arguments;
    Slots cleared_by_signals, instruction_counter;
    /* What a frame keeps unseen, and the modes that a handler starts without.
     */
    Slots hidden_state, passing_modes;
    Frame signal_frame, old_signal_frame;
    Routine *after, *occasions[OCCASION_COUNT];
    const SignalRow *signals;
    const uint8_t *old_signal_return;
    const uint64_t *stack_arguments, *elf_flags;
    const char *platform, *base_platform;
    unsigned signals_count, old_signal_return_count, red_zone;
    unsigned stack_arguments_count, elf_flags_count;
    int system_call, breakpoint; /* exceptions, or -1 */
    const uint8_t *signal_return;
    const uint64_t *ignored_system_calls, *flush_call, *probe_call;
    const ClockRegister *clocks;
    const ProbeAnswer *probe_answers;
    const InfoLine *cpu_info;
    unsigned signal_return_count, ignored_system_calls_count;
    unsigned flush_call_count, probe_call_count;
    unsigned clocks_count, probe_answers_count, cpu_info_count;
    CpuNumber *hardware_capabilities;
    uint64_t flush_flags, ram, uart, exit_device;
} Description;

extern const Description description;

#endif
