/* Turns a description's exceptions into system calls and signals. */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user-internals.h"
#include "user/cpu_loop.h"
#include "signal-common.h"
#include "user/signal.h"
#include "elf.h"
#include "qemu/error-report.h"

#include "calls.c.inc"
#include "memories.c.inc"

static Routine *signal_routine(int exception)
{
    for (unsigned i = 0; i < description.signals_count; i++) {
        if (description.signals[i].exception == exception) {
            return description.signals[i].choose;
        }
    }
    return NULL;
}

static void send_signal(CPUArchState *env, int exception)
{
    const bool stops =
        exception == EXCP_DEBUG || exception == description.breakpoint;
    uint64_t values[SIGNAL_PARAMETER_COUNT + TINSEL_EXCEPTION_ARGUMENTS] = {
        [SIGNAL_NUMBER] = stops ? SIGTRAP : SIGILL,
        [SIGNAL_CODE] = TARGET_ILL_ILLOPC, /* which equals TRAP_BRKPT */
        [SIGNAL_ADDRESS] = env->state[PC_WORD],
    };

    memcpy(&values[SIGNAL_PARAMETER_COUNT], env->raised_with,
           sizeof(env->raised_with));
    if (run_routine(env, signal_routine(exception), values)) {
        /* Every host that tinsel runs on has the generic numbers. */
        QEMU_BUILD_BUG_ON(SIGBUS != 7);
        force_sig_fault(host_to_target_signal(values[SIGNAL_NUMBER]),
                        values[SIGNAL_CODE], values[SIGNAL_ADDRESS]);
    } else {
        force_sig(TARGET_SIGSEGV);
    }
}

static void trap(CPUArchState *env, int exception)
{
    if (exception != description.system_call) {
        send_signal(env, exception);
        return;
    }
    system_call(env);
    if (cpu_single_stepping(env_cpu(env))) {
        send_signal(env, EXCP_DEBUG);
    }
}

/* Gives the exception that stopped it, or EXCP_INTERRUPT for a signal. */
static int run_cpu(CPUState *cs)
{
    int exception;

    cpu_exec_start(cs);
    exception = cpu_exec(cs);
    cpu_exec_end(cs);
    qemu_process_cpu_events(cs);
    if (exception == EXCP_ATOMIC) {
        cpu_exec_step_atomic(cs);
        return EXCP_INTERRUPT;
    }
    return exception;
}

#include "runner.c.inc"

int chosen_page_bits(void)
{
    return getenv(GUEST_SERVES_TESTS) ? ctz32(GUEST_PAGE_BYTES)
                                      : TINSEL_PAGE_BITS;
}

void cpu_loop(CPUArchState *env)
{
    if (getenv(GUEST_SERVES_TESTS)) {
        serve_tests();
    }
    for (;;) {
        int exception = run_cpu(env_cpu(env));

        if (exception != EXCP_INTERRUPT) {
            trap(env, exception);
        }
        process_pending_signals(env);
    }
}

/* A program has its headers in memory if that starts as its file does. */
static abi_ulong loaded_header_count(CPUState *cs,
                                     const struct image_info *info)
{
    const abi_ulong *pair = g2h_untagged(info->saved_auxv);

    if (!access_ok(cs, VERIFY_READ, info->load_addr, SELFMAG) ||
        memcmp(g2h_untagged(info->load_addr), ELFMAG, SELFMAG) != 0) {
        return 0;
    }
    while (pair[0] && tswapal(pair[0]) != AT_PHNUM) {
        pair += 2;
    }
    return tswapal(pair[1]);
}

void init_main_thread(CPUState *cs, struct image_info *info)
{
    const uint64_t *flags = description.elf_flags;
    uint64_t parameters[START_PARAMETERS] = {
        [START_ELF_FLAGS] = info->elf_flags,
        [START_HEADERS] = info->phdr_addr,
        [START_HEADER_COUNT] = loaded_header_count(cs, info),
    };

    if (flags && (info->elf_flags & flags[0]) != flags[1]) {
        error_report("the program is for another ABI: its ELF flags are %#x, "
                     "but those of %#" PRIx64 " must be %#" PRIx64,
                     info->elf_flags, flags[0], flags[1]);
        exit(EXIT_FAILURE);
    }
    cpu_set_pc(cs, info->entry);
    slot_set(cpu_env(cs), description.stack_pointer.items,
             prepare_memories(info));
    if (!run_routine(cpu_env(cs), description.occasions[ON_PROGRAM_START],
                     parameters)) {
        error_report("cannot start the program: 'on program_start' faults");
        exit(EXIT_FAILURE);
    }
}
