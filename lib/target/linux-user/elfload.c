/* What QEMU's ELF loader asks of a target. */
#include "qemu/osdep.h"
#include "qemu.h"
#include "loader.h"

const char *get_elf_cpu_model(uint32_t flags G_GNUC_UNUSED)
{
    return description.cpus.models->name;
}

abi_ulong get_elf_hwcap(CPUState *cs G_GNUC_UNUSED)
{
    return description.hardware_capabilities(cpu_choice.modes);
}

const char *get_elf_platform(CPUState *cs G_GNUC_UNUSED)
{
    return description.platform;
}

const char *get_elf_base_platform(CPUState *cs G_GNUC_UNUSED)
{
    return description.base_platform;
}
