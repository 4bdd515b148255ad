/* How clone() and thread-local storage set registers. */
#ifndef TINSEL_TARGET_CPU_H
#define TINSEL_TARGET_CPU_H

static inline void cpu_clone_regs_child(CPUArchState *env, abi_ulong stack,
                                        unsigned flags G_GNUC_UNUSED)
{
    if (stack) {
        slot_set(env, description.stack_pointer.items, stack);
    }
    slot_set(env, description.arguments.items, 0);
}

static inline void cpu_clone_regs_parent(CPUArchState *env G_GNUC_UNUSED,
                                         unsigned flags G_GNUC_UNUSED)
{
}

static inline void cpu_set_tls(CPUArchState *env, abi_ulong pointer)
{
    if (description.thread_pointer.count) {
        slot_set(env, description.thread_pointer.items, pointer);
    }
}

static inline abi_ulong get_sp_from_cpustate(CPUArchState *env)
{
    return slot_get(env, description.stack_pointer.items);
}

#endif
