/*
 * The guest runner of `tinsel test`: a freestanding Linux program that runs
 * cases and reports what they changed. A frontend's guest.S moves the state
 * block in and out of the registers, and its guest.h knows Linux's numbers.
 */
#include "guest-protocol.h"
#include "guest.h"

#include <stdbool.h>
#include <stddef.h>

/* Where no register is free to save the others, exit code is a trap too. */
#ifndef ENDS_BY_SIGNAL
#define ENDS_BY_SIGNAL(number, context, state) false
#endif

enum {
    SA_SIGINFO = 4,
    SA_ONSTACK = 0x08000000,
    PROT_READ = 1,
    PROT_WRITE = 2,
    PROT_EXEC = 4,
    MAP_PRIVATE = 2,
    MAP_ANONYMOUS = 0x20,
    MAP_FIXED_NOREPLACE = 0x100000,
};

enum {
    STATE_WORDS = GUEST_STATE_BYTES / 8,
    IMAGE_WORDS = GUEST_IMAGE_BYTES / 8,
    STEP_WORDS = 8,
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
_Alignas(256) uint64_t guest_state[STATE_WORDS];
void guest_main(void);

static uint64_t baseline[IMAGE_WORDS];
static volatile bool is_running;
static struct {
    GuestResult result;
    GuestChange changes[IMAGE_WORDS];
} reply;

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

static void copy(void *to, const void *from, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
}

/* Ends the runner when the input ends. */
static void receive(void *to, size_t bytes)
{
    static uint32_t buffer[16384];
    static size_t next, end;

    for (size_t i = 0; i < bytes / 4; i++) {
        if (next == end) {
            next = 0;
            end = call(SYS_READ, 0, (long)buffer, sizeof(buffer), 0) / 4;
            if (end == 0) {
                finish(0);
            }
        }
        ((uint32_t *)to)[i] = buffer[next++];
    }
}

/* Leaves as the program's exit code would have, with the registers intact. */
static void on_signal(int number, const SignalInfo *info, uintptr_t *context)
{
    if (!is_running) {
        finish(1);
    }
    is_running = false;
    if (!ENDS_BY_SIGNAL(number, context, guest_state)) {
        reply.result.signal = number;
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
    static const int numbers[] = { GUEST_SIGILL, GUEST_SIGTRAP, GUEST_SIGBUS,
                                   GUEST_SIGFPE, GUEST_SIGSEGV };
    static uint64_t space[8192];
    static const uintptr_t stack[] = { (uintptr_t)space, 0, sizeof(space) };
    static const uintptr_t action[5] = { (uintptr_t)on_signal,
                                         SA_SIGINFO | SA_ONSTACK };

    call(SYS_SIGALTSTACK, (long)stack, 0, 0, 0);
    for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++) {
        call(SYS_RT_SIGACTION, numbers[i], (long)action, 0, 8);
    }
}

static void map(long address, long bytes)
{
    call(SYS_MMAP, address, bytes, PROT_READ | PROT_WRITE,
         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE);
}

static void protect(long address, long bytes, long protection)
{
    call(SYS_MPROTECT, address, bytes, protection, 0);
}

static void receive_baseline(void)
{
    receive(baseline, sizeof(baseline));
    copy(guest_state, baseline, GUEST_STATE_BYTES);
    map(GUEST_MEMORY, GUEST_MEMORY_BYTES);
    copy((void *)GUEST_MEMORY, &baseline[STATE_WORDS], GUEST_MEMORY_BYTES);
    protect(GUEST_MEMORY + GUEST_WRITABLE_BYTES,
            GUEST_MEMORY_BYTES - GUEST_WRITABLE_BYTES, PROT_READ);
}

static void receive_programs(uint32_t count)
{
    map(GUEST_LOW_CODE, GUEST_CODE_BYTES);
    map(GUEST_HIGH_CODE, GUEST_CODE_BYTES);
    while (count--) {
        GuestProgram program;
        receive(&program, sizeof(program));

        const Variant *variant = &guest_variants[program.variant];
        uint8_t *code = (uint8_t *)(uintptr_t)program.address;
        receive(code, (program.bytes + 3) & ~3U);
        copy(code - GUEST_ENTRY_BYTES, variant->entry, GUEST_ENTRY_BYTES);
        copy(code + program.bytes, variant->exit, GUEST_EXIT_BYTES);
    }
    protect(GUEST_LOW_CODE, GUEST_CODE_BYTES, PROT_READ | PROT_EXEC);
    protect(GUEST_HIGH_CODE, GUEST_CODE_BYTES, PROT_READ | PROT_EXEC);
}

/* Notes where `live` differs from the baseline, and puts the baseline back. */
static void collect(uint64_t *live, size_t first_index, size_t words)
{
    const uint64_t *old = &baseline[first_index];

    for (size_t step = 0; step < words; step += STEP_WORDS) {
        uint64_t difference = 0;
        for (size_t i = 0; i < STEP_WORDS; i++) {
            difference |= live[step + i] ^ old[step + i];
        }
        for (size_t i = step; difference && i < step + STEP_WORDS; i++) {
            if (live[i] != old[i]) {
                reply.changes[reply.result.change_count++] =
                    (GuestChange){ first_index + i, live[i] };
                live[i] = old[i];
            }
        }
    }
}

static void run_case(uint32_t state_bytes)
{
    GuestCase test;
    receive(&test, sizeof(test));
    for (uint32_t i = 0; i < test.change_count; i++) {
        GuestChange change;
        receive(&change, sizeof(change));
        guest_state[change.index] = change.value;
    }

    reply.result = (GuestResult){ 0 };
    is_running = true;
    guest_run(test.address - GUEST_ENTRY_BYTES +
              guest_variants[test.variant].entry_offset);
    is_running = false;

    collect(guest_state, 0, state_bytes / 8);
    collect((uint64_t *)GUEST_MEMORY, STATE_WORDS, GUEST_WRITABLE_BYTES / 8);
    /* Unbuffered, so that the first missing result shows what killed QEMU. */
    size_t bytes =
        sizeof(GuestResult) + reply.result.change_count * sizeof(GuestChange);
    call(SYS_WRITE, 1, (long)&reply, (long)bytes, 0);
}

void guest_main(void)
{
    GuestHeader header;

    catch_signals();
    receive(&header, sizeof(header));
    receive_baseline();
    receive_programs(header.program_count);
    for (;;) {
        run_case(header.state_bytes);
    }
}
