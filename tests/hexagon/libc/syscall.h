#ifndef TINSEL_LIBC_SYSCALL_H
#define TINSEL_LIBC_SYSCALL_H

enum {
    SYS_WRITE = 64,
    SYS_EXIT_GROUP = 94,
    SYS_RT_SIGACTION = 134,
    SYS_MPROTECT = 226,
};

long linux_call(long a, long b, long c, long d, long number);

#endif
