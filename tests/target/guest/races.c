/* Contended atomics, signals that interrupt loops, and code that is replaced.
 */
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>

enum {
    THREADS = 4,
    ROUNDS = 300000,
    TICKS = 50,
    PAGE_WORDS = 1024,
};

static _Atomic uint64_t sum, mixed;
static _Atomic uint32_t narrow_sum, spin_lock;
static _Atomic uint8_t bytes[THREADS];
static int64_t greatest = INT64_MIN;
static uint32_t least = UINT32_MAX;
static uint64_t guarded, reserved;

static void *contend(void *argument)
{
    const uint64_t self = (uintptr_t)argument;

    for (uint64_t i = 0; i < ROUNDS; i++) {
        const uint64_t value = (i * THREADS + self) * 0x9e3779b97f4a7c15;

        sum += value;
        mixed ^= value;
        narrow_sum -= (uint32_t)value;
        bytes[self] += 3; /* a loop of lr and sc on the word that they share */
        __asm__ volatile("amomax.d zero, %2, %0\n amominu.w zero, %2, %1"
                         : "+A"(greatest), "+A"(least)
                         : "r"(value));
        __asm__ volatile(
            "1: lr.d t0, %0\n addi t0, t0, 1\n sc.d t0, t0, %0\n bnez t0, 1b"
            : "+A"(reserved)
            :
            : "t0");
        if (i % 64 == 0) {
            while (atomic_exchange(&spin_lock, 1)) {
                sched_yield();
            }
            guarded += value;
            spin_lock = 0;
        }
    }
    return NULL;
}

static void try_atomics(void)
{
    pthread_t threads[THREADS];

    for (uintptr_t i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, contend, (void *)i);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        printf("byte %d\n", bytes[i]);
    }
    printf("%lx %lx %x %lx %x %lx %lu\n", sum, mixed, narrow_sum, greatest,
           least, guarded, reserved);
}

static volatile sig_atomic_t ticks;

static void tick(int number)
{
    static volatile double third = 1;

    third /= 3 + number;
    ticks++;
}

/* The handler is inexact, and the loop must never see that. */
static void try_timer(void)
{
    double count = 0;
    long exact = 0, flags;

    signal(SIGALRM, tick);
    __asm__ volatile("fsflags zero");
    setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 500 }, { 0, 500 } }, NULL);
    while (ticks < TICKS) {
        count += 0.5;
        exact++;
    }
    setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
    __asm__ volatile("frflags %0" : "=r"(flags) : "f"(count));
    printf("timer %d %ld\n", 2 * count == (double)exact, flags);
}

static sigjmp_buf escape;

static void leave(int number)
{
    siglongjmp(escape, number);
}

/* A branch in the middle of a block leads to a page that changes, then goes. */
static void try_branch_to_other_page(void)
{
    uint32_t *code = mmap(NULL, 8192, PROT_READ | PROT_WRITE | PROT_EXEC,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint32_t *second = code + PAGE_WORDS;
    int (*const run)(int) = (int (*)(int))(second - 4);

    second[-4] = 0x00051863;             /* bnez a0, second */
    second[-3] = 0xfff00513;             /* li a0, -1 */
    second[-2] = second[1] = 0x00008067; /* ret */
    for (uint32_t i = 0; i < 3; i++) {
        second[0] = 0x00000513 | i << 20; /* li a0, i */
        __builtin___clear_cache((char *)code, (char *)(second + 2));
        printf("branch %d %d %d\n", run(1), run(0), run(1));
    }
    munmap(second, 4096);
    signal(SIGSEGV, leave);
    printf("unmapped %d\n", sigsetjmp(escape, 1) ? -2 : run(1));
}

int main(void)
{
    try_timer();
    try_atomics();
    try_branch_to_other_page();
    puts("done");
    return 0;
}
