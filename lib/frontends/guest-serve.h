/*
 * The runner's side of guest-protocol.h, with no library behind it. The file
 * that includes this defines the functions that are only declared here.
 */
#ifndef TINSEL_GUEST_SERVE_H
#define TINSEL_GUEST_SERVE_H

#include "guest-protocol.h"

#include <stddef.h>

enum {
    STATE_WORDS = GUEST_STATE_BYTES / 8,
    IMAGE_WORDS = GUEST_IMAGE_BYTES / 8,
    STEP_WORDS = 8,
};

/* As Linux numbers them. */
enum {
    GUEST_READABLE = 1,
    GUEST_WRITABLE = 2,
    GUEST_EXECUTABLE = 4,
};

/* These two end the runner if they cannot move a byte. */
static size_t read_input(void *to, size_t bytes);
static void write_output(const void *from, size_t bytes);
/* Makes writable pages. */
static void map(uint32_t address, uint32_t bytes);
static void protect(uint32_t address, uint32_t bytes, int protection);
static void *memory_at(uint32_t address);
/* Writes what goes before and after a program's code. */
static void surround(const GuestProgram *program, uint8_t *code);
/* Runs a program on `guest_state`, and notes any signal in `reply.result`. */
static void run_program(const GuestCase *test);

_Alignas(256) uint64_t guest_state[STATE_WORDS];
static GuestMap guest_map = GUEST_USUAL_MAP;
static uint64_t baseline[IMAGE_WORDS];
static struct {
    GuestResult result;
    GuestChange changes[IMAGE_WORDS];
} reply;

static void copy(void *to, const void *from, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        ((uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
}

/* Once it is inlined, clang 19 miscounts the programs on Hexagon. */
__attribute__((noinline)) static void receive(void *to, size_t bytes)
{
    static uint32_t buffer[16384];
    static size_t next, end;

    for (size_t i = 0; i < bytes / 4; i++) {
        if (next == end) {
            next = 0;
            end = read_input(buffer, sizeof(buffer)) / 4;
        }
        ((uint32_t *)to)[i] = buffer[next++];
    }
}

static void receive_baseline(void)
{
    receive(baseline, sizeof(baseline));
    copy(guest_state, baseline, GUEST_STATE_BYTES);
    map(guest_map.memory, GUEST_MEMORY_BYTES);
    copy(memory_at(guest_map.memory), &baseline[STATE_WORDS],
         GUEST_MEMORY_BYTES);
    protect(guest_map.memory + GUEST_WRITABLE_BYTES,
            GUEST_MEMORY_BYTES - GUEST_WRITABLE_BYTES, GUEST_READABLE);
}

static void receive_programs(uint32_t count)
{
    const int runnable = GUEST_READABLE | GUEST_EXECUTABLE;

    map(guest_map.low_code, guest_map.code_bytes);
    map(guest_map.high_code, guest_map.code_bytes);
    while (count--) {
        GuestProgram program;

        receive(&program, sizeof(program));
        receive(memory_at(program.address), (program.bytes + 3) & ~3U);
        surround(&program, memory_at(program.address));
    }
    protect(guest_map.low_code, guest_map.code_bytes, runnable);
    protect(guest_map.high_code, guest_map.code_bytes, runnable);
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

static void serve_case(uint32_t state_bytes)
{
    GuestCase test;

    receive(&test, sizeof(test));
    for (uint32_t i = 0; i < test.change_count; i++) {
        GuestChange change;
        receive(&change, sizeof(change));
        guest_state[change.index] = change.value;
    }
    reply.result = (GuestResult){ 0 };
    run_program(&test);

    collect(guest_state, 0, state_bytes / 8);
    collect(memory_at(guest_map.memory), STATE_WORDS, GUEST_WRITABLE_BYTES / 8);
    /* Unbuffered, so that the first missing result shows what killed QEMU. */
    write_output(&reply, sizeof(GuestResult) +
                             reply.result.change_count * sizeof(GuestChange));
}

/* Takes what follows the header, until the input ends. */
static _Noreturn void serve(const GuestHeader *header)
{
    receive_baseline();
    receive_programs(header->program_count);
    for (;;) {
        serve_case(header->state_bytes);
    }
}

#endif
