/* System calls: their arguments, their results, and those that QEMU lacks. */
#include "code.c.inc"
#include "probe.c.inc"

static bool is_among(uint64_t number, const uint64_t *numbers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (numbers[i] == number) {
            return true;
        }
    }
    return false;
}

static abi_long perform(CPUArchState *env, abi_ulong number, const abi_long *a)
{
    const Description *d = &description;
    abi_long result;

    if (is_among(number, d->ignored_system_calls,
                 d->ignored_system_calls_count)) {
        return 0;
    }
    if (is_among(number, d->flush_call, d->flush_call_count)) {
        return flush_code(a[2]);
    }
    if (is_among(number, d->probe_call, d->probe_call_count)) {
        return probe_cpus(a[0], a[1], a[2], a[3], a[4]);
    }
    result =
        do_syscall(env, number, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    if (!is_error(result)) {
        note_mapping(number, a, result);
    }
    return result;
}

/* As in Linux, an argument that lies where there is no stack is 0. */
static void read_arguments(CPUArchState *env, abi_long *a)
{
    const Slots slots = description.arguments;
    unsigned i = 0;

    for (; i < slots.count; i++) {
        a[i] = slot_get(env, &slots.items[i]);
    }
    if (description.stack_arguments_count) {
        abi_ulong address =
            get_sp_from_cpustate(env) + *description.stack_arguments;

        while (i < TINSEL_CALL_ARGUMENTS && !get_user_sal(a[i], address)) {
            address += sizeof(*a);
            i++;
        }
    }
}

static abi_long call_linux(CPUArchState *env)
{
    const abi_ulong number =
        slot_get(env, description.system_call_number.items);
    abi_long a[TINSEL_CALL_ARGUMENTS + 1] = { 0 };

    read_arguments(env, a);
#ifdef TARGET_NR_syscall
    if (number == TARGET_NR_syscall) {
        return a[0] == TARGET_NR_syscall ? -TARGET_ENOSYS
                                         : perform(env, a[0], a + 1);
    }
#endif
    return perform(env, number, a);
}

static void set_result(CPUArchState *env, abi_long result)
{
    const bool fails = is_error(result) && description.error_flag.count;

    if (description.error_flag.count) {
        slot_set(env, description.error_flag.items, fails);
    }
    slot_set(env, description.result.items, fails ? -result : result);
}

static void run_or_fault(CPUArchState *env, Routine *routine,
                         uint64_t *parameters)
{
    if (!run_routine(env, routine, parameters)) {
        force_sig(TARGET_SIGSEGV);
    }
}

static void system_call(CPUArchState *env)
{
    const uint64_t pc = env->state[PC_WORD];
    uint64_t is_answered = false;

    if (!run_routine(env, description.occasions[ON_LINUX_CALL], &is_answered)) {
        force_sig(TARGET_SIGSEGV);
        return;
    }
    env->state[PC_WORD] = wrap_pc(pc + env->raiser_bytes);
    if (!is_answered) {
        const abi_long result = call_linux(env);

        if (result == -QEMU_ERESTARTSYS) {
            env->state[PC_WORD] = pc;
            return;
        }
        if (result == -QEMU_ESIGRETURN || result == -QEMU_ESETPC) {
            return;
        }
        set_result(env, result);
    }
    run_routine(env, description.after, NULL);
}

void cpu_clone_regs_child(CPUArchState *env, abi_ulong stack, unsigned flags)
{
    if (stack) {
        slot_set(env, description.stack_pointer.items, stack);
    }
    run_or_fault(env, description.occasions[ON_CLONE],
                 (uint64_t[]){ true, stack != 0 });
    /* A new process returns through system_call(), but a new thread does not.
     */
    if (flags & CLONE_VM) {
        set_result(env, 0);
        run_routine(env, description.after, NULL);
    }
}

void cpu_clone_regs_parent(CPUArchState *env, unsigned flags G_GNUC_UNUSED)
{
    run_or_fault(env, description.occasions[ON_CLONE],
                 (uint64_t[]){ false, false });
}
