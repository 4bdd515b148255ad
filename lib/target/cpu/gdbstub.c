/* The registers for gdb. The first group is the core one. */
#include "qemu/osdep.h"
#include "exec/gdbstub.h"
#include "cpu.h"

/* QEMU does not tell a callback its group, so each group has a pair. */
#define MAX_GROUPS 4

/* QEMU takes the first group as it was built, with each register at its
 * longest. */
static unsigned shown_bytes(int group, const Slot *slot)
{
    return group ? slot_bytes(slot) : slot->bytes;
}

static int read_register(CPUState *cs, GByteArray *buffer, int group,
                         int number)
{
    const Slot *slot = &description.gdb_groups[group].registers.items[number];
    g_autofree uint8_t *bytes = g_malloc0(slot->bytes);

    collect_floats(cpu_env(cs));
    update_counters(cpu_env(cs));
    slot_save(cpu_env(cs), slot, bytes);
    g_byte_array_append(buffer, bytes, shown_bytes(group, slot));
    return shown_bytes(group, slot);
}

static int write_register(CPUState *cs, uint8_t *bytes, int group, int number)
{
    const Slot *slot = &description.gdb_groups[group].registers.items[number];

    collect_floats(cpu_env(cs));
    slot_restore(cpu_env(cs), slot, bytes);
    note_changed_state(cpu_env(cs));
    run_routine(cpu_env(cs), description.occasions[ON_RESTORE], NULL);
    return shown_bytes(group, slot);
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

static char *vector_xml(unsigned index, unsigned bytes)
{
    return g_strdup_printf(TINSEL_GDB_VECTOR, index, bytes, 8 * bytes);
}

/* A group's XML, with the lengths that this CPU model gives scalable registers.
 */
static const GDBFeature *fitted_feature(unsigned group)
{
    static GDBFeature features[MAX_GROUPS];
    const Slots slots = description.gdb_groups[group].registers;
    GDBFeature *feature = &features[group];

    if (!feature->xml) {
        *feature = *gdb_find_static_feature(description.gdb_groups[group].xml);

        char *xml = g_strdup(feature->xml);

        for (unsigned i = 0; i < slots.count; i++) {
            g_autofree char *longest = vector_xml(i, slots.items[i].bytes);
            g_autofree char *fitted =
                vector_xml(i, slot_bytes(&slots.items[i]));
            g_auto(GStrv) around = g_strsplit(xml, longest, 2);

            g_free(xml);
            xml = g_strjoinv(fitted, around);
        }
        feature->xml = xml;
    }
    return feature;
}

void gdbstub_realize(CPUState *cs)
{
    static const gdb_get_reg_cb readers[MAX_GROUPS] = { read_0, read_1, read_2,
                                                        read_3 };
    static const gdb_set_reg_cb writers[MAX_GROUPS] = { write_0, write_1,
                                                        write_2, write_3 };

    for (unsigned i = 1; i < description.gdb_groups_count; i++) {
        gdb_register_coprocessor(cs, readers[i], writers[i], fitted_feature(i));
    }
}
