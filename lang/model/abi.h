/* The `abi` section: what a whole QEMU target needs beyond instructions. */
#pragma once

#include "lang/model/model.h"

enum {
    MAX_PAGE_BYTES = 65536,
    MAX_GDB_GROUPS = 4,
    MAX_ABI_PIECES = 2,
};

/* One register, or two joined with the first lowest. With none it is pc. */
typedef struct AbiRegister {
    const char *name;
    Location at;
    const RegisterFile *files[MAX_ABI_PIECES];
    unsigned numbers[MAX_ABI_PIECES];
    unsigned count;
    bool is_float; /* to gdb */
} AbiRegister;

typedef struct AbiRegisters {
    const AbiRegister *items;
    unsigned count;
    Location at;
} AbiRegisters;

typedef struct AbiNumbers {
    const uint64_t *items;
    unsigned count;
    Location at;
} AbiNumbers;

typedef struct AbiGroup {
    const char *name;
    AbiRegisters registers;
} AbiGroup;

typedef struct AbiGroups {
    const AbiGroup *items;
    unsigned count;
} AbiGroups;

typedef struct AbiClock {
    AbiRegister reg;
    uint32_t hertz;
} AbiClock;

typedef struct AbiClocks {
    const AbiClock *items;
    unsigned count;
} AbiClocks;

typedef struct AbiAnswer {
    uint64_t key;
    const Expr *value; /* of features and parameters */
    Location at;
} AbiAnswer;

typedef struct AbiAnswers {
    const AbiAnswer *items;
    unsigned count;
} AbiAnswers;

/* With no text it shows the number of the CPU. */
typedef struct AbiText {
    const char *text;
    const Expr *when; /* of the CPU model; NULL for always */
} AbiText;

typedef struct AbiLine {
    const char *name;
    const AbiText *parts; /* NULL if it shows the CPU's number */
    unsigned part_count;
} AbiLine;

typedef struct AbiLines {
    const AbiLine *items;
    unsigned count;
} AbiLines;

typedef struct AbiFrameItem {
    FramePart part;
    Location at;
    AbiRegister reg;
    const Type *type;   /* in memory; NULL for the register's usual size */
    const Expr *number; /* of the CPU model; NULL for 0 */
} AbiFrameItem;

typedef struct AbiFrame {
    const AbiFrameItem *items;
    unsigned count;
    Location at;
} AbiFrame;

/* A row of `signals`. Its form's first storages start with SIGNAL_NUMBER. */
typedef struct AbiSignal {
    const Symbol *exception;
    const Form *form;
} AbiSignal;

typedef struct AbiSignals {
    const AbiSignal *items;
    unsigned count;
} AbiSignals;

/* Each member is the property of its name. One that is absent is all zero. */
struct Abi {
    Location at;
    bool big_endian;
    AbiNumbers elf_machine, ram, uart, exit_device;
    const Expr *hardware_capabilities; /* of features and parameters */
    AbiNumbers signal_return, ignored_system_calls;
    AbiNumbers signal_context_bytes, flush_call, flush_flags, probe_call;
    AbiRegisters stack_pointer, thread_pointer, return_address;
    AbiRegisters system_call_number, arguments;
    AbiRegisters result, second_result, error_flag, handler_arguments;
    AbiRegisters cleared_by_signals, instruction_counter;
    AbiNumbers stack_arguments, page_size, red_zone, elf_flags;
    AbiNumbers old_signal_return;
    AbiFrame signal_context, signal_frame, old_signal_frame;
    AbiSignals signals;
    const char *linux_abi, *platform, *base_platform;
    const Symbol *system_call, *breakpoint;
    const char *machine_name, *gdb_architecture;
    AbiGroups gdb_groups;
    AbiClocks clocks;
    AbiAnswers probe_numbers, probe_sets;
    AbiLines cpu_info;
};

/* The value of a property that is one number, or `otherwise`. */
static inline uint64_t abi_number(AbiNumbers property, uint64_t otherwise)
{
    return property.count ? property.items[0] : otherwise;
}

/* 0 for the usual size. No ABI of QEMU's has pages of more than 8 KiB. */
static inline unsigned largest_page(const Isa *isa)
{
    const uint64_t bytes =
        !isa->abi
            ? 0
            : abi_number(isa->abi->page_size, isa->abi->linux_abi ? 8192 : 0);

    return MIN(bytes, MAX_PAGE_BYTES);
}

static inline bool is_big_endian(const Isa *isa)
{
    return isa->abi && isa->abi->big_endian;
}
