/*
 * What `tinsel test` and its guest runner say to each other, little-endian.
 *
 * The runner's standard input is a GuestHeader, the baseline image, the
 * programs (each a GuestProgram and its code) and then cases (each a GuestCase
 * and its changes). For each case it writes a GuestResult and its changes.
 *
 * An image is the frontend's state block followed by the test memory. Images
 * travel as their changes from the baseline, in rising order.
 */
#ifndef TINSEL_GUEST_PROTOCOL_H
#define TINSEL_GUEST_PROTOCOL_H

#include <stdint.h>

/*
 * With this in its environment, a generated target is the runner itself. The
 * value is "1", or else a GuestMap's members, in decimal with spaces between.
 */
#define GUEST_SERVES_TESTS "TINSEL_SERVES_TESTS"

enum {
    GUEST_PAGE_BYTES = 4096,
    GUEST_STATE_BYTES = 8192, /* at most */

    /* Two writable pages, then a read-only one. */
    GUEST_MEMORY = 0x20000000,
    GUEST_WRITABLE_BYTES = 2 * GUEST_PAGE_BYTES,
    GUEST_MEMORY_BYTES = 3 * GUEST_PAGE_BYTES,
    GUEST_IMAGE_BYTES = GUEST_STATE_BYTES + GUEST_MEMORY_BYTES,

    /* Code lies on both sides, within reach of pc-relative loads. */
    GUEST_CODE_BYTES = 0x20000,
    GUEST_LOW_CODE = GUEST_MEMORY - 2 * GUEST_CODE_BYTES,
    GUEST_HIGH_CODE = GUEST_MEMORY + GUEST_CODE_BYTES,
    /* Nothing else is mapped this near to the test memory. */
    GUEST_GUARD_BYTES = 0x10000000,

    /* Room around each program for the frontend's entry and exit code. */
    GUEST_ENTRY_BYTES = 8,
    GUEST_EXIT_BYTES = 16,
};

/*
 * Where the test memory and the two areas of code are. Each named memory but
 * the first shows the test memory again, at its start.
 */
typedef struct GuestMap {
    uint32_t memory, low_code, high_code, code_bytes;
} GuestMap;

#define GUEST_USUAL_MAP                                                        \
    { GUEST_MEMORY, GUEST_LOW_CODE, GUEST_HIGH_CODE, GUEST_CODE_BYTES }

/* The signals that the runner catches. */
enum {
    GUEST_SIGILL = 4,
    GUEST_SIGTRAP = 5,
    GUEST_SIGBUS = 7,
    GUEST_SIGFPE = 8,
    GUEST_SIGSEGV = 11,
    /* A generated target tells more: the address is guest_raise_digest(). */
    GUEST_EXCEPTION = 64,
};

/* Changes with the exception, and with any one of its arguments. */
static inline uint64_t guest_raise_digest(unsigned exception,
                                          const uint64_t *arguments,
                                          unsigned count)
{
    uint64_t digest = exception;

    for (unsigned i = 0; i < count; i++) {
        digest += arguments[i] * (2 * i + 1 + ((uint64_t)1 << 16) * (i + 1));
    }
    return digest;
}

typedef struct GuestHeader {
    uint32_t state_bytes; /* a multiple of 64 */
    uint32_t program_count;
} GuestHeader;

typedef struct GuestProgram {
    uint32_t address, bytes, variant;
} GuestProgram;

typedef struct GuestCase {
    uint32_t address, variant, change_count;
} GuestCase;

/* All but `change_count` are zero if the program ran to its end. */
typedef struct GuestResult {
    uint64_t pc, address;
    uint32_t signal, change_count;
} GuestResult;

/* Eight bytes of an image. */
typedef struct GuestChange {
    uint64_t index, value;
} GuestChange;

#endif
