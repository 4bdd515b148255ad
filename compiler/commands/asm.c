/* `tinsel asm` and `tinsel disasm`. */
#include "compiler/commands/command.h"

#include "compiler/asm/assembler.h"
#include "compiler/asm/listing.h"
#include "compiler/asm/modes.h"
#include "compiler/output/output.h"
#include "lang/syntax/source.h"

#define DEFAULT_ADDRESS 0x10000
#define OWNER "asm" /* see compiler/output/output.h */

enum {
    MAX_SOURCE_MIB = 32,
    NO_MACHINE = -1,
    NO_ADDRESS = -1,
};

static int machine_of(const Isa *isa)
{
    return isa->abi && isa->abi->elf_machine.count
               ? (uint16_t)abi_number(isa->abi->elf_machine, 0)
               : NO_MACHINE;
}

/* From the default CPU model and the arguments of `--mode`. */
static FirstModes read_first_modes(const Isa *isa, char **settings)
{
    FirstModes first = { .is_given = { false } };

    cpu_resolve(&isa->cpus, isa->cpus.models->values, first.values);
    for (; settings && *settings; settings++) {
        g_auto(GStrv) sides = g_strsplit(*settings, "=", 2);
        const char *digits = sides[0] ? sides[1] : NULL;
        const bool is_negative = digits && *digits == '-';
        Int number =
            digits ? int_parse(isa->arena, digits + is_negative) : NULL;
        int64_t value = 0;

        NEED(number && int_to_int64(number, &value),
             "--mode takes NAME=NUMBER, not '%s'", *settings);

        const char *problem =
            modes_set(isa->arena, isa, first.values, sides[0],
                      is_negative ? -value : value, first.is_given);

        NEED(!problem, "%s", problem);
    }
    return first;
}

/* What the guess about an earlier `--raw` file is given. */
typedef struct Program {
    const Isa *isa;
    Extent contents;
} Program;

static bool is_earlier_program(GBytes *old, const void *data)
{
    const Program *program = data;

    return is_earlier_version(
        program->isa,
        (Extent){ 0, g_bytes_get_data(old, NULL), g_bytes_get_size(old) },
        program->contents);
}

/* If it `is_raw`, nothing in the file shows that tinsel wrote it. */
static int write_program(const char *path, Program program, bool is_raw)
{
    g_autoptr(Output) output = output_new();
    g_autoptr(GBytes) bytes =
        g_bytes_new_static(program.contents.bytes, program.contents.size);
    g_autofree char *backup = g_strconcat(path, ".old", NULL);
    Guess guess = { is_earlier_program, &program, .backup = backup };

    output_add_file(output, path, OWNER, bytes, is_raw ? 0666 : 0777,
                    is_raw ? &guess : NULL);

    const int status = output_commit(output);

    if (status == EXIT_SUCCESS && guess.has_kept) {
        fprintf(stderr,
                "tinsel: the earlier %s is kept as %s, since tinsel may not "
                "have written it\n",
                path, backup);
    }
    return status;
}

/* Code starts at the start of a memory that is small, or has nothing else. */
static uint64_t load_address(const Isa *isa, gint64 given)
{
    const bool is_small =
        isa->memory_count || last_address(isa) < DEFAULT_ADDRESS;

    return given != NO_ADDRESS ? (uint64_t)given
           : is_small          ? 0
                               : DEFAULT_ADDRESS;
}

static void require_room(const Isa *isa, const Assembled *program)
{
    const Extent code = program->segments[0];
    const size_t last_offset = MAX(code.size, 1) - 1;

    NEED(last_offset <= last_address(isa) &&
             code.address <= last_address(isa) - last_offset,
         "the program passes the last address");
    for (unsigned i = 1; i < program->count; i++) {
        const Extent data = program->segments[i];
        const Memory *memory = memory_holding(isa, data.address);

        NEED(data.size <= memory_bytes(memory),
             "the program has %zu bytes for %s, which holds %" PRIu64,
             data.size, memory->name, memory_bytes(memory));
    }
}

