/* The registers for gdb. The first group is the core one. */
#include "qemu/osdep.h"
#include "exec/gdbstub.h"
#include "cpu.h"

/* QEMU does not tell a callback its group, so each group has a pair. */
#define MAX_GROUPS 4

static int read_register(CPUState *cs, GByteArray *buffer, int group,
                         int number)
{
    const Slot *slot = &description.gdb_groups[group].registers.items[number];

    collect_floats(cpu_env(cs));
    update_counters(cpu_env(cs));
    g_byte_array_set_size(buffer, buffer->len + slot->bytes);
    slot_save(cpu_env(cs), slot, buffer->data + buffer->len - slot->bytes);
    return slot->bytes;
}

static int write_register(CPUState *cs, uint8_t *bytes, int group, int number)
{
    const Slot *slot = &description.gdb_groups[group].registers.items[number];

    collect_floats(cpu_env(cs));
    slot_restore(cpu_env(cs), slot, bytes);
    note_changed_state(cpu_env(cs));
    return slot->bytes;
}

#define GROUP(N)                                                               \
    static int read_##N(CPUState *cs, GByteArray *buffer, int number)          \
    {                                                                          \
        return read_register(cs, buffer, N, number);                           \
    }                                                                          \
    static int write_##N(CPUState *cs, uint8_t *bytes, int number)             \
    {                                                                          \
        return write_register(cs, bytes, N, number);                           \
    }

GROUP(0)
GROUP(1)
GROUP(2)
GROUP(3)

static const char *architecture(CPUState *cs G_GNUC_UNUSED)
{
    return description.gdb_architecture;
}

void gdbstub_class_init(CPUClass *cc)
{
    cc->gdb_core_xml_file = description.gdb_groups[0].xml;
    cc->gdb_read_register = read_0;
    cc->gdb_write_register = write_0;
    cc->gdb_arch_name = description.gdb_architecture ? architecture : NULL;
}

void gdbstub_realize(CPUState *cs)
{
    static const gdb_get_reg_cb readers[MAX_GROUPS] = { read_0, read_1, read_2,
                                                        read_3 };
    static const gdb_set_reg_cb writers[MAX_GROUPS] = { write_0, write_1,
                                                        write_2, write_3 };

    for (unsigned i = 1; i < description.gdb_groups_count; i++) {
        gdb_register_coprocessor(
            cs, readers[i], writers[i],
            gdb_find_static_feature(description.gdb_groups[i].xml));
    }
}
