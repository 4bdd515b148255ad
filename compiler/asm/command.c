/* `tinsel asm` and `tinsel disasm`. */
#include "compiler/command.h"

#include "compiler/asm/assembler.h"
#include "compiler/asm/executable.h"
#include "compiler/asm/order.h"
#include "compiler/output.h"
#include "lang/interpret.h"
#include "lang/source.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_ADDRESS 0x10000

static uint64_t last_address(const Isa *isa)
{
    return UINT64_MAX >> (64 - isa->address_bits);
}

static int write_program(const char *path, const GByteArray *bytes, int mode)
{
    g_autoptr(GError) error = NULL;

    return output_file(path, bytes->data, bytes->len, mode, &error)
               ? EXIT_SUCCESS
               : command_bad_input("%s", error->message);
}

int command_asm(int argc, char **argv)
{
    g_autofree char *output = NULL;
    gint64 address = DEFAULT_ADDRESS;
    gboolean is_raw = false;
    int machine = 0;
    const GOptionEntry options[] = {
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&output,
          "Write the program here", "PROGRAM" },
        { "address", 0, 0, G_OPTION_ARG_INT64, &address,
          "Where it is loaded; 0x10000 by default", "ADDRESS" },
        { "machine", 0, 0, G_OPTION_ARG_INT, &machine,
          "The ELF machine, in place of the description's", "NUMBER" },
        { "raw", 0, 0, G_OPTION_ARG_NONE, &is_raw,
          "Write the bytes alone, not an ELF file", NULL },
        G_OPTION_ENTRY_NULL,
    };

    command_parse(&argc, &argv, options, 2, 2);
    if (!output) {
        return command_bad_usage("-o PROGRAM is missing");
    }
    if (machine < 0 || machine > UINT16_MAX) {
        return command_bad_usage("an ELF machine is from 0 to %d", UINT16_MAX);
    }
    g_autoptr(Isa) isa = command_load(argv[1]);
    if (!isa) {
        return EXIT_BAD_INPUT;
    }
    const char *problem = NULL;
    const Source *source = source_read(isa->arena, argv[2], &problem);
    if (!source) {
        return command_bad_input("cannot read %s: %s", argv[2], problem);
    }
    Extent contents = { .address = (uint64_t)address };
    uint64_t entry = 0;
    g_autoptr(GByteArray) bytes =
        source_validate(source)
            ? assemble(isa, source, contents.address, &entry)
            : NULL;
    if (!bytes) {
        return EXIT_BAD_INPUT;
    }
    if (contents.address > last_address(isa) - MAX(bytes->len, 1) + 1) {
        return command_bad_input("the program passes the last address");
    }
    if (is_raw) {
        return write_program(output, bytes, 0666);
    }
    contents.bytes = bytes->data;
    contents.size = bytes->len;

    if (!machine && isa->abi) {
        machine = (int)abi_number(isa->abi->elf_machine, 0);
    }
    g_autoptr(GByteArray) file = executable_write(
        contents, entry, (uint16_t)machine,
        (ElfFormat){ isa->address_bits > 32, is_big_endian(isa) });
    return write_program(output, file, 0777);
}

static unsigned shortest_bytes(const Isa *isa)
{
    unsigned bits = 64;

    for (unsigned i = 0; i < isa->form_count; i++) {
        bits = MIN(bits, isa->forms[i]->encoding.bits);
    }
    return bits / 8;
}

static unsigned window_bytes(const Isa *isa)
{
    const Encoding *any = isa->form_count ? &isa->forms[0]->encoding : NULL;

    return any && is_big_endian(isa) ? (any->bits + any->window_bit) / 8
                                     : sizeof(uint64_t);
}

/* Prints one instruction, or data where there is none, and gives its length. */
static size_t print_line(const Isa *isa, Extent rest, size_t unit)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t length = MIN(rest.size, unit);
    Instruction instruction;
    const bool is_big = is_big_endian(isa);
    uint8_t window[sizeof(uint64_t)] = { 0 };

    memcpy(window, rest.bytes, MIN(rest.size, sizeof(window)));
    if (instruction_decode(&instruction, isa,
                           word_get(window, window_bytes(isa), is_big)) &&
        instruction.form->encoding.bits / 8 <= rest.size) {
        length = instruction.form->encoding.bits / 8;
        instruction_print_at(&instruction, rest.address, last_address(isa),
                             text);
    } else {
        for (size_t i = 0; i < length; i++) {
            g_string_append_printf(text, "%s0x%02x", i ? ", " : ".byte ",
                                   rest.bytes[i]);
        }
    }
    printf("%8" PRIx64 ":\t", rest.address);
    printf("%0*" PRIx64, 2 * (int)length, word_get(window, length, is_big));
    printf("%*s\t%s\n", length < 4 ? (int)(8 - 2 * length) : 0, "", text->str);
    return length;
}

static void print_extent(const Isa *isa, Extent rest)
{
    const size_t unit = shortest_bytes(isa);

    while (rest.size) {
        const size_t length = print_line(isa, rest, unit);

        rest = (Extent){ (rest.address + length) & last_address(isa),
                         rest.bytes + length, rest.size - length };
    }
}

int command_disasm(int argc, char **argv)
{
    gint64 address = DEFAULT_ADDRESS;
    gboolean is_raw = false;
    const GOptionEntry options[] = {
        { "raw", 0, 0, G_OPTION_ARG_NONE, &is_raw,
          "The program is bytes alone, not an ELF file", NULL },
        { "address", 0, 0, G_OPTION_ARG_INT64, &address,
          "Where a raw program is loaded; 0x10000 by default", "ADDRESS" },
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;
    g_autofree char *file = NULL;
    size_t size = 0;

    command_parse(&argc, &argv, options, 2, 2);
    g_autoptr(Isa) isa = command_load(argv[1]);
    if (!isa) {
        return EXIT_BAD_INPUT;
    }
    if (!g_file_get_contents(argv[2], &file, &size, &error)) {
        return command_bad_input("%s", error->message);
    }
    if (is_raw) {
        print_extent(isa, (Extent){ (uint64_t)address, (uint8_t *)file, size });
        return EXIT_SUCCESS;
    }
    g_autoptr(GArray) code = executable_code((uint8_t *)file, size);
    if (!code) {
        return command_bad_input(
            "%s is not a sound ELF file; --raw reads bare bytes", argv[2]);
    }
    for (unsigned i = 0; i < code->len; i++) {
        print_extent(isa, g_array_index(code, Extent, i));
    }
    return EXIT_SUCCESS;
}
