/*
 * What is particular to Linux on 32-bit MIPS. With an argument it tries
 * faults, some of which stock QEMU reports otherwise than Linux does.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <termios.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#define SHOW(value) printf("%s = %lld\n", #value, (long long)(value))

enum {
    THREADS = 4,
    ROUNDS = 20000,
    V0 = 2,
    T9 = 25,
};

static void try_files(void)
{
    const off64_t far = 5LL << 32 | 7;
    const int file =
        open("file", O_RDWR | O_CREAT | O_TRUNC | O_NONBLOCK, 0640);
    struct flock64 lock = { .l_type = F_WRLCK, .l_start = far, .l_len = 1 };
    struct statfs64 disk;
    struct stat64 status;
    char text[4] = "";

    SHOW(pwrite64(file, "abc", 3, far));
    SHOW(pread64(file, text, 2, far + 1));
    SHOW(ftruncate64(file, far + 9));
    SHOW(posix_fadvise64(file, far, 1, POSIX_FADV_NORMAL));
    SHOW(posix_fadvise64(file, far, 1, 99));
    SHOW(sync_file_range(file, far, 1, 99));
    SHOW(fcntl(file, F_SETLK64, &lock));
    SHOW(fcntl(file, F_GETFL) & (O_NONBLOCK | O_APPEND));
    SHOW(syscall(SYS_fstat64, file, &status));
    fstat64(file, &status);
    statfs64(".", &disk);
    printf("%s %lld %o %ld\n", text, (long long)status.st_size, status.st_mode,
           (long)disk.f_namelen);

    /* The indirect call, with six arguments. */
    const char *page = (char *)syscall(SYS_mmap2, 0, 4096, PROT_READ,
                                       MAP_SHARED, file, 5 << 20);

    puts(page + 7);
    SHOW(unlink("file"));
    SHOW(symlink("loop", "loop"));
    SHOW(open("loop", O_RDONLY) == -1 && errno == ELOOP);
    SHOW(unlink("loop"));
    SHOW(syscall(4999) == -1 && errno == ENOSYS);
}

static void try_processes(void)
{
    struct utsname name;
    struct shmid_ds segment;
    struct rlimit limit;
    int ends[2], status;
    char byte = 0;
    const int id = shmget(IPC_PRIVATE, 12345, 0600);
    int *shared = shmat(id, NULL, 0);

    shmctl(id, IPC_STAT, &segment);
    shmctl(id, IPC_RMID, NULL);
    SHOW(segment.shm_segsz);
    SHOW((unsigned long)shared % SHMLBA);
    SHOW(pipe(ends));
    fflush(stdout);
    if (fork() == 0) {
        *shared = 77;
        _exit(write(ends[1], "x", 1) + 41);
    }
    SHOW(read(ends[0], &byte, 1));
    wait(&status);
    printf("%c %d %d %d\n", byte, WEXITSTATUS(status), *shared,
           ends[1] - ends[0]);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 99, 100 });
    getrlimit(RLIMIT_NOFILE, &limit);
    SHOW(limit.rlim_cur);
    uname(&name);
    printf("%s %s\n", name.machine, (char *)getauxval(AT_BASE_PLATFORM));
    SHOW(getauxval(AT_PAGESZ));
    SHOW(prctl(PR_GET_FP_MODE));
}

static void try_sockets(void)
{
    int ends[2], type = 0;
    char text[8] = "";
    socklen_t size = sizeof(type);

    SHOW(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, ends));
    SHOW(getsockopt(ends[0], SOL_SOCKET, SO_TYPE, &type, &size));
    SHOW(type == SOCK_DGRAM);
    SHOW(recv(ends[1], text, 1, 0) == -1 && errno == EAGAIN);
    SHOW(sendto(ends[0], "hello", 5, 0, NULL, 0));
    SHOW(ioctl(ends[1], FIONREAD, &type) + type);
    SHOW(recvfrom(ends[1], text, sizeof(text) - 1, 0, NULL, NULL));
    puts(text);
}

static void try_terminal(void)
{
    const int master = posix_openpt(O_RDWR | O_NOCTTY);
    struct winsize size = { .ws_row = 33 };
    struct termios mode;
    char text[8] = "";

    SHOW(unlockpt(master));

    const int terminal = open(ptsname(master), O_RDWR | O_NOCTTY);

    SHOW(tcgetattr(terminal, &mode));
    printf("%x %x %d\n", mode.c_lflag, mode.c_iflag, mode.c_cc[VEOF]);
    cfmakeraw(&mode);
    SHOW(tcsetattr(terminal, TCSANOW, &mode));
    SHOW(write(master, "\r", 1));
    SHOW(read(terminal, text, 1) + text[0]);
    ioctl(master, TIOCSWINSZ, &size);
    size.ws_row = 0;
    SHOW(ioctl(terminal, TIOCGWINSZ, &size) + size.ws_row);
}

static long added, locked;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local long own;

static void *count(void *unused)
{
    (void)unused;
    for (int i = 0; i < ROUNDS; i++) {
        __atomic_add_fetch(&added, 1, __ATOMIC_SEQ_CST);
        pthread_mutex_lock(&lock);
        locked++;
        pthread_mutex_unlock(&lock);
        own++;
    }
    return (void *)own;
}

static void note_unwinding(const int *value)
{
    printf("unwound %d\n", *value);
}

