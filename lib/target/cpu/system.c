/* The CPU in a system emulator: physical addresses, and no traps. */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "accel/tcg/cpu-loop.h"
#include "accel/tcg/cpu-ops.h"
#include "exec/cputlb.h"
#include "exec/page-protection.h"
#include "exec/target_page.h"
#include "hw/core/sysemu-cpu-ops.h"
#include "migration/vmstate.h"
#include "system/runstate.h"
#include "cpu.h"

#define EXCP_MISALIGNED 0xfffe
#define EXCP_NO_DEVICE 0xfffd

static bool tlb_fill(CPUState *cs, vaddr address, int size G_GNUC_UNUSED,
                     MMUAccessType type G_GNUC_UNUSED, int mmu_index,
                     bool is_probe G_GNUC_UNUSED, uintptr_t ra G_GNUC_UNUSED)
{
    address &= TARGET_PAGE_MASK;
    tlb_set_page(cs, address, address, PAGE_READ | PAGE_WRITE | PAGE_EXEC,
                 mmu_index, TARGET_PAGE_SIZE);
    return true;
}

static vaddr wrap_pointer(CPUState *cs G_GNUC_UNUSED,
                          int mmu_index G_GNUC_UNUSED, vaddr result,
                          vaddr base G_GNUC_UNUSED)
{
    return extract64(result, 0, TARGET_LONG_BITS);
}

static hwaddr physical_address(CPUState *cs G_GNUC_UNUSED, vaddr address)
{
    return address;
}

static G_NORETURN void on_misaligned(CPUState *cs, vaddr address G_GNUC_UNUSED,
                                     MMUAccessType type G_GNUC_UNUSED,
                                     int mmu_index G_GNUC_UNUSED, uintptr_t ra)
{
    cs->exception_index = EXCP_MISALIGNED;
    cpu_loop_exit_restore(cs, ra);
}

static void on_bus_error(CPUState *cs, hwaddr physical G_GNUC_UNUSED,
                         vaddr address G_GNUC_UNUSED,
                         unsigned size G_GNUC_UNUSED,
                         MMUAccessType type G_GNUC_UNUSED,
                         int mmu_index G_GNUC_UNUSED,
                         MemTxAttrs attributes G_GNUC_UNUSED,
                         MemTxResult result G_GNUC_UNUSED, uintptr_t ra)
{
    cs->exception_index = EXCP_NO_DEVICE;
    cpu_loop_exit_restore(cs, ra);
}

static void stop_on_exception(CPUState *cs)
{
    int number = cs->exception_index;

    error_report("%s at pc 0x%" PRIx64,
                 number == EXCP_NO_INSTRUCTION ? "no instruction"
                 : number == EXCP_MISALIGNED   ? "misaligned access"
                 : number == EXCP_NO_DEVICE ? "access outside RAM and devices"
                                            : description.exceptions[number],
                 cpu_env(cs)->state[PC_WORD]);
    cs->halted = 1;
    cpu_exit(cs);
    qemu_system_shutdown_request_with_code(SHUTDOWN_CAUSE_GUEST_PANIC,
                                           EXIT_FAILURE);
}

static bool has_work(CPUState *cs G_GNUC_UNUSED)
{
    return false;
}

static bool take_interrupt(CPUState *cs G_GNUC_UNUSED,
                           int request G_GNUC_UNUSED)
{
    return false;
}

void system_class_init(CPUClass *cc, TCGCPUOps *ops)
{
    static const VMStateDescription state = { .name = "cpu",
                                              .unmigratable = true };
    static const struct SysemuCPUOps system_ops = {
        .has_work = has_work,
        .get_phys_addr_debug = physical_address,
    };

    DEVICE_CLASS(cc)->vmsd = &state;
    cc->sysemu_ops = &system_ops;
    ops->tlb_fill = tlb_fill;
    ops->pointer_wrap = wrap_pointer;
    ops->do_unaligned_access = on_misaligned;
    ops->do_transaction_failed = on_bus_error;
    ops->do_interrupt = stop_on_exception;
    ops->cpu_exec_interrupt = take_interrupt;
    ops->cpu_exec_halt = has_work;
    ops->cpu_exec_reset = cpu_reset;
}
