/* What the compiler and a generated target agree on about Linux. */
#ifndef TINSEL_LINUX_ABI_H
#define TINSEL_LINUX_ABI_H

#define TINSEL_CALL_ARGUMENTS 8
#define TINSEL_EXCEPTION_ARGUMENTS 4

/* The events of `on NAME { }`. */
#define TINSEL_OCCASIONS(X)                                                    \
    X(PROGRAM_START, "program_start")                                          \
    X(LINUX_CALL, "linux_call")                                                \
    X(CLONE, "clone")                                                          \
    X(SIGNAL_DELIVERY, "signal_delivery")                                      \
    X(HANDLER_ENTRY, "handler_entry")                                          \
    X(HANDLER_RETURN, "handler_return")                                        \
    X(RESTORE, "restore")

typedef enum Occasion {
#define X(id, name) ON_##id,
    TINSEL_OCCASIONS(X)
#undef X
    OCCASION_COUNT
} Occasion;

/* The parameters of ON_PROGRAM_START. */
enum {
    START_ELF_FLAGS,
    START_HEADERS,
    START_HEADER_COUNT,
    START_PARAMETERS,
};

/* The parameters of a row of `signals`. The exception's arguments follow. */
enum {
    SIGNAL_NUMBER,
    SIGNAL_CODE,
    SIGNAL_ADDRESS,
    SIGNAL_PARAMETER_COUNT,
};

/* The parts of a signal frame that a description names with a string. */
#define TINSEL_FRAME_PARTS(X)                                                  \
    X(CONTEXT, "context")                                                      \
    X(INFO, "info")                                                            \
    X(STACK, "stack")                                                          \
    X(MASK, "mask")                                                            \
    X(MASK_LOW, "mask_low")                                                    \
    X(MASK_HIGH, "mask_high")                                                  \
    X(SIGNAL, "signal")                                                        \
    X(RETURN, "return")                                                        \
    X(INFO_ADDRESS, "info_address")                                            \
    X(UCONTEXT_ADDRESS, "ucontext_address")                                    \
    X(NEXT_ADDRESS, "next_address")                                            \
    X(UCONTEXT, "ucontext")                                                    \
    X(POPPED, "popped")

typedef enum FramePart {
    FRAME_REGISTER,
    FRAME_NUMBER, /* a constant, or any number of zeros */
#define X(id, name) FRAME_##id,
    TINSEL_FRAME_PARTS(X)
#undef X
} FramePart;

/* In gdb's XML: a vector's type by its index and bytes, and the start of its
 * register. */
#define TINSEL_GDB_VECTOR                                                      \
    "  <vector id=\"bytes%u\" type=\"uint8\" count=\"%u\"/>\n  <reg "          \
    "bitsize=\"%u\""

#endif
