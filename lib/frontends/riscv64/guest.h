/* Linux on 64-bit RISC-V, as the guest runner needs it. */
#include "../guest-protocol.h"
#include "../guest-syscalls.h"

/* In words of a ucontext_t. The pc stands in the place of x0. */
#define CONTEXT_PC 22
#define CONTEXT_WORDS 65

/* What follows the ebreak of guest.S's exit code. */
#define EXIT_MARK 0x7fffffff

#define ENDS_BY_SIGNAL ends_by_signal

void guest_save_vectors(uint64_t *state);

/* Saves the registers, which lie in the order of the state block. */
static inline int ends_by_signal(int number, const uintptr_t *context,
                                 uint64_t *state)
{
    const uint16_t *code = (const uint16_t *)context[CONTEXT_PC];

    for (int i = 1; i < CONTEXT_WORDS; i++) {
        state[i] = i + 1 < CONTEXT_WORDS ? context[CONTEXT_PC + i]
                                         : (uint32_t)context[CONTEXT_PC + i];
    }
    guest_save_vectors(state);
    return number == GUEST_SIGTRAP && (code[3] << 16 | code[2]) == EXIT_MARK;
}
