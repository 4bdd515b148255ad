/* The `abi` section: what a whole QEMU target needs beyond instructions. */
#ifndef TINSEL_LANG_ABI_H
#define TINSEL_LANG_ABI_H

#include "lang/model.h"

enum {
    MAX_ABI_ARGUMENTS = 6,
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
} AbiRegister;

typedef struct AbiRegisters {
    const AbiRegister *items;
    unsigned count;
} AbiRegisters;

typedef struct AbiNumbers {
    const uint64_t *items;
    unsigned count;
} AbiNumbers;

typedef struct AbiGroup {
    const char *name;
    AbiRegisters registers;
} AbiGroup;

typedef struct AbiGroups {
    const AbiGroup *items;
    unsigned count;
} AbiGroups;

/* Each member is the property of its name. One that is absent is all zero. */
struct Abi {
    Location at;
    bool big_endian;
    AbiNumbers elf_machine, hardware_capabilities, ram, uart, exit_device;
    AbiNumbers signal_return, ignored_system_calls;
    AbiRegisters stack_pointer, thread_pointer, return_address;
    AbiRegisters system_call_number, arguments;
    AbiRegisters signal_context, cleared_by_signals;
    const Symbol *system_call, *breakpoint;
    const char *machine_name, *gdb_architecture;
    AbiGroups gdb_groups;
};

/* The value of a property that is one number, or `otherwise`. */
static inline uint64_t abi_number(AbiNumbers property, uint64_t otherwise)
{
    return property.count ? property.items[0] : otherwise;
}

#endif
