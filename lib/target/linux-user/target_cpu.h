/* What the rest of linux-user/ asks of the CPU. */
#ifndef TINSEL_TARGET_CPU_H
#define TINSEL_TARGET_CPU_H

int chosen_page_bits(void);
void cpu_clone_regs_child(CPUArchState *env, abi_ulong stack, unsigned flags);
void cpu_clone_regs_parent(CPUArchState *env, unsigned flags);

static inline void cpu_set_tls(CPUArchState *env, abi_ulong pointer)
{
    if (description.thread_pointer.count) {
        slot_set(env, description.thread_pointer.items, pointer);
    }
}

static inline abi_long cpu_get_tls(CPUArchState *env)
{
    return description.thread_pointer.count
               ? (abi_long)slot_get(env, description.thread_pointer.items)
               : -TARGET_ENOSYS;
}

static inline abi_ulong get_sp_from_cpustate(CPUArchState *env)
{
    return slot_get(env, description.stack_pointer.items);
}

#endif
