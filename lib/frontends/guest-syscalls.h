/* The system call numbers that Linux gives to every recent architecture. */
enum {
    SYS_READ = 63,
    SYS_WRITE = 64,
    SYS_EXIT = 93,
    SYS_SIGALTSTACK = 132,
    SYS_RT_SIGACTION = 134,
    SYS_MMAP = 222,
    SYS_MPROTECT = 226,
};