static void *wait_forever(void *unused)
{
    __attribute__((cleanup(note_unwinding))) const int value = 5;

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
        SHOW((long)result);
    }
    printf("%ld %ld %ld\n", added, locked, own);
    pthread_create(&threads[0], NULL, wait_forever, NULL);
    usleep(50000);
    pthread_cancel(threads[0]);
    pthread_join(threads[0], &result);
    SHOW(result == PTHREAD_CANCELED);
}

static int word = 1234;
static unsigned long fault_start;

/* Mends the address in t9 after a fault, and otherwise leaves the code. */
static void on_fault(int number, siginfo_t *info, void *data)
{
    mcontext_t *context = &((ucontext_t *)data)->uc_mcontext;

    printf("signal %d pc %d v0 %d", number, (int)(context->pc - fault_start),
           (int)context->gregs[V0]);
    if (number == SIGSEGV) {
        printf(" code %d address %p\n", info->si_code, info->si_addr);
        context->gregs[T9] = (unsigned long)&word;
    } else {
        printf(" code %d address %d\n", info->si_code,
               (int)((unsigned long)info->si_addr - fault_start));
        context->pc = fault_start + 12;
        context->gregs[V0] = number;
    }
    fesetround(FE_TOWARDZERO);
}

/* Two instructions, of which the first may branch over what adds 1000. */
#define FAULT(code)                                                            \
    do {                                                                       \
        register long v0 __asm__("v0");                                        \
        __asm__ volatile(".set push\n.set noreorder\n"                         \
                         "bal 1f\n li $2, 77\n"                                \
                         "1: addiu $31, $31, 16\n sw $31, 0(%1)\n"             \
                         "li $25, 8\n lui $24, 0x7fff\n" code "\n"             \
                         "addiu $2, $2, 1000\n2: .set pop"                     \
                         : "=&r"(v0)                                           \
                         : "r"(&fault_start)                                   \
                         : "memory", "$24", "$25", "$31");                     \
        printf("then %ld\n", v0);                                              \
    } while (0)

static void try_faults(void)
{
    static const int numbers[] = { SIGSEGV, SIGILL, SIGTRAP, SIGFPE };
    static char stack[1 << 16];
    struct sigaction action = { .sa_sigaction = on_fault,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK };

    sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
    for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++) {
        sigaction(numbers[i], &action, NULL);
    }
    fesetround(FE_UPWARD);
    FAULT("lw $2, 0($25)\n nop");
    FAULT("b 2f\n lw $2, 0($25)");
    FAULT("bnez $0, 2f\n lw $2, 0($25)");
    FAULT("bnel $25, $0, 2f\n lw $2, 0($25)");
    FAULT("beql $25, $0, 2f\n lw $2, 0($25)");
    FAULT("b 2f\n .word 0x0000003f");
    FAULT("b 2f\n add $2, $24, $24");
    FAULT("break\n nop");
    FAULT("break 6\n nop");
    FAULT("b 2f\n break 7");
    FAULT("teq $0, $0, 7\n nop");
    FAULT("teq $0, $0, 1\n nop");
    SHOW(fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
}

static sigjmp_buf way_out;
static volatile int ticks;
static int frames;

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context,
                                       void *unused)
{
    (void)context;
    (void)unused;
    frames++;
    return _URC_NO_REASON;
}

static void unwind_and_leave(int number)
{
    frames = 0;
    _Unwind_Backtrace(count_frame, NULL);
    siglongjmp(way_out, number);
}

static void tick(int number)
{
    volatile double other = number;

    other *= (double)(ticks++ * number) / 3;
}

static void try_handlers(void)
{
    static const int kinds[] = { 0, SA_SIGINFO };
    sigset_t set;

    for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds); i++) {
        struct sigaction action = { .sa_handler = unwind_and_leave,
                                    .sa_flags = kinds[i] };
        unsigned long long sum = 0, rounds = 0;
        double half = 0;

        sigaction(SIGUSR1, &action, NULL);
        if (!sigsetjmp(way_out, 1)) {
            raise(SIGUSR1);
        }
        SHOW(frames);

        /* Signals arrive between any two instructions, and change nothing. */
        sigemptyset(&set);
        sigaddset(&set, SIGRTMIN + 5);
        sigprocmask(SIG_SETMASK, &set, NULL);
        action.sa_handler = tick;
        sigaction(SIGALRM, &action, NULL);
        setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 2000 }, { 0, 2000 } },
                  NULL);
        for (ticks = 0; ticks < 50; rounds++) {
            sum += rounds * (rounds & 1 ? 2 : 1) / (rounds & 1 ? 2 : 1);
            half += 0.5;
        }
        setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
        sigprocmask(SIG_BLOCK, NULL, &set);
        SHOW(2 * sum == rounds * (rounds - 1) && 2 * half == (double)rounds);
        printf("%d %d\n", sigismember(&set, SIGRTMIN + 5),
               sigismember(&set, SIGALRM));
    }
}

static int restart_ends[2];

static void feed(int number)
{
    ticks = write(restart_ends[1], &number, 1);
}

static void try_restart(void)
{
    char byte = 0;

    SHOW(pipe(restart_ends));
    sigaction(SIGALRM,
              &(struct sigaction){ .sa_handler = feed, .sa_flags = SA_RESTART },
              NULL);
    ualarm(50000, 0);
    SHOW(read(restart_ends[0], &byte, 1) + byte);
}

int main(int count, char **arguments)
{
    if (count > 1 && arguments[1]) {
        try_faults();
    } else {
        try_files();
        try_processes();
        try_sockets();
        try_terminal();
        try_threads();
        try_handlers();
        try_restart();
    }
    puts("done");
    return 0;
}
