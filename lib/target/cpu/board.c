/* The one board: RAM, a 16550 UART and a device that ends the run. */
#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "elf.h"
#include "exec/target_page.h"
#include "qapi/error.h"
#include "hw/char/serial-mm.h"
#include "hw/core/boards.h"
#include "hw/core/loader.h"
#include "system/address-spaces.h"
#include "system/reset.h"
#include "system/runstate.h"
#include "system/system.h"
#include "cpu.h"

#define UART_BAUD_BASE 115200
#define EXIT_DEVICE_BYTES 8

static uint64_t entry;

static uint64_t read_exit(void *opaque G_GNUC_UNUSED,
                          hwaddr offset G_GNUC_UNUSED,
                          unsigned size G_GNUC_UNUSED)
{
    return 0;
}

static void write_exit(void *opaque, hwaddr offset G_GNUC_UNUSED,
                       uint64_t status, unsigned size G_GNUC_UNUSED)
{
    qemu_system_shutdown_request_with_code(SHUTDOWN_CAUSE_GUEST_SHUTDOWN,
                                           (uint8_t)status);
    CPU(opaque)->halted = 1;
    cpu_exit(opaque);
}

/* With named memories it is 0, below which a stack wraps to its memory's end.
 */
static uint64_t stack_top(void)
{
    const uint64_t room = wrap_pc(~description.ram);

    return description.memories_count
               ? 0
               : description.ram + MIN(current_machine->ram_size - 1, room) + 1;
}

static void add_ram(MachineState *machine, MemoryRegion *all)
{
    for (unsigned i = 0; i < description.memories_count; i++) {
        const NamedMemory *memory = &description.memories[i];
        MemoryRegion *ram = g_new(MemoryRegion, 1);

        memory_region_init_ram(ram, NULL, memory->name,
                               TARGET_PAGE_ALIGN(memory->bytes), &error_fatal);
        memory_region_add_subregion_overlap(all, memory->start, ram, -1);
    }
    if (machine->ram) {
        memory_region_add_subregion_overlap(all, description.ram, machine->ram,
                                            -1);
    }
}

static void reset_cpu(void *opaque)
{
    CPUState *cs = opaque;

    cpu_reset(cs);
    cpu_set_pc(cs, entry);
    slot_set(cpu_env(cs), description.stack_pointer.items, stack_top());
    run_routine(cpu_env(cs), description.occasions[ON_PROGRAM_START],
                (uint64_t[START_PARAMETERS]){ 0 });
}

static void load_kernel(const char *path)
{
    ssize_t result = load_elf(path, NULL, NULL, NULL, &entry, NULL, NULL, NULL,
                              TARGET_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB,
                              TINSEL_ELF_MACHINE, 0, 0);

    if (result < 0) {
        error_report("cannot load %s: %s", path, load_elf_strerror(result));
        exit(EXIT_FAILURE);
    }
}

static void board_init(MachineState *machine)
{
    static const MemoryRegionOps exit_ops = {
        .read = read_exit,
        .write = write_exit,
        .endianness =
            TARGET_BIG_ENDIAN ? DEVICE_BIG_ENDIAN : DEVICE_LITTLE_ENDIAN,
        .valid.max_access_size = EXIT_DEVICE_BYTES,
        .impl.max_access_size = EXIT_DEVICE_BYTES,
    };
    static MemoryRegion exit_device;
    MemoryRegion *memory = get_system_memory();
    CPUState *cs = cpu_create(machine->cpu_type);

    add_ram(machine, memory);
    serial_mm_init(memory, description.uart, 0, NULL, UART_BAUD_BASE,
                   serial_hd(0), DEVICE_LITTLE_ENDIAN);
    memory_region_init_io(&exit_device, NULL, &exit_ops, cs, "exit",
                          EXIT_DEVICE_BYTES);
    memory_region_add_subregion(memory, description.exit_device, &exit_device);
    entry = description.ram;
    if (machine->kernel_filename) {
        load_kernel(machine->kernel_filename);
    }
    qemu_register_reset(reset_cpu, cs);
}

static void board_class_init(MachineClass *mc)
{
    mc->desc = "RAM, a UART and an exit device";
    mc->init = board_init;
    mc->is_default = true;
    mc->default_cpu_type = TYPE_TINSEL_CPU;
    mc->default_ram_id = description.memories_count ? NULL : "ram";
}

/* NOLINTNEXTLINE(clang-diagnostic-unused-parameter): in QEMU's macro */
DEFINE_MACHINE("minimal", board_class_init)
