/* Threads, atomics, signals, floating point and files, through the C library.
 */
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum {
    THREADS = 4,
    ROUNDS = 20000,
    CONTEXT_PC = 0,
    CONTEXT_A0 = 10,
};

static atomic_long added, swapped;
static long locked;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local long own;

static void *count(void *unused)
{
    (void)unused;
    for (int i = 0; i < ROUNDS; i++) {
        long seen = swapped;

        added++;
        while (!atomic_compare_exchange_weak(&swapped, &seen, seen + 1)) {
        }
        pthread_mutex_lock(&lock);
        locked++;
        pthread_mutex_unlock(&lock);
        own++;
    }
    return (void *)own;
}

static void *wait_forever(void *unused)
{
    while (pause()) {
    }
    return unused;
}

static void try_threads(void)
{
    pthread_t threads[THREADS];
    void *result;

    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, count, NULL);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], &result);
        printf("thread %ld\n", (long)result);
    }
    printf("counts %ld %ld %ld %ld\n", added, swapped, locked, own);

    /* This unwinds through a signal frame. */
    pthread_create(&threads[0], NULL, wait_forever, NULL);
    usleep(20000);
    pthread_cancel(threads[0]);
    pthread_join(threads[0], &result);
    printf("cancelled %d\n", result == PTHREAD_CANCELED);
}

/* Steps over the instruction, and leaves the signal's number in a0. */
static void skip(int number, siginfo_t *info, void *data)
{
    unsigned long *registers = ((ucontext_t *)data)->uc_mcontext.__gregs;
    unsigned long origin =
        number == SIGILL || number == SIGTRAP ? registers[CONTEXT_PC] : 0;

    printf("signal %d code %d address %lx a0 %lu\n", number, info->si_code,
           (unsigned long)info->si_addr - origin, registers[CONTEXT_A0]);
    registers[CONTEXT_PC] += 4;
    registers[CONTEXT_A0] = (unsigned long)number;
    fesetround(FE_TOWARDZERO);
    feraiseexcept(FE_OVERFLOW);
}

#define FAULT(instruction)                                                     \
    do {                                                                       \
        register long a0 __asm__("a0");                                        \
        __asm__ volatile(                                                      \
            ".option push\n.option norvc\nli a0, 77\n" instruction             \
            "\n.option pop"                                                    \
            : "=r"(a0)                                                         \
            :                                                                  \
            : "memory");                                                       \
        printf("then %ld\n", a0);                                              \
    } while (0)

static void try_signals(void)
{
    static const int numbers[] = { SIGSEGV, SIGILL, SIGTRAP };
    static char stack[1 << 16];
    struct sigaction action = { .sa_sigaction = skip,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK };

    sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
    for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++) {
        sigaction(numbers[i], &action, NULL);
    }
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    FAULT("ld a0, 8(zero)");
    FAULT("sd a0, 16(zero)");
    FAULT(".word 0xffffffff");
    FAULT("ebreak");
    printf("kept %d %d\n", fegetround(), fetestexcept(FE_ALL_EXCEPT));
}

static void try_floats(void)
{
    static const int modes[] = { FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO,
                                 FE_TONEAREST };
    static volatile double values[] = { 0, 1, -3, 1e308, 1e-310, 2.5, NAN };
    const size_t count = sizeof(values) / sizeof(*values);

    for (size_t m = 0; m < sizeof(modes) / sizeof(*modes); m++) {
        fesetround(modes[m]);
        for (size_t i = 0; i < count * count; i++) {
            feclearexcept(FE_ALL_EXCEPT);

            volatile double quotient = values[i / count] / values[i % count];
            volatile float narrow =
                (float)fma(quotient, values[i % count], 0.1);
            int flags = fetestexcept(FE_ALL_EXCEPT);

            printf("%a %a %x %ld %a\n", quotient, narrow, flags,
                   lrint(quotient), sin(quotient));
        }
    }
}

static void try_changed_code(void)
{
    unsigned *code = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    for (unsigned i = 0; i < 3; i++) {
        code[0] = 0x00000513 | i << 20; /* li a0, i */
        code[1] = 0x00008067;           /* ret */
        __builtin___clear_cache((char *)code, (char *)(code + 2));
        printf("code %d\n", ((int (*)(void))code)());
    }
}

static void try_system(void)
{
    struct utsname name;
    struct statfs disk;
    struct stat root;
    int status;

    uname(&name);
    stat("/", &root);
    statfs("/", &disk);
    printf("%s %lx %o %ld %ld\n", name.machine, getauxval(AT_HWCAP) & 0x112d,
           root.st_mode, (long)root.st_mtime, (long)disk.f_namelen);
    fflush(stdout);
    if (fork() == 0) {
        _exit(42);
    }
    wait(&status);
    printf("child %d\n", WEXITSTATUS(status));
}

int main(void)
{
    try_system();
    try_threads();
    try_signals();
    try_floats();
    try_changed_code();
    puts("done");
    return 0;
}
