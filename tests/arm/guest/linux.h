/* The little of Linux that a guest without a C library needs. */
#ifndef TESTS_ARM_GUEST_LINUX_H
#define TESTS_ARM_GUEST_LINUX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct SignalInfo {
    int number, error, code;
    uintptr_t address;
} SignalInfo;

typedef void SignalHandler(int number, const SignalInfo *info, void *context);

/* Handles SIGILL, SIGBUS and SIGSEGV on a stack of its own. */
void catch_faults(SignalHandler *handler);

/* Zeroed, executable memory at `address`, with allocation tags if asked. */
void *map_memory(uintptr_t address, size_t bytes, bool has_tags);

/* Maps a shared page, after which QEMU keeps accesses atomic. */
void share_memory(void);

size_t read_input(char *buffer, size_t capacity);
void print(const char *text);
void print_hex(uint32_t value);
_Noreturn void leave(int status);
_Noreturn void die(const char *message);

/* Each architecture's assembly file has this, and a _start that calls main. */
long system_call(long a, long b, long c, long d, long e, long number);
int guest_main(int argc, char **argv);

#endif
