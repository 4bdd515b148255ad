/*
 * The guest runner of `tinsel test`: a freestanding Linux program that runs
 * cases and reports what they changed. A frontend's guest.S moves the state
 * block in and out of the registers, and its guest.h knows Linux's numbers.
 */
#include "guest-serve.h"
#include "guest.h"

#include <stdbool.h>

/* Where no register is free to save the others, exit code is a trap too. */
#ifndef ENDS_BY_SIGNAL
#define ENDS_BY_SIGNAL(number, context, state) false
#endif

/* What a few of Linux's oldest ports do their own way. */
#ifndef HAS_OWN_LINUX
#define SA_SIGINFO 4
#define MAP_ANONYMOUS 0x20
#define LINUX_SIGBUS GUEST_SIGBUS
#define SIGNAL_SET_BYTES 8
#define SIGNAL_ACTION(handler, flags) { handler, flags }
#define SIGNAL_STACK_AT(start, bytes) { start, 0, bytes }
#endif

enum {
    SA_ONSTACK = 0x08000000,
    MAP_PRIVATE = 2,
    MAP_FIXED_NOREPLACE = 0x100000,
};

/*
 * A signal is fatal if a case leaves the stack pointer near the bottom of this
 * stack. Small results are common, so it lies far from the program's own data.
 */
enum {
    SIGNAL_STACK = 0x35a70000,
    SIGNAL_STACK_BYTES = 0x10000,
};

/* The code around a program, and what to add to its address to enter it. */
typedef struct Variant {
    uint8_t entry[GUEST_ENTRY_BYTES], exit[GUEST_EXIT_BYTES];
    uint32_t entry_offset, unused;
} Variant;

typedef struct SignalInfo {
    int number, error, code;
    uintptr_t address;
} SignalInfo;

/* From guest.S. */
extern const Variant guest_variants[];
long guest_syscall(long a, long b, long c, long d, long e, long number);
void guest_run(uintptr_t entry);
void guest_leave(void);

/* For guest.S. */
void guest_main(void);

static volatile bool is_running;

static void finish(int status)
{
    guest_syscall(status, 0, 0, 0, 0, SYS_EXIT);
}

static long call(long number, long a, long b, long c, long d)
{
    long result = guest_syscall(a, b, c, d, -1, number);
    if (result < 0) {
        finish(1);
    }
    return result;
}

static size_t read_input(void *to, size_t bytes)
{
    long count = call(SYS_READ, 0, (long)to, (long)bytes, 0);

    if (count == 0) {
        finish(0);
    }
    return count;
}

static void write_output(const void *from, size_t bytes)
{
    call(SYS_WRITE, 1, (long)from, (long)bytes, 0);
}

/* Leaves as the program's exit code would have, with the registers intact. */
static void on_signal(int number, const SignalInfo *info, uintptr_t *context)
{
    if (!is_running) {
        finish(1);
    }
    is_running = false;
    if (!ENDS_BY_SIGNAL(number, context, guest_state)) {
        reply.result.signal = number == LINUX_SIGBUS ? GUEST_SIGBUS : number;
        reply.result.address = info->address;
        reply.result.pc = context[CONTEXT_PC];
    }
    context[CONTEXT_PC] = (uintptr_t)guest_leave;
#ifdef CONTEXT_STATUS
    context[CONTEXT_STATUS] &= ~VARIANT_STATUS_BITS;
#endif
}

static void catch_signals(void)
{
    static const int numbers[] = { GUEST_SIGILL, GUEST_SIGTRAP, LINUX_SIGBUS,
                                   GUEST_SIGFPE, GUEST_SIGSEGV };
    static const uintptr_t stack[] =
        SIGNAL_STACK_AT(SIGNAL_STACK, SIGNAL_STACK_BYTES);
    static const uintptr_t action[6] =
        SIGNAL_ACTION((uintptr_t)on_signal, SA_SIGINFO | SA_ONSTACK);

    map(SIGNAL_STACK, SIGNAL_STACK_BYTES);
    call(SYS_SIGALTSTACK, (long)stack, 0, 0, 0);
    for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++) {
        call(SYS_RT_SIGACTION, numbers[i], (long)action, 0, SIGNAL_SET_BYTES);
    }
}

static void map(uint32_t address, uint32_t bytes)
{
    call(SYS_MMAP, (long)address, (long)bytes, GUEST_READABLE | GUEST_WRITABLE,
         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE);
}

static void protect(uint32_t address, uint32_t bytes, int protection)
{
    call(SYS_MPROTECT, (long)address, (long)bytes, protection, 0);
}

static void *memory_at(uint32_t address)
{
    return (void *)(uintptr_t)address;
}

static void surround(const GuestProgram *program, uint8_t *code)
{
    const Variant *variant = &guest_variants[program->variant];

    copy(code - GUEST_ENTRY_BYTES, variant->entry, GUEST_ENTRY_BYTES);
    copy(code + program->bytes, variant->exit, GUEST_EXIT_BYTES);
}

static void run_program(const GuestCase *test)
{
    is_running = true;
    guest_run(test->address - GUEST_ENTRY_BYTES +
              guest_variants[test->variant].entry_offset);
    is_running = false;
}

void guest_main(void)
{
    GuestHeader header;

    catch_signals();
    receive(&header, sizeof(header));
    serve(&header);
}
