/* Linux on 32-bit Arm, as the guest runner needs it. */
enum {
    SYS_EXIT = 1,
    SYS_READ = 3,
    SYS_WRITE = 4,
    SYS_MPROTECT = 125,
    SYS_RT_SIGACTION = 174,
    SYS_SIGALTSTACK = 186,
    SYS_MMAP = 192,
};

/* In words of a ucontext_t. */
#define CONTEXT_PC 23
#define CONTEXT_STATUS 24

/* CPSR's T, E and IT bits. */
#define VARIANT_STATUS_BITS 0x0600fe20U
