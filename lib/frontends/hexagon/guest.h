/* Linux on Hexagon, as the guest runner needs it. */
#include "../guest-syscalls.h"

/* In words of a ucontext_t. */
#define CONTEXT_PC 48
