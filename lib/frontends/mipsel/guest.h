/* Linux's o32 ABI on little-endian MIPS, as the guest runner needs it. */
#include "../guest-protocol.h"

enum {
    SYS_EXIT = 4001,
    SYS_READ = 4003,
    SYS_WRITE = 4004,
    SYS_MPROTECT = 4125,
    SYS_RT_SIGACTION = 4194,
    SYS_SIGALTSTACK = 4206,
    SYS_MMAP = 4210,
};

#define HAS_OWN_LINUX
#define SA_SIGINFO 8
#define MAP_ANONYMOUS 0x800
#define LINUX_SIGBUS 10
#define SIGNAL_SET_BYTES 16
#define SIGNAL_ACTION(handler, flags) { flags, handler }
#define SIGNAL_STACK_AT(start, bytes) { start, bytes, 0 }

/* In words of a ucontext_t, where most registers take two. */
#define CONTEXT_PC 8
#define CONTEXT_GPR 10
#define CONTEXT_FCSR 139
#define CONTEXT_HI 144
#define CONTEXT_LO 146

/* In words of the state block. */
#define STATE_HI 96
#define STATE_LO 97
#define STATE_FCSR 98
#define STATE_FCC 100

/* Those of FCSR but the condition codes, which have a byte each. */
#define CONTROL_BITS 0x017fffffU

/* What follows the break of guest.S's exit code. */
#define EXIT_MARK 0x7fffffff

#define ENDS_BY_SIGNAL ends_by_signal

/* Saves the integer registers. guest_leave saves the floating-point ones. */
static inline int ends_by_signal(int number, uintptr_t *context,
                                 uint64_t *block)
{
    const uint32_t *code = (const uint32_t *)context[CONTEXT_PC];
    uint32_t *state = (uint32_t *)block;

    for (int i = 1; i < 32; i++) {
        state[i] = context[CONTEXT_GPR + 2 * i];
    }
    state[STATE_HI] = context[CONTEXT_HI];
    state[STATE_LO] = context[CONTEXT_LO];
    state[STATE_FCSR] &= ~CONTROL_BITS;
    state[STATE_FCSR] |= context[CONTEXT_FCSR] & CONTROL_BITS;
    for (int i = 0; i < 8; i++) {
        uint8_t *code_byte = (uint8_t *)&state[STATE_FCC] + i;

        *code_byte &= ~1;
        *code_byte |= context[CONTEXT_FCSR] >> (i ? 24 + i : 23) & 1;
    }
    /* Returning with an enabled cause would trap again. */
    context[CONTEXT_FCSR] = 0;
    return number == GUEST_SIGTRAP && code[1] == EXIT_MARK;
}
