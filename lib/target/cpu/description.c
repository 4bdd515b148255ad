/* The tables of the description that this emulator is built for. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "cpu.h"
#include "routine.h"

static G_GNUC_UNUSED void print_number(GString *text, int64_t value,
                                       bool is_signed, bool is_hex)
{
    const bool is_negative = is_signed && value < 0;

    g_string_append_printf(text, is_hex ? "%s0x%" PRIx64 : "%s%" PRIu64,
                           is_negative ? "-" : "",
                           is_negative ? uabs64(value) : (uint64_t)value);
}

static G_GNUC_UNUSED void print_address(GString *text, uint64_t address)
{
    g_string_append_printf(text, "0x%" PRIx64, wrap_pc(address));
}

#include TARGET_TINSEL_TABLES
