/*
 * With no arguments, lists the benchmarks. Given MICROSECONDS NAME..., prints
 * for each its name, a checksum of its output, a count of runs that last that
 * long, and the nanoseconds they took at best.
 */
#include "tests/bench/guest/bench.h"
#include "tests/bench/guest/linux.h"

enum {
    CHECKED_RUNS = 2,
    REPEATS = 3,
    CLOCK_THREAD_CPU_TIME = 3,
    WORDS = BUFFER_BYTES / 4,
};

Buffer first, second, third, first_floats, second_floats, output;
bool is_checking;

extern const Benchmark __start_benchmarks[], __stop_benchmarks[];

static void print(const char *text)
{
    long length = 0;

    while (text[length]) {
        length++;
    }
    system_call(SYS_WRITE, 1, (long)text, length);
}

static void print_field(uint32_t value)
{
    char text[sizeof "\t4294967295"];
    char *digit = text + sizeof text - 1;

    *digit = '\0';
    do {
        *--digit = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    *--digit = '\t';
    print(digit);
}

static uint32_t parse_number(const char *text)
{
    uint32_t value = 0;

    while (*text) {
        value = value * 10 + (uint32_t)(*text++ - '0');
    }
    return value;
}

static bool is_same(const char *a, const char *b)
{
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return *a == *b;
}

static uint32_t random_word(void)
{
    static uint32_t state = 1;

    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}

static void fill_inputs(void)
{
    for (int i = 0; i < WORDS; i++) {
        first.u32[i] = random_word();
        second.u32[i] = random_word();
        third.u32[i] = random_word();
        first_floats.f32[i] = (float)(int32_t)random_word() * 0x1p-31f;
        second_floats.f32[i] = (float)(int32_t)random_word() * 0x1p-31f;
    }
}

static uint32_t checksum_of(const Benchmark *benchmark)
{
    uint32_t sum = 0;

    for (int i = 0; i < WORDS; i++) {
        output.u32[i] = third.u32[i];
    }
    is_checking = true;
    benchmark->run(CHECKED_RUNS);
    is_checking = false;
    for (int i = 0; i < WORDS; i++) {
        sum = (sum ^ output.u32[i]) * 0x9e3779b1;
        sum ^= sum >> 15;
    }
    return sum;
}

/* Wraps, which does no harm to a difference of under four seconds. */
static uint32_t nanoseconds(void)
{
    struct {
        int64_t seconds, nanoseconds;
    } now = { 0, 0 };

    system_call(SYS_CLOCK_GETTIME64, CLOCK_THREAD_CPU_TIME, (long)&now, 0);
    return (uint32_t)now.seconds * 1000000000 + (uint32_t)now.nanoseconds;
}

static uint32_t best_time(const Benchmark *benchmark, uint32_t count)
{
    uint32_t best = UINT32_MAX;

    for (int i = 0; i < REPEATS; i++) {
        uint32_t before = nanoseconds();
        benchmark->run(count);
        uint32_t taken = nanoseconds() - before;
        best = taken < best ? taken : best;
    }
    return best;
}

static void measure(const Benchmark *benchmark, uint32_t microseconds)
{
    uint32_t count = 1;

    print(benchmark->name);
    print_field(checksum_of(benchmark));
    uint32_t taken = best_time(benchmark, count);
    while (taken < microseconds * 1000) {
        count *= taken < microseconds * 100 ? 8 : 2;
        taken = best_time(benchmark, count);
    }
    print_field(count);
    print_field(taken);
    print("\n");
}

static bool measure_named(const char *name, uint32_t microseconds)
{
    for (const Benchmark *b = __start_benchmarks; b < __stop_benchmarks; b++) {
        if (is_same(b->name, name)) {
            measure(b, microseconds);
            return true;
        }
    }
    return false;
}

static int run(char **arguments)
{
    if (!arguments[0]) {
        for (const Benchmark *b = __start_benchmarks; b < __stop_benchmarks;
             b++) {
            print(b->name);
            print("\n");
        }
        return 0;
    }
    fill_inputs();
    for (char **name = arguments + 1; *name; name++) {
        if (!measure_named(*name, parse_number(arguments[0]))) {
            return 2;
        }
    }
    return 0;
}

void start(char **stack)
{
    system_call(SYS_EXIT, run(stack + 2), 0, 0);
    __builtin_unreachable();
}
