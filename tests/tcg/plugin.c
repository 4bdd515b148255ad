/* A QEMU plugin that sums the bytes accessed, whatever the accesses' widths. */
#include <inttypes.h>

#include <glib.h>

#include <qemu-plugin.h>

/* The stack moves with the emulator's name, so only this area counts. */
#define AREA_OF(address) ((address) >> 28)
#define WATCHED_AREA 1

QEMU_PLUGIN_EXPORT int qemu_plugin_version = QEMU_PLUGIN_VERSION;

static uint64_t byte_count, checksum;

static void on_access(unsigned cpu G_GNUC_UNUSED, qemu_plugin_meminfo_t info,
                      uint64_t address, void *data G_GNUC_UNUSED)
{
    const qemu_plugin_mem_value value = qemu_plugin_mem_get_value(info);
    const uint8_t *bytes = (const uint8_t *)&value.data;
    const uint64_t kind = qemu_plugin_mem_is_store(info) ? 256 : 512;

    if (AREA_OF(address) == WATCHED_AREA) {
        for (unsigned i = 0; i < 1U << qemu_plugin_mem_size_shift(info); i++) {
            byte_count++;
            checksum += (address + i) * (kind + bytes[i]);
        }
    }
}

static void on_translation(struct qemu_plugin_tb *tb, void *data G_GNUC_UNUSED)
{
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(tb); i++) {
        qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(tb, i),
                                         on_access, QEMU_PLUGIN_CB_NO_REGS,
                                         QEMU_PLUGIN_MEM_RW, NULL);
    }
}

static void on_exit_of_guest(void *data G_GNUC_UNUSED)
{
    g_autofree char *line = g_strdup_printf(
        "%" PRIu64 " bytes, sum %" PRIx64 "\n", byte_count, checksum);

    qemu_plugin_outs(line);
}

QEMU_PLUGIN_EXPORT int
qemu_plugin_install(qemu_plugin_id_t id, const qemu_info_t *info G_GNUC_UNUSED,
                    int argc G_GNUC_UNUSED, char **argv G_GNUC_UNUSED)
{
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation, NULL);
    qemu_plugin_register_atexit_cb(id, on_exit_of_guest, NULL);
    return 0;
}
