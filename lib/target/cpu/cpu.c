/* The CPU class that QEMU's object model needs. */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/qemu-print.h"
#include "accel/tcg/cpu-loop.h"
#include "accel/tcg/cpu-ops.h"
#include "exec/translation-block.h"
#include "tcg/insn-start-words.h"
#include "cpu.h"

static void set_pc(CPUState *cs, vaddr pc)
{
    cpu_env(cs)->state[PC_WORD] = wrap_pc(pc);
}

static vaddr get_pc(CPUState *cs)
{
    return cpu_env(cs)->state[PC_WORD];
}

static TCGTBCPUState get_tb_cpu_state(CPUState *cs)
{
    const CPUArchState *env = cpu_env(cs);

    return (TCGTBCPUState){ .pc = env->state[PC_WORD],
                            .flags =
                                (env->counts_instructions ? BLOCK_COUNTS : 0) |
                                (env->is_careful ? BLOCK_IS_CAREFUL : 0),
                            .cs_base = TINSEL_BLOCK_FLAGS(env->state) };
}

static void synchronize_from_tb(CPUState *cs, const TranslationBlock *tb)
{
    set_pc(cs, tb->pc);
}

static void restore_state_to_opc(CPUState *cs,
                                 const TranslationBlock *tb G_GNUC_UNUSED,
                                 const uint64_t *data)
{
    set_pc(cs, data[START_PC]);
    set_block_flags(cpu_env(cs), data[START_FLAGS]);
}

#ifdef CONFIG_USER_ONLY
/* The guest does not see the fault of a hasty instruction. That runs again. */
static void record_sigbus(CPUState *cs, vaddr address G_GNUC_UNUSED,
                          MMUAccessType type G_GNUC_UNUSED, uintptr_t ra)
{
    uint64_t data[INSN_START_WORDS];

    if (cpu_unwind_state_data(cs, ra, data) && data[START_IS_HASTY]) {
        cpu_env(cs)->is_careful = true;
        cs->exception_index = -1;
        cpu_loop_exit_restore(cs, ra);
    }
}

static void record_sigsegv(CPUState *cs, vaddr address, MMUAccessType type,
                           bool is_unmapped G_GNUC_UNUSED, uintptr_t ra)
{
    record_sigbus(cs, address, type, ra);
}
#endif

static int mmu_index(CPUState *cs G_GNUC_UNUSED, bool is_fetch G_GNUC_UNUSED)
{
    return 0;
}

static void dump_state(CPUState *cs, FILE *file, int flags G_GNUC_UNUSED)
{
    CPUArchState *env = cpu_env(cs);

    collect_floats(env);
    for (unsigned i = 0; i < description.gdb_groups_count; i++) {
        Slots slots = description.gdb_groups[i].registers;

        for (const Slot *s = slots.items; s < slots.items + slots.count; s++) {
            const unsigned size = slot_bytes(s);
            g_autofree uint8_t *bytes = g_malloc(size);

            slot_save(env, s, bytes);
            qemu_fprintf(file, "%-8s ", s->name);
            for (unsigned at = 0; at < size; at++) {
                qemu_fprintf(file, "%02x",
                             bytes[TARGET_BIG_ENDIAN ? at : size - 1 - at]);
            }
            qemu_fprintf(file, "\n");
        }
    }
}

static void reset_hold(Object *object, ResetType type)
{
    const ResettablePhases *parent =
        &TINSEL_CPU_GET_CLASS(object)->parent_phases;
    CPUArchState *env = cpu_env(CPU(object));

    if (parent->hold) {
        parent->hold(object, type);
    }
    memset(env, 0, sizeof(*env));
    synchronize_floats(env);
}

static void realize(DeviceState *device, Error **errp)
{
    ERRP_GUARD();
    CPUState *cs = CPU(device);

    cpu_exec_realizefn(cs, errp);
    if (!*errp) {
        gdbstub_realize(cs);
        qemu_init_vcpu(cs);
        cpu_reset(cs);
        TINSEL_CPU_GET_CLASS(device)->parent_realize(device, errp);
    }
}

static void class_init(ObjectClass *oc, const void *data G_GNUC_UNUSED)
{
    static TCGCPUOps ops = {
        .mttcg_supported = true,
        .initialize = translate_init,
        .translate_code = translate_code,
        .get_tb_cpu_state = get_tb_cpu_state,
        .synchronize_from_tb = synchronize_from_tb,
        .restore_state_to_opc = restore_state_to_opc,
        .mmu_index = mmu_index,
#ifdef CONFIG_USER_ONLY
        .record_sigsegv = record_sigsegv,
        .record_sigbus = record_sigbus,
#endif
    };
    TinselCPUClass *own = TINSEL_CPU_CLASS(oc);
    CPUClass *cc = CPU_CLASS(oc);

    device_class_set_parent_realize(DEVICE_CLASS(oc), realize,
                                    &own->parent_realize);
    resettable_class_set_parent_phases(RESETTABLE_CLASS(oc), NULL, reset_hold,
                                       NULL, &own->parent_phases);
    cc->dump_state = dump_state;
    cc->set_pc = set_pc;
    cc->get_pc = get_pc;
    cc->disas_set_info = set_disassembler;
    cc->tcg_ops = &ops;
    gdbstub_class_init(cc);
    models_class_init(cc);
#ifndef CONFIG_USER_ONLY
    system_class_init(cc, &ops);
#endif
}

static const TypeInfo types[] = { {
    .name = TYPE_TINSEL_CPU,
    .parent = TYPE_CPU,
    .instance_size = sizeof(TinselCPU),
    .instance_align = __alignof__(TinselCPU),
    .class_size = sizeof(TinselCPUClass),
    .class_init = class_init,
} };

DEFINE_TYPES(types)
