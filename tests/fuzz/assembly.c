/*
 * The input's first byte chooses an ISA. The rest is given to the assembler,
 * to the reader of ELF files and to the disassembler.
 */
#include "tests/fuzz/fuzz.h"

#include "compiler/asm/listing.h"

static const char *const paths[] = {
    TINSEL_LIBDIR "/../tests/asm/tiny.isa",
    TINSEL_LIBDIR "/../isa/riscv/rv64gc.isa",
    TINSEL_LIBDIR "/../isa/hvx/hvx.isa",
    TINSEL_LIBDIR "/../isa/neon/a32.isa",
};

static void list(const Isa *isa, const Region *region)
{
    FILE *out = fopen("/dev/null", "w");

    g_assert_nonnull(out);
    listing_print(out, isa, &(FirstModes){ .is_given = { false } }, region, 1);
    fclose(out);
}

static void read_executable(const Isa *isa, const uint8_t *data, size_t size)
{
    Executable file;

    if (!executable_open(&file, data, size)) {
        return;
    }
    g_autoptr(GArray) regions = regions_of(&file, isa);

    for (unsigned i = 0; regions && i < regions->len; i++) {
        const Extent *extent = &g_array_index(regions, Region, i).extent;

        g_assert_true(extent->bytes >= data && extent->size <= size &&
                      extent->bytes + extent->size <= data + size);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Isa *isas[G_N_ELEMENTS(paths)];

    if (size == 0) {
        return 0;
    }
    const size_t choice = data[0] % G_N_ELEMENTS(paths);
    if (!isas[choice]) {
        isas[choice] = isa_load(paths[choice], PRELUDE);
    }
    fuzz_assemble(isas[choice], data + 1, size - 1);
    read_executable(isas[choice], data + 1, size - 1);
    list(isas[choice],
         &(Region){ { 0, data + 1, size - 1 }, CONTENT_CODE, NULL });
    return 0;
}
