/* The entry point and the system calls of a program with no C library. */
#ifndef TINSEL_BENCH_LINUX_H
#define TINSEL_BENCH_LINUX_H

/* Is given the first stack: the argument count, then the arguments. */
_Noreturn void start(char **stack);

/* REGISTERS hold a call's number and its three arguments. */
#if defined(__hexagon__)
#define CALLS SYS_WRITE = 64, SYS_EXIT = 94, SYS_CLOCK_GETTIME64 = 403
#define ENTRY "r0 = r29\n jump start"
#define TRAP "trap0(#1)"
#define REGISTERS(X) X("r6", "r0", "r1", "r2")
#elif defined(__aarch64__)
#define CALLS SYS_WRITE = 64, SYS_EXIT = 94, SYS_CLOCK_GETTIME64 = 113
#define ENTRY "mov x0, sp\n b start"
#define TRAP "svc #0"
#define REGISTERS(X) X("x8", "x0", "x1", "x2")
#elif defined(__arm__)
#define CALLS SYS_WRITE = 4, SYS_EXIT = 248, SYS_CLOCK_GETTIME64 = 403
#define ENTRY "mov r0, sp\n b start"
#define TRAP "svc #0"
#define REGISTERS(X) X("r7", "r0", "r1", "r2")
#elif defined(__riscv)
#define CALLS SYS_WRITE = 64, SYS_EXIT = 94, SYS_CLOCK_GETTIME64 = 113
#define ENTRY "mv a0, sp\n j start"
#define TRAP "ecall"
#define REGISTERS(X) X("a7", "a0", "a1", "a2")
#elif defined(__x86_64__)
#define CALLS SYS_WRITE = 1, SYS_EXIT = 231, SYS_CLOCK_GETTIME64 = 228
#define ENTRY "mov %rsp, %rdi\n call start"
#define TRAP "syscall"
#define REGISTERS(X) X("rax", "rdi", "rsi", "rdx")
#define CLOBBERS , "rcx", "r11"
#endif
#ifndef CLOBBERS
#define CLOBBERS
#endif

enum {
    CALLS
};

__asm__(".text\n .p2align 2\n .globl _start\n _start: " ENTRY);

#define BIND(number_in, a_in, b_in, c_in)                                      \
    register long number __asm__(number_in) = call;                            \
    register long one __asm__(a_in) = a;                                       \
    register long two __asm__(b_in) = b;                                       \
    register long three __asm__(c_in) = c

/* The result, which replaces the number or the first argument, is not used. */
static inline void system_call(long call, long a, long b, long c)
{
    REGISTERS(BIND);
    __asm__ volatile(TRAP
                     : "+r"(number), "+r"(one)
                     : "r"(two), "r"(three)
                     : "memory" CLOBBERS);
}

#endif
