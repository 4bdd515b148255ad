/*
 * The input's first byte chooses an ISA. The rest is given to the assembler,
 * and to the reader of ELF files.
 */
#include "tests/fuzz/fuzz.h"

#include "compiler/asm/executable.h"

static const char *const paths[] = {
    TINSEL_LIBDIR "/../tests/asm/tiny.isa",
    TINSEL_LIBDIR "/../isa/riscv/rv64gc.isa",
    TINSEL_LIBDIR "/../isa/hvx/hvx.isa",
    TINSEL_LIBDIR "/../isa/neon/a32.isa",
};

static void read_executable(const uint8_t *data, size_t size)
{
    g_autoptr(GArray) code = executable_code(data, size);

    for (unsigned i = 0; code && i < code->len; i++) {
        const Extent *extent = &g_array_index(code, Extent, i);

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
    read_executable(data + 1, size - 1);
    return 0;
}
