/* What a benchmark program gives to main.c, and the data it works on. */
#ifndef TINSEL_BENCH_H
#define TINSEL_BENCH_H

#include <stdbool.h>
#include <stdint.h>

/* A picture, or PIXELS samples. Buffers leave room for neighbours. */
enum {
    WIDTH = 512,
    HEIGHT = 8,
    PIXELS = WIDTH * HEIGHT,
    BUFFER_BYTES = 5 * PIXELS,
};

typedef union Buffer {
    _Alignas(128) uint8_t u8[BUFFER_BYTES];
    int8_t s8[BUFFER_BYTES];
    int16_t s16[BUFFER_BYTES / 2];
    int32_t s32[BUFFER_BYTES / 4];
    uint32_t u32[BUFFER_BYTES / 4];
    float f32[BUFFER_BYTES / 4];
} Buffer;

/* Random bytes. */
extern Buffer first, second, third;
/* Random floats between -1 and 1. */
extern Buffer first_floats, second_floats;
/* Starts as a copy of `third`, and is compared between emulators. */
extern Buffer output;
/* This run's output is compared, and its time is not. */
extern bool is_checking;

/* The section `benchmarks` is an array of these. */
typedef struct Benchmark {
    const char *name;
    void (*run)(uint32_t count);
} Benchmark;

/*
 * Opens the definition of a kernel, and registers it. It starts a page, since
 * QEMU is slow on a loop that straddles two.
 */
#define KERNEL(name)                                                           \
    __attribute__((noinline, aligned(4096))) static void name(void);           \
    static void repeat_##name(uint32_t count)                                  \
    {                                                                          \
        while (count--) {                                                      \
            name();                                                            \
            __asm__ volatile("" ::: "memory");                                 \
        }                                                                      \
    }                                                                          \
    __attribute__((used, section("benchmarks"))) static const Benchmark        \
        benchmark_##name = { #name, repeat_##name };                           \
    static void name(void)

static inline int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

#endif