int command_asm(int argc, char **argv)
{
    g_autofree char *output = NULL;
    gint64 address = NO_ADDRESS;
    g_auto(GStrv) modes = NULL;
    gboolean is_raw = false;
    int machine = 0;
    const GOptionEntry options[] = {
        { "output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&output,
          "Write the program here", "PROGRAM" },
        { "address", 0, 0, G_OPTION_ARG_INT64, &address,
          "Where it is loaded (0x10000, or 0 in a small machine)", "ADDRESS" },
        { "machine", 0, 0, G_OPTION_ARG_INT, &machine,
          "The ELF machine, in place of the description's", "NUMBER" },
        { "raw", 0, 0, G_OPTION_ARG_NONE, &is_raw,
          "Write the bytes alone, not an ELF file", NULL },
        { "mode", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&modes,
          "A mode's value at the start; 0 by default", "NAME=VALUE" },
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
    const FirstModes first = read_first_modes(isa, modes);
    const char *problem = NULL;
    const Source *source =
        source_read_up_to(isa->arena, argv[2], MAX_SOURCE_MIB, &problem);
    NEED(source, "cannot read %s: %s", argv[2], problem);
    const Assembled *program =
        source_validate(source)
            ? assemble(isa->arena, isa, source, first.values,
                       load_address(isa, address))
            : NULL;
    if (!program) {
        return EXIT_BAD_INPUT;
    }
    require_room(isa, program);
    output_protect(argv[2]);
    if (is_raw) {
        NEED(program->count == 1,
             "--raw writes only the code, and this program has bytes for %s",
             memory_holding(isa, program->segments[1].address)->name);
        return write_program(output, (Program){ isa, program->segments[0] },
                             true);
    }
    if (!machine) {
        machine = MAX(machine_of(isa), 0);
    }
    g_autoptr(GByteArray) file =
        executable_write(program->segments, program->count, program->entry,
                         (uint16_t)machine, executable_format(isa));
    return write_program(output, (Program){ isa, { 0, file->data, file->len } },
                         false);
}

static const char *describe_format(Arena *arena, ElfFormat format)
{
    return arena_printf(arena, "%d-bit %s-endian", format.is_wide ? 64 : 32,
                        format.is_big ? "big" : "little");
}

/* Refuses a file that is not for this ISA. */
static void check_header(const Isa *isa, const Executable *file,
                         const char *path, int machine)
{
    const ElfFormat format = executable_format(isa);

    /* `tinsel asm --machine` needs no machine in the description. */
    NEED(machine != NO_MACHINE || executable_is_ours(file),
         "%s is for ELF machine %u, and %s does not give its "
         "own; if they agree, add 'abi { elf_machine %u; }' "
         "or give --machine %u",
         path, file->machine, isa->name, file->machine, file->machine);
    NEED(machine == NO_MACHINE || machine == file->machine,
         "%s is for ELF machine %u, but %s is for machine %d", path,
         file->machine, isa->name, machine);
    NEED(file->format.is_wide == format.is_wide &&
             file->format.is_big == format.is_big,
         "%s is a %s file, but %s is %s", path,
         describe_format(isa->arena, file->format), isa->name,
         describe_format(isa->arena, format));
}

static void list_executable(const Isa *isa, const FirstModes *first,
                            Extent contents, const char *path, int machine)
{
    Executable file;
    const bool is_elf = executable_open(&file, contents.bytes, contents.size);
    g_autoptr(GArray) regions = is_elf ? regions_of(&file, isa) : NULL;
    bool has[CONTENT_KINDS] = { false };

    NEED(regions, "%s is not a sound ELF file; --raw reads bare bytes", path);
    check_header(isa, &file, path, machine);
    for (unsigned i = 0; i < regions->len; i++) {
        has[g_array_index(regions, Region, i).content] = true;
    }
    NEED(has[CONTENT_CODE] || !has[CONTENT_FOREIGN],
         "%s has code in another instruction set, going by its symbols and "
         "entry point, and none that is known to be %s",
         path, isa->name);
    listing_print(stdout, isa, first, (const Region *)(void *)regions->data,
                  regions->len);
}

int command_disasm(int argc, char **argv)
{
    gint64 address = NO_ADDRESS;
    g_auto(GStrv) modes = NULL;
    gboolean is_raw = false;
    int machine = NO_MACHINE;
    const GOptionEntry options[] = {
        { "machine", 0, 0, G_OPTION_ARG_INT, &machine,
          "The ELF machine, in place of the description's", "NUMBER" },
        { "raw", 0, 0, G_OPTION_ARG_NONE, &is_raw,
          "The program is bytes alone, not an ELF file", NULL },
        { "address", 0, 0, G_OPTION_ARG_INT64, &address,
          "Where a raw program is loaded (0x10000, or 0 in a small machine)",
          "ADDRESS" },
        { "mode", 0, 0, G_OPTION_ARG_STRING_ARRAY, (void *)&modes,
          "A mode's value at the start; 0 by default", "NAME=VALUE" },
        G_OPTION_ENTRY_NULL,
    };
    size_t size = 0;

    command_parse(&argc, &argv, options, 2, 2);
    g_autoptr(Isa) isa = command_load(argv[1]);
    const FirstModes first = read_first_modes(isa, modes);
    g_autofree char *file = read_needed_file(argv[2], &size);
    const Extent contents = { load_address(isa, address), (uint8_t *)file,
                              size };

    if (is_raw) {
        listing_print(stdout, isa, &first,
                      &(Region){ contents, CONTENT_CODE, NULL }, 1);
    } else {
        list_executable(isa, &first, contents, argv[2],
                        machine == NO_MACHINE ? machine_of(isa) : machine);
    }
    return EXIT_SUCCESS;
}
