/* The tables of the description that this emulator is built for. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "cpu.h"

static G_GNUC_UNUSED void print_hex(GString *text, int64_t value)
{
    g_string_append_printf(text, "%s0x%" PRIx64, value < 0 ? "-" : "",
                           uabs64(value));
}

static G_GNUC_UNUSED void print_decimal(GString *text, int64_t value)
{
    g_string_append_printf(text, "%" PRId64, value);
}

static G_GNUC_UNUSED void print_address(GString *text, uint64_t address)
{
    g_string_append_printf(text, "0x%" PRIx64,
                           extract64(address, 0, TARGET_LONG_BITS));
}

#include TARGET_TINSEL_TABLES
