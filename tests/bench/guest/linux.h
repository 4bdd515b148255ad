/* The entry point and the system calls of a program with no C library. */
#ifndef TINSEL_BENCH_LINUX_H
#define TINSEL_BENCH_LINUX_H

/* Is given the first stack: the argument count, then the arguments. */
_Noreturn void start(char **stack);

#if defined(__hexagon__)
enum {
    SYS_WRITE = 64,
    SYS_EXIT = 94,
    SYS_CLOCK_GETTIME64 = 403,
};
#define ENTRY "r0 = r29\n jump start"
#define TRAP "trap0(#1)"
#define NUMBER "r6"
#define ARGUMENT "r"
#elif defined(__aarch64__)
enum {
    SYS_WRITE = 64,
    SYS_EXIT = 94,
    SYS_CLOCK_GETTIME64 = 113,
};
#define ENTRY "mov x0, sp\n b start"
#define TRAP "svc #0"
#define NUMBER "x8"
#define ARGUMENT "x"
#else
enum {
    SYS_WRITE = 4,
    SYS_EXIT = 248,
    SYS_CLOCK_GETTIME64 = 403,
};
#define ENTRY "mov r0, sp\n b start"
#define TRAP "svc #0"
#define NUMBER "r7"
#define ARGUMENT "r"
#endif

__asm__(".text\n .p2align 2\n .globl _start\n _start: " ENTRY);

static inline long system_call(long call, long a, long b, long c)
{
    register long number __asm__(NUMBER) = call;
    register long r0 __asm__(ARGUMENT "0") = a;
    register long r1 __asm__(ARGUMENT "1") = b;
    register long r2 __asm__(ARGUMENT "2") = c;

    __asm__ volatile(TRAP
                     : "+r"(r0)
                     : "r"(number), "r"(r1), "r"(r2)
                     : "memory");
    return r0;
}

#endif
