#include "moves.h"

#define STATE_BYTES 64
#define KEPT 0x55

typedef struct Move {
    /* Moves between v0 to v3, which `state` fills and receives, and memory. */
    void (*run)(volatile uint8_t *memory, uint8_t *state);
    int bytes;
    int register_bytes; /* that the move uses of each register */
    bool is_store;
} Move;

volatile uintptr_t fault_address;

/* v4 stays in a host register across the access; then it must cancel out. */
#define DEFINE(name, instruction)                                              \
    static void name(volatile uint8_t *memory, uint8_t *state)                 \
    {                                                                          \
        __asm__ volatile(".arch armv8-a+simd\n"                                \
                         "ld1 {v0.16b-v3.16b}, [%1]\n"                         \
                         "add v4.16b, v3.16b, v3.16b\n"                        \
                         "add v5.16b, v3.16b, v4.16b\n"                        \
                         "sub v5.16b, v5.16b, v3.16b\n" instruction ", [%0]\n" \
                         "eor v3.16b, v3.16b, v4.16b\n"                        \
                         "eor v3.16b, v3.16b, v5.16b\n"                        \
                         "st1 {v0.16b-v3.16b}, [%1]"                           \
                         :                                                     \
                         : "r"(memory), "r"(state)                             \
                         : "memory");                                          \
    }

#define EACH_MOVE(X)                                                           \
    X(s, "r s0", 4, 4)                                                         \
    X(d, "r d0", 8, 8)                                                         \
    X(q, "r q0", 16, 16)                                                       \
    X(pair, "p q0, q1", 32, 16)                                                \
    X(bytes, "1 {v0.16b}", 16, 16)                                             \
    X(halves, "1 {v0.4h-v2.4h}", 24, 8)                                        \
    X(words, "1 {v0.4s-v3.4s}", 64, 16)

#define DEFINE_BOTH(name, rest, bytes, register_bytes)                         \
    DEFINE(load_##name, "ld" rest) DEFINE(store_##name, "st" rest)
#define LIST_BOTH(name, rest, bytes, register_bytes)                           \
    { load_##name, bytes, register_bytes, false },                             \
        { store_##name, bytes, register_bytes, true },

EACH_MOVE(DEFINE_BOTH)

static const Move moves[] = { EACH_MOVE(LIST_BOTH) };
static const Move *const moves_end = moves + sizeof(moves) / sizeof(*moves);

static uint8_t state_byte(int at)
{
    return (uint8_t)(0x80 + at);
}

static void run(const Move *move, volatile uint8_t *memory, uint8_t *state)
{
    for (int at = 0; at < STATE_BYTES; at++) {
        state[at] = state_byte(at);
    }
    fault_address = 0;
    move->run(memory, state);
}

static void expect(bool holds, const Move *move, int offset, const char *what)
{
    if (!holds) {
        print_hex((uint32_t)(move - moves));
        print_hex((uint32_t)offset);
        die(what);
    }
}

static void check_move(const Move *move, uint8_t *boundary, int offset)
{
    volatile uint8_t *memory = boundary + offset;
    _Alignas(16) uint8_t state[STATE_BYTES];

    memory[-1] = memory[move->bytes] = KEPT;
    for (int at = 0; at < move->bytes; at++) {
        memory[at] = (uint8_t)(at + 1);
    }
    if (offset % 3) {
        forget_translations();
    }
    run(move, memory, state);
    expect(!fault_address && memory[-1] == KEPT && memory[move->bytes] == KEPT,
           move, offset, "a move went too far");
    for (int at = 0; at < STATE_BYTES; at++) {
        const int first = at / 16 * move->register_bytes;
        const bool is_used = first < move->bytes;
        const bool is_moved = is_used && at % 16 < move->register_bytes;
        const int loaded = is_moved ? first + at % 16 + 1 : 0;

        expect(state[at] ==
                   (is_used && !move->is_store ? loaded : state_byte(at)),
               move, offset, "a register is wrong");
        expect(!is_moved || memory[first + at % 16] == state[at], move, offset,
               "memory is wrong");
    }
}

void check_moves(uint8_t *boundary)
{
    for (const Move *move = moves; move < moves_end; move++) {
        for (int offset = -move->bytes; offset <= 16; offset++) {
            check_move(move, boundary, offset);
        }
    }
}

void check_faults(uint8_t *hole, uintptr_t unit)
{
    _Alignas(16) uint8_t state[STATE_BYTES];

    for (const Move *move = moves; move < moves_end; move++) {
        for (int offset = 1 - move->bytes; offset <= 16; offset++) {
            run(move, hole + offset, state);
            expect(fault_address / unit ==
                       ((uintptr_t)hole + (offset > 0 ? offset : 0)) / unit,
                   move, offset, "the fault's address is wrong");
            for (int at = 0; at < STATE_BYTES; at++) {
                expect(state[at] == state_byte(at), move, offset,
                       "a fault changed a register");
            }
        }
    }
}
