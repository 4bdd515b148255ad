#include "linux.h"

#ifdef __aarch64__
enum {
    SYS_READ = 63,
    SYS_WRITE = 64,
    SYS_EXIT = 93,
    SYS_SIGALTSTACK = 132,
    SYS_SIGACTION = 134,
    SYS_PRCTL = 167,
    SYS_MMAP = 222,
};
#else
enum {
    SYS_EXIT = 1,
    SYS_READ = 3,
    SYS_WRITE = 4,
    SYS_PRCTL = 172,
    SYS_SIGACTION = 174,
    SYS_SIGALTSTACK = 186,
    SYS_MMAP = 192,
};
#endif

enum {
    SIGILL = 4,
    SIGBUS = 7,
    SIGSEGV = 11,
    SA_SIGINFO = 4,
    SA_ONSTACK = 0x08000000,
    PROT_ALL = 7,
    PROT_MTE = 0x20,
    MAP_SHARED_ANONYMOUS = 0x21,
    MAP_FIXED_ANONYMOUS = 0x32,
    PR_SET_TAGGED_ADDR_CTRL = 55,
    PR_TAGGED_ADDR_ENABLE = 1,
    PR_MTE_TCF_SYNC = 2,
};

static char output[4096];
static size_t output_length;

void catch_faults(SignalHandler *handler)
{
    static const int signals[] = { SIGILL, SIGBUS, SIGSEGV };
    static _Alignas(16) char stack[1 << 18];
    static const struct {
        void *base;
        int flags;
        size_t bytes;
    } alternate = { stack, 0, sizeof(stack) };
    static struct {
        SignalHandler *handler;
        unsigned long flags;
        void *restorer;
        uint32_t mask[2];
    } action = { .flags = SA_SIGINFO | SA_ONSTACK };

    action.handler = handler;
    system_call((long)&alternate, 0, 0, 0, 0, SYS_SIGALTSTACK);
    for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++) {
        system_call(signals[i], (long)&action, 0, sizeof(action.mask), 0,
                    SYS_SIGACTION);
    }
}

void *map_memory(uintptr_t address, size_t bytes, bool has_tags)
{
    if (has_tags && system_call(PR_SET_TAGGED_ADDR_CTRL,
                                PR_TAGGED_ADDR_ENABLE | PR_MTE_TCF_SYNC, 0, 0,
                                0, SYS_PRCTL)) {
        die("cannot enable tag checks");
    }
    if (system_call((long)address, (long)bytes,
                    PROT_ALL | (has_tags ? PROT_MTE : 0), MAP_FIXED_ANONYMOUS,
                    -1, SYS_MMAP) != (long)address) {
        die("cannot map memory");
    }
    return (void *)address;
}

void share_memory(void)
{
    if (system_call(0, 1, PROT_ALL, MAP_SHARED_ANONYMOUS, -1, SYS_MMAP) &
        1023) {
        die("cannot map shared memory");
    }
}

size_t read_input(char *buffer, size_t capacity)
{
    size_t length = 0;
    long count;

    while ((count = system_call(0, (long)(buffer + length),
                                (long)(capacity - length), 0, 0, SYS_READ)) >
           0) {
        length += (size_t)count;
    }
    if (count < 0 || length == capacity) {
        die("cannot read all of the input");
    }
    return length;
}

void print(const char *text)
{
    for (; *text; text++) {
        output[output_length++] = *text;
        if (*text == '\n' || output_length == sizeof(output)) {
            system_call(1, (long)output, (long)output_length, 0, 0, SYS_WRITE);
            output_length = 0;
        }
    }
}

void print_hex(uint32_t value)
{
    static char text[] = "00000000 ";

    for (int i = 0; i < 8; i++) {
        text[i] = "0123456789abcdef"[value >> (28 - 4 * i) & 15];
    }
    print(text);
}

void leave(int status)
{
    for (;;) {
        system_call(status, 0, 0, 0, 0, SYS_EXIT);
    }
}

void die(const char *message)
{
    print(message);
    print("\n");
    leave(1);
}
